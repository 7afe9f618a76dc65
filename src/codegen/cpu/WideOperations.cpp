#include "codegen/cpu/WideOperations.h"

#include "analysis/Accesses.h"
#include "codegen/cpu/VectorRoutines.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gangway {

Type *WideOperations::typeOf(const Value *Old) const {
  return D.strideOf(Old) ? Old->getType() : Wide.typeOf(Old->getType());
}

Value *WideOperations::wide(Value *Old) {
  const Stride Step = D.strideOf(Old);
  return Step ? Wide.series(first(Old), *Step) : Values.at(Old);
}

Value *WideOperations::uniformOrWide(Value *Old) {
  return D.isUniform(Old) ? first(Old) : wide(Old);
}

Instruction *WideOperations::copy(Instruction &I, Type *T,
                                  function_ref<Value *(Use &)> Operand) {
  Instruction *New = I.clone();
  New->mutateType(T);
  for (Use &U : I.operands())
    New->setOperand(U.getOperandNo(), Operand(U));
  // Alias scopes hold within one iteration only.
  New->dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
  return B.Insert(New, I.getName());
}

void WideOperations::emit(Instruction &I, Value *Mask) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (Call && formOf(*Call) == CallForm::Dropped)
    return;
  if (D.strideOf(&I))
    set(&I, emitOnce(I));
  else if (I.isAtomic())
    emitForEachLane(I, Mask);
  else if (Call)
    set(&I, emitCall(*Call, Mask));
  else if (isa<LoadInst, StoreInst>(I))
    set(&I, emitAccess(I, Mask));
  else if (dividesSeries(I, D))
    set(&I, emitSeriesDivision(I, Mask));
  else
    set(&I, emitArithmetic(I, Mask));
}

Value *WideOperations::emitOnce(Instruction &I) {
  Value *Lanes = B.getInt64(Shape.Lanes);
  if (asCallTo(&I, placeholder::SimdLane))
    return B.getInt64(0);
  if (asCallTo(&I, placeholder::SimdLanes))
    return Lanes;
  if (const auto *Local = dyn_cast<AllocaInst>(&I)) {
    AllocaInst *All = createEntryAlloca(
        *B.GetInsertBlock()->getParent(),
        ArrayType::get(B.getInt8Ty(),
                       *Local->getAllocationSize(I.getDataLayout()) *
                           Shape.Lanes),
        I.getName());
    All->setAlignment(std::max(Local->getAlign(), Align(CpuLineBytes)));
    return All;
  }
  // Larger ones are left to the scalar code, and need no room here.
  if (asCallTo(&I, placeholder::Storage))
    return emitStorage(B,
                       B.CreateMul(emitMin(B, first(I.getOperand(0)),
                                           B.getInt64(MostPrivateBytes)),
                                   Lanes),
                       I.getName());
  Instruction *New = copy(I, I.getType(), [&](Use &U) { return first(U); });
  // The first lane's value stands for the others even if that lane is idle.
  if (!D.isUniform(&I))
    New->dropPoisonGeneratingFlags();
  return New;
}

Value *WideOperations::emitArithmetic(Instruction &I, Value *Mask) {
  if (isa<SelectInst>(I) && I.getType()->isAggregateType()) {
    Value *Condition = uniformOrWide(I.getOperand(0));
    Value *Then = wide(I.getOperand(1));
    return Wide.blend(Condition, Then, wide(I.getOperand(2)));
  }
  return copy(I, Wide.typeOf(I.getType()), [&](Use &U) {
    if (isa<GetElementPtrInst>(I) ||
        (isa<SelectInst>(I) && U.getOperandNo() == 0))
      return uniformOrWide(U);
    const auto *Fixed = dyn_cast<ConstantInt>(U);
    // An idle lane must not trap.
    if (I.isIntDivRem() && U.getOperandNo() == 1 &&
        (!Fixed || Fixed->isMinusOne()))
      return Wide.blend(Mask, wide(U),
                        ConstantInt::get(Wide.typeOf(I.getType()), 1));
    return wide(U);
  });
}

Value *WideOperations::emitSeriesDivision(Instruction &I, Value *Mask) {
  Value *First = B.CreateFreeze(first(I.getOperand(0)));
  Value *Divisor = first(I.getOperand(1));
  Value *Further = ConstantInt::get(I.getType(), Shape.Lanes - 1);
  Value *Quotient = B.CreateUDiv(First, Divisor);
  Value *Rest = B.CreateURem(First, Divisor);
  Value *Signs = B.CreateOr({First, B.CreateAdd(First, Further), Divisor});
  Value *Fits = B.CreateICmpULT(B.CreateAdd(Rest, Further), Divisor);
  const bool IsRest =
      is_contained({Instruction::SRem, Instruction::URem}, I.getOpcode());
  return emitIfElse(
      B, B.CreateAnd(B.CreateIsNotNeg(Signs), Fits),
      [&] { return IsRest ? Wide.series(Rest, 1) : Wide.splat(Quotient); },
      [&] { return emitArithmetic(I, Mask); });
}

Value *WideOperations::emitForEachLane(Instruction &I, Value *Mask) {
  DenseMap<Value *, Value *> Rooms;
  for (Value *Operand : I.operands())
    if (!D.isUniform(Operand))
      Rooms[Operand] = Wide.spill(Operand->getType(), wide(Operand));
  Value *Results = I.use_empty() ? nullptr : Wide.makeRoom(I.getType());
  Wide.forEachLane(Mask, [&](Value *Lane) {
    Value *Own = copy(I, I.getType(), [&](Use &U) {
      Value *Room = Rooms.lookup(U);
      return Room ? Wide.getLane(U->getType(), Room, Lane) : first(U);
    });
    if (Results)
      Wide.putLane(Own, Results, Lane);
  });
  return Results ? Wide.get(I.getType(), Results) : nullptr;
}

/// Into the second level, as the first is too small to keep it.
void WideOperations::fetchAhead(Value *First, int64_t Bytes) {
  for (int64_t Offset = Bytes; Offset < 2 * Bytes; Offset += CpuLineBytes)
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::prefetch,
                      {B.CreatePtrAdd(First, B.getInt64(Offset)), B.getInt32(0),
                       B.getInt32(2), B.getInt32(1)});
}

Value *WideOperations::emitAccess(Instruction &I, Value *Mask) {
  Value *Address = getLoadStorePointerOperand(&I);
  switch (formOf(I, D)) {
  case AccessForm::Adjacent:
    if (is_contained(Shape.Jumps, &I))
      fetchAhead(first(Address), Shape.Lanes * bytesOf(I));
    [[fallthrough]];
  case AccessForm::Spaced:
    return emitSpan(I, first(Address), *D.strideOf(Address) / bytesOf(I), Mask);
  case AccessForm::LikelyAdjacent: {
    Value *All = B.CreateFreeze(wide(Address));
    Value *First = B.CreateExtractElement(All, uint64_t(0));
    Value *Strays = B.CreateICmpNE(All, Wide.series(First, bytesOf(I)));
    return emitIfElse(
        B, Wide.any(B.CreateAnd(Strays, Mask)),
        [&] { return emitScattered(I, Mask); },
        [&] { return emitSpan(I, First, 1, Mask); });
  }
  default:
    return emitScattered(I, Mask);
  }
}

/// An idle lane's address may be less aligned than the access says.
static Align alignmentOf(const Instruction &Access) {
  return commonAlignment(getLoadStoreAlignment(&Access), bytesOf(Access));
}

Value *WideOperations::emitSpan(Instruction &I, Value *First, int64_t Apart,
                                Value *Mask) {
  if (isa<LoadInst>(I))
    return Wide.load(I.getType(), First, Apart, alignmentOf(I), Mask);
  Value *Stored = wide(I.getOperand(0));
  Value *Streams = B.getFalse();
  if (is_contained(Shape.Streams, &I) && Mask == Wide.allLanes())
    Streams = B.CreateIsNull(
        B.CreateAnd(B.CreatePtrToInt(First, B.getInt64Ty()), CpuLineBytes - 1));
  return emitIfElse(
      B, Streams,
      [&] {
        B.CreateAlignedStore(Stored, First, Align(CpuLineBytes))
            ->setMetadata(LLVMContext::MD_nontemporal,
                          MDNode::get(B.getContext(),
                                      ConstantAsMetadata::get(B.getInt32(1))));
        return nullptr;
      },
      [&] {
        Wide.store(Stored, First, Apart, alignmentOf(I), Mask);
        return nullptr;
      });
}

Value *WideOperations::emitScattered(Instruction &I, Value *Mask) {
  Type *T = getLoadStoreType(&I);
  if (!fillsVector(I))
    return emitForEachLane(I, Mask);
  Value *Addresses = wide(getLoadStorePointerOperand(&I));
  if (isa<LoadInst>(I))
    return B.CreateMaskedGather(Wide.typeOf(T), Addresses, alignmentOf(I), Mask,
                                Constant::getNullValue(Wide.typeOf(T)));
  // Of lanes that write one place, the last wins.
  B.CreateMaskedScatter(wide(I.getOperand(0)), Addresses, alignmentOf(I), Mask);
  return nullptr;
}

Value *WideOperations::emitCall(CallBase &Call, Value *Mask) {
  switch (formOf(Call)) {
  case CallForm::Intrinsic:
    return emitIntrinsic(Call, Mask);
  case CallForm::VectorMath:
    return emitVectorMath(Call, Mask);
  case CallForm::Routine:
    return emitVariantCall(Call, Mask);
  default:
    return emitForEachLane(Call, Mask);
  }
}

Value *WideOperations::emitIntrinsic(CallBase &Call, Value *Mask) {
  const Intrinsic::ID Builtin = Call.getIntrinsicID();
  SmallVector<Value *> Arguments;
  for (const auto [N, Argument] : enumerate(Call.args())) {
    const bool IsScalar =
        isVectorIntrinsicWithScalarOpAtArg(Builtin, N, nullptr);
    if (IsScalar && !D.isUniform(Argument))
      return emitForEachLane(Call, Mask);
    Arguments.push_back(IsScalar ? first(Argument) : wide(Argument));
  }
  return B.CreateIntrinsic(Wide.typeOf(Call.getType()), Builtin, Arguments,
                           isa<FPMathOperator>(Call) ? FMFSource(&Call)
                                                     : FMFSource());
}

Value *WideOperations::emitVectorMath(CallBase &Call, Value *Mask) {
  Type *T = Call.getType();
  const unsigned Bits =
      std::min(Shape.Target.VectorBits, Shape.Lanes * T->getScalarSizeInBits());
  const unsigned Together = Bits / T->getScalarSizeInBits();
  // The x86-64 vector function ABI names SSE2 b, AVX2 d and AVX-512 e.
  const std::string Name = formatv("_ZGV{0}N{1}{2}_{3}{4}", "bde"[Bits / 256],
                                   Together, std::string(Call.arg_size(), 'v'),
                                   mathNameOf(Call), T->isFloatTy() ? "f" : "");
  // Unusual numbers take a slow path, so idle lanes get a plain one.
  SmallVector<Value *> Arguments;
  for (Value *Argument : Call.args())
    Arguments.push_back(
        Wide.blend(Mask, wide(Argument), ConstantFP::get(Wide.typeOf(T), 1)));
  SmallVector<Value *> Results;
  for (unsigned Lane = 0; Lane < Shape.Lanes; Lane += Together) {
    SmallVector<Value *> Parts;
    for (Value *Argument : Arguments)
      Parts.push_back(B.CreateShuffleVector(
          Argument, createSequentialMask(Lane, Together, 0)));
    CallInst *Part = gangway::emitCall(B, Name, Parts[0]->getType(), Parts);
    Part->setDoesNotAccessMemory();
    Results.push_back(Part);
  }
  return Results.size() == 1 ? Results[0] : concatenateVectors(B, Results);
}

Value *WideOperations::emitVariantCall(CallBase &Call, Value *Mask) {
  Value *Results = Call.getType()->isVoidTy()
                       ? Constant::getNullValue(B.getPtrTy())
                       : Wide.makeRoom(Call.getType());
  SmallVector<Value *> Arguments{
      B.CreateZExt(Wide.bitsOf(Mask), B.getInt32Ty()), Results};
  for (Value *Argument : Call.args())
    Arguments.push_back(Wide.spill(Argument->getType(), wide(Argument)));
  B.CreateCall(&declareVariant(*Call.getCalledFunction()), Arguments);
  return Call.use_empty() ? nullptr : Wide.get(Call.getType(), Results);
}

} // namespace gangway
