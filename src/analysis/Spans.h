/// Bounds an access with no knowledge of the loops.
///
/// Assumes: a subscript stays within its declared extent, if that is above 1.
#ifndef GANGWAY_ANALYSIS_SPANS_H
#define GANGWAY_ANALYSIS_SPANS_H

#include "analysis/Accesses.h"

namespace gangway {

/// Bytes, counted from the base of an access.
struct Span {
  int64_t Begin = 0;
  int64_t End = 0;
};

/// Where in its object an access lies, if constants or array types bound it.
std::optional<Span> spanOf(const Access &A);

} // namespace gangway

#endif
