#ifndef GANGWAY_CODEGEN_CPU_PREPARELANES_H
#define GANGWAY_CODEGEN_CPU_PREPARELANES_H

#include "llvm/IR/Function.h"

#include <memory>

namespace gangway {

/// Erases a function that a pass made for its own use.
struct FunctionEraser {
  void operator()(llvm::Function *F) const { F->eraseFromParent(); }
};
using WorkingCopy = std::unique_ptr<llvm::Function, FunctionEraser>;

/// Gives a copy that `BlockTree` and `widen` can take, or null if the control
/// flow is irreducible or very large.
///
/// In the copy, each private array stands for those of all lanes together. As
/// far as its uses allow, the lanes' first elements come first, and so on.
WorkingCopy prepareForLanes(llvm::Function &F);

} // namespace gangway

#endif
