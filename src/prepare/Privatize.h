#ifndef GANGWAY_PREPARE_PRIVATIZE_H
#define GANGWAY_PREPARE_PRIVATIZE_H

#include "prepare/ClauseItems.h"

namespace gangway {

/// Carries out the `private` and `reduction` clauses of each `loop`, records
/// the directive in `R`, and replaces its markers by `placeholder::Loop`.
///
/// A private copy keeps its value between the iterations of a loop that runs in
/// order: see `ChooseCopies.h`. So does a scalar that an iteration reads before
/// any statement could have set it, which analysis then sees as a dependence.
///
/// Needs code in which nothing has been moved or merged, so that each use of a
/// variable still computes its own address.
void privatizeLoops(Region &R, llvm::Function &Code, DirectiveTable &Table,
                    const ConstructItems &Items, Diagnostics &Diags);

} // namespace gangway

#endif
