/// Small tools for reading and building HLFIR.
#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_BUILDER_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_BUILDER_H

#include "region/Directive.h"

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"

namespace gangway::fortran {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using Values = llvm::SmallVector<Value>;

/// Inserts operations before a given one, with its source line. Arithmetic is
/// in `i64`.
class Builder : public fir::FirOpBuilder {
public:
  explicit Builder(Operation *Before);

  template <typename Op, typename... Types> Op make(Types &&...Arguments) {
    return Op::create(*this, Loc, std::forward<Types>(Arguments)...);
  }

  Value number(int64_t N);
  Value integer(Value V);
  Value cast(mlir::Type To, Value V);
  /// Converts `V` to the untyped pointer that hooks take.
  Value address(Value V);
  mlir::Type addressType();
  Value add(Value X, Value Y);
  Value subtract(Value X, Value Y);
  Value multiply(Value X, Value Y);
  Value compare(mlir::arith::CmpIPredicate How, Value X, Value Y);
  Value offset(Value Address, Value Bytes);
  /// Stores an address in a new temporary, and returns the temporary's address.
  Value spill(Value Address);
  Value sizeOf(mlir::Type Type);
  /// Calls a function, and declares it if need be. Returns null if there is no
  /// `Result`.
  Value call(llvm::StringRef Name, mlir::ValueRange Arguments,
             mlir::Type Result = {});
  /// Builds `Body` once for each element, in array element order.
  void forEach(hlfir::Entity Array,
               llvm::function_ref<void(mlir::ValueRange OneBased)> Body);
  void ifThen(Value Condition, llvm::function_ref<void()> Then);

  mlir::Location Loc;
};

using Flag = fir::FortranVariableFlagsEnum;
inline bool has(fir::FortranVariableOpInterface Variable, Flag Wanted) {
  return bitEnumContainsAny(Variable.getFortranAttrs().value_or(Flag::None),
                            Wanted);
}

Location sourceOf(Operation *Op);
llvm::StringRef calleeOf(Operation *Op);
/// The user's name for a variable.
std::string nameOf(hlfir::DeclareOp Variable);
void addLlvmAttribute(FuncOp F, llvm::StringRef Name, llvm::StringRef Text);

Value withoutConversions(Value V);
/// Recovers the typed descriptor from an argument of Flang's runtime. Returns
/// null unless it describes numbers.
Value numbersIn(Value Argument);
/// The variable that Flang has wrapped in `Argument` to pass it.
Value unwrapArgument(Value Argument);
/// The named variable that `V` is part of, or reached from. May be null.
hlfir::DeclareOp rootOf(Value V);
/// The global that holds a variable, such as its common block, or nothing.
llvm::StringRef globalOf(hlfir::DeclareOp Variable);

/// Whether two values are computed in the same way. `SameMemory` says whether
/// two loads from one address agree.
bool isSameValue(Value A, Value B,
                 llvm::function_ref<bool(Operation *, Operation *)> SameMemory);

/// Lists the operations of one type in source order. The caller may change them
/// while it goes through the list.
template <typename Op> llvm::SmallVector<Op> collect(Operation *In) {
  llvm::SmallVector<Op> Found;
  In->walk<mlir::WalkOrder::PreOrder>(
      [&](Op Match) { Found.push_back(Match); });
  return Found;
}

} // namespace gangway::fortran

#endif
