#ifndef GANGWAY_CODEGEN_KERNEL_PLACESTORAGE_H
#define GANGWAY_CODEGEN_KERNEL_PLACESTORAGE_H

#include "codegen/kernel/Scratch.h"

namespace gangway {

/// Notes that the lanes of `Owner` share each local that `F` has now.
void markOwnerOfLocals(llvm::Function &F, Team Owner);

struct StorageRoom {
  /// The team that calls the function.
  Team Callers = Team::Lane;
  /// Null in a routine.
  Scratch *Lent = nullptr;
  unsigned MaxWorkers = 1;
  /// The largest local that a lane keeps on its stack.
  uint64_t StackBytes = 0;
  /// See `Schedule::InterleavesLocals`.
  bool Interleaves = false;
  /// If not 0, the block's size, and its lanes' arrays go to shared memory.
  unsigned SharingLanes = 0;
  /// See `Schedule::RoomForLocal`.
  uint64_t RoomForLocal = 0;
};

/// Finds a home for each local that a stack cannot hold: one that lanes share,
/// since no lane can address another's stack, one of run-time size, and a large
/// one. The home is shared memory, else scratch memory, else the heap.
void placeStorage(llvm::Function &F, const StorageRoom &Room);

} // namespace gangway

#endif
