/// Lowers `atomic` constructs on complex numbers, which no one instruction can
/// update.
///
/// Sums commute, and a sum's parts do not depend on each other, so two real
/// atomic additions give the right total, as long as nothing looks at the
/// number in between. Any other form takes the lock of `WordLock.h`, and then
/// so must all the program's sums, since they may run at the same time. A file
/// that takes the lock sets a global flag when it is loaded. Other files' sums
/// have both forms, and the launch picks the version that the flag calls for.
#ifndef GANGWAY_CODEGEN_COMPLEXATOMICS_H
#define GANGWAY_CODEGEN_COMPLEXATOMICS_H

#include "region/MarkerCalls.h"

namespace gangway {

struct ComplexAtomic {
  /// Keeps the accesses of `Statement` that fall within the number.
  ComplexAtomic(ClauseKind Kind, llvm::Value *Address, uint64_t Bytes,
                llvm::ArrayRef<llvm::Instruction *> Statement);

  /// The accesses to the real part, for 0, or the imaginary part, for 1.
  [[nodiscard]] llvm::SmallVector<llvm::Instruction *>
  accessesToPart(unsigned Part) const;
  /// Whether it only adds to each part.
  [[nodiscard]] bool isSum() const;
  /// Returns false if the statement has side effects between its first
  /// arithmetic on the number and its store.
  [[nodiscard]] bool lowerWithLock() const;
  /// Whether `branchOnLocks` can copy the update.
  [[nodiscard]] bool isStraight() const;
  /// Gives a copy of the update, which runs in its place if the flag is set.
  [[nodiscard]] ComplexAtomic branchOnLocks() const;

  ClauseKind Kind;
  llvm::Value *Address;
  uint64_t Bytes;
  /// In the function's order.
  llvm::SmallVector<llvm::Instruction *> Statement;
  /// Each with its offset in the number.
  llvm::SmallVector<std::pair<llvm::Instruction *, uint64_t>> Accesses;
};

/// Whether the function may run as, or inside, a routine that other files call.
/// No launch of this file then reads the flag for it.
bool isInSharedRoutine(llvm::Function &F);

/// Makes the module set the flag when it is loaded.
void announceLocks(llvm::Module &M);

} // namespace gangway

#endif
