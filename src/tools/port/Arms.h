/// The arms of a branch, with C's `switch` divided at its cases.
#ifndef GANGWAY_TOOLS_PORT_ARMS_H
#define GANGWAY_TOOLS_PORT_ARMS_H

#include "tools/port/Program.h"

namespace gangway::port {

/// The statements of one arm.
using Arm = llvm::ArrayRef<Node>;

/// Whether the code after its branch does not run after it.
bool givesUp(Arm Statements);

/// Nothing unless exactly one of the cases always runs.
std::optional<std::vector<Arm>> casesOf(const Node &Switch);

} // namespace gangway::port

#endif
