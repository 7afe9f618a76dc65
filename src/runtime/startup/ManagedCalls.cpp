/// The allocation functions of `abi/ManagedHeap.h`.
///
/// Any library may free what the program has allocated, so this also replaces
/// the process's `free` and `realloc`. Only a program that is compiled with
/// `-gpu=managed` or `-gpu=pinned` links it.
#include "abi/ManagedHeap.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>
#include <new>

namespace {

using gangway::abi::HeapKind;

bool replacesFree();

void *allocate(HeapKind Kind, size_t Bytes,
               size_t Alignment = alignof(std::max_align_t)) {
  const bool Serves =
      Kind == HeapKind::Managed ||
      (Bytes >= gangway::abi::LeastPinnedBytes && replacesFree());
  return Serves && std::has_single_bit(Alignment)
             ? __gw_heap_allocate(Bytes, Alignment, Kind)
             : nullptr;
}

void *allocate(HeapKind Kind, size_t Bytes, std::align_val_t Alignment) {
  return allocate(Kind, Bytes, static_cast<size_t>(Alignment));
}

/// `Old` is in one of our heaps. It stays if there is no room.
void *move(void *Old, size_t OldBytes, size_t Bytes) {
  void *New = nullptr;
  if (Bytes != 0) {
    // Only the plain heap grows a block without copying it each time.
    const HeapKind Kind = __gw_heap_kind(Old);
    New = Kind == HeapKind::Pinned ? nullptr : allocate(Kind, Bytes);
    New = New ? New : std::malloc(Bytes);
    if (!New)
      return nullptr;
    std::memcpy(New, Old, std::min(OldBytes, Bytes));
  }
  __gw_heap_release(Old);
  return New;
}

void *allocateZeros(HeapKind Kind, size_t Count, size_t Each) {
  size_t Bytes = 0;
  void *Block = __builtin_mul_overflow(Count, Each, &Bytes)
                    ? nullptr
                    : allocate(Kind, Bytes);
  return Block ? std::memset(Block, 0, Bytes) : std::calloc(Count, Each);
}

void *reallocate(HeapKind Kind, void *Block, size_t Bytes) {
  if (void *New = Block ? nullptr : allocate(Kind, Bytes))
    return New;
  const int64_t OldBytes = __gw_heap_size(Block);
  return OldBytes < 0 ? std::realloc(Block, Bytes)
                      : move(Block, OldBytes, Bytes);
}

int allocateAligned(HeapKind Kind, void **To, size_t Alignment, size_t Bytes) {
  void *Block =
      Alignment >= sizeof(void *) ? allocate(Kind, Bytes, Alignment) : nullptr;
  if (!Block)
    return posix_memalign(To, Alignment, Bytes);
  *To = Block;
  return 0;
}

/// The function of that name that the process would have used.
template <typename Function> Function *replaced(const char *Name) {
  static constinit std::atomic<Function *> Known;
  if (!Known)
    Known = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Name));
  return Known;
}

/// The first call of each calls `dlsym`, which would corrupt the heap if that
/// call came from `dlerror`.
[[gnu::constructor(101)]] void findReplaced() {
  std::free(std::realloc(nullptr, 1));
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier)
// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

[[gnu::weak]] void free(void *Block) noexcept {
  if (!Block || __gw_heap_release(Block))
    return;
  // What is freed during the one look-up is lost, such as `dlsym`'s last
  // message. A flag for each thread would need static thread-local storage, of
  // which `dlopen` has too little for two libraries.
  using Free = void(void *);
  static constinit std::atomic<Free *> Plain;
  static constinit std::atomic<bool> IsAsked;
  if (!Plain && !IsAsked.exchange(true))
    Plain = reinterpret_cast<Free *>(dlsym(RTLD_NEXT, "free"));
  if (Free *Known = Plain)
    Known(Block);
}

[[gnu::weak]] void *realloc(void *Block, size_t Bytes) noexcept {
  const int64_t OldBytes = __gw_heap_size(Block);
  return OldBytes < 0
             ? replaced<void *(void *, size_t)>("realloc")(Block, Bytes)
             : move(Block, OldBytes, Bytes);
}

[[gnu::weak]] size_t malloc_usable_size(void *Block) noexcept {
  const int64_t Bytes = __gw_heap_size(Block);
  return Bytes < 0 ? replaced<size_t(void *)>("malloc_usable_size")(Block)
                   : Bytes;
}

#define GANGWAY_ALLOCATE(Name, Parameters, Otherwise, ...)                     \
  void *__gw_managed_##Name Parameters {                                       \
    void *Block = allocate(HeapKind::Managed, __VA_ARGS__);                    \
    return Block ? Block : Otherwise;                                          \
  }                                                                            \
  void *__gw_pinned_##Name Parameters {                                        \
    void *Block = allocate(HeapKind::Pinned, __VA_ARGS__);                     \
    return Block ? Block : Otherwise;                                          \
  }
#define GANGWAY_FORWARD(Result, Name, Parameters, Function, ...)               \
  Result __gw_managed_##Name Parameters {                                      \
    return Function(HeapKind::Managed, __VA_ARGS__);                           \
  }                                                                            \
  Result __gw_pinned_##Name Parameters {                                       \
    return Function(HeapKind::Pinned, __VA_ARGS__);                            \
  }
#define GANGWAY_RELEASE(Name, Parameters, Otherwise)                           \
  void __gw_managed_##Name Parameters {                                        \
    if (!__gw_heap_release(P))                                                 \
      Otherwise;                                                               \
  }                                                                            \
  [[gnu::alias("__gw_managed_" #Name)]] void __gw_pinned_##Name Parameters;
// `Letter` is how the mangled name says whether it is for an array.
#define GANGWAY_NEW(Letter, New)                                               \
  GANGWAY_ALLOCATE(_Zn##Letter##m, (size_t N), New(N), N)                      \
  GANGWAY_ALLOCATE(_Zn##Letter##mRKSt9nothrow_t,                               \
                   (size_t N, const std::nothrow_t &T), New(N, T), N)          \
  GANGWAY_ALLOCATE(_Zn##Letter##mSt11align_val_t,                              \
                   (size_t N, std::align_val_t A), New(N, A), N, A)            \
  GANGWAY_ALLOCATE(_Zn##Letter##mSt11align_val_tRKSt9nothrow_t,                \
                   (size_t N, std::align_val_t A, const std::nothrow_t &T),    \
                   New(N, A, T), N, A)
#define GANGWAY_DELETE(Letter, Delete)                                         \
  GANGWAY_RELEASE(_Zd##Letter##Pv, (void *P), Delete(P))                       \
  GANGWAY_RELEASE(_Zd##Letter##Pvm, (void *P, size_t N), Delete(P, N))         \
  GANGWAY_RELEASE(_Zd##Letter##PvSt11align_val_t,                              \
                  (void *P, std::align_val_t A), Delete(P, A))                 \
  GANGWAY_RELEASE(_Zd##Letter##PvmSt11align_val_t,                             \
                  (void *P, size_t N, std::align_val_t A), Delete(P, N, A))

GANGWAY_ALLOCATE(malloc, (size_t N), std::malloc(N), N)
GANGWAY_ALLOCATE(aligned_alloc, (size_t A, size_t N), std::aligned_alloc(A, N),
                 N, A)
GANGWAY_ALLOCATE(memalign, (size_t A, size_t N), memalign(A, N), N, A)
GANGWAY_FORWARD(void *, calloc, (size_t C, size_t N), allocateZeros, C, N)
GANGWAY_FORWARD(void *, realloc, (void *P, size_t N), reallocate, P, N)
GANGWAY_FORWARD(int, posix_memalign, (void **To, size_t A, size_t N),
                allocateAligned, To, A, N)
GANGWAY_RELEASE(free, (void *P), std::free(P))
GANGWAY_NEW(w, ::operator new)
GANGWAY_NEW(a, ::operator new[])
GANGWAY_DELETE(l, ::operator delete)
GANGWAY_DELETE(a, ::operator delete[])
}
#pragma GCC visibility pop

/// This file's `free`, even if the process calls another.
extern "C" [[gnu::alias("free"), gnu::visibility("hidden"), gnu::weak]] void
__gw_own_free(void *) noexcept;
// NOLINTEND(readability-identifier-naming)
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)

namespace {

/// Not in a library that `dlopen` loaded, nor beside another allocator. Other
/// code could then not free a pinned block.
bool replacesFree() {
  static const bool Replaces =
      dlsym(RTLD_DEFAULT, "free") == reinterpret_cast<void *>(&__gw_own_free);
  return Replaces;
}

} // namespace
