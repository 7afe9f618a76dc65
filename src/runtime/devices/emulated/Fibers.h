#ifndef GANGWAY_RUNTIME_DEVICES_EMULATED_FIBERS_H
#define GANGWAY_RUNTIME_DEVICES_EMULATED_FIBERS_H

#include "abi/Primitives.h"
#include "runtime/Address.h"
#include "runtime/devices/Grid.h"

#include <array>
#include <span>

namespace gangway::runtime {

/// Runs the lanes of a block as fibers, which take turns at barriers. A lane
/// that has returned counts as having arrived at every barrier.
class Fibers {
public:
  /// `Order` lists the lanes as they first run, and `Places` their indices in
  /// the block. Returns when all have returned. A deadlock is an error.
  void runBlock(const abi::Kernel &K, const void *Arguments,
                std::span<const uint32_t> Order,
                std::span<const Extent> Places);

  /// For the running lane.
  Range stack() const { return Lanes[Current].Stack; }
  void blockBarrier();
  /// Exchanges values within a warp. It also serves as the warp's barrier.
  uint32_t shuffle(uint32_t Mask, uint32_t Value, uint64_t Source);
  uint32_t shuffleDown(uint32_t Mask, uint32_t Value, uint32_t Delta);

private:
  struct Lane {
    void *StackPointer = nullptr;
    Range Stack;
    uint32_t Mask = 0;
    uint64_t Source = 0;
    uint32_t Sent = 0;
    uint32_t Received = 0;
  };
  /// The fields are bit masks of a warp's lanes.
  struct Warp {
    uint32_t Live = 0;
    uint32_t Waiting = 0;
  };

  [[noreturn]] static void laneMain(Fibers *Self);
  void prepare(uint32_t Index);
  void makeReady(uint32_t Index);
  void switchFrom(void **Saved);
  void releaseBlockIfComplete();
  void releaseWarpIfComplete(uint32_t WarpIndex, uint32_t Mask);
  void retire();

  const abi::Kernel *Kernel = nullptr;
  const void *KernelArguments = nullptr;
  std::span<const Extent> LanePlaces;
  void *HostStackPointer = nullptr;
  uint32_t Current = 0;
  uint32_t NumLive = 0;

  std::array<Lane, abi::MaxLanes> Lanes;
  std::array<Warp, abi::MaxLanes / abi::WarpSize> Warps;
  std::array<uint32_t, abi::MaxLanes> AtBarrier{};
  uint32_t NumAtBarrier = 0;
  /// A circular queue of the lanes that are ready to run.
  std::array<uint32_t, abi::MaxLanes> Ready{};
  uint32_t ReadyFront = 0;
  uint32_t ReadyBack = 0;
};

} // namespace gangway::runtime

#endif
