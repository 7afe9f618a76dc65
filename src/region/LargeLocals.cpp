#include "region/LargeLocals.h"

#include "region/IRUtils.h"
#include "region/Names.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/EscapeEnumerator.h"

using namespace llvm;

namespace gangway {
namespace {

constexpr uint64_t RecordBytes = 2 * sizeof(void *);

Value *blockOf(IRBuilderBase &B, Value *Record) {
  return B.CreateConstGEP1_64(B.getPtrTy(), Record, 1);
}

Value *allocate(IRBuilderBase &B, Value *Bytes, Align Alignment,
                const LocalsPolicy &Policy) {
  const uint64_t Unit = std::max(Alignment.value(), alignof(std::max_align_t));
  Value *Rounded = B.CreateAnd(B.CreateAdd(Bytes, B.getInt64(Unit - 1)), -Unit);
  Value *Block =
      emitCall(B, "aligned_alloc", B.getPtrTy(), {B.getInt64(Unit), Rounded});
  emitIf(B, B.CreateIsNull(Block), [&] {
    Policy.Stop(B, "no memory for a local array of '" +
                       sourceNameOf(*B.GetInsertBlock()->getParent()) + "'");
  });
  return Block;
}

void moveIfLarge(AllocaInst &Local, Instruction *Place, Value *List,
                 const LocalsPolicy &Policy) {
  for (User *U : make_early_inc_range(Local.users()))
    if (auto *I = cast<Instruction>(U); I->isLifetimeStartOrEnd())
      I->eraseFromParent();
  IRBuilder<> B(Place);
  Value *Bytes =
      B.CreateMul(B.CreateZExtOrTrunc(Local.getArraySize(), B.getInt64Ty()),
                  B.getInt64(Local.getDataLayout().getTypeAllocSize(
                      Local.getAllocatedType())));
  Value *IsLarge = B.CreateICmpUGT(Bytes, B.getInt64(Policy.LargestOnStack));
  AllocaInst *Stack = B.CreateAlloca(
      B.getInt8Ty(), B.CreateSelect(IsLarge, B.getInt64(RecordBytes), Bytes));
  Stack->setAlignment(std::max(Local.getAlign(), Align(alignof(void *))));
  if (Local.isStaticAlloca())
    Stack->moveBefore(Local.getIterator());
  Value *Address = emitIfElse(
      B, IsLarge,
      [&] {
        Value *Block = allocate(B, Bytes, Local.getAlign(), Policy);
        B.CreateStore(B.CreateLoad(B.getPtrTy(), List), Stack);
        B.CreateStore(Block, blockOf(B, Stack));
        B.CreateStore(Stack, List);
        return Block;
      },
      [&] { return Stack; });
  Address->takeName(&Local);
  replaceAndErase(&Local, Address);
}

/// Frees the blocks whose records lie below `Top`, or all if that is null.
void release(Instruction *Before, Value *List, Value *Top) {
  BasicBlock *Test = Before->getParent()->splitBasicBlock(Before, "release");
  BasicBlock *Free = Test->splitBasicBlock(Before);
  BasicBlock *After = Free->splitBasicBlock(Before);
  Test->getTerminator()->eraseFromParent();
  IRBuilder<> B(Test);
  Value *Record = B.CreateLoad(B.getPtrTy(), List);
  Value *Goes = B.CreateIsNotNull(Record);
  B.CreateCondBr(Top ? B.CreateAnd(Goes, B.CreateICmpULT(Record, Top)) : Goes,
                 Free, After,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  B.SetInsertPoint(Free->getTerminator());
  B.CreateStore(B.CreateLoad(B.getPtrTy(), Record), List);
  emitCall(B, "free", B.getVoidTy(),
           B.CreateLoad(B.getPtrTy(), blockOf(B, Record)));
  Free->getTerminator()->setSuccessor(0, Test);
}

} // namespace

void moveLargeLocalsToHeap(Function &F, const LocalsPolicy &Policy) {
  SmallVector<AllocaInst *> Locals = instructionsOf<AllocaInst>(F);
  erase_if(Locals, [&](const AllocaInst *Local) {
    const auto Size = Local->getAllocationSize(F.getDataLayout());
    return Size && Size->getFixedValue() <= Policy.LargestOnStack;
  });
  if (Locals.empty())
    return;
  // The entry block is about to be split, and fixed locals must stay in it.
  SmallVector<AllocaInst *> Fixed = instructionsOf<AllocaInst>(F);
  erase_if(Fixed,
           [](const AllocaInst *Each) { return !Each->isStaticAlloca(); });
  BasicBlock &Entry = F.getEntryBlock();
  Instruction *Start = &*find_if(
      Entry, [&](const Instruction &I) { return !is_contained(Fixed, &I); });
  for (AllocaInst *Each : Fixed)
    Each->moveBefore(Start->getIterator());
  IRBuilder<> B(Start);
  Value *List = createEntryAlloca(F, B.getPtrTy(), "large.locals");
  B.CreateStore(Constant::getNullValue(B.getPtrTy()), List);
  // Those of fixed size come first, so the list stays in the stack's order.
  Instruction *FixedEnd = B.CreateIntrinsic(Intrinsic::donothing, {});
  for (AllocaInst *Local : Locals)
    moveIfLarge(*Local, is_contained(Fixed, Local) ? FixedEnd : Local, List,
                Policy);
  FixedEnd->eraseFromParent();
  for (IntrinsicInst *Call : instructionsOf<IntrinsicInst>(F))
    if (Call->getIntrinsicID() == Intrinsic::stackrestore)
      release(Call, List, Call->getArgOperand(0));
  SmallVector<Instruction *> Ends;
  EscapeEnumerator Escapes(F, "large.locals.cleanup", Policy.HasExceptions);
  while (const IRBuilder<> *End = Escapes.Next())
    Ends.push_back(&*End->GetInsertPoint());
  for (Instruction *End : Ends)
    release(End, List, nullptr);
}

} // namespace gangway
