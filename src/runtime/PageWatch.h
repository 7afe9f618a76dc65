/// Hears when the program gives pages back to the system.
///
/// A GPU goes on using the frames that were pinned, even once the addresses
/// have new ones. `free`, `realloc`, `munmap` and `madvise` can all cause that,
/// and only the kernel sees them all, so it is asked through `userfaultfd`.
#ifndef GANGWAY_RUNTIME_PAGEWATCH_H
#define GANGWAY_RUNTIME_PAGEWATCH_H

#include "runtime/Address.h"

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

namespace gangway::runtime {

/// Only calls of `findLost` may overlap. Once it has watched, it must stay.
class PageWatch {
public:
  /// `OnLoss` runs on a thread of its own, soon after a range has been lost.
  explicit PageWatch(std::function<void()> OnLoss)
      : OnLoss(std::move(OnLoss)) {}

  /// False if the system cannot tell of those pages.
  bool watch(Range Pages);
  void forget(Range Pages);
  /// The watched ranges that lost a page in a call that has returned.
  std::vector<Range> findLost();

private:
  struct Watched {
    Range Pages;
    bool IsLost = false;
  };

  bool open();
  void listen();
  void noteLoss(Range Gone);

  std::function<void()> OnLoss;
  int File = -1;
  bool HasTried = false;
  /// The program's call returns as its event is read, so reading holds this.
  /// No holder may allocate or free, which can wait for an event to be read.
  std::mutex Mutex;
  std::array<Watched, 256> Ranges{};
  size_t NumRanges = 0;
  std::atomic<uint32_t> Losses = 0;
};

} // namespace gangway::runtime

#endif
