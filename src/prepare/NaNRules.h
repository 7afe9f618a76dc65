#ifndef GANGWAY_PREPARE_NANRULES_H
#define GANGWAY_PREPARE_NANRULES_H

namespace llvm {
class Function;
} // namespace llvm

namespace gangway {

/// Gives the placeholders of each declared real `max` or `min` reduction the
/// `NaNRule` of the statements that update it, since the clause does not say
/// what they do with a NaN. Needs scalars in registers.
void settleNaNRules(llvm::Function &Code);

} // namespace gangway

#endif
