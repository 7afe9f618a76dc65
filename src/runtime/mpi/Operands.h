/// Which memory a call reads and writes on this rank.
#ifndef GANGWAY_RUNTIME_MPI_OPERANDS_H
#define GANGWAY_RUNTIME_MPI_OPERANDS_H

#include "runtime/mpi/Call.h"
#include "runtime/mpi/Layout.h"

namespace gangway::runtime::mpi {

/// One of a call's two buffers.
struct Operand {
  /// The buffer's letter in `Routines.def`, which is `b` or `B`.
  char Role = 0;
  /// The buffer has one block for each peer that gets a part of its own. With
  /// no blocks, this rank ignores the buffer and its count and type.
  int Blocks = 0;
  bool IsRead = false;
  bool IsWritten = false;
  /// Replaces the call's own count, unless it is negative.
  int64_t Count = -1;

  /// Returns the letter for this buffer's count, type or other argument, given
  /// the letter for that of buffer `b`.
  char role(char Small) const {
    return static_cast<char>(Small + (Role - 'b'));
  }
};

std::array<Operand, 2> operandsOf(const Call &C);

/// Returns how many bytes the call sends, or else how many it may receive.
int64_t bytesOf(const Call &C);

/// An address in the operand, or 0 if it is empty. It is quick to find.
Address sampleOf(const Call &C, const Operand &O);

/// Returns where all the operand's bytes lie in memory.
Layout layoutOf(const Call &C, const Operand &O);

} // namespace gangway::runtime::mpi

#endif
