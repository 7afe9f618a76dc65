#include "runtime/mpi/HostMemory.h"

#include "runtime/Errors.h"

#include <bit>
#include <cinttypes>
#include <map>
#include <sys/mman.h>

namespace gangway::runtime::mpi {
namespace {

constexpr uint64_t LeastBlock = 4 * KiB;
/// Past this, the device's own threads copy through pinned buffers.
constexpr uint64_t MostPinnedInAll = 512 * MiB;
/// A larger block is pinned only if a fair part of it is used.
constexpr uint64_t MostAlwaysPinned = 1 * MiB;

struct PinnedBlocks {
  std::mutex Mutex;
  /// By device and size.
  std::map<std::pair<Device *, uint64_t>, std::vector<Address>> Free;
  uint64_t Bytes = 0;
};

PinnedBlocks &pinnedBlocks() {
  static auto &Only = *new PinnedBlocks;
  return Only;
}

/// Only the pages that are touched take memory.
Range reserve(uint64_t Bytes, const abi::Site &Where) {
  const void *Start = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Start == MAP_FAILED)
    fail(&Where, format("out of host memory for staging a device buffer that "
                        "spans %" PRIu64 " bytes",
                        Bytes));
  return Range::at(toAddress(Start), Bytes);
}

} // namespace

HostMemory::HostMemory(Device &For, uint64_t Bytes, uint64_t Used,
                       const abi::Site &Where) {
  if (Bytes <= MostPinnedInAll &&
      Bytes <= std::max(MostAlwaysPinned, 4 * Used)) {
    const uint64_t Size = std::bit_ceil(std::max(Bytes, LeastBlock));
    PinnedBlocks &Pool = pinnedBlocks();
    const std::lock_guard Guard(Pool.Mutex);
    if (auto &Free = Pool.Free[{&For, Size}]; !Free.empty()) {
      Block = Range::at(Free.back(), Size);
      Free.pop_back();
    } else if (Pool.Bytes + Size <= MostPinnedInAll) {
      Block = reserve(Size, Where);
      Pool.Bytes += Size;
      const Lock Held = For.lock();
      For.pin(Block);
    }
  }
  if (Block.empty())
    Block = reserve(Bytes, Where);
  else
    Pinner = &For;
}

HostMemory::~HostMemory() {
  if (!Pinner) {
    munmap(toPointer(Block.Begin), Block.size());
    return;
  }
  const std::lock_guard Guard(pinnedBlocks().Mutex);
  pinnedBlocks().Free[{Pinner, Block.size()}].push_back(Block.Begin);
}

} // namespace gangway::runtime::mpi
