#include "codegen/overlap/EarlyReturns.h"

#include "region/IRUtils.h"
#include "region/MarkerCalls.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gangway {
namespace {

FunctionType *offerType(LLVMContext &Context) {
  return FunctionType::get(PointerType::getUnqual(Context), false);
}

FunctionType *debtType(LLVMContext &Context) {
  return FunctionType::get(Type::getVoidTy(Context), false);
}

Function *declare(Module &M, const Twine &Name, FunctionType *Type,
                  GlobalValue::LinkageTypes Linkage) {
  if (Function *Known = M.getFunction(Name.str()))
    return Known;
  Function *New = Function::createWithDefaultAttr(Type, Linkage, 0, Name, &M);
  New->setDoesNotThrow();
  return New;
}

/// Looking for their offers would only lengthen the host's code.
bool isOfLibrary(const Function &F) {
  static const TargetLibraryInfoImpl Known(F.getParent()->getTargetTriple());
  LibFunc Which{};
  return TargetLibraryInfo(Known).getLibFunc(F.getName(), Which) ||
         any_of(
             ArrayRef<StringRef>{"__", "_Fortran", "_ZSt", "_ZNSt", "_ZNKSt",
                                 "acc_", "omp_", "mpi_", "MPI_"},
             [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

/// Branches at each call would make a file of many calls slow to compile.
Function *defineTakeOrPay(Module &M) {
  LLVMContext &Context = M.getContext();
  PointerType *Pointer = PointerType::getUnqual(Context);
  Function *F = declare(M, "__gw_take_or_pay",
                        FunctionType::get(Pointer, {Pointer, Pointer}, false),
                        GlobalValue::InternalLinkage);
  if (!F->empty())
    return F;
  F->addFnAttr(Attribute::NoInline);
  Value *Offer = F->getArg(0);
  Value *Debt = F->getArg(1);
  Constant *None = ConstantPointerNull::get(Pointer);
  ReturnInst *End =
      ReturnInst::Create(Context, None, BasicBlock::Create(Context, "", F));
  IRBuilder<> B(End);
  Value *NewDebt = emitIfElse(
      B, B.CreateIsNotNull(Offer),
      [&] { return B.CreateCall(offerType(Context), Offer); },
      [&] { return None; });
  emitIf(B, B.CreateAnd(B.CreateIsNull(NewDebt), B.CreateIsNotNull(Debt)),
         [&] { B.CreateCall(debtType(Context), Debt); });
  End->setOperand(0, NewDebt);
  return F;
}

/// Holds an offer's address, for each call to load anew. The register allocator
/// would take long to keep the addresses of many offers across all their calls.
GlobalVariable *slotOfOffer(Function &Offer) {
  Module &M = *Offer.getParent();
  const std::string Name = (Offer.getName() + ".slot").str();
  return M.getOrInsertGlobal(Name, Offer.getType(), [&] {
    return new GlobalVariable(M, Offer.getType(), /*isConstant=*/true,
                              GlobalValue::PrivateLinkage, &Offer, Name);
  });
}

/// Whether a call by the name of `F` comes straight to this definition. The
/// linker's `--wrap` or another library may put other code in between.
Value *emitIsItsOwn(IRBuilderBase &B, Function &F) {
  if (F.hasLocalLinkage())
    return B.getTrue();
  Function *Wrapper =
      declare(*F.getParent(), "__wrap_" + F.getName(), F.getFunctionType(),
              GlobalValue::ExternalWeakLinkage);
  // The dynamic linker cannot point a local name at another definition.
  GlobalAlias *Here = GlobalAlias::create(GlobalValue::InternalLinkage,
                                          F.getName() + ".here", &F);
  return B.CreateAnd(B.CreateIsNull(Wrapper), B.CreateICmpEQ(&F, Here));
}

} // namespace

Function *declareSettle(Module &M, bool IsWeak) {
  return declare(M, "__gw_settle", debtType(M.getContext()),
                 IsWeak ? GlobalValue::ExternalWeakLinkage
                        : GlobalValue::ExternalLinkage);
}

bool mayFindOffer(const Instruction &I) {
  if (!isa<CallInst, InvokeInst>(I))
    return false;
  const auto &Call = cast<CallBase>(I);
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  // A function that is called for its value is mostly small, and on the host.
  return Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
         Call.use_empty() && !Call.isMustTailCall() && !Call.doesNotReturn() &&
         !Call.hasFnAttr(Attribute::ReturnsTwice) && !routineLevels(*Callee) &&
         !isOfLibrary(*Callee);
}

Function *declareOffer(Function &F) {
  return declare(*F.getParent(), F.getName() + ".nowait",
                 offerType(F.getContext()), GlobalValue::ExternalWeakLinkage);
}

Value *defineOffer(IRBuilderBase &Start, Function &Settle) {
  Function &F = *Start.GetInsertBlock()->getParent();
  Function *Offer = declareOffer(F);
  Offer->setLinkage(F.getLinkage());
  if (F.hasHiddenVisibility())
    Offer->setVisibility(GlobalValue::HiddenVisibility);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", Offer));
  auto *IsTaken =
      new GlobalVariable(*F.getParent(), B.getInt1Ty(), /*isConstant=*/false,
                         GlobalValue::PrivateLinkage, B.getFalse(), "taken",
                         nullptr, GlobalValue::GeneralDynamicTLSModel);
  Value *Debt = B.CreateSelect(emitIsItsOwn(B, F), &Settle,
                               ConstantPointerNull::get(B.getPtrTy()));
  B.CreateStore(B.CreateIsNotNull(Debt), B.CreateThreadLocalAddress(IsTaken));
  B.CreateRet(Debt);

  Value *Flag = Start.CreateThreadLocalAddress(IsTaken);
  Value *WasTaken = Start.CreateLoad(B.getInt1Ty(), Flag);
  Start.CreateStore(B.getFalse(), Flag);
  return WasTaken;
}

Value *emitTakeOrPay(IRBuilderBase &B, Function *Offer, Value *Debt) {
  Value *Address = ConstantPointerNull::get(B.getPtrTy());
  if (Offer)
    Address =
        B.CreateLoad(B.getPtrTy(), slotOfOffer(*Offer), /*isVolatile=*/true);
  return B.CreateCall(defineTakeOrPay(*B.GetInsertBlock()->getModule()),
                      {Address, Debt});
}

} // namespace gangway
