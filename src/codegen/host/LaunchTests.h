/// The host's tests of what the optimistic version of a region assumes.
#ifndef GANGWAY_CODEGEN_HOST_LAUNCHTESTS_H
#define GANGWAY_CODEGEN_HOST_LAUNCHTESTS_H

#include "codegen/host/ImplicitData.h"
#include "plan/Schedule.h"
#include "prepare/HoistLoads.h"

namespace gangway {

/// Whether the sizes and the routines are as the plan assumed.
llvm::Value *emitAssumptionTest(llvm::IRBuilderBase &B, Facts &F,
                                const Assumptions &Assumed);

/// Whether nothing that is written overlaps another input, or a value that the
/// host has read ahead. The constant `true` if the languages' rules say so.
llvm::Value *emitOverlapTest(llvm::IRBuilderBase &B, const Region &R,
                             llvm::ArrayRef<Extent> Extents,
                             llvm::ArrayRef<BoundInput> Bound,
                             llvm::ArrayRef<HoistedRead> Reads);

/// Adds to each version's `When` what it needs of the arrays' mappings.
void emitVersionTests(llvm::IRBuilderBase &B, const Region &R,
                      llvm::ArrayRef<BoundInput> Bound, Schedule &Shape);

/// Whether all that the region touches of an input lies in the mapping found.
llvm::Value *emitWithinMapping(llvm::IRBuilderBase &B, const Input &In,
                               const Extent &Used, const BoundInput &Bound);

} // namespace gangway

#endif
