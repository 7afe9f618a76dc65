/// Vector variants, through which SIMD lanes call a routine in another file.
///
/// A variant is `void (i32 mask, ptr results, ptr arguments...)`. Each pointer
/// is to `RoutineLanes` values, laid out as by `WideBuilder::put`, so the two
/// files may be built for different processors. It may use AVX2.
#ifndef GANGWAY_CODEGEN_CPU_VECTORROUTINES_H
#define GANGWAY_CODEGEN_CPU_VECTORROUTINES_H

#include "region/Region.h"

namespace gangway {

/// A weak reference, which is null if the routine's file made no variant.
llvm::Function &declareVariant(llvm::Function &Routine);

/// Defines the variant of a `routine seq` from its `Code`, if that pays.
llvm::Function *defineVariant(const Region &R, llvm::Function &Routine,
                              llvm::Function &Code);

} // namespace gangway

#endif
