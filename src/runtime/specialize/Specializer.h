#ifndef GANGWAY_RUNTIME_SPECIALIZE_SPECIALIZER_H
#define GANGWAY_RUNTIME_SPECIALIZE_SPECIALIZER_H

#include "runtime/devices/Grid.h"
#include "runtime/devices/nvidia/Programs.h"
#include "runtime/specialize/Helper.h"

#include <chrono>
#include <deque>

namespace gangway::runtime {

/// A pointer gives its address.
uint64_t readParameter(const void *Arguments, const abi::ParameterFact &Place);

/// Finds the version of a kernel that was compiled for a launch's facts, and
/// has the helper compile those that are missing and would repay it.
///
/// A launch never waits for the helper. Starting it and loading its results
/// stop whenever they have taken a hundredth of the program's time.
class Specializer {
public:
  struct Version {
    FactList Assumed;
    /// Nothing if the general version must serve these facts.
    std::optional<Programs::Entry> Code;
    /// If not, it also relies on a grid that scratch memory has not limited.
    bool NeedsScratch = true;
  };

  struct KernelState {
    const abi::Kernel *K = nullptr;
    /// Null if it cannot be specialised.
    const void *Image = nullptr;
    uint64_t Digest = 0;
    uint64_t Weight = 0;
    uint64_t Iteration = 0;
    std::vector<abi::ParameterFact> Parameters;
    LaunchHistory History;
    std::deque<Version> Versions;
    uint64_t Launches = 0;
  };

  /// What is known of one launch. It lasts until the next.
  struct Sighting {
    /// Null if the general version is to run.
    const Version *Special = nullptr;
    /// Null if the kernel cannot be specialised.
    const KernelState *Of = nullptr;
    /// Its facts, but for those that keep changing.
    const FactList *Steady = nullptr;
    double Work = 0;
  };

  Specializer(Programs &Code, uint32_t Capability);

  /// `Grid` is the one that the launch would have with no limit on scratch
  /// memory.
  Sighting choose(const LaunchRequest &Request, const Extent &Block,
                  const Extent &Grid);

  /// Empty if the cache lacks it.
  std::string readFromCache(const KernelCache::Entry &Wanted);
  /// Adds a trace's job. Those with the most work go first.
  void request(HelperJob Job, double Work);
  /// Collects the helper's results and starts it again, if it is time to.
  void runHelper();
  /// Counts the runs that have ended.
  uint64_t helperRuns() const { return HelperRuns; }

  /// Does it, unless its time would be too large a part of the program's.
  template <typename Action> void ifAffordable(Action Do) {
    const Clock::time_point Start = Clock::now();
    const Clock::duration Before = Spent;
    if (!isAffordable(Start))
      return;
    Do();
    Spent = Before + (Clock::now() - Start);
  }

  /// Asks for what the next run will need, and forgets all kernels.
  void finish();

private:
  using Clock = std::chrono::steady_clock;
  using Kind = LaunchHistory::Kind;

  bool isAffordable(Clock::time_point Now) const;
  KernelState &stateOf(const abi::Kernel &K);
  void lookUp(KernelState &State, Kind &One);
  void load(KernelState &State, const KernelCache::Entry &From);
  static bool isDue(KernelState &State, const Kind &One, bool IsEnding);
  void startHelper(bool IsEnding);
  void collect(bool Waits);

  Programs &Code;
  uint32_t Capability;
  std::optional<KernelCache> Cache;
  std::optional<std::string> HelperPath;
  std::optional<Helper> Running;
  std::vector<std::pair<double, HelperJob>> Traces;
  uint64_t HelperRuns = 0;
  uint64_t ModulesSeen = 0;
  std::unordered_map<const abi::Kernel *, KernelState> Kernels;
  /// Kept from launch to launch, so that none allocates.
  FactList Facts;
  Clock::duration Spent{};
  Clock::time_point NextCheck;
};

} // namespace gangway::runtime

#endif
