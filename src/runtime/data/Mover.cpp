#include "runtime/data/Mover.h"

#include "abi/ManagedHeap.h"
#include "runtime/Modules.h"
#include "runtime/Process.h"
#include "runtime/Settings.h"
#include "runtime/events/Events.h"
#include "runtime/events/Observer.h"

#include <cstring>

namespace gangway::runtime {
namespace {

constexpr uint64_t MostCompared = 4 * MiB;

/// Stores the bytes of `Now` that differ from `Before`, and no others.
void storeChanges(std::span<const char> Now, const char *Before, char *To) {
  constexpr size_t Line = 64;
  char Unchanged = 0;
  for (size_t First = 0; First < Now.size(); First += Line) {
    const size_t End = std::min(First + Line, Now.size());
    if (std::memcmp(&Now[First], Before + First, End - First) != 0)
      // A branch here would be unpredictable.
      for (size_t At = First; At < End; ++At)
        *static_cast<volatile char *>(
            Now[At] != Before[At] ? To + At : &Unchanged) = Now[At];
  }
}

/// A clause may copy a constant out, which a kernel cannot have changed.
bool isConstant(Address Host) {
  return !isOnThisStack(Host) && !constantsAt(Host).empty();
}

} // namespace

bool Mover::canShadow(const Mapping &M) {
  return M.Kind != Mapping::Storage::HostVisible && !Observing;
}

void *Mover::hostVisible(Region &R, const Mapping &M, Address Host) {
  if (M.MadeIn != R.Batch)
    Dev.wait(*R.Work, nullptr);
  return toPointer(M.toDevice(Host));
}

void Mover::catchUp(const Region &R, Range OnDevice) {
  Uploads.sendIfInside(R, OnDevice);
  Joined.sendIfInside(OnDevice);
}

void Mover::readDevice(Region &R, Range OnDevice, void *To) {
  catchUp(R, OnDevice);
  Dev.copy(*R.Work, Direction::Download, OnDevice.Begin, toAddress(To),
           {.Width = OnDevice.size()});
  Dev.wait(*R.Work, nullptr);
}

void Mover::read(Region &R, Mapping &M, Range Host, void *To, bool IsPointer) {
  const Range Page = Shadows::pageAt(M, Host.Begin);
  if (!canShadow(M) || !Page.contains(Host)) {
    Swaps.beforeRead(M, R.Work);
    if (M.Kind == Mapping::Storage::HostVisible)
      std::memcpy(To, hostVisible(R, M, Host.Begin), Host.size());
    else
      readDevice(R, Range::at(M.toDevice(Host.Begin), Host.size()), To);
    return;
  }
  const char *Shadow = Copies.find(R, M, Page, IsPointer);
  if (!Shadow) {
    Swaps.beforeRead(M, R.Work);
    // Another queue that is still at work may be writing other bytes of it.
    char *Fresh = Copies.renew(R, M, Page, Dev.isIdleBut(R.Work));
    readDevice(R, Range::at(M.toDevice(Page.Begin), Page.size()), Fresh);
    Shadow = Fresh;
  }
  std::memcpy(To, Shadow + (Host.Begin - Page.Begin), Host.size());
}

Address Mover::readPointer(Region &R, Mapping &M, Address Holder) {
  Address Value = 0;
  read(R, M, Range::at(Holder, sizeof Value), &Value, /*IsPointer=*/true);
  return Value;
}

void Mover::write(Region &R, Mapping &M, Range Host, const void *From,
                  bool IsPointer) {
  Swaps.beforeWrite(M, R.Work);
  M.Uploaded = M.Uploaded.join(Host);
  if (M.Kind == Mapping::Storage::HostVisible) {
    std::memcpy(hostVisible(R, M, Host.Begin), From, Host.size());
    return;
  }
  Copies.noteUpload(M, Host, From);
  const Range OnDevice = Range::at(M.toDevice(Host.Begin), Host.size());
  if (IsPointer && Joined.isOpen()) {
    Uploads.sendIfInside(R, OnDevice);
    Joined.writePointer(OnDevice.Begin, *static_cast<const Address *>(From));
  } else {
    catchUp(R, OnDevice);
    Dev.write(*R.Work, OnDevice.Begin, From, Host.size());
  }
  R.HasPublished = true;
}

void Mover::zero(Region &R, Mapping &M) {
  M.Uploaded = M.Host;
  if (M.Kind == Mapping::Storage::HostVisible) {
    std::memset(hostVisible(R, M, M.Host.Begin), 0, M.Host.size());
    return;
  }
  Shadows::forget(M, M.Host);
  Dev.zero(*R.Work, M.OnDevice, M.Host.size());
  R.HasPublished = true;
}

void Mover::noteUpload(Region &R, Mapping &M, Range Host, bool IsFinal) {
  M.Uploaded = M.Uploaded.join(Host);
  if (IsFinal)
    Copies.noteUpload(M, Host, toPointer(Host.Begin));
  else
    Shadows::forget(M, Host);
  R.TouchesHost = R.HasPublished = true;
}

void Mover::upload(Region &R, Mapping &M, Range Host) {
  if (M.Baseline) {
    if (Dev.mayWriteHost(Host))
      Dev.wait(*R.Work, nullptr);
    char *Kept = &M.Baseline[Host.Begin - M.Host.Begin];
    std::memmove(Kept, toPointer(Host.Begin), Host.size());
    write(R, M, Host, Kept);
    return;
  }
  const bool IsSmall = M.Host.size() <= Shadows::PageBytes && !M.HasEscaped &&
                       !Observing && M.Kind != Mapping::Storage::Users;
  // The host's bytes are final unless an earlier download is still to come, or
  // a queue may be waiting for the program's own work to write them.
  const bool IsFinal = (IsSmall || R.IsSync) && !Dev.mayWriteHost(Host);
  if (M.Kind == Mapping::Storage::HostVisible || (IsSmall && IsFinal)) {
    write(R, M, Host, toPointer(Host.Begin));
    return;
  }
  noteUpload(R, M, Host, IsFinal);
  Dev.copy(*R.Work, Direction::Upload, M.toDevice(Host.Begin), Host.Begin,
           {.Width = Host.size()});
}

void Mover::downloadChanges(Region &R, Mapping &M, Range Host) {
  std::vector<char> Seen(std::min(Host.size(), MostCompared));
  for (Address At = Host.Begin; At < Host.End; At += Seen.size()) {
    Seen.resize(std::min<uint64_t>(Seen.size(), Host.End - At));
    readDevice(R, Range::at(M.toDevice(At), Seen.size()), Seen.data());
    char *Before = &M.Baseline[At - M.Host.Begin];
    storeChanges(Seen, Before, toPointer<char>(At));
    std::ranges::copy(Seen, Before);
  }
}

void Mover::download(Region &R, Mapping &M, Range Host) {
  R.TouchesHost = true;
  if (M.Baseline)
    downloadChanges(R, M, Host);
  else if (M.Kind == Mapping::Storage::HostVisible)
    read(R, M, Host, toPointer(Host.Begin));
  else if (!isConstant(Host.Begin))
    Dev.copy(*R.Work, Direction::Download, M.toDevice(Host.Begin), Host.Begin,
             {.Width = Host.size()});
}

void Mover::noteWriter(const Region &R, Mapping &M, Range Host) {
  const Writer Next{R.Work, Host, R.Work->Submitted};
  const auto Last = std::ranges::find(M.Writers, R.Work, &Writer::Work);
  if (Last == M.Writers.end())
    M.Writers.push_back(Next);
  else if (Last->Position == Next.Position)
    Last->Host = Last->Host.join(Host);
  else
    *Last = Next;
}

/// Programs download a kernel's output on another queue, and forget to wait.
/// A writer's range may be wider than what it writes, so this holds back where
/// a wait could stall a correct pipeline.
void Mover::orderAfterWriters(Region &R, const Mapping &M, Range Host) {
  const bool HasOwnWriter =
      std::ranges::any_of(M.Writers, [&](const Writer &W) {
        return W.Work == R.Work && W.Host.overlaps(Host);
      });
  for (const Writer &W : M.Writers) {
    if (W.Position < std::max(W.Work->Completed, W.Work->Awaited))
      continue;
    if (Host.contains(W.Host) ||
        (Host.overlaps(W.Host) && W.Host != M.Host && !HasOwnWriter))
      Dev.orderAfter(*R.Work, *W.Work);
  }
}

bool Mover::handOver(Region &R, Mapping &M, const Cargo &Load) {
  const Range Host = Range::at(Load.Host, Load.Bytes);
  const Range OnDevice = Range::at(Load.OnDevice, Load.Bytes);
  const bool IsUpload = Load.Way == Direction::Upload;
  if (!M.Attachments.empty() || M.Baseline || Load.BypassesQueue ||
      (!IsUpload && isConstant(Load.Host)))
    return false;
  if (Joined.takes(M)) {
    Joined.copy(M, Load);
  } else {
    catchUp(R, OnDevice);
    if (IsUpload ? !Uploads.mayHold(R, M, Host) : !Slices.download(R, M, Load))
      return false;
    if (IsUpload)
      Uploads.hold(R, M, Load);
  }
  if (IsUpload)
    noteUpload(R, M, Host, R.IsSync && !Dev.mayWriteHost(Host));
  R.TouchesHost = true;
  return true;
}

void Mover::transfer(Region &R, Mapping &M, Direction Way, Address Start,
                     const Box &Shape, const char *Name) {
  if (Way == Direction::Upload)
    Swaps.beforeWrite(M, R.Work);
  else
    Swaps.beforeRead(M, R.Work);
  if (Way == Direction::Download && Shape.span() == Shape.Width)
    orderAfterWriters(R, M, Range::at(Start, Shape.Width));
  const Cargo Load{Way,
                   Name,
                   Start,
                   M.toDevice(Start),
                   Shape.volume(),
                   M.isPinned() ? abi::FromPinned : 0U,
                   M.Kind == Mapping::Storage::HostVisible};
  if (Shape.span() == Shape.Width && handOver(R, M, Load))
    return;
  catchUp(R, Range::at(Load.OnDevice, Shape.span()));
  const WorkSpan Copying(Dev, R, Load);
  if (Shape.Rows > 1 && M.Attachments.empty() &&
      M.Kind != Mapping::Storage::HostVisible) {
    if (Way == Direction::Upload) {
      M.Uploaded = M.Uploaded.join(Range::at(Start, Shape.span()));
      Shadows::forget(M, Range::at(Start, Shape.span()));
      R.HasPublished = true;
    }
    R.TouchesHost = true;
    if (Way == Direction::Upload || !isConstant(Start))
      Dev.copy(*R.Work, Way, M.toDevice(Start), Start, Shape);
    return;
  }
  const auto Move = [&](Range Piece) {
    if (Piece.empty())
      return;
    if (Way == Direction::Upload)
      upload(R, M, Piece);
    else
      download(R, M, Piece);
  };
  Shape.forEachRow([&](uint64_t Offset) {
    Range Left = Range::at(Start + Offset, Shape.Width);
    for (auto It = M.Attachments.upper_bound(Left.Begin - sizeof(void *));
         It != M.Attachments.end() && It->first < Left.End; ++It) {
      Move({Left.Begin, It->first});
      Left.Begin = It->first + sizeof(void *);
    }
    Move(Left);
  });
}

void Mover::pinIfAsked(Mapping &M) {
  if (M.isPinned() || M.Host.size() < abi::LeastPinnedBytes ||
      !(allTargets() & abi::TargetPinned) ||
      !settings().allows(Overlap::Pinning) || isConstant(M.Host.Begin))
    return;
  Dev.pin(M.Host);
  M.IsPinned = true;
}

} // namespace gangway::runtime
