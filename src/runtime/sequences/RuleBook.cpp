#include "runtime/sequences/RuleBook.h"

#include "runtime/overlap/Switches.h"

#include <algorithm>
#include <utility>

namespace gangway::runtime {
namespace {

using cuda::Api;

constexpr size_t MostRecords = 2048;
/// Each takes a module of its own.
constexpr size_t MostModules = 256;
/// In instructions: what a large GPU runs in the time of a launch, and in about
/// a millisecond.
constexpr double WorkOfLaunch = 5e7;
constexpr double HotWork = 2e10;
/// Spare copies take at most this part of the GPU's memory.
constexpr uint64_t SpareShare = 8;

bool isForTesting() { return settings().Specializes == Specializing::Always; }

int64_t allowedKinds() {
  return (uses(Overlap::SharedLaunches) ? abi::SharesLaunch : 0) |
         (uses(Overlap::Fusion) ? abi::JoinsIterations : 0) |
         (uses(Overlap::HaloFusion) ? abi::RecomputesHalo : 0);
}

/// Storage that one mapping has given back and another has taken is one array.
std::vector<Range>
findArrays(const std::vector<const KnownLaunch *> &Launches) {
  std::vector<Range> Arrays;
  for (const KnownLaunch *Launch : Launches)
    for (const KnownLaunch::Fact &One : Launch->Facts) {
      Range Whole = One.Array;
      if (Whole.empty() || std::ranges::any_of(Arrays, [&](const Range &Known) {
            return Known.contains(Whole);
          }))
        continue;
      std::erase_if(Arrays, [&](const Range &Known) {
        if (!Known.overlaps(One.Array))
          return false;
        Whole = {std::min(Whole.Begin, Known.Begin),
                 std::max(Whole.End, Known.End)};
        return true;
      });
      Arrays.push_back(Whole);
    }
  return Arrays;
}

template <typename T, typename Test>
int64_t indexIn(const std::vector<T> &List, Test IsIt) {
  return std::ranges::find_if(List, IsIt) - List.begin();
}

} // namespace

const RuleBook::Node *RuleBook::Node::after(const KnownLaunch *Launch) const {
  const auto Found = Next.find(Launch);
  return Found != Next.end() &&
                 (Found->second->Ends || Found->second->Longer != 0)
             ? Found->second.get()
             : nullptr;
}

void RuleBook::count(Series &Ended) {
  // A program's set-up leaves many that never come back.
  if (Records.size() == MostRecords && Ended.Launches.size() > 1 &&
      ++Refused % MostRecords == 1)
    std::erase_if(Records, [](const auto &Known) {
      return Known.second.Count == 1 && !Known.second.IsDue;
    });
  if (Ended.Launches.size() > 1 &&
      (Records.size() < MostRecords || Records.contains(Ended.Hash))) {
    Record &One = Records[Ended.Hash];
    if (One.Count++ == 0)
      One.Launches = Ended.Launches;
    if (One.Is != Record::Settled) {
      for (const KnownLaunch *Launch : One.Launches)
        One.Work +=
            isForTesting() ? HotWork : std::max(Launch->Work, WorkOfLaunch);
      // A look into the cache costs far less than a job for the helper.
      if (One.Work >= (One.Is == Record::Unknown ? HotWork / 20 : HotWork) &&
          !std::exchange(One.IsDue, true))
        Due.push_back(&One);
    }
  }
  Ended.Launches.clear();
  Ended.Hash = 0;
}

void RuleBook::attendToDue(bool IsEnding) {
  const auto ServeAll = [&] {
    for (Record *One : std::exchange(Due, {})) {
      One->IsDue = false;
      serve(*One, IsEnding);
    }
  };
  if (IsEnding)
    ServeAll();
  else
    Compiler.ifAffordable(ServeAll);
}

void RuleBook::serve(Record &One, bool IsEnding) {
  if (One.Is == Record::Requested && !IsEnding)
    Compiler.runHelper();
  if (One.Is == Record::Requested && One.AskedAfter == Compiler.helperRuns())
    return;
  if (allowedKinds() == 0 || Modules.size() == MostModules) {
    One.Is = Record::Settled;
    return;
  }
  std::vector<Range> Arrays;
  HelperJob Job = describe(One, Arrays);
  One.AskedAfter = Compiler.helperRuns();
  if (const std::string Image = Compiler.readFromCache(Job.Result);
      !Image.empty()) {
    One.Is = Record::Settled;
    if (!IsEnding)
      load(One, Arrays, Image);
  } else if (One.Is != Record::Requested) {
    One.Is = Record::NotInCache;
    if (One.Work < HotWork || One.Count < 2)
      return;
    One.Is = Record::Requested;
    Compiler.request(std::move(Job), One.Work);
    if (isForTesting() && !IsEnding)
      serve(One, false);
  }
}

HelperJob RuleBook::describe(const Record &One,
                             std::vector<Range> &Arrays) const {
  Arrays = findArrays(One.Launches);
  abi::Trace T;
  T.Kinds = allowedKinds();
  T.IsForTesting = isForTesting() ? 1 : 0;
  T.SpareBytes = TakesSpares ? int64_t(Capacity / SpareShare) : 0;
  for (const Range &Array : Arrays)
    T.Arrays.push_back({int64_t(Array.size()),
                        int64_t(Array.Begin % abi::MostAlignment), 1, 0});
  HelperJob Job{{}, "", {}};
  uint64_t Digest = 0;
  for (const KnownLaunch *Launch : One.Launches) {
    Digest = mixIn(Digest, Launch->Digest);
    const int64_t Image = indexIn(
        Job.Images, [&](const void *Known) { return Known == Launch->Image; });
    if (Image == std::ssize(Job.Images))
      Job.Images.push_back(Launch->Image);
    T.Launches.push_back({Image, int64_t(Launch->Iteration), {}});
    for (const KnownLaunch::Fact &Own : Launch->Facts) {
      abi::Trace::Fact Plain{Own.Value, abi::NoIndex};
      if (!Own.Array.empty()) {
        Plain.Array = indexIn(Arrays, [&](const Range &Known) {
          return Known.contains(Own.Array);
        });
        T.Arrays[Plain.Array].IsGuessed |= Own.IsGuessed ? 1 : 0;
        Plain.Value -= int64_t(Arrays[Plain.Array].Begin);
        T.Arrays[Plain.Array].MayMove &=
            Own.MayMove && Own.Array == Arrays[Plain.Array] ? 1 : 0;
      }
      T.Launches.back().Facts.push_back(Plain);
    }
  }
  Job.Trace = abi::toBytes(T);
  const FactList Hash{int64_t(std::hash<std::string>()(Job.Trace) >> 1)};
  Job.Result = {KernelCache::nameOf(Digest, Hash), Hash};
  return Job;
}

void RuleBook::load(const Record &One, const std::vector<Range> &Arrays,
                    const std::string &Image) {
  cuda::Module Handle = nullptr;
  if (!loadCubin(Handle,
                 findCode(Image.data(), abi::PartKind::Cubin, Capability)))
    return;
  Modules.push_back(Handle);
  for (const abi::Rule &Text : abi::fromBytes<std::vector<abi::Rule>>(
           partsOf(Image.data(), abi::PartKind::Rules).front())) {
    LoadedRule New;
    New.Text = Text;
    New.Launches.assign(One.Launches.begin() + Text.First,
                        One.Launches.begin() + Text.First + Text.Count);
    for (const Range &Array : Arrays)
      New.Homes.push_back(Array.Begin);
    New.Spares.assign(Arrays.size(), UINT64_MAX);
    for (const abi::Rule::Step &Step : Text.Steps) {
      New.Kernels.push_back(
          Step.Kernel == abi::NoIndex
              ? Programs::Entry{}
              : findKernel(Handle, abi::fusedKernelName(Step.Kernel).c_str(),
                           nullptr));
      for (const abi::Rule::Piece &Piece : Step.Pieces)
        if (Piece.IsSpare != 0 && New.Spares[Piece.Array] == UINT64_MAX) {
          const Range &Array = Arrays[Piece.Array];
          New.Spares[Piece.Array] =
              New.SpareBytes + (Array.Begin % DeviceAlignment);
          New.SpareBytes =
              roundUp(New.Spares[Piece.Array] + Array.size(), DeviceAlignment);
        }
    }
    New.HasWon = isForTesting();
    if (TakesSpares || New.SpareBytes == 0)
      add(std::move(New));
  }
}

void RuleBook::add(LoadedRule Rule) {
  // One that has lost its trial is not tried again.
  if (std::ranges::count(Rules, Rule.Launches, &LoadedRule::Launches) != 0)
    return;
  LoadedRule &New = Rules.emplace_back(std::move(Rule));
  Node *At = &Root;
  for (const KnownLaunch *Launch : New.Launches) {
    ++At->Longer;
    std::unique_ptr<Node> &Next = At->Next[Launch];
    if (!Next)
      Next = std::make_unique<Node>();
    At = Next.get();
  }
  At->Ends = &New;
  SpareBytes = std::max(SpareBytes, New.SpareBytes);
}

void RuleBook::drop(LoadedRule &Rule) {
  if (std::exchange(Rule.IsDropped, true))
    return;
  Node *At = &Root;
  for (const KnownLaunch *Launch : Rule.Launches) {
    --At->Longer;
    At = At->Next[Launch].get();
  }
  At->Ends = nullptr;
  SpareBytes = 0;
  for (const LoadedRule &Each : Rules)
    SpareBytes = std::max(SpareBytes, Each.IsDropped ? 0 : Each.SpareBytes);
}

void RuleBook::giveUpSpares() {
  TakesSpares = false;
  for (LoadedRule &Rule : Rules)
    if (Rule.SpareBytes != 0)
      drop(Rule);
}

void RuleBook::clear() {
  for (cuda::Module Handle : std::exchange(Modules, {}))
    cuda::checkCleanUp(Api.ModuleUnload(Handle), "unload GPU code");
  Catalog = {};
  Records.clear();
  Due.clear();
  Rules.clear();
  Root = {};
  SpareBytes = 0;
}

} // namespace gangway::runtime
