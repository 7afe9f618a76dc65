/// The devices of the process.
#ifndef GANGWAY_RUNTIME_CONTEXT_H
#define GANGWAY_RUNTIME_CONTEXT_H

#include "runtime/data/DataEnvironment.h"

#include <atomic>

namespace gangway::runtime {

class Span;

/// A device that is open, and its data. It is never destroyed.
struct Context {
  Context(Device &Dev, DataEnvironment &Data) : Dev(Dev), Data(Data) {}

  Device &Dev;
  DataEnvironment &Data;
  /// Tools have been told of its shutdown, and it has not been used since.
  std::atomic<bool> IsShutDown = false;
  /// Its memory and queues belong to the process that this one was forked from.
  bool IsInherited = false;
};

/// `Type` is nvidia, multicore, host or emulated.
struct DeviceId {
  acc_device_t Type = acc_device_none;
  int Number = 0;
  auto operator<=>(const DeviceId &) const = default;
};

/// Opens the device if need be. `Where` is the `init` directive, if one asked
/// for that.
Context &contextOf(DeviceId Id, const abi::Site *Where = nullptr);
/// Lists the open devices, except those inherited from a parent process.
std::vector<Context *> openContexts();
/// Each directive and API call starts with this.
void admitDirective(const Context &C, const abi::Site &Where);

/// Tells tools of a device's start or shutdown for as long as `Scope` lasts.
/// With no `Where` it is implicit.
void signalDevice(Span &Scope, acc_event_t Start, DeviceId Id,
                  const abi::Site *Where);

int countDevices(acc_device_t Type);
/// The reference stays valid.
const DeviceInfo &describeDevice(DeviceId Id);

} // namespace gangway::runtime

#endif
