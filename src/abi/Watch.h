/// What the profiler needs beyond OpenACC's callbacks, which tell only when
/// work is queued: when the device did it, and the compiler's notes on it.
#ifndef GANGWAY_ABI_WATCH_H
#define GANGWAY_ABI_WATCH_H

#include "abi/Abi.h"

#include <ctime>
#include <vector>

namespace gangway::abi {

/// In nanoseconds. The clock of all that is timed.
inline int64_t now() {
  timespec Time{};
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return (Time.tv_sec * 1'000'000'000) + Time.tv_nsec;
}

/// The most that a device can do. 0 means not known.
struct Peaks {
  uint64_t Lanes = 0;
  double BytesPerSecond = 0;
  double SingleFlops = 0;
  double DoubleFlops = 0;
};

enum class WorkKind : uint32_t { Kernel, Upload, Download };

enum WorkFlag : uint32_t {
  /// The runtime has pinned the host's side of the copy.
  FromPinned = 1U << 0,
  /// It fills a `firstprivate` copy.
  ToPrivate = 1U << 1,
  /// It is one slice of a kernel, or of a copy that overlaps one.
  IsSlice = 1U << 2,
  /// It goes on with the work of an earlier slice.
  Continues = 1U << 3,
  /// The copy has several rows of a `T **`.
  JoinsRows = 1U << 4,
  /// The host has not waited for the work before this kernel.
  FollowsAtOnce = 1U << 5,
  /// The kernel did not run, since two arrays swapped their memory instead.
  WasSwapped = 1U << 6,
};

/// As `Work::Queue`: the runtime's own queues, for copies that overlap kernels.
constexpr int64_t SideUploads = -16;
constexpr int64_t SideDownloads = -17;

/// A kernel or a copy that a device has done.
struct Work {
  WorkKind Kind = WorkKind::Kernel;
  uint32_t Flags = 0;
  /// Of the directive.
  Site Where{};
  /// An `acc_device_t`.
  int32_t DeviceType = 0;
  int32_t DeviceNumber = 0;
  const char *DeviceName = nullptr;
  const Peaks *DevicePeaks = nullptr;
  int64_t Queue = AsyncSync;
  int64_t Queued = 0;
  int64_t Start = 0;
  int64_t End = 0;
  /// For a kernel, see `Launch::Bytes`.
  uint64_t Bytes = 0;

  /// Of a copy. The name may be null.
  const char *Variable = nullptr;
  const void *Host = nullptr;

  const Kernel *Code = nullptr;
  uint64_t Flops = 0;
  uint32_t Grid[3] = {};
  uint32_t Block[3] = {};
  /// For each lane. 0 but on a GPU.
  uint32_t Registers = 0;
  /// Other kernels whose work this one also does.
  std::vector<const Kernel *> Joined;
};

/// Any thread may call these, with a device locked.
struct Watcher {
  void (*OnWork)(const Work *);
  /// May be null. A module may be announced again.
  void (*OnModule)(const Module *);
};

/// `acc_prof_lookup` gives a `WatchFunction` for this name.
constexpr char WatchName[] = "__gw_watch";
using WatchFunction = void (*)(const Watcher *);

/// It gives an `acc_prof_reg` for this name. The callbacks that are registered
/// with it leave the optimisations across kernels on, as a watcher does.
constexpr char FollowName[] = "__gw_follow";

} // namespace gangway::abi

#endif
