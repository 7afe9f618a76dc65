/// Chooses how long a private copy lasts, where that depends on the plan.
///
/// A copy belongs to the thread that runs the loop. In a sequential loop it
/// keeps its value from one iteration to the next. In a parallel loop no
/// iteration can rely on that, so each gets a new copy, and analysis sees no
/// dependence through it. Which of the two a loop is, if its directive leaves
/// that open, is found by planning a trial in which all copies are new.
#ifndef GANGWAY_PREPARE_CHOOSECOPIES_H
#define GANGWAY_PREPARE_CHOOSECOPIES_H

#include "region/Region.h"

namespace gangway {

/// Stands for one of two copies until `chooseCopies`. `Directive` is a position
/// in `Region::Loops`.
llvm::Value *emitChoiceOfCopy(llvm::IRBuilderBase &B, unsigned Directive,
                              llvm::Value *OfIteration, llvm::Value *OfLoop);

/// Whether it is a local of fixed size, or a choice between two.
bool isFixedLocal(llvm::Value *Object);

/// Makes those choices, and removes the other copies. Needs `privatizeLoops` to
/// have replaced its markers.
void chooseCopies(const Region &R, llvm::Function &Code);

} // namespace gangway

#endif
