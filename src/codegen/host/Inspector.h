/// Finds at launch what subscripts from memory reach, such as `x[column[k]]`.
///
/// A GPU knows the extent of each array from its mapping. A CPU has only the
/// sections in force, and without one could not test for overlap. So it first
/// runs the region with nothing left but the making of those addresses:
///
///   for i: y[i] = x[c[i]]   =>   for i: low = min(low, c[i]); high = ...
///
/// Proves: the region stays within the ranges found, if the overlap test then
/// holds, since nothing that the inspector reads is written by any name.
/// Assumes: subscripts that it follows to other subscripts are valid when the
/// region starts, unless what is known of the ranges already overlaps.
#ifndef GANGWAY_CODEGEN_HOST_INSPECTOR_H
#define GANGWAY_CODEGEN_HOST_INSPECTOR_H

#include "codegen/host/ImplicitData.h"
#include "plan/Plan.h"

namespace gangway {

struct Inspector {
  /// Runs one gang, as `abi::Kernel::Cpu`.
  llvm::Function *Entry = nullptr;
  /// The inputs that it takes, and those whose ranges it finds.
  llvm::SmallVector<unsigned> Taken;
  llvm::SmallVector<unsigned> Inspected;
};

/// Nothing if all extents are known, if addresses depend on what the region
/// writes, or if the fallback would lose less than the inspector costs.
std::optional<Inspector> buildInspector(Facts &F, const Plan &P,
                                        llvm::ArrayRef<Extent> Extents);

/// The extents, with only the first byte of each range that is yet to be found.
std::vector<Extent> withFirstBytes(llvm::IRBuilderBase &B,
                                   const Inspector &Made,
                                   llvm::ArrayRef<Extent> Extents);

/// Runs it, if the device is a CPU. Gives the extents with the ranges found.
std::vector<Extent> emitInspection(llvm::IRBuilderBase &B, const Region &R,
                                   const Inspector &Made,
                                   llvm::ArrayRef<Extent> Extents,
                                   llvm::ArrayRef<BoundInput> Bound,
                                   llvm::Value *Handle, Descriptors &Constants);

} // namespace gangway

#endif
