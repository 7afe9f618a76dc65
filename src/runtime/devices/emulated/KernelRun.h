#ifndef GANGWAY_RUNTIME_DEVICES_EMULATED_KERNELRUN_H
#define GANGWAY_RUNTIME_DEVICES_EMULATED_KERNELRUN_H

#include "runtime/devices/emulated/EmulatedMemory.h"
#include "runtime/devices/emulated/Fibers.h"
#include "runtime/devices/emulated/LaneLimits.h"

#include <random>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace gangway::runtime {

/// The device addresses of globals, by their host addresses.
using GlobalMap = std::unordered_map<const void *, Address>;

/// The state of an emulated device that lasts from one kernel to the next.
struct EmulatedMachine {
  EmulatedMemory Memory;
  /// For `malloc` in kernels.
  EmulatedMemory Heap;
  std::mt19937_64 Random;
  Fibers Lanes;
};

/// One kernel while it runs on the calling thread.
class KernelRun {
public:
  KernelRun(EmulatedMachine &Machine, const abi::Kernel &K,
            const abi::Launch &Shape, const GlobalMap &Globals, Range Arguments)
      : Machine(Machine), Kernel(K), Globals(Globals), Arguments(Arguments),
        Demand(Shape, K.Where) {}

  /// Runs each lane of each block, in a random order.
  void run(const Extent &Grid, const Extent &Block);

  /// Returns the kernel that this thread is running. It is an error if there is
  /// none.
  static KernelRun &current() {
    if (!Current)
      failOutsideKernel();
    return *Current;
  }

  // These carry out the primitives of the same names.
  Fibers &fibers();
  void *shared(const void *Key, uint64_t Bytes);
  void *global(const void *Host) const;
  void *allocate(uint64_t Bytes);
  void release(void *Allocation);
  void *takeLocal(uint64_t Bytes);
  void giveLocal(void *Local);
  StackDepths &stacks() { return Stacks; }
  void check(Address A, uint64_t Bytes, bool IsWrite, const abi::Site *Where) {
    const Range Hit = Hits[slotOf(A)];
    if (Bytes != 0 && !(Hit.contains(A) && Bytes <= Hit.End - A))
      checkSlowly({A, A + Bytes}, IsWrite, Where);
  }

private:
  struct SharedVariable {
    const void *Key;
    Range Memory;
  };
  static constexpr size_t NumHits = 256;

  static size_t slotOf(Address A) { return ((A >> 8) ^ (A >> 16)) % NumHits; }
  [[noreturn]] static void failOutsideKernel();
  void checkSlowly(Range Access, bool IsWrite, const abi::Site *Where);
  [[noreturn]] void reportAccess(Range Access, bool IsWrite,
                                 const abi::Site *Where) const;
  void forgetHits();
  bool usesFibers() const { return (Kernel.Flags & abi::HasBarriers) != 0; }

  static inline constinit thread_local KernelRun *Current = nullptr;

  EmulatedMachine &Machine;
  const abi::Kernel &Kernel;
  const GlobalMap &Globals;
  Range Arguments;
  HeapDemand Demand;
  bool HasRefusedHeap = false;
  StackDepths Stacks;
  std::unordered_set<Address> Locals;
  /// Without fibers, lanes use the thread's stack below this.
  Address StackTop = 0;
  std::vector<SharedVariable> Shared;
  /// Allocations that were accessed lately, by a hash of the address, and the
  /// last few that were looked up.
  std::array<Range, NumHits> Hits;
  std::array<Range, 8> Recent;
  size_t NumLookups = 0;
  std::vector<Range> Constants;
};

} // namespace gangway::runtime

#endif
