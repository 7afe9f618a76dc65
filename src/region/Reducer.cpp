#include "region/Reducer.h"

#include "region/IRUtils.h"
#include "region/Region.h"
#include "region/WordLock.h"

using namespace llvm;

namespace gangway {

void Reducer::include(NaNRule Step) {
  const bool Mixes = Step != NaNs;
  NaNs = std::max(NaNs, Step);
  // A step that keeps a NaN could not start from one.
  if (Mixes && NaNs == NaNRule::SkipsFromNaN)
    NaNs = NaNRule::Skips;
}

Constant *Reducer::identity(Type *T) const {
  if (NaNs == NaNRule::SkipsFromNaN)
    return ConstantFP::getQNaN(T);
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

static void combineUnderLock(IRBuilderBase &B, const Reducer &How,
                             Value *Address, Value *X) {
  Instruction *Rest = &*B.GetInsertPoint();
  AllocaInst *Copy = createLockedCopy(*Rest->getFunction(), X->getType());
  LoadInst *Old = B.CreateLoad(X->getType(), Copy);
  B.CreateStore(How.addToTotal(B, Old, X), Copy);
  runUnderLock(Old, Rest, Address, Copy);
  B.SetInsertPoint(Rest);
}

static Value *haveOtherBits(IRBuilderBase &B, Value *X, Value *Y) {
  Type *Bits = B.getIntNTy(X->getType()->getScalarSizeInBits());
  return B.CreateICmpNE(B.CreateBitCast(X, Bits), B.CreateBitCast(Y, Bits));
}

Value *Reducer::differsFromIdentity(IRBuilderBase &B, Value *X) const {
  Constant *Identity = identity(X->getType());
  if (!X->getType()->isStructTy())
    return haveOtherBits(B, X, Identity);
  Value *Differs = B.getFalse();
  for (const unsigned N : {0, 1})
    Differs =
        B.CreateOr(Differs, haveOtherBits(B, B.CreateExtractValue(X, N),
                                          Identity->getAggregateElement(N)));
  return Differs;
}

Value *Reducer::combine(IRBuilderBase &B, Value *X, Value *Y) const {
  if (X->getType()->isStructTy())
    return multiplyComplex(B, X, Y);
  if (isRealExtreme(X->getType()) && NaNs >= NaNRule::TakesNew) {
    FastMathFlags Flags = B.getFastMathFlags();
    Flags.setNoSignedZeros();
    return B.CreateBinaryIntrinsic(Op == ReductionOp::Max ? Intrinsic::maximum
                                                          : Intrinsic::minimum,
                                   X, Y, Flags);
  }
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

Value *Reducer::addToTotal(IRBuilderBase &B, Value *Total, Value *Part) const {
  Type *T = Total->getType();
  if (!isRealExtreme(T) || NaNs == NaNRule::Spreads ||
      NaNs == NaNRule::SkipsFromNaN)
    return combine(B, Total, Part);
  const auto [Low, High] =
      Op == ReductionOp::Max ? std::pair(Total, Part) : std::pair(Part, Total);
  if (NaNs == NaNRule::KeepsStart)
    return B.CreateSelect(B.CreateFCmpOLT(Low, High), Part, Total);
  // A NaN in the total loses, unless the part has met no number.
  Value *Wins = B.CreateAnd(B.CreateFCmpULT(Low, High),
                            B.CreateFCmpUNE(Part, identity(T)));
  if (NaNs == NaNRule::Skips)
    return B.CreateSelect(Wins, Part, Total);
  // Parts arrive in any order, so the NaN of an earlier one must stay. Its
  // payload, which is arbitrary, tells it from one that the variable began as.
  constexpr uint64_t Payload = 0x2ACC;
  Constant *FromPart = ConstantFP::getNaN(T, false, Payload);
  return B.CreateSelect(
      B.CreateAnd(Wins, haveOtherBits(B, Total, FromPart)),
      B.CreateSelect(B.CreateFCmpUNO(Part, Part), FromPart, Part), Total);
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
  Value *New = B.CreateBitCast(addToTotal(B, B.CreateBitCast(Old, T), X), Bits);
  Value *Swap =
      B.CreateAtomicCmpXchg(Address, Old, New, MaybeAlign(), Relaxed, Relaxed);
  Old->addIncoming(Guess, Before);
  Old->addIncoming(B.CreateExtractValue(Swap, 0), Retry);
  B.CreateCondBr(B.CreateExtractValue(Swap, 1), After, Retry);
  B.SetInsertPoint(Rest);
}

/// Where the fields stand in a placeholder's first argument.
constexpr unsigned OpShift = 1;
constexpr unsigned NaNShift = 8;

static Constant *encode(const Reducer &How, LLVMContext &Context) {
  return ConstantInt::get(Type::getInt32Ty(Context),
                          unsigned(How.Unsigned) |
                              (unsigned(How.Op) << OpShift) |
                              (unsigned(How.NaNs) << NaNShift));
}

CallInst *Reducer::emit(IRBuilderBase &B, StringRef Placeholder, Type *Result,
                        ArrayRef<Value *> Operands) const {
  SmallVector<Value *> Arguments{encode(*this, B.getContext())};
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
  return {ReductionOp(Code % (1U << NaNShift) >> OpShift), Code % 2 != 0,
          NaNRule(Code >> NaNShift)};
}

void Reducer::assignTo(CallBase &Placeholder) const {
  Placeholder.setArgOperand(0, encode(*this, Placeholder.getContext()));
}

} // namespace gangway
