#include "codegen/kernel/Team.h"

#include "abi/Primitives.h"
#include "codegen/nvptx/DeviceImage.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {
namespace {

constexpr unsigned MostWarps = abi::MaxLanes / abi::WarpSize;

Value *query(IRBuilderBase &B, StringRef Name, unsigned Axis) {
  CallInst *Call = emitCall(B, Name, B.getInt32Ty(), B.getInt32(Axis));
  Call->setDoesNotAccessMemory();
  Call->addFnAttr(Attribute::WillReturn);
  return B.CreateZExt(Call, B.getInt64Ty(), "", true);
}

using Query = Value *(*)(IRBuilderBase &, unsigned);

Value *linearIndex(IRBuilderBase &B, Query Index, Query Count) {
  Value *Rank = Index(B, 2);
  for (const unsigned Axis : {1, 0})
    Rank = B.CreateAdd(B.CreateMul(Rank, Count(B, Axis)), Index(B, Axis));
  return Rank;
}

Value *product(IRBuilderBase &B, Query Count) {
  Value *Total = Count(B, 0);
  for (const unsigned Axis : {1, 2})
    Total = B.CreateMul(Total, Count(B, Axis));
  return Total;
}

Value *emitTogether(IRBuilderBase &B, StringRef Name, Type *Result,
                    ArrayRef<Value *> Arguments) {
  CallInst *Call = emitCall(B, Name, Result, Arguments);
  Call->setConvergent();
  return Call;
}

Value *exchange(IRBuilderBase &B, StringRef Primitive, Value *Mask, Value *V,
                Value *Lane) {
  Type *T = V->getType();
  if (T->isAggregateType()) {
    const auto Parts = unsigned(T->isStructTy() ? T->getStructNumElements()
                                                : T->getArrayNumElements());
    for (unsigned N = 0; N < Parts; ++N)
      V = B.CreateInsertValue(
          V, exchange(B, Primitive, Mask, B.CreateExtractValue(V, N), Lane), N);
    return V;
  }
  constexpr unsigned WordBits = 32;
  const unsigned Bits =
      B.GetInsertBlock()->getDataLayout().getTypeSizeInBits(T);
  Type *Words = B.getIntNTy(alignTo(Bits, WordBits));
  Value *Own =
      B.CreateZExt(B.CreateBitOrPointerCast(V, B.getIntNTy(Bits)), Words);
  Value *Other = ConstantInt::get(Words, 0);
  for (unsigned At = 0; At < Bits; At += WordBits) {
    Value *Word = emitTogether(
        B, Primitive, B.getInt32Ty(),
        {Mask, B.CreateTrunc(B.CreateLShr(Own, At), B.getInt32Ty()), Lane});
    Other = B.CreateOr(Other, B.CreateShl(B.CreateZExt(Word, Words), At));
  }
  return B.CreateBitOrPointerCast(B.CreateTrunc(Other, B.getIntNTy(Bits)), T);
}

Value *shuffleDown(IRBuilderBase &B, Value *Mask, Value *V, unsigned Delta) {
  return exchange(B, "__gw_shuffle_down", Mask, V, B.getInt32(Delta));
}

/// Leaves the total in the first lane of each warp.
Value *reduceOverWarp(IRBuilderBase &B, const Accumulators &Carried, Value *Own,
                      Value *Rank) {
  Value *Lane = B.CreateURem(Rank, B.getInt64(abi::WarpSize));
  Value *Lanes = sizeOf(B, Team::Block);
  Value *Whole = B.CreateIsNull(B.CreateURem(Lanes, B.getInt64(abi::WarpSize)));
  Value *Present =
      B.CreateSelect(Whole, B.getInt64(abi::WarpSize),
                     emitMin(B, B.CreateSub(Lanes, B.CreateSub(Rank, Lane)),
                             B.getInt64(abi::WarpSize)));
  Value *Mask = B.CreateTrunc(
      B.CreateSub(B.CreateShl(B.getInt64(1), Present), B.getInt64(1)),
      B.getInt32Ty());
  for (unsigned Delta = abi::WarpSize / 2; Delta > 0; Delta /= 2) {
    Value *Both = Carried.combine(B, Own, shuffleDown(B, Mask, Own, Delta));
    // In a whole warp, no stray value ever reaches the first lane.
    Own = B.CreateSelect(
        B.CreateOr(Whole, B.CreateICmpSLT(B.CreateAdd(Lane, B.getInt64(Delta)),
                                          Present)),
        Both, Own);
  }
  return Own;
}

} // namespace

Team teamInside(Team Outer, Levels Over) {
  if ((Over & VectorLevel) != 0)
    return Team::Lane;
  return (Over & WorkerLevel) != 0 ? std::min(Outer, Team::Worker) : Outer;
}

Value *laneIndex(IRBuilderBase &B, unsigned Axis) {
  return query(B, "__gw_lane_index", Axis);
}
Value *laneCount(IRBuilderBase &B, unsigned Axis) {
  return query(B, "__gw_lane_count", Axis);
}
Value *gangIndex(IRBuilderBase &B, unsigned Axis) {
  return query(B, "__gw_gang_index", Axis);
}
Value *gangCount(IRBuilderBase &B, unsigned Axis) {
  return query(B, "__gw_gang_count", Axis);
}
Value *gangRank(IRBuilderBase &B) {
  return linearIndex(B, gangIndex, gangCount);
}
Value *gangTotal(IRBuilderBase &B) { return product(B, gangCount); }

Value *rankIn(IRBuilderBase &B, Team Whole, Team Part) {
  if (Whole == Part)
    return B.getInt64(0);
  if (Whole == Team::Block && Part == Team::Lane)
    return linearIndex(B, laneIndex, laneCount);
  return laneIndex(B, Whole == Team::Block ? 1 : 0);
}

Value *sizeOf(IRBuilderBase &B, Team Whole, Team Part) {
  if (Whole == Part)
    return B.getInt64(1);
  if (Whole == Team::Block && Part == Team::Lane)
    return product(B, laneCount);
  return laneCount(B, Whole == Team::Block ? 1 : 0);
}

Value *emitShuffle(IRBuilderBase &B, Value *V, Value *Lane) {
  return exchange(B, "__gw_shuffle", B.getInt32(~0U), V,
                  B.CreateTrunc(Lane, B.getInt32Ty()));
}

void emitWarpBarrier(IRBuilderBase &B) {
  emitTogether(B, "__gw_warp_barrier", B.getVoidTy(), B.getInt32(~0U));
}

void emitBarrier(IRBuilderBase &B, Team Who) {
  if (Who == Team::Lane)
    return;
  emitIfElse(
      B,
      Who == Team::Block ? B.getTrue()
                         : B.CreateICmpEQ(laneCount(B, 1), B.getInt64(1)),
      [&] {
        emitTogether(B, "__gw_block_barrier", B.getVoidTy(), {});
        return nullptr;
      },
      [&] {
        emitWarpBarrier(B);
        return nullptr;
      });
}

GlobalVariable *createShared(Module &M, Type *T, unsigned Copies) {
  constexpr unsigned AnyAlignment = 16;
  Type *All = ArrayType::get(T, Copies);
  auto *Shared = new GlobalVariable(M, All, false, GlobalValue::InternalLinkage,
                                    UndefValue::get(All), "gangway_shared");
  Shared->setSection(SharedSection);
  Shared->setAlignment(Align(AnyAlignment));
  return Shared;
}

Value *emitMailbox(IRBuilderBase &B, Team Who, Type *T) {
  return B.CreateInBoundsGEP(T,
                             createShared(*B.GetInsertBlock()->getModule(), T,
                                          Who == Team::Block ? 1 : MostWarps),
                             rankIn(B, Team::Block, Who));
}

Value *reduceOverTeam(IRBuilderBase &B, Team Who, const Accumulators &Carried,
                      Value *Own) {
  if (Who == Team::Lane)
    return Own;
  Type *T = Carried.Type;
  Function &F = *B.GetInsertBlock()->getParent();
  Value *Parts = createShared(*F.getParent(), T, MostWarps);
  Value *Warp = B.getInt64(abi::WarpSize);
  Value *Rank = rankIn(B, Team::Block);
  Own = reduceOverWarp(B, Carried, Own, Rank);
  emitIf(B, B.CreateIsNull(B.CreateURem(Rank, Warp)), [&] {
    B.CreateStore(Own, B.CreateInBoundsGEP(T, Parts, B.CreateUDiv(Rank, Warp)));
  });
  emitBarrier(B, Who);

  Value *First = B.CreateInBoundsGEP(T, Parts, rankIn(B, Team::Block, Who));
  Value *Total = createEntryAlloca(F, T);
  B.CreateStore(B.CreateLoad(T, First), Total);
  emitFor(B, B.getInt64(1), emitCeilDiv(B, sizeOf(B, Who), Warp), B.getInt64(1),
          [&](Value *N) {
            Value *Part = B.CreateLoad(T, B.CreateInBoundsGEP(T, First, N));
            B.CreateStore(Carried.combine(B, B.CreateLoad(T, Total), Part),
                          Total);
          });
  emitBarrier(B, Who);
  return B.CreateLoad(T, Total);
}

} // namespace gangway
