/// The functions of `abi/LaunchTests.h`.
#include "abi/LaunchTests.h"
#include "runtime/Context.h"
#include "runtime/Directives.h"
#include "runtime/Errors.h"
#include "runtime/Process.h"
#include "runtime/entry/Entries.h"

#include <cstdio>

namespace gangway::runtime::entry {
namespace {

struct Placed {
  Range Bytes;
  Address Base;
  uint32_t Position;
};

/// The names of the arrays that this thread last found to overlap.
thread_local std::pair<const char *, const char *> LastOverlap;
thread_local bool LastExtentWasKnown;

bool hasOwnMemory(const Region &R) {
  return R.Owner && !R.Owner->Dev.sharesMemory();
}

/// A device address may point into an array that the kernel also uses by name,
/// so all are compared by their host addresses.
Placed placeOnHost(const Region &R, const abi::ArrayPlace &Place,
                   uint32_t Position) {
  Placed Found{{Place.Begin, Place.End}, Place.Base, Position};
  if (Place.Passed != Place.Base || Place.End == UINT64_MAX || !hasOwnMemory(R))
    return Found;
  const Lock Held = R.Owner->Dev.lock();
  if (const Address OnHost = R.Owner->Data.hostAddress(Place.Begin))
    Found.Bytes = Range::at(OnHost, Found.Bytes.size());
  return Found;
}

bool conflict(const abi::OverlapTest &Test, const Placed &X, const Placed &Y) {
  const abi::ArrayUse &First = Test.Uses[X.Position];
  const abi::ArrayUse &Second = Test.Uses[Y.Position];
  if (First.Number == Second.Number ||
      !((First.Flags | Second.Flags) & abi::ArrayIsWritten) ||
      (First.Flags & Second.Flags & abi::ArrayIsUnaliased))
    return false;
  return X.Base != Y.Base ||
         !std::ranges::binary_search(
             std::span(Test.MayCoincide, Test.NumMayCoincide),
             abi::pairKey(X.Position, Y.Position));
}

/// Whether the address is in a mapping, or in the device's own memory.
bool isKnownToDevice(const Region &R, Range Bytes) {
  if (!hasOwnMemory(R))
    return false;
  const Lock Held = R.Owner->Dev.lock();
  return R.Owner->Data.isPresent(Bytes) ||
         R.Owner->Data.hostAddress(Bytes.Begin) != 0;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

int32_t __gw_are_disjoint(abi::Region *R, const abi::OverlapTest *Test,
                          const abi::ArrayPlace *Places) {
  constexpr size_t FewArrays = 32;
  std::array<Placed, FewArrays> Few;
  const auto Count = static_cast<size_t>(Test->NumUses);
  std::vector<Placed> Many(Count > FewArrays ? Count : 0);
  Placed *const First = Many.empty() ? Few.data() : Many.data();
  Placed *End = First;
  for (uint32_t Position = 0; Position < Count; ++Position)
    if (Places[Position].Begin < Places[Position].End)
      *End++ = placeOnHost(*R, Places[Position], Position);
  std::ranges::sort(First, End, {},
                    [](const Placed &One) { return One.Bytes.Begin; });
  for (const Placed *X = First; X != End; ++X)
    for (const Placed *Y = X + 1; Y != End && Y->Bytes.Begin < X->Bytes.End;
         ++Y)
      if (conflict(*Test, *X, *Y)) {
        LastOverlap = {Test->Uses[X->Position].Name,
                       Test->Uses[Y->Position].Name};
        LastExtentWasKnown = X->Bytes.End != UINT64_MAX;
        return 0;
      }
  return 1;
}

int32_t __gw_inspect(abi::Region *R, const abi::Kernel *K, void *Arguments) {
  if (!R->Owner || hasOwnMemory(*R))
    return 0;
  const abi::Launch AllThreads{};
  R->Owner->Dev.launch(*R->Work, {*R, *K, AllThreads, Arguments, nullptr},
                       nullptr);
  return 1;
}

void __gw_note_fallback(abi::Region *R, const abi::Site *Where,
                        const char *Reason, const char *Directive,
                        int32_t *Said) {
  // On `host` every loop runs in order.
  if (!R->Owner || R->Owner->Dev.type() == acc_device_host ||
      std::atomic_ref(*Said).exchange(1) != 0)
    return;
  const auto [First, Second] = LastOverlap;
  std::string Why = Reason ? Reason : "";
  if (!Reason && LastExtentWasKnown)
    Why = format("'%s' and '%s' may overlap", First, Second);
  else if (!Reason)
    Why = format("the size of '%s' is not known, so it may overlap '%s'", First,
                 Second);
  std::fprintf(stderr,
               "%s: warning: this loop runs in order, which is slow, because "
               "%s\nnote: if its iterations are independent, put '%s' before "
               "it\n",
               describe(*Where).c_str(), Why.c_str(), Directive);
}

const void *__gw_if_readable(abi::Region *R, const void *From, int64_t Bytes,
                             uint64_t *Page) {
  const Range Wanted = Range::at(toAddress(From), Bytes);
  const Address First = Wanted.Begin / SmallestPage * SmallestPage;
  const Address Last = (Wanted.End - 1) / SmallestPage * SmallestPage;
  if (First == 0)
    return nullptr;
  if ((First == *Page && Last == *Page) || isOnThisStack(Wanted.Begin) ||
      isKnownToDevice(*R, Wanted))
    return From;
  if (readablePartOf(Wanted) == Wanted) {
    *Page = Last;
    return From;
  }
  if (!hasOwnMemory(*R))
    return nullptr;
  const Lock Held = R->Owner->Dev.lock();
  return R->Owner->Dev.isDeviceAddress(Wanted.Begin) ? From : nullptr;
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace gangway::runtime::entry
