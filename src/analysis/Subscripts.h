/// Takes an address apart into the dimensions of its array.
#ifndef GANGWAY_ANALYSIS_SUBSCRIPTS_H
#define GANGWAY_ANALYSIS_SUBSCRIPTS_H

#include "analysis/AffineModel.h"

namespace gangway {

/// An array within an array or a struct, such as `q[1][k]` in `q[1][k][i]`.
struct Subarray {
  /// From the access's base. Its conditions begin with those of the subarray
  /// around it.
  Affine Start;
  int64_t Bytes = 0;
};

/// The subarrays that C's types put around an access, outermost first, and then
/// the access itself.
///
/// Assumes: a subscript stays within its declared extent. Arithmetic on a
/// pointer, as in `(&q[0][0])[n]`, is not held to that.
llvm::SmallVector<Subarray, 4> subarraysOf(AffineModel &Model, const Access &A);

/// The parts of an offset that look like a subscript of one dimension times its
/// stride. This is only a guess at the array's shape, for choosing what to
/// test.
llvm::SmallVector<Polynomial, 4> guessDimensions(AffineModel &Model,
                                                 const Access &A);

} // namespace gangway

#endif
