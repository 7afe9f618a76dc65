#include "frontend/flang/hlfir/DeviceCode.h"

namespace gangway::fortran {
namespace {

/// The first user of that kind. May be null.
template <typename Op> Op userOf(Value V) {
  for (Operation *User : V.getUsers())
    if (auto Found = llvm::dyn_cast<Op>(User))
      return Found;
  return {};
}

/// The expression that Flang makes of a descriptor's allocation. May be null.
hlfir::AsExprOp expressionIn(Value Descriptor) {
  auto Address = userOf<fir::BoxAddrOp>(Descriptor);
  auto Variable = Address ? userOf<hlfir::DeclareOp>(Address) : nullptr;
  return Variable ? userOf<hlfir::AsExprOp>(Variable.getBase()) : nullptr;
}

/// Erases what wraps an argument, back to the temporary that held an
/// expression, while nothing else uses it.
void eraseWrappers(Value Argument) {
  Operation *Op = Argument.getDefiningOp();
  while (llvm::isa_and_nonnull<fir::ConvertOp, fir::EmboxOp>(Op) &&
         Op->use_empty())
    std::exchange(Op, Op->getOperand(0).getDefiningOp())->erase();
  if (!llvm::isa_and_nonnull<hlfir::AssociateOp>(Op) ||
      !llvm::all_of(Op->getUsers(), llvm::IsaPred<hlfir::EndAssociateOp>))
    return;
  while (!Op->use_empty())
    Op->user_begin()->erase();
  Op->erase();
}

} // namespace

void expandSpread(fir::CallOp Call) {
  const Value Argument = Call.getOperand(1);
  const Value Box = numbersIn(Argument);
  const std::optional<int64_t> Dim = fir::getIntIfConstant(Call.getOperand(2));
  auto Descriptor = userOf<fir::LoadOp>(withoutConversions(Call.getOperand(0)));
  hlfir::AsExprOp Old = Descriptor ? expressionIn(Descriptor) : nullptr;
  if (!Box || !Dim || !Old)
    return;
  Builder B(Call);
  hlfir::Entity Source(Box);
  const Value Stored = Box.getDefiningOp<fir::EmboxOp>()
                           ? Box.getDefiningOp()->getOperand(0)
                           : Box;
  if (auto Temporary = Stored.getDefiningOp<hlfir::AssociateOp>())
    Source = hlfir::Entity(Temporary.getSource());
  else if (Source.isScalar())
    Source = hlfir::Entity(B.make<fir::BoxAddrOp>(Box));

  llvm::SmallVector<Value> Extents;
  if (Source.isArray())
    Extents = hlfir::genExtentsVector(B.Loc, B, Source);
  Extents.insert(Extents.begin() + *Dim - 1,
                 fir::factory::genMaxWithZero(
                     B, B.Loc, B.cast(B.getIndexType(), Call.getOperand(3))));
  const mlir::Type Type = hlfir::getFortranElementType(Box.getType());
  const auto Element = [&](mlir::Location, fir::FirOpBuilder &,
                           mlir::ValueRange At) {
    llvm::SmallVector<Value> Rest(At);
    Rest.erase(Rest.begin() + *Dim - 1);
    return hlfir::Entity(
        B.cast(Type, hlfir::loadElementAt(B.Loc, B, Source, Rest)));
  };
  Old.getResult().replaceAllUsesWith(hlfir::genElementalOp(
      B.Loc, B, Type, B.make<fir::ShapeOp>(Extents), {}, Element,
      /*isUnordered=*/true, /*polymorphicMold=*/{}, Old.getType()));

  for (Operation *User : Descriptor->getUsers())
    if (auto Bounds = llvm::dyn_cast<fir::BoxDimsOp>(User))
      Bounds.getExtent().replaceAllUsesWith(
          Extents[fir::getIntIfConstant(Bounds.getDim()).value_or(0)]);
  Operation *Variable = Old.getVar().getDefiningOp();
  Old.erase();
  if (Variable->use_empty())
    Variable->erase();
  Call.erase();
  eraseWrappers(Argument);
}

} // namespace gangway::fortran
