/// Gives one lane at a time a value that is too wide for the hardware's
/// atomics, such as a complex number.
#ifndef GANGWAY_REGION_WORDLOCK_H
#define GANGWAY_REGION_WORDLOCK_H

#include "llvm/IR/IRBuilder.h"

namespace gangway {

/// A local for `runUnderLock`. `T` is a pair of reals or an x87 number.
llvm::AllocaInst *createLockedCopy(llvm::Function &F, llvm::Type *T);

/// Makes the code from `First` to just before `End`, which reads and writes
/// `Copy`, one atomic update of the value at `Address`.
///
/// The lock is the value's own first word, which holds a mark while it is
/// taken. No arithmetic gives that mark: it is a signalling NaN, or an x87
/// mantissa without its leading one.
///
///   do {
///     wait until word[0] is not the mark
///     won = exchange(word[0], mark) != mark
///     copy = the words;  the code;  the words = won ? copy : as they are
///   } while (!won)
///
/// Before compute capability 7.0, a lane that leaves a loop waits for the rest
/// of its warp, so it must not hold the lock then. Winners and losers therefore
/// run the same instructions, with no branch on `won` that an optimiser could
/// move the release behind. So the code must bear being run again.
void runUnderLock(llvm::Instruction *First, llvm::Instruction *End,
                  llvm::Value *Address, llvm::AllocaInst *Copy);

} // namespace gangway

#endif
