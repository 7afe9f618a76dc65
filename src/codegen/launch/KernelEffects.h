/// Works out what `abi::Effects` tells the runtime of a region's kernels.
///
/// Proves: a store that fills runs in every iteration, by `findGuards`, and the
/// kernel reads of that array only what it has just stored.
/// Assumes: the optimistic version's tests hold.
#ifndef GANGWAY_CODEGEN_LAUNCH_KERNELEFFECTS_H
#define GANGWAY_CODEGEN_LAUNCH_KERNELEFFECTS_H

#include "analysis/Extents.h"
#include "plan/Plan.h"
#include "region/Report.h"

namespace gangway {

/// See `abi::Store`. Its `Value`s are the host's.
struct StoreShape {
  unsigned Input = 0;
  /// Null if only the input is known.
  llvm::Value *Offset = nullptr;
  llvm::Value *Bytes = nullptr;
  /// For each loop of the kernel's band, outermost first.
  llvm::SmallVector<llvm::Value *, 3> Counts;
  llvm::SmallVector<llvm::Value *, 3> Strides;
  bool Fills = false;
};

struct KernelEffects {
  /// A host condition. See `abi::Contained`.
  llvm::Value *IsContained = nullptr;
  /// Nothing if they are not all known.
  std::optional<std::vector<StoreShape>> Stores;
  /// See `abi::Effects::Loads`. Nothing unless the construct may upload.
  std::optional<std::vector<StoreShape>> Loads;
  /// Where a kernel that only copies reads its first value.
  std::optional<StoreShape> CopiesFrom;
};

/// One for each kernel of the plan, and a last one for serial code between
/// them. Emits at `Host` the code that computes them.
std::vector<KernelEffects> findEffects(Facts &F, const Plan &P,
                                       llvm::ArrayRef<Extent> Extents,
                                       llvm::IRBuilderBase &Host, Report &Out);

/// A host condition: that a routine of another file touches only its arguments.
llvm::Value *emitIsHarmless(llvm::IRBuilderBase &Host, llvm::Function &Routine);

} // namespace gangway

#endif
