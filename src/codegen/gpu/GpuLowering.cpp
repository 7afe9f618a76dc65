#include "codegen/gpu/GpuLowering.h"

#include "abi/Primitives.h"
#include "codegen/gpu/GatherTallies.h"
#include "codegen/gpu/GridLoops.h"
#include "codegen/gpu/GuardEffects.h"
#include "codegen/gpu/PointIndices.h"
#include "codegen/gpu/ShareAddresses.h"
#include "codegen/kernel/Finish.h"
#include "codegen/kernel/SharedMemory.h"
#include "codegen/nvptx/Iterations.h"
#include "prepare/Cleanup.h"
#include "prepare/InlineCallees.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {

/// The teams of a gang take its own iterations in turn, across its chunks.
static void emitChunkLoop(IRBuilderBase &B, BandCall &Call, Value *Chunk,
                          Value *First, Value *Step) {
  Value *Total = Call.count(B, Call.Nest.Order);
  Value *Gang = gangIndex(B, 0);
  Value *Gangs = gangCount(B, 0);
  Value *Later = B.CreateSub(emitCeilDiv(B, Total, Chunk), Gang);
  Value *Rounds = emitCeilDiv(B, emitMax(B, Later, B.getInt64(0)), Gangs);
  emitFor(
      B, First, emitMin(B, B.CreateMul(Rounds, Chunk), Total), Step,
      [&](Value *Own) {
        Value *Before = B.CreateMul(B.CreateUDiv(Own, Chunk), Gangs);
        Value *Start = B.CreateMul(B.CreateAdd(Before, Gang), Chunk);
        Value *K = B.CreateAdd(Start, B.CreateURem(Own, Chunk));
        emitIf(B, B.CreateICmpSLT(K, Total), [&] {
          Call.select(B, Call.Nest.Order, K);
          Call.run(B);
        });
      },
      noUnrollHint(B.getContext()));
}

void GpuLowering::emitLoops(IRBuilderBase &B, BandCall &Call, Team Outer) {
  const bool Tallies =
      (Shape.has<step::Privatize>() || !Shape.TallyInputs.empty()) &&
      (Call.Nest.Over & GangLevel) != 0;
  if (Tallies)
    markTallyBound(B, false);
  shareIterations(B, Call, Outer);
  if (Tallies)
    markTallyBound(B, true);
}

bool GpuLowering::updatesArraysInPlace(Function &Body) const {
  if (Shape.has<step::Scatter>())
    makeTalliesAtomic(Body);
  return Shape.has<step::Scatter>();
}

void GpuLowering::finishKernel(Function &Kernel) {
  if (Shape.Style == Walk::ShareRows)
    finishRows(Kernel);
  gatherTallies(Kernel, Shape);
}

void GpuLowering::shareIterations(IRBuilderBase &B, BandCall &Call,
                                  Team Outer) {
  const Band &Nest = Call.Nest;
  if (Shape.isFlat() && (Nest.Over & GangLevel) != 0) {
    constexpr std::array Walks{emitPointLoops, emitMarchLoops, emitTileLoops,
                               emitRowLoops, emitStagedLoops};
    Walks[size_t(Shape.Style)](B, Call, Shape);
    return;
  }
  if (Shape.Style == Walk::ShareRows) {
    emitSharedRows(B, Call, Shape);
    return;
  }
  const Team Inner = teamOf(Nest, Outer);
  Value *First = rankIn(B, Outer, Inner);
  Value *Step = sizeOf(B, Outer, Inner);
  if (Value *Chunk = Call.chunk(B, Step)) {
    emitChunkLoop(B, Call, Chunk, First, Step);
    return;
  }
  SmallVector<Metadata *, 1> Hints;
  if ((Nest.Over & GangLevel) != 0) {
    First = B.CreateAdd(B.CreateMul(gangIndex(B, 0), Step), First);
    Step = B.CreateMul(gangCount(B, 0), Step);
    Hints.push_back(noUnrollHint(B.getContext()));
  }
  emitFor(
      B, First, Call.count(B, Nest.Order), Step,
      [&](Value *K) {
        Call.select(B, Nest.Order, K);
        Call.run(B);
      },
      Hints);
}

void GpuLowering::prepare(Function &F, Team Who, bool IsRoutine) {
  if (FixesRounding)
    fixRoundingEarly(F);
  revealNotes(F, Shape.Owner);
  guardSingleModeEffects(F, Who, Bands, IsRoutine);
  if (Shape.Style == Walk::ShareRows && Who == Team::Lane)
    convergeRows(F, Bands, Shape);
}

void GpuLowering::settleKernel(Function &Kernel, Scratch &Lent,
                               unsigned MaxWorkers) {
  fitSharedMemory(Kernel, Lent, MaxWorkers);
}

void GpuLowering::adjustRoom(Function &F, StorageRoom &Room) const {
  Room.MeetsRecursion = !Room.Lent && reachesRecursion(F);
  Room.MayMove = true;
  Room.Interleaves = Shape.has<step::Interleave>();
  if (!Shape.has<step::ShareLocals>())
    return;
  Room.RoomForLocal = Shape.RoomForLocal;
  if (const auto *Lanes = dyn_cast_or_null<ConstantInt>(Shape.Axes[0].Lanes))
    Room.SharingLanes = Lanes->getZExtValue();
}

Team GpuLowering::teamOf(const Band &Nest, Team Outer) const {
  return Shape.isFlat() ? Team::Lane : Lowering::teamOf(Nest, Outer);
}

uint64_t GpuLowering::stackBytes() const { return abi::LaneStackBytes; }

void GpuLowering::polish(Function &F, ArrayRef<Value *> Block, unsigned Axes,
                         bool IsFlat) {
  for (CallBase *Call : instructionsOf<CallBase>(F)) {
    const bool OfLanes =
        asCallTo(Call, "__gw_lane_count") || asCallTo(Call, "__gw_lane_index");
    const bool OfGangs =
        asCallTo(Call, "__gw_gang_count") || asCallTo(Call, "__gw_gang_index");
    if (!OfLanes && !OfGangs)
      continue;
    const unsigned Axis = constantArgument(*Call, 0);
    uint64_t Size = OfGangs && Axis >= Axes ? 1 : 0;
    if (OfLanes && Axis < Block.size())
      if (const auto *Fixed = dyn_cast<ConstantInt>(Block[Axis]))
        Size = Fixed->getZExtValue();
    const bool IsCount = Call->getCalledOperand()->getName().ends_with("count");
    if (IsCount ? Size != 0 : Size == 1)
      replaceAndErase(Call,
                      ConstantInt::get(Call->getType(), IsCount ? Size : 0));
  }
  narrowPointIndices(F);
  widenSubscripts(F);
  cleanUp(F);
  if (IsFlat) {
    shareAddressArithmetic(F);
    cleanUp(F);
  }
}

} // namespace gangway
