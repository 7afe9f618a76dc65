#ifndef GANGWAY_RUNTIME_OVERLAP_SWITCHES_H
#define GANGWAY_RUNTIME_OVERLAP_SWITCHES_H

#include "runtime/Settings.h"
#include "runtime/events/Observer.h"
#include "runtime/events/Tools.h"

namespace gangway::runtime {

/// Tools and the checker must see each directive do what it says, and then.
inline bool isWatched() { return hasTools() || Observing != nullptr; }

inline bool uses(Overlap Means) {
  return settings().allows(Means) && !isWatched();
}

} // namespace gangway::runtime

#endif
