/// The steps that turn a draft into a marker. Those that return false have
/// reported why.
#ifndef GANGWAY_FRONTEND_CLANG_AST_STEPS_H
#define GANGWAY_FRONTEND_CLANG_AST_STEPS_H

#include "frontend/clang/ast/Construct.h"

namespace gangway {

/// Checks the clauses' expressions, gives their operands to the marker, and
/// lists the variables that they mention.
bool describeClauses(Construct &C, Reporter &Report);

/// Adds the functions that construct and destroy the `Element`s of a `private`
/// or `firstprivate` item, if C++ would run any code for that.
void describeLifetime(Construct &C, ClauseKind In, Item &I,
                      clang::QualType Element);

/// Puts a marker into each loop that a `loop` directive covers. Call
/// `describeClauses` first. If `IsParallel`, a jump out of the loop is an
/// error.
bool markLoops(Construct &C, bool IsParallel, Reporter &Report);

/// Checks the statement of an `atomic`, and makes its location the clause's
/// item. The statement then reaches that location through the handle, so that
/// its address is computed once.
bool describeAtomic(Construct &C, Reporter &Report);

/// Makes the statement of a `host_data` see device addresses. Needs the
/// directives within it finished, and describes the clauses itself.
bool describeHostData(Construct &C, Reporter &Report);

/// Turns a `declare` inside a function into a `data` construct. Static
/// variables stay on the device for ever, as globals do.
void convertDeclare(Construct &C);

/// What the directives around and within a compute construct say.
struct VariableFacts {
  /// From the enclosing `data` constructs, outermost first.
  llvm::ArrayRef<Mention> Enclosing;
  /// Variables that need no clause under `default(none)`.
  llvm::function_ref<bool(VariableKey)> IsSettled;
};

/// Lists what a compute construct uses from outside. Needs described clauses,
/// and the directives within it finished.
bool describeVariables(Construct &C, const VariableFacts &Facts,
                       Reporter &Report);

} // namespace gangway

#endif
