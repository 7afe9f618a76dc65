/// Writes the code that stands for a directive. See `Draft.h`.
#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_WRITEDRAFT_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_WRITEDRAFT_H

#include "frontend/clang/syntax/ParsedDirective.h"

namespace gangway {

/// Writes the code for a directive in a function, and for its statement if it
/// has one.
void writeDraft(const ParsedDirective &D, TokenRange Statement,
                clang::Preprocessor &PP, TokenWriter &Out);

/// Writes an attribute for `routine`, or a declaration for `routine(name)`.
void writeRoutine(const ParsedDirective &D, clang::Preprocessor &PP,
                  TokenWriter &Out);

void writeDeclare(const ParsedDirective &D, TokenWriter &Out);

} // namespace gangway

#endif
