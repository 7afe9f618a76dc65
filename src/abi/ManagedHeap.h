/// How code that is compiled with `-gpu=managed` or `-gpu=pinned` allocates.
///
/// It calls its heap's prefix + NAME in place of each NAME here, with the same
/// arguments. Users' objects hold these names, so only add to them.
#ifndef GANGWAY_ABI_MANAGEDHEAP_H
#define GANGWAY_ABI_MANAGEDHEAP_H

#include <cstdint>

namespace gangway::abi {

enum class HeapKind : uint32_t { Managed, Pinned };

constexpr char ManagedPrefix[] = "__gw_managed_";
constexpr char PinnedPrefix[] = "__gw_pinned_";

/// Smaller arrays are not pinned, since their copies gain little.
constexpr uint64_t LeastPinnedBytes = uint64_t{256} * 1024;

/// C's functions, and every form of `operator new` and `operator delete` but
/// for the `delete` that only a constructor's exception calls.
constexpr const char *HeapFunctions[] = {"malloc",
                                         "calloc",
                                         "realloc",
                                         "aligned_alloc",
                                         "memalign",
                                         "posix_memalign",
                                         "free",
                                         "_Znwm",
                                         "_Znam",
                                         "_ZnwmRKSt9nothrow_t",
                                         "_ZnamRKSt9nothrow_t",
                                         "_ZnwmSt11align_val_t",
                                         "_ZnamSt11align_val_t",
                                         "_ZnwmSt11align_val_tRKSt9nothrow_t",
                                         "_ZnamSt11align_val_tRKSt9nothrow_t",
                                         "_ZdlPv",
                                         "_ZdaPv",
                                         "_ZdlPvm",
                                         "_ZdaPvm",
                                         "_ZdlPvSt11align_val_t",
                                         "_ZdaPvSt11align_val_t",
                                         "_ZdlPvmSt11align_val_t",
                                         "_ZdaPvmSt11align_val_t"};

/// A constructor of each such file that calls Flang's library.
constexpr char ManageFortran[] = "__gw_manage_fortran";
constexpr char PinFortran[] = "__gw_pin_fortran";
/// Of all the constructors that set up a heap.
constexpr int HeapPriority = 100;

} // namespace gangway::abi

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

/// Returns null if the plain heap should serve.
void *__gw_heap_allocate(
    uint64_t Bytes, uint64_t Alignment,
    gangway::abi::HeapKind Kind = gangway::abi::HeapKind::Managed);
/// Returns 0, and does nothing, if the block is in neither heap.
int32_t __gw_heap_release(void *Block);
/// -1 if the block is in neither heap.
int64_t __gw_heap_size(const void *Block);
/// Of a block that is in one of them.
gangway::abi::HeapKind __gw_heap_kind(const void *Block);

/// A file's constructor calls the first for each of its large static arrays,
/// and its destructor the second.
void __gw_pin_static(void *Array, uint64_t Bytes);
void __gw_unpin_static(void *Array, uint64_t Bytes);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
