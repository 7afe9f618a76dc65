/// Pointers in mapped data: attaching them, and following the device's changes.
///
/// A launch gets the pointers that its kernel follows as host addresses, which
/// are then looked up like any other. Each stands for what the device's copy of
/// the pointer holds. The one exception is a pointer that was never attached,
/// and that the device has not changed. No kernel could follow its copy, so the
/// host's value is used.
#include "runtime/Errors.h"
#include "runtime/data/SeparateData.h"
#include "runtime/managed/ManagedHeap.h"

#include <atomic>
#include <cstring>
#include <unordered_map>
#include <utility>

namespace gangway::runtime {
namespace {

Range pointerAt(Address Holder) { return Range::at(Holder, sizeof(Address)); }

Address onHost(Address Holder) {
  Address Value = 0;
  std::memcpy(&Value, toPointer(Holder), sizeof Value);
  return Value;
}

template <typename Visitor>
void forEachAttachment(Mapping &M, Range Host, Visitor Visit) {
  for (auto It = M.Attachments.lower_bound(Host.Begin);
       It != M.Attachments.end() && Host.contains(pointerAt(It->first)); ++It)
    Visit(It->first, It->second);
}

/// The usual cause is a swap on the host, which works where memory is shared.
void warnOfOldTarget(const Region &R, const Mapping &M) {
  static std::atomic<bool> HasWarned;
  if (!HasWarned.exchange(true))
    warn(&R.Where,
         format("the host has changed a pointer in '%s', but kernels follow "
                "the device's copy, which has its old target\nnote: to change "
                "that too, use 'update device' on it, or 'enter data attach' "
                "on the pointer",
                M.Name ? M.Name : "mapped data"));
}

} // namespace

void SeparateData::escape(Mapping &First) {
  Uploads.send(nullptr);
  for (std::vector<Mapping *> Left{&First}; !Left.empty();) {
    Mapping &M = *Left.back();
    Left.pop_back();
    if (M.HasEscaped)
      continue;
    Swaps.fix(M, nullptr);
    Dev.bringArraysHome();
    M.HasEscaped = true;
    for (const auto &[Holder, A] : M.Attachments)
      if (Mapping *Target = Table.findByBase(A.Host))
        Left.push_back(Target);
    if (M.Block && !M.Block->holdsRows())
      for (Mapping *Neighbour : Table.findAll(M.Block->Host))
        if (Neighbour->Block == M.Block)
          Left.push_back(Neighbour);
  }
}

Address SeparateData::toHostPointer(Address Value) const {
  // A pointer may stand just past its array.
  const Mapping *M = Table.findOnDevice(Value);
  if (!M && Value != 0)
    M = Table.findOnDevice(Value - 1);
  return M ? M->toHost(Value) : Value;
}

void SeparateData::setPointer(Region &R, Mapping &M, Address Holder,
                              Address Value, Mapping *Target) {
  if (Target)
    Swaps.fix(*Target, R.Work);
  if (Target && M.HasEscaped)
    escape(*Target);
  noteUse(R, M);
  Bytes.write(R, M, pointerAt(Holder), &Value, /*IsPointer=*/true);
}

void SeparateData::pointAtHostTarget(Region &R, Mapping &M, Address Holder,
                                     Attachment &A) {
  const Address Host = onHost(Holder);
  Mapping *Target = Table.findByBase(Host);
  A = {A.Count, Target ? Target->toDevice(Host) : Host, Host, Host};
  setPointer(R, M, Holder, A.Value, Target);
}

bool SeparateData::mayHaveMovedPointers(const Mapping &M) const {
  return M.mayChangeUnseen() ||
         Copies.hasChanged(M, /*OfPointers=*/true, M.PointersSeenAt);
}

void SeparateData::findMovedPointers(Region &R, Mapping &M, Range Host) {
  if (M.Attachments.empty() || !mayHaveMovedPointers(M))
    return;
  // One look at all of them lasts, unless other work may still change them.
  if (!M.mayChangeUnseen() && Dev.isIdleBut(R.Work)) {
    M.PointersSeenAt = Copies.now();
    Host = M.Host;
  }
  std::vector<std::pair<Attachment *, Address>> Moved;
  forEachAttachment(M, Host, [&](Address Holder, Attachment &A) {
    if (const Address Seen = Bytes.readPointer(R, M, Holder); Seen != A.Value)
      Moved.emplace_back(&A, Seen);
  });
  if (Moved.empty())
    return;
  // The base of a section lies outside its mapping, so only its attachment
  // tells what it stands for.
  std::unordered_map<Address, Address> Known;
  for (const auto &[Holder, A] : M.Attachments)
    Known.emplace(A.Value, A.Host);
  for (const auto &[A, Seen] : Moved) {
    const auto Found = Known.find(Seen);
    A->Host = Found != Known.end() ? Found->second : toHostPointer(Seen);
    A->Value = Seen;
  }
}

void SeparateData::movePointers(Region &R, Mapping &M, Direction Way,
                                Range Host) {
  const auto First = M.Attachments.lower_bound(Host.Begin);
  if (First == M.Attachments.end() || First->first >= Host.End)
    return;
  findMovedPointers(R, M, Host);
  forEachAttachment(M, Host, [&](Address Holder, Attachment &A) {
    if (Way == Direction::Download && A.hasMoved()) {
      A.Given = A.Host;
      std::memcpy(toPointer(Holder), &A.Host, sizeof A.Host);
    } else if (Way == Direction::Upload && onHost(Holder) != A.Host) {
      pointAtHostTarget(R, M, Holder, A);
    }
  });
}

void SeparateData::attach(Region &R, Link L) {
  Mapping *M = Table.findContaining(pointerAt(L.Holder));
  if (!M)
    return;
  // Both sides hold the same value, so copies need not spare it.
  if (isManaged(L.Value)) {
    M->Attachments.erase(L.Holder);
    setPointer(R, *M, L.Holder, L.Value, nullptr);
    return;
  }
  const Address Host = L.Target ? L.Target->toHost(L.Value) : L.Value;
  if (L.IsAsked)
    findMovedPointers(R, *M, pointerAt(L.Holder));
  Attachment &A = M->Attachments[L.Holder];
  // A clause on the target does not undo what a kernel did to the pointer.
  const bool IsKept = !L.IsAsked && A.hasMoved() && A.Given == Host;
  ++A.Count;
  if (A.Value != L.Value && !IsKept) {
    // A pointer that has moved starts its count again.
    A = {1, L.Value, Host, Host};
    setPointer(R, *M, L.Holder, L.Value, L.Target);
  }
  if (R.isStructured())
    R.Attached.push_back(L.Holder);
}

void SeparateData::detach(Region &R, Address Holder, bool Finalize) {
  Mapping *M = Table.findContaining(pointerAt(Holder));
  if (!M || !M->isReferenced())
    return;
  const auto Found = M->Attachments.find(Holder);
  if (Found == M->Attachments.end())
    return;
  Attachment &A = Found->second;
  --A.Count;
  if (A.Count != 0 && !Finalize)
    return;
  findMovedPointers(R, *M, pointerAt(Holder));
  const Address Host = A.hasMoved() ? A.Host : onHost(Holder);
  M->Attachments.erase(Found);
  setPointer(R, *M, Holder, Host, nullptr);
}

Address SeparateData::readPointer(Region &R, Address Holder,
                                  abi::PointerRead How) {
  Mapping *M = Table.findContaining(pointerAt(Holder));
  if (!M) {
    Address Seen = 0;
    read(R, &Seen, Holder, sizeof Seen);
    return Seen;
  }
  startBatch(R);
  const Address OnHost = onHost(Holder);
  const bool MayHaveChanged =
      M->mayChangeUnseen() ||
      Copies.hasChanged(*M, /*OfPointers=*/true, M->MadeAt);
  const bool IsVariable = How == abi::PointerRead::Variable;

  if (const auto Found = M->Attachments.find(Holder);
      Found != M->Attachments.end()) {
    const Attachment &A = Found->second;
    const Address Seen =
        mayHaveMovedPointers(*M) ? Bytes.readPointer(R, *M, Holder) : A.Value;
    if (Seen != A.Value)
      return followPointer(*M, Seen);
    if (A.hasMoved())
      return A.Host;
    // The target may have been freed and replaced, with no `detach`.
    if (IsVariable || !Table.findByBase(A.Host))
      return OnHost;
    if (OnHost != A.Host && Table.findByBase(OnHost))
      warnOfOldTarget(R, *M);
    return A.Host;
  }

  if (!MayHaveChanged &&
      (IsVariable || !M->Uploaded.contains(pointerAt(Holder)) ||
       (!Bytes.canShadow(*M) && Table.findByBase(OnHost))))
    return OnHost;
  const Address Seen = Bytes.readPointer(R, *M, Holder);
  if (Seen == OnHost)
    return Seen;
  if (Seen != 0 && isDeviceAddress(Seen))
    return followPointer(*M, Seen);
  const std::optional<Address> Uploaded =
      M->Uploaded.contains(pointerAt(Holder)) ? Shadows::uploadedAt(*M, Holder)
                                              : std::nullopt;
  if (Seen == 0 && How == abi::PointerRead::Tested)
    return 0;
  if (Uploaded)
    return Seen != *Uploaded ? followPointer(*M, Seen) : OnHost;
  const Address Followed = followPointer(*M, Seen);
  return MayHaveChanged && Table.findByBase(Followed) ? Followed : OnHost;
}

Address SeparateData::followPointer(const Mapping &Holder, Address Seen) const {
  for (const auto &[At, A] : Holder.Attachments)
    if (A.Value == Seen)
      return A.Host;
  return toHostPointer(Seen);
}

void SeparateData::writePointer(Region &R, Address Holder, Address Value) {
  // The base of a section lies outside its mapping.
  const auto Given = std::ranges::find(R.Holds, Value, &Region::Hold::Base);
  Value = Given != R.Holds.end() ? Given->Target->toHost(Value)
                                 : toHostPointer(Value);
  std::memcpy(toPointer(Holder), &Value, sizeof Value);
  if (Mapping *M = Table.findContaining(pointerAt(Holder))) {
    Attachment &A = M->Attachments[Holder];
    A.Count = std::max<uint64_t>(A.Count, 1);
    pointAtHostTarget(R, *M, Holder, A);
  }
}

} // namespace gangway::runtime
