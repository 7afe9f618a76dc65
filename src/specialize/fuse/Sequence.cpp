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

bool Sequence::depend(int64_t A, int64_t B) const {
  const auto [Found, IsNew] = Dependent.try_emplace({Stages[A], Stages[B]});
  if (IsNew)
    Found->second = any_of(Stages[A]->Accesses, [&](const Access &X) {
      return any_of(Stages[B]->Accesses,
                    [&](const Access &Y) { return conflict(X, Y); });
    });
  return Found->second;
}

Sequence::Life Sequence::lifeOf(int64_t Launch, const Access &Store) const {
  Life Own{Launch, std::nullopt};
  for (int64_t Later = Launch + 1;
       Later < size() && isKnown(Later) && !Own.Killer; ++Later)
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
  SmallVector<Box> Read;
  SmallVector<Box> Written;
  for (const int64_t Launch : Launches)
    for (const Access &A : Stages[Launch]->Accesses) {
      Box Reach = A.Reach;
      if (!A.IsAffine)
        Reach.Bytes = int64_t(std::min(double(Reach.Bytes), A.Traffic));
      if (A.Writes)
        Written.push_back(Reach);
      else if (none_of(Written, [&](const Box &B) { return covers(B, Reach); }))
        Read.push_back(Reach);
    }
  return footprint(Read) + footprint(Written);
}

double Sequence::timeOf(int64_t Launch) const {
  const Stage &S = *Stages[Launch];
  return Speed.timeOf(bytesOf(Launch), S.Work * double(S.Counts.volume()),
                      Speeds::Trip * S.Trips);
}

} // namespace gangway::fuse
