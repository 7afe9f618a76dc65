#include "runtime/devices/nvidia/MemoryPool.h"

namespace gangway::runtime {
namespace {

/// The driver rounds allocations up to this.
constexpr uint64_t PageBytes = 2 * MiB;
/// A larger chunk holds one block, or a small block could keep it from being
/// returned.
constexpr uint64_t MostShared = 32 * MiB;

bool wastesLittle(uint64_t Needed, uint64_t Given) {
  return Given - Needed <= Given / 16;
}

bool dividesWell(uint64_t Block, uint64_t Chunk) {
  return wastesLittle(Chunk / Block * Block, Chunk);
}

} // namespace

uint64_t MemoryPool::chunkFor(uint64_t Bytes) {
  Bytes = roundUp(Bytes, DeviceAlignment);
  // Room for so many blocks of this size that the rounding hardly counts.
  for (uint64_t Chunk = PageBytes; Chunk <= MostShared; Chunk += PageBytes)
    if (dividesWell(Bytes, Chunk))
      return Chunk;
  return roundUp(Bytes, PageBytes);
}

Address MemoryPool::claim(BlockMap::iterator It, uint64_t Bytes) {
  auto &[Start, B] = *It;
  Bytes = roundUp(Bytes, Unit);
  if (B.Chunk.size() <= MostShared && B.Bytes > Bytes) {
    Blocks.emplace_hint(std::next(It), Start + Bytes,
                        Block{B.Bytes - Bytes, B.Chunk, true});
    Free.emplace(B.Bytes - Bytes, Start + Bytes);
    B.Bytes = Bytes;
  }
  B.IsFree = false;
  Used += B.Bytes;
  return Start;
}

Address MemoryPool::take(uint64_t Bytes) {
  Bytes = roundUp(Bytes, Unit);
  for (auto Best = Free.lower_bound({Bytes, 0}); Best != Free.end(); ++Best) {
    const auto [Size, Start] = *Best;
    if (Size > MostShared && !wastesLittle(Bytes, Size))
      return 0;
    const auto It = Blocks.find(Start);
    // An unused chunk that fits badly is better left free, to be trimmed.
    if (It->second.Chunk.size() == Size && !dividesWell(Bytes, Size) &&
        Size != chunkFor(Bytes))
      continue;
    Free.erase(Best);
    return claim(It, Bytes);
  }
  return 0;
}

Address MemoryPool::grow(uint64_t Bytes) {
  uint64_t Size = chunkFor(Bytes);
  Address Start = Obtain(Size);
  if (!Start && Size > roundUp(Bytes, PageBytes)) {
    Size = roundUp(Bytes, PageBytes);
    Start = Obtain(Size);
  }
  if (!Start)
    return 0;
  Held += Size;
  return claim(
      Blocks.emplace(Start, Block{Size, Range::at(Start, Size), true}).first,
      Bytes);
}

void MemoryPool::mergeWithNext(BlockMap::iterator It) {
  const auto Next = std::next(It);
  if (Next == Blocks.end() || !It->second.IsFree || !Next->second.IsFree ||
      It->second.Chunk != Next->second.Chunk)
    return;
  Free.erase({It->second.Bytes, It->first});
  Free.erase({Next->second.Bytes, Next->first});
  It->second.Bytes += Next->second.Bytes;
  Blocks.erase(Next);
  Free.emplace(It->second.Bytes, It->first);
}

void MemoryPool::give(Address Start) {
  const auto It = Blocks.find(Start);
  It->second.IsFree = true;
  Used -= It->second.Bytes;
  Free.emplace(It->second.Bytes, Start);
  mergeWithNext(It);
  if (It != Blocks.begin())
    mergeWithNext(std::prev(It));
}

void MemoryPool::trim(uint64_t Bytes) {
  for (auto It = Free.lower_bound({PageBytes, 0});
       It != Free.end() && Held > Bytes;) {
    const auto [Size, Start] = *It;
    if (Blocks.at(Start).Chunk.size() != Size) {
      ++It;
      continue;
    }
    Return(Start);
    Held -= Size;
    Blocks.erase(Start);
    It = Free.erase(It);
  }
}

Range MemoryPool::blockAt(Address A) const {
  const auto After = Blocks.upper_bound(A);
  if (After == Blocks.begin())
    return {};
  const auto &[Start, Own] = *std::prev(After);
  const Range Whole = Range::at(Start, Own.Bytes);
  return !Own.IsFree && Whole.contains(A) ? Whole : Range();
}

bool MemoryPool::holds(Address A) const {
  const auto After = Blocks.upper_bound(A);
  return After != Blocks.begin() && std::prev(After)->second.Chunk.contains(A);
}

} // namespace gangway::runtime
