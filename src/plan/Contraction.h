/// Finds nests whose iterations each run one inner loop over data that other
/// iterations read too: matrix products, and sums over all pairs.
///
/// Proves: a staged load is one that some iteration makes, and nothing writes
/// it before the inner loop ends. Assumes: the band's iterations are
/// independent.
#ifndef GANGWAY_PLAN_CONTRACTION_H
#define GANGWAY_PLAN_CONTRACTION_H

#include "plan/Plan.h"

namespace gangway {

/// Gives the `Walk::Tiles` schedules of a kernel's outermost band, largest
/// first.
std::vector<Schedule> shapeContraction(Facts &F, const BandPlan &Band);

/// What is worth staging in place of a load: the last result that follows from
/// it alone, as `alpha * a[k]` does.
llvm::Instruction *
stagedValueOf(llvm::Instruction &Load,
              llvm::function_ref<bool(llvm::Value *)> IsUniform);

/// The factors, if `New` is `Old` plus a product that may be fused with it.
std::optional<std::array<llvm::Value *, 2>> matchProduct(llvm::Value *New,
                                                         llvm::Value *Old);

} // namespace gangway

#endif
