#include "runtime/devices/ThreadPool.h"

#include "runtime/Errors.h"
#include "runtime/Process.h"
#include "runtime/Signals.h"

#include <chrono>
#include <climits>
#include <cstring>
#include <emmintrin.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace gangway::runtime {
namespace {

/// A waiting thread spins, then yields its core, then sleeps.
constexpr unsigned SpinsWithOwnCore = 1000;
constexpr std::chrono::milliseconds TimeBeforeSleep(5);

constexpr uint32_t CountMask = ThreadPool::MaxThreads;

std::atomic<unsigned> Forks;

/// Gangs keep private arrays on the stack.
size_t stackBytes() {
  rlimit Limit{};
  getrlimit(RLIMIT_STACK, &Limit);
  return std::clamp<size_t>(Limit.rlim_cur, 64 * MiB, 1024 * MiB);
}

cpu_set_t cpuOf(unsigned Thread) {
  const cpu_set_t &Allowed = allowedCpus();
  unsigned Before = Thread % CPU_COUNT(&Allowed);
  int Cpu = 0;
  while (!CPU_ISSET(Cpu, &Allowed) || Before-- > 0)
    ++Cpu;
  cpu_set_t Own{};
  CPU_SET(Cpu, &Own);
  return Own;
}

void futex(std::atomic<uint32_t> &Word, int Operation, uint32_t Value) {
  syscall(SYS_futex, &Word, Operation, Value, nullptr, nullptr, 0);
}

} // namespace

ThreadPool::ThreadPool(unsigned Threads, bool Binds)
    : Size(Threads),
      Spins(static_cast<int>(Threads) <= CPU_COUNT(&allowedCpus())
                ? SpinsWithOwnCore
                : 0),
      Binds(Binds) {
  [[maybe_unused]] static const int Once =
      pthread_atfork(nullptr, nullptr, [] { ++Forks; });
}

void ThreadPool::startWorkers(unsigned Count) {
  struct Start {
    ThreadPool *Pool;
    unsigned Index;
    uint32_t Seen;
  };
  const auto Main = [](void *Argument) -> void * {
    const Start S = *static_cast<Start *>(Argument);
    delete static_cast<Start *>(Argument);
    // The creator may be bound to one core.
    const cpu_set_t Own = S.Pool->Binds ? cpuOf(S.Index) : allowedCpus();
    sched_setaffinity(0, sizeof Own, &Own);
    reserveSignalStack();
    S.Pool->serve(S.Index, S.Seen);
  };
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, stackBytes());
  pthread_attr_setdetachstate(&Attributes, PTHREAD_CREATE_DETACHED);
  for (; Started < Count; ++Started) {
    pthread_t Thread;
    if (const int Error = pthread_create(&Thread, &Attributes, Main,
                                         new Start{this, Started, Order}))
      fail(nullptr,
           format("cannot start thread %u of %u: %s; set "
                  "ACC_NUM_CORES to use fewer",
                  Started + 1, Size, std::strerror(Error)),
           acc_error_system);
  }
  pthread_attr_destroy(&Attributes);
}

uint32_t ThreadPool::awaitOrder(uint32_t Seen) {
  const auto IsUnchanged = [&] { return Order.load() == Seen; };
  for (unsigned Spin = 0; Spin < Spins && IsUnchanged(); ++Spin)
    _mm_pause();
  if (IsUnchanged()) {
    const auto Bedtime = std::chrono::steady_clock::now() + TimeBeforeSleep;
    while (IsUnchanged() && std::chrono::steady_clock::now() < Bedtime)
      sched_yield();
  }
  uint32_t Next = 0;
  while ((Next = Order.load()) == Seen) {
    ++Sleepers;
    futex(Order, FUTEX_WAIT_PRIVATE, Seen);
    --Sleepers;
  }
  return Next;
}

void ThreadPool::serve(unsigned Index, uint32_t Seen) {
  for (;;) {
    Seen = awaitOrder(Seen);
    if (Index >= (Seen & CountMask))
      continue;
    CurrentWork(CurrentClosure, Index);
    Unfinished.fetch_sub(1, std::memory_order_release);
  }
}

void ThreadPool::run(unsigned Count, Task Work, const void *Closure) {
  if (Count <= 1 || InUse.exchange(true, std::memory_order_acquire)) {
    for (unsigned Index = 0; Index < Count; ++Index)
      Work(Closure, Index);
    return;
  }
  // A forked child has none of the workers.
  if (ForksSeen != Forks) {
    ForksSeen = Forks;
    Started = 1;
    Sleepers = 0;
  }
  if (Started < Count)
    startWorkers(Count);

  Unfinished.store(Count - 1, std::memory_order_relaxed);
  const uint32_t Next = (Order.load(std::memory_order_relaxed) | CountMask) + 1;
  CurrentWork = Work;
  CurrentClosure = Closure;
  Order.store(Next | Count);
  if (Sleepers != 0)
    futex(Order, FUTEX_WAKE_PRIVATE, INT_MAX);

  Work(Closure, 0);
  for (uint64_t Spin = 0; Unfinished.load(std::memory_order_acquire) != 0;
       ++Spin) {
    if (Spin < Spins)
      _mm_pause();
    else
      sched_yield();
  }
  InUse.store(false, std::memory_order_release);
}

} // namespace gangway::runtime
