#ifndef GANGWAY_SPECIALIZE_FUSE_LINEARFORMS_H
#define GANGWAY_SPECIALIZE_FUSE_LINEARFORMS_H

#include "specialize/fuse/Box.h"

#include "llvm/IR/Function.h"

namespace gangway::fuse {

struct LinearForm {
  int64_t Constant = 0;
  Point Factors;
};

/// A pointer's offset from its object, in terms of the function's first three
/// parameters. Each of those goes from 0 to below its count, which settles
/// whether narrow arithmetic wraps around.
std::optional<LinearForm> offsetOf(const llvm::Value *Pointer,
                                   const llvm::Function &F,
                                   const Point &Counts);

} // namespace gangway::fuse

#endif
