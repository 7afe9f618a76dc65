#include "runtime/managed/ManagedHeap.h"

#include "runtime/Errors.h"
#include "runtime/Process.h"
#include "runtime/Selection.h"
#include "runtime/Settings.h"
#include "runtime/devices/nvidia/ManagedChunks.h"
#include "runtime/devices/nvidia/MemoryPool.h"
#include "runtime/managed/Frames.h"
#include "runtime/managed/Slabs.h"

#include <cinttypes>
#include <sys/mman.h>
#include <utility>

namespace gangway::runtime {
namespace {

constinit Frames ManagedFrames;

class Heap {
public:
  /// Never destroyed, since the program's destructors free memory.
  static Heap &get() {
    static Heap &Only = *new Heap;
    return Only;
  }

  Address allocate(uint64_t Bytes, uint64_t Alignment);
  ManagedBlock *find(Address A);
  void release(ManagedBlock &Block);

private:
  struct Chunk {
    Range Obtained;
    Range Used;
  };

  Heap() { ManagedFrames.open(); }

  Range obtain(uint64_t Bytes) const;
  void giveBack(Range Obtained) const;
  static Address obtainChunk(uint64_t Bytes);
  static void returnChunk(Address Start);
  Address takeFrom(MemoryPool &Pool, uint64_t Bytes);
  Address takeTiny(uint64_t Bytes);
  Address takeBlock(uint64_t Bytes, uint64_t Alignment);

  const bool IsGpu = servingType(acc_device_default) == acc_device_nvidia;
  std::mutex Mutex;
  /// Apart, so that the host's use of small objects takes no array from the
  /// GPU.
  MemoryPool Small{obtainChunk, returnChunk, Slabs::Unit};
  MemoryPool Paged{obtainChunk, returnChunk};
  Slabs Tiny;
  std::map<Address, Chunk> Chunks;
  /// Those that are not in a slab.
  std::map<Address, ManagedBlock> Blocks;
  bool HasWarned = false;
};

Range Heap::obtain(uint64_t Bytes) const {
  const uint64_t Emulated =
      settings().EmulatedMemory ? settings().EmulatedMemory : hostMemory();
  if (!IsGpu && Small.held() + Paged.held() + Bytes > Emulated)
    return {};
  const Address Start =
      IsGpu ? obtainManagedChunk(currentNumber(acc_device_nvidia), Bytes)
            : mapPages(Bytes);
  return Start ? Range::at(Start, Bytes) : Range();
}

void Heap::giveBack(Range Obtained) const {
  if (IsGpu)
    returnManagedChunk(Obtained);
  else
    munmap(toPointer(Obtained.Begin), Obtained.size());
}

Address Heap::obtainChunk(uint64_t Bytes) {
  Heap &H = get();
  Range Obtained = H.obtain(Bytes);
  if (Obtained.Begin % Frames::Bytes != 0) {
    H.giveBack(Obtained);
    Obtained = H.obtain(Bytes + Frames::Bytes);
  }
  if (Obtained.empty())
    return 0;
  const Range Used = Range::at(roundUp(Obtained.Begin, Frames::Bytes), Bytes);
  ManagedFrames.mark(Used, true);
  H.Chunks.emplace(Used.Begin, Chunk{Obtained, Used});
  return Used.Begin;
}

void Heap::returnChunk(Address Start) {
  const Chunk Gone = get().Chunks.extract(Start).mapped();
  ManagedFrames.mark(Gone.Used, false);
  get().giveBack(Gone.Obtained);
}

Address Heap::takeFrom(MemoryPool &Pool, uint64_t Bytes) {
  if (const Address Start = Pool.take(Bytes))
    return Start;
  Pool.trimIdle();
  if (const Address Start = Pool.grow(Bytes))
    return Start;
  Small.trim(0);
  Paged.trim(0);
  return Pool.grow(Bytes);
}

Address Heap::takeTiny(uint64_t Bytes) {
  if (const Address Start = Tiny.take(Bytes))
    return Start;
  if (const Address Slab = takeFrom(Small, Slabs::SlabBytes))
    Tiny.addSlab(Slab, Bytes);
  return Tiny.take(Bytes);
}

Address Heap::takeBlock(uint64_t Bytes, uint64_t Alignment) {
  const bool IsSmall = Bytes < LeastPagedBytes;
  const uint64_t Given = IsSmall ? Slabs::Unit : DeviceAlignment;
  const Address Start = takeFrom(IsSmall ? Small : Paged,
                                 Bytes + (Alignment > Given ? Alignment : 0));
  if (!Start)
    return 0;
  const Address Begin = roundUp(Start, Alignment);
  ManagedBlock &Block = Blocks[Begin];
  Block.Bytes = Range::at(Begin, Bytes);
  Block.Start = Start;
  return Begin;
}

Address Heap::allocate(uint64_t Bytes, uint64_t Alignment) {
  const bool IsTiny = Bytes <= Slabs::MostBytes && Alignment <= Slabs::Unit;
  const std::lock_guard Guard(Mutex);
  const Address Begin = IsTiny ? takeTiny(Bytes) : takeBlock(Bytes, Alignment);
  if (!Begin && !std::exchange(HasWarned, true))
    warn(nullptr,
         format("the device has no room for %" PRIu64
                " more bytes of managed memory; what does not fit is host "
                "memory, which needs data clauses",
                Bytes));
  return Begin;
}

ManagedBlock *Heap::find(Address A) {
  const std::lock_guard Guard(Mutex);
  ManagedBlock *Block = Tiny.find(A);
  if (!Block) {
    const auto After = Blocks.upper_bound(A);
    if (After == Blocks.begin())
      return nullptr;
    Block = &std::prev(After)->second;
  }
  return A == Block->Bytes.Begin || Block->Bytes.contains(A) ? Block : nullptr;
}

void Heap::release(ManagedBlock &Block) {
  const Range Bytes = Block.Bytes;
  const std::lock_guard Guard(Mutex);
  if (Tiny.find(Bytes.Begin)) {
    Tiny.give(Block);
    return;
  }
  (Bytes.size() < LeastPagedBytes ? Small : Paged).give(Block.Start);
  Blocks.erase(Bytes.Begin);
}

} // namespace

Address allocateManaged(uint64_t Bytes, uint64_t Alignment) {
  if (hasFailed() || Bytes >= Frames::AddressSpace ||
      Alignment >= Frames::AddressSpace)
    return 0;
  const acc_device_t Type = servingType(acc_device_default);
  if (Type != acc_device_nvidia && Type != acc_device_emulated)
    return 0;
  return Heap::get().allocate(Bytes, Alignment);
}

bool releaseManaged(Address A) {
  if (!isManaged(A))
    return false;
  // The call that failed may hold the locks.
  if (hasFailed())
    return true;
  ManagedBlock *Block = Heap::get().find(A);
  if (!Block || Block->Bytes.Begin != A)
    failToFree(A);
  if (Device *Dev = Block->AsyncUser) {
    Lock Held = Dev->lock();
    Dev->waitAll(&Held);
  }
  Heap::get().release(*Block);
  return true;
}

bool hasManagedHeap() { return ManagedFrames.isOpen(); }

bool isManaged(Address A) { return ManagedFrames.holds(A); }

ManagedBlock *findManaged(Address A) {
  return isManaged(A) ? Heap::get().find(A) : nullptr;
}

} // namespace gangway::runtime
