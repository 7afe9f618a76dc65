/// Makes the functions of `codegen/nvptx/Iterations.h`.
#ifndef GANGWAY_CODEGEN_LAUNCH_ITERATION_H
#define GANGWAY_CODEGEN_LAUNCH_ITERATION_H

#include "codegen/launch/Launch.h"

namespace gangway {

/// Whether the kernel is a short nest of independent iterations, or one lane's
/// work, that only computes, loads and stores.
bool mayFuseAtRunTime(const Launch &L);

/// Needs the finished kernel, lowered with `fixRoundingEarly`.
llvm::Function *createIteration(const Launch &L);

} // namespace gangway

#endif
