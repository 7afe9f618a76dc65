/// This copy's implementation of each exported function.
#ifndef GANGWAY_RUNTIME_ENTRY_ENTRIES_H
#define GANGWAY_RUNTIME_ENTRY_ENTRIES_H

#include "abi/Abi.h"
#include "abi/LaunchTests.h"
#include "abi/ManagedHeap.h"
#include "abi/MpiStub.h"
#include "abi/Overlap.h"
#include "abi/Primitives.h"
#include "abi/Tune.h"
#include "acc_prof.h"

namespace gangway::runtime::entry {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GANGWAY_ENTRY(Result, Name, Parameters, Arguments)                     \
  Result Name Parameters;
#define GANGWAY_NORETURN_ENTRY [[noreturn]] GANGWAY_ENTRY
#include "runtime/entry/Entries.def"
// NOLINTEND(bugprone-macro-parentheses)

} // namespace gangway::runtime::entry

#endif
