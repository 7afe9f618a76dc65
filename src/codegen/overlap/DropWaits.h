#ifndef GANGWAY_CODEGEN_OVERLAP_DROPWAITS_H
#define GANGWAY_CODEGEN_OVERLAP_DROPWAITS_H

#include "region/Report.h"

#include "llvm/IR/Module.h"

namespace gangway {

/// Puts off the wait at the end of a construct until host code could tell, if
/// another directive may come first. Has each reduction's result delivered
/// just before its variable is used.
///
/// Needs the directives lowered to calls. A function that other files may call
/// has settled when it returns, so this file's calls go to a copy of it.
/// `Out` may be null.
void dropWaits(llvm::Module &M, Report *Out);

} // namespace gangway

#endif
