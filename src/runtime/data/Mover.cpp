#include "runtime/data/Mover.h"

#include "runtime/Modules.h"
#include "runtime/Process.h"
#include "runtime/Settings.h"
#include "runtime/events/Events.h"
#include "runtime/events/Observer.h"

#include <cstring>

namespace gangway::runtime {
namespace {

constexpr uint64_t MostShadowed = 4 * KiB;
constexpr uint64_t LeastPinned = 256 * KiB;

char *shadowOf(Mapping &M, Address Host) {
  return M.Shadow.data() + (Host - M.Host.Begin);
}

/// A clause may copy a constant out, which a kernel cannot have changed.
bool isConstant(Address Host) {
  return !isOnThisStack(Host) && !constantsAt(Host).empty();
}

} // namespace

bool Mover::canShadow(const Mapping &M) {
  return M.Host.size() <= MostShadowed && !M.HasEscaped &&
         M.Kind == Mapping::Storage::Allocated && !Observing;
}

void *Mover::hostVisible(Region &R, const Mapping &M, Address Host) {
  if (M.MadeIn != R.Batch)
    Dev.wait(*R.Work, nullptr);
  return toPointer(M.toDevice(Host));
}

void Mover::readDevice(Region &R, Range OnDevice, void *To) {
  Dev.copy(*R.Work, Direction::Download, OnDevice.Begin, toAddress(To),
           {.Width = OnDevice.size()});
  Dev.wait(*R.Work, nullptr);
}

void Mover::read(Region &R, Mapping &M, Range Host, void *To) {
  Swaps.beforeRead(M, R.Work);
  if (M.Kind == Mapping::Storage::HostVisible) {
    std::memcpy(To, hostVisible(R, M, Host.Begin), Host.size());
    return;
  }
  if (!canShadow(M)) {
    readDevice(R, Range::at(M.toDevice(Host.Begin), Host.size()), To);
    return;
  }
  if (!hasShadow(M)) {
    // Another queue that is still at work may be writing other bytes of it.
    Dev.wait(*R.Work, nullptr);
    if (Dev.isIdle())
      M.ShadowEpoch = Epoch;
    M.Shadow.resize(M.Host.size());
    readDevice(R, Range::at(M.OnDevice, M.Host.size()), M.Shadow.data());
  }
  std::memcpy(To, shadowOf(M, Host.Begin), Host.size());
}

void Mover::write(Region &R, Mapping &M, Range Host, const void *From) {
  Swaps.beforeWrite(M, R.Work);
  if (M.Kind == Mapping::Storage::HostVisible) {
    std::memcpy(hostVisible(R, M, Host.Begin), From, Host.size());
    return;
  }
  if (canShadow(M) && Host == M.Host) {
    M.Shadow.resize(M.Host.size());
    M.ShadowEpoch = Epoch;
  }
  if (hasShadow(M))
    std::memcpy(shadowOf(M, Host.Begin), From, Host.size());
  Dev.write(*R.Work, M.toDevice(Host.Begin), From, Host.size());
  R.HasPublished = true;
}

void Mover::zero(Region &R, Mapping &M) {
  if (M.Kind == Mapping::Storage::HostVisible) {
    std::memset(hostVisible(R, M, M.Host.Begin), 0, M.Host.size());
    return;
  }
  dropShadow(M);
  Dev.zero(*R.Work, M.OnDevice, M.Host.size());
  R.HasPublished = true;
}

/// A program may count on an `async` upload of pageable memory having read it.
void Mover::finishUpload(Region &R, const Mapping &M) {
  if (M.IsPinnedUnasked && !R.IsSync)
    Dev.wait(*R.Work, nullptr);
}

void Mover::upload(Region &R, Mapping &M, Range Host) {
  if (M.Kind == Mapping::Storage::HostVisible ||
      (canShadow(M) && !Dev.mayWriteHost(Host))) {
    write(R, M, Host, toPointer(Host.Begin));
    return;
  }
  dropShadow(M);
  R.TouchesHost = true;
  Dev.copy(*R.Work, Direction::Upload, M.toDevice(Host.Begin), Host.Begin,
           {.Width = Host.size()});
  finishUpload(R, M);
  R.HasPublished = true;
}

void Mover::download(Region &R, Mapping &M, Range Host) {
  void *To = toPointer(Host.Begin);
  R.TouchesHost = true;
  if (M.Kind == Mapping::Storage::HostVisible) {
    read(R, M, Host, To);
  } else if (R.IsSync && hasShadow(M)) {
    if (std::memcmp(To, shadowOf(M, Host.Begin), Host.size()) != 0)
      read(R, M, Host, To);
  } else if (!isConstant(Host.Begin) && !Slices.download(R, M, Host)) {
    Dev.copy(*R.Work, Direction::Download, M.toDevice(Host.Begin), Host.Begin,
             {.Width = Host.size()});
  }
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

void Mover::transfer(Region &R, Mapping &M, Direction Way, Address Start,
                     const Box &Shape, const char *Name) {
  if (Way == Direction::Upload)
    Swaps.beforeWrite(M, R.Work);
  else
    Swaps.beforeRead(M, R.Work);
  if (Shape.span() == Shape.Width)
    pinIfRepeated(M, Shape.Width);
  if (Way == Direction::Download && Shape.span() == Shape.Width)
    orderAfterWriters(R, M, Range::at(Start, Shape.Width));
  const WorkSpan Copying(Dev, R,
                         {Way, Name, Start, M.toDevice(Start), Shape.volume(),
                          M.IsPinned ? abi::FromPinned : 0U,
                          M.Kind == Mapping::Storage::HostVisible});
  if (Shape.Rows > 1 && M.Attachments.empty() &&
      M.Kind != Mapping::Storage::HostVisible) {
    if (Way == Direction::Upload)
      dropShadow(M);
    R.TouchesHost = true;
    Dev.copy(*R.Work, Way, M.toDevice(Start), Start, Shape);
    if (Way == Direction::Upload)
      finishUpload(R, M);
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
  if (M.IsPinned || M.Host.size() < LeastPinned ||
      !(allTargets() & abi::TargetPinned) || isConstant(M.Host.Begin))
    return;
  Dev.pin(M.Host, /*IsAsked=*/true);
  M.IsPinned = true;
}

/// Pinning costs about what three copies from pinned memory save.
void Mover::pinIfRepeated(Mapping &M, uint64_t Bytes) {
  const uint64_t Enough = 3 * M.Host.size();
  if (M.IsPinned || Bytes < LeastPinned || M.PagedBytes > Enough)
    return;
  M.PagedBytes += Bytes;
  if (M.PagedBytes > Enough && M.isReferenced() &&
      settings().allows(Overlap::Pinning) && !isConstant(M.Host.Begin))
    M.IsPinned = M.IsPinnedUnasked = Dev.pin(M.Host, /*IsAsked=*/false);
}

} // namespace gangway::runtime
