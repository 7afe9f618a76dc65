/// A GPU's memory, and the copies to, from and within it.
#include "runtime/devices/nvidia/Gpu.h"
#include "runtime/devices/nvidia/ManagedChunks.h"
#include "runtime/managed/PinnedHeap.h"

#include <utility>

namespace gangway::runtime {
namespace {

/// The pool may hold a tenth more than the peak that was mapped, and this.
constexpr uint64_t PoolSlack = 56 * MiB;
/// Of that, scratch memory may take a twentieth of the peak, and this.
constexpr uint64_t ScratchSlack = 32 * MiB;
/// What a launch may have even if other queues hold the rest.
constexpr uint64_t LeastScratch = 1 * MiB;

} // namespace

using cuda::Api;
using cuda::check;
using cuda::checkCleanUp;

Address Gpu::obtainDeviceMemory(uint64_t Bytes) {
  Address Chunk = 0;
  const cuda::Result Code = Api.MemAlloc(&Chunk, Bytes);
  if (Code == cuda::OutOfMemory)
    return 0;
  check(Code, "allocate GPU memory");
  return Chunk;
}

/// With unified addressing, it has the same address on the GPU.
Address Gpu::obtainMappedMemory(uint64_t Bytes) {
  void *Chunk = nullptr;
  check(
      Api.MemHostAlloc(&Chunk, Bytes, cuda::HostPortable | cuda::HostDeviceMap),
      "allocate pinned memory");
  return toAddress(Chunk);
}

void Gpu::returnDeviceMemory(Address Chunk) {
  checkCleanUp(Api.MemFree(Chunk), "free GPU memory");
}

void Gpu::returnMappedMemory(Address Chunk) {
  checkCleanUp(Api.MemFreeHost(toPointer(Chunk)), "free pinned memory");
}

Address Gpu::obtain(uint64_t Bytes) {
  if (const Address Block = Memory.take(Bytes))
    return Block;
  const uint64_t Limit = PeakMapped + (PeakMapped / 10) + PoolSlack;
  const uint64_t Room = Limit - std::min(Limit, MemoryPool::chunkFor(Bytes));
  for (Queue *Q : queues()) {
    if (streamOf(*Q).Releases.empty())
      continue;
    if (Memory.held() > Room)
      wait(*Q, nullptr);
    else
      poll(*Q);
    if (const Address Block = Memory.take(Bytes))
      return Block;
  }
  Memory.trim(Room);
  if (const Address Block = Memory.grow(Bytes))
    return Block;
  waitAll(nullptr);
  trim();
  const Address Block = Memory.take(Bytes);
  return Block ? Block : Memory.grow(Bytes);
}

Address Gpu::allocate(uint64_t Bytes, uint64_t Offset) {
  if (Bytes > Capacity)
    return 0;
  const uint64_t EarlierPeak = PeakMapped;
  PeakMapped = std::max(PeakMapped, Mapped + Bytes);
  const Address Block = obtain(Offset + Bytes);
  if (!Block) {
    PeakMapped = EarlierPeak;
    return 0;
  }
  Requests.insert(Block, Bytes);
  Mapped += Bytes;
  noteMappedBytes(Memory.held());
  return Block + Offset;
}

void Gpu::releaseBlock(Queue &Q, Address Block) {
  // Work that the program put on the stream is not counted.
  if (Q.IsExposed)
    ++Q.Submitted;
  streamOf(Q).Releases.emplace_back(Q.Submitted, Block);
  complete(Q, Q.Completed);
}

void Gpu::release(Queue &Q, Address Allocation) {
  const Address Block = Allocation - (Allocation % DeviceAlignment);
  Mapped -= Requests.erase(Block).value_or(0);
  releaseBlock(Q, Block);
}

void Gpu::trim() {
  if (wasReset())
    return;
  Locals.release();
  if (!Spare.empty())
    Book.giveUpSpares();
  releaseSpare();
  for (Queue *Q : queues())
    if (const Range Scratch = std::exchange(streamOf(*Q).Scratch, {});
        !Scratch.empty())
      Memory.give(Scratch.Begin);
  Memory.trim(0);
  noteMappedBytes(Memory.held());
}

uint64_t Gpu::scratchAllowance(const Queue &Q) const {
  uint64_t Left = ScratchSlack + (PeakMapped / 20);
  for (Queue *Other : queues())
    if (Other != &Q)
      Left -= std::min(Left, streamOf(*Other).Scratch.size());
  return std::max(Left, LeastScratch);
}

Address Gpu::scratchFor(Queue &Q, uint64_t Bytes) {
  Range &Scratch = streamOf(Q).Scratch;
  if (Scratch.size() >= Bytes)
    return Scratch.Begin;
  if (!Scratch.empty())
    releaseBlock(Q, std::exchange(Scratch, {}).Begin);
  // Enough for most reductions, so that it seldom grows.
  Bytes = std::max(Bytes, 64 * KiB);
  const Address Block = Bytes <= Capacity ? obtain(Bytes) : 0;
  if (Block) {
    Scratch = Range::at(Block, Bytes);
    zero(Q, Block, abi::ScratchHeaderBytes);
  }
  return Block;
}

Address Gpu::allocateHostVisible(uint64_t Bytes) {
  const Address Block = Slots.take(Bytes);
  return Block ? Block : Slots.grow(Bytes);
}

bool Gpu::isDeviceAddress(Address A) {
  return Memory.holds(A) || Slots.holds(A) ||
         cuda::memoryTypeAt(A) == cuda::DeviceMemory;
}

uint64_t Gpu::freeMemory() {
  size_t Free = 0;
  size_t Total = 0;
  check(Api.MemGetInfo(&Free, &Total), "query the GPU");
  return Free + Memory.unused();
}

void Gpu::copy(Queue &Q, Direction Way, Address OnDevice, Address OnHost,
               const Box &Shape) {
  if (Q.Id >= 0 || Q.Id == abi::AsyncNoValue)
    noteQueuedCopy(Range::at(OnHost, Shape.onHost().span()));
  Bus->copy(submit(Q), Way, OnDevice, OnHost, Shape);
  if (Way == Direction::Download)
    Q.markHostWrite(Range::at(OnHost, Shape.onHost().span()));
  giveBackManagedMemory(Q);
}

void Gpu::write(Queue &Q, Address To, const void *From, uint64_t Bytes) {
  if (Bytes <= Transfers::MostWritten) {
    Bus->write(submit(Q), To, From, Bytes);
    giveBackManagedMemory(Q);
    return;
  }
  copy(Q, Direction::Upload, To, toAddress(From), {.Width = Bytes});
  wait(Q, nullptr);
}

void Gpu::copyWithin(Queue &Q, Address To, Address From, uint64_t Bytes) {
  check(Api.CopyWithin(To, From, Bytes, submit(Q)), "copy on the GPU");
  giveBackManagedMemory(Q);
}

void Gpu::copyBoxWithin(Queue &Q, Direction Way, Address OnDevice,
                        Address Other, const Box &Shape) {
  if (Shape.volume() == Shape.Width ||
      !Bus->copyBox(submit(Q), Way, OnDevice, Other, Shape, cuda::DeviceMemory))
    Device::copyBoxWithin(Q, Way, OnDevice, Other, Shape);
  giveBackManagedMemory(Q);
}

void Gpu::zero(Queue &Q, Address To, uint64_t Bytes) {
  check(Api.Fill(To, 0, Bytes, submit(Q)), "clear GPU memory");
  giveBackManagedMemory(Q);
}

/// With unified addressing the usual copy also goes between GPUs. If they
/// cannot reach each other, the driver stages it, still in the stream's order.
bool Gpu::copyToPeer(Queue &Q, Device &Peer, Address To, Address From,
                     uint64_t Bytes) {
  if (Api.CtxEnablePeerAccess && std::ranges::count(Peers, &Peer) == 0) {
    // It fails if there is no link, or if the program has already asked.
    Api.CtxEnablePeerAccess(static_cast<Gpu &>(Peer).Context, 0);
    Peers.push_back(&Peer);
  }
  if (To != From)
    copyWithin(Q, To, From, Bytes);
  return true;
}

void Gpu::pin(Range Host) { PinnedMemory::get().pin(Host); }

void Gpu::unpin(Range Host) { PinnedMemory::get().unpin(Host); }

void Gpu::prefetch(Queue &Q, Range Managed) {
  if (IsConcurrent)
    check(Api.MemPrefetch(Managed.Begin, Managed.size(), Handle, submit(Q)),
          "prefetch managed memory");
}

} // namespace gangway::runtime
