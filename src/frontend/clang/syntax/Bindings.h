/// Clang lets no outlined statement use a structured binding from outside it,
/// so a compute construct gets references of the same names.
#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_BINDINGS_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_BINDINGS_H

#include "frontend/clang/syntax/Tokens.h"

namespace clang {
class Sema;
} // namespace clang

namespace gangway {

/// Watches the tokens to learn which structured bindings are in scope.
class Bindings {
public:
  explicit Bindings(clang::Sema &S) : S(S) {}

  void watch(const clang::Token &Tok);

  /// Declares a reference for each binding that the statement names.
  void writeReferences(TokenRange Statement, TokenWriter &Out) const;

private:
  enum class Place : uint8_t { Elsewhere, AfterAuto, InList };
  struct Name {
    const clang::IdentifierInfo *Word;
    /// How many brackets of any kind are open where it is declared.
    int Depth;
  };

  [[nodiscard]] bool isBinding(clang::IdentifierInfo *Word) const;

  clang::Sema &S;
  std::vector<Name> Names;
  /// The bindings from the parentheses of a `for` or an `if` that have just
  /// closed. They stay in scope in its block.
  std::vector<Name> OfHead;
  Place At = Place::Elsewhere;
  int Depth = 0;
};

} // namespace gangway

#endif
