/// Where the bytes of a message lie, as few strided copies.
#ifndef GANGWAY_RUNTIME_MPI_LAYOUT_H
#define GANGWAY_RUNTIME_MPI_LAYOUT_H

#include "runtime/Address.h"

#include <vector>

namespace gangway::runtime::mpi {

/// A repetition, with its stride in memory and in the packed message.
struct Step {
  uint64_t Count = 1;
  uint64_t Pitch = 0;
  uint64_t PackedPitch = 0;
};

/// Planes of rows of bytes, which a GPU copies at once. Pitches are positive,
/// and those of the planes are multiples of those of the rows.
struct Piece {
  Range span() const {
    return Range::at(Start, ((Planes.Count - 1) * Planes.Pitch) +
                                ((Rows.Count - 1) * Rows.Pitch) + Width);
  }

  /// Within a datatype this is an offset, and a negative one wraps round.
  Address Start = 0;
  /// The place of its first byte in the message.
  uint64_t Packed = 0;
  uint64_t Width = 0;
  Step Rows = {};
  Step Planes = {};
};

class Layout {
public:
  static Layout run(uint64_t Bytes);

  /// Appends `Count` copies of `Element` to the message.
  void add(const Layout &Element, Address Start, uint64_t Count,
           uint64_t Stride);
  /// The part that holds the message's first bytes.
  Layout prefix(uint64_t Length) const;

  const std::vector<Piece> &pieces() const { return Pieces; }
  uint64_t bytes() const { return Bytes; }
  Range span() const;

private:
  void append(const Piece &Next);

  std::vector<Piece> Pieces;
  uint64_t Bytes = 0;
};

} // namespace gangway::runtime::mpi

#endif
