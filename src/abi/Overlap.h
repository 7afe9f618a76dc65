/// What compiled code tells the runtime so that kernels, copies and the host
/// can overlap. It adds to `Abi.h`.
#ifndef GANGWAY_ABI_OVERLAP_H
#define GANGWAY_ABI_OVERLAP_H

#include "abi/Abi.h"

namespace gangway::abi {

/// The end of every kernel's arguments, which the runtime fills.
struct Steering {
  /// Where the kernel's first lane writes `Name` as it starts, unless that is
  /// null.
  const void **Started;
  const void *Name;
  /// Where a `Signals` kernel writes `Ticket` once all of its gangs are done,
  /// unless that is 0.
  uint64_t *Finished;
  uint64_t Ticket;
  /// Along `Effects::Axis` of a `Steerable` kernel, block b runs gang
  /// `First + b * Step` of `Gangs`.
  uint32_t First;
  int32_t Step;
  uint32_t Gangs;
  /// If not 0, a `Chains` kernel lets the next one start at once.
  uint32_t LetsNextStart;
};

/// Each gang of a kernel that signals counts itself at one address, so a larger
/// grid gets no `Steering::Ticket`.
constexpr uint64_t MostSignallingGangs = 4096;

/// Where in the scratch header a `Signals` kernel counts its finished gangs.
constexpr int64_t FinishedGangsOffset = ScratchHeaderBytes - 8;

enum StoreFlag : uint32_t {
  /// Every iteration stores, and reads of the array only what it has stored.
  Fills = 1U << 0,
};

constexpr unsigned StoreRank = 3;

/// One store in a kernel's loops. Iteration (i, j, k) writes `Bytes` at
/// `Base + Offset + i * Strides[0] + j * Strides[1] + k * Strides[2]`.
struct Store {
  /// The `Item::Device` of its array.
  void *Base;
  int64_t Offset;
  /// 0 if all that is known is `Base`.
  int64_t Bytes;
  /// The grid's slowest loop is the last. Unused ones count 1.
  int64_t Counts[StoreRank];
  int64_t Strides[StoreRank];
  uint32_t Flags;
};

enum EffectFlag : uint32_t {
  /// It touches only the data of its region's `Implicit` items and memory that
  /// `__gw_is_own_memory`, keeps no address of it, and prints nothing.
  Contained = 1U << 0,
  /// Its gangs may be run in any order, by `Steering`.
  Steerable = 1U << 1,
  /// Each gang along `Axis` takes the next stretch of the slowest loop, if the
  /// grid is not shrunk.
  Sliceable = 1U << 2,
  /// See `Steering::Finished`.
  Signals = 1U << 3,
  /// It writes each 4-byte word of its outputs once all gangs are done.
  EndsWithOutputs = 1U << 4,
  /// It waits for the kernel before it, so it may be started early.
  Chains = 1U << 5,
  /// `Stores` lists all that it writes.
  ListsStores = 1U << 6,
  /// Its gangs may be run backwards.
  Reversible = 1U << 7,
  /// It may be held back, and launched as part of a graph.
  Replayable = 1U << 8,
  /// If `Steering::Step` is negative, it takes its slowest loop backwards,
  /// whatever its grid.
  Mirrors = 1U << 9,
  /// It has a pointer from a `deviceptr` clause.
  UsesDevicePointers = 1U << 10,
};

/// What the compiler knows of one launch.
struct Effects {
  uint32_t Flags;
  /// The grid's slowest axis.
  uint32_t Axis;
  int64_t NumStores;
  const Store *Stores;
  /// If not null, the kernel is the last of its region, and only copies. Its
  /// one store takes each value from here, in place of `Base + Offset`.
  void *CopiesFrom;
  /// If not null, a `Sliceable` kernel's loads. No iteration reads past the end
  /// of all those of its array, though it may read before them.
  const Store *Loads = nullptr;
  int64_t NumLoads = 0;
};

} // namespace gangway::abi

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

/// Runs a kernel on the region's queue. `Arguments` starts with an
/// `ArgumentHeader`, ends in a `Steering`, and may be reused on return.
void __gw_launch_described(gangway::abi::Region *R,
                           const gangway::abi::Kernel *K,
                           const gangway::abi::Launch *L, void *Arguments,
                           const gangway::abi::Effects *E);

/// Part of the next launch's outputs goes to a variable, as by `__gw_write`,
/// and none to `Launch::Outputs`. It gets there by the next `__gw_deliver`.
void __gw_send_output(gangway::abi::Region *R, void *To, int64_t Offset,
                      int64_t Bytes);

/// As `__gw_end`, but the thread may still owe its wait, and its variables may
/// lack their outputs. Until it settles, the thread may run directives and code
/// that cannot tell.
void __gw_end_early(gangway::abi::Region *R);

/// Waits for the outputs that this thread has sent to variables.
void __gw_deliver();

/// Does that, and the wait that this thread owes. So does `__gw_end`.
void __gw_settle();

/// Whether neighbouring constructs may run as one, which no tool would expect.
int32_t __gw_may_fuse();

/// Whether the runtime has allocated that address on the current device, where
/// the host cannot touch it.
int32_t __gw_is_own_memory(const void *Address);

/// Whether each of the region's `NoCreate` items was present.
int32_t __gw_found_all(gangway::abi::Region *R);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
