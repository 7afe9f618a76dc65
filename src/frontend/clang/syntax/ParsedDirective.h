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
  /// The clause's name, as the user spelled it.
  llvm::StringRef Name;
  Audience For = Audience::Default;
  /// In a combined construct, whether the clause belongs to the `loop`.
  bool OfLoop = false;
  /// The function that a `bind` clause names. `Kind` means nothing for that
  /// clause.
  std::string Bound;
};

struct ParsedDirective {
  DirectiveKind Kind = DirectiveKind::Parallel;
  /// Whether it is a combined construct, such as `parallel loop`.
  bool Combined = false;
  clang::SourceLocation Loc;
  std::vector<ParsedClause> Clauses;
  /// The clauses' operands are positions in this list.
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

/// Parses the tokens after `#pragma acc`, including the final `eod`.
std::optional<ParsedDirective> parsePragma(TokenRange Line,
                                           clang::SourceLocation Loc,
                                           clang::Preprocessor &PP,
                                           Reporter &Report);

/// Keeps the clauses that `device_type` selects, and checks that they agree.
/// Leaves at most one clause of each kind that has no items.
bool settleClauses(ParsedDirective &D, Reporter &Report);

} // namespace gangway

#endif
