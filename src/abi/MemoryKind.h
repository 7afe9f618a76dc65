/// What CUDA Fortran's library needs of the runtime beyond OpenACC's routines.
#ifndef GANGWAY_ABI_MEMORYKIND_H
#define GANGWAY_ABI_MEMORYKIND_H

#include <cstdint>

namespace gangway::abi {

/// Who can reach an address. All memory is the
/// host's on a device that has none of its own.
enum class MemoryKind : int32_t { Host, Managed, Device };

} // namespace gangway::abi

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int32_t __gw_memory_kind(const void *Address);
/// Waits for all queues, and for the streams of the program's libraries.
void __gw_await_device();

/// The same, but only the next construct need follow the synchronous queue.
void __gw_follow_device();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
