#ifndef GANGWAY_CODEGEN_EMULATED_EMULATE_H
#define GANGWAY_CODEGEN_EMULATED_EMULATE_H

#include "codegen/gpu/DeviceCode.h"
#include "codegen/host/Descriptors.h"

namespace gangway {

/// Turns GPU code, in place, into host code for the emulated device.
///
/// Each access that a GPU could fault on is checked first, and shared memory,
/// globals and the heap come from the runtime.
void emulateDeviceCode(DeviceCode &Code, Descriptors &Constants);

} // namespace gangway

#endif
