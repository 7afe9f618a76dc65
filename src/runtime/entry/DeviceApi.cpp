/// The API routines that choose and describe devices.
#include "runtime/Directives.h"
#include "runtime/Errors.h"
#include "runtime/Modules.h"
#include "runtime/Selection.h"
#include "runtime/entry/Entries.h"

#include <optional>

namespace gangway::runtime::entry {
namespace {

std::optional<DeviceId> findDevice(int Number, acc_device_t Named) {
  if (Named == acc_device_current)
    return currentDevice();
  const acc_device_t Type = servingType(Named);
  if (Type == acc_device_none || Number < 0 || Number >= countDevices(Type))
    return std::nullopt;
  return DeviceId{Type, Number};
}

bool isCpu(acc_device_t Type) {
  return Type == acc_device_host || Type == acc_device_multicore;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)

int acc_get_num_devices(acc_device_t Named) {
  const acc_device_t Type = servingType(Named);
  if (Type == acc_device_none)
    return 0;
  // The CPU counts as a GPU only in a program that was built for one, which
  // may well divide by this count.
  const bool MeansGpu =
      Named == acc_device_nvidia || Named == acc_device_not_host;
  const uint32_t Targets = allTargets();
  if (MeansGpu && isCpu(Type) && Targets != 0 && !(Targets & abi::TargetGpu))
    return 0;
  return countDevices(Type);
}

void acc_set_device_type(acc_device_t Type) {
  setDevice(Type, AnyNumber, routineSite(__func__));
}

acc_device_t acc_get_device_type() { return currentDevice().Type; }

void acc_set_device_num(int Number, acc_device_t Type) {
  setDevice(Type == acc_device_none ? acc_device_current : Type,
            std::max(Number, -1), routineSite(__func__));
}

int acc_get_device_num(acc_device_t Named) {
  const acc_device_t Type = servingType(Named);
  return Type == acc_device_none ? -1 : currentNumber(Type);
}

size_t acc_get_property(int Number, acc_device_t Type,
                        acc_device_property_t Property) {
  const std::optional<DeviceId> Id = findDevice(Number, Type);
  if (!Id)
    return 0;
  if (Property == acc_property_memory)
    return describeDevice(*Id).Memory;
  if (Property == acc_property_shared_memory_support)
    return isCpu(Id->Type);
  if (Property != acc_property_free_memory)
    return 0;
  Device &Dev = contextOf(*Id).Dev;
  const Lock Held = Dev.lock();
  return Dev.freeMemory();
}

size_t acc_get_memory() {
  return entry::acc_get_property(0, acc_device_current, acc_property_memory);
}

size_t acc_get_free_memory() {
  return entry::acc_get_property(0, acc_device_current,
                                 acc_property_free_memory);
}

const char *acc_get_property_string(int Number, acc_device_t Type,
                                    acc_device_property_t Property) {
  const std::optional<DeviceId> Id = findDevice(Number, Type);
  if (!Id)
    return nullptr;
  const DeviceInfo &Info = describeDevice(*Id);
  switch (Property) {
  case acc_property_name:
    return Info.Name.c_str();
  case acc_property_vendor:
    return Info.Vendor.c_str();
  case acc_property_driver:
    return Info.Driver.c_str();
  default:
    return nullptr;
  }
}

void acc_init(acc_device_t Type) {
  initDevice(Type, AnyNumber, routineSite(__func__));
}

void acc_init_device(int Number, acc_device_t Type) {
  initDevice(Type, std::max(Number, -1), routineSite(__func__));
}

void acc_shutdown(acc_device_t Type) {
  shutDownDevice(Type, AnyNumber, routineSite(__func__));
}

void acc_shutdown_device(int Number, acc_device_t Type) {
  shutDownDevice(Type, std::max(Number, -1), routineSite(__func__));
}

// NOLINTEND(readability-identifier-naming)

} // namespace gangway::runtime::entry
