#ifndef GANGWAY_CODEGEN_CPU_JAMROWS_H
#define GANGWAY_CODEGEN_CPU_JAMROWS_H

#include "codegen/cpu/PrepareLanes.h"

namespace gangway {

/// Gives a band's body that also does the next `Rows - 1` iterations of the
/// loop whose counter is parameter `Counter`, in the same inner loops.
///
/// Needs a body from `prepareForLanes` with no private arrays and no
/// accumulators, whose control flow does not depend on that counter.
WorkingCopy jamRows(llvm::Function &Body, unsigned Counter, unsigned Rows);

} // namespace gangway

#endif
