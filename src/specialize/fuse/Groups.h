/// Cuts a sequence into the groups of launches that each become one kernel.
#ifndef GANGWAY_SPECIALIZE_FUSE_GROUPS_H
#define GANGWAY_SPECIALIZE_FUSE_GROUPS_H

#include "specialize/fuse/Tasks.h"
#include "specialize/fuse/Tiles.h"

#include <memory>

namespace gangway::fuse {

/// With neither plan, it is one launch that stays as it is.
struct Group {
  Stretch Launches;
  std::optional<TaskPlan> AsTasks;
  std::optional<TilePlan> AsTiles;
  double Time = 0;
};

/// The groups that should take the least time together. Each array that one of
/// them moves to its other copy, a later one moves back.
std::vector<std::shared_ptr<const Group>>
chooseGroups(const Sequence &Launches);

} // namespace gangway::fuse

#endif
