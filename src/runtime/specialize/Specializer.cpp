#include "runtime/specialize/Specializer.h"

#include "abi/Release.h"
#include "runtime/Format.h"
#include "runtime/Settings.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace gangway::runtime {
namespace {

using abi::PartKind;

const auto ProgramStart = std::chrono::steady_clock::now();

/// In instructions: what a large GPU runs in about 20 microseconds.
constexpr double HotWork = 4e8;
/// What it runs in the time that it takes to move a byte.
constexpr double WorkOfByte = 7;
/// A launch with fewer lanes takes as long as one with this many.
constexpr uint64_t BusyLanes = 32768;
/// By then a fact that changes with each launch has shown itself.
constexpr uint64_t SteadyLaunches = 3;
/// Of one kernel's kinds of launch. The hottest become due first.
constexpr ptrdiff_t MostRequests = 12;

int64_t readFact(const void *Arguments, const abi::ParameterFact &Place) {
  const uint64_t Value = readParameter(Arguments, Place);
  if (Place.Bytes != 0)
    return int64_t(Value);
  return int64_t(1) << std::countr_zero(Value | abi::MostAlignment);
}

} // namespace

uint64_t readParameter(const void *Arguments, const abi::ParameterFact &Place) {
  const char *From = static_cast<const char *>(Arguments) + Place.Offset;
  // Every kernel's `abi::Steering` lies behind it.
  uint64_t Value = 0;
  std::memcpy(&Value, From, sizeof Value);
  return Place.Bytes % sizeof Value == 0
             ? Value
             : Value & ((uint64_t{1} << (8 * Place.Bytes)) - 1);
}

Specializer::Specializer(Programs &Code, uint32_t Capability)
    : Code(Code), Capability(Capability) {
  if (settings().Specializes != Specializing::Off)
    ifAffordable([&] { Cache = KernelCache::open(); });
}

bool Specializer::isAffordable(Clock::time_point Now) const {
  return settings().Specializes == Specializing::Always ||
         100 * Spent <= Now - ProgramStart;
}

Specializer::KernelState &Specializer::stateOf(const abi::Kernel &K) {
  // A new module may cover a kernel, as it does for `Programs`.
  if (std::exchange(ModulesSeen, modulesVersion()) != modulesVersion())
    Kernels.clear();
  const auto [Found, IsNew] = Kernels.try_emplace(&K);
  KernelState &State = Found->second;
  if (!IsNew)
    return State;
  State.K = &K;
  const void *Image = Code.imagesOf(K).Images[0]->Image;
  for (std::string_view Part : partsOf(Image, PartKind::Facts)) {
    abi::KernelFacts Header{};
    Part.remove_prefix(
        Part.copy(reinterpret_cast<char *>(&Header), sizeof Header));
    const size_t Bytes = Header.NumParameters * sizeof(abi::ParameterFact);
    if (Part.substr(Bytes) != K.Name)
      continue;
    State.Parameters.resize(Header.NumParameters);
    Part.copy(reinterpret_cast<char *>(State.Parameters.data()), Bytes);
    State.Image = Image;
    State.Weight = Header.Weight;
    State.Iteration = Header.Iteration;
    State.Digest = std::hash<std::string>()(
        format("%u %u %lu %s", abi::ThisRelease, Capability,
               static_cast<const abi::ImageHeader *>(Image)->Checksum, K.Name));
  }
  return State;
}

Specializer::Sighting Specializer::choose(const LaunchRequest &Request,
                                          const Extent &Block,
                                          const Extent &Grid) {
  const Specializing Mode = settings().Specializes;
  if (!Cache)
    return {};
  KernelState &State = stateOf(Request.Kernel);
  if (!State.Image)
    return {};
  Facts.assign(Block.begin(), Block.end());
  Facts.insert(Facts.end(), Grid.begin(), Grid.end());
  for (const abi::ParameterFact &Place : State.Parameters)
    Facts.push_back(readFact(Request.Arguments, Place));
  const double Work =
      Mode == Specializing::Always
          ? HotWork
          : std::max(
                double(State.Weight) *
                    double(std::max(volume(Grid) * volume(Block), BusyLanes)),
                WorkOfByte * double(Request.Shape.Bytes));
  Kind &One = State.History.record(Facts, Work);

  // At the first launch, this version is loaded in place of the general one.
  if (State.Launches++ == 0)
    lookUp(State, One);
  else if (!One.WasLookedUp && One.Work >= HotWork)
    ifAffordable([&] { lookUp(State, One); });
  if (One.Version < 0 && One.Work >= HotWork) {
    runHelper();
    if (Mode == Specializing::Always && !One.WasLookedUp)
      lookUp(State, One);
  }
  const Version *Own =
      One.Version >= 0 ? &State.Versions[One.Version] : nullptr;
  return {Own && Own->Code ? Own : nullptr, &State, &One.Facts, Work};
}

void Specializer::runHelper() {
  if (settings().Specializes == Specializing::Always) {
    startHelper(false);
    collect(true);
    return;
  }
  // Looking costs a system call, and jobs that are due can share a helper.
  if (Clock::now() < NextCheck)
    return;
  NextCheck = Clock::now() + std::chrono::milliseconds(50);
  ifAffordable([&] {
    collect(false);
    if (!Running)
      startHelper(false);
  });
}

std::string Specializer::readFromCache(const KernelCache::Entry &Wanted) {
  return Cache && Cache->has(Wanted) ? Cache->read(Wanted) : "";
}

void Specializer::request(HelperJob Job, double Work) {
  Traces.emplace_back(Work, std::move(Job));
}

void Specializer::lookUp(KernelState &State, Kind &One) {
  One.WasLookedUp = true;
  const auto Serving = [&] {
    return std::ranges::find_if(State.Versions, [&](const Version &Loaded) {
      return holdsIn(Loaded.Assumed, One.Facts);
    });
  };
  if (Serving() == State.Versions.end())
    if (const auto Entry = Cache->find(State.Digest, One.Facts))
      load(State, *Entry);
  if (const auto Found = Serving(); Found != State.Versions.end())
    One.Version = int(Found - State.Versions.begin());
}

void Specializer::load(KernelState &State, const KernelCache::Entry &From) {
  std::string Image = Cache->read(From);
  if (Image.empty())
    return;
  const bool NeedsScratch =
      lists(Image.data(), PartKind::ScratchUsers, State.K->Name);
  State.Versions.push_back({From.Assumed,
                            Code.loadSpecialized(*State.K, std::move(Image)),
                            NeedsScratch});
}

bool Specializer::isDue(KernelState &State, const Kind &One, bool IsEnding) {
  return One.Version < 0 && !One.WasRequested && One.Work >= HotWork &&
         std::ranges::count(State.History.kinds(), true, &Kind::WasRequested) <
             MostRequests &&
         (IsEnding || One.Launches >= SteadyLaunches ||
          settings().Specializes == Specializing::Always);
}

void Specializer::startHelper(bool IsEnding) {
  std::vector<std::pair<double, HelperJob>> Due;
  for (auto &[K, State] : Kernels) {
    // A short run ends before a fact that changes has made too many kinds.
    constexpr ptrdiff_t FewKinds = 4;
    while (std::ranges::count_if(State.History.kinds(), [&](const Kind &One) {
             return isDue(State, One, IsEnding) && One.Launches == 1;
           }) > FewKinds)
      State.History.forgetOneFact();
    for (Kind &One : State.History.kinds()) {
      if (!isDue(State, One, IsEnding))
        continue;
      One.WasRequested = true;
      if (Cache->find(State.Digest, One.Facts))
        continue;
      Due.push_back(
          {One.Work,
           {{State.Image},
            K->Name,
            {KernelCache::nameOf(State.Digest, One.Facts), One.Facts}}});
    }
  }
  // Traces take longer and gain less, so kernels do not wait for them.
  const auto Hottest = [](auto &Job) { return Job.first; };
  std::ranges::sort(Due, std::greater(), Hottest);
  if (Due.empty() || IsEnding) {
    std::ranges::sort(Traces, std::greater(), Hottest);
    std::ranges::move(Traces, std::back_inserter(Due));
    Traces.clear();
  }
  if (Due.empty())
    return;
  if (!HelperPath)
    HelperPath =
        Cache->isWritable() ? Helper::find(Due[0].second.Images[0]) : "";
  if (HelperPath->empty())
    return;
  // The hottest go first, and only as many as fit a command line.
  constexpr size_t MostJobs = 256;

  Due.resize(std::min(Due.size(), MostJobs));
  std::vector<HelperJob> Jobs;
  Jobs.reserve(Due.size());
  for (auto &[Work, Job] : Due)
    Jobs.push_back(std::move(Job));
  Running.emplace(*HelperPath, *Cache, Capability, std::move(Jobs));
}

void Specializer::collect(bool Waits) {
  if (!Running || !Running->hasEnded(Waits))
    return;
  for (const HelperJob &Job : Running->Jobs)
    Cache->expect(Job.Result.File);
  Running.reset();
  ++HelperRuns;
  for (auto &[K, State] : Kernels)
    for (Kind &One : State.History.kinds())
      One.WasLookedUp = One.Version >= 0;
}

void Specializer::finish() {
  if (!Cache)
    return;
  const bool Waits = settings().Specializes >= Specializing::Wait;
  collect(Waits);
  startHelper(true);
  collect(Waits);
  Kernels.clear();
}

} // namespace gangway::runtime
