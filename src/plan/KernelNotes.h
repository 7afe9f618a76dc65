/// What a program carries about each kernel, for the profiler.
#ifndef GANGWAY_PLAN_KERNELNOTES_H
#define GANGWAY_PLAN_KERNELNOTES_H

#include "plan/Traffic.h"
#include "region/Diagnostics.h"

namespace gangway {

/// Objects hold the JSON, so keys may be added but never change their meaning.
///
///   schedule  its loops' entries in `-Minfo`, one a line
///   fused     the lines of the other nests whose work it does
///   fortran, double, reduces
///   serial    [{line, why, clauses, host}]: loops that analysis kept in order,
///             any clauses that may overrule it, and whether the host runs them
///   strided   {line, better, movable}: the lanes' loop, if the loop at
///             `better` would suit memory much more, and whether that one could
///             run in parallel
struct KernelNotes {
  std::string Json;
  Traffic Work;
};

/// One for each of the plan's kernels, and a last one for the serial code
/// between them. Emits host code, and changes nothing else.
std::vector<KernelNotes> noteKernels(Facts &F, const Plan &P,
                                     llvm::IRBuilderBase &Host,
                                     Diagnostics &Diags);

} // namespace gangway

#endif
