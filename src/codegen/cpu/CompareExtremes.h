/// Makes a step of a `max` or `min` reduction one x86 instruction.
///
/// Skipping a NaN on either side takes three, each of which the next step waits
/// for. But a running value that starts as a number stays one, and then a plain
/// comparison skips the other side's NaN. This pass runs after LLVM's
/// vectoriser, which takes no such comparison for a reduction.
///
/// A step that passes NaNs on becomes that comparison and a bitwise `or`.
#ifndef GANGWAY_CODEGEN_CPU_COMPAREEXTREMES_H
#define GANGWAY_CODEGEN_CPU_COMPAREEXTREMES_H

#include "llvm/IR/PassManager.h"

namespace gangway {

struct CompareExtremesPass : llvm::PassInfoMixin<CompareExtremesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &);
};

} // namespace gangway

#endif
