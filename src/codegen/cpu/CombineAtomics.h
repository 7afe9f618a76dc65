#ifndef GANGWAY_CODEGEN_CPU_COMBINEATOMICS_H
#define GANGWAY_CODEGEN_CPU_COMBINEATOMICS_H

#include "region/Directive.h"

#include "llvm/IR/Function.h"

namespace gangway {

/// Lets each gang gather its atomic updates of integers in a table of its own,
/// so that threads do not fight for cache lines. The table covers the start of
/// the array, and goes to memory when the gang ends.
///
/// Applies to a `noalias` parameter of a kernel that uses it for one kind of
/// update and nothing else. Gives the places of those updates.
llvm::SmallVector<Location> combineAtomics(llvm::Function &Kernel);

} // namespace gangway

#endif
