/// What each data clause does to the present table.
#include "runtime/Errors.h"
#include "runtime/data/Section.h"
#include "runtime/data/SeparateData.h"
#include "runtime/managed/ManagedHeap.h"

#include <cinttypes>

namespace gangway::runtime {
namespace {

using abi::Action;
using abi::Construct;

bool alwaysCopiesOut(const abi::Item &I) {
  return (I.Flags & abi::AlwaysOut) && copiesOut(I);
}

/// What the item copies out, when the time comes.
Region::Hold holdOf(const abi::Item &I, Mapping &M, Range Section) {
  Region::Hold H{&M, Section, I.Name, copiesOut(I), alwaysCopiesOut(I)};
  H.IsOfRows = I.IndirectDims != 0;
  H.MayMeanElement = mayMeanElement(I);
  if (H.CopiesOut)
    H.Parts = boxesOf(I);
  return H;
}

/// Whether a bare pointer has come to mean the pointer variable itself.
bool meansHolder(const abi::Item &I, Range Section) {
  return (I.Flags & abi::BarePointer) && I.ElementBytes == 0 &&
         Section == Range::at(toAddress(I.Holder), sizeof(void *));
}

} // namespace

void SeparateData::failAbsent(const Region &R, const abi::Item &I,
                              Range Section) const {
  const bool IsPartial = Table.findOverlap(Section) != nullptr;
  std::string Message =
      quote(I) + (IsPartial ? " is only partly present on the device"
                            : " is not present on the device");
  if ((I.Flags & abi::UnknownSize) && I.Name)
    Message += format(", and its size is not known\nnote: add a data clause, "
                      "such as 'copy(%s[0:LENGTH])'",
                      I.Name);
  if (Section.empty() || meansHolder(I, Section)) {
    Section = Range::at(baseOf(I), 1);
    Message += format("\nnote: it starts at %p", I.Base);
  } else {
    Message += format("\nnote: it is %" PRIu64 " bytes at 0x%" PRIx64,
                      Section.size(), Section.Begin);
  }
  fail(&R.Where, Message + Table.describeAround(Section),
       IsPartial ? acc_error_partly_present : acc_error_not_present);
}

Mapping *SeparateData::findWhole(const Region &R, const abi::Item &I,
                                 Range Section) const {
  Mapping *M = Table.findOverlap(Section);
  if (M && !M->Host.contains(Section))
    failAbsent(R, I, Section);
  return M;
}

Range SeparateData::sectionOf(const abi::Item &I) const {
  if (!(I.Flags & abi::BarePointer) || !I.Base)
    return enclose(I);
  if (const Mapping *M = Table.findByBase(baseOf(I))) {
    // A pointer into the middle of an array does not name all of it.
    if (!isUpdate(I) || M->hasBase(baseOf(I)))
      return M->Host;
    return Range::at(baseOf(I), I.ElementBytes ? I.ElementBytes : UINT64_MAX)
        .intersect(M->Host);
  }
  if (I.ElementBytes != 0)
    return Range::at(baseOf(I), I.ElementBytes);
  return I.Holder ? Range::at(toAddress(I.Holder), sizeof(void *)) : Range();
}

void SeparateData::reference(Region &R, abi::Item &I, Mapping &M, Range Section,
                             bool MayCopy, const std::shared_ptr<Guest> &G) {
  noteUse(R, M);
  // Two clauses of one directive may name the same data, and both count.
  const bool IsNew = (G ? G->MadeIn : M.MadeIn) == R.Batch;
  if ((I.Flags & abi::Guessed) && IsNew && M.ImplicitIn == R.Serial) {
    enterGuess(R, I, M);
  } else if (MayCopy && copiesIn(I) && (IsNew || (I.Flags & abi::AlwaysIn))) {
    // Pinning costs more than it saves on a compute construct's one copy.
    if (!R.isCompute())
      Bytes.pinIfAsked(M);
    // One copy is faster, but only a mapping of its own may take the gaps too.
    transfer(R, M, Direction::Upload, Section, I.Name,
             IsNew && Section == M.Host && M.Guests.empty() ? Boxes()
                                                            : boxesOf(I));
  }
  // An earlier kernel of the construct guessed the range, and only read it.
  if (M.IsGuessed && !M.Baseline && (I.Flags & abi::Written)) {
    M.Baseline = std::make_unique_for_overwrite<char[]>(M.Host.size());
    Bytes.readDevice(R, Range::at(M.toDevice(M.Host.Begin), M.Host.size()),
                     M.Baseline.get());
  }
  if (R.isStructured()) {
    ++M.Structured;
    Region::Hold &H = R.Holds.emplace_back(holdOf(I, M, Section));
    H.CopiesOut &= MayCopy;
    H.AlwaysCopiesOut &= MayCopy;
    H.IsImplicit = R.IsImplicit;
    H.IsWritten = (I.Flags & abi::Written) != 0;
    H.MayBeKept = H.IsWritten && !usedRange(I);
    H.HasEscaped = M.HasEscaped;
    H.AsGuest = G;
    H.Base = M.toDevice(baseOf(I));
    M.Bindings += R.IsImplicit;
    R.TouchesHost |= M.Kind > Mapping::Storage::InBlock;
  } else {
    ++M.Dynamic;
  }
  if (G)
    ++(R.isStructured() ? G->Structured : G->Dynamic);
  if (I.Flags & abi::Written) {
    R.Written.push_back(M.OnDevice);
    if (M.Guess)
      M.Guess->Defined = M.Guess->Defined.join(usedRange(I).value_or(M.Host));
    if (!R.IsSync)
      Mover::noteWriter(R, M, Section.empty() ? M.Host : Section);
  }
  if (meansHolder(I, Section))
    return;
  I.Device = toPointer(M.toDevice(baseOf(I)));
  if (I.Holder)
    Links.push_back({toAddress(I.Holder), toAddress(I.Device), &M});
  if (I.IndirectDims)
    enterRows(R, I);
}

void SeparateData::enter(Region &R, abi::Item &I,
                         std::span<const abi::Item> Later) {
  const Range Section = sectionOf(I);
  if (Section.empty())
    return;
  Mapping *M = Table.findOverlap(Section);
  if (M && enterAsGuest(R, I, *M, Section))
    return;
  if (M && !M->Host.contains(Section)) {
    if (I.What != Action::NoCreate) {
      enterPieces(R, I, Section);
      return;
    }
    M = nullptr;
  }
  if (!M && !allocates(I)) {
    R.HasMissed = true;
    if (I.What == Action::Present && !(I.Flags & abi::IfPresent) &&
        !isDeviceAddress(baseOf(I)))
      failAbsent(R, I, Section);
    return;
  }
  const bool IsNew = !M;
  // Sections that `enter data` maps must be able to leave one by one.
  if (IsNew)
    M = &create(R, I,
                R.isStructured() && mayShare(I) ? widen(Section, Later, false)
                                                : Section);
  if (!meansHolder(I, Section))
    Table.noteBase(*M, baseOf(I));
  const auto HasSameBase = [&](const abi::Item &Other) {
    return Other.Base == I.Base && Other.Dims != I.Dims;
  };
  if (IsNew)
    M->HasSiblings = std::ranges::any_of(ItemsOfCall, HasSameBase);
  if (IsNew && !M->HasSiblings && M->Host == Section)
    M->Parts = boxesOf(I);
  reference(R, I, *M, Section, true);
}

void SeparateData::copyOut(Region &R, const Region::Hold &H) {
  Mapping &M = *H.Target;
  if (H.IsOfRows)
    movePointers(R, M, Direction::Download, H.Section);
  else if (!H.MayMeanElement || !downloadGuess(R, M, H.Name))
    transfer(R, M, Direction::Download, H.Section.intersect(M.Host), H.Name,
             H.Parts);
}

void SeparateData::exitPiece(Region &R, abi::Item &I, Mapping &M,
                             Range Section) {
  const std::shared_ptr<Guest> G = findGuest(M, Section);
  // Only `acc_unmap_data` ends what `acc_map_data` began.
  uint64_t Least = M.Kind == Mapping::Storage::Users ? 1 : 0;
  for (const auto &Each : M.Guests)
    Least += Each->Dynamic;
  const uint64_t Own = G ? G->Dynamic : M.Dynamic - std::min(M.Dynamic, Least);
  if ((I.Flags & abi::HasOneCount) && M.Structured != 0 && !M.IsDeclared &&
      (Own == 0 || (I.Flags & abi::Finalize)))
    fail(&R.Where,
         quote(I) + " cannot leave the device while a 'target data' maps it; "
                    "map it with 'target enter data' instead",
         acc_error_invalid_argument);
  const uint64_t Dropped =
      I.Flags & abi::Finalize ? Own : std::min<uint64_t>(Own, 1);
  M.Dynamic -= Dropped;
  if (G)
    G->Dynamic -= Dropped;
  const bool IsLast = !M.isReferenced(G.get());
  if (IsLast)
    orderAfterUsers(R, M);
  if (copiesOut(I) && (IsLast || alwaysCopiesOut(I)))
    copyOut(R, holdOf(I, M, Section));
  if (IsLast)
    vacate(M, G);
  if (!M.isReferenced())
    destroy(R, M);
}

void SeparateData::exit(Region &R, abi::Item &I) {
  const Range Section = sectionOf(I);
  if (I.IndirectDims) {
    // The rows' pointers come first, since their exit detaches them.
    if (Mapping *Rows = Table.findContaining(Section); Rows && copiesOut(I))
      movePointers(R, *Rows, Direction::Download, Section);
    forEachRow(I, [&](abi::Item &Row) { exit(R, Row); });
  }
  Mapping *M = Table.findOverlap(Section);
  if (!M)
    return;
  if (I.Holder && !meansHolder(I, Section))
    detach(R, toAddress(I.Holder), (I.Flags & abi::Finalize) != 0);
  if (M->Host.contains(Section))
    exitPiece(R, I, *M, Section);
  else
    for (Mapping *Piece : findPieces(R, I, Section))
      exitPiece(R, I, *Piece, Section);
}

void SeparateData::update(Region &R, abi::Item &I) {
  const Direction Way =
      I.What == Action::UpdateDevice ? Direction::Upload : Direction::Download;
  const Range Section = sectionOf(I);
  Mapping *M = Table.findOverlap(Section);
  if (I.IndirectDims) {
    if (M)
      movePointers(R, *M, Way, Section);
    forEachRow(I, [&](abi::Item &Row) {
      if (!useManaged(R, Row))
        update(R, Row);
    });
    return;
  }
  if (!M) {
    // A pointer that a kernel has set came back with that kernel.
    const bool IsCurrent =
        (I.Flags & abi::BarePointer) && isDeviceAddress(baseOf(I));
    if (!Section.empty() && !(I.Flags & abi::IfPresent) && !IsCurrent)
      failAbsent(R, I, Section);
    return;
  }
  const Boxes Parts = boxesOf(I);
  const auto Update = [&](Mapping &Piece) {
    noteUse(R, Piece);
    Bytes.pinIfAsked(Piece);
    if (Way == Direction::Upload && Piece.Guess && mayMeanElement(I)) {
      Piece.Guess->CopiesIn = true;
      Piece.Guess->Spare.clear();
    }
    if (Way == Direction::Upload || !mayMeanElement(I) ||
        !downloadGuess(R, Piece, I.Name))
      transfer(R, Piece, Way, Section.intersect(Piece.Host), I.Name, Parts);
  };
  if (M->Host.contains(Section))
    Update(*M);
  else
    for (Mapping *Piece : findPieces(R, I, Section))
      Update(*Piece);
}

void SeparateData::useDevice(Region &R, abi::Item &I) {
  const Range Section = I.Flags & abi::BarePointer ? Range() : enclose(I);
  if (Mapping *M = Table.findServing(baseOf(I), Section)) {
    // A library gets one address for all that the clause names.
    if (!Section.empty() && !M->Host.contains(Section))
      joinIfInPieces(R, I, Section);
    escape(*M);
    if (!M->Host.contains(Section))
      for (Mapping *Other : Table.findAll(Section))
        escape(*Other);
    I.Device = toPointer(M->toDevice(baseOf(I)));
  } else if (I.Base && !(I.Flags & abi::IfPresent) &&
             !isDeviceAddress(baseOf(I))) {
    failAbsent(R, I, Section);
  }
}

bool SeparateData::useManaged(Region &R, abi::Item &I) {
  if (!hasManagedHeap())
    return false;
  const bool IsKnown = !(I.Flags & (abi::BarePointer | abi::UnknownSize));
  const Range Section = IsKnown ? enclose(I) : Range();
  const Address Inside = Section.empty() ? baseOf(I) : Section.Begin;
  if (!isInPlace(Inside))
    return false;
  Managed.use(R, I, Inside, Section);
  if (I.Flags & abi::Written)
    R.Written.push_back(Inside);
  R.TouchesHost = true;
  const bool SetsPointer = R.Where.Kind != Construct::ExitData &&
                           R.Where.Kind != Construct::HostData &&
                           I.What != Action::UpdateSelf;
  if (I.Holder && SetsPointer)
    Links.push_back({toAddress(I.Holder), baseOf(I)});
  if (I.IndirectDims)
    forEachRow(I, [&](abi::Item &Row) { carryOut(R, Row); });
  return true;
}

void SeparateData::carryOut(Region &R, abi::Item &I,
                            std::span<const abi::Item> Later) {
  if (I.What == Action::Snapshot)
    snapshot(R, I);
  else if (I.What == Action::Detach)
    detach(R, toAddress(I.Holder), (I.Flags & abi::Finalize) != 0);
  else if (useManaged(R, I))
    return;
  else if (isUpdate(I))
    update(R, I);
  else if (R.Where.Kind == Construct::HostData)
    useDevice(R, I);
  else if (R.Where.Kind == Construct::ExitData)
    exit(R, I);
  else if (I.Flags & abi::Implicit)
    enterImplicit(R, I, Later);
  else
    enter(R, I, Later);
}

void SeparateData::apply(Region &R, std::span<abi::Item> Items) {
  Uploads.sendIfNotOf(R);
  const JoinedCopies::Scope Joining(Joined, R);
  startBatch(R);
  ItemsOfCall = Items;
  FirstHoldOfCall = R.Holds.size();
  if (R.isStructured() && R.Holds.empty())
    R.Holds.reserve(Items.size());
  for (size_t Index = 0; Index < Items.size(); ++Index) {
    abi::Item &I = Items[Index];
    if (I.What == Action::Attach)
      continue;
    R.IsImplicit = (I.Flags & abi::Implicit) != 0;
    if (areInferredRows(I))
      enterInferredRows(R, I);
    else if (mayMeanElement(I) && I.Base && !isInPlace(baseOf(I)))
      carryOutWithoutColon(R, I);
    else
      carryOut(R, I, Items.subspan(Index + 1));
  }
  ItemsOfCall = {};

  for (const abi::Item &I : Items) {
    if (I.What != Action::Attach || !I.Holder)
      continue;
    const Address Target = toAddress(*I.Holder);
    if (Mapping *M = Table.findByBase(Target))
      Links.push_back({toAddress(I.Holder), M->toDevice(Target), M, true});
    else if (isManaged(Target))
      Links.push_back({toAddress(I.Holder), Target});
  }
  for (const Link &L : Links)
    attach(R, L);
  Links.clear();
}

void SeparateData::leave(Region &R) {
  Uploads.send(&R);
  const JoinedCopies::Scope Joining(Joined, R);
  for (const Region::Hold &H : R.Holds) {
    --H.Target->Structured;
    H.Target->Bindings -= H.IsImplicit;
    if (H.AsGuest)
      --H.AsGuest->Structured;
  }
  for (const Address Holder : R.Attached)
    detach(R, Holder, false);

  bool UsesGaps = false;
  for (const Region::Hold &H : R.Holds) {
    Mapping &M = *H.Target;
    R.IsImplicit = H.IsImplicit;
    const bool IsLast = H.IsImplicit && !H.AsGuest
                            ? !M.isReferenced()
                            : !M.isReferenced(H.AsGuest.get());
    if (IsLast)
      orderAfterUsers(R, M);
    if (H.AlwaysCopiesOut || (H.CopiesOut && IsLast))
      copyOut(R, H);
    if (IsLast)
      vacate(M, H.AsGuest);
    UsesGaps |= H.IsOfGaps && H.CopiesOut;
  }
  Joined.send();
  Uploads.finish(R);
  // A later copy would undo what the host goes on to store there.
  if (UsesGaps && !R.IsSync)
    Dev.wait(*R.Work, nullptr);
  // Count again, so that a mapping with two holds goes at the second.
  for (const Region::Hold &H : R.Holds)
    ++H.Target->Structured;
  for (const Region::Hold &H : R.Holds) {
    --H.Target->Structured;
    R.IsImplicit = H.IsImplicit;
    if (!H.Target->isReferenced())
      destroy(R, *H.Target);
  }
  releaseSnapshots(R);
  Managed.leave(R);
}

} // namespace gangway::runtime
