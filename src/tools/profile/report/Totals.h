/// What a profile's events add up to. Times are in nanoseconds.
#ifndef GANGWAY_TOOLS_PROFILE_REPORT_TOTALS_H
#define GANGWAY_TOOLS_PROFILE_REPORT_TOTALS_H

#include "tools/profile/file/ProfileFile.h"

namespace gangway::profile {

struct Sum {
  void add(const Sum &More) {
    Count += More.Count;
    Time += More.Time;
    Bytes += More.Bytes;
    Flops += More.Flops;
  }
  [[nodiscard]] double average() const { return Time / Count; }

  double Count = 0;
  double Time = 0;
  double Bytes = 0;
  double Flops = 0;
};

struct SiteTotal : Sum {
  double Least = 0;
  double Median = 0;
  double Most = 0;
  /// Of a sample, as Nsight gives it.
  double Deviation = 0;
  /// Its track with the most time.
  Number Heaviest = None;
  /// How many of its launches or copies had each of these. Swaps are not in its
  /// count.
  double Pinned = 0;
  double Sliced = 0;
  double OfJoinedRows = 0;
  double FollowedAtOnce = 0;
  double Swaps = 0;
};

struct RankTotal {
  /// From the end of `MPI_Init` to the start of `MPI_Finalize`.
  double Span = 0;
  double Communication = 0;
  /// The rest of the span, but for opening devices.
  double Computation = 0;
  double Kernels = 0;
  double Transfers = 0;
};

struct Totals {
  std::vector<Sum> Tracks;
  std::vector<SiteTotal> Sites;
  std::vector<RankTotal> Ranks;
  double Wall = 0;
  Sum Kernels;
  Sum Transfers;
  /// The time in which a device copies, and in which it also runs a kernel.
  double Copying = 0;
  double Overlapped = 0;
};

llvm::Expected<Totals> addUp(ProfileReader &File);

/// The sites of some kinds that have events, from the most time down.
std::vector<size_t> sitesByTime(const Profile &P, const Totals &T,
                                llvm::function_ref<bool(Kind)> IsWanted);

} // namespace gangway::profile

#endif
