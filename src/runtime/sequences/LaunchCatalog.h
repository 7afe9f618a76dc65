#ifndef GANGWAY_RUNTIME_SEQUENCES_LAUNCHCATALOG_H
#define GANGWAY_RUNTIME_SEQUENCES_LAUNCHCATALOG_H

#include "runtime/devices/nvidia/MemoryPool.h"
#include "runtime/specialize/Specializer.h"

namespace gangway::runtime {

/// Folds a word into a hash, so that every bit of either changes every bit.
inline uint64_t mixIn(uint64_t Hash, uint64_t Word) {
  const __uint128_t Product =
      __uint128_t{Hash ^ Word ^ 0xa0761d6478bd642f} * 0xe7037ed1a0b428db;
  return uint64_t(Product) ^ uint64_t(Product >> 64);
}

/// All the launches of a kernel with the same sizes and the same arrays.
struct KnownLaunch {
  struct Fact {
    /// An integer, `abi::UnknownFact`, or an address.
    int64_t Value;
    /// The storage that an address is for, and whether only the runtime knows
    /// where that is.
    Range Array = {};
    bool MayMove = false;
    /// See `abi::Trace::Array::IsGuessed`.
    bool IsGuessed = false;
  };

  const void *Image;
  uint64_t Digest;
  uint64_t Iteration;
  std::vector<Fact> Facts;
  /// As `LaunchHistory::Kind::Work`.
  double Work;
  /// A hash of its kernel and its sizes, which is the same in every run.
  uint64_t Shape;
};

/// Recognises the launches that the helper could fuse.
class LaunchCatalog {
public:
  /// Null if it is none of those. The launch is the one that `Seen` is about.
  const KnownLaunch *identify(const LaunchRequest &Request,
                              const Specializer::Sighting &Seen,
                              const MemoryPool &Memory);

private:
  bool cycles(uint64_t Key, uint64_t Launches);

  /// By the hash of all that is in them. Empty for those that cannot be fused.
  std::unordered_map<uint64_t, std::optional<KnownLaunch>> Known;
  /// By the same: how many launches its kernel had when it first came.
  std::unordered_map<uint64_t, uint64_t> FirstSeen;
};

} // namespace gangway::runtime

#endif
