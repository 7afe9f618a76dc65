#include "runtime/sequences/LaunchCatalog.h"

#include "runtime/Region.h"
#include "runtime/overlap/Stores.h"

#include <algorithm>

namespace gangway::runtime {
namespace {

constexpr size_t MostKnown = 16384;

Range storageOf(const Mapping &M) {
  return Range::at(M.OnDevice, M.Host.size() + M.SpareBytes);
}

/// Whether the program gave it as a device address, as with `deviceptr`.
bool isOwnPointer(const Region &R, Address Pointer) {
  return std::ranges::none_of(R.Holds, [&](const Region::Hold &H) {
    return H.IsImplicit && H.Base == Pointer;
  });
}

bool hasOwnStorage(const Mapping &M) {
  return !M.HasSiblings && M.Kind != Mapping::Storage::InBlock &&
         M.Kind != Mapping::Storage::HostVisible;
}

} // namespace

/// A fact that changes with each launch may go round, as a plane's number does,
/// or never come back, as the number of the time step.
bool LaunchCatalog::cycles(uint64_t Key, uint64_t Launches) {
  constexpr uint64_t ShortestCycle = 32;
  if (FirstSeen.size() == MostKnown)
    FirstSeen.clear();
  return Launches - FirstSeen.try_emplace(Key, Launches).first->second >=
         ShortestCycle;
}

const KnownLaunch *LaunchCatalog::identify(const LaunchRequest &Request,
                                           const Specializer::Sighting &Seen,
                                           const MemoryPool &Memory) {
  if (!Seen.Of || Seen.Of->Iteration == 0 || Request.NumGangs != 0 ||
      !Request.has(abi::Contained) || Request.From.TouchesHost)
    return nullptr;
  const std::vector<abi::ParameterFact> &Places = Seen.Of->Parameters;
  bool IsExact = true;
  bool Changes = false;
  const auto ValueAt = [&](size_t Index) {
    const bool IsForgotten =
        Places[Index].Bytes != 0 &&
        (*Seen.Steady)[abi::FirstParameterFact + Index] == abi::UnknownFact;
    Changes |= IsForgotten;
    return IsForgotten && !IsExact
               ? abi::UnknownFact
               : int64_t(readParameter(Request.Arguments, Places[Index]));
  };
  uint64_t OfData = toAddress(&Request.Kernel) + Request.From.UsesDeviceAddress;
  for (const Region::Hold &H : Request.From.Holds)
    OfData =
        mixIn(mixIn(OfData, H.Target->OnDevice),
              (2 * storageOf(*H.Target).size()) + H.Target->mayChangeUnseen());
  for (const abi::ParameterFact &Place : Places)
    if (const Address Pointer = readParameter(Request.Arguments, Place);
        Place.Bytes == 0 && isOwnPointer(Request.From, Pointer))
      OfData = mixIn(OfData, Memory.blockAt(Pointer).End);
  const auto Hash = [&] {
    uint64_t Key = OfData;
    for (size_t Index = 0; Index < Places.size(); ++Index)
      Key = mixIn(Key, ValueAt(Index));
    return Key;
  };
  uint64_t Key = Hash();
  if (Changes && !cycles(Key, Seen.Of->Launches)) {
    IsExact = false;
    Key = Hash();
  }
  if (const auto Found = Known.find(Key); Found != Known.end()) {
    const std::optional<KnownLaunch> &Old = Found->second;
    return Old ? &*Old : nullptr;
  }
  if (Known.size() == MostKnown)
    return nullptr;

  std::optional<KnownLaunch> &Entry = Known[Key];
  KnownLaunch New{Seen.Of->Image, Seen.Of->Digest, Seen.Of->Iteration, {},
                  Seen.Work,      Seen.Of->Digest};
  for (size_t Index = 0; Index < Places.size(); ++Index) {
    KnownLaunch::Fact &Own =
        New.Facts.emplace_back(KnownLaunch::Fact{ValueAt(Index)});
    if (Places[Index].Bytes != 0) {
      New.Shape = mixIn(New.Shape, Own.Value);
      continue;
    }
    Own.IsGuessed = isOwnPointer(Request.From, Own.Value);
    if (Own.IsGuessed) {
      Own.Array = Memory.blockAt(Own.Value);
    } else if (const Mapping *Target =
                   mappingOf(Request.From, toPointer(Own.Value));
               Target && hasOwnStorage(*Target)) {
      Own.Array = storageOf(*Target);
      Own.MayMove = !Target->mayChangeUnseen();
      // The base of a section may equal a pointer into a neighbour.
      Own.IsGuessed =
          Request.From.UsesDeviceAddress && !Own.Array.contains(Own.Value);
    }
    if (Own.Array.empty())
      return nullptr;
  }
  return &Entry.emplace(std::move(New));
}

} // namespace gangway::runtime
