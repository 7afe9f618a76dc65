/// One launch for several, as independent tasks that each have their own gangs.
///
/// A task's launches follow each other in one of two ways. If an iteration
/// needs only the same iteration of those before it, a lane takes that through
/// all of them. Otherwise one gang takes the launches in turn, with barriers.
///
///   a[i] = f(i)        gangs 0-3:   a[i] = f(i); b[i] = a[i] + 1
///   b[i] = a[i] + 1
///   c[0][j] = c[n][j]  gang 4:      c[0][j] = c[n][j]; barrier;
///   c[i][0] = c[i][n]               c[i][0] = c[i][n]
#ifndef GANGWAY_SPECIALIZE_FUSE_TASKS_H
#define GANGWAY_SPECIALIZE_FUSE_TASKS_H

#include "specialize/fuse/Sequence.h"

namespace gangway::fuse {

struct Task {
  struct Member {
    const Stage *Of;
    int64_t Launch;
    /// The task's iterations that it has.
    Bounds Domain;
    bool FollowsBarrier = false;
  };

  llvm::SmallVector<Member, 1> Members;
  /// Empty if one gang takes the members in turn.
  Bounds Hull;
};

struct TaskPlan {
  std::vector<Task> Tasks;
  abi::FusionKind Kind = abi::SharesLaunch;
  double Time = 0;
};

/// `Kinds` are the `abi::FusionKind`s that it may be.
std::optional<TaskPlan> planTasks(const Sequence &Launches, Stretch Group,
                                  unsigned Kinds);

/// Fills the step's grid, block and pieces.
void emitTasks(llvm::Module &M, const Sequence &Launches,
               llvm::ArrayRef<Task> Tasks, abi::Rule::Step &Step);

} // namespace gangway::fuse

#endif
