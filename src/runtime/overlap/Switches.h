#ifndef GANGWAY_RUNTIME_OVERLAP_SWITCHES_H
#define GANGWAY_RUNTIME_OVERLAP_SWITCHES_H

#include "runtime/Settings.h"
#include "runtime/events/Observer.h"
#include "runtime/events/Tools.h"

namespace gangway::runtime {

/// Whether each directive must do just what it says, and be waited for. The
/// checker and other people's tools need that, and so does `gangway profile
/// --alone`. Every optimisation across directives asks this, or `uses`.
inline bool mustRunAlone() {
  return ToolsNeedEachAlone.load(std::memory_order_relaxed) ||
         Observing != nullptr;
}

inline bool uses(Overlap Means) {
  return settings().allows(Means) && !mustRunAlone();
}

} // namespace gangway::runtime

#endif
