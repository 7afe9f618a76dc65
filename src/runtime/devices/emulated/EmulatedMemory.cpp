#include "runtime/devices/emulated/EmulatedMemory.h"

#include "runtime/devices/Device.h"

#include <cstdlib>
#include <cstring>

namespace gangway::runtime {

Address EmulatedMemory::allocate(uint64_t Bytes, uint64_t Offset) {
  void *Memory = nullptr;
  if (Bytes > available() ||
      posix_memalign(&Memory, DeviceAlignment, Offset + Bytes + 1) != 0)
    return 0;
  const Address Begin = toAddress(Memory) + Offset;
  std::memset(toPointer(Begin), Poison, Bytes);
  Ends.insert(Begin, Begin + Bytes);
  Used += Bytes;
  return Begin;
}

bool EmulatedMemory::release(Address Allocation) {
  const std::optional<Address> End = Ends.erase(Allocation);
  if (!End)
    return false;
  Used -= *End - Allocation;
  std::free(toPointer(Allocation - (Allocation % DeviceAlignment)));
  return true;
}

Range EmulatedMemory::nearest(Address A) const {
  const auto *Found = Ends.lastUpTo(A);
  if (!Found)
    Found = Ends.firstFrom(A);
  return Found ? Range{Found->Key, Found->Value} : Range();
}

} // namespace gangway::runtime
