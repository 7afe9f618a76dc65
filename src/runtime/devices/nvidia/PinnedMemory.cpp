#include "runtime/devices/nvidia/PinnedMemory.h"

#include <unistd.h>
#include <utility>

namespace gangway::runtime {
namespace {

using cuda::Api;

constexpr uint64_t PageBytes = 4 * KiB;

Range pagesOf(Range R) {
  return {R.Begin - (R.Begin % PageBytes), roundUp(R.End, PageBytes)};
}

} // namespace

PinnedMemory &PinnedMemory::get() {
  static auto &Only = *new PinnedMemory;
  return Only;
}

PinnedMemory::PinnedMemory()
    : Watch([this] {
        const std::lock_guard Guard(Mutex);
        dropLost();
      }) {}

void PinnedMemory::addUser(cuda::Context User) {
  const std::lock_guard Guard(Mutex);
  Users.push_back(User);
  if (Opener.exchange(getpid()) == 0)
    for (const Range Early : Requests)
      lockRest(Early);
}

/// A forked child may not call CUDA, and its parent's threads may hold the
/// lock.
bool PinnedMemory::isInherited() const {
  return Opener != 0 && Opener != getpid();
}

void PinnedMemory::lockRange(Range Host) {
  if (Host.empty() || cuda::memoryTypeAt(Host.Begin) != 0)
    return;
  // Where the system cannot watch, the program must keep its mapped memory.
  Watch.watch(pagesOf(Host));
  if (Api.MemHostRegister(toPointer(Host.Begin), Host.size(),
                          cuda::HostPortable) == cuda::Success)
    Pins.emplace(Host.End, Pin{Host, cuda::currentContext()});
  else
    Watch.forget(pagesOf(Host));
}

/// The driver's errors are ignored. A context that the program has destroyed
/// took its locks with it, and the next wait reports a kernel's fault.
template <typename Test>
void PinnedMemory::unlockIf(Range Host, Test IsUnwanted) {
  bool HasWaited = false;
  for (auto It = Pins.upper_bound(Host.Begin);
       It != Pins.end() && It->second.Bytes.Begin < Host.End;) {
    auto [Bytes, Owner] = It->second;
    if (!IsUnwanted(Bytes)) {
      ++It;
      continue;
    }
    // Any GPU may be copying these bytes, even one that made no request.
    if (!std::exchange(HasWaited, true))
      for (cuda::Context User : Users)
        cuda::awaitContext(User);
    const cuda::ScopedContext Current(Owner);
    Api.MemHostUnregister(toPointer(Bytes.Begin));
    Watch.forget(pagesOf(Bytes));
    It = Pins.erase(It);
  }
}

void PinnedMemory::dropLost() {
  for (const Range Pages : Watch.findLost())
    unlockIf(Pages, [](Range) { return true; });
}

/// Locks the pages of the range that are not locked yet.
void PinnedMemory::lockRest(Range Host) {
  while (!Host.empty()) {
    const auto Next = Pins.upper_bound(pagesOf(Host).Begin);
    const Range Taken = Next == Pins.end() ? Range{Host.End, Host.End}
                                           : pagesOf(Next->second.Bytes);
    lockRange({Host.Begin, std::min(Host.End, Taken.Begin)});
    Host.Begin = Taken.End;
  }
}

void PinnedMemory::pin(Range Host) {
  const std::lock_guard Guard(Mutex);
  dropLost();
  Requests.push_back(Host);
  lockRest(Host);
}

void PinnedMemory::pinForGood(Range Host) {
  if (isInherited())
    return;
  const std::lock_guard Guard(Mutex);
  Requests.push_back(Host);
  if (Users.empty())
    return;
  const cuda::ScopedContext Current(Users.front());
  dropLost();
  lockRest(Host);
}

void PinnedMemory::awaitCopies() {
  if (isInherited())
    return;
  const std::shared_lock Guard(Mutex);
  for (cuda::Context User : Users)
    cuda::awaitContext(User);
}

void PinnedMemory::unpin(Range Host) {
  if (isInherited())
    return;
  const std::lock_guard Guard(Mutex);
  if (const auto Own = std::ranges::find(Requests, Host); Own != Requests.end())
    Requests.erase(Own);
  unlockIf(Host, [&](Range Bytes) {
    return std::ranges::none_of(
        Requests, [&](Range Wanted) { return Wanted.overlaps(Bytes); });
  });
}

std::shared_lock<std::shared_mutex> PinnedMemory::hold() {
  std::shared_lock Held(Mutex);
  if (Watch.findLost().empty())
    return Held;
  // The watch's own thread may not have got to it yet.
  Held.unlock();
  {
    const std::lock_guard Guard(Mutex);
    dropLost();
  }
  Held.lock();
  return Held;
}

Address PinnedMemory::endOfPiece(Range Host) const {
  const auto Next = Pins.upper_bound(pagesOf(Host).Begin);
  if (Next == Pins.end())
    return Host.End;
  const Range Bytes = Next->second.Bytes;
  for (const Address Edge :
       {pagesOf(Bytes).Begin, Bytes.Begin, Bytes.End, pagesOf(Bytes).End})
    if (Edge > Host.Begin)
      return std::min(Edge, Host.End);
  return Host.End;
}

} // namespace gangway::runtime
