/// Which device and which default queue each host thread uses.
#ifndef GANGWAY_RUNTIME_SELECTION_H
#define GANGWAY_RUNTIME_SELECTION_H

#include "runtime/Context.h"

namespace gangway::runtime {

/// Returns the type of device to use when the program names this one, or
/// `acc_device_none`. If it names a GPU but does not run on one, that is the
/// default device.
acc_device_t servingType(acc_device_t Named);

/// The device that the program means. A negative number means the default one.
/// To name one that does not exist is an error.
DeviceId resolveDevice(acc_device_t Named, int Number, const abi::Site &Where);

/// The number of the device of a serving type that this thread would use.
int currentNumber(acc_device_t Type);

DeviceId currentDevice();
/// Describes the current device for an error message, and so never fails. It is
/// empty if none is chosen yet.
std::string describeCurrentDevice();
Context &currentContext();
/// The main thread's choice also holds for threads that make none.
void selectDevice(DeviceId Id);

int defaultAsync();
void setDefaultAsync(int64_t Async, const abi::Site &Where);
/// An `async` argument, as an argument of `Device::queue`.
int64_t resolveQueue(int64_t Async, const abi::Site &Where);

} // namespace gangway::runtime

#endif
