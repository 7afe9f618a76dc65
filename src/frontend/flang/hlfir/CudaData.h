/// CUDA Fortran's device data, which lives in managed memory.
///
/// `module/cuda/Data.cpp` has the functions that these steps call.
#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_CUDADATA_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_CUDADATA_H

#include "frontend/flang/Unit.h"
#include "frontend/flang/hlfir/Builder.h"

namespace gangway::fortran {

/// Marks the declaration that `host_data` makes for a device address.
constexpr llvm::StringLiteral DeviceAddressAttribute = "gangway.use_device";

/// The declaration or component with a CUDA attribute that `V` is part of, or
/// null.
Operation *findDeviceData(const Unit &U, Value V);

/// Whether `V` is device data that Flang takes for the host's, since the
/// attribute is on a parent or a selector and not on its own name.
bool isHiddenDeviceData(const Unit &U, Value V);

/// The operands of a call or a dispatch that stand for the user's arguments.
mlir::ValueRange argumentsOf(Operation *Call);

/// Fills `Unit::DeviceGlobals`.
void listDeviceGlobals(Unit &U, mlir::ModuleOp Module);

/// Brings the device's view of the globals that routines name up to date before
/// each of `F`'s kernels that may use one. Needs the kernels outlined.
void publishDeviceGlobals(const Unit &U, FuncOp F);

/// Moves the device data that `F` declares out of the stack and out of static
/// storage.
void placeDeviceData(Unit &U, FuncOp F);

/// Moves to managed memory what `F` allocates, and the values of expressions
/// that it passes to device arguments. Makes transfers of its assignments, and
/// makes its other accesses wait for the device. Needs a function without
/// compute constructs.
void lowerHostAccesses(Unit &U, FuncOp F);

/// Flang has resolved generic calls without knowing of `host_data` or of hidden
/// device data. This redirects each such call to the procedure that fits its
/// arguments, or reports that it cannot.
void chooseDeviceOverloads(Unit &U, FuncOp F);

} // namespace gangway::fortran

#endif
