#include "specialize/fuse/Groups.h"

#include "specialize/fuse/FusedKernel.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

/// For one kernel. Larger ones are slow to compile, and miss the cache of code.
constexpr int64_t MostLaunches = 32;
constexpr int64_t MostTiled = 16;
constexpr size_t MostTiledAccesses = 256;
constexpr unsigned MostFailures = 4;
constexpr unsigned MostInstructions = 5000;
/// A fused kernel lacks the schedules of its launches, so it must promise more.
constexpr double Doubt = 1.1;

using Groups = std::vector<std::shared_ptr<const Group>>;

/// A test's groups vary with the trace, so that it meets all kinds and lengths.
double drawTime(const Sequence &Launches, const Group &One) {
  const uint64_t Bits =
      xxh3_64bits(abi::toBytes(Launches.T) + abi::toBytes(One.Launches) +
                  (One.AsTiles ? "tiles" : "tasks"));
  const auto Length = double(One.Launches.End - One.Launches.First);
  return Length * double(Bits % 100) / (One.AsTiles ? 300 : 150);
}

Groups groupsFrom(const Sequence &Launches, int64_t First) {
  Groups Found;
  const bool IsTest = Launches.T.IsForTesting != 0;
  const auto Add = [&](Group One, double Time) {
    const bool IsFused = One.AsTasks || One.AsTiles;
    One.Time = IsFused ? Doubt * Time : Time;
    if (IsTest)
      One.Time = IsFused ? drawTime(Launches, One) : 1;
    Found.push_back(std::make_shared<Group>(std::move(One)));
  };
  Add({{First, First + 1}, {}, {}},
      Launches.isKnown(First) ? Launches.timeOf(First) : 0);

  auto Kinds = unsigned(Launches.T.Kinds);
  unsigned Instructions = 0;
  size_t Accesses = 0;
  unsigned Failures = 0;
  for (int64_t Last = First;
       Last < std::min(Launches.size(), First + MostLaunches) &&
       Launches.isKnown(Last);
       ++Last) {
    const Stretch Own{First, Last + 1};
    Kinds &= Launches[Last].Kinds;
    Instructions += Launches[Last].Code->getInstructionCount();
    Accesses += Launches[Last].Accesses.size();
    if (Kinds == 0 || Instructions > MostInstructions ||
        !fitOneKernel(Launches, Own))
      break;
    if (Last == First)
      continue;
    if (const std::optional<TaskPlan> Plan = planTasks(Launches, Own, Kinds))
      Add({Own, Plan, {}}, Plan->Time);
    else
      Kinds &= abi::RecomputesHalo;
    // More stages seldom make tiles possible, and trying takes long.
    if (Last - First >= MostTiled || Accesses > MostTiledAccesses ||
        Failures > MostFailures)
      Kinds &= ~abi::RecomputesHalo;
    if ((Kinds & abi::RecomputesHalo) == 0)
      continue;
    const std::optional<TilePlan> Plan = planTiles(Launches, Own);
    Failures = Plan ? 0 : Failures + 1;
    if (Plan)
      Add({Own, {}, Plan}, Plan->Time);
  }
  return Found;
}

/// The arrays that are in their spare copies.
using Displaced = std::set<int64_t>;

struct Way {
  double Time = 0;
  Groups Taken;
  /// Those that have needed a spare copy.
  Displaced Spared;
};

/// Keeps the fastest ways, and always the one that leaves all arrays at home.
void prune(std::map<Displaced, Way> &Ways, bool MayDisplace) {
  constexpr size_t MostWays = 8;
  while (Ways.size() > (MayDisplace ? MostWays : 1))
    Ways.erase(std::max_element(std::next(Ways.begin()), Ways.end(),
                                [](const auto &A, const auto &B) {
                                  return A.second.Time < B.second.Time;
                                }));
}

} // namespace

Groups chooseGroups(const Sequence &Launches) {
  std::vector<std::map<Displaced, Way>> Best(Launches.size() + 1);
  Best[0][{}] = {};
  for (const int64_t First : seq(Launches.size())) {
    prune(Best[First], Launches.isKnown(First));
    for (const std::shared_ptr<const Group> &Next : groupsFrom(Launches, First))
      for (auto [Away, Own] : Best[First]) {
        Displaced After = Away;
        for (const int64_t Array :
             Next->AsTiles ? Next->AsTiles->Moved : Displaced()) {
          Own.Spared.insert(Array);
          if (After.erase(Array) == 0)
            After.insert(Array);
        }
        int64_t Spare = 0;
        for (const int64_t Array : Own.Spared)
          Spare += Launches.T.Arrays[Array].Bytes;
        Own.Time += Next->Time;
        Own.Taken.push_back(Next);
        if (Spare > Launches.T.SpareBytes)
          continue;
        const auto [Known, IsNew] =
            Best[Next->Launches.End].try_emplace(After, Own);
        if (Own.Time < Known->second.Time)
          Known->second = std::move(Own);
      }
  }
  return Best.back()[{}].Taken;
}

} // namespace gangway::fuse
