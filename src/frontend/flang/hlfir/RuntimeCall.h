/// Writes loops in place of the intrinsics that Flang leaves to its runtime.
#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_RUNTIMECALL_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_RUNTIMECALL_H

#include "frontend/flang/hlfir/Builder.h"

namespace gangway::fortran {

/// Builds the code that replaces one call of Flang's runtime. Array positions
/// count from 1, and integers are `i64`. An operand is named by its index among
/// the call's arguments.
class RuntimeCall : public Builder {
public:
  explicit RuntimeCall(fir::CallOp Call) : Builder(Call), Call(Call) {}

  [[nodiscard]] Value operand(unsigned N) { return Call.getOperand(N); }
  /// The variable that a descriptor describes.
  hlfir::Entity variable(unsigned N);
  /// Whether the source leaves out an optional descriptor.
  bool isOmitted(unsigned N);
  Value isPresent(unsigned N);
  /// Whether an optional mask selects an element.
  Value selects(unsigned Mask, mlir::ValueRange At);

  Values extentsOf(hlfir::Entity Array);
  Value sizeOfArray(hlfir::Entity Array);
  /// Returns an element, and loads it if it is a number. A scalar is returned
  /// for any position.
  hlfir::Entity read(hlfir::Entity Array, mlir::ValueRange At = {});
  void write(Value From, hlfir::Entity Array, mlir::ValueRange At = {});
  /// The position of an element, from the number of elements before it.
  Values positionAfter(Value Count, mlir::ValueRange Extents);
  void forEachIn(mlir::ValueRange Extents,
                 llvm::function_ref<void(mlir::ValueRange)> Body);

  /// These work along a dimension whose number may be known only when the
  /// kernel runs.
  Value along(mlir::ValueRange All, Value Dim);
  Values without(mlir::ValueRange All, Value Dim);
  Values with(mlir::ValueRange Rest, Value Dim, Value Inserted);

  Value choose(Value Condition, Value Then, Value Else);
  Value both(Value X, Value Y);
  Value either(Value X, Value Y);
  Value equal(Value X, Value Y);
  Value less(Value X, Value Y);
  Value truth(Value Logical);
  /// Makes a temporary that starts with this value.
  Value cell(Value Start);
  Value get(Value Cell);
  void set(Value Cell, Value New);

  /// The element type of the result that the first operand describes.
  mlir::Type resultType();
  /// Allocates that result, which Flang's code goes on to read and free.
  hlfir::Entity allocateResult(mlir::ValueRange Extents, Value Length = {});
  /// The length of a variable's strings, or null.
  Value lengthOf(hlfir::Entity Variable);
  /// Replaces the call's result with this value.
  void giveBack(Value Result);

  fir::CallOp Call;
};

/// Negative, zero or positive, as `X` is before, equal to or after `Y`.
Value compareStrings(RuntimeCall &R, hlfir::Entity X, hlfir::Entity Y);

/// Each of these builds the intrinsic that the runtime calls `Name`, and
/// returns false if that is not one of its family.
bool expandStringIntrinsic(RuntimeCall &R, llvm::StringRef Name);
/// Here `Name` lacks the suffix for the kind.
bool expandReductionIntrinsic(RuntimeCall &R, llvm::StringRef Name);
bool expandArrayIntrinsic(RuntimeCall &R, llvm::StringRef Name);
/// This one handles the allocation of a routine's own allocatable arrays of
/// numbers.
bool expandLocalAllocation(RuntimeCall &R, llvm::StringRef Name);

} // namespace gangway::fortran

#endif
