/// Lets a lane wait for several loads at once, where stores stood between them.
///
/// `ptxas` moves a load above a store only if it is from read-only memory. So
/// `x[i] += a; y[i] += b` would cost two trips to memory, one after the other.
#ifndef GANGWAY_CODEGEN_GPU_LOADEARLY_H
#define GANGWAY_CODEGEN_GPU_LOADEARLY_H

#include "llvm/IR/IRBuilder.h"

namespace gangway {

/// Says that what follows is an iteration independent of those before it.
void markNextIteration(llvm::IRBuilderBase &B);

/// Moves loads up, and says whether it moved any. Needs the kernel's `noalias`
/// and `readonly` parameters marked.
bool issueLoadsEarly(llvm::Function &Kernel);

void removeIterationMarks(llvm::Function &Kernel);

} // namespace gangway

#endif
