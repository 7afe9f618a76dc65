/// One object that is mapped in several pieces.
///
/// Clauses may map a struct's members, a common block's arrays or an array's
/// sections one by one. A kernel has one base address for the object, so the
/// pieces that it uses are moved into one block of device memory, where they
/// lie as on the host. They stay there, each with its own reference counts.
#include "runtime/Errors.h"
#include "runtime/data/Section.h"
#include "runtime/data/SeparateData.h"
#include "runtime/data/Sweeps.h"
#include "runtime/managed/PinnedHeap.h"

#include <utility>

namespace gangway::runtime {
namespace {

/// The most that alignment leaves between two members.
constexpr uint64_t MostPadding = 7;

Range hullOf(std::span<Mapping *const> Pieces) {
  Range Hull;
  for (const Mapping *M : Pieces)
    Hull = Hull.join(M->Host);
  return Hull;
}

/// The parts of `Whole` that are in none of the pieces, which are in order.
std::vector<Range> gapsIn(Range Whole, std::span<Mapping *const> Pieces) {
  std::vector<Range> Ranges;
  for (const Mapping *M : Pieces)
    Ranges.push_back(M->Host);
  return gapsBetween(Whole, Ranges);
}

/// Whether a kernel of known range uses what lies between or around the pieces.
bool usesGaps(const abi::Item &I, Range Used,
              std::span<Mapping *const> Pieces) {
  Boxes Parts;
  for (const Mapping *M : Pieces)
    Parts.emplace_back(M->Host.Begin, Box{.Width = M->Host.size()});
  return !hullOf(Pieces).contains(Used) || sweepsOutside(I, Used, Parts);
}

bool areInStep(std::span<Mapping *const> Pieces) {
  return std::ranges::all_of(Pieces, [&](const Mapping *M) {
    return M->toDevice(0) == Pieces.front()->toDevice(0);
  });
}

} // namespace

std::vector<Mapping *> SeparateData::findPieces(const Region &R,
                                                const abi::Item &I,
                                                Range Section) const {
  std::vector<Mapping *> Pieces = Table.findAll(Section);
  const auto IsPadding = [&](Range Gap) {
    return I.Rank == 0 && Gap.size() <= MostPadding;
  };
  if (Pieces.size() < 2 || I.IndirectDims ||
      !std::ranges::all_of(gapsIn(Section, Pieces), IsPadding))
    failAbsent(R, I, Section);
  return Pieces;
}

bool SeparateData::canMove(const Region &R, const Mapping &M) const {
  const auto Bound = std::ranges::count_if(
      std::span(R.Holds).subspan(FirstHoldOfCall),
      [&](const Region::Hold &H) { return H.Target == &M && H.IsImplicit; });
  return !M.HasEscaped && M.Bindings == static_cast<uint64_t>(Bound) &&
         M.Kind != Mapping::Storage::Users &&
         M.Kind != Mapping::Storage::HostVisible;
}

void SeparateData::move(Region &R, std::span<const Move> Moves) {
  // Attached pointers follow their targets.
  struct Follower {
    Mapping *In;
    Address Holder;
    Mapping *Target;
  };
  std::vector<Follower> Followers;
  std::set<const Mapping *> Moving;
  for (const Move &Each : Moves)
    Moving.insert(Each.What);
  Uploads.send(&R);
  Joined.send();
  Dev.orderAfterAll(*R.Work);
  for (Mapping *M : Table.all()) {
    findMovedPointers(R, *M, M->Host);
    for (const auto &[Holder, A] : M->Attachments)
      if (Mapping *Target = Table.findByBase(A.Host);
          Moving.contains(Target) && Target->toDevice(A.Host) == A.Value)
        Followers.push_back({M, Holder, Target});
  }

  for (const Move &Each : Moves)
    moveOne(R, Each);
  for (const Follower &F : Followers) {
    Attachment &A = F.In->Attachments[F.Holder];
    A.Value = F.Target->toDevice(A.Host);
    setPointer(R, *F.In, F.Holder, A.Value, F.Target);
  }
  Joined.send();
  // Any queue may use the new place next.
  Dev.wait(*R.Work, nullptr);
}

void SeparateData::moveOne(Region &R, const Move &To) {
  Mapping &M = *To.What;
  Swaps.beforeWrite(M, R.Work);
  const Address Old = M.OnDevice;
  const Address OldOrigin = M.toDevice(0);
  const Address New =
      To.Block->OnDevice + (To.Host.Begin - To.Block->Host.Begin);
  const Address Shift = New - To.Host.Begin - OldOrigin;
  if (To.Host.contains(M.Host))
    Dev.copyWithin(*R.Work, Old + Shift, Old, M.Host.size());
  if (To.Host != M.Host) {
    M.Shadow.clear();
    M.IsAlwaysPinned = isPinnedForGood(To.Host);
    if (std::exchange(M.IsPinned, false))
      Dev.unpin(M.Host);
  }
  signal(acc_ev_delete, R, M);
  releaseStorage(R, M);
  Table.move(M, To.Host, New);
  M.Kind = Mapping::Storage::InBlock;
  M.Block = To.Block;
  M.SpareBytes = 0;
  signal(acc_ev_create, R, M);

  // This directive may have given out the old address already.
  for (abi::Item &I : ItemsOfCall)
    if (toAddress(I.Device) == OldOrigin + baseOf(I))
      I.Device = toPointer(toAddress(I.Device) + Shift);
  for (Region::Hold &H : R.Holds)
    H.Base += H.Target == &M ? Shift : 0;
  for (Link &L : Links)
    L.Value += L.Target == &M ? Shift : 0;
  std::ranges::replace(R.Written, Old, New);
}

std::shared_ptr<SharedBlock>
SeparateData::createBlock(const Region &R, const abi::Item &I, Range Host) {
  return std::make_shared<SharedBlock>(Host, allocateOrFail(R, I, Host));
}

void SeparateData::join(Region &R, const abi::Item &I,
                        std::span<Mapping *const> Pieces, Range Around) {
  Range Hull = Around.join(hullOf(Pieces));
  std::shared_ptr<SharedBlock> Block;
  for (const Mapping *M : Pieces)
    if (M->Block && M->Block->Host.contains(Hull))
      Block = M->Block;
  if (!Block) {
    // Growing earlier blocks keeps two kernels from moving a piece to and fro.
    for (const Mapping *M : Pieces)
      Hull = M->Block ? Hull.join(M->Block->Host) : Hull;
    Block = createBlock(R, I, Hull);
  }
  std::vector<Move> Moves;
  for (Mapping *M : Pieces) {
    if (M->Block == Block)
      continue;
    if ((I.Flags & abi::Guessed) && !canMove(R, *M)) {
      // The piece is most likely another array.
      abi::Item Unsized = I;
      Unsized.Flags |= abi::UnknownSize;
      failAbsent(R, Unsized, Range());
    }
    if (!canMove(R, *M))
      fail(&R.Where,
           quote(I) +
               " is mapped in pieces, and they cannot be joined, since the "
               "device address of one is in use\nnote: map all of it in one "
               "clause" +
               Table.describeAround(Hull),
           acc_error_partly_present);
    Moves.push_back({M, M->Host, Block});
  }
  if (!Moves.empty())
    move(R, Moves);
}

void SeparateData::referencePieces(Region &R, abi::Item &I,
                                   std::span<Mapping *const> Pieces,
                                   Range Section) {
  void **const Holder = I.Holder;
  for (Mapping *M : Pieces) {
    const bool MayCopy =
        !(I.Flags & abi::Implicit) || M->ImplicitIn == R.Serial;
    if (M->Guess && (I.Flags & abi::Implicit))
      noteTouchOfPiece(R, *M, Section);
    reference(R, I, *M, Section.intersect(M->Host), MayCopy);
    if (M->ImplicitIn == R.Serial && R.isStructured())
      R.Holds.back().IsOfGaps = true;
    I.Holder = nullptr;
  }
  I.Holder = Holder;
}

void SeparateData::joinIfInPieces(Region &R, const abi::Item &I,
                                  Range Section) {
  const std::vector<Mapping *> Pieces = Table.findAll(Section);
  if (hullOf(Pieces).contains(Section) && !areInStep(Pieces))
    join(R, I, Pieces, {});
}

void SeparateData::enterPieces(Region &R, abi::Item &I, Range Section) {
  const std::vector<Mapping *> Pieces = findPieces(R, I, Section);
  if (!areInStep(Pieces))
    join(R, I, Pieces, {});
  referencePieces(R, I, Pieces, Section);
}

std::vector<Mapping *> SeparateData::findUsedPieces(const abi::Item &I,
                                                    Mapping &M) const {
  const bool HasMembers = (I.Flags & abi::HasMembers) != 0;
  if (const std::optional<Range> Used = usedRange(I)) {
    std::vector<Mapping *> Pieces = Table.findAll(*Used);
    const bool MeetsGuess = (I.Flags & abi::Guessed) ||
                            std::ranges::any_of(Pieces, &Mapping::IsGuessed);
    // Otherwise the kernel leaves its array, which no join would mend.
    if (!HasMembers && !MeetsGuess && !hullOf(Pieces).contains(*Used))
      Pieces.clear();
    return Pieces;
  }
  // A construct's own section, or that of a `data` construct, is the one that
  // is meant, as in a pipeline. Any that `enter data` has mapped may be.
  const bool MayUseAny = (I.Flags & abi::UnknownSize) && M.Dynamic != 0;
  std::vector<Mapping *> Pieces =
      HasMembers ? Table.findAll(enclose(I)) : std::vector<Mapping *>();
  Pieces.push_back(&M);
  for (Mapping *Other : Table.findAllByBase(baseOf(I)))
    if (Other->MadeIn == M.MadeIn || (MayUseAny && Other->Dynamic != 0))
      Pieces.push_back(Other);
  if (M.Block && !M.Block->holdsRows())
    for (Mapping *Other : Table.findAll(M.Block->Host))
      if (Other->Block == M.Block)
        Pieces.push_back(Other);
  std::ranges::sort(Pieces, {}, [](const Mapping *P) { return P->Host.Begin; });
  Pieces.erase(std::ranges::unique(Pieces).begin(), Pieces.end());
  return Pieces;
}

bool SeparateData::enterUsedPieces(Region &R, abi::Item &I, Mapping &M) {
  const std::optional<Range> Used = usedRange(I);
  const bool HasMembers = (I.Flags & abi::HasMembers) != 0;
  if (Used ? Used->empty() || M.Host.contains(*Used)
           : !M.Block && !M.HasSiblings && !Table.hasSeveralWith(baseOf(I)) &&
                 (!HasMembers || M.Host.contains(enclose(I))))
    return false;
  std::vector<Mapping *> Pieces = findUsedPieces(I, M);
  // The members and elements that no clause names are copied, like any other
  // variable.
  const Range Wanted = Used.value_or(enclose(I));
  std::vector<Range> Gaps;
  if (HasMembers ? Table.findOverlap(Wanted) != nullptr
                 : Used && !Pieces.empty() && usesGaps(I, *Used, Pieces))
    Gaps = gapsIn(Wanted, Table.findAll(Wanted));
  if (Pieces.size() < 2 && Gaps.empty())
    return false;
  if (I.What == abi::Action::NoCreate && !Gaps.empty()) {
    R.HasMissed = true;
    return true;
  }
  if (!Gaps.empty() || !areInStep(Pieces))
    join(R, I, Pieces, Gaps.empty() ? Range() : Wanted);
  if (!Gaps.empty()) {
    // An earlier construct on another queue may still use the same place.
    Dev.orderAfterAll(*R.Work);
    if (!allocates(I))
      I.What = I.Flags & abi::Written ? abi::Action::Copy : abi::Action::CopyIn;
  }
  for (const Range Gap : Gaps) {
    Pieces.push_back(&create(R, I, Gap, Pieces.front()->Block));
    Pieces.back()->ImplicitIn = R.Serial;
  }
  const Range Hull = hullOf(Pieces);
  referencePieces(R, I, Pieces, Used.value_or(Hull));
  I.ExtentBegin = Hull.Begin;
  I.ExtentEnd = Hull.End;
  return true;
}

} // namespace gangway::runtime
