#ifndef GANGWAY_CODEGEN_OVERLAP_OBSERVERS_H
#define GANGWAY_CODEGEN_OVERLAP_OBSERVERS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"

namespace gangway {

/// The function that a call is sure to run the code of, or null.
llvm::Function *knownCalleeOf(const llvm::Instruction &I);

/// Says which host code could tell that a kernel is still running: any that may
/// read a clock, reach the world outside, or meet another thread.
///
/// Plain loads and stores cannot, since the runtime always waits for work that
/// touches the host's memory. Directives cannot, since the runtime orders them.
class Observers {
public:
  bool contains(const llvm::Instruction &I);

private:
  bool mayObserve(const llvm::Function &F);

  llvm::DenseMap<const llvm::Function *, bool> Known;
};

} // namespace gangway

#endif
