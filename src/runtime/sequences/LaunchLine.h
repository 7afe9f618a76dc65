#ifndef GANGWAY_RUNTIME_SEQUENCES_LAUNCHLINE_H
#define GANGWAY_RUNTIME_SEQUENCES_LAUNCHLINE_H

#include "runtime/devices/nvidia/Replays.h"
#include "runtime/devices/nvidia/Stopwatch.h"
#include "runtime/sequences/RuleBook.h"

namespace gangway::runtime {

/// The way of one queue's kernels to its stream.
///
/// Launches that begin a rule are held back until it is whole, and its steps
/// then run in their place. If something else comes first, they run as they
/// are. Anything else that uses the stream must call `flush`.
class LaunchLine {
public:
  struct Launch {
    const abi::Kernel *K;
    cuda::KernelCall Call;
    /// Null if it must not be fused.
    const KnownLaunch *Which = nullptr;
    /// Whether it may wait for others, to be launched with them as a graph.
    bool MayBatch = false;
    /// What to tell the profiler, or null.
    std::unique_ptr<abi::Work> Work = nullptr;
    /// Of its arguments in `Arguments`, while it is held.
    size_t Offset = 0;
  };

  LaunchLine(const Device &Dev, const cuda::Stream &Stream, RuleBook &Book,
             Stopwatch &Timer)
      : Dev(Dev), Stream(Stream), Book(Book), Timer(Timer) {}

  /// Whether `add` would not launch it at once.
  bool wouldHold(const KnownLaunch *Which) const {
    return Which && (!Held.empty() || Book.root().after(Which));
  }
  void add(Launch New, void *Its);
  /// Stand around each launch of an `async` queue. A kernel after which the
  /// host has been busy for long is not held, so that the two overlap.
  void noteArrival();
  void noteDeparture(const abi::Kernel &K);
  bool holdsAny() const { return !Held.empty() || Batches.holdsAny(); }
  void flush();
  /// The kernels are about to be unloaded.
  void clear() { Batches.clear(); }

  /// Where rules may keep spare copies.
  Range Spare;
  Stopwatch::Laps Laps;

private:
  void record(const KnownLaunch *Which);
  /// Starts all but those that may still become a rule, if `MayWait`.
  void advance(bool MayWait);
  void run(LoadedRule &Rule, std::span<Launch> Launches);
  void runSteps(const LoadedRule &Rule, std::span<Launch> Launches);
  void runAsTheyAre(std::span<Launch> Launches);
  void start(const Launch &One, void *Its, size_t Bytes);

  const Device &Dev;
  const cuda::Stream &Stream;
  RuleBook &Book;
  Stopwatch &Timer;
  Replays Batches;
  Series Recent;
  /// How often the series has come back to its first launch.
  unsigned Rounds = 0;
  std::vector<Launch> Held;
  std::string Arguments;
  /// Where the held launches lead in the book.
  const RuleBook::Node *At = nullptr;
  /// By kernel: how often in a row a long pause has followed it.
  std::unordered_map<const abi::Kernel *, unsigned> Pauses;
  const abi::Kernel *Last = nullptr;
  int64_t LeftAt = 0;
  /// Kept from step to step, so that none allocates.
  std::string OfStep;
};

} // namespace gangway::runtime

#endif
