/// Brings the ways in which users write reductions to the forms that
/// `classifyScalar` knows.
///
/// Each rewrite gives the same value for all operands, NaNs and unsigned or
/// narrow integers among them, but for the sign of a zero.
#ifndef GANGWAY_PREPARE_REDUCTIONIDIOMS_H
#define GANGWAY_PREPARE_REDUCTIONIDIOMS_H

#include "region/Region.h"

namespace gangway {

/// Has `any = any || x` evaluate `x` every time, in a loop that a directive
/// declares independent. Needs scalars in registers, and no other clean-up.
///
/// Proves that `x` has no side effects. Assumes, on the directive's word, that
/// `x` is safe to evaluate whatever other iterations have found.
void removeShortCircuits(const Region &R, llvm::Function &Code);

/// Makes each running maximum or minimum one select between the two values that
/// it compares, and then calls `settleNaNRules`. Needs `cleanUp`.
void simplifyMinAndMax(llvm::Function &Code);

} // namespace gangway

#endif
