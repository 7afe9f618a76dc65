#ifndef GANGWAY_TEST_UNIT_MOCKCUDA_H
#define GANGWAY_TEST_UNIT_MOCKCUDA_H

#include <atomic>
#include <cstdint>
#include <dlfcn.h>
#include <map>
#include <string>

namespace gangway::test {

/// What tests may see of the mock driver, and set in it.
struct MockState {
  uint64_t Capacity = uint64_t{1} << 30;
  uint64_t Allocated = 0;
  uint64_t PeakAllocated = 0;
  std::atomic<uint64_t> Registered = 0;
  uint64_t Prefetched = 0;
  std::map<std::string, unsigned> Calls;
  std::map<std::string, void *> Globals;
  /// The text of the last module; that of linked ones is joined by '+'.
  std::string Loaded;
  /// A sticky error, as after a kernel's fault.
  int Fault = 0;
};

extern "C" MockState *mockState();

/// The state of the mock that the runtime has loaded.
inline MockState &mock() {
  static void *Driver = dlopen("libcuda.so.1", RTLD_NOW);
  return *reinterpret_cast<decltype(&mockState)>(dlsym(Driver, "mockState"))();
}

} // namespace gangway::test

#endif
