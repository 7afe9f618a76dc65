/// Advice on kernels that are serial, narrow, strided or short.
#include "tools/profile/report/Advice.h"
#include "tools/profile/report/Table.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gangway::profile {
namespace {

/// A shorter kernel is bound by its launch, however it is scheduled.
constexpr double ShortKernel = 20e3;

class KernelAdviser {
public:
  KernelAdviser(const Profile &P, const Totals &T, size_t Index,
                std::vector<Advice> &To)
      : P(P), T(T), Index(Number(Index)), S(P.Sites[Index]),
        Total(T.Sites[Index]), On(P.Devices[S.Device]),
        Sentinel(sentinelFor(P, S.File)), To(To) {}

  void run() {
    if (On.Type == "host" || S.Directive == "serial")
      return;
    // Moving the lanes to an inner loop also makes more of them.
    const bool IsMended = S.IsBetterMovable && adviseOnStrides();
    if (!IsMended && !adviseOnWidth())
      adviseOnStrides();
    if (On.Type == "nvidia")
      adviseOnLaunches();
  }

private:
  [[nodiscard]] Place at(Number Line) const {
    return {S.File, S.Function, Line};
  }

  [[nodiscard]] bool isWorthSaying(double Saving) const {
    constexpr double LeastSaving = 1e6;
    return Saving >= LeastSaving &&
           Saving >= WorthSaying * (T.Kernels.Time + T.Transfers.Time);
  }

  /// Its time, less what its bytes would take at the device's limit.
  [[nodiscard]] double timeAboveLimit(const Sum &Part) const {
    return On.BytesPerSecond == 0
               ? Part.Time
               : Part.Time - (1e9 * Part.Bytes / double(On.BytesPerSecond));
  }

  /// The notes on the serial code of `kernels` cover all of it.
  [[nodiscard]] const SerialLoop *findSerialLoop(bool IsOnHost) const {
    const SerialLoop *Found = nullptr;
    for (const SerialLoop &Loop : S.Serial) {
      const bool IsNearer = S.Schedule.empty() && Loop.Line <= S.Line;
      if (Loop.IsOnHost == IsOnHost && (!Found || IsNearer))
        Found = &Loop;
    }
    return Found;
  }

  /// The loops that a directive could free in the nest of `Any`, outermost
  /// first. Freeing an inner loop alone would launch it from the host. Failing
  /// those, the outermost.
  [[nodiscard]] SmallVector<const SerialLoop *>
  findNest(const SerialLoop &Any) const {
    SmallVector<const SerialLoop *> Nest{&Any};
    for (const SerialLoop &Loop : reverse(S.Serial))
      if (!Loop.IsOnHost && Loop.Line == Nest[0]->Outer)
        Nest[0] = &Loop;
    const SerialLoop *Top = Nest[0];
    for (const SerialLoop &Loop : S.Serial)
      if (any_of(Nest, [&](auto *In) { return In->Line == Loop.Outer; }) &&
          none_of(Nest, [&](auto *In) { return In->Line == Loop.Line; }))
        Nest.push_back(&Loop);
    erase_if(Nest,
             [](const SerialLoop *Loop) { return Loop->Clauses.empty(); });
    if (Nest.empty())
      Nest.push_back(Top);
    return Nest;
  }

  void adviseOnSerialLoop(const SerialLoop &Loop, double Saving,
                          const std::string &Effect) {
    const bool HasWayOut = StringRef(Loop.Why).contains("; add ");
    To.push_back(
        {"serial-loop", Saving, at(Loop.Line),
         formatv("This loop stayed serial, {0} {1}.{2}", Effect, Loop.Why,
                 HasWayOut ? "" : " Rewrite it, or leave it to the host."),
         Loop.Clauses.empty() ? "" : Sentinel + "loop " + Loop.Clauses});
  }

  bool adviseOnWidth() {
    // A GPU hides its latencies with many more lanes than it has cores.
    const double Enough =
        On.Type == "multicore" ? double(On.Lanes) : double(On.Lanes) / 16;
    double Saving = 0;
    Number Lanes = 0;
    for (const auto [Own, Part] : zip(P.Tracks, T.Tracks))
      if (Own.Site == Index && double(Own.Lanes) <= Enough / 2 &&
          !Own.IsSlice && Part.Time > ShortKernel * Part.Count) {
        Saving += timeAboveLimit(Part) * (1 - (double(Own.Lanes) / Enough));
        Lanes = std::max(Lanes, Own.Lanes);
      }
    if (!isWorthSaying(Saving))
      return false;
    const std::string Use =
        formatv("{0} of the device's {1} {2}", Lanes, On.Lanes,
                On.Type == "multicore" ? "threads" : "lanes");
    if (const SerialLoop *Any = findSerialLoop(false))
      for (const SerialLoop *Loop : findNest(*Any))
        adviseOnSerialLoop(*Loop, Saving, "so its kernel uses " + Use + ".");
    else
      To.push_back({"parallelism", Saving, S,
                    formatv("This kernel uses {0}. Spread more of its loops "
                            "over the device, and remove 'seq' and any small "
                            "'num_gangs'.",
                            Use),
                    Sentinel + "loop gang vector collapse(DEPTH)"});
    return true;
  }

  bool adviseOnStrides() {
    const double Saving = timeAboveLimit(Total);
    if (S.StridedLine == 0 || On.Type == "multicore" ||
        Total.average() < ShortKernel || Saving < Total.Time / 2 ||
        !isWorthSaying(Saving))
      return false;
    const std::string Cause = formatv(
        "The lanes of this loop stride through memory, while the loop at line "
        "{0} moves to adjacent elements.",
        S.BetterLine);
    if (S.IsBetterMovable)
      To.push_back({"stride", Saving, at(S.StridedLine),
                    Cause + " Take 'vector' off this loop, and give that one:",
                    Sentinel + "loop vector"});
    else
      To.push_back({"stride", Saving, at(S.StridedLine),
                    Cause + " That one must run in order, so swap the "
                            "dimensions of the arrays.",
                    ""});
    return true;
  }

  /// The host waits for each launch for longer than the kernel runs. The result
  /// of a reduction is worth its wait.
  void adviseOnLaunches() {
    constexpr double Many = 100;
    constexpr double AsyncLaunch = 3e3;
    constexpr double LaunchBound = 4e3;
    if (Total.Count < Many || Total.Median > LaunchBound ||
        constructReduces() || P.Rows[P.Tracks[Total.Heaviest].Row].IsAsync)
      return;
    double AllConstructs = 0;
    double Each = 0;
    for (const auto [Other, Spent] : zip(P.Sites, T.Sites)) {
      if (Other.What != Kind::Compute)
        continue;
      // The median leaves out loading the code.
      AllConstructs += Spent.Count * Spent.Median;
      if (Other.File == S.File && Other.Line == S.DirectiveLine)
        Each = Spent.Count * Spent.Median / launchesOfConstruct();
    }
    const double Saving =
        Total.Count * (Each - std::max(Total.Median, AsyncLaunch));
    if (!isWorthSaying(Saving) || Saving < WorthSaying * AllConstructs)
      return;
    const std::string Cause = formatv(
        "This kernel runs {0} times for {1}, but each launch takes {2}.",
        showCell(Total.Count, Unit::Count),
        showCell(Total.Median, Unit::Nanoseconds),
        showCell(Each, Unit::Nanoseconds));
    if (const SerialLoop *Loop = findSerialLoop(true))
      adviseOnSerialLoop(
          *Loop, Saving,
          formatv("and launches the kernel at line {0}. {1}", S.Line, Cause));
    else if (Total.FollowedAtOnce < Total.Count / 2)
      To.push_back({"short-kernel", Saving, at(S.DirectiveLine),
                    Cause + " Queue it, and 'wait' only where the host needs "
                            "the results, or move the host's loop into it.",
                    Sentinel + S.Directive + " ... async"});
  }

  [[nodiscard]] bool isOfConstruct(const Site &Other) const {
    return Other.What == Kind::Kernel && Other.File == S.File &&
           Other.DirectiveLine == S.DirectiveLine;
  }

  [[nodiscard]] bool constructReduces() const {
    return any_of(P.Sites, [&](const Site &Other) {
      return isOfConstruct(Other) && Other.Reduces;
    });
  }

  [[nodiscard]] double launchesOfConstruct() const {
    double Launches = 0;
    for (const auto [Other, Spent] : zip(P.Sites, T.Sites))
      if (isOfConstruct(Other))
        Launches += Spent.Count;
    return Launches;
  }

  const Profile &P;
  const Totals &T;
  Number Index;
  const Site &S;
  const SiteTotal &Total;
  const Device &On;
  std::string Sentinel;
  std::vector<Advice> &To;
};

} // namespace

void adviseOnKernels(const Profile &P, const Totals &T,
                     std::vector<Advice> &To) {
  for (const size_t Index :
       sitesByTime(P, T, [](Kind What) { return What == Kind::Kernel; }))
    KernelAdviser(P, T, Index, To).run();
}

} // namespace gangway::profile
