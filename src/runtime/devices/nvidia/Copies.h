/// Single calls of the driver that copy between the host and a GPU.
#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_COPIES_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_COPIES_H

#include "runtime/devices/Device.h"
#include "runtime/devices/nvidia/Cuda.h"

namespace gangway::runtime {

/// For an error's message.
inline const char *actionOf(Direction Way) {
  return Way == Direction::Upload ? "copy to the GPU" : "copy from the GPU";
}

cuda::Result queueBytes(cuda::Stream Stream, Direction Way, Address OnDevice,
                        Range Host);

/// False if the driver refuses, as it may a pitch that it did not choose
/// itself, or rows that are partly locked. `HostType` may put the host's side
/// on the GPU.
bool queueBox(cuda::Stream Stream, Direction Way, Address OnDevice,
              Address OnHost, const Box &Shape,
              unsigned HostType = cuda::HostMemory);

} // namespace gangway::runtime

#endif
