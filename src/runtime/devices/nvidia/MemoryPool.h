#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_MEMORYPOOL_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_MEMORYPOOL_H

#include "runtime/devices/Device.h"

#include <map>
#include <set>

namespace gangway::runtime {

/// Cuts blocks from chunks of the driver's memory, whose own allocator takes
/// hundreds of microseconds. Blocks are aligned to `Unit`.
class MemoryPool {
public:
  /// `Obtain` returns 0 when there is no memory.
  MemoryPool(Address (*Obtain)(uint64_t Bytes), void (*Return)(Address Chunk),
             uint64_t Unit = DeviceAlignment)
      : Obtain(Obtain), Return(Return), Unit(Unit) {}

  /// From the chunks that it has, or 0.
  Address take(uint64_t Bytes);
  /// From a new chunk, or 0.
  Address grow(uint64_t Bytes);
  void give(Address Start);
  /// Returns unused chunks until it holds at most that much.
  void trim(uint64_t Bytes);
  /// Keeps unused chunks up to the size of those in use, or up to 256 MiB.
  void trimIdle() { trim(Used + std::max(Used, 256 * MiB)); }

  /// The size of the chunk that `grow` would add.
  static uint64_t chunkFor(uint64_t Bytes);
  bool holds(Address A) const;
  /// The block in use that holds the address, or an empty range.
  Range blockAt(Address A) const;
  uint64_t held() const { return Held; }
  uint64_t unused() const { return Held - Used; }

private:
  struct Block {
    uint64_t Bytes;
    Range Chunk;
    bool IsFree;
  };
  using BlockMap = std::map<Address, Block>;

  Address claim(BlockMap::iterator It, uint64_t Bytes);
  void mergeWithNext(BlockMap::iterator It);

  Address (*Obtain)(uint64_t);
  void (*Return)(Address);
  uint64_t Unit;
  BlockMap Blocks;
  /// Sizes and starts.
  std::set<std::pair<uint64_t, Address>> Free;
  uint64_t Held = 0;
  uint64_t Used = 0;
};

} // namespace gangway::runtime

#endif
