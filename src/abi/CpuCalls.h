/// What kernels for the CPU call, besides some of `Primitives.h`.
#ifndef GANGWAY_ABI_CPUCALLS_H
#define GANGWAY_ABI_CPUCALLS_H

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
/// How much the caches can keep from one kernel to the next. Each copy of the
/// runtime gives the same answer, so it is not among those that they share.
extern "C" [[gnu::visibility("default")]] int64_t __gw_cache_bytes();
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
