#ifndef GANGWAY_CODEGEN_LOWERATOMICS_H
#define GANGWAY_CODEGEN_LOWERATOMICS_H

#include "region/Diagnostics.h"

namespace gangway {

/// Makes the accesses of each `atomic` construct to its location one atomic
/// operation: `atomicrmw` where that can do it, and otherwise a `cmpxchg` loop.
/// `ComplexAtomics.h` has complex numbers.
///
/// Needs a front end's raw IR, in which the statement reaches the location
/// through the directive's handle, or computes its address as the marker does.
/// Leaves no marker of an `atomic` construct.
void lowerAtomics(llvm::Module &M, Diagnostics &Report);

} // namespace gangway

#endif
