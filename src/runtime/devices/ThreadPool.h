#ifndef GANGWAY_RUNTIME_DEVICES_THREADPOOL_H
#define GANGWAY_RUNTIME_DEVICES_THREADPOOL_H

#include <atomic>
#include <cstdint>

namespace gangway::runtime {

/// Threads for fork and join, started when first needed. They never end, so a
/// pool that has run must not be destroyed.
class ThreadPool {
public:
  static constexpr unsigned MaxThreads = UINT16_MAX;

  /// `Threads` includes the calling thread. If `Binds`, each other thread is
  /// bound to one CPU: thread n to the n-th that the process may use.
  explicit ThreadPool(unsigned Threads, bool Binds = false);

  unsigned size() const { return Size; }

  /// Calls `Work(0)` on the caller and `Work(1)` to `Work(Count - 1)` on the
  /// threads of those numbers. If the pool is in use, the caller does all.
  template <typename Function> void run(unsigned Count, const Function &Work) {
    run(
        Count,
        [](const void *Closure, unsigned Index) {
          (*static_cast<const Function *>(Closure))(Index);
        },
        &Work);
  }

private:
  using Task = void (*)(const void *Closure, unsigned Index);
  static constexpr unsigned CacheLine = 64;

  void run(unsigned Count, Task Work, const void *Closure);
  void startWorkers(unsigned Count);
  [[noreturn]] void serve(unsigned Index, uint32_t Seen);
  uint32_t awaitOrder(uint32_t Seen);

  const unsigned Size;
  const unsigned Spins;
  const bool Binds;

  /// A serial number in the high half, and the count of threads in the low.
  alignas(CacheLine) std::atomic<uint32_t> Order = 0;
  Task CurrentWork = nullptr;
  const void *CurrentClosure = nullptr;

  alignas(CacheLine) std::atomic<unsigned> Unfinished = 0;

  alignas(CacheLine) std::atomic<bool> InUse = false;
  std::atomic<unsigned> Sleepers = 0;
  unsigned Started = 1;
  unsigned ForksSeen = 0;
};

} // namespace gangway::runtime

#endif
