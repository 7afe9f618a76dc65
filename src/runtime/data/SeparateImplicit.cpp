/// Finds the mapping that serves a kernel's base address, or else makes one.
#include "runtime/Process.h"
#include "runtime/data/Section.h"
#include "runtime/data/SeparateData.h"
#include "runtime/data/SkippedClauses.h"

#include <utility>

namespace gangway::runtime {
namespace {

using abi::Action;

/// Whether an `Implicit` item maps its section when nothing serves.
bool mapsItself(const abi::Item &I) {
  return (I.Flags & abi::Implicit) && allocates(I) &&
         !(I.Flags & (abi::UnknownSize | abi::Covered));
}

/// A clause that was skipped covers nothing.
void uncoverIfSkipped(abi::Item &I) {
  if ((I.Flags & abi::Covered) && wasSkipped(I))
    I.Flags &= ~abi::Covered;
}

/// `mapsItself` for an item yet to come.
bool willMapItself(abi::Item I) {
  uncoverIfSkipped(I);
  return mapsItself(I);
}

/// Whether an inferred range only runs over another array, as it does if data
/// keeps a far access from happening.
bool straysOver(const Mapping &M, Address Base, Range Used) {
  return Used.Begin < M.Host.Begin && Base < M.Host.Begin &&
         Used.size() / 2 > M.Host.size() && M.hasBase(M.Host.Begin) &&
         !M.hasBase(Base);
}

} // namespace

/// Sections of one directive may overlap, and must then share one mapping.
Range SeparateData::widen(Range Section, std::span<const abi::Item> Later,
                          bool IsImplicit) const {
  for (Range Before; Before != Section;) {
    Before = Section;
    for (const abi::Item &Other : Later) {
      const Range More = (IsImplicit ? willMapItself(Other) : mayShare(Other))
                             ? enclose(Other)
                             : Range();
      if (More.overlaps(Section) && !Table.findOverlap(More))
        Section = Section.join(IsImplicit ? readablePartOf(More) : More);
    }
  }
  return Section;
}

void SeparateData::enterImplicit(Region &R, abi::Item &I,
                                 std::span<const abi::Item> Later) {
  if (!I.Base)
    return;
  Range Section = I.Flags & abi::UnknownSize ? Range() : enclose(I);
  const void *Descriptor = nullptr;
  if (I.Flags & abi::Described) {
    Descriptor = std::exchange(I.Holder, nullptr);
    if ((I.Flags & abi::UnknownSize) && !Table.findByBase(baseOf(I)) &&
        !isDeviceAddress(baseOf(I)) &&
        !isDeviceAddress(toAddress(Descriptor))) {
      Section = encloseDescribed(Descriptor);
      I.Flags &= ~abi::UnknownSize;
    }
  }
  const Range Used = usedRange(I).value_or(Range());
  Mapping *M = Table.findServing(baseOf(I), Used.empty() ? Section : Used);
  const auto AskForSize = [&] {
    I.Flags |= abi::UnknownSize;
    failAbsent(R, I, Range());
  };
  if (M && Used == Section && straysOver(*M, baseOf(I), Used))
    AskForSize();
  if (!M && !Used.empty() && Used != Section)
    M = Table.findServing(baseOf(I), Section);
  if (!M && (I.Flags & abi::HasMembers))
    M = Table.findOverlap(enclose(I));
  if (M && M->Guess)
    noteTouch(R, I, *M);
  if (M && !Used.empty() && !M->Host.overlaps(Used) &&
      !(I.Flags & abi::Named) && !Table.findOverlap(Used)) {
    // Only parts that the kernel does not use are present.
    M = nullptr;
    Section = Used;
  }
  if (M && enterUsedPieces(R, I, *M))
    return;
  if (!M || M->ImplicitIn == R.Serial)
    uncoverIfSkipped(I);
  const bool CanMap = mapsItself(I) && !Section.empty();
  // A mapping that this region inferred is no promise about other accesses.
  if (M && CanMap && M->ImplicitIn == R.Serial)
    M = findWhole(R, I, readablePartOf(Used.empty() ? Section : Used));

  if (!M) {
    const Address Inside = Section.empty() ? baseOf(I) : Section.Begin;
    R.TouchesHost |= !CanMap;
    if (isDeviceAddress(Inside)) {
      R.TouchesHost = true;
      if (I.Flags & abi::Written)
        R.Written.push_back(Inside);
      return;
    }
    if (!CanMap) {
      R.HasMissed = true;
      const bool IsNeeded = (I.Flags & abi::UnknownSize) || !Section.empty();
      if (IsNeeded && !(I.Flags & abi::Covered) && I.What != Action::NoCreate)
        failAbsent(R, I, Section);
      return;
    }
    // Where only data decides on an access, its range may leave the array.
    const Range Inferred = std::exchange(Section, readablePartOf(Section));
    if (Section.empty())
      return;
    // If it is far off, a copy back would overwrite what follows the array.
    if (Section.size() < Inferred.size() / 2 && (I.Flags & abi::Written))
      AskForSize();
    M = &create(R, I, widen(Section, Later, true));
    M->ImplicitIn = R.Serial;
    Table.noteBase(*M, baseOf(I));
  }
  // A clause on the same construct decides what is copied.
  const bool HasClause =
      M->ImplicitIn != R.Serial &&
      std::ranges::find(R.Holds, M, &Region::Hold::Target) != R.Holds.end();
  const std::shared_ptr<Guest> G = enterUsedGaps(R, I, *M, Descriptor);
  const Range Part = Section.intersect(M->Host);
  reference(R, I, *M, Part, CanMap && !HasClause && !Part.empty() && !G, G);
  if (G) {
    R.Holds.back().Parts = G->Parts;
    R.Holds.back().IsOfGaps = true;
  }
  // An earlier kernel of the construct may have brought them in.
  if (!M->Guests.empty() && (I.Flags & abi::Written))
    for (Region::Hold &H : R.Holds)
      H.CopiesOut |= H.Target == M && H.AsGuest && H.IsOfGaps;
  I.ExtentBegin = M->Host.Begin;
  I.ExtentEnd = M->Host.End;
}

} // namespace gangway::runtime
