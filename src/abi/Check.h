/// What code built with `-fsanitize=acc` and the checker agree on.
///
/// Such code has one more version of each compute construct and routine, which
/// runs in the order of its source and tells the checker of every access.
#ifndef GANGWAY_ABI_CHECK_H
#define GANGWAY_ABI_CHECK_H

#include "abi/Abi.h"

namespace gangway::abi {

/// Starts the name of the item by which the compiler refreshes a Fortran
/// descriptor. The user did not write that copy, and cannot remove it.
constexpr const char *BoundsOf = "bounds of ";

enum CheckFlag : uint32_t {
  InFortran = 1U << 0,

  // Of an access.
  Writes = 1U << 1,
  /// It cannot race with another such access: an atomic, or a reduction.
  Indivisible = 1U << 2,
  HoldsReal = 1U << 3,
  HoldsPointer = 1U << 4,
  /// It moves a whole struct, whose padding no one has set.
  MayHavePadding = 1U << 5,
  /// It is in a system header, so the user's call is the place to report.
  InLibrary = 1U << 6,
  /// Gangs, or the iterations of a loop, may make it at once.
  MayRace = 1U << 7,

  // Of a loop.
  OverGangs = 1U << 8,
  /// No clause gives its iterations to workers or lanes.
  GangsAlone = 1U << 9,

  // Of a construct.
  /// Gangs may reach shared data in more than one loop, with no barrier.
  HasPhases = 1U << 10,
  /// Each gang has effects outside the gang loops.
  HasRedundantEffects = 1U << 11,
  /// Those include a plain store to shared data.
  HasRedundantStores = 1U << 12,
  WritesAnywhere = 1U << 13,
  /// It matters which gang runs an iteration.
  HasGangState = 1U << 14,

  // Of an input.
  MayBeWritten = 1U << 15,
  HasInferredBounds = 1U << 16,

  /// Of a local: each gang has its own.
  PerGang = 1U << 17,
  /// Of a finding.
  IsError = 1U << 18,
  /// Of an access: the device's kernels make it to a private copy.
  IsScratch = 1U << 19,
  /// Of an access: its `WayOut` is for its own line, and not for the loop's.
  NeedsAtomic = 1U << 20,
  /// Of a value that the host reads for a construct with `default(present)`.
  MustBePresent = 1U << 21,
};

/// An access, a loop, a variable or a finding in the user's source.
struct CheckSite {
  const char *File;
  /// The variable, or the text of a finding. It may be empty. Of a loop: what
  /// seem to be its scratch arrays, with a comma before and after each.
  const char *Name;
  /// What would end a race on this access, or on the loop's scratch arrays. It
  /// may be null. Of an input: the item that names it in a clause.
  const char *WayOut;
  uint32_t Line;
  uint32_t Flags;
  /// The size of an access or of an input's elements, or 0 if it varies.
  uint32_t Bytes;
  /// The construct's input that the access stays within, or -1.
  int32_t Input;

  // The checker's. They start as 0.
  uint64_t Begin;
  /// Offsets from `Begin` below these need no look-up, and no check at all.
  uint64_t KnownLimit;
  uint64_t QuietLimit;
  void *Cached;
  uint64_t Id;
};

/// An address that a construct gets.
struct CheckInput {
  CheckSite *Variable;
  void *Host;
  void *Device;
  /// As in `Item`.
  uint64_t ExtentBegin;
};

enum class CheckMode : uint32_t { Off, Check, Compare };

/// `gangway check` sets the first to a folder for the findings. It sets the
/// second for `--compare`, to the tolerance or to nothing.
constexpr char CheckFolderVariable[] = "GANGWAY_CHECK_FOLDER";
constexpr char CompareVariable[] = "GANGWAY_CHECK_COMPARE";
/// Each checked process makes this file there. Any other file is a finding: a
/// level and a rule, then a file, a line and a text for the finding and for
/// each note. A zero byte ends each field.
constexpr char CheckStartedFile[] = "started";

/// After the name that `codegen/kernel/RoutineNames.h` gives a routine.
constexpr char CheckedSuffix[] = "_checked";

} // namespace gangway::abi

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

/// Each module's first constructor calls this.
void __gw_check_start();
/// It then gives the `Dialect` of each directive, for the wording of advice.
void __gw_check_dialect(const char *File, uint32_t Line, uint32_t Kind);
gangway::abi::CheckMode __gw_check_mode();

// The host's accesses, each before it happens.
void __gw_check_host(const void *Address, gangway::abi::CheckSite *At);
void __gw_check_host_range(const void *Address, uint64_t Bytes,
                           gangway::abi::CheckSite *At);
void __gw_check_host_array(const void *Descriptor, gangway::abi::CheckSite *At);
/// `Bytes` is 0 for a block from `malloc`.
void __gw_check_free(const void *Address, uint64_t Bytes,
                     gangway::abi::CheckSite *At);
void __gw_check_free_array(const void *Descriptor, gangway::abi::CheckSite *At);
void __gw_check_end_scope(const void *Address, uint64_t Bytes,
                          gangway::abi::CheckSite *At);
/// The user's last call into a system header, OpenACC's API or MPI.
extern constinit thread_local gangway::abi::CheckSite *__gw_check_caller;

/// Starts a construct's checked version, and gives the number of gangs to run
/// it for. `ExactGangs` is as in `Launch`.
int64_t __gw_check_enter(gangway::abi::Region *R, gangway::abi::CheckSite *At,
                         const gangway::abi::CheckInput *Inputs,
                         int32_t NumInputs, int64_t ExactGangs);
void __gw_check_gang(int64_t Gang);
void __gw_check_leave();
/// Follows the device's kernels, under `CheckMode::Compare`.
void __gw_check_compare(gangway::abi::Region *R);

/// Checks what the host has read for the construct with `__gw_read`.
void __gw_check_hoisted(const void *Address, gangway::abi::CheckSite *At);
/// Stands for `__gw_write`.
void __gw_check_result(void *To, const void *From, gangway::abi::CheckSite *At);

// A kernel's accesses. Each gives the address to use.
void *__gw_check_load(void *Address, gangway::abi::CheckSite *At);
/// A store of up to 8 bytes, which `Value` holds.
void *__gw_check_store(void *Address, uint64_t Value,
                       gangway::abi::CheckSite *At);
/// Any other. If `Bytes` is 0, a library function gets the address.
void *__gw_check_range(void *Address, uint64_t Bytes,
                       gangway::abi::CheckSite *At);
void *__gw_check_update(void *Address, gangway::abi::CheckSite *At);

/// For a gang loop: the first iteration of this gang, or of the `Next`. Unless
/// the construct `HasGangState`, the first gang runs them all.
int64_t __gw_check_share(int64_t Count, int32_t Next);
// For a loop that is declared parallel.
void __gw_check_loop(gangway::abi::CheckSite *At);
void __gw_check_iteration();
void __gw_check_end_loop();

/// A local starts its life, or ends it if `Bytes` is 0.
void __gw_check_local(void *Address, uint64_t Bytes,
                      gangway::abi::CheckSite *At);
/// A local that is not on the stack. It lasts until the site's next call.
void *__gw_check_storage(uint64_t Bytes, gangway::abi::CheckSite *At);
void *__gw_check_global(void *Host, gangway::abi::CheckSite *At);
void *__gw_check_malloc(uint64_t Bytes);
void __gw_check_release(void *Address);
int32_t __gw_check_on_device(int32_t Type);
/// Stops the program if a routine has no checked version.
void __gw_check_routine(const void *Checked, gangway::abi::CheckSite *At);

/// Reports what the compiler found, if `Applies`.
void __gw_check_finding(int32_t Applies, const char *Rule,
                        gangway::abi::CheckSite *At,
                        gangway::abi::CheckSite *Note);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
