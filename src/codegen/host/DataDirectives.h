/// Turns what directives say of data, queues and devices into runtime calls.
#ifndef GANGWAY_CODEGEN_HOST_DATADIRECTIVES_H
#define GANGWAY_CODEGEN_HOST_DATADIRECTIVES_H

#include "codegen/host/Descriptors.h"
#include "region/MarkerCalls.h"
#include "region/Report.h"

namespace gangway {

/// Starts any directive and carries out its data clauses. Gives the runtime's
/// handle.
llvm::Value *emitBegin(llvm::IRBuilderBase &B, const Marker &M,
                       Descriptors &Constants, Report &Out);
/// Starts one construct for these, whose clauses only look their data up.
llvm::Value *emitJointBegin(llvm::IRBuilderBase &First,
                            llvm::IRBuilderBase &Last,
                            llvm::ArrayRef<Marker> Members,
                            Descriptors &Constants);
void emitEnd(llvm::IRBuilderBase &B, llvm::Value *Handle);

/// Replaces the markers of all directives in `F` that the host carries out by
/// itself: not compute constructs, nor loops.
void lowerDataDirectives(llvm::Function &F, llvm::ArrayRef<Marker> Markers,
                         Descriptors &Constants, Report &Out);

} // namespace gangway

#endif
