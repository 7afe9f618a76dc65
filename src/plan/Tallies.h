/// Finds the arrays and scalars that a kernel only updates with one atomic
/// operator, so that a gang may gather its updates and make them at its end.
#ifndef GANGWAY_PLAN_TALLIES_H
#define GANGWAY_PLAN_TALLIES_H

#include "plan/Plan.h"

namespace gangway {

/// Notes them in `Band`, the kernel's only outermost one. If some are arrays,
/// adds a version for when those are small.
void shapeTallies(Facts &F, BandPlan &Band, Schedule &S);

/// How the results of several such updates combine.
std::optional<Reducer> reducerOf(const llvm::AtomicRMWInst &Update);

/// `*p = *p + amount`, which an atomic update could replace.
struct PlainTally {
  llvm::LoadInst *Old;
  llvm::Instruction *Sum;
  llvm::Value *Amount;
  llvm::AtomicRMWInst::BinOp Operation;
};
std::optional<PlainTally> matchPlainTally(llvm::StoreInst &Store);

/// The same for a flat kernel's reductions into arrays, if the data chooses the
/// elements, as in a histogram. Each lane's own copy would be mostly unused.
void shapeTalliedReductions(Facts &F, BandPlan &Band, Schedule &S);

} // namespace gangway

#endif
