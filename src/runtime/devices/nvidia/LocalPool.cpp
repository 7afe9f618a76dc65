#include "runtime/devices/nvidia/LocalPool.h"

#include <utility>

namespace gangway::runtime {
namespace {

using cuda::Api;

constexpr std::array AllParts{abi::CommonPart, abi::ReservePart};
/// What a kernel's first launch is offered, since nothing says what it needs.
/// On an H100 this much takes 0.3 ms to allocate and 2 ms to free, but an
/// allocation beside a running kernel can take 100 ms.
constexpr std::array FirstOffers{8192 * MiB, 1024 * MiB};
/// The driver's unit for large allocations.
constexpr uint64_t Page = 2 * MiB;

std::pair<size_t, size_t> freeAndTotalMemory() {
  std::pair<size_t, size_t> Bytes;
  cuda::check(Api.MemGetInfo(&Bytes.first, &Bytes.second), "query the GPU");
  return Bytes;
}

} // namespace

uint64_t LocalPool::Part::held() const {
  uint64_t Bytes = 0;
  for (const Range Chunk : Chunks)
    Bytes += Chunk.size();
  return Bytes;
}

void LocalPool::Part::release() {
  for (const Range Chunk : std::exchange(Chunks, {}))
    cuda::checkCleanUp(Api.MemFree(Chunk.Begin), "free GPU memory");
}

Range LocalPool::Part::obtain(uint64_t Wanted, uint64_t Least) {
  while (Wanted >= Least) {
    Address Chunk = 0;
    const uint64_t Bytes = roundUp(Wanted, Page);
    if (Api.MemAlloc(&Chunk, Bytes) == cuda::Success)
      return Chunks.emplace_back(Range::at(Chunk, Bytes));
    Wanted = Wanted == Least ? 0 : std::max(Wanted / 2, Least);
  }
  return {};
}

void LocalPool::open(Queue &Q) {
  cuda::check(Api.MemAlloc(&Ledger, sizeof(abi::PoolLedger)),
              "allocate GPU memory for routines' local arrays");
  const Address Host = Owner.allocateHostVisible(sizeof(abi::PoolExchange));
  Exchange =
      new (toPointer(Host)) abi::PoolExchange{{}, 0, sizeof(abi::PoolLedger)};
  Owner.write(Q, Ledger + offsetof(abi::PoolLedger, Host), &Host, sizeof Host);
  MostKept = roundUp(freeAndTotalMemory().second / 8, Page);
}

/// The common part only buys speed, so it leaves most memory to the program.
uint64_t LocalPool::allowance(abi::PoolPart Which) const {
  const uint64_t Free = freeAndTotalMemory().first;
  if (Which == abi::ReservePart)
    return Free;
  const uint64_t Held = Parts[Which].held();
  return std::max((Free + Held) / 3, Held) - Held;
}

void LocalPool::lend(Queue &Q, const Programs::Entry &Kernel,
                     const Extent &Grid, const Extent &Block) {
  if (!Ledger)
    open(Q);
  if (!std::exchange(Kernel.Owner->KnowsPool, true))
    Owner.write(Q, Kernel.PoolSymbol, &Ledger, sizeof Ledger);
  constexpr uint64_t FirstZero = offsetof(abi::PoolLedger, IsGrowing);
  if (const uint64_t Dirty = Exchange->DirtyBytes)
    Owner.zero(Q, Ledger + FirstZero, Dirty - FirstZero);
  Exchange->DirtyBytes = 0;
  Exchange->ResidentGangs = std::min(
      volume(Grid), residentGangs(Owner.gridLimits(), Block, Kernel.Registers));

  const bool IsGuess = Launched.insert(Kernel.Handle).second || !CanAnswer;
  for (const abi::PoolPart Which : AllParts) {
    Part &Own = Parts[Which];
    uint64_t Wanted = std::max(Own.Kept, Own.LastUsed);
    // A guess for the reserve must leave room in case it is too small.
    const uint64_t Share = Which == abi::ReservePart ? 16 : 1;
    if (IsGuess)
      Wanted = std::max(Wanted,
                        std::min(FirstOffers[Which], allowance(Which) / Share));
    if (Own.held() < Wanted) {
      Own.release();
      Own.obtain(Wanted, Page);
    }
    const Range Offer = Own.Chunks.empty() ? Range() : Own.Chunks.front();
    volatile abi::PoolSupply &Supply = Exchange->Supplies[Which];
    Supply.Begin = Offer.Begin;
    Supply.End = Offer.End;
    Supply.Wanted = 0;
    Supply.Used = 0;
  }
}

void LocalPool::answer(abi::PoolPart Which) {
  volatile abi::PoolSupply &Supply = Exchange->Supplies[Which];
  const uint64_t Wanted = Supply.Wanted;
  if (Wanted == 0)
    return;
  const uint64_t Least = Supply.Least;
  Supply.Least = 0;
  const Range Offer =
      Parts[Which].obtain(std::min(Wanted, allowance(Which)), Least);
  Supply.Begin = Offer.Begin;
  Supply.End = Offer.End;
  std::atomic_thread_fence(std::memory_order_seq_cst);
  Supply.Wanted = 0;
}

void LocalPool::serve(Queue &Q, cuda::Stream Stream) {
  for (; Api.StreamQuery(Stream) == cuda::NotReady; CanAnswer = true)
    for (const abi::PoolPart Which : AllParts)
      answer(Which);
  Owner.wait(Q, nullptr);
  for (const abi::PoolPart Which : AllParts) {
    Part &Own = Parts[Which];
    Own.LastUsed = roundUp(Exchange->Supplies[Which].Used, Page);
    Own.Kept = std::max(Own.Kept, std::min(Own.LastUsed, MostKept));
    // The next launch gets one chunk of the size that has been enough.
    if (Own.Chunks.size() > 1 || Own.held() > Own.Kept)
      Own.release();
  }
}

void LocalPool::release() {
  for (Part &Own : Parts) {
    Own.release();
    Own.Kept = Own.LastUsed = 0;
  }
  Launched.clear();
}

} // namespace gangway::runtime
