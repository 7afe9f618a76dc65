#ifndef GANGWAY_CODEGEN_BANDS_SINKUPDATES_H
#define GANGWAY_CODEGEN_BANDS_SINKUPDATES_H

#include "analysis/Facts.h"
#include "region/Report.h"

namespace gangway {

/// Interchanges a sequential loop with the parallel one inside it, if each of
/// its iterations updates the same elements, as `k` does in a product written
/// i-k-j. An element's updates keep their order, and one lane makes them all.
///
/// Gives whether it changed anything, which outdates the facts.
bool sinkUpdateLoops(Facts &F, Report &Out);

} // namespace gangway

#endif
