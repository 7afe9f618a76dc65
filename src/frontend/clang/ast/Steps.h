/// The steps that turn a draft into a marker. Those that return false have
/// reported why.
#ifndef GANGWAY_FRONTEND_CLANG_AST_STEPS_H
#define GANGWAY_FRONTEND_CLANG_AST_STEPS_H

#include "frontend/clang/ast/Construct.h"

namespace gangway {

/// Checks the clauses' expressions, gives their operands to the marker, and
/// lists the variables that they mention.
bool describeClauses(Construct &C, Reporter &Report);

/// Gives an item of `private` or `firstprivate`, which is made of `Element`s,
/// the functions that construct and destroy them, if C++ would run any code.
void describeLifetime(Construct &C, ClauseKind In, Item &I,
                      clang::QualType Element);

/// Puts a marker into each loop that a `loop` directive covers. Needs described
/// clauses. No jump may leave a loop that `IsParallel`.
bool markLoops(Construct &C, bool IsParallel, Reporter &Report);

/// Checks the statement of an `atomic`, and makes its location the clause's
/// item. The statement then reaches that location through the handle, so that
/// its address is computed once.
bool describeAtomic(Construct &C, Reporter &Report);

/// Makes the statement of a `host_data` see device addresses. Needs the
/// directives within it finished, and describes the clauses itself.
bool describeHostData(Construct &C, Reporter &Report);

/// Makes a function's `declare` a `data` construct. Its static variables stay
/// on the device for ever, as globals do.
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
