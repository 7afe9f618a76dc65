#ifndef GANGWAY_CODEGEN_CPU_CPUKERNEL_H
#define GANGWAY_CODEGEN_CPU_CPUKERNEL_H

#include "codegen/bands/SplitKernels.h"
#include "region/Report.h"

namespace gangway {

struct CpuRequest {
  const Region &R;
  const KernelCode &Code;
  const BandTable &Bands;
  std::string Name;
  bool ManyGangs;
  /// Only the version that is expected to run gets more than plain loops.
  bool Optimistic;
  Report &Out;
  llvm::function_ref<void(llvm::Function &)> MarkUnaliased;
};

struct CpuKernel {
  llvm::Function *F;
  llvm::Value *ScratchPerGang;
};

/// If the flags do not promise AVX2, the kernel tests for it and calls one of
/// two versions. `Host` computes the scratch memory from the `Arguments`.
CpuKernel compileCpuKernel(const CpuRequest &Request, llvm::IRBuilderBase &Host,
                           llvm::ArrayRef<llvm::Value *> Arguments);

} // namespace gangway

#endif
