/// Finds the arrays and scalars that a kernel only updates with one atomic
/// operator, so that a gang may gather its updates and make them at its end.
#ifndef GANGWAY_PLAN_TALLIES_H
#define GANGWAY_PLAN_TALLIES_H

#include "plan/Plan.h"

namespace gangway {

/// Notes them in `Band`, the kernel's only outermost one. If some are arrays,
/// adds a version for when those are small.
void shapeTallies(Facts &F, BandPlan &Band, Schedule &S);

/// How the results of several such updates combine.
std::optional<Reducer> reducerOf(const llvm::AtomicRMWInst &Update);

} // namespace gangway

#endif
