/// What a loop would need in order to run in parallel.
///
/// This settles the scalars, and rules out loops whose iterations surely write
/// the same elements. The compiler and the checker judge all other subscripts.
#ifndef GANGWAY_TOOLS_PORT_LOOPS_H
#define GANGWAY_TOOLS_PORT_LOOPS_H

#include "tools/port/Effects.h"

#include <set>

namespace gangway::port {

struct Obstacle {
  std::string Cause;
  /// The change of code that would help. It may be empty.
  std::string Remedy;
};

struct Verdict {
  std::optional<Obstacle> Blocker;
  std::set<Path> Private;
  std::map<Path, std::string> Reductions;
  /// The statements that need `atomic`.
  std::set<const Node *> Atomics;
  /// The arrays that `atomic` could protect.
  std::set<Path> Scattered;
  /// Only a run can show that the private copies are set before they are read,
  /// or that two names are two arrays.
  bool NeedsRun = false;
  /// Each array that it writes has the index alone as one of its subscripts,
  /// wherever it is used. That assumes that a table's rows do not overlap.
  bool IsPlain = true;
  /// Its only obstacle is that iterations meet in one component of an array, as
  /// `f(i,c)` and `f(i,2)` do in a loop over `c`. Each `i` then keeps to
  /// itself.
  bool MeetsAtOnePoint = false;
  /// Its only obstacle is that iterations use their neighbours' elements.
  bool IsRecurrence = false;
};

/// `Racing` are the arrays that a run has shown to need `atomic`.
Verdict judgeLoop(const Effects &E, const Node &Loop,
                  const std::set<Path> &Racing);

/// Why no device can run a statement, even in order.
std::optional<Obstacle> findDeviceObstacle(const Effects &E,
                                           const Node &Statement);

/// The globals that the functions under a statement name.
std::set<Path> globalsOfRoutines(const Effects &E, const Node &Statement);

/// Nothing if it is not a constant.
std::optional<int64_t> tripCountOf(const Node &Loop);

/// A loop that is shorter than a warp leaves lanes idle.
constexpr int64_t ShortLoop = 32;
bool isShort(const Node &Loop);

} // namespace gangway::port

#endif
