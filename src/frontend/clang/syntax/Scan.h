/// Finds, among raw tokens, what a directive applies to.
#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_SCAN_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_SCAN_H

#include "frontend/clang/Reporter.h"
#include "frontend/clang/syntax/Tokens.h"

namespace gangway {

/// Takes one statement. If it is that of a compute construct, reports and drops
/// each jump out of it. Other faults are left for Clang's parser.
void takeStatement(TokenReader &In, bool IsCompute, Reporter &Report);

/// Reads the start of the next function or lambda. Returns how many of those
/// tokens come before the place where an attribute may be inserted, or nothing
/// if neither follows.
std::optional<size_t> takeFunctionHead(TokenReader &In);

} // namespace gangway

#endif
