#include "runtime/Context.h"

#include "runtime/Errors.h"
#include "runtime/Settings.h"
#include "runtime/Signals.h"
#include "runtime/devices/cpu/CpuDevice.h"
#include "runtime/devices/emulated/EmulatedDevice.h"
#include "runtime/devices/nvidia/NvidiaDevice.h"
#include "runtime/events/Events.h"

#include <cstdlib>
#include <pthread.h>
#include <unistd.h>

namespace gangway::runtime {
namespace {

/// Never destroyed, since the program's destructors may use devices.
struct Registry {
  /// A tool that hears of a device's start may ask about it.
  std::recursive_mutex Mutex;
  std::map<DeviceId, Context> Contexts;
  std::map<DeviceId, DeviceInfo> Infos;
  /// The process that opened the first device.
  pid_t Process = 0;
};

Registry &registry() {
  static Registry &Only = *new Registry;
  return Only;
}

void prepareForExit() {
  noteExiting();
  // A forked child does not own its parent's devices.
  if (getpid() != registry().Process)
    return;
  if (!hasFailed())
    for (Context *C : openContexts()) {
      Span Closing;
      if (!C->IsShutDown.exchange(true))
        signalDevice(Closing, acc_ev_device_shutdown_start,
                     {C->Dev.type(), C->Dev.number()}, nullptr);
      const Lock Held = C->Dev.lock();
      C->Dev.prepareForExit();
    }
  signalExit();
}

void disownDevices() {
  // A thread that the child lacks may have held it.
  std::construct_at(&registry().Mutex);
  for (auto &[Id, C] : registry().Contexts)
    C.IsInherited = !C.Dev.sharesMemory();
}

void watchProcess() {
  registry().Process = getpid();
  pthread_atfork(nullptr, nullptr, disownDevices);
  watchSignals();
}

Device &openDevice(DeviceId Id) {
  if (Id.Type == acc_device_nvidia)
    return openNvidia(Id.Number);
  if (Id.Type == acc_device_emulated)
    return openEmulated(Id.Number);
  return openCpu(Id.Type);
}

DeviceInfo queryDevice(DeviceId Id) {
  if (Id.Type == acc_device_nvidia)
    return describeNvidia(Id.Number);
  if (Id.Type == acc_device_emulated)
    return describeEmulated();
  return describeCpu(Id.Type);
}

} // namespace

void signalDevice(Span &Scope, acc_event_t Start, DeviceId Id,
                  const abi::Site *Where) {
  if (!hasTools())
    return;
  Event E(Where ? *Where : routineSite(nullptr), Id.Type, Id.Number);
  E.Details.other_event.implicit = Where == nullptr;
  Scope.begin(Start, E);
}

Context &contextOf(DeviceId Id, const abi::Site *Where) {
  stopIfFailed();
  loadTools();
  Registry &All = registry();
  const std::lock_guard Guard(All.Mutex);
  if (const auto Found = All.Contexts.find(Id); Found != All.Contexts.end())
    return Found->second;
  if (All.Contexts.empty())
    watchProcess();
  Span Opening;
  signalDevice(Opening, acc_ev_device_init_start, Id, Where);
  Device &Dev = openDevice(Id);
  Dev.queue(abi::AsyncSync);
  // After opening, so that it runs before the driver's own handlers.
  std::atexit(prepareForExit);
  DataEnvironment &Data =
      Dev.sharesMemory() ? createSharedData(Dev) : createSeparateData(Dev);
  return All.Contexts.try_emplace(Id, Dev, Data).first->second;
}

std::vector<Context *> openContexts() {
  stopIfFailed();
  const std::lock_guard Guard(registry().Mutex);
  std::vector<Context *> List;
  for (auto &[Id, C] : registry().Contexts)
    if (!C.IsInherited)
      List.push_back(&C);
  return List;
}

void admitDirective(const Context &C, const abi::Site &Where) {
  noteDirective(Where);
  if (C.IsInherited)
    fail(
        &Where,
        format("this process was forked from one that uses the %s device, "
               "which it cannot share\nnote: fork before the first directive, "
               "or call acc_set_device_type(acc_device_multicore) in the child",
               nameOf(C.Dev.type())),
        acc_error_device_unavailable);
}

int countDevices(acc_device_t Type) {
  if (Type == acc_device_emulated)
    return std::max(settings().EmulatedDevices, 1);
  return Type == acc_device_nvidia ? countNvidia() : 1;
}

const DeviceInfo &describeDevice(DeviceId Id) {
  stopIfFailed();
  const std::lock_guard Guard(registry().Mutex);
  const auto [Found, IsNew] = registry().Infos.try_emplace(Id);
  if (IsNew)
    Found->second = queryDevice(Id);
  return Found->second;
}

} // namespace gangway::runtime
