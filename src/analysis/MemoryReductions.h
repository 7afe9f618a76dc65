/// Finds the reductions whose running value is in memory.
///
/// Proves that each of the given accesses is part of an update by one and the
/// same operator and type, that a loaded value has no other use, and that no
/// other of the accesses comes between a load and its store. An update may be
/// skipped, by any branch that does not depend on the value.
///
/// Assumes that the caller has given all the loop's accesses to that address,
/// and what `Scalars.h` assumes of the operators.
#ifndef GANGWAY_ANALYSIS_MEMORYREDUCTIONS_H
#define GANGWAY_ANALYSIS_MEMORYREDUCTIONS_H

#include "analysis/Accesses.h"
#include "region/Reducer.h"

namespace gangway {

/// `*p = *p op x` or `if (x > *p) *p = x`, where the loop makes no other use of
/// `*p`.
struct MemoryReduction {
  llvm::Value *Pointer = nullptr;
  llvm::Type *Type = nullptr;
  Reducer How;
  llvm::SmallVector<llvm::Instruction *> Accesses;
  /// Each `x > *p`, and the store that it guards.
  llvm::SmallVector<std::pair<llvm::CmpInst *, llvm::StoreInst *>, 1> Guarded;
};

/// Whether these accesses, all to one address, only reduce into it.
std::optional<MemoryReduction>
matchMemoryReduction(llvm::ArrayRef<const Access *> Group);

} // namespace gangway

#endif
