#ifndef GANGWAY_PLAN_TECHNIQUES_H
#define GANGWAY_PLAN_TECHNIQUES_H

#include "plan/Schedule.h"

#include <string>

namespace gangway {

/// The lines of `-Minfo` on what a GPU kernel does that no clause could say.
std::string describeTechniques(const Schedule &Main);

} // namespace gangway

#endif
