/// A trace's launches as stages, and what they need of each other.
#ifndef GANGWAY_SPECIALIZE_FUSE_SEQUENCE_H
#define GANGWAY_SPECIALIZE_FUSE_SEQUENCE_H

#include "specialize/fuse/Stage.h"
#include "target/Gpu.h"

#include "llvm/ADT/BitVector.h"

#include <map>

namespace gangway::fuse {

/// The launches from `First` up to `End`.
struct Stretch {
  [[nodiscard]] auto launches() const { return llvm::seq(First, End); }
  int64_t First;
  int64_t End;
};

/// Estimates in microseconds. They only choose what to try, since the runtime
/// times each rule against its launches.
struct Speeds {
  Speeds(const Gpu &Device, double DataBytes);

  /// A kernel that takes at least `Latency`.
  [[nodiscard]] double timeOf(double Bytes, double Work, double Latency) const;

  /// A lane's trip to memory and back.
  static constexpr double Trip = 0.6;
  const Gpu &Device;
  double BytesRate;
  double WorkRate;
};

class Sequence {
public:
  /// A launch that cannot be fused has a null stage. Equal launches share one.
  Sequence(const abi::Trace &T, std::vector<const Stage *> Stages,
           const Gpu &Device);

  const Stage &operator[](int64_t Launch) const { return *Stages[Launch]; }
  [[nodiscard]] bool isKnown(int64_t Launch) const { return Stages[Launch]; }
  [[nodiscard]] int64_t size() const { return int64_t(Stages.size()); }

  /// How a launch is tied to an earlier one.
  struct Tie {
    /// Whether they must keep their order.
    bool Depends = false;
    /// The earlier's iteration less the later's, if that is the same in all of
    /// their dependences.
    std::optional<Point> Distance;
    /// Of the later's `trafficOf`, what the earlier has already brought.
    llvm::BitVector Shared;
  };
  [[nodiscard]] const Tie &tieOf(int64_t Earlier, int64_t Later) const;
  /// The launch that overwrites all of a store, if none from `End` on reads it
  /// before.
  [[nodiscard]] std::optional<int64_t>
  killerOf(int64_t Launch, const Access &Store, int64_t End) const;
  /// The bytes that they read and write, if they share what they can.
  [[nodiscard]] double bytesOf(llvm::ArrayRef<int64_t> Launches) const;
  [[nodiscard]] double timeOf(int64_t Launch) const;

  const abi::Trace &T;
  const Speeds Speed;

private:
  struct Transfer {
    Box Reach;
    bool Writes;
  };
  [[nodiscard]] const std::vector<Transfer> &trafficOf(int64_t Launch) const;

  struct Life {
    int64_t LastReader;
    std::optional<int64_t> Killer;
  };
  [[nodiscard]] Life lifeOf(int64_t Launch, const Access &Store) const;

  std::vector<const Stage *> Stages;
  mutable std::map<const Stage *, std::vector<Transfer>> Traffic;
  mutable std::map<std::pair<const Stage *, const Stage *>, Tie> Ties;
  mutable std::map<std::pair<int64_t, unsigned>, Life> Lives;
};

} // namespace gangway::fuse

#endif
