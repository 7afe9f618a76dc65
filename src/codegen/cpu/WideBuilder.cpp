#include "codegen/cpu/WideBuilder.h"

#include "region/IRUtils.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace gangway {
namespace {

SmallVector<Type *> fieldsOf(Type *T) {
  return T->isArrayTy() ? SmallVector<Type *>(T->getArrayNumElements(),
                                              T->getArrayElementType())
                        : SmallVector<Type *>(T->subtypes());
}

Type *inWholeBytes(Type *T) {
  return T->isIntegerTy()
             ? IntegerType::get(
                   T->getContext(),
                   bit_ceil(std::max<unsigned>(T->getIntegerBitWidth(), 8)))
             : T;
}

bool isAllLanes(const Value *Mask) {
  return isa<Constant>(Mask) && cast<Constant>(Mask)->isAllOnesValue();
}

} // namespace

Type *WideBuilder::typeOf(Type *T) const {
  if (!T->isAggregateType())
    return T->isVoidTy() ? T : FixedVectorType::get(T, Lanes);
  return StructType::get(
      T->getContext(),
      map_to_vector(fieldsOf(T), [&](Type *Part) { return typeOf(Part); }));
}

Type *WideBuilder::roomFor(Type *T) const {
  if (!T->isAggregateType())
    return ArrayType::get(inWholeBytes(T), Lanes);
  return StructType::get(
      T->getContext(),
      map_to_vector(fieldsOf(T), [&](Type *Part) { return roomFor(Part); }));
}

Constant *WideBuilder::allLanes() const {
  return Constant::getAllOnesValue(typeOf(B.getInt1Ty()));
}

Value *WideBuilder::assemble(Type *Whole, Type *Parts, Field Each) {
  Value *Result = Constant::getNullValue(Whole);
  for (const auto [N, Part] : enumerate(fieldsOf(Parts)))
    Result = B.CreateInsertValue(Result, Each(N, Part), N);
  return Result;
}

Value *WideBuilder::splat(Value *V) {
  Type *T = V->getType();
  if (!T->isAggregateType())
    return B.CreateVectorSplat(Lanes, V);
  return assemble(typeOf(T), T, [&](unsigned N, Type *) {
    return splat(B.CreateExtractValue(V, N));
  });
}

Value *WideBuilder::series(Value *First, int64_t Step) {
  if (Step == 0)
    return splat(First);
  const bool IsAddress = First->getType()->isPointerTy();
  Type *T = IsAddress ? B.getInt64Ty() : First->getType();
  Constant *Steps = ConstantVector::get(
      map_to_vector(seq<uint64_t>(Lanes), [&](uint64_t Lane) {
        return ConstantInt::get(
            T, APInt(64, Lane * Step).trunc(T->getIntegerBitWidth()));
      }));
  return IsAddress ? B.CreatePtrAdd(First, Steps)
                   : B.CreateAdd(splat(First), Steps);
}

Value *WideBuilder::blend(Value *Mask, Value *Then, Value *Else) {
  Type *T = Then->getType();
  if (isAllLanes(Mask))
    return Then;
  if (!T->isAggregateType())
    return B.CreateSelect(Mask, Then, Else);
  return assemble(T, T, [&](unsigned N, Type *) {
    Value *Part = B.CreateExtractValue(Then, N);
    return blend(Mask, Part, B.CreateExtractValue(Else, N));
  });
}

Value *WideBuilder::bitsOf(Value *Mask) {
  return B.CreateBitCast(Mask, B.getIntNTy(Lanes));
}

Value *WideBuilder::any(Value *Mask) {
  return Mask->getType()->isVectorTy() ? B.CreateIsNotNull(bitsOf(Mask)) : Mask;
}

void WideBuilder::forEachLane(Value *Mask, function_ref<void(Value *)> Body) {
  Value *Bits = B.CreateZExt(bitsOf(Mask), B.getInt64Ty());
  Value *Left =
      createEntryAlloca(*B.GetInsertBlock()->getParent(), B.getInt64Ty());
  B.CreateStore(Bits, Left);
  Value *One = B.getInt64(1);
  emitFor(
      B, B.getInt64(0), B.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits), One,
      [&](Value *Turn) {
        if (isAllLanes(Mask))
          return Body(Turn);
        Value *Rest = B.CreateLoad(B.getInt64Ty(), Left);
        B.CreateStore(B.CreateAnd(Rest, B.CreateSub(Rest, One)), Left);
        Body(B.CreateBinaryIntrinsic(Intrinsic::cttz, Rest, B.getTrue()));
      },
      noUnrollHint(B.getContext()));
}

Value *WideBuilder::makeRoom(Type *T) {
  return createEntryAlloca(*B.GetInsertBlock()->getParent(), roomFor(T));
}

void WideBuilder::put(Type *T, Value *Wide, Value *Room) {
  if (!T->isAggregateType()) {
    B.CreateAlignedStore(B.CreateZExt(Wide, typeOf(inWholeBytes(T))), Room,
                         Align(1));
    return;
  }
  for (const auto [N, Part] : enumerate(fieldsOf(T))) {
    Value *Field = B.CreateExtractValue(Wide, N);
    put(Part, Field, B.CreateStructGEP(roomFor(T), Room, N));
  }
}

Value *WideBuilder::get(Type *T, Value *Room) {
  if (!T->isAggregateType())
    return B.CreateTrunc(
        B.CreateAlignedLoad(typeOf(inWholeBytes(T)), Room, Align(1)),
        typeOf(T));
  return assemble(typeOf(T), T, [&](unsigned N, Type *Part) {
    return get(Part, B.CreateStructGEP(roomFor(T), Room, N));
  });
}

Value *WideBuilder::spill(Type *T, Value *Wide) {
  Value *Room = makeRoom(T);
  put(T, Wide, Room);
  return Room;
}

void WideBuilder::putLane(Value *V, Value *Room, Value *Lane) {
  Type *T = V->getType();
  if (!T->isAggregateType()) {
    Value *At = B.CreateGEP(inWholeBytes(T), Room, Lane);
    B.CreateStore(B.CreateZExt(V, inWholeBytes(T)), At);
    return;
  }
  for (const unsigned N : seq<unsigned>(fieldsOf(T).size())) {
    Value *Field = B.CreateExtractValue(V, N);
    putLane(Field, B.CreateStructGEP(roomFor(T), Room, N), Lane);
  }
}

Value *WideBuilder::getLane(Type *T, Value *Room, Value *Lane) {
  if (!T->isAggregateType())
    return B.CreateTrunc(
        B.CreateLoad(inWholeBytes(T), B.CreateGEP(inWholeBytes(T), Room, Lane)),
        T);
  return assemble(T, T, [&](unsigned N, Type *Part) {
    return getLane(Part, B.CreateStructGEP(roomFor(T), Room, N), Lane);
  });
}

/// Puts the lanes' elements in the order of memory, with zeros between them.
Value *WideBuilder::spread(Value *Wide, int64_t Apart) {
  if (Apart == 1)
    return Wide;
  if (Apart == -1)
    return B.CreateVectorReverse(Wide);
  SmallVector<int> From(Lanes * Apart, Lanes);
  for (const unsigned Lane : seq(Lanes))
    From[Lane * Apart] = Lane;
  return B.CreateShuffleVector(Wide, Constant::getNullValue(Wide->getType()),
                               From);
}

Value *WideBuilder::lowestAddress(Type *T, Value *First, int64_t Apart) {
  return Apart > 0 ? First
                   : B.CreateGEP(T, First, B.getInt64(1 - int64_t(Lanes)));
}

Value *WideBuilder::load(Type *T, Value *First, int64_t Apart, Align Known,
                         Value *Mask) {
  Type *Span = FixedVectorType::get(T, Lanes * std::abs(Apart));
  Value *Lowest = lowestAddress(T, First, Apart);
  Mask = spread(Mask, Apart);
  Value *All = B.CreateMaskedLoad(Span, Lowest, Known, Mask,
                                  Constant::getNullValue(Span));
  return Apart > 1
             ? B.CreateShuffleVector(All, createStrideMask(0, Apart, Lanes))
             : spread(All, Apart);
}

void WideBuilder::store(Value *Wide, Value *First, int64_t Apart, Align Known,
                        Value *Mask) {
  Value *Lowest = lowestAddress(Wide->getType()->getScalarType(), First, Apart);
  Mask = spread(Mask, Apart);
  B.CreateMaskedStore(spread(Wide, Apart), Lowest, Known, Mask);
}

} // namespace gangway
