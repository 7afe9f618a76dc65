/// The pool from which a GPU's lanes take the locals that no launch can size:
/// the arrays of routines in other files, and those whose length the kernel
/// computes.
///
/// The host offers memory, which the kernel cuts into slabs of equal slots as
/// it meets each size. A kernel that runs out asks for more, and the thread
/// that launched it answers. Every launch starts with an empty pool.
#ifndef GANGWAY_ABI_LOCALPOOL_H
#define GANGWAY_ABI_LOCALPOOL_H

#include <cstdint>

namespace gangway::abi {

/// A variable in each image that uses the pool. It points to the `PoolLedger`.
constexpr char PoolSymbol[] = "gangway_pool";

/// All gangs share the common part. When that cannot grow, one gang at a time
/// uses the reserve, so that gangs which each hold one local and need another
/// never all wait.
enum PoolPart : uint8_t { CommonPart, ReservePart, NumPoolParts };

/// The host's dealings with the kernel about one part.
struct PoolSupply {
  /// The addresses on offer: at the launch, and after each answer.
  uint64_t Begin;
  uint64_t End;
  /// The kernel asks for `Wanted` bytes, and can use no fewer than `Least`. The
  /// host sets `Least` to 0 when it has heard, and `Wanted` when it has
  /// answered.
  uint64_t Least;
  uint64_t Wanted;
  /// The bytes that the kernel has cut into slabs.
  uint64_t Used;
};

/// In host memory that the GPU can reach.
struct PoolExchange {
  PoolSupply Supplies[NumPoolParts];
  /// How many of the kernel's gangs run at once.
  uint64_t ResidentGangs;
  /// The host must zero this much of the ledger before the next launch.
  uint64_t DirtyBytes;
};

/// Followed by a `uint32_t` for each slot, which is 1 while it is taken.
struct PoolSlab {
  PoolSlab *Next;
  char *Memory;
  uint64_t Slots;
};

/// The slabs of one size in one part, the newest first.
struct PoolShelf {
  PoolSlab *First;
  uint64_t Slots;
  /// It can get no more.
  uint64_t IsComplete;
};

constexpr unsigned PoolSizeClasses = 192;

/// In device memory. All but `Host` is zero at each launch.
struct PoolLedger {
  PoolExchange *Host;
  /// A lock, whose holder alone changes the fields from `HostIsDeaf` on.
  uint64_t IsGrowing;
  /// The gang that uses the reserve in the high half, and the number of its
  /// locals there in the low half.
  uint64_t ReserveUser;
  uint64_t HostIsDeaf;
  struct Stock {
    uint64_t IsOpen;
    uint64_t Begin;
    uint64_t End;
    uint64_t Used;
  } Stocks[NumPoolParts];
  PoolShelf Shelves[NumPoolParts][PoolSizeClasses];
  uint64_t SlabWordsUsed;
  uint64_t SlabWords[1 << 20];
};

} // namespace gangway::abi

#endif
