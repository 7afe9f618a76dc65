/// Says how a construct uses a scalar or a pointer variable, while that is
/// still in memory.
#ifndef GANGWAY_PREPARE_SCALARUSES_H
#define GANGWAY_PREPARE_SCALARUSES_H

#include "llvm/IR/Instruction.h"

namespace gangway {

struct ScalarUse {
  /// The type of its loads and stores.
  llvm::Type *Piece = nullptr;
  bool Read = false;
  bool Written = false;
  bool Atomic = false;
  bool OnlyGetsConstants = true;
  bool IsWrittenInLoop = false;
  /// Its value is only ever compared.
  bool IsOnlyTested = true;
  /// It is set from its own value, as in `p++` or `p = p->next`.
  bool Advances = false;
};

/// `Address` is an instruction that stands for the variable's address.
ScalarUse findUses(llvm::Value &Address);

} // namespace gangway

#endif
