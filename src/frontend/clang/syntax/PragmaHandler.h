#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_PRAGMAHANDLER_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_PRAGMAHANDLER_H

#include "frontend/clang/syntax/Bindings.h"
#include "frontend/clang/syntax/LineHandler.h"
#include "frontend/clang/syntax/ParsedDirective.h"

#include <functional>

namespace gangway {

/// Replaces each `#pragma acc` with the code that `Draft.h` describes.
///
/// It runs ahead of the parser, by a whole class where methods are inline, so
/// it goes by tokens alone. A directive within another's statement is handled
/// while that statement is being read.
class DirectiveHandler final : public LineHandler {
public:
  /// `OnDirective` is called before each directive's code is written. With
  /// `IgnoresOwn`, only the lines that are given to `expand` count.
  DirectiveHandler(clang::Sema &S, Reporter &Report, bool IsManaged,
                   bool IgnoresOwn, std::function<void()> OnDirective);

  /// Must see each token that the parser gets.
  void watch(const clang::Token &Tok);
  /// Handles a line as if it followed `#pragma acc`, just before the next
  /// token.
  void expand(TokenRange Line, clang::SourceLocation Loc);

  /// The kind of the token that was read most recently.
  clang::tok::TokenKind Previous = clang::tok::unknown;

  /// What `OpenMpHandler` must know to see that OpenACC already covers a
  /// statement.
  struct {
    /// These say that the statement of a compute construct, or of an `atomic`,
    /// is being read.
    bool InCompute = false;
    bool InAtomic = false;
    /// The directive whose code was written last.
    std::optional<DirectiveKind> Expanded;
  } Met;

private:
  void handleLine(TokenRange Line, clang::SourceLocation Loc) override;
  void expandRoutine(const ParsedDirective &D);
  void expandDeclare(const ParsedDirective &D);
  void expandStatement(const ParsedDirective &D);
  [[nodiscard]] bool atFileScope() const {
    return Braces.empty() && Scans == 0;
  }
  [[nodiscard]] bool atClassScope() const {
    return !Braces.empty() && Braces.back() && Scans == 0;
  }

  Reporter &Report;
  bool IsManaged;
  bool IgnoresOwn;
  std::function<void()> OnDirective;

  /// One entry for each open brace, which is true for a class's. Namespaces and
  /// `extern "C"` have none.
  llvm::SmallVector<bool> Braces;
  Bindings InScope;
  bool InClassHead = false;
  bool InNamespaceHead = false;
  /// How many nested statements are being read ahead of the parser.
  unsigned Scans = 0;
};

} // namespace gangway

#endif
