#include "runtime/managed/PinnedHeap.h"

#include "runtime/Errors.h"
#include "runtime/Launcher.h"
#include "runtime/Process.h"
#include "runtime/Settings.h"
#include "runtime/devices/nvidia/MemoryPool.h"
#include "runtime/devices/nvidia/PinnedMemory.h"
#include "runtime/managed/Frames.h"

#include <cinttypes>
#include <fstream>
#include <pthread.h>
#include <sys/mman.h>
#include <utility>

namespace gangway::runtime {
namespace {

/// A batch system limits it with a control group, and kills a job that takes
/// more.
uint64_t memoryOfJob() {
  uint64_t Least = hostMemory();
  std::ifstream Groups("/proc/self/cgroup");
  for (std::string Line; std::getline(Groups, Line);)
    for (std::string Group = Line.starts_with("0::") ? Line.substr(3) : "";
         !Group.empty(); Group.erase(Group.rfind('/')))
      if (uint64_t Limit = 0;
          std::ifstream("/sys/fs/cgroup" + Group + "/memory.max") >> Limit)
        Least = std::min(Least, Limit);
  return Least;
}

/// Programs often declare far larger arrays than they use, and pinning takes
/// memory for every page.
constexpr uint64_t MostStaticBytes = 4096 * MiB;

constinit Frames PinnedFrames;

bool mayPin() {
  const acc_device_t Type = settings().DeviceType;
  return !hasFailed() && Type != acc_device_host &&
         Type != acc_device_multicore && settings().allows(Overlap::Pinning);
}

class Heap {
public:
  struct Block {
    Range Bytes;
    /// What the pool gave, before aligning.
    Address Start = 0;
    bool HasQueuedCopy = false;
  };

  /// Never destroyed, since the program's destructors free memory.
  static Heap &get() {
    static Heap &Only = *new Heap;
    return Only;
  }

  Address allocate(uint64_t Bytes, uint64_t Alignment);
  Block *find(Address A);
  void markQueued(Range Host);
  void release(const Block &Gone);
  void addStatic(Range Array);
  void removeStatic(Range Array);
  bool isStatic(Range Host) const;

  /// Guards all else.
  std::mutex Mutex;

private:
  Heap();
  static Address obtainChunk(uint64_t Bytes);
  static void returnChunk(Address Start);
  bool hasRoomFor(uint64_t Bytes) const {
    return Pool.held() + StaticBytes + Bytes <= Budget;
  }

  /// Half of the job's memory, which the ranks on this machine share.
  const uint64_t Budget =
      memoryOfJob() / 2 / (placement() ? placement()->LocalRanks : 1);
  MemoryPool Pool{obtainChunk, returnChunk};
  std::map<Address, uint64_t> Chunks;
  std::map<Address, Block> Blocks;
  std::vector<Range> Statics;
  uint64_t StaticBytes = 0;
  bool HasWarned = false;
};

Heap::Heap() {
  PinnedFrames.open();
  const auto Unlock = [] { get().Mutex.unlock(); };
  pthread_atfork([] { get().Mutex.lock(); }, Unlock, Unlock);
}

Address Heap::obtainChunk(uint64_t Bytes) {
  const Address Pages =
      get().hasRoomFor(Bytes) ? mapPages(Bytes + Frames::Bytes) : 0;
  if (!Pages)
    return 0;
  const Range Chunk = Range::at(roundUp(Pages, Frames::Bytes), Bytes);
  if (Chunk.Begin != Pages)
    munmap(toPointer(Pages), Chunk.Begin - Pages);
  munmap(toPointer(Chunk.End), Pages + Frames::Bytes - Chunk.Begin);
  // Large pages are pinned many times faster.
  madvise(toPointer(Chunk.Begin), Bytes, MADV_HUGEPAGE);
  PinnedMemory::get().pinForGood(Chunk);
  PinnedFrames.mark(Chunk, true);
  get().Chunks.emplace(Chunk.Begin, Bytes);
  return Chunk.Begin;
}

void Heap::returnChunk(Address Start) {
  const Range Chunk = Range::at(Start, get().Chunks.extract(Start).mapped());
  PinnedFrames.mark(Chunk, false);
  PinnedMemory::get().unpin(Chunk);
  munmap(toPointer(Start), Chunk.size());
}

Address Heap::allocate(uint64_t Bytes, uint64_t Alignment) {
  const uint64_t Wanted = Bytes + (Alignment > DeviceAlignment ? Alignment : 0);
  Address Start = Pool.take(Wanted);
  if (!Start) {
    if (!hasRoomFor(MemoryPool::chunkFor(Wanted)))
      Pool.trim(0);
    Start = Pool.grow(Wanted);
  }
  if (!Start) {
    if (!std::exchange(HasWarned, true))
      warn(nullptr,
           format("there is no room for %" PRIu64
                  " more bytes of pinned memory; what does not fit is pinned "
                  "only while it is mapped",
                  Bytes));
    return 0;
  }
  const Address Begin = roundUp(Start, Alignment);
  Blocks[Begin] = {Range::at(Begin, Bytes), Start};
  return Begin;
}

Heap::Block *Heap::find(Address A) {
  const auto After = Blocks.upper_bound(A);
  return After != Blocks.begin() && std::prev(After)->second.Bytes.contains(A)
             ? &std::prev(After)->second
             : nullptr;
}

void Heap::markQueued(Range Host) {
  if (Block *First = find(Host.Begin))
    First->HasQueuedCopy = true;
  for (auto Next = Blocks.lower_bound(Host.Begin);
       Next != Blocks.end() && Next->first < Host.End; ++Next)
    Next->second.HasQueuedCopy = true;
}

void Heap::release(const Block &Gone) {
  Pool.give(Gone.Start);
  Blocks.erase(Address{Gone.Bytes.Begin});
  Pool.trimIdle();
}

bool Heap::isStatic(Range Host) const {
  return std::ranges::any_of(Statics,
                             [&](Range Array) { return Array.contains(Host); });
}

void Heap::addStatic(Range Array) {
  // Each file that names a common block announces it.
  if (isStatic(Array) || !hasRoomFor(Array.size()) ||
      StaticBytes + Array.size() > MostStaticBytes)
    return;
  Statics.push_back(Array);
  StaticBytes += Array.size();
  PinnedMemory::get().pinForGood(Array);
}

void Heap::removeStatic(Range Array) {
  if (std::erase(Statics, Array) == 0)
    return;
  StaticBytes -= Array.size();
  PinnedMemory::get().unpin(Array);
}

} // namespace

Address allocatePinned(uint64_t Bytes, uint64_t Alignment) {
  // What the machine could never give must fail as it does with no flag.
  if (!mayPin() || Bytes > hostMemory() || Alignment > hostMemory())
    return 0;
  const std::lock_guard Guard(Heap::get().Mutex);
  return Heap::get().allocate(Bytes, Alignment);
}

bool releasePinned(Address A) {
  if (!PinnedFrames.holds(A))
    return false;
  // The call that failed may hold the locks.
  if (hasFailed())
    return true;
  Heap &H = Heap::get();
  std::unique_lock Held(H.Mutex);
  const Heap::Block *Block = H.find(A);
  if (!Block || Block->Bytes.Begin != A) {
    Held.unlock();
    failToFree(A);
  }
  if (Block->HasQueuedCopy)
    PinnedMemory::get().awaitCopies();
  H.release(*Block);
  return true;
}

int64_t sizeOfPinned(Address A) {
  if (!PinnedFrames.holds(A))
    return -1;
  const std::lock_guard Guard(Heap::get().Mutex);
  const Heap::Block *Block = Heap::get().find(A);
  return Block ? static_cast<int64_t>(Block->Bytes.size()) : -1;
}

void noteQueuedCopy(Range Host) {
  if (!PinnedFrames.holds(Host.Begin))
    return;
  const std::lock_guard Guard(Heap::get().Mutex);
  Heap::get().markQueued(Host);
}

void pinStatic(Range Array) {
  if (!mayPin())
    return;
  const std::lock_guard Guard(Heap::get().Mutex);
  Heap::get().addStatic(Array);
}

void unpinStatic(Range Array) {
  // At exit nothing is unloaded.
  if (!PinnedFrames.isOpen() || hasFailed() || isExiting())
    return;
  const std::lock_guard Guard(Heap::get().Mutex);
  Heap::get().removeStatic(Array);
}

bool isPinnedForGood(Range Host) {
  if (!PinnedFrames.isOpen())
    return false;
  if (PinnedFrames.holds(Host.Begin))
    return true;
  const std::lock_guard Guard(Heap::get().Mutex);
  return Heap::get().isStatic(Host);
}

} // namespace gangway::runtime
