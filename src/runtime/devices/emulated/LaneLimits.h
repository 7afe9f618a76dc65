/// Holds the emulated device to the limits of a GPU's heap and stacks.
#ifndef GANGWAY_RUNTIME_DEVICES_EMULATED_LANELIMITS_H
#define GANGWAY_RUNTIME_DEVICES_EMULATED_LANELIMITS_H

#include "runtime/Address.h"
#include "runtime/devices/Grid.h"

#include <unordered_map>
#include <vector>

namespace gangway::runtime {

/// Estimates how much of the heap a kernel would need on a GPU. Here lanes take
/// turns, so one reuses what another has freed. On a GPU they hold their blocks
/// at the same time, so this counts freed blocks as if as many lanes as an H100
/// runs held them at once.
class HeapDemand {
public:
  HeapDemand(const abi::Launch &Shape, const abi::Site &Where)
      : Shape(Shape), Where(Where) {}

  /// These record what the running lane allocates and frees.
  void noteAllocation(Address Block, uint64_t Bytes);
  void noteRelease(Address Block);
  /// What other lanes would hold on a GPU, but have given back here.
  uint64_t hiddenBytes() const;

private:
  struct Lane {
    uint64_t Held = 0;
    /// The most bytes that the lane has held, and the most that it has since
    /// given back.
    uint64_t Peak = 0;
    uint64_t Fall = 0;
  };

  const abi::Launch &Shape;
  const abi::Site &Where;
  std::unordered_map<uint64_t, Lane> Lanes;
  /// The lane and the size of each block that this kernel has allocated.
  std::unordered_map<Address, std::pair<uint64_t, uint64_t>> Blocks;
  uint64_t Falls = 0;
};

/// The stack that each lane of a gang uses for recursion.
class StackDepths {
public:
  /// Adds to the running lane's stack. It is an error to pass a GPU's limit.
  void add(int64_t Bytes);

private:
  std::vector<int64_t> Depths;
};

} // namespace gangway::runtime

#endif
