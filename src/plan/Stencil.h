#ifndef GANGWAY_PLAN_STENCIL_H
#define GANGWAY_PLAN_STENCIL_H

#include "plan/Plan.h"

namespace gangway {

/// Makes the lanes of a flat schedule march through a stencil, if registers
/// would save them enough loads. Needs the schedule's axes.
bool shapeStencil(Facts &F, BandPlan &Band, Schedule &S);

} // namespace gangway

#endif
