/// Lays the stages of several launches over one grid of points.
#ifndef GANGWAY_SPECIALIZE_FUSE_FRAME_H
#define GANGWAY_SPECIALIZE_FUSE_FRAME_H

#include "specialize/fuse/Sequence.h"

namespace gangway::fuse {

/// A gang's lanes lie along x and y, and it marches along z. A frame of two
/// dimensions has no y.
enum Axis : uint8_t { X, Y, Z };

/// What the stages write of an array, with an element at each point. An array
/// of several variables has a field for each.
struct Field {
  [[nodiscard]] Box boxOf(const Bounds &Points) const;

  int64_t Array;
  /// The element at point p starts at `Origin + p.dot(Pitches)`.
  int64_t Origin;
  Point Pitches;
  int64_t Bytes;
};

/// An access of a field, this far from the iteration's own point. A stage
/// stores only at its own.
struct Tap {
  const Access *Of;
  unsigned Field;
  Point Offset;
};

struct PlacedStage {
  const Stage *Of;
  int64_t Launch;
  /// The frame's axis for each of the stage's.
  std::array<unsigned, Rank> Axes;
  Bounds Domain;
  /// No stage writes what its other loads read.
  llvm::SmallVector<Tap> Taps;
};

struct Frame {
  unsigned Dimensions = 0;
  std::vector<Field> Fields;
  std::vector<PlacedStage> Stages;
};

/// Nothing unless every value that one stage passes to another goes at most a
/// few points, and the same way at all points.
std::optional<Frame> findFrame(const Sequence &Launches, Stretch Group);

} // namespace gangway::fuse

#endif
