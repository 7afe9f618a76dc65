#ifndef GANGWAY_RUNTIME_SPECIALIZE_LAUNCHHISTORY_H
#define GANGWAY_RUNTIME_SPECIALIZE_LAUNCHHISTORY_H

#include "abi/Specialization.h"

#include <vector>

namespace gangway::runtime {

/// See `abi/Specialization.h`.
using FactList = std::vector<int64_t>;

/// Whether each fact that is known in `Assumed` has the same value in `Actual`.
bool holdsIn(const FactList &Assumed, const FactList &Actual);

/// Sorts one kernel's launches into kinds, by their facts.
///
/// A few kinds stay apart, such as the levels of a multigrid. A fact that would
/// make too many, such as the number of the time step, is forgotten.
class LaunchHistory {
public:
  struct Kind {
    FactList Facts;
    uint64_t Launches = 0;
    /// The work of these launches, as a rough count of instructions.
    double Work = 0;
    /// The caller uses the remaining fields. They are reset when kinds merge.
    bool WasLookedUp = false;
    bool WasRequested = false;
    /// The version of the kernel that serves it, or -1.
    int Version = -1;
  };

  /// Gives the launch's kind, which lasts until the next change.
  Kind &record(FactList &Facts, double Work);
  std::vector<Kind> &kinds() { return Kinds; }

  /// Forgets the fact that has the most values. Needs two kinds or more.
  void forgetOneFact();

private:
  std::vector<Kind> Kinds;
  std::vector<size_t> Forgotten;
};

} // namespace gangway::runtime

#endif
