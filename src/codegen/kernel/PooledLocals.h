/// Writes the code by which a function takes locals from the pool of
/// `abi/LocalPool.h`, and gives them back.
#ifndef GANGWAY_CODEGEN_KERNEL_POOLEDLOCALS_H
#define GANGWAY_CODEGEN_KERNEL_POOLEDLOCALS_H

#include "codegen/kernel/Team.h"

namespace gangway {

/// Memory that one place in a function takes, and keeps until it needs more or
/// the function returns.
struct PoolRequest {
  llvm::Value *Bytes;
  /// The team whose lanes share the memory, and the one that runs the function.
  Team Owner;
  Team Callers;
  /// What the error calls it, if it does not fit.
  std::string Name;
  /// Shared memory through which a team learns the address. Null for a new one.
  llvm::Value *Mailbox = nullptr;
};

/// Gives the address to all of `Owner`, whose lanes must all come here.
llvm::Value *emitPooled(llvm::IRBuilderBase &B, const PoolRequest &Request);

/// Sends the `malloc` and `free` that Flang writes for temporaries and for
/// local allocatables to the pool. None of that memory outlives its kernel.
void poolFortranAllocations(llvm::Function &F);

} // namespace gangway

#endif
