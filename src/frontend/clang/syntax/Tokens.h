/// Reading tokens ahead of the parser, and writing those that it will see.
#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_TOKENS_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_TOKENS_H

#include "clang/Lex/Preprocessor.h"

#include <optional>
#include <string>
#include <vector>

namespace gangway {

using Tokens = std::vector<clang::Token>;
using TokenRange = llvm::ArrayRef<clang::Token>;

/// The spelling of an identifier or keyword, or nothing.
llvm::StringRef wordOf(const clang::Token &Tok);
/// 1 for an opening bracket of any kind, -1 for a closing one, otherwise 0.
int bracketStep(const clang::Token &Tok);
/// Returns the tokens' text, with spaces only between words.
std::string spell(TokenRange Range, const clang::Preprocessor &PP);
/// The rest of a pragma's line with its macros expanded, and then `eod`.
Tokens readLine(clang::Preprocessor &PP);

class TokenReader {
public:
  /// Keeps `Previous` equal to the kind of the last token taken.
  TokenReader(clang::Preprocessor &PP, clang::tok::TokenKind &Previous)
      : PP(PP), Previous(Previous) {}

  const clang::Token &peek();
  /// Takes one token, unless it is the end of the file.
  void take();
  bool accept(clang::tok::TokenKind Kind);
  /// Takes one token. If that opens a bracket, takes everything through the
  /// closing one.
  void takeGroup();

  Tokens &taken() { return Taken; }
  /// The token that was peeked at and not taken, if there is one.
  [[nodiscard]] TokenRange ahead() const {
    return Ahead ? TokenRange(*Ahead) : TokenRange();
  }

private:
  clang::Preprocessor &PP;
  clang::tok::TokenKind &Previous;
  Tokens Taken;
  std::optional<clang::Token> Ahead;
};

class TokenWriter {
public:
  TokenWriter(clang::Preprocessor &PP, clang::SourceLocation Loc)
      : PP(PP), Loc(Loc) {}

  /// Sets the source location that the following tokens get.
  TokenWriter &at(clang::SourceLocation Place);
  /// The text must last as long as the tokens do.
  TokenWriter &code(const char *Text);
  /// Any spelling will do, even one that no user could write.
  TokenWriter &identifier(const llvm::Twine &Name);
  TokenWriter &string(llvm::StringRef Contents);
  TokenWriter &token(clang::tok::TokenKind Kind);
  TokenWriter &append(TokenRange Range);

  Tokens &written() { return Written; }
  /// Makes these the preprocessor's next tokens.
  void enter(bool ExpandMacros = false);

private:
  clang::Preprocessor &PP;
  clang::SourceLocation Loc;
  Tokens Written;
};

} // namespace gangway

#endif
