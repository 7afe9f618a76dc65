#ifndef GANGWAY_PREPARE_BINDVARIABLES_H
#define GANGWAY_PREPARE_BINDVARIABLES_H

#include "prepare/ClauseItems.h"
#include "prepare/HostLiveness.h"

namespace gangway {

/// The global of `codegen/ComplexAtomics.h`. A kernel gets it by value.
constexpr llvm::StringLiteral ComplexLocksFlag = "__gw_complex_locks";

/// Makes a working copy of a construct's body, with its callees inlined, that
/// reaches the outside through inputs alone.
///
/// A scalar or pointer becomes a local that starts from an input. An array or
/// struct becomes a mapped input, or a local if it is private.
llvm::Function *bindVariables(Region &R, llvm::ArrayRef<Liveness> Live,
                              DirectiveTable &Table, ConstructItems &Items,
                              Diagnostics &Diags);

} // namespace gangway

#endif
