#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_PINNEDMEMORY_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_PINNEDMEMORY_H

#include "runtime/PageWatch.h"
#include "runtime/devices/nvidia/Cuda.h"

#include <map>
#include <shared_mutex>

namespace gangway::runtime {

/// The host memory that the runtime has page-locked.
///
/// CUDA locks a page once for the whole process, and then refuses to lock it
/// again, or to copy a range that runs past the edge of what is locked. That
/// would break the program's own calls, so memory is locked only on request.
///
/// Two GPUs may ask for ranges that overlap. Each page is then locked once, and
/// stays so until no request covers the range that it was locked with.
class PinnedMemory {
public:
  /// Never destroyed.
  static PinnedMemory &get();

  /// Every GPU that may copy must be announced, with its context current.
  void addUser(cuda::Context User);

  /// Locks what it can of the range, in the current context. Copies of the rest
  /// are merely slower.
  void pin(Range Host);
  /// The same from any context. With no GPU open, the first to open does it.
  void pinForGood(Range Host);
  /// Ends one request of either. It may wait for all GPUs.
  void unpin(Range Host);
  /// Waits for all GPUs.
  void awaitCopies();

  /// No range is unlocked while this is held, so a copy can be queued safely.
  std::shared_lock<std::shared_mutex> hold();
  /// Where a copy must be split so as to cross no edge of a locked range or of
  /// its pages. Needs `hold`.
  Address endOfPiece(Range Host) const;

private:
  struct Pin {
    Range Bytes;
    cuda::Context Owner;
  };

  PinnedMemory();
  bool isInherited() const;
  void lockRange(Range Host);
  void lockRest(Range Host);
  template <typename Test> void unlockIf(Range Host, Test IsUnwanted);
  void dropLost();

  std::shared_mutex Mutex;
  std::vector<cuda::Context> Users;
  /// The process that they belong to, or 0 while there is none.
  std::atomic<pid_t> Opener = 0;
  std::vector<Range> Requests;
  /// By their ends. No two share a page.
  std::map<Address, Pin> Pins;
  PageWatch Watch;
};

} // namespace gangway::runtime

#endif
