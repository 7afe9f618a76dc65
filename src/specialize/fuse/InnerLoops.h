#ifndef GANGWAY_SPECIALIZE_FUSE_INNERLOOPS_H
#define GANGWAY_SPECIALIZE_FUSE_INNERLOOPS_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"

namespace gangway::fuse {

/// What LLVM knows of the loops inside a stage's iteration.
class InnerLoops {
public:
  explicit InnerLoops(llvm::Function &F);

  /// Roughly how often an iteration runs it.
  double repeatsOf(const llvm::Instruction &I);
  /// The instructions of an iteration, each weighted by its time.
  double work();
  /// The offsets from its object that a pointer may have.
  llvm::ConstantRange offsetsOf(llvm::Value *Pointer);

private:
  llvm::Function &F;
  llvm::TargetLibraryInfoImpl Names;
  llvm::TargetLibraryInfo Library;
  llvm::AssumptionCache Assumptions;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::ScalarEvolution Evolution;
};

} // namespace gangway::fuse

#endif
