/// Keeps a gang within the shared memory that every GPU has.
///
/// A kernel has one account for its tiles, tallies, mailboxes and arrays. What
/// does not fit moves to scratch memory, where the same barriers order it.
///
/// A `gang`, `worker` or `vector` routine of another file declares no shared
/// memory. The kernel sets a block aside and passes it in two more parameters,
/// `(ptr, i64 bytes)`. Each routine takes its frame from the front, or from the
/// pool if it does not fit, and passes on the rest. Once the linker has inlined
/// the routine, those choices fold to constants.
#ifndef GANGWAY_CODEGEN_KERNEL_SHAREDMEMORY_H
#define GANGWAY_CODEGEN_KERNEL_SHAREDMEMORY_H

#include "codegen/kernel/Scratch.h"

namespace gangway {

/// The bytes that the account has left, after what `F` and its routines use.
uint64_t sharedBytesLeft(llvm::Function &F);

/// Settles a kernel's account. Nothing may add shared memory afterwards.
void fitSharedMemory(llvm::Function &Kernel, Scratch &Lent,
                     unsigned MaxWorkers);

/// Replaces a routine that a team calls by one that takes its shared memory
/// from its caller.
llvm::Function &borrowSharedMemory(llvm::Function &Routine, Team Callers);

/// The type of such a routine on a GPU.
llvm::FunctionType *withSharedParameters(llvm::FunctionType *Source);

/// Makes a call pass the block that one of the above has chosen for it.
void passSharedMemory(llvm::CallBase &Call, llvm::Function &Callee);

} // namespace gangway

#endif
