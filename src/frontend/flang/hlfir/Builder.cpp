#include "frontend/flang/hlfir/Builder.h"

#include "flang/Optimizer/Support/InternalNames.h"

namespace arith = mlir::arith;

namespace gangway::fortran {

Builder::Builder(Operation *Before)
    : FirOpBuilder(Before, fir::getKindMapping(Before)), Loc(Before->getLoc()) {
}

Value Builder::number(int64_t N) {
  return createIntegerConstant(Loc, getI64Type(), N);
}

Value Builder::integer(Value V) { return cast(getI64Type(), V); }

Value Builder::cast(mlir::Type To, Value V) {
  return createConvertWithVolatileCast(Loc, To, V);
}

mlir::Type Builder::addressType() { return getRefType(getI8Type()); }
Value Builder::address(Value V) { return cast(addressType(), V); }

Value Builder::add(Value X, Value Y) {
  return createOrFold<arith::AddIOp>(Loc, integer(X), integer(Y));
}

Value Builder::subtract(Value X, Value Y) {
  return createOrFold<arith::SubIOp>(Loc, integer(X), integer(Y));
}

Value Builder::multiply(Value X, Value Y) {
  return createOrFold<arith::MulIOp>(Loc, integer(X), integer(Y));
}

Value Builder::compare(arith::CmpIPredicate How, Value X, Value Y) {
  return make<arith::CmpIOp>(How, integer(X), integer(Y));
}

Value Builder::offset(Value Address, Value Bytes) {
  return make<fir::CoordinateOp>(
      addressType(), cast(getRefType(getVarLenSeqTy(getI8Type())), Address),
      mlir::ValueRange{Bytes});
}

Value Builder::spill(Value Address) {
  // FIR has no reference to a reference.
  const mlir::Type Raw = fir::LLVMPointerType::get(getI8Type());
  const Value Slot = createTemporary(Loc, Raw);
  make<fir::StoreOp>(createConvert(Loc, Raw, Address), Slot);
  return address(Slot);
}

Value Builder::sizeOf(mlir::Type Type) {
  // The address of the second element of an array at 0, which LLVM folds.
  const Value Array = createNullConstant(Loc, getRefType(getVarLenSeqTy(Type)));
  return integer(make<fir::CoordinateOp>(getRefType(Type), Array,
                                         mlir::ValueRange{number(1)}));
}

Value Builder::call(llvm::StringRef Name, mlir::ValueRange Arguments,
                    mlir::Type Result) {
  FuncOp Callee = getNamedFunction(Name);
  if (!Callee)
    Callee = createFunction(
        Loc, Name,
        getFunctionType(Arguments.getTypes(),
                        Result ? mlir::TypeRange(Result) : mlir::TypeRange()));
  // The user may have declared a library's function with other types.
  llvm::SmallVector<Value> Converted;
  for (auto [Argument, Type] : llvm::zip(Arguments, Callee.getArgumentTypes()))
    Converted.push_back(cast(Type, Argument));
  auto Call = make<fir::CallOp>(Callee, Converted);
  return Result ? Call.getResult(0) : Value();
}

void Builder::forEach(hlfir::Entity Array,
                      llvm::function_ref<void(mlir::ValueRange)> Body) {
  const hlfir::LoopNest Nest = hlfir::genLoopNest(
      Loc, *this, hlfir::genExtentsVector(Loc, *this, Array));
  const InsertionGuard Guard(*this);
  setInsertionPointToStart(Nest.body);
  Body(Nest.oneBasedIndices);
}

void Builder::ifThen(Value Condition, llvm::function_ref<void()> Then) {
  genIfThen(Loc, Condition).genThen(Then).end();
}

Location sourceOf(Operation *Op) {
  auto Place = Op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  if (!Place)
    return {};
  return {Place.getFilename().str(), Place.getLine(), Place.getColumn()};
}

llvm::StringRef calleeOf(Operation *Op) {
  auto Call = llvm::dyn_cast_or_null<fir::CallOp>(Op);
  return Call && Call.getCalleeAttr()
             ? Call.getCalleeAttr().getRootReference().getValue()
             : llvm::StringRef();
}

std::string nameOf(hlfir::DeclareOp Variable) {
  return fir::NameUniquer::deconstruct(Variable.getUniqName()).second.name;
}

void addLlvmAttribute(FuncOp F, llvm::StringRef Name, llvm::StringRef Text) {
  constexpr llvm::StringLiteral Key = "passthrough";
  mlir::Builder B(F.getContext());
  llvm::SmallVector<mlir::Attribute> All{B.getStrArrayAttr({Name, Text})};
  if (auto Old = F->getAttrOfType<mlir::ArrayAttr>(Key))
    llvm::append_range(All, Old);
  F->setAttr(Key, B.getArrayAttr(All));
}

Value withoutConversions(Value V) {
  while (llvm::isa_and_nonnull<fir::ConvertOp, fir::VolatileCastOp>(
      V.getDefiningOp()))
    V = V.getDefiningOp()->getOperand(0);
  return V;
}

Value numbersIn(Value Argument) {
  const Value Box = withoutConversions(Argument);
  return llvm::isa<fir::BoxType>(Box.getType()) &&
                 fir::isa_trivial(
                     hlfir::getFortranElementType(Box.getType())) &&
                 !hlfir::Entity(Box).isAssumedRank()
             ? Box
             : Value();
}

Value unwrapArgument(Value Argument) {
  while (
      llvm::isa_and_nonnull<fir::ConvertOp, fir::VolatileCastOp, fir::EmboxOp,
                            fir::ReboxOp, fir::ReboxAssumedRankOp,
                            fir::BoxAddrOp, fir::UnboxCharOp, fir::EmboxCharOp,
                            fir::LoadOp>(Argument.getDefiningOp()))
    Argument = Argument.getDefiningOp()->getOperand(0);
  if (auto Variable = Argument.getDefiningOp<hlfir::DeclareOp>())
    return Variable.getBase();
  return Argument;
}

hlfir::DeclareOp rootOf(Value V) {
  V = unwrapArgument(V);
  while (llvm::isa_and_nonnull<hlfir::DesignateOp, hlfir::ParentComponentOp>(
      V.getDefiningOp()))
    V = unwrapArgument(V.getDefiningOp()->getOperand(0));
  return V.getDefiningOp<hlfir::DeclareOp>();
}

llvm::StringRef globalOf(hlfir::DeclareOp Variable) {
  const Value Storage =
      Variable.getStorage() ? Variable.getStorage() : Variable.getMemref();
  auto Address = withoutConversions(Storage).getDefiningOp<fir::AddrOfOp>();
  return Address ? Address.getSymbol().getRootReference().getValue()
                 : llvm::StringRef();
}

bool isSameValue(
    Value A, Value B,
    llvm::function_ref<bool(Operation *, Operation *)> SameMemory) {
  if (A == B)
    return true;
  auto X = llvm::dyn_cast<mlir::OpResult>(A);
  auto Y = llvm::dyn_cast<mlir::OpResult>(B);
  if (!X || !Y || X.getResultNumber() != Y.getResultNumber() ||
      X.getType() != Y.getType())
    return false;
  Operation *First = X.getOwner();
  Operation *Second = Y.getOwner();
  if (First->getName() != Second->getName() || First->getNumRegions() != 0 ||
      First->getAttrDictionary() != Second->getAttrDictionary() ||
      !(llvm::isa<fir::LoadOp>(First) ? SameMemory(First, Second)
                                      : mlir::isMemoryEffectFree(First)))
    return false;
  return llvm::equal(
      First->getOperands(), Second->getOperands(),
      [&](Value P, Value Q) { return isSameValue(P, Q, SameMemory); });
}

} // namespace gangway::fortran
