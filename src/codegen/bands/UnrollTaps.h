#ifndef GANGWAY_CODEGEN_BANDS_UNROLLTAPS_H
#define GANGWAY_CODEGEN_BANDS_UNROLLTAPS_H

#include "plan/Plan.h"
#include "region/Report.h"

namespace gangway {

/// Unrolls the short loops by which a stencil visits its neighbours, so that
/// the planner sees which of them other iterations read too.
///
/// Gives whether it changed anything, which outdates the facts and the plan.
bool unrollTaps(Facts &F, const Plan &P, Report &Out);

} // namespace gangway

#endif
