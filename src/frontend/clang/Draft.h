/// What the pragma handler leaves in the AST for the rewrite to finish.
///
/// A directive in a function becomes
///
///     { void *handle = __gw_draft("json", ((void)(a), 0), ...); statement }
///
/// The JSON is a `Directive` as it was written: its operands are the user's
/// expressions, an item has only a base and bounds, and `collapse` has an
/// argument. A draft describes itself, so it survives template instantiation
/// and precompiled headers.
#ifndef GANGWAY_FRONTEND_CLANG_DRAFT_H
#define GANGWAY_FRONTEND_CLANG_DRAFT_H

#include "llvm/ADT/StringRef.h"

namespace gangway::draft {

constexpr llvm::StringLiteral Function = "__gw_draft";

/// These start the names of the variables that we declare.
constexpr llvm::StringLiteral Handle = "gangway.handle.";
constexpr llvm::StringLiteral DeclaredObject = "gangway.object.";
constexpr llvm::StringLiteral DeclaredSection = "gangway.section.";
constexpr llvm::StringLiteral DeclaredTarget = "gangway.target.";

/// This prefix has two uses. Followed by a level, it is the annotation of a
/// routine; an empty level is to be inferred. Followed by `LEVEL NAME BIND`, it
/// is the message of a static assertion that stands for `routine(NAME)
/// bind(BIND)`.
constexpr llvm::StringLiteral Routine = "gangway-routine=";

/// The message of a static assertion that stands for a struct's `shape` or
/// `policy`, unless memory is managed.
constexpr llvm::StringLiteral Shape = "gangway-shape";

/// The annotation of a routine with `bind`. The name in that clause follows it.
constexpr llvm::StringLiteral Bind = "gangway-bind=";
/// Once that name is resolved, these annotate the routine and the function that
/// replaces it. The function's symbol follows each.
constexpr llvm::StringLiteral BoundTo = "gangway-bound-to=";
constexpr llvm::StringLiteral BoundAs = "gangway-bound-as=";

/// The annotation for a global under `declare`, followed by the clause. It goes
/// on a variable that holds the global's address, since Clang would drop the
/// annotation of an `extern` global.
constexpr llvm::StringLiteral Declare = "gangway-declare=";
/// The annotation for a function's static variable under `declare`. It goes on
/// the variable itself.
constexpr llvm::StringLiteral DeclareStatic = "gangway-declare-static=";

} // namespace gangway::draft

#endif
