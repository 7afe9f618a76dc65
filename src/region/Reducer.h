/// The arithmetic of reductions.
#ifndef GANGWAY_REGION_REDUCER_H
#define GANGWAY_REGION_REDUCER_H

#include "region/Directive.h"

#include "llvm/IR/IRBuilder.h"

namespace gangway {

/// What the steps of a real `max` or `min` do with a NaN, as the source writes
/// them. If a reduction has steps of several kinds, the later kind here holds.
enum class NaNRule : uint8_t {
  /// `if (x > m) m = x`: a NaN in `x` is skipped, and one in `m` stays.
  KeepsStart,
  /// `fmax`: a NaN on either side loses to a number.
  Skips,
  /// The same, with a NaN as the identity, so that a part that has met only
  /// infinities differs from one that has met nothing. Slower on a CPU, and
  /// only
  /// for `llvm.maximumnum`, which `maxval` becomes.
  SkipsFromNaN,
  /// `m = m > x ? m : x`, which is Fortran's `max(m, x)`: a NaN in `x` wins,
  /// and one in `m` loses to the next number. In serial code the outcome thus
  /// depends on the last iteration. In parallel, a NaN from any iteration wins.
  TakesNew,
  /// A form that we do not know, in which a NaN on either side wins.
  Spreads,
};

/// A complex sum is two real ones, so only a product has a struct type.
struct Reducer {
  ReductionOp Op = ReductionOp::Add;
  /// Matters to `max` and `min` of integers alone.
  bool Unsigned = false;
  NaNRule NaNs = NaNRule::KeepsStart;

  /// Steps that differ only in their `NaNs` belong to one reduction.
  bool operator==(const Reducer &Other) const {
    return Op == Other.Op && Unsigned == Other.Unsigned;
  }
  /// Takes on the rule of another step of the same reduction.
  void include(NaNRule Step);
  [[nodiscard]] bool isRealExtreme(const llvm::Type *T) const {
    return (Op == ReductionOp::Max || Op == ReductionOp::Min) &&
           T->isFloatingPointTy();
  }

  [[nodiscard]] llvm::Constant *identity(llvm::Type *T) const;
  /// Joins two parts, each of which began as the identity.
  llvm::Value *combine(llvm::IRBuilderBase &B, llvm::Value *X,
                       llvm::Value *Y) const;
  /// Adds a part to the variable's value, which may be a NaN from the start.
  llvm::Value *addToTotal(llvm::IRBuilderBase &B, llvm::Value *Total,
                          llvm::Value *Part) const;
  llvm::Value *differsFromIdentity(llvm::IRBuilderBase &B,
                                   llvm::Value *X) const;
  /// `*Address = addToTotal(*Address, X)`, while other lanes do the same.
  void combineAtomically(llvm::IRBuilderBase &B, llvm::Value *Address,
                         llvm::Value *X) const;

  /// A placeholder for this reduction: see `Region.h`.
  llvm::CallInst *emit(llvm::IRBuilderBase &B, llvm::StringRef Placeholder,
                       llvm::Type *Result,
                       llvm::ArrayRef<llvm::Value *> Operands = {}) const;
  static Reducer of(const llvm::CallBase &Placeholder);
  /// Makes a placeholder stand for this reduction.
  void assignTo(llvm::CallBase &Placeholder) const;
};

} // namespace gangway

#endif
