/// Holds the emulated device to the limits of a GPU's heap and stacks.
#ifndef GANGWAY_RUNTIME_DEVICES_EMULATED_LANELIMITS_H
#define GANGWAY_RUNTIME_DEVICES_EMULATED_LANELIMITS_H

#include "runtime/Address.h"
#include "runtime/devices/Grid.h"

#include <unordered_map>
#include <vector>

namespace gangway::runtime {

/// Lanes take turns here, so what one frees the next can use. On a GPU they
/// hold their blocks at the same time. This counts what a kernel's lanes have
/// allocated and freed again as if as many as an H100 runs did so at once.
class HeapDemand {
public:
  HeapDemand(const abi::Launch &Shape, const abi::Site &Where)
      : Shape(Shape), Where(Where) {}

  /// These are of the running lane.
  void noteAllocation(Address Block, uint64_t Bytes);
  void noteRelease(Address Block);
  /// What other lanes would hold on a GPU, but have given back here.
  uint64_t hiddenBytes() const;

private:
  struct Lane {
    uint64_t Held = 0;
    /// The most that it has held, and the furthest that it has fallen below.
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
  /// Of the running lane. To pass a GPU's limit is an error.
  void add(int64_t Bytes);

private:
  std::vector<int64_t> Depths;
};

} // namespace gangway::runtime

#endif
