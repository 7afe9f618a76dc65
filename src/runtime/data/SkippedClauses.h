/// The clauses of open constructs that have mapped nothing of their variable,
/// as under `data ... if(0)`.
///
/// The compiler takes a variable that a visible clause names to be present. A
/// kernel that finds it absent asks here whether to copy it after all.
#ifndef GANGWAY_RUNTIME_DATA_SKIPPEDCLAUSES_H
#define GANGWAY_RUNTIME_DATA_SKIPPEDCLAUSES_H

#include "runtime/Region.h"

namespace gangway::runtime {

void noteSkipped(Region &R, const abi::Item &Clause);
/// Called when the construct ends.
void forgetSkipped(const Region &R);
/// Whether a skipped clause names the data of this `Implicit` item.
bool wasSkipped(const abi::Item &I);

} // namespace gangway::runtime

#endif
