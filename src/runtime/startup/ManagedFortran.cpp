/// Makes Flang's library allocate managed or pinned memory.
///
/// Compiled code allocates simple arrays itself, and leaves pointers, derived
/// types and `allocate` with options to the library. That takes its functions
/// from a registry, whose header Flang does not install.
#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
namespace Fortran::runtime {

struct Allocator_t {
  void *(*Allocate)(size_t Bytes, int64_t *Queue);
  void (*Release)(void *Block);
};

/// Its own functions refuse to replace the default, which is the first entry.
struct AllocatorRegistry {
  Allocator_t Default;
};

extern AllocatorRegistry allocatorRegistry;

} // namespace Fortran::runtime

static constinit bool IsManaged = false;

extern "C" {

void *__gw_managed_malloc(size_t Bytes);
void *__gw_pinned_malloc(size_t Bytes);
void __gw_managed_free(void *Block);

/// `abi::ManageFortran`.
void __gw_manage_fortran() {
  IsManaged = true;
  Fortran::runtime::allocatorRegistry.Default = {
      [](size_t Bytes, int64_t *) { return __gw_managed_malloc(Bytes); },
      __gw_managed_free};
}

/// `abi::PinFortran`. Kernels count on managed memory, so that comes first.
void __gw_pin_fortran() {
  if (!IsManaged)
    Fortran::runtime::allocatorRegistry.Default = {
        [](size_t Bytes, int64_t *) { return __gw_pinned_malloc(Bytes); },
        __gw_managed_free};
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
