/// A small GPU that runs on the CPU. It is strict, so that a program which
/// could fail on a real GPU fails here too.
#ifndef GANGWAY_RUNTIME_DEVICES_EMULATED_EMULATEDDEVICE_H
#define GANGWAY_RUNTIME_DEVICES_EMULATED_EMULATEDDEVICE_H

#include "runtime/devices/Device.h"

namespace gangway::runtime {

DeviceInfo describeEmulated();
Device &openEmulated(int Number);

} // namespace gangway::runtime

#endif
