/// A directive whose expressions are still tokens.
#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_PARSEDDIRECTIVE_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_PARSEDDIRECTIVE_H

#include "frontend/clang/Reporter.h"
#include "frontend/clang/syntax/Tokens.h"
#include "region/ClauseRules.h"

namespace gangway {

struct Expression {
  enum class Role : uint8_t { Object, Integer, Condition };
  Role Is;
  Tokens Text;
};

struct ParsedClause : Clause {
  clang::SourceLocation Loc;
  /// As the user spelled it.
  llvm::StringRef Name;
  Audience For = Audience::Default;
  /// Of a combined construct: it goes to the `loop`.
  bool OfLoop = false;
  /// The name in `bind`, which is then no clause of any `Kind`.
  std::string Bound;
};

struct ParsedDirective {
  DirectiveKind Kind = DirectiveKind::Parallel;
  /// Such as `parallel loop`.
  bool Combined = false;
  clang::SourceLocation Loc;
  std::vector<ParsedClause> Clauses;
  /// What the clauses' operands refer to.
  std::vector<Expression> Expressions;
  /// The name in `routine(name)`.
  Tokens Subject;
  /// The name in its `bind`, once the clauses are settled.
  std::string Bound;
  bool NamesNvidia = false;

  [[nodiscard]] std::string name() const {
    return spelling(Kind).str() + (Combined ? " loop" : "");
  }
  [[nodiscard]] const ParsedClause *find(ClauseKind Wanted) const {
    const auto Found = llvm::find_if(
        Clauses, [&](const Clause &C) { return C.Kind == Wanted; });
    return Found == Clauses.end() ? nullptr : &*Found;
  }
};

/// Parses what follows `#pragma acc`, up to and with the `eod`.
std::optional<ParsedDirective> parsePragma(TokenRange Line,
                                           clang::SourceLocation Loc,
                                           clang::Preprocessor &PP,
                                           Reporter &Report);

/// Keeps the clauses that `device_type` selects, and checks that they agree.
/// Leaves at most one clause of each kind that has no items.
bool settleClauses(ParsedDirective &D, Reporter &Report);

} // namespace gangway

#endif
