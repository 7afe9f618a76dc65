#ifndef GANGWAY_REGION_FAILURES_H
#define GANGWAY_REGION_FAILURES_H

#include "llvm/IR/IRBuilder.h"

namespace gangway {

/// Calls `__gw_fail`, which ends the program with the message.
void emitFailure(llvm::IRBuilderBase &B, const llvm::Twine &Message);

/// Makes `throw`, `abort`, `exit` and a failed `assert` in device code calls of
/// `__gw_fail`. Leaves no unwinding, and none of the code that only built an
/// exception.
void stopAtFailures(llvm::Function &F);

} // namespace gangway

#endif
