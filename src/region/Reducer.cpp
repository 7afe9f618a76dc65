#include "region/Reducer.h"

#include "region/IRUtils.h"
#include "region/Region.h"

using namespace llvm;

namespace gangway {

Constant *Reducer::identity(Type *T) const {
  if (auto *Complex = dyn_cast<StructType>(T))
    return ConstantStruct::get(Complex,
                               ConstantFP::get(Complex->getElementType(0), 1),
                               ConstantFP::get(Complex->getElementType(1), 0));
  const bool Real = T->isFloatingPointTy();
  const unsigned Bits = T->getScalarSizeInBits();
  switch (Op) {
  case ReductionOp::Multiply:
  case ReductionOp::And:
  case ReductionOp::Equivalent:
    return Real ? ConstantFP::get(T, 1) : ConstantInt::get(T, 1);
  case ReductionOp::Max:
    return Real
               ? ConstantFP::getInfinity(T, true)
               : ConstantInt::get(T, Unsigned ? APInt::getZero(Bits)
                                              : APInt::getSignedMinValue(Bits));
  case ReductionOp::Min:
    return Real
               ? ConstantFP::getInfinity(T, false)
               : ConstantInt::get(T, Unsigned ? APInt::getMaxValue(Bits)
                                              : APInt::getSignedMaxValue(Bits));
  case ReductionOp::BitAnd:
    return Constant::getAllOnesValue(T);
  default:
    return Constant::getNullValue(T);
  }
}

static Value *combineLogically(IRBuilderBase &B, ReductionOp Op, Value *X,
                               Value *Y) {
  Type *T = X->getType();
  const auto IsTrue = [&](Value *V) {
    return T->isFloatingPointTy() ? B.CreateFCmpUNE(V, ConstantFP::get(T, 0))
                                  : B.CreateIsNotNull(V);
  };
  X = IsTrue(X);
  Y = IsTrue(Y);
  Value *Result = Op == ReductionOp::And          ? B.CreateAnd(X, Y)
                  : Op == ReductionOp::Or         ? B.CreateOr(X, Y)
                  : Op == ReductionOp::Equivalent ? B.CreateICmpEQ(X, Y)
                                                  : B.CreateXor(X, Y);
  return T->isFloatingPointTy() ? B.CreateUIToFP(Result, T)
                                : B.CreateZExt(Result, T);
}

static Value *makeComplex(IRBuilderBase &B, Type *T, Value *Real,
                          Value *Imaginary) {
  return B.CreateInsertValue(B.CreateInsertValue(PoisonValue::get(T), Real, 0),
                             Imaginary, 1);
}

static Value *multiplyComplex(IRBuilderBase &B, Value *X, Value *Y) {
  const auto Term = [&](unsigned OfX, unsigned OfY) {
    Value *Left = B.CreateExtractValue(X, OfX);
    return B.CreateFMul(Left, B.CreateExtractValue(Y, OfY));
  };
  const std::array Terms{Term(0, 0), Term(1, 1), Term(0, 1), Term(1, 0)};
  Value *Real = B.CreateFSub(Terms[0], Terms[1]);
  return makeComplex(B, X->getType(), Real, B.CreateFAdd(Terms[2], Terms[3]));
}

/// Few devices swap more than one word at once. So a lane takes the first word
/// away, and leaves a mark until it is done. No arithmetic gives that mark: it
/// is a signalling NaN, or an x87 mantissa without its leading one.
static void combineUnderLock(IRBuilderBase &B, const Reducer &How,
                             Value *Address, Value *X) {
  Type *T = X->getType();
  Function &F = *B.GetInsertBlock()->getParent();
  const bool IsSingle =
      T->isStructTy() && T->getStructElementType(0)->isFloatTy();
  IntegerType *Word = IsSingle ? B.getInt32Ty() : B.getInt64Ty();
  const uint64_t Words =
      F.getDataLayout().getTypeAllocSizeInBits(T) / Word->getBitWidth();
  Value *Taken = B.getInt(
      APFloat::getSNaN(IsSingle ? APFloat::IEEEsingle() : APFloat::IEEEdouble())
          .bitcastToAPInt() +
      1);
  const auto WordOf = [&](Value *Base, uint64_t N) {
    return B.CreateConstGEP1_64(Word, Base, N);
  };
  const auto Swap = [&](uint64_t N, Value *New) {
    return B.CreateAtomicRMW(AtomicRMWInst::Xchg, WordOf(Address, N), New,
                             MaybeAlign(), AtomicOrdering::Monotonic);
  };
  Instruction *Rest = &*B.GetInsertPoint();
  BasicBlock *Retry = Rest->getParent()->splitBasicBlock(Rest, "retry");
  BasicBlock *After = Retry->splitBasicBlock(Rest);
  Retry->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Retry);
  Value *First = Swap(0, Taken);
  B.CreateCondBr(B.CreateICmpEQ(First, Taken), Retry, After);
  B.SetInsertPoint(Rest);

  emitCall(B, "__gw_fence", B.getVoidTy(), {});
  AllocaInst *Copy = createEntryAlloca(F, T);
  Copy->setAlignment(
      std::max(Copy->getAlign(), Align(Word->getBitWidth() / 8)));
  for (uint64_t N = 0; N < Words; ++N)
    B.CreateStore(N == 0 ? First : Swap(N, Taken), WordOf(Copy, N));
  B.CreateStore(How.combine(B, B.CreateLoad(T, Copy), X), Copy);
  for (uint64_t N = 1; N < Words; ++N)
    Swap(N, B.CreateLoad(Word, WordOf(Copy, N)));
  emitCall(B, "__gw_fence", B.getVoidTy(), {});
  Swap(0, B.CreateLoad(Word, Copy));
}

Value *Reducer::differsFromIdentity(IRBuilderBase &B, Value *X) const {
  const auto Differ = [&](Value *Left, Value *Right) {
    Type *Bits = B.getIntNTy(Left->getType()->getScalarSizeInBits());
    return B.CreateICmpNE(B.CreateBitCast(Left, Bits),
                          B.CreateBitCast(Right, Bits));
  };
  Constant *Identity = identity(X->getType());
  if (!X->getType()->isStructTy())
    return Differ(X, Identity);
  Value *Differs = B.getFalse();
  for (const unsigned N : {0, 1})
    Differs = B.CreateOr(Differs, Differ(B.CreateExtractValue(X, N),
                                         Identity->getAggregateElement(N)));
  return Differs;
}

Value *Reducer::combine(IRBuilderBase &B, Value *X, Value *Y) const {
  if (X->getType()->isStructTy())
    return multiplyComplex(B, X, Y);
  const bool Real = X->getType()->isFloatingPointTy();
  const auto Pick = [&](Intrinsic::ID ForReal, Intrinsic::ID ForUnsigned,
                        Intrinsic::ID ForSigned) {
    const Intrinsic::ID ForInteger = Unsigned ? ForUnsigned : ForSigned;
    return B.CreateBinaryIntrinsic(Real ? ForReal : ForInteger, X, Y);
  };
  switch (Op) {
  case ReductionOp::Add:
    return Real ? B.CreateFAdd(X, Y) : B.CreateAdd(X, Y);
  case ReductionOp::Multiply:
    return Real ? B.CreateFMul(X, Y) : B.CreateMul(X, Y);
  case ReductionOp::Max:
    return Pick(Intrinsic::maxnum, Intrinsic::umax, Intrinsic::smax);
  case ReductionOp::Min:
    return Pick(Intrinsic::minnum, Intrinsic::umin, Intrinsic::smin);
  case ReductionOp::BitAnd:
    return B.CreateAnd(X, Y);
  case ReductionOp::BitOr:
    return B.CreateOr(X, Y);
  case ReductionOp::BitXor:
    return B.CreateXor(X, Y);
  default:
    return combineLogically(B, Op, X, Y);
  }
}

void Reducer::combineAtomically(IRBuilderBase &B, Value *Address,
                                Value *X) const {
  Type *T = X->getType();
  if (T->isStructTy() || T->isX86_FP80Ty())
    return combineUnderLock(B, *this, Address, X);
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  if (Op == ReductionOp::Add) {
    B.CreateAtomicRMW(T->isFloatingPointTy() ? AtomicRMWInst::FAdd
                                             : AtomicRMWInst::Add,
                      Address, X, MaybeAlign(), Relaxed);
    return;
  }
  Type *Bits = B.getIntNTy(T->getScalarSizeInBits());
  Value *Guess = B.CreateBitCast(identity(T), Bits);
  Instruction *Rest = &*B.GetInsertPoint();
  BasicBlock *Before = Rest->getParent();
  BasicBlock *Retry = Before->splitBasicBlock(Rest, "retry");
  BasicBlock *After = Retry->splitBasicBlock(Rest);
  Retry->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Retry);
  PHINode *Old = B.CreatePHI(Bits, 2);
  Value *New = B.CreateBitCast(combine(B, B.CreateBitCast(Old, T), X), Bits);
  Value *Swap =
      B.CreateAtomicCmpXchg(Address, Old, New, MaybeAlign(), Relaxed, Relaxed);
  Old->addIncoming(Guess, Before);
  Old->addIncoming(B.CreateExtractValue(Swap, 0), Retry);
  B.CreateCondBr(B.CreateExtractValue(Swap, 1), After, Retry);
  B.SetInsertPoint(Rest);
}

CallInst *Reducer::emit(IRBuilderBase &B, StringRef Placeholder, Type *Result,
                        ArrayRef<Value *> Operands) const {
  SmallVector<Value *> Arguments{
      B.getInt32((2 * unsigned(Op)) + unsigned(Unsigned))};
  append_range(Arguments, Operands);
  MemoryEffects Effects = MemoryEffects::none();
  if (Result->isVoidTy())
    Effects = MemoryEffects::argMemOnly();
  else if (Placeholder == placeholder::ArrayReduction)
    Effects = MemoryEffects::inaccessibleOrArgMemOnly();
  return emitPlaceholder(B, Placeholder, Result, Arguments, Effects);
}

Reducer Reducer::of(const CallBase &Placeholder) {
  const unsigned Code = constantArgument(Placeholder, 0);
  return {ReductionOp(Code / 2), Code % 2 != 0};
}

} // namespace gangway
