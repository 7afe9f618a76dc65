/// The other sizes that a planned schedule can take, which are what `gangway
/// tune` searches and what its clauses and its file give.
#ifndef GANGWAY_PLAN_RESIZE_H
#define GANGWAY_PLAN_RESIZE_H

#include "abi/Tune.h"
#include "plan/Plan.h"

namespace gangway {

/// Those that are worth trying.
std::vector<abi::Sizes> listSizes(const Schedule &Planned);

/// Whether `Schedule::Wishes` alone can give these sizes.
bool takesAtLaunch(const Schedule &Planned, const abi::Sizes &Wanted);

/// The schedule to compile, so that wishes can give these sizes. Nothing if the
/// kernel cannot have them. Many sizes share one.
std::optional<Schedule> variantFor(const Schedule &Planned,
                                   const abi::Sizes &Wanted);
bool isSameVariant(const Schedule &A, const Schedule &B);

/// The clauses that give sizes, as in `abi::Tunable::Clauses`.
std::string clausesFor(const Facts &F, const BandPlan &Band, const Schedule &S);

/// Whether the band has those clauses: a whole `tile`, and a vector length.
bool hasTunedClauses(const Facts &F, const BandPlan &Band);
/// Gives a freely planned schedule the sizes of those clauses, and drops the
/// versions that cannot have them. False, and changes nothing, if none can.
bool takeTunedClauses(const Facts &F, const BandPlan &Band, Schedule &S);

} // namespace gangway

#endif
