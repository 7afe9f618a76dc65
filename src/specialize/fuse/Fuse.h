#ifndef GANGWAY_SPECIALIZE_FUSE_FUSE_H
#define GANGWAY_SPECIALIZE_FUSE_FUSE_H

#include "specialize/Specialize.h"

namespace gangway {

/// Finds the rules for a job's trace, and compiles their kernels to an image.
/// See `abi/Sequences.h`.
///
/// Each launch becomes a `Stage`, with its sizes as constants, so that its
/// accesses are boxes with known corners. `Groups.h` then cuts the sequence
/// into kernels of two kinds, those of `Tasks.h` and those of `Tiles.h`. Every
/// iteration does the same arithmetic as before, so the results keep their
/// bits.
llvm::Expected<std::string> fuseLaunches(const SpecializeJob &Job);

} // namespace gangway

#endif
