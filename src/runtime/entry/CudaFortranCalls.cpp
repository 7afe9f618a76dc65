#include "abi/MemoryKind.h"
#include "runtime/Directives.h"
#include "runtime/Selection.h"
#include "runtime/entry/Entries.h"
#include "runtime/managed/ManagedHeap.h"
#include "runtime/overlap/OwedWait.h"

namespace gangway::runtime::entry {
namespace {

abi::MemoryKind kindOf(Address A) {
  using enum abi::MemoryKind;
  if (isManaged(A))
    return Managed;
  Context &On = currentContext();
  const acc_device_t Type = On.Dev.type();
  if (!A || (Type != acc_device_nvidia && Type != acc_device_emulated))
    return Host;
  const Lock Held = On.Dev.lock();
  return On.Dev.isDeviceAddress(A) ? Device : Host;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

int32_t __gw_memory_kind(const void *Address) {
  return static_cast<int32_t>(kindOf(toAddress(Address)));
}

void __gw_await_device() {
  entry::acc_wait_all();
  Device &Dev = currentContext().Dev;
  Lock Held = Dev.lock();
  Dev.awaitLibraries(&Held);
}

void __gw_follow_device() {
  if (mayHaveOtherWork())
    __gw_await_device();
  noteNoOtherWork();
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace gangway::runtime::entry
