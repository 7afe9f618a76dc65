/// The steps that work on Flang's LLVM IR, before any optimisation.
#ifndef GANGWAY_FRONTEND_FLANG_IR_STEPS_H
#define GANGWAY_FRONTEND_FLANG_IR_STEPS_H

#include "frontend/flang/Unit.h"
#include "region/IRUtils.h"

namespace gangway::fortran {

/// A module has this metadata if the user did not ask for debug information.
/// Its source lines are then kept only for Gangway's own passes.
constexpr llvm::StringLiteral DropLinesMetadata = "gangway.drop_lines";

/// Marks the load of a descriptor's field.
constexpr llvm::StringLiteral DescriptorMetadata = "gangway.descriptor";

/// Starts the names of the functions of Flang's runtime.
constexpr llvm::StringLiteral RuntimePrefix = "_FortranA";

/// Replaces the hooks of directives and loops by markers.
void emitMarkers(Unit &U, llvm::Module &M);

/// Passes a body the fields of each descriptor instead of its address, so that
/// the middle sees an array and its bounds. Builds the descriptor again inside.
///
/// Needs `Hook` to be the directive's call. Appends to `Operands`.
void unpackDescriptors(LoweredDirective &L, llvm::CallBase &Hook,
                       llvm::SmallVectorImpl<llvm::Value *> &Operands);

/// Removes the calls of Flang's runtime from the constructs' bodies and the
/// procedures' device versions, and marks their locals. A routine's device
/// version has the routine's symbol until `restoreHostVersions`.
void finishDeviceCode(Unit &U, llvm::Module &M);

/// Adds a constructor for CUDA Fortran's global device data. It tells the
/// library which of it device code names, and points the addresses in other
/// globals, such as a namelist's table, at the data's managed memory.
void registerDeviceGlobals(const Unit &U, llvm::Module &M);

/// Moves descriptors and other temporaries to registers, and drops the many
/// additions of 0 and multiplications by 1 in subscripts.
void dissolveTemporaries(llvm::Function &F);

/// Annotates locals. Flang puts temporaries at the function's entry, but each
/// lives for one statement, so it is private to the loop that holds its uses.
void markLocals(const Unit &U, llvm::Function &F);

/// Reads from descriptors what `select rank`, `size` and the bounds would ask
/// of the runtime.
void answerRankInquiries(llvm::Function &F);

/// Replaces calls to Flang's runtime, and reports those that it cannot.
/// Returns whether `F` prints.
bool replaceRuntimeCalls(Unit &U, llvm::Function &F);

/// Turns output into `printf`. Returns whether there was any.
bool replacePrints(Unit &U, llvm::Function &F);

/// Call this once Gangway's passes have copied the routines. It gives each
/// routine's symbol back to Flang's own code for the host.
void restoreHostVersions(llvm::Module &M);

llvm::CallBase &bodyCallAfter(llvm::CallBase &Hook);
bool isDeviceCode(const llvm::Function &F);

} // namespace gangway::fortran

#endif
