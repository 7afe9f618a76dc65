#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_ARRAYPOINTERS_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_ARRAYPOINTERS_H

#include "frontend/clang/syntax/Tokens.h"

namespace gangway {

/// Lets C++ start a pointer to rows of run-time length from a cast, as g++ and
/// nvc++ do. To Clang, no two such types are the same.
///
///   float (*u)[n] = (float (*)[n])data;
///     =>  float (*u)[n] = (decltype(u))(float (*)[n])data;
class ArrayPointers {
public:
  explicit ArrayPointers(clang::Preprocessor &PP) : PP(PP) {}

  /// Must see each token that the parser gets.
  void watch(const clang::Token &Tok);
  /// While this is true, watchers must ignore the tokens, since the parser will
  /// get them again.
  [[nodiscard]] bool isReadingAhead() const { return IsReadingAhead; }

private:
  /// The part of such a declaration that was read last.
  enum class After : uint8_t { Other, Type, Open, Star, Name, Rows, Equals };

  [[nodiscard]] After next(const clang::Token &Tok);
  void repeatCast(clang::SourceLocation Loc);

  clang::Preprocessor &PP;
  After Read = After::Other;
  clang::Token Name{};
  /// How many brackets are open after the name.
  int Depth = 0;
  bool HasVariableLength = false;
  bool IsReadingAhead = false;
};

} // namespace gangway

#endif
