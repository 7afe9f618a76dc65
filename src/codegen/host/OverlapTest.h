/// The host's test that a region's arrays do not overlap.
#ifndef GANGWAY_CODEGEN_HOST_OVERLAPTEST_H
#define GANGWAY_CODEGEN_HOST_OVERLAPTEST_H

#include "codegen/host/ImplicitData.h"
#include "prepare/HoistLoads.h"

namespace gangway {

/// One version's view of a region's memory.
struct OverlapQuery {
  const Region &R;
  llvm::ArrayRef<Extent> Extents;
  llvm::ArrayRef<HoistedRead> Reads;
  llvm::Value *Handle;
  Descriptors &Constants;
};

/// Whether nothing that is written overlaps another input, or a value that the
/// host has read ahead. The constant `true` if the languages' rules say so.
///
/// With `Apart`, two inputs that are not among those pairs may also be the very
/// same array.
llvm::Value *emitOverlapTest(llvm::IRBuilderBase &B, const OverlapQuery &Query,
                             llvm::ArrayRef<BoundInput> Bound,
                             const InputPairs *Apart = nullptr);

/// Whether the inferred ranges can be copied: they rest on what the host has
/// read ahead, so none that is written may hold such a value.
llvm::Value *emitRangesStand(llvm::IRBuilderBase &B, const OverlapQuery &Query);

/// Widens the ranges to what the host reads ahead, which another version reads
/// from the same mappings.
void includeHoistedReads(llvm::IRBuilderBase &B, const Region &R,
                         llvm::ArrayRef<HoistedRead> Reads,
                         llvm::MutableArrayRef<Extent> Extents);

/// Whether all that the region touches of an input lies in the mapping found.
llvm::Value *emitWithinMapping(llvm::IRBuilderBase &B, const Input &In,
                               const Extent &Used, const BoundInput &Bound);

} // namespace gangway

#endif
