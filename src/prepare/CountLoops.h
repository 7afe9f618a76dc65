#ifndef GANGWAY_PREPARE_COUNTLOOPS_H
#define GANGWAY_PREPARE_COUNTLOOPS_H

#include "region/Region.h"

namespace gangway {

/// Rewrites each countable loop as `for (k = 0; k < count; ++k)`, with its
/// indices computed from `k`: see `CounterMetadata`.
///
/// Needs loops that are tested at the top, as front ends emit them. After such
/// a loop, only the phis of its header are used. Any simplification after this
/// may undo the form.
///
/// Proves: the count is that of the source's loop, also for an unsigned or
/// narrow index. Where such an index might wrap and go on, the loop is counted
/// only if there are `Conditions`, to which the host's test is then added.
/// Assumes: the loop ends; and a loop that a directive makes parallel moves its
/// index towards a bound that does not change, as the specification demands.
/// `Disjoint` is as for `Accesses`.
void countLoops(const Region &R, llvm::Function &Code, bool Disjoint,
                std::vector<llvm::Value *> *Conditions);

} // namespace gangway

#endif
