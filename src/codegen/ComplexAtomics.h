/// Lowers `atomic` constructs on complex numbers, which no one instruction can
/// update.
///
/// Sums commute, and a sum's parts do not depend on each other, so two real
/// atomic additions give the right total, as long as nothing looks at the
/// number in between. Any other form takes the lock of `WordLock.h`, and then
/// so must the sums that may run at the same time.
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

  ClauseKind Kind;
  llvm::Value *Address;
  uint64_t Bytes;
  /// In the function's order.
  llvm::SmallVector<llvm::Instruction *> Statement;
  /// Each with its offset in the number.
  llvm::SmallVector<std::pair<llvm::Instruction *, uint64_t>> Accesses;
};

/// The functions whose sums need no lock, because no kernel that runs them can
/// run another form of complex atomic. `Locking` has such other forms.
llvm::SmallPtrSet<llvm::Function *, 8> findFunctionsFreeOfLocks(
    llvm::Module &M, DirectiveTable &Table,
    llvm::SmallPtrSet<llvm::Function *, 8> Locking,
    const llvm::SmallPtrSetImpl<llvm::Function *> &Summing);

} // namespace gangway

#endif
