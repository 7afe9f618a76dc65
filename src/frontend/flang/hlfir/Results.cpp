#include "frontend/flang/hlfir/Results.h"

namespace gangway::fortran {
namespace {

/// Directives are calls too by now, so a callee that calls nothing but Flang's
/// runtime runs none.
bool mayRunDirectives(Operation *Code, const mlir::SymbolTable &Symbols,
                      llvm::DenseSet<Operation *> &Seen) {
  if (!collect<fir::DispatchOp>(Code).empty())
    return true;
  return llvm::any_of(collect<fir::CallOp>(Code), [&](fir::CallOp Call) {
    const llvm::StringRef Name = calleeOf(Call);
    if (Name.starts_with("_Fortran"))
      return false;
    auto Callee = Symbols.lookup<FuncOp>(Name);
    return !Callee || Callee.isDeclaration() ||
           (Seen.insert(Callee).second &&
            mayRunDirectives(Callee, Symbols, Seen));
  });
}

} // namespace

void keepResultsApart(mlir::ModuleOp Module) {
  const mlir::SymbolTable Symbols(Module);
  for (auto Result : collect<hlfir::EvaluateInMemoryOp>(Module)) {
    llvm::DenseSet<Operation *> Seen;
    if (llvm::none_of(Result->getUsers(), llvm::IsaPred<hlfir::AssignOp>) ||
        !mayRunDirectives(Result, Symbols, Seen))
      continue;
    Builder B(Result);
    const auto [Temporary, IsOnHeap] = hlfir::computeEvaluateOpInNewTemp(
        B.Loc, B, Result, Result.getShape(), Result.getTypeparams());
    Result.getResult().replaceAllUsesWith(B.make<hlfir::AsExprOp>(
        Result.getType(), Temporary, B.createBool(B.Loc, IsOnHeap)));
    Result->erase();
  }
}

} // namespace gangway::fortran
