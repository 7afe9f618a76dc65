#ifndef GANGWAY_CODEGEN_BANDS_FUSENESTS_H
#define GANGWAY_CODEGEN_BANDS_FUSENESTS_H

#include "plan/Plan.h"
#include "region/Report.h"

namespace gangway {

/// Makes one nest of two that follow each other in `kernels` or a joint region,
/// if they have the same trip counts and an iteration of the second touches
/// only what the same iteration of the first did. Their arrays then cross
/// memory once.
///
/// That is legal because analysis, and no directive, finds both independent. It
/// must find the same of the fused nest, whose launch tests all that either
/// needed.
///
/// Gives whether it changed anything, which outdates the facts and the plan.
bool fuseAdjacentNests(Facts &F, const Plan &P, Report &Out);

/// Whether one parallel nest makes all of the region's accesses.
bool isOneNest(Facts &F, const Plan &P);

} // namespace gangway

#endif
