#include "tools/gangway/AccelInfo.h"

#include "runtime/Context.h"
#include "runtime/devices/nvidia/NvidiaDevice.h"

#include <cstdio>

namespace gangway {
namespace {

using namespace runtime;

void printRow(const char *Label, const std::string &Value) {
  std::printf("%-31s%s\n", Label, Value.c_str());
}

void printGpu(int Number) {
  using std::to_string;
  const DeviceInfo &Info = describeDevice({acc_device_nvidia, Number});
  const NvidiaLimits Has = limitsOfNvidia(Number);
  std::puts("");
  printRow("Device Number:", to_string(Number));
  printRow("Device Name:", Info.Name);
  printRow("Device Revision Number:", to_string(Has.Capability / 10) + "." +
                                          to_string(Has.Capability % 10));
  printRow("Global Memory Size:", to_string(Info.Memory));
  printRow("Number of Multiprocessors:", to_string(Has.Multiprocessors));
  printRow("Total Shared Memory per Block:", to_string(Has.SharedBytes));
  printRow("Maximum Threads per Block:", to_string(Has.LanesInGang));
  printRow("L2 Cache Size:", to_string(Has.CacheBytes) + " bytes");
  printRow("Max Threads Per SMP:", to_string(Has.LanesInMultiprocessor));
  printRow("Default Target:", "cc" + to_string(Has.Capability));
}

} // namespace

void printAccelInfo() {
  if (countNvidia() == 0) {
    std::printf("No accelerators found.\n%s.\n", whyNoNvidia());
    return;
  }
  std::puts("");
  printRow("CUDA Driver Version:", std::to_string(nvidiaDriverVersion()));
  for (int Number = 0; Number < countNvidia(); ++Number)
    printGpu(Number);
}

} // namespace gangway
