#include "tools/profile/report/BuildReport.h"

#include "tools/profile/report/Advice.h"
#include "tools/profile/report/Samples.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace gangway::profile {
namespace {

using enum Unit;

const Column ShareColumn{"time_percent", "Time %", Percent};
const Column TotalColumn{"total_ns", "Total", Nanoseconds};
const Column CountColumn{"count", "Count", Count};
const Column AverageColumn{"average_ns", "Average", Nanoseconds};
const Column MedianColumn{"median_ns", "Median", Nanoseconds};
const Column LeastColumn{"min_ns", "Min", Nanoseconds};
const Column MostColumn{"max_ns", "Max", Nanoseconds};
const Column BytesColumn{"bytes", "Bytes", Bytes};
const Column RateColumn{"bytes_per_second", "Bandwidth", BytesPerSecond};
const Column PlaceColumn{"place", "Place"};
const Column FunctionColumn{"function", "Function"};
const Column OptimizationsColumn{"optimisations", "Optimisations", Detail};
const Column DirectiveColumn{"directive", "Directive"};

double unlessZero(double Value) { return Value == 0 ? NAN : Value; }
double perSecond(double Amount, double Time) {
  return 1e9 * unlessZero(Amount) / Time;
}
std::string placeOf(const Place &P) { return showPlace(P.File, P.Line); }

/// A line for each optimisation across directives that a site has had.
std::string describeOptimizations(const Site &S, const SiteTotal &Own) {
  SmallVector<std::string> Places;
  for (const Place &Other : S.Fused)
    if (!is_contained(Places, placeOf(Other)))
      Places.push_back(placeOf(Other));
  SmallVector<std::string> Lines;
  if (!Places.empty())
    Lines.push_back("Fused with " + join(Places, ", "));
  const auto Add = [&](double Times, const std::string &What) {
    if (Times != 0)
      Lines.push_back(What + ": " + showCell(Times, Count) + " of " +
                      showCell(Own.Count + Own.Swaps, Count));
  };
  Add(Own.Swaps, "Replaced by a swap of the arrays");
  Add(Own.FollowedAtOnce, "Launched with no wait for the kernel before");
  Add(Own.Sliced, S.What == Kind::Kernel ? "In slices, beside its copies"
                                         : "In slices, beside its kernel");
  Add(Own.OfJoinedRows, "Several rows in one copy");
  Add(Own.Pinned, "Pinned");
  return join(Lines, "\n");
}

class Tabulator {
public:
  Tabulator(const Profile &P, const Totals &T) : P(P), T(T) {}

  Table summary() const {
    std::vector<std::string> Devices;
    Devices.reserve(P.Devices.size());
    for (const Device &D : P.Devices)
      Devices.push_back(D.Type + " (" + D.Name + ")");
    double Communication = 0;
    double Computation = 0;
    double Slowest = 0;
    for (const RankTotal &R : T.Ranks) {
      Communication += R.Communication;
      Computation += R.Computation;
      Slowest = std::max(Slowest, R.Computation);
    }
    const double Ranks = P.Ranks.size() > 1 ? double(P.Ranks.size()) : NAN;
    return {"summary",
            "Summary",
            {{"command", "Command"},
             {"ending", "Ended with"},
             {"problems", "Problems"},
             {"devices", "Devices"},
             {"ranks", "Ranks", Count},
             {"elapsed_ns", "Elapsed", Nanoseconds},
             {"kernels_ns", "Kernels", Nanoseconds},
             {"transfers_ns", "Transfers", Nanoseconds},
             {"transfer_bytes", "Transferred", Bytes},
             {"overlap_percent", "Transfers that overlap kernels", Percent},
             {"mpi_ns", "MPI", Nanoseconds},
             {"communication_ratio", "Communication to computation", Factor},
             {"imbalance_percent", "Imbalance", Percent}},
            {{P.Command, ending(), join(P.Problems, "; "), join(Devices, ", "),
              Ranks, T.Wall, unlessZero(T.Kernels.Time),
              unlessZero(T.Transfers.Time), unlessZero(T.Transfers.Bytes),
              100 * T.Overlapped / T.Copying, unlessZero(Communication),
              unlessZero(Communication) / Computation,
              100 * ((Slowest * Ranks / Computation) - 1)}}};
  }

  Table advice() const {
    Table Out{"advice",
              "Advice",
              {{"saving_ns", "Saves up to", Nanoseconds},
               {"topic", "Topic"},
               PlaceColumn,
               FunctionColumn,
               {"text", "Why", Detail},
               {"fix", "Write", Detail}}};
    for (const Advice &A : advise(P, T))
      Out.Rows.push_back({A.Saving, A.Topic, placeOf(A.Where), A.Where.Function,
                          A.Text, A.Fix});
    return Out;
  }

  Table kernels() const {
    return ofSites(
        {"kernels",
         "Kernels",
         {ShareColumn,
          TotalColumn,
          CountColumn,
          AverageColumn,
          RateColumn,
          {"limit_percent", "Of limit", Percent},
          {"flops_per_second", "Arithmetic", FlopsPerSecond},
          {"grid", "Grid"},
          {"block", "Block"},
          {"registers", "Registers", Count},
          PlaceColumn,
          FunctionColumn,
          {"schedule", "Schedule", Detail},
          OptimizationsColumn}},
        [](Kind What) { return What == Kind::Kernel; },
        [&](const Site &S, const SiteTotal &Own) -> std::vector<Cell> {
          const Device &On = P.Devices[S.Device];
          const Track &Shape = P.Tracks[Own.Heaviest];
          const bool IsCpu = On.Type == "multicore" || On.Type == "host";
          const double Rate = perSecond(Own.Bytes, Own.Time);
          return {Own.average(),
                  Rate,
                  100 * Rate / double(On.BytesPerSecond),
                  perSecond(Own.Flops, Own.Time),
                  Shape.Grid,
                  IsCpu ? "" : Shape.Block,
                  unlessZero(double(S.Registers)),
                  placeOf(S),
                  S.Function,
                  IsCpu ? "" : S.Schedule,
                  describeOptimizations(S, Own)};
        });
  }

  Table transfers() const {
    return ofSites(
        {"transfers",
         "Transfers",
         {ShareColumn,
          TotalColumn,
          CountColumn,
          BytesColumn,
          RateColumn,
          {"direction", "Direction"},
          {"variable", "Variable"},
          DirectiveColumn,
          PlaceColumn,
          FunctionColumn,
          OptimizationsColumn}},
        isTransfer,
        [](const Site &S, const SiteTotal &Own) -> std::vector<Cell> {
          return {Own.Bytes,
                  perSecond(Own.Bytes, Own.Time),
                  kindName(S.What).str(),
                  S.Name,
                  S.Directive,
                  placeOf(S),
                  S.Function,
                  describeOptimizations(S, Own)};
        });
  }

  Table onHost(StringRef Key, StringRef Title,
               function_ref<bool(Kind)> IsWanted) const {
    return ofSites(
        {Key,
         Title,
         {ShareColumn, TotalColumn, CountColumn, MedianColumn, MostColumn,
          DirectiveColumn, PlaceColumn, FunctionColumn}},
        IsWanted, [](const Site &S, const SiteTotal &Own) -> std::vector<Cell> {
          return {Own.Median, Own.Most, labelOf(S), placeOf(S), S.Function};
        });
  }

  Table ranges() const {
    return ofSites(
        {"ranges",
         "Ranges",
         {ShareColumn,
          TotalColumn,
          {"count", "Instances", Count},
          AverageColumn,
          MedianColumn,
          LeastColumn,
          MostColumn,
          {"stddev_ns", "StdDev", Nanoseconds},
          {"style", "Style"},
          {"name", "Range"}}},
        isRange, [](const Site &S, const SiteTotal &Own) -> std::vector<Cell> {
          return {
              Own.average(), Own.Median,
              Own.Least,     Own.Most,
              Own.Deviation, S.What == Kind::PushPop ? "PushPop" : "StartEnd",
              S.Name};
        });
  }

  Table mpi() const {
    return ofSites(
        {"mpi",
         "MPI calls",
         {ShareColumn,
          TotalColumn,
          CountColumn,
          AverageColumn,
          MostColumn,
          BytesColumn,
          {"name", "Call"}}},
        [](Kind What) { return What == Kind::Mpi; },
        [](const Site &S, const SiteTotal &Own) -> std::vector<Cell> {
          return {Own.average(), Own.Most, unlessZero(Own.Bytes), S.Name};
        });
  }

  Table ranks() const {
    Table Out{"ranks",
              "Ranks",
              {{"rank", "Rank", Count},
               {"elapsed_ns", "Elapsed", Nanoseconds},
               {"computation_ns", "Computation", Nanoseconds},
               {"mpi_ns", "MPI", Nanoseconds},
               {"kernels_ns", "Kernels", Nanoseconds},
               {"transfers_ns", "Transfers", Nanoseconds},
               {"ending", "Ended with"}}};
    if (P.Ranks.size() > 1)
      for (const auto [R, Own] : zip(P.Ranks, T.Ranks))
        Out.Rows.push_back({double(R.Id), double(R.End - R.Start),
                            Own.Computation, Own.Communication, Own.Kernels,
                            Own.Transfers, R.Ending});
    return Out;
  }

  Table loops() const {
    Table Out{"loops",
              "Hottest loops on the host",
              {ShareColumn,
               TotalColumn,
               {"best_speedup", "Porting gains up to", Limit},
               PlaceColumn,
               {"lines", "Loops"},
               FunctionColumn}};
    const double Busy = cpuTime(P);
    const double Whole = Busy + waitingTime(P);
    for (const HotLoop &Loop : findHotLoops(P))
      if (Loop.Time >= Busy / 100)
        Out.Rows.push_back(
            {100 * Loop.Time / Busy, Loop.Time,
             Whole / std::max(Whole - Loop.Time, 0.0), placeOf(Loop),
             Loop.Lines.empty() ? "(needs -g)"
                                : join(map_range(Loop.Lines, itostr), " "),
             Loop.Function});
    return Out;
  }

  Table calls() const {
    Table Out{"calls",
              "Calls on the host",
              {ShareColumn,
               TotalColumn,
               {"self_ns", "Self", Nanoseconds},
               {"depth", "", Level},
               FunctionColumn}};
    const double Whole = cpuTime(P);
    for (const Call &C : buildCallTree(P))
      Out.Rows.push_back({100 * C.Time / Whole, C.Time, C.OwnTime,
                          double(C.Depth), C.Function});
    if (const double Waiting = waitingTime(P); Waiting != 0)
      Out.Rows.push_back({double(NAN), Waiting, Waiting, 0.0, "[waiting]"});
    return Out;
  }

private:
  /// That of the first rank that failed, if any did.
  [[nodiscard]] std::string ending() const {
    for (const Rank &R : P.Ranks)
      if (R.Ending != "exit status 0" && P.Ranks.size() > 1)
        return R.Ending + ", on rank " + itostr(R.Id);
    return P.Ranks.front().Ending;
  }

  /// Each row starts with its share of the table, its time and its count.
  Table ofSites(Table Out, function_ref<bool(Kind)> IsWanted,
                function_ref<std::vector<Cell>(const Site &, const SiteTotal &)>
                    Rest) const {
    const std::vector<size_t> Sites = sitesByTime(P, T, IsWanted);
    double Whole = 0;
    for (const size_t Index : Sites)
      Whole += T.Sites[Index].Time;
    for (const size_t Index : Sites) {
      const SiteTotal &Own = T.Sites[Index];
      Out.Rows.push_back({100 * Own.Time / Whole, Own.Time, Own.Count});
      append_range(Out.Rows.back(), Rest(P.Sites[Index], Own));
    }
    return Out;
  }

  const Profile &P;
  const Totals &T;
};

} // namespace

StringRef kindName(Kind What) {
  constexpr std::array Names = {"kernel", "upload", "download", "compute",
                                "enter",  "exit",   "update",   "wait",
                                "init",   "range",  "range",    "mpi"};
  static_assert(Names.size() == size_t(Kind::Last) + 1);
  return Names[size_t(What)];
}

std::string labelOf(const Site &S) {
  if (S.What == Kind::Kernel)
    return S.Function;
  if (isTransfer(S.What))
    return (kindName(S.What) + " " + (S.Name.empty() ? S.Function : S.Name))
        .str();
  if (S.What == Kind::Init)
    return "open the device";
  if (S.What > Kind::Init)
    return S.Name;
  if (S.Directive == "data" && S.What != Kind::Wait)
    return S.What == Kind::EnterData ? "data" : "end of data";
  return S.Directive.empty() ? S.Function : S.Directive;
}

Report buildReport(const Profile &P, const Totals &T) {
  const Tabulator Make(P, T);
  return {Make.summary(),
          Make.advice(),
          Make.kernels(),
          Make.transfers(),
          Make.onHost("waits", "Waits",
                      [](Kind What) { return What == Kind::Wait; }),
          Make.onHost("directives", "Host time in directives",
                      [](Kind What) {
                        return What >= Kind::Compute && What <= Kind::Init &&
                               What != Kind::Wait;
                      }),
          Make.ranges(),
          Make.mpi(),
          Make.ranks(),
          Make.loops(),
          Make.calls()};
}

} // namespace gangway::profile
