#include "specialize/fuse/Sequence.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

double bytesOfArrays(const abi::Trace &T) {
  double Bytes = 0;
  for (const abi::Trace::Array &One : T.Arrays)
    Bytes += double(One.Bytes);
  return Bytes;
}

} // namespace

/// The rates are an H100's, for each of its multiprocessors.
Speeds::Speeds(const Gpu &Device, double DataBytes)
    : Device(Device), BytesRate(24e3 * Device.Multiprocessors),
      WorkRate(150e3 * Device.Multiprocessors) {
  constexpr double CachedBytes = 200e3;
  if (DataBytes < CachedBytes * Device.Multiprocessors)
    BytesRate *= 1.6;
}

double Speeds::timeOf(double Bytes, double Work, double Latency) const {
  constexpr double Launch = 2;
  // Two things that overlap still hinder each other.
  const auto Together = [](double A, double B) {
    return std::max(A, B) + (std::min(A, B) / 4);
  };
  return Launch +
         Together(Latency, Together(Bytes / BytesRate, Work / WorkRate));
}

Sequence::Sequence(const abi::Trace &T, std::vector<const Stage *> Stages,
                   const Gpu &Device)
    : T(T), Speed(Device, bytesOfArrays(T)), Stages(std::move(Stages)) {}

const std::vector<Sequence::Transfer> &
Sequence::trafficOf(int64_t Launch) const {
  const auto [Found, IsNew] = Traffic.try_emplace(Stages[Launch]);
  if (!IsNew)
    return Found->second;
  for (const bool Writes : {false, true}) {
    SmallVector<Box> All;
    for (const Access &A : Stages[Launch]->Accesses)
      if (A.Writes == Writes) {
        Box &Reach = All.emplace_back(A.Reach);
        if (!A.IsAffine)
          Reach.Bytes = int64_t(std::min(double(Reach.Bytes), A.Traffic));
      }
    for (const Box &Reach : distinctAmong(All))
      Found->second.push_back({Reach, Writes});
  }
  return Found->second;
}

const Sequence::Tie &Sequence::tieOf(int64_t Earlier, int64_t Later) const {
  const auto [Found, IsNew] =
      Ties.try_emplace({Stages[Earlier], Stages[Later]});
  Tie &Own = Found->second;
  if (!IsNew)
    return Own;
  for (const Transfer &Next : trafficOf(Later))
    Own.Shared.push_back(
        any_of(trafficOf(Earlier), [&](const Transfer &Before) {
          return (Before.Writes || !Next.Writes) &&
                 2 * Before.Reach.volume() > Next.Reach.volume() &&
                 mayOverlap(Before.Reach, Next.Reach);
        }));
  for (const Access &A : Stages[Earlier]->Accesses)
    for (const Access &B : Stages[Later]->Accesses) {
      if (!conflict(A, B))
        continue;
      const std::optional<Point> Gap =
          A.IsAffine && B.IsAffine ? distance(A.Reach, B.Reach) : std::nullopt;
      Own.Distance = !Own.Depends || Own.Distance == Gap ? Gap : std::nullopt;
      Own.Depends = true;
      if (!Own.Distance)
        return Own;
    }
  return Own;
}

Sequence::Life Sequence::lifeOf(int64_t Launch, const Access &Store) const {
  // A rule waits for all of its launches before it starts any.
  constexpr int64_t Farthest = 48;
  Life Own{Launch, std::nullopt};
  for (int64_t Later = Launch + 1;
       Later < std::min(size(), Launch + Farthest) && isKnown(Later) &&
       !Own.Killer;
       ++Later)
    for (const Access &A : Stages[Later]->Accesses)
      if (!A.Writes && mayOverlap(A.Reach, Store.Reach))
        Own.LastReader = Later;
      else if (A.Writes && A.IsAffine && A.IsCertain &&
               covers(A.Reach, Store.Reach))
        Own.Killer = Later;
  return Own;
}

std::optional<int64_t> Sequence::killerOf(int64_t Launch, const Access &Store,
                                          int64_t End) const {
  const auto [Found, IsNew] = Lives.try_emplace({Launch, Store.Number});
  if (IsNew)
    Found->second = lifeOf(Launch, Store);
  return Found->second.LastReader < End ? Found->second.Killer : std::nullopt;
}

double Sequence::bytesOf(ArrayRef<int64_t> Launches) const {
  double Bytes = 0;
  for (const auto [Index, Launch] : enumerate(Launches)) {
    BitVector Shared(trafficOf(Launch).size());
    for (const int64_t Earlier : Launches.take_front(Index))
      Shared |= tieOf(Earlier, Launch).Shared;
    for (const auto [Place, One] : enumerate(trafficOf(Launch)))
      Bytes += Shared[Place] ? 0 : One.Reach.volume();
  }
  return Bytes;
}

double Sequence::timeOf(int64_t Launch) const {
  const Stage &S = *Stages[Launch];
  return Speed.timeOf(bytesOf(Launch), S.Work * double(S.Counts.volume()),
                      Speeds::Trip * S.Trips);
}

} // namespace gangway::fuse
