/// Prefetches the arrays that a CPU kernel's loops go through.
///
/// A processor's own prefetcher stops at the end of each page. This pass runs
/// after LLVM's vectoriser, which takes no loop that holds a prefetch.
#ifndef GANGWAY_CODEGEN_CPU_FETCHAHEAD_H
#define GANGWAY_CODEGEN_CPU_FETCHAHEAD_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace gangway {

/// Says how many bytes ahead the loops that follow are to fetch.
void markFetchDistance(llvm::IRBuilderBase &B, llvm::Value *Bytes);

/// Carries out those marks, and removes them.
struct FetchAheadPass : llvm::PassInfoMixin<FetchAheadPass> {
  explicit FetchAheadPass(bool IsVectorized) : IsVectorized(IsVectorized) {}
  /// Otherwise the linker will vectorise, and the marks are only removed.
  bool IsVectorized;

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Known) const;
  static bool isRequired() { return true; }
};

} // namespace gangway

#endif
