#ifndef GANGWAY_PLAN_ROWS_H
#define GANGWAY_PLAN_ROWS_H

#include "plan/Plan.h"

namespace gangway {

/// The `Walk::Rows` schedule of a kernel's bands, if each iteration of the
/// first runs all the others, and they may be short.
std::optional<Schedule> shapeRows(Facts &F, llvm::ArrayRef<BandPlan *> Bands);

} // namespace gangway

#endif
