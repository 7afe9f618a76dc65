/// The host's side of `abi/LocalPool.h`.
///
/// The thread that launches a kernel stays to answer it, even on an `async`
/// queue. Another thread could not: `cuMemAlloc` waits for any blocking call of
/// the driver, such as a copy to pageable memory, which waits for the kernel.
#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_LOCALPOOL_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_LOCALPOOL_H

#include "abi/LocalPool.h"
#include "runtime/devices/nvidia/Programs.h"

#include <unordered_set>

namespace gangway::runtime {

class LocalPool {
public:
  explicit LocalPool(Device &Owner) : Owner(Owner) {}

  /// Readies the pool for the queue's next kernel.
  void lend(Queue &Q, const Programs::Entry &Kernel, const Extent &Grid,
            const Extent &Block);
  /// Gives that kernel what it asks for, and returns once it has ended.
  void serve(Queue &Q, cuda::Stream Stream);
  /// Returns the memory to the driver.
  void release();

private:
  struct Part {
    /// The pool's memory. A launch starts with only the first chunk.
    std::vector<Range> Chunks;
    /// What it holds between launches: the most that one has used, up to
    /// `MostKept`.
    uint64_t Kept = 0;
    uint64_t LastUsed = 0;

    uint64_t held() const;
    void release();
    /// Adds up to `Wanted` bytes, or gives an empty range.
    Range obtain(uint64_t Wanted, uint64_t Least);
  };

  void open(Queue &Q);
  uint64_t allowance(abi::PoolPart Which) const;
  void answer(abi::PoolPart Which);

  Device &Owner;
  Address Ledger = 0;
  volatile abi::PoolExchange *Exchange = nullptr;
  std::array<Part, abi::NumPoolParts> Parts;
  std::unordered_set<cuda::Function> Launched;
  /// Whether some launch has returned while its kernel still ran. Only then can
  /// the host answer a kernel, and under a debugger it never happens.
  bool CanAnswer = false;
  uint64_t MostKept = 0;
};

} // namespace gangway::runtime

#endif
