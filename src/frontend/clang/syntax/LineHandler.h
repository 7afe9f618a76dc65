#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_LINEHANDLER_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_LINEHANDLER_H

#include "frontend/clang/syntax/Tokens.h"

#include "clang/Lex/Pragma.h"

namespace gangway {

/// Replaces the parser's handler of a pragma. It delays each line until the
/// tokens after it can be read too, since a directive needs its statement.
class LineHandler : public clang::PragmaHandler {
public:
  LineHandler(llvm::StringRef Name, clang::Preprocessor &PP);

  void HandlePragma(clang::Preprocessor &PP, clang::PragmaIntroducer Introducer,
                    clang::Token &First) final;

protected:
  /// `Line` holds the tokens after the pragma's name, including the final
  /// `eod`.
  virtual void handleLine(TokenRange Line, clang::SourceLocation Loc) = 0;

  clang::Preprocessor &PP;

private:
  /// A `#pragma` line that is about to come back as a `_Pragma`.
  Tokens Deferred;
  clang::SourceLocation DeferredLoc;
};

} // namespace gangway

#endif
