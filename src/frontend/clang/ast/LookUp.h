/// Finds the functions that directives name, once Sema has left their scopes.
#ifndef GANGWAY_FRONTEND_CLANG_AST_LOOKUP_H
#define GANGWAY_FRONTEND_CLANG_AST_LOOKUP_H

#include "clang/Sema/Sema.h"

namespace gangway {

/// Finds the functions that a name means in a scope. The name may be qualified.
/// A template gives its pattern, and a variable gives the lambda that it holds.
llvm::SmallVector<clang::FunctionDecl *>
lookUpFunctions(clang::Sema &S, clang::DeclContext *Scope,
                llvm::StringRef Name);

} // namespace gangway

#endif
