#ifndef GANGWAY_PREPARE_HOSTLIVENESS_H
#define GANGWAY_PREPARE_HOSTLIVENESS_H

#include "llvm/IR/Instructions.h"

namespace gangway {

enum class Liveness : uint8_t { Dead, Unknown, Read };

/// For each argument of a body's call: whether the host function, or a later
/// construct in it, reads what the body leaves at that address.
///
/// Proves: no path reads a `Dead` variable before it is set again. Any whose
/// address goes elsewhere is `Unknown`.
/// Needs the host function as the front end left it.
std::vector<Liveness> findLivenessAfter(llvm::CallBase &BodyCall);

} // namespace gangway

#endif
