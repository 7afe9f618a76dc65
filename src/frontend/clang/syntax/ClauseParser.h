#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_CLAUSEPARSER_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_CLAUSEPARSER_H

#include "frontend/clang/syntax/ParsedDirective.h"

namespace gangway {

/// Parses what stands in one clause's parentheses, whose brackets are balanced.
/// Each range lies within the pragma's line, so even an empty one has a place.
class ClauseParser {
public:
  ClauseParser(ParsedDirective &D, ParsedClause &C, clang::Preprocessor &PP,
               Reporter &Report)
      : D(D), C(C), PP(PP), Report(Report) {}

  bool parse(ClauseForm Takes, TokenRange Inside);

private:
  bool parseItems(TokenRange List);
  bool parseItem(TokenRange Text);
  bool parseSubscripts(TokenRange Subscripts, bool Lengths, Item &Result);
  bool parseModifiers(TokenRange &List);
  bool parseReduction(TokenRange Inside);
  bool parseQueues(TokenRange Inside);
  bool parseLevel(TokenRange Inside);
  bool parseSize(TokenRange Size);
  bool parseDimension(TokenRange Value);
  bool parseDevice(TokenRange Inside);
  bool parseBinding(TokenRange Inside);
  bool parseArgument(TokenRange Text,
                     Expression::Role Is = Expression::Role::Integer);
  Operand add(TokenRange Text, Expression::Role Is);
  bool error(TokenRange At, const llvm::Twine &Message);

  ParsedDirective &D;
  ParsedClause &C;
  clang::Preprocessor &PP;
  Reporter &Report;
};

/// Splits at the commas outside brackets.
llvm::SmallVector<TokenRange> splitList(TokenRange List);

/// Removes the bracket that starts `Range`, up to its partner, and returns what
/// is between them.
TokenRange takeBracketed(TokenRange &Range);

} // namespace gangway

#endif
