#ifndef GANGWAY_FRONTEND_CLANG_AST_DESCRIBEITEM_H
#define GANGWAY_FRONTEND_CLANG_AST_DESCRIBEITEM_H

#include "frontend/clang/ast/Construct.h"

namespace gangway {

/// Gives the marker the operands of a variable or section in a clause. Returns
/// the type of its elements, or null after an error.
clang::QualType describeItem(Construct &C, const Clause &In, Item &I,
                             Reporter &Report);

/// Whether the type is a struct that holds nothing but its fields, and that is
/// not treated as one number.
bool isPlainStruct(clang::QualType Type);

/// A written expression as an `i64`, or null after an error.
clang::Expr *integerOf(Construct &C, Operand Index, const llvm::Twine &What,
                       Reporter &Report);

/// Returns the value of an expression that `ExprBuilder::integer` has folded to
/// a constant.
std::optional<int64_t> constantOf(const clang::Expr *E);

} // namespace gangway

#endif
