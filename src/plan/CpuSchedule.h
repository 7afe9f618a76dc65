/// Decides how a thread goes through its share of a band.
#ifndef GANGWAY_PLAN_CPUSCHEDULE_H
#define GANGWAY_PLAN_CPUSCHEDULE_H

#include "plan/CpuTarget.h"
#include "plan/SimdForms.h"

namespace gangway {

/// A lane's private arrays may be this large.
constexpr int64_t MostPrivateBytes = 32L * 1024;
/// A shorter row has too few whole cache lines to bypass the caches.
constexpr int64_t ShortestStream = 64;
/// How far ahead of a loop its arrays are fetched.
constexpr int64_t FetchBytes = 2048;

/// A row is the iterations of the loop with the smallest stride.
struct CpuSchedule {
  /// The iterations of a row that run side by side; 0 leaves that to LLVM.
  unsigned Lanes = 0;
  /// What keeps both from vectorising the row, if anything.
  llvm::StringRef Obstacle;

  /// Stores that fill cache lines which the band never reads. They bypass
  /// the caches if the band is too large for those.
  llvm::SmallVector<llvm::StoreInst *, 2> Streams;
  /// The lanes serve only those stores, and LLVM vectorises a smaller band.
  bool LanesOnlyStream = false;
  /// Of all arrays, for one iteration.
  int64_t Bytes = 0;

  /// If not 0, a gang with this many iterations fetches its arrays ahead. One
  /// with fewer would mostly take its neighbours' lines from them.
  int64_t FetchesFrom = 0;
  /// Accesses that an inner loop takes from page to page. With each, the lanes
  /// fetch what the next lanes will need.
  llvm::SmallVector<llvm::Instruction *> Jumps;

  /// If set, the loop that numbers the rows of a tile.
  std::optional<unsigned> Across;
  unsigned TileWidth = 0;
  unsigned TileHeight = 0;
  /// The rows of a tile that are computed together, and share their loads.
  unsigned Rows = 1;
};

/// What the plan needs of a band.
struct CpuNest {
  /// As `Band::Body`, and ready for `BlockTree`.
  llvm::Function &Body;
  llvm::ArrayRef<unsigned> Order;
  llvm::ArrayRef<llvm::Value *> Counts;
  Levels Over;
};

CpuSchedule planForCpu(const CpuNest &Nest, const CpuTarget &Target,
                       const Region &R);

/// Whether a routine should have a vector variant.
bool deservesVariant(const Divergence &D, const CpuTarget &Target);

} // namespace gangway

#endif
