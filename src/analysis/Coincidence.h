/// Finds the arrays that a caller may pass twice, as in `axpy(y, x, y)`.
#ifndef GANGWAY_ANALYSIS_COINCIDENCE_H
#define GANGWAY_ANALYSIS_COINCIDENCE_H

#include "analysis/Facts.h"

namespace gangway {

/// The pairs of inputs that must not overlap at all for these loops to be
/// independent. Any other pair may also be the very same array, since they then
/// meet only within one iteration.
///
/// This only chooses what to test. `findDependences` proves it, on facts that
/// are given these pairs.
InputPairs findPairsToKeepApart(Facts &F,
                                llvm::ArrayRef<const LoopNode *> Loops);

} // namespace gangway

#endif
