#ifndef GANGWAY_RUNTIME_DEVICES_EMULATED_EMULATEDMEMORY_H
#define GANGWAY_RUNTIME_DEVICES_EMULATED_EMULATEDMEMORY_H

#include "runtime/AddressIndex.h"

namespace gangway::runtime {

/// Fills memory that nothing has written: NaN as a real, -1 as an integer.
constexpr int Poison = 0xFF;

/// Poisoned allocations whose exact bounds are known.
class EmulatedMemory {
public:
  explicit EmulatedMemory(uint64_t Capacity) : Capacity(Capacity) {}

  /// As `Device::allocate`.
  Address allocate(uint64_t Bytes, uint64_t Offset = 0);
  /// False if no allocation starts there.
  bool release(Address Allocation);
  /// The last allocation that starts at or before `A`, or else the first.
  Range nearest(Address A) const;
  uint64_t available() const { return Capacity - Used; }

private:
  uint64_t Capacity;
  uint64_t Used = 0;
  mutable AddressIndex<Address> Ends;
};

} // namespace gangway::runtime

#endif
