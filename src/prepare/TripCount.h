/// Computes how many steps an index takes to reach its bound.
#ifndef GANGWAY_PREPARE_TRIPCOUNT_H
#define GANGWAY_PREPARE_TRIPCOUNT_H

#include "llvm/IR/IRBuilder.h"

namespace gangway {

/// A loop that goes on while `Index Order Bound`.
struct IndexPath {
  llvm::CmpInst::Predicate Order;
  /// In the type of the comparison.
  llvm::Value *Start;
  llvm::Value *Bound;
  /// The size of a step, in 64 bits.
  llvm::Value *Stride;
  bool Falls;
  bool Signed;
};

/// The trip count in 64 bits, which is 0 or less if the loop does not run.
///
/// Assumes: the index does not wrap before it passes the bound, except under
/// `!=`; and there are fewer than 2^63 iterations.
llvm::Value *emitTripCount(llvm::IRBuilderBase &B, const IndexPath &Path,
                           llvm::Type *IndexType);

} // namespace gangway

#endif
