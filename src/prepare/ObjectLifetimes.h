/// Runs the constructors and destructors of private copies.
///
/// The calls first stand as placeholders, so that the control flow does not
/// change while clauses are being carried out.
#ifndef GANGWAY_PREPARE_OBJECTLIFETIMES_H
#define GANGWAY_PREPARE_OBJECTLIFETIMES_H

#include "prepare/ClauseItems.h"

namespace gangway {

/// Constructs each object in `Bytes` at `Copy`, from its counterpart at
/// `Original` if there is one, and destroys it before each of `Ends`.
void markLifetimes(llvm::IRBuilderBase &B, const ObjectCode &Objects,
                   llvm::Value *Copy, llvm::Value *Bytes,
                   llvm::ArrayRef<llvm::Instruction *> Ends,
                   llvm::Value *Original = nullptr);

/// Takes that back, for a copy that turns out not to be used.
void unmarkLifetimes(llvm::Value *Copy);

/// Replaces the placeholders by calls, and inlines those.
void expandLifetimes(llvm::Function &Code);

} // namespace gangway

#endif
