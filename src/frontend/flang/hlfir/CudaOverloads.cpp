#include "frontend/flang/hlfir/CudaData.h"

#include "llvm/Support/Regex.h"

namespace gangway::fortran {
namespace {

/// Whether `host_data` has given the argument a device address.
bool isUnderHostData(Value Argument) {
  for (Operation *Op = Argument.getDefiningOp();
       Op && Op->getNumOperands() != 0;
       Op = Op->getOperand(0).getDefiningOp()) {
    if (Op->hasAttr(DeviceAddressAttribute))
      return true;
    // A number such as `size(a)` is the host's.
    if (fir::isa_trivial(Op->getResult(0).getType()))
      return false;
  }
  return false;
}

/// A call may also have operands that the user did not write.
bool fitsArguments(const Unit &U, const Overload &Callee,
                   mlir::ValueRange Arguments) {
  return llvm::all_of(
      llvm::zip(Callee.IsOnDevice, Arguments), [&](const auto &Pair) {
        const Value Argument = std::get<1>(Pair);
        // The host's procedures take managed data too.
        if (!std::get<0>(Pair))
          return !isUnderHostData(Argument);
        return isUnderHostData(Argument) || findDeviceData(U, Argument) ||
               Argument.getDefiningOp<fir::AbsentOp>();
      });
}

/// The twin that fits, and wants the most device data. May be null.
const Overload *chooseTwin(const Unit &U, const Overload &Callee,
                           mlir::ValueRange Arguments) {
  const Overload *Best = nullptr;
  for (const Overload &Twin : U.Overloads)
    if (llvm::is_contained(Callee.Twins, Twin.Symbol) &&
        fitsArguments(U, Twin, Arguments) &&
        (!Best || llvm::count(Twin.IsOnDevice, true) >
                      llvm::count(Best->IsOnDevice, true)))
      Best = &Twin;
  return Best;
}

/// Whether the statement calls the procedure itself, and not its generic.
bool isCalledByName(const Unit &U, Operation *Call, const Overload &Callee) {
  if (Callee.Name.empty())
    return false;
  const llvm::Regex Mention("(^|[^[:alnum:]_]|call)" +
                            llvm::Regex::escape(Callee.Name) + " *\\(");
  return llvm::any_of(llvm::split(U.Text.Text, '\n'), [&](llvm::StringRef Row) {
    return Row.contains(Callee.Name) && Mention.match(Row) &&
           U.locate(Row.ltrim()).Line == sourceOf(Call).Line;
  });
}

/// Whether Flang might have chosen another, had it known where the data is.
bool isMischosen(const Unit &U, Operation *Call, const Overload &Callee,
                 mlir::ValueRange Arguments) {
  if (!fitsArguments(U, Callee, Arguments))
    return llvm::any_of(Arguments, isUnderHostData) ||
           (U.AreOverloadsUnchecked &&
            llvm::is_contained(Callee.IsOnDevice, true));
  const auto IsOverlooked = [&](const auto &Pair) {
    return !std::get<0>(Pair) && isHiddenDeviceData(U, std::get<1>(Pair));
  };
  if (llvm::none_of(llvm::zip(Callee.IsOnDevice, Arguments), IsOverlooked))
    return false;
  const Overload *Best = chooseTwin(U, Callee, Arguments);
  const auto IsFittingRival = [&](const Overload &Other) {
    return llvm::is_contained(Callee.Rivals, Other.Symbol) &&
           fitsArguments(U, Other, Arguments);
  };
  return (llvm::any_of(U.Overloads, IsFittingRival) ||
          (Best && Best->Symbol != Callee.Symbol)) &&
         !isCalledByName(U, Call, Callee);
}

void redirect(fir::CallOp Call, llvm::StringRef To) {
  Builder B(Call);
  if (!B.getNamedFunction(To))
    B.createFunction(B.Loc, To, Call.getFunctionType());
  Call.setCalleeAttr(B.getSymbolRefAttr(To));
}

} // namespace

void chooseDeviceOverloads(Unit &U, FuncOp F) {
  if (U.Overloads.empty())
    return;
  for (Operation *Op : collect<Operation *>(F)) {
    auto Call = llvm::dyn_cast<fir::CallOp>(Op);
    auto Bound = llvm::dyn_cast<fir::DispatchOp>(Op);
    if (!Call && !Bound)
      continue;
    const mlir::ValueRange Arguments = argumentsOf(Op);
    const auto Callee = llvm::find_if(U.Overloads, [&](const Overload &O) {
      return Call ? O.Symbol == calleeOf(Op) : O.Binding == Bound.getMethod();
    });
    if (Callee == U.Overloads.end() || !isMischosen(U, Op, *Callee, Arguments))
      continue;
    if (const Overload *Twin =
            Call ? chooseTwin(U, *Callee, Arguments) : nullptr;
        Twin && Twin->Symbol != Callee->Symbol)
      redirect(Call, Twin->Symbol);
    else
      U.error(sourceOf(Op),
              "cannot choose between this generic's procedures for the host "
              "and for the device; declare their arguments alike apart from "
              "'device', or pass data that is declared 'device'");
  }
}

} // namespace gangway::fortran
