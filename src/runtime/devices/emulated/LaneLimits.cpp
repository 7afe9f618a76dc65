#include "runtime/devices/emulated/LaneLimits.h"

#include "runtime/Errors.h"
#include "runtime/Settings.h"
#include "runtime/devices/Position.h"

#include <cinttypes>

namespace gangway::runtime {
namespace {

constexpr GridLimits H100 = {CudaMaxGrid, 132, 2048, UINT64_MAX};
constexpr uint64_t CudaDefaultStack = 1 * KiB;

uint64_t rankOf(const Extent &Place, const Extent &Shape) {
  return (((uint64_t{Place[2]} * Shape[1]) + Place[1]) * Shape[0]) + Place[0];
}

uint64_t runningLane() {
  return (rankOf(Here.Gang, Here.Grid) * volume(Here.Block)) +
         rankOf(Here.Lane, Here.Block);
}

} // namespace

void HeapDemand::noteAllocation(Address Block, uint64_t Bytes) {
  Blocks[Block] = {runningLane(), Bytes};
  Lane &Own = Lanes[runningLane()];
  Own.Held += Bytes;
  Own.Peak = std::max(Own.Peak, Own.Held);
}

void HeapDemand::noteRelease(Address Block) {
  const auto Found = Blocks.extract(Block);
  if (!Found || Found.mapped().first != runningLane())
    return;
  Lane &Own = Lanes[runningLane()];
  Own.Held -= Found.mapped().second;
  const uint64_t Fall = std::max(Own.Fall, Own.Peak - Own.Held);
  Falls += Fall - Own.Fall;
  Own.Fall = Fall;
}

uint64_t HeapDemand::hiddenBytes() const {
  if (Falls == 0)
    return 0;
  const auto Own = Lanes.find(runningLane());
  const uint64_t Others = Falls - (Own == Lanes.end() ? 0 : Own->second.Fall);
  const uint64_t AtOnce = std::min(volume(fitGrid(Shape, H100, Where)),
                                   residentGangs(H100, Here.Block, 0));
  return Others * AtOnce / volume(Here.Grid);
}

void StackDepths::add(int64_t Bytes) {
  Depths.resize(volume(Here.Block));
  const uint64_t Limit =
      settings().StackBytes ? settings().StackBytes : CudaDefaultStack;
  int64_t &Depth = Depths[rankOf(Here.Lane, Here.Block)];
  Depth += Bytes;
  if (static_cast<uint64_t>(Depth) > Limit)
    failInKernel(&Here.Kernel->Where,
                 format("a recursion needs more than the %" PRIu64
                        " bytes of stack that a GPU gives each lane; raise "
                        "NV_ACC_CUDA_STACKSIZE",
                        Limit));
}

} // namespace gangway::runtime
