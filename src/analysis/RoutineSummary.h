/// What an object tells the callers in other files of each of its routines.
///
/// Proves: a routine does nothing that its `Effects` leave out. `Atomics` may
/// miss an update by a routine in a third file that it calls.
#ifndef GANGWAY_ANALYSIS_ROUTINESUMMARY_H
#define GANGWAY_ANALYSIS_ROUTINESUMMARY_H

#include "analysis/Accesses.h"

namespace gangway {

enum class SummaryWord : uint8_t {
  /// The bits of `summarizeRoutine`.
  Effects,
  /// Bit `i`: it updates atomically what parameter `i` points to.
  Atomics,
};

/// Defines the summary of a cleaned routine, for the caller to publish.
llvm::GlobalVariable *defineSummary(llvm::Function &Routine,
                                    const Accesses &Memory);

/// Reads a word of the summary of a routine in another file. One that nvcc
/// compiled has none, and may have any effect.
llvm::Value *emitSummary(llvm::IRBuilderBase &Host, llvm::Function &Routine,
                         SummaryWord Word = SummaryWord::Effects);

} // namespace gangway

#endif
