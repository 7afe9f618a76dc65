#ifndef GANGWAY_CODEGEN_HOST_PACKRECORDS_H
#define GANGWAY_CODEGEN_HOST_PACKRECORDS_H

#include "llvm/IR/Function.h"

namespace gangway {

/// The kind of the metadata that marks a `HostRecord`'s local.
constexpr llvm::StringLiteral RecordMetadata = "gangway.record";

/// Fills the constant fields of each `HostRecord` by one copy, and hides the
/// other stores from LLVM's optimiser. A construct has hundreds of them, on
/// which the vectoriser and the search for dead stores would spend more time
/// than on all of the user's code.
///
///   r.name = "a"; r.rank = 1;   =>   r = {"a", 1, 0};
///   r.base = a                       r.base = a    (volatile)
///
/// Needs each field set once, before the runtime gets the record. Comes after
/// `dropWaits`, to which a volatile store would be an observer.
void packRecords(llvm::Function &F);

} // namespace gangway

#endif
