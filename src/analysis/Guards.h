/// Finds the conditions under which an instruction runs.
///
/// Proves: it runs only where all the conditions hold. If there are no doubts,
/// it also runs in every such iteration of the counted loops around it: no
/// branch, `cycle`, `exit`, `goto` or `return` can take another way past it.
/// Assumes: loops end, and a way that stops the program is not taken.
#ifndef GANGWAY_ANALYSIS_GUARDS_H
#define GANGWAY_ANALYSIS_GUARDS_H

#include "analysis/Facts.h"

namespace gangway {

/// The tests of counted loops are left out.
struct Guards {
  /// `Value >= 0`, or `Value != 0`.
  struct Test {
    Polynomial Value;
    bool NotZero = false;
    /// The test means that only if each of these is at least 0 wherever the
    /// earlier tests hold.
    std::vector<Polynomial> NoWrap = {};
  };
  /// What else decides: nothing, the contents of memory, or the indices in a
  /// way that is not understood.
  enum class Doubt : uint8_t { None, Data, Indices };

  /// Launch values, and what each must be. Both lists are in the order that
  /// the code tests them.
  llvm::SmallVector<std::pair<llvm::Value *, bool>> AtLaunch;
  llvm::SmallVector<Test> OnCounters;
  Doubt Doubts = Doubt::None;
};

Guards findGuards(Facts &F, llvm::Instruction &I);

/// What a value that is not understood depends on.
Guards::Doubt doubtOf(llvm::Value *V);

} // namespace gangway

#endif
