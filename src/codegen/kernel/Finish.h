/// The last steps of a kernel or routine, which every device shares.
#ifndef GANGWAY_CODEGEN_KERNEL_FINISH_H
#define GANGWAY_CODEGEN_KERNEL_FINISH_H

#include "region/Directive.h"

#include "llvm/IR/Function.h"

namespace gangway {

/// Metadata on a `placeholder::Accumulate` that several gangs may run at once.
constexpr llvm::StringLiteral ContendedMetadata = "gangway.contended";

/// Replaces the placeholders of reductions by their arithmetic.
void expandReductions(llvm::Function &F);

/// Does signed subscripts' arithmetic in 64 bits, where it cannot wrap, so that
/// LLVM sees that neighbours lie a constant apart.
void widenSubscripts(llvm::Function &F);

/// Replaces a function that nothing calls by one with more parameters.
llvm::Function &changeType(llvm::Function &Old, llvm::FunctionType *Longer);

/// Gives a function made of other functions' code debug information of its own.
void adoptSourceLines(llvm::Function &F, const Location &Where);

} // namespace gangway

#endif
