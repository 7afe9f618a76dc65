#include "tools/profile/collector/Recorder.h"

#include "abi/Watch.h"

#include <algorithm>
#include <atomic>
#include <sys/syscall.h>
#include <unistd.h>

namespace gangway::profile {
namespace {

constinit thread_local Recorder *OwnRecorder = nullptr;
std::atomic<uint32_t> TracksMade;
std::atomic<int64_t> OtherThreads;

} // namespace

Recorder::Recorder()
    : Thread(syscall(SYS_gettid) == getpid() ? 0 : ++OtherThreads) {}

Recorder::~Recorder() {
  Done.close();
  Open.close();
}

Recorder &Recorder::ofThisThread() {
  if (!OwnRecorder)
    OwnRecorder = new Recorder;
  return *OwnRecorder;
}

void Recorder::forget() {
  delete OwnRecorder;
  OwnRecorder = nullptr;
}

uint32_t Recorder::introduce(const TrackKey &Key, Note &N) const {
  const uint32_t Id = TracksMade++;
  N.add("id", Id)
      .add("kind", static_cast<int64_t>(Key.What))
      .add("thread", Thread)
      .add("depth", Key.Depth);
  return Id;
}

std::span<Event> Recorder::openEvents() const {
  Chunk *Stack = Open.current();
  if (!Stack)
    return {};
  return {reinterpret_cast<Event *>(Stack->Data), Stack->Used / sizeof(Event)};
}

unsigned Recorder::countOpen(uint64_t Owner) const {
  return std::ranges::count(openEvents(), Owner, &Event::Bytes);
}

void Recorder::begin(uint32_t Track, uint64_t Owner) {
  if (depth() == Chunk::Room / sizeof(Event)) {
    ++Dropped;
    return;
  }
  // While an event is open, its bytes are its owner.
  const Event E{0, 0, Owner, 0, Track};
  Open.append(&E, sizeof E);
  if (depth() != 0)
    openEvents().back().Start = abi::now();
}

void Recorder::end(uint64_t Owner, uint64_t Bytes) {
  const int64_t End = abi::now();
  if (Dropped != 0) {
    --Dropped;
    return;
  }
  const std::span<Event> Stack = openEvents();
  const auto Found =
      std::ranges::find(Stack.rbegin(), Stack.rend(), Owner, &Event::Bytes);
  if (Found == Stack.rend())
    return;
  const Event E{Found->Start, End, Bytes, 0, Found->Track};
  std::copy(Found.base(), Stack.end(), Found.base() - 1);
  Open.current()->Used -= sizeof(Event);
  add(E);
}

bool Recorder::isRepeat(const TrackKey &Key, const void *Host) {
  constexpr size_t MostRemembered = 1 << 16;
  std::unordered_set<const void *> &Seen = Addresses[Key];
  return Seen.size() < MostRemembered ? !Seen.insert(Host).second
                                      : Seen.contains(Host);
}

} // namespace gangway::profile
