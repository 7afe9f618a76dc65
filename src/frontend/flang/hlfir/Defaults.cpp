/// Gives private copies of derived types their default values, which Flang
/// keeps in a constant for each component.
#include "frontend/flang/hlfir/Site.h"

#include "flang/Optimizer/Support/InternalNames.h"

namespace gangway::fortran {
namespace {

fir::GlobalOp defaultOf(Builder &B, fir::RecordType Record,
                        llvm::StringRef Component) {
  return B.getNamedGlobal(
      fir::NameUniquer::getComponentInitName(Record.getName(), Component));
}

bool hasDefaults(Builder &B, mlir::Type Type) {
  auto Record = llvm::dyn_cast<fir::RecordType>(fir::unwrapSequenceType(Type));
  return Record && !fir::hasDynamicSize(Record) &&
         llvm::any_of(Record.getTypeList(), [&](const auto &Component) {
           return defaultOf(B, Record, Component.first) ||
                  hasDefaults(B, Component.second);
         });
}

void storeDefaults(Builder &B, Value Object) {
  if (const hlfir::Entity Array(Object); Array.isArray())
    return B.forEach(Array, [&](mlir::ValueRange At) {
      storeDefaults(B, hlfir::getElementAt(B.Loc, B, Array, At));
    });
  auto Record =
      llvm::cast<fir::RecordType>(fir::unwrapRefType(Object.getType()));
  for (const auto &[Name, Type] : Record.getTypeList()) {
    fir::GlobalOp Default = defaultOf(B, Record, Name);
    if (!Default && !hasDefaults(B, Type))
      continue;
    const Value Field = B.make<fir::FieldIndexOp>(
        fir::FieldType::get(B.getContext()), Name, Record, mlir::ValueRange());
    const Value Part =
        B.make<fir::CoordinateOp>(B.getRefType(Type), Object, Field);
    const auto Constant = [&] {
      return B.cast(Part.getType(), B.make<fir::AddrOfOp>(Default.resultType(),
                                                          Default.getSymbol()));
    };
    if (!Default)
      storeDefaults(B, Part);
    // The constant of a pointer would bring the host's tables of types along.
    else if (llvm::isa<fir::BaseBoxType>(Type))
      B.make<fir::StoreOp>(B.number(0),
                           B.cast(B.getRefType(B.getI64Type()), Part));
    else if (!llvm::isa<fir::SequenceType, fir::RecordType>(Type))
      B.make<fir::StoreOp>(B.make<fir::LoadOp>(Constant()), Part);
    else
      B.make<fir::CopyOp>(Constant(), Part, /*no_overlap=*/true);
  }
}

} // namespace

void describeDefaults(Site &S, const Object &O) {
  Builder B(S.Close);
  const hlfir::Entity Variable(O.Variable);
  const mlir::Type Element = Variable.getFortranElementType();
  if (!hasDefaults(B, Element))
    return;
  const std::string Name =
      ("__gw_defaults." + llvm::cast<fir::RecordType>(Element).getName()).str();
  FuncOp Setter = B.getNamedFunction(Name);
  if (!Setter) {
    Setter = B.createFunction(B.Loc, Name,
                              B.getFunctionType({B.getRefType(Element)}, {}));
    fir::factory::setInternalLinkage(Setter);
    const mlir::OpBuilder::InsertionGuard Guard(B);
    B.setInsertionPointToStart(Setter.addEntryBlock());
    Builder Inside(B.make<mlir::func::ReturnOp>());
    storeDefaults(Inside, Setter.getArgument(0));
  }
  const Operand Constructor = S.Out.add(B.address(B.make<fir::AddrOfOp>(
      Setter.getFunctionType(), B.getSymbolRefAttr(Name))));
  S.itemOf(O).Constructor = Constructor;
  // An object of an extended type is larger than its declared part.
  const Value Bytes = staticElementBytes(B, Variable);
  S.itemOf(O).ObjectBytes = Bytes ? S.Out.add(Bytes) : S.itemOf(O).ElementBytes;
}

} // namespace gangway::fortran
