#include "runtime/overlap/CopySwaps.h"

#include "runtime/events/Events.h"
#include "runtime/overlap/Stores.h"
#include "runtime/overlap/Switches.h"

#include <utility>

namespace gangway::runtime {
namespace {

/// Starting and ending take several copies, so the pattern must repeat first.
constexpr unsigned LeastRounds = 2;

/// Calls `Visit` with the offset and shape of each box around the given one.
template <typename Visitor>
void forEachGap(uint64_t Size, uint64_t Offset, const Box &In, Visitor Visit) {
  const auto IfAny = [&](uint64_t At, const Box &Gap) {
    if (Gap.Width != 0 && Gap.Rows != 0)
      Visit(At, Gap);
  };
  const uint64_t Plane = Box{In.Width, In.Rows, In.RowPitch}.span();
  const uint64_t End = Offset + In.span();
  IfAny(0, {.Width = Offset});
  IfAny(Offset + In.Width, {In.RowPitch - In.Width, In.Rows - 1, In.RowPitch,
                            In.Planes, In.PlanePitch});
  IfAny(Offset + Plane, {In.PlanePitch - Plane, In.Planes - 1, In.PlanePitch});
  IfAny(End, {.Width = Size - End});
}

Range storageOf(const Mapping &M) {
  return Range::at(M.OnDevice, M.Host.size());
}

/// Whether only the region at hand knows its device address.
bool mayMove(const Mapping &M) {
  return M.Kind == Mapping::Storage::Allocated && !M.HasEscaped && !M.IsFixed &&
         M.Attachments.empty() && M.Bindings == 1;
}

} // namespace

CopySwaps::Pair &CopySwaps::pairOf(const Mapping &M) {
  return *std::ranges::find_if(
      Pairs, [&](const Pair &P) { return P.Target == &M || P.Source == &M; });
}

void CopySwaps::beforeRead(Mapping &M, const Queue *User) {
  if (M.IsPaired && pairOf(M).Source == &M)
    end(pairOf(M), User);
}

void CopySwaps::beforeWrite(Mapping &M, const Queue *User) {
  if (M.IsPaired)
    end(pairOf(M), User);
}

void CopySwaps::beforeDelete(Mapping &M, const Queue *User) {
  if (M.IsPaired)
    end(pairOf(M), User, pairOf(M).Source != &M);
}

void CopySwaps::fix(Mapping &M, const Queue *User) {
  beforeWrite(M, User);
  M.IsFixed = true;
}

bool CopySwaps::start(Pair &P) {
  const uint64_t Size = P.Source->Host.size();
  const uint64_t Around = Size - P.Shape.volume();
  if (Around > std::max(Size / 10, 64 * KiB))
    return false;
  P.Aside = Around ? Dev.allocate(Around, 0) : 0;
  if (Around && !P.Aside)
    return false;
  Address Next = P.Aside;
  forEachGap(Size, P.Offset, P.Shape, [&](uint64_t At, const Box &Gap) {
    const Address InSource = P.Source->OnDevice + At;
    Dev.copyBoxWithin(*P.Work, Direction::Download, InSource, Next,
                      Gap.againstPacked());
    Dev.copyBoxWithin(*P.Work, Direction::Upload, InSource,
                      P.Target->OnDevice + At, Gap);
    Next += Gap.volume();
  });
  P.IsSwapped = true;
  return true;
}

void CopySwaps::end(Pair &P, const Queue *User, bool KeepsSource) {
  if (P.IsSwapped && KeepsSource) {
    if (!P.IsRefilled)
      Dev.copyWithin(*P.Work, P.Source->OnDevice + P.Offset,
                     P.Target->OnDevice + P.Offset, P.Shape.span());
    Address Next = P.Aside;
    forEachGap(P.Source->Host.size(), P.Offset, P.Shape,
               [&](uint64_t At, const Box &Gap) {
                 Dev.copyBoxWithin(*P.Work, Direction::Upload,
                                   P.Source->OnDevice + At, Next,
                                   Gap.againstPacked());
                 Next += Gap.volume();
               });
  }
  if (P.Aside)
    Dev.release(*P.Work, P.Aside);
  if (P.IsSwapped && User != P.Work)
    Dev.wait(*P.Work, nullptr);
  P.Target->IsPaired = P.Source->IsPaired = false;
  Pairs.remove_if([Ended = &P](const Pair &Each) { return &Each == Ended; });
}

bool CopySwaps::refills(const Region &R, const abi::Effects &Known,
                        const Pair &P) {
  const auto Binds = [&](const Region::Hold &H) {
    return H.IsImplicit && H.Target == P.Source;
  };
  return std::ranges::count_if(R.Holds, Binds) == 1 &&
         std::ranges::any_of(storesOf(Known), [&](const abi::Store &S) {
           return (S.Flags & abi::Fills) && mappingOf(R, S.Base) == P.Source &&
                  hullOf(S).Begin == P.Source->OnDevice + P.Offset &&
                  boxOf(S) == P.Shape;
         });
}

/// Ends the pairs whose pattern a kernel breaks.
void CopySwaps::follow(const Region &R, const abi::Effects &Known) {
  for (const Region::Hold &H : R.Holds) {
    if (!H.IsImplicit || !H.Target->IsPaired)
      continue;
    Pair &P = pairOf(*H.Target);
    const auto IsToIt = [&](const abi::Store &S) {
      return toAddress(S.Base) == H.Base;
    };
    const bool Writes = (Known.Flags & abi::ListsStores)
                            ? std::ranges::any_of(storesOf(Known), IsToIt)
                            : H.IsWritten;
    if (P.Work != R.Work ||
        (H.Target == P.Target ? Writes : !refills(R, Known, P)))
      end(P, R.Work);
    else if (H.Target == P.Source)
      P.IsRefilled = true;
  }
}

CopySwaps::Pair *CopySwaps::noteCopy(const Region &R,
                                     const abi::Effects &Known) {
  const abi::Store &S = *Known.Stores;
  const Range Hull = hullOf(S);
  const std::optional<Box> Shape = boxOf(S);
  Mapping *Target = mappingOf(R, S.Base);
  Mapping *Source = Table.findOnDevice(toAddress(Known.CopiesFrom));
  if (!Shape || !Target || !Source || Target == Source ||
      !storageOf(*Target).contains(Hull))
    return nullptr;
  const uint64_t Offset = Hull.Begin - Target->OnDevice;
  if (Source->Host.size() != Target->Host.size() ||
      Source->SpareBytes != Target->SpareBytes ||
      Source->OnDevice + Offset != toAddress(Known.CopiesFrom) ||
      (Source->OnDevice - Target->OnDevice) % DeviceAlignment != 0)
    return nullptr;
  if (Pair *P = Target->IsPaired ? &pairOf(*Target) : nullptr;
      P && P->Source == Source && P->IsRefilled && P->Work == R.Work &&
      P->Offset == Offset && P->Shape == Shape) {
    ++P->Rounds;
    return P;
  }
  beforeWrite(*Target, R.Work);
  beforeWrite(*Source, R.Work);
  Target->IsPaired = Source->IsPaired = true;
  return &Pairs.emplace_back(Pair{Target, Source, R.Work, Offset, *Shape});
}

bool CopySwaps::maySwap(const Pair &P) {
  return P.Rounds >= LeastRounds && mayMove(*P.Target) && mayMove(*P.Source) &&
         !P.Work->IsExposed && Dev.isIdleBut(P.Work);
}

bool CopySwaps::replaces(const LaunchRequest &Request) {
  const Region &R = Request.From;
  if (!Request.has(abi::Contained)) {
    while (!Pairs.empty())
      end(Pairs.front(), R.Work);
    for (const Region::Hold &H : R.Holds)
      H.Target->IsFixed |= H.IsImplicit;
    return false;
  }
  const abi::Effects &Known = *Request.Effects;
  const bool OnlyCopies = Known.CopiesFrom && Request.Shape.OutputBytes == 0 &&
                          uses(Overlap::SwapCopies);
  Pair *P = OnlyCopies ? noteCopy(R, Known) : nullptr;
  if (!P) {
    follow(R, Known);
    return false;
  }
  const bool Swaps = maySwap(*P) && (P->IsSwapped || start(*P));
  if (!Swaps && P->IsSwapped) {
    end(*P, R.Work);
    return false;
  }
  P->IsRefilled = false;
  if (Swaps) {
    Table.swapStorage(*P->Target, *P->Source);
    signalSwap(Dev, Request);
  }
  return Swaps;
}

} // namespace gangway::runtime
