#ifndef GANGWAY_RUNTIME_SETTINGS_H
#define GANGWAY_RUNTIME_SETTINGS_H

#include "openacc.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gangway::runtime {

/// The means that `GANGWAY_DISABLE` switches off.
enum class Overlap : uint8_t {
  DropWaits,
  LateResults,
  Signals,
  Chains,
  Alternate,
  Slices,
  SwapCopies,
  Pinning,
  Graphs,
  Fusion,
  JoinRows,
  HaloFusion,
  SharedLaunches,
  WarmUp,
};

/// The values of `GANGWAY_SPECIALIZE`.
enum class Specializing : uint8_t { Off, On, Wait, Always };

/// The environment variables. A size or count of 0 means that none was given.
struct Settings {
  acc_device_t DeviceType = acc_device_none;
  std::optional<int> DeviceNum;
  unsigned NumCores = 0;
  std::optional<int> BindsThreads;
  uint64_t CacheBytes = 0;
  uint64_t HeapBytes = 0;
  uint64_t StackBytes = 0;
  uint64_t PrintBytes = 0;
  bool NotifyLaunches = false;
  bool NotifyTransfers = false;
  bool NotifyWaits = false;
  bool PrintsTimes = false;
  uint64_t EmulatedSeed = 0;
  uint64_t EmulatedMemory = 0;
  int EmulatedDevices = 0;
  std::optional<int> MpiCudaAware;
  Specializing Specializes = Specializing::On;
  /// Empty if the user has no home.
  std::string KernelCache;
  uint64_t KernelCacheBytes = 0;
  /// A bit for each `Overlap`.
  uint32_t Disabled = 0;

  bool allows(Overlap Means) const {
    return (Disabled >> static_cast<unsigned>(Means) & 1) == 0;
  }
};

/// Reads them at the first call. A bad value is an error.
const Settings &settings();

/// The paths in `ACC_PROFLIB`.
std::vector<std::string> toolLibraries();

/// The spelling in `ACC_DEVICE_TYPE`.
const char *nameOf(acc_device_t Type);

} // namespace gangway::runtime

#endif
