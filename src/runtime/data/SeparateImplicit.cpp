/// Finds the mapping that serves a kernel's base address, or else makes one.
///
/// A range that is `abi::Guessed` may run past its array, over memory that is
/// not the kernel's. One rule makes that harmless: all of it that can be read
/// goes to the device, and only the bytes that change there come back. Mappings
/// that it runs over are joined with it, as the pieces of one object.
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

/// The bytes that an `Implicit` item would map. `Descriptor` may be null.
Range mappablePart(const abi::Item &I, const void *Descriptor) {
  if (!(I.Flags & abi::Guessed))
    return enclose(I);
  return Descriptor ? enclose(I).intersect(encloseDescribed(Descriptor))
                    : readableAround(enclose(I), baseOf(I));
}

} // namespace

void SeparateData::trimGuess(abi::Item &I, Range &Section,
                             const void *Descriptor) const {
  const Range Used = usedRange(I).value_or(Range());
  const Mapping *First = Table.findHolding(Used.Begin);
  const auto IsPresent = [&] {
    // A clause on the array tells its size, unless it maps only one piece.
    const Mapping *Own = Table.findByBase(baseOf(I));
    return Own && !Own->IsGuessed && !Own->ImplicitIn &&
           Own->Host.overlaps(Used) &&
           !(First && Table.findHolding(Used.End - 1));
  };
  if (Used.empty() ||
      (First && First->Host.contains(Used) && !First->ImplicitIn) ||
      IsPresent()) {
    I.Flags &= ~abi::Guessed;
    return;
  }
  // A section that is not the guess itself is the variable, or its clause's.
  const bool IsOfObject = Section != Used;
  if (!IsOfObject)
    Section = mappablePart(I, Descriptor);
  const Range Left = Used.intersect(Section);
  I.UsedBegin = Left.empty() ? 1 : static_cast<int64_t>(Left.Begin - baseOf(I));
  I.UsedEnd = Left.empty() ? 0 : static_cast<int64_t>(Left.End - baseOf(I));
  if (IsOfObject || Descriptor)
    I.Flags &= ~abi::Guessed;
}

void SeparateData::enterGuess(Region &R, const abi::Item &I, Mapping &M) {
  if (!M.IsGuessed || (copiesOut(I) && !M.Baseline)) {
    if (copiesOut(I))
      M.Baseline = std::make_unique_for_overwrite<char[]>(M.Host.size());
    transfer(R, M, Direction::Upload, M.Host, I.Name);
  }
  M.IsGuessed = true;
}

/// Sections of one directive may overlap, and must then share one mapping.
Range SeparateData::widen(Range Section, std::span<const abi::Item> Later,
                          bool IsImplicit) const {
  for (Range Before; Before != Section;) {
    Before = Section;
    for (const abi::Item &Other : Later) {
      if (!(IsImplicit ? willMapItself(Other) : mayShare(Other)) ||
          !enclose(Other).overlaps(Section))
        continue;
      const Range More = mappablePart(
          Other, Other.Flags & abi::Described ? Other.Holder : nullptr);
      if (More.overlaps(Section) && !Table.findOverlap(More))
        Section = Section.join(More);
    }
  }
  return Section;
}

void SeparateData::enterInferredRows(Region &R, abi::Item &I) {
  I.Flags &= ~abi::Implicit;
  const Mapping *Known = Table.findOverlap(enclose(I));
  if (!I.Base || (Known && Known->ImplicitIn != R.Serial) ||
      isInPlace(baseOf(I)) || isDeviceAddress(baseOf(I)))
    return;
  const size_t Before = R.Holds.size();
  enter(R, I, {});
  // Another name for a row may write it, and must then copy it back.
  for (const Region::Hold &H : std::span(R.Holds).subspan(Before))
    if (H.Target->MadeIn == R.Batch)
      H.Target->ImplicitIn = R.Serial;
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
  if (I.Flags & abi::Guessed)
    trimGuess(I, Section, Descriptor);
  const Range Used = usedRange(I).value_or(Range());
  Mapping *M = Table.findServing(baseOf(I), Used.empty() ? Section : Used);
  // Another array's guess tells nothing of this one's size.
  if (M && M->IsGuessed && (I.Flags & abi::UnknownSize) &&
      !M->hasBase(baseOf(I)))
    M = nullptr;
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
    M = findWhole(R, I, Used.empty() ? Section : Used);

  if (!M) {
    const Address Inside = Section.empty() ? baseOf(I) : Section.Begin;
    if (isDeviceAddress(Inside)) {
      R.TouchesHost |= !Dev.isOwnMemory(Inside);
      R.UsesDeviceAddress = true;
      if (I.Flags & abi::Written)
        R.Written.push_back(Inside);
      return;
    }
    if (!CanMap) {
      R.TouchesHost = R.HasMissed = true;
      const bool IsNeeded = (I.Flags & abi::UnknownSize) || !Section.empty();
      if (IsNeeded && !(I.Flags & abi::Covered) && I.What != Action::NoCreate)
        failAbsent(R, I, Section);
      return;
    }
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
