/// Says which kinds of value a write can change.
///
/// Assumes: a store of a computed number changes only numbers of its own type,
/// as the languages say. Bytes and words that are only moved may be anything.
#ifndef GANGWAY_ANALYSIS_WRITES_H
#define GANGWAY_ANALYSIS_WRITES_H

#include "analysis/Accesses.h"

namespace gangway {

bool holdsPointers(const llvm::Type *T);
/// The value that an access puts in memory. Null for a call or a block copy.
llvm::Value *valueWritten(const Access &Write);
/// Whether it is a pointer, holds one, or is one as a number.
bool isAddress(const llvm::Value *V);
bool mayChange(const Access &Write, llvm::Type *T);

} // namespace gangway

#endif
