/// Overlapped tiling: one kernel for stages that read their neighbours'
/// results, such as fluxes and their differences, or several time steps.
///
/// A gang owns a tile of points, and marches through it plane by plane. Each
/// stage runs a few planes behind those that it reads. It also computes a halo
/// around the tile, as far as later stages reach, so gangs need nothing of each
/// other. A lane keeps its own column's last results in registers, and finds
/// its neighbours' in shared memory.
///
///   b[z][x] = f(a[z][x-1], a[z+1][x])      for t:
///   a[z][x] = g(b[z][x-1], b[z+1][x])  =>    b0 = f(a[t][x-1], a[t+1][x])
///                                            ring[t % 2][x] = b0
///                                            a2[t-1][x] =
///                                              g(ring[(t-1) % 2][x-1], b0)
///                                            barrier
///
/// A value that nothing reads before it is overwritten never reaches memory.
/// An array whose old values other gangs still need, as `a` here, is written to
/// its other copy.
#ifndef GANGWAY_SPECIALIZE_FUSE_TILES_H
#define GANGWAY_SPECIALIZE_FUSE_TILES_H

#include "specialize/fuse/Frame.h"

#include <set>

namespace gangway::fuse {

/// The points beyond a tile, before it and after it along each axis.
struct Halo {
  /// Adds what is read that far from each point of another.
  void widen(const Halo &Reader, const Point &Offset = {}) {
    Before = Before.max(Reader.Before - Offset);
    After = After.max(Reader.After + Offset);
  }
  bool operator==(const Halo &) const = default;

  Point Before;
  Point After;
};

/// A field as a stage leaves it. With no version, it is as in memory.
struct Version {
  unsigned Stage;
  unsigned Field;
  /// Every iteration of the stage stores it.
  bool IsCertain = false;
  /// What the field was before, and what it was outside the stage's domain.
  std::optional<unsigned> Previous;
  std::optional<unsigned> Outside;
  /// Whether an iteration may need the value before, and where any are needed.
  bool NeedsPrevious = false;
  Bounds Wanted;
  /// The planes that are kept in registers, and in shared memory.
  int64_t Window = 1;
  int64_t Ring = 0;
};

struct TiledStage {
  Halo Extra;
  /// The planes by which it follows the march.
  int64_t Lag = 0;
  /// By field: the version that it reads, and the one that it makes.
  std::map<unsigned, unsigned> Reads;
  std::map<unsigned, unsigned> Makes;
  /// The `Access::Number`s of the stores that must reach memory.
  std::set<unsigned> LiveStores;
};

struct TilePlan {
  /// The elements before and after a ring, which lanes at the edge may read.
  [[nodiscard]] int64_t paddingFor(const Point &Lanes) const {
    const Point Reach = Extra.Before.max(Extra.After);
    return Reach[X] + (Reach[Y] * Lanes[X]);
  }

  Frame Layout;
  std::vector<TiledStage> Stages;
  std::vector<Version> Versions;
  /// All the points that are stored to, and the widest halo of a stage.
  Bounds Stored;
  Halo Extra;
  /// The arrays that are written to their other copies, and the bytes of them
  /// that must be copied there first.
  std::set<int64_t> Moved;
  std::vector<Box> Gaps;
  /// The stores that are left out rely on the launches up to this one.
  int64_t End = 0;

  /// The points that a gang owns, and its lanes along x and y.
  Point Tile;
  Point Lanes;
  double Time = 0;
};

std::optional<TilePlan> planTiles(const Sequence &Launches, Stretch Group);

/// Chooses the plan's tile and lanes, and estimates its time. False if none
/// fits a gang.
bool chooseTile(const Sequence &Launches, TilePlan &Plan);

/// Fills the step's grid, block and pieces.
void emitTiles(llvm::Module &M, const Sequence &Launches, const TilePlan &Plan,
               abi::Rule::Step &Step);

} // namespace gangway::fuse

#endif
