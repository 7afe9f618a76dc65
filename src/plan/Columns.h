/// Plans for lanes that each run sequential loops, such as a recurrence down a
/// column, with arrays of their own.
#ifndef GANGWAY_PLAN_COLUMNS_H
#define GANGWAY_PLAN_COLUMNS_H

#include "plan/Plan.h"

namespace gangway {

/// Needs a flat schedule. Changes its block only if `MayResize`.
void shapeColumns(Facts &F, BandPlan &Band, Schedule &S, bool MayResize);

/// Whether a lane has an array that its stack cannot hold.
bool hasLargeLocals(Facts &F, llvm::ArrayRef<BandPlan *> Bands);

} // namespace gangway

#endif
