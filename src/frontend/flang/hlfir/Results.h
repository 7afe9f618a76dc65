#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_RESULTS_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_RESULTS_H

#include "frontend/flang/hlfir/Builder.h"

namespace gangway::fortran {

/// Gives a function's array result storage of its own, if the function may run
/// a directive.
///
/// For `a = f()`, Flang would let `f` write straight to `a`. If `a` is mapped,
/// `f` would then find its result present, and copy nothing back.
void keepResultsApart(mlir::ModuleOp Module);

} // namespace gangway::fortran

#endif
