#ifndef GANGWAY_CODEGEN_GPU_NARROWLONGDOUBLE_H
#define GANGWAY_CODEGEN_GPU_NARROWLONGDOUBLE_H

#include "region/Diagnostics.h"

#include "llvm/IR/Function.h"

namespace gangway {

/// Does the arithmetic on `long double` in `double`, with a warning.
///
/// Values keep the host's 80-bit format, so both sides read the same memory.
/// Leaves that type only moved, or converted to and from `double`.
void narrowLongDouble(llvm::Function &F, Diagnostics &Diags);

} // namespace gangway

#endif
