#include "runtime/sequences/LaunchLine.h"

#include "runtime/devices/Steering.h"
#include "runtime/events/Notify.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace gangway::runtime {
namespace {

using cuda::Api;

/// A rule's trial has two runs without it and two with it, each between events.
constexpr size_t TrialEvents = 8;

/// The least milliseconds without the rule and with it. Nothing until the
/// trial's last run has ended.
std::optional<std::array<float, 2>> timesOf(const LoadedRule &Rule) {
  std::array<float, 2> Least{1e30F, 1e30F};
  for (size_t Run = TrialEvents / 2; Run-- != 0;) {
    float Time = 0;
    if (Api.EventElapsedTime(&Time, Rule.Trial[2 * Run],
                             Rule.Trial[(2 * Run) + 1]) != cuda::Success)
      return std::nullopt;
    Least[Run % 2] = std::min(Least[Run % 2], Time);
  }
  return Least;
}

/// A fused kernel is shown as its first launch's, with the others joined.
std::unique_ptr<abi::Work>
describe(std::span<const LaunchLine::Launch> Launches,
         const abi::Rule::Step &Step, int Registers) {
  if (!std::ranges::all_of(Launches,
                           [](auto &One) { return One.Work != nullptr; }))
    return nullptr;
  auto Work = std::make_unique<abi::Work>(*Launches.front().Work);
  if (Step.Kernel == abi::NoIndex)
    return Work;
  std::ranges::copy(Step.Grid, Work->Grid);
  std::ranges::copy(Step.Block, Work->Block);
  Work->Registers = Registers;
  // What the launches would have moved says nothing of this kernel's traffic.
  Work->Bytes = 0;
  Work->Flags |= Step.Kind == 0 ? abi::Continues : 0U;
  Work->Flops = 0;
  for (const LaunchLine::Launch &One : Launches) {
    Work->Flops += Step.Kind != 0 ? One.Work->Flops : 0;
    if (One.K != Work->Code && std::ranges::count(Work->Joined, One.K) == 0)
      Work->Joined.push_back(One.K);
  }
  return Work;
}

} // namespace

/// A long run is cut where it comes back to its start, so that the pieces of a
/// loop are alike. One with a long period is cut at the same launches each
/// time.
void LaunchLine::record(const KnownLaunch *Which) {
  constexpr size_t Shortest = 24;
  constexpr size_t Long = 96;
  constexpr size_t Longest = 128;
  const size_t Length = Recent.Launches.size();
  // An array that moves to its spare copy in one round comes back in the next.
  const bool IsRound = Length != 0 && Which == Recent.Launches.front() &&
                       (++Rounds % 2 == 0 || 2 * Length > Long);
  if (!Which || (IsRound && Length >= Shortest) || Length == Longest ||
      (Length >= Long && Which->Shape % 16 == 0)) {
    Book.count(Recent);
    Rounds = 0;
  }
  if (Which) {
    Recent.Launches.push_back(Which);
    Recent.Hash = mixIn(Recent.Hash, toAddress(Which));
  }
}

void LaunchLine::add(Launch New, void *Its) {
  record(New.Which);
  if (!wouldHold(New.Which)) {
    advance(false);
    start(New, Its, New.K->ArgumentBytes);
    return;
  }
  At = (Held.empty() ? &Book.root() : At)->after(New.Which);
  New.Offset = Arguments.size();
  Arguments.append(static_cast<const char *>(Its), New.K->ArgumentBytes);
  Held.push_back(std::move(New));
  if (!At || At->Longer == 0)
    advance(true);
}

void LaunchLine::advance(bool MayWait) {
  std::span<Launch> Left(Held);
  while (!Left.empty()) {
    LoadedRule *Longest = nullptr;
    At = &Book.root();
    for (const Launch &One : Left) {
      At = At->after(One.Which);
      if (!At)
        break;
      if (At->Ends && At->Ends->SpareBytes <= Spare.size())
        Longest = At->Ends;
    }
    if (MayWait && At && At->Longer != 0)
      break;
    const size_t Count = Longest ? Longest->Launches.size() : 1;
    if (Longest)
      run(*Longest, Left.first(Count));
    else
      runAsTheyAre(Left.first(Count));
    Left = Left.subspan(Count);
  }
  Held.erase(Held.begin(), Held.end() - std::ssize(Left));
  const size_t Done = Held.empty() ? Arguments.size() : Held.front().Offset;
  Arguments.erase(0, Done);
  for (Launch &One : Held)
    One.Offset -= Done;
}

/// The helper only estimates, so a rule must first prove to be faster. Both
/// ways give the same bits.
void LaunchLine::run(LoadedRule &Rule, std::span<Launch> Launches) {
  const auto Mark = [&] {
    Batches.flush(Stream);
    cuda::Event &Now = Rule.Trial.emplace_back();
    cuda::check(Api.EventCreate(&Now, 0), "create an event");
    cuda::check(Api.EventRecord(Now, Stream), "time a kernel");
  };
  const bool IsTimed = !Rule.HasWon && Rule.Trial.size() < TrialEvents;
  bool IsUsed = !IsTimed || Rule.Trial.size() / 2 % 2 == 1;
  if (const auto Times =
          IsTimed || Rule.HasWon ? std::nullopt : timesOf(Rule)) {
    const auto [Apart, Fused] = *Times;
    notifyTrial(Dev, Launches.front().K->Where, Launches.size(), Apart, Fused);
    for (cuda::Event Each : std::exchange(Rule.Trial, {}))
      Api.EventDestroy(Each);
    IsUsed = Rule.HasWon = Fused < Apart;
    if (!IsUsed)
      Book.drop(Rule);
  }
  if (IsTimed)
    Mark();
  if (IsUsed)
    runSteps(Rule, Launches);
  else
    runAsTheyAre(Launches);
  if (IsTimed)
    Mark();
}

void LaunchLine::runSteps(const LoadedRule &Rule, std::span<Launch> Launches) {
  const auto ArgumentsOf = [&](int64_t Number) {
    return &Arguments[Launches[Number - Rule.Text.First].Offset];
  };
  for (size_t Index = 0; Index < Rule.Text.Steps.size(); ++Index) {
    const abi::Rule::Step &Step = Rule.Text.Steps[Index];
    const auto Members =
        Launches.subspan(Step.First - Rule.Text.First, Step.Count);
    const Launch &First = Members.front();
    Launch Own{First.K, First.Call, nullptr,
               std::ranges::all_of(Members, &Launch::MayBatch),
               describe(Members, Step, Rule.Kernels[Index].Registers)};
    if (Step.Kernel == abi::NoIndex)
      OfStep.assign(ArgumentsOf(Step.First), First.K->ArgumentBytes);
    else
      OfStep.assign(Step.Pieces.back().To + Step.Pieces.back().Bytes, 0);
    for (const abi::Rule::Piece &Piece : Step.Pieces) {
      if (Piece.Array == abi::NoIndex) {
        std::memcpy(&OfStep[Piece.To], ArgumentsOf(Piece.Launch) + Piece.From,
                    Piece.Bytes);
        continue;
      }
      const Address Pointer =
          Piece.From + (Piece.IsSpare != 0
                            ? Spare.Begin + Rule.Spares[Piece.Array]
                            : Rule.Homes[Piece.Array]);
      std::memcpy(&OfStep[Piece.To], &Pointer, sizeof Pointer);
    }
    if (Step.Kernel != abi::NoIndex) {
      Own.Call = {Rule.Kernels[Index].Handle, Step.Grid, Step.Block,
                  First.Call.Chains ||
                      (Index != 0 && Members.back().Call.Chains)};
      const uint32_t LetsNextStart = letsNextStart(Step.Grid) ? 1 : 0;
      std::memcpy(&OfStep[Step.Pieces.back().To +
                          offsetof(abi::Steering, LetsNextStart)],
                  &LetsNextStart, sizeof LetsNextStart);
      notifyFusion(Dev, First.K->Where, Step);
    }
    start(Own, OfStep.data(), OfStep.size());
  }
}

void LaunchLine::runAsTheyAre(std::span<Launch> Launches) {
  for (const Launch &One : Launches)
    start(One, &Arguments[One.Offset], One.K->ArgumentBytes);
}

void LaunchLine::start(const Launch &One, void *Its, size_t Bytes) {
  if (One.MayBatch && !One.Work &&
      Batches.take(One.Call, Its, Bytes, One.K->Where, Stream))
    return;
  if (!One.MayBatch || One.Work)
    Batches.flush(Stream);
  if (One.Work)
    Timer.start(Stream, Laps, *One.Work);
  cuda::check(cuda::launch(One.Call, Its, Bytes, Stream), "launch the kernel",
              &One.K->Where);
  if (One.Work)
    Timer.stop(Stream, Laps);
}

void LaunchLine::noteArrival() {
  constexpr int64_t LongPause = 100'000;
  if (Last)
    Pauses[Last] = abi::now() - LeftAt > LongPause ? Pauses[Last] + 1 : 0;
}

void LaunchLine::noteDeparture(const abi::Kernel &K) {
  // Once could be the system's doing.
  if (Pauses[&K] > 1)
    flush();
  Last = &K;
  LeftAt = abi::now();
}

void LaunchLine::flush() {
  record(nullptr);
  advance(false);
  Batches.flush(Stream);
}

} // namespace gangway::runtime
