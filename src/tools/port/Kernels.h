/// Chooses the statements that become compute constructs.
#ifndef GANGWAY_TOOLS_PORT_KERNELS_H
#define GANGWAY_TOOLS_PORT_KERNELS_H

#include "tools/port/Loops.h"
#include "tools/port/Shares.h"
#include "tools/port/Sources.h"

namespace gangway::port {

/// What earlier attempts have taught. The next plan respects it all.
struct Lessons {
  /// Loops that must run in order. Those in them may still be parallel.
  std::map<const Node *, Obstacle> Sequential;
  /// Statements that stay on the host with all that is in them.
  std::map<const Node *, Obstacle> Left;
  /// The same for one trial, to find which construct spoils the output.
  std::set<const Node *> Withheld;
  /// Loops that do too little at a time to be worth a launch, or a gang's
  /// lanes.
  std::set<const Node *> Small;
  std::map<const Node *, std::set<Path>> Racing;
  /// A function maps these variables itself, since its callers cannot.
  std::map<std::pair<const Function *, const Variable *>, Obstacle> Pinned;
  /// Globals that a scope which needs them cannot name.
  std::set<const Variable *> Declared;
  /// Components in arrays of structures, and whether each can be on the device
  /// from its `allocate` to its `deallocate`.
  std::map<const Variable *, bool> Lifelong;
  /// The program reads memory that it has not set, so `create` would change it.
  bool CopiesAll = false;
};

struct ParallelLoop {
  const Node *Statement = nullptr;
  /// It, and the loops that `collapse` joins with it.
  std::vector<const Node *> Joined = {};
  Verdict Clauses = {};
};

struct Kernel : ParallelLoop {
  enum class Form : uint8_t {
    Loop,
    /// An array assignment or `do concurrent`, under `kernels`.
    Implied,
    /// The program has its directive already.
    Given,
  };
  Form Is = Form::Loop;
  /// The loops in it that get a directive of their own.
  std::vector<ParallelLoop> Inner = {};
  /// It is there for its time, and not only to keep data on the device.
  bool IsHot = false;
  /// The functions that hold some of `Inner`.
  std::set<const Function *> VectorRoutines = {};

  enum class Order : uint8_t {
    InParallel,
    /// All gangs run the loop in order, and each keeps its share of the one
    /// inner loop. That takes one launch, where the host would make one per
    /// iteration.
    InEachGang,
    /// The same under `kernels`, which leaves the launches to the compiler.
    InLaunches,
  };
  Order Runs = Order::InParallel;

  [[nodiscard]] bool isSequential() const { return Runs != Order::InParallel; }
};

struct Choice {
  std::map<const Node *, Kernel> Kernels;
  std::set<const Function *> Routines;
  /// The globals that are on the device for the whole run.
  std::set<const Variable *> Declared;
  /// The host's loops around hot kernels, such as the time loop.
  std::set<const Node *> Steps;
  /// The functions that those loops call.
  std::set<const Function *> InSteps;
  /// The families of the arrays that kernels use, and whether one writes it.
  std::map<const Variable *, bool> Resident;
  /// The loops that stay on the host, and why.
  std::map<const Node *, Obstacle> Left;
};

/// Takes the outermost parallel loops that cost time, and then all that would
/// otherwise force copies in the loops around those.
Choice chooseKernels(const Effects &E, const Sources &Text, const Shares &Times,
                     const Lessons &Learnt);

/// The accesses to data that must be on the device for a kernel.
std::vector<std::pair<Reference, const Use *>> dataOf(const Effects &E,
                                                      const Kernel &K);

} // namespace gangway::port

#endif
