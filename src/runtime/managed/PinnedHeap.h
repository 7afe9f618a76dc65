/// The memory that `-gpu=pinned` keeps pinned for as long as it exists: large
/// blocks of the heap, and large static arrays.
///
/// Allocating opens no GPU, since the program may yet choose one, or fork. What
/// exists by then is pinned when the first GPU is opened. All of this is safe
/// from any thread, and takes no device's lock.
#ifndef GANGWAY_RUNTIME_MANAGED_PINNEDHEAP_H
#define GANGWAY_RUNTIME_MANAGED_PINNEDHEAP_H

#include "runtime/Address.h"

namespace gangway::runtime {

/// Returns 0 if the plain heap should serve. `Alignment` is a power of two.
Address allocatePinned(uint64_t Bytes, uint64_t Alignment);
/// Frees a block once no queue copies it. False if the address is not of this
/// heap.
bool releasePinned(Address A);
/// -1 if the address is not of this heap.
int64_t sizeOfPinned(Address A);
/// A queue may copy the blocks that hold those bytes after the directive has
/// ended.
void noteQueuedCopy(Range Host);

void pinStatic(Range Array);
void unpinStatic(Range Array);

bool isPinnedForGood(Range Host);

} // namespace gangway::runtime

#endif
