#include "region/WordLock.h"

#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {

static const fltSemantics &wordFormatOf(const Type *T) {
  return T->isStructTy() && T->getStructElementType(0)->isFloatTy()
             ? APFloat::IEEEsingle()
             : APFloat::IEEEdouble();
}

AllocaInst *createLockedCopy(Function &F, Type *T) {
  AllocaInst *Copy = createEntryAlloca(F, T);
  Copy->setAlignment(std::max(Copy->getAlign(), Align(sizeof(uint64_t))));
  return Copy;
}

void runUnderLock(Instruction *First, Instruction *End, Value *Address,
                  AllocaInst *Copy) {
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  IRBuilder<> B(First);
  Type *T = Copy->getAllocatedType();
  Value *Mark =
      B.getInt(APFloat::getSNaN(wordFormatOf(T)).bitcastToAPInt() + 1);
  Type *Word = Mark->getType();
  const uint64_t Words = Copy->getDataLayout().getTypeAllocSizeInBits(T) /
                         Word->getIntegerBitWidth();
  const auto WordOf = [&](Value *Base, uint64_t N) {
    return N == 0 ? Base : B.CreateConstGEP1_64(Word, Base, N);
  };
  const auto Read = [&](uint64_t N) {
    LoadInst *Load = B.CreateLoad(Word, WordOf(Address, N));
    Load->setAtomic(Relaxed);
    return Load;
  };
  const auto Fence = [&] { emitCall(B, "__gw_fence", B.getVoidTy(), {}); };

  BasicBlock *Wait = First->getParent()->splitBasicBlock(First, "lock.wait");
  BasicBlock *Attempt = Wait->splitBasicBlock(First, "lock.attempt");
  Wait->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Wait);
  Value *Seen = Read(0);
  B.CreateCondBr(B.CreateICmpEQ(Seen, Mark), Wait, Attempt);

  B.SetInsertPoint(First);
  Value *Found = B.CreateAtomicRMW(AtomicRMWInst::Xchg, Address, Mark,
                                   MaybeAlign(), Relaxed);
  Value *Won = B.CreateICmpNE(Found, Mark);
  Fence();
  B.CreateStore(B.CreateSelect(Won, Found, Seen), Copy);
  SmallVector<Value *, 4> Held{Mark};
  for (uint64_t N = 1; N < Words; ++N)
    B.CreateStore(Held.emplace_back(Read(N)), WordOf(Copy, N));

  B.SetInsertPoint(End);
  // A loser flips no bits.
  const auto Write = [&](uint64_t N) {
    Value *Flips = B.CreateXor(Held[N], B.CreateLoad(Word, WordOf(Copy, N)));
    B.CreateAtomicRMW(AtomicRMWInst::Xor, WordOf(Address, N),
                      B.CreateSelect(Won, Flips, Constant::getNullValue(Word)),
                      MaybeAlign(), Relaxed);
  };
  for (uint64_t N = 1; N < Words; ++N)
    Write(N);
  Fence();
  Write(0);
  BasicBlock *Last = End->getParent();
  BasicBlock *After = Last->splitBasicBlock(End, "lock.done");
  Last->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Last);
  B.CreateCondBr(Won, After, Wait);
}

} // namespace gangway
