/// What `startup/ManagedCalls.cpp` asks of the process's managed and pinned
/// heaps.
#include "runtime/entry/Entries.h"
#include "runtime/managed/ManagedHeap.h"
#include "runtime/managed/PinnedHeap.h"

namespace gangway::runtime::entry {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

void *__gw_heap_allocate(uint64_t Bytes, uint64_t Alignment,
                         abi::HeapKind Kind) {
  return toPointer(Kind == abi::HeapKind::Managed
                       ? allocateManaged(Bytes, Alignment)
                       : allocatePinned(Bytes, Alignment));
}

int32_t __gw_heap_release(void *Block) {
  return releaseManaged(toAddress(Block)) || releasePinned(toAddress(Block));
}

int64_t __gw_heap_size(const void *Block) {
  const ManagedBlock *Found = findManaged(toAddress(Block));
  return Found ? static_cast<int64_t>(Found->Bytes.size())
               : sizeOfPinned(toAddress(Block));
}

abi::HeapKind __gw_heap_kind(const void *Block) {
  return isManaged(toAddress(Block)) ? abi::HeapKind::Managed
                                     : abi::HeapKind::Pinned;
}

void __gw_pin_static(void *Array, uint64_t Bytes) {
  pinStatic(Range::at(toAddress(Array), Bytes));
}

void __gw_unpin_static(void *Array, uint64_t Bytes) {
  unpinStatic(Range::at(toAddress(Array), Bytes));
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace gangway::runtime::entry
