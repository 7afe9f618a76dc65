#ifndef GANGWAY_PREPARE_RESULTS_H
#define GANGWAY_PREPARE_RESULTS_H

#include "region/Diagnostics.h"
#include "region/Region.h"

namespace gangway {

/// Decides which scalars a construct hands back to the host.
///
/// `kernels` copies back all that it changes. In `parallel` and `serial` a
/// scalar is firstprivate, unless the construct reduces into it: then each gang
/// starts from the identity, and its part goes to `placeholder::Accumulate`.
///
/// Proves that the scalar's first value goes through one reduction and is used
/// for nothing else, or that its last value is a start followed by such
/// reductions. Assumes that gangs share those loops, so that no part counts
/// twice; by the specification, the host would get no value at all.
void resolveResults(Region &R, llvm::Function &Code, Diagnostics &Diags);

/// Reads a `firstprivate` array that is never written from its one snapshot.
void shareUnwrittenCopies(const Region &R, llvm::Function &Code);

} // namespace gangway

#endif
