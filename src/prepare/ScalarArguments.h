/// Decides what a call that stays a call gets for a scalar's address.
#ifndef GANGWAY_PREPARE_SCALARARGUMENTS_H
#define GANGWAY_PREPARE_SCALARARGUMENTS_H

#include "analysis/LoopTree.h"

namespace gangway {

/// Mostly passes a copy, so that the scalar can live in a register and each
/// lane has its own. There are two exceptions, where a callee could tell:
///
/// - A parallel loop uses the scalar only through calls, and later code reads
///   it. The lanes then share one copy, as atomic updates need.
/// - The callee could keep the address in a local of the caller's.
///
/// Needs `privatizeLoops`.
void passScalarsToCalls(const Region &R, llvm::Function &Code);

/// Passes scalars that routines of other files seldom set as copies that are
/// not read back, and gives what the launch must test for that.
Assumptions assumeScalarsAreRead(const Region &R, llvm::Function &Code);

} // namespace gangway

#endif
