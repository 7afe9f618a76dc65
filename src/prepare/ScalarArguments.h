/// Decides what a call that stays a call gets for a scalar's address.
#ifndef GANGWAY_PREPARE_SCALARARGUMENTS_H
#define GANGWAY_PREPARE_SCALARARGUMENTS_H

#include "analysis/LoopTree.h"

namespace gangway {

/// Mostly passes a copy, so that the scalar can live in a register and each
/// lane has its own. There are two exceptions, where a callee could tell:
///
/// - The lanes of a parallel loop share one copy if a callee updates it
///   atomically, or if only callees set it there and later code reads it. A
///   construct learns from the callees' summaries at launch whether that is so.
///   A routine has no launch, and shares a scalar that only calls use.
/// - The scalar stays in memory if a callee could keep its address.
///
/// Needs `privatizeLoops`.
void passScalarsToCalls(Region &R, llvm::Function &Code);

/// Settles the first of those. With `Assumed`, no scalar is shared, and the
/// result is the host's test of that. Fortran's functions are then also taken
/// not to set their scalar arguments.
llvm::Value *settleScalarArguments(const Region &R, llvm::Function &Code,
                                   Assumptions *Assumed);

} // namespace gangway

#endif
