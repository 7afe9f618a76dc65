#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_DEVICECODE_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_DEVICECODE_H

#include "frontend/flang/Unit.h"
#include "frontend/flang/hlfir/Builder.h"

namespace gangway::fortran {

/// Marks the declaration, in a body, of an allocatable that is private.
constexpr llvm::StringLiteral PrivateAttribute = "gangway.private";

/// Marks the body of a `kernels` construct. Its value is the name of the
/// function around it.
constexpr llvm::StringLiteral KernelsAttribute = "gangway.kernels";
/// Says whether a loop comes from an array assignment whose sides do not
/// overlap.
constexpr llvm::StringLiteral IndependentAttribute = "gangway.independent";

/// Copies the routines and what the bodies call, and turns the array operations
/// of the copies and bodies into loops, whatever the level of optimisation.
///
/// The host's procedures stay as they are. Returns whether there are routines.
bool prepareDeviceCode(Unit &U, mlir::ModuleOp Module,
                       llvm::ArrayRef<FuncOp> Bodies);

/// Replaces the intrinsics, constructors and output for which Flang would call
/// its runtime or need a temporary. Needs HLFIR that no pass has changed.
void expandIntrinsics(FuncOp F);

/// Writes loops for the intrinsics that are still calls of the runtime once
/// HLFIR is bufferized. Unlike those above, these loops run in order.
void expandRuntimeIntrinsics(FuncOp F);

/// The value of `maxval` or `minval` for no elements.
Value extremeOfNothing(Builder &B, mlir::Type Type, bool IsMax);

/// Turns the call of a polymorphic object's binding into tests of its type, and
/// direct calls. An object of a type that the file does not know stops the
/// program.
///
///   call s%draw()   =>   require type(s) in {circle, square}
///                        if (type(s) == circle) call draw_circle(s)
///                        else call draw_square(s)
void expandDispatches(Unit &U, FuncOp F);

/// Whether the file knows a type for which a kernel can make the call.
bool canDispatch(Unit &U, fir::DispatchOp Call);

/// Makes a call of `spread` on numbers an elemental expression, which needs no
/// storage, if its `dim` is constant.
void expandSpread(fir::CallOp Call);

/// Turns `where` into plain array assignments. Flang would gather the selected
/// elements behind a counter, which makes its loops sequential.
void expandWheres(FuncOp F);

/// Whether the device's own code declares the allocatable.
bool isLocalAllocatable(Value Descriptor);

/// Makes assignments keep the storage of an allocatable that the host may own,
/// and work in place if they can.
void expandAssignments(Unit &U, FuncOp F);

/// Replaces the copies that Flang's passes have left. Needs bufferized HLFIR.
void expandCopies(mlir::ModuleOp Device);

} // namespace gangway::fortran

#endif
