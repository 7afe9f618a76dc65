/// NVIDIA's GPUs, through the CUDA driver's primary contexts.
#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_NVIDIADEVICE_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_NVIDIADEVICE_H

#include "runtime/devices/Device.h"

namespace gangway::runtime {

int countNvidia();
/// Says why no GPU was found.
const char *whyNoNvidia();
/// As CUDA writes it: 12040 for 12.4. It is 0 if no driver was found.
int nvidiaDriverVersion();

struct NvidiaLimits {
  /// The compute capability, such as 86 for 8.6.
  int Capability;
  int Multiprocessors;
  int LanesInMultiprocessor;
  int LanesInGang;
  int SharedBytes;
  int CacheBytes;
};
NvidiaLimits limitsOfNvidia(int Number);

DeviceInfo describeNvidia(int Number);
Device &openNvidia(int Number);
/// Makes the GPU current for this thread's own CUDA calls. Unless `MayStart`, a
/// GPU that the runtime has not opened is left alone.
void makeNvidiaCurrent(int Number, bool MayStart);

} // namespace gangway::runtime

#endif
