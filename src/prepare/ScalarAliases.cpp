#include "prepare/ScalarAliases.h"

#include "analysis/Accesses.h"
#include "region/IRUtils.h"
#include "region/Markers.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gangway {
namespace {

using VariableFinder = function_ref<const Variable *(Value *)>;

/// Whether this file or another may have put the address in a pointer.
bool isAddressTaken(const Value &Address) {
  if (const auto *Global = dyn_cast<GlobalVariable>(&Address);
      Global && (Global->isConstant() || !Global->hasLocalLinkage()))
    return !Global->isConstant();
  return any_of(Address.uses(), [](const Use &U) {
    User *By = U.getUser();
    if (isa<GEPOperator>(By))
      return isAddressTaken(*By);
    const auto *Call = dyn_cast<CallBase>(By);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (Callee && Callee->hasFnAttribute(marker::BodyAttribute))
      return isAddressTaken(*Callee->getArg(U.getOperandNo()));
    if (Callee)
      return !Callee->isIntrinsic() && !asCallTo(By, marker::Directive) &&
             !asCallTo(By, placeholder::HostRead);
    return !isa<LoadInst>(By) && !(isa<StoreInst>(By) && U.getOperandNo() == 1);
  });
}

bool anyStep(const Value *Pointer,
             function_ref<bool(const GEPOperator &)> Test) {
  const auto *Step = dyn_cast<GEPOperator>(Pointer);
  return Step && (Test(*Step) || anyStep(Step->getPointerOperand(), Test));
}

bool varies(const Value *Pointer) {
  return anyStep(Pointer, [](const GEPOperator &Step) {
    return !Step.hasAllConstantIndices();
  });
}

/// `p[0]` is only another way to write `*p`.
bool hasSubscript(const Value &Pointer) {
  return isa<GEPOperator, PHINode>(Pointer.stripPointerCasts());
}

/// Whether the pointer may lead to a scalar variable that it does not name.
bool mayLeadToScalar(Value *Pointer, VariableFinder VariableAt) {
  if (anyStep(Pointer, [](const GEPOperator &Step) {
        return Step.getSourceElementType()->isStructTy();
      }))
    return false;
  return any_of(objectsOf(Pointer), [&](Value *Object) {
    if (const Variable *Named = VariableAt(Object))
      return Named->Kind == VariableKind::Scalar && !Named->Unaliased;
    auto *Load = dyn_cast<LoadInst>(Object);
    if (!Load)
      return !isLocal(Object) && !isa<Constant>(Object);
    if (const Variable *Holder = VariableAt(Load->getPointerOperand());
        Holder && Holder->Kind == VariableKind::Pointer)
      return !Holder->Unaliased && Holder->Struct < 0;
    return !varies(Load->getPointerOperand()) || !varies(Pointer);
  });
}

} // namespace

ScalarAliases::ScalarAliases(Function &Code, DirectiveTable &Table,
                             VariableFinder VariableAt) {
  const LoopInfo Loops{DominatorTree(Code)};
  for (const Marker &M : Table.markersIn(Code))
    for (User *U : M.Call->users())
      if (const CallBase *Tag = asCallTo(U, marker::Loop);
          Tag && M.D->has(ClauseKind::Independent))
        if (const Loop *L = Loops.getLoopFor(Tag->getParent());
            L && !L->contains(M.Call))
          InIndependentLoops.insert_range(L->blocks());

  for (Instruction &I : instructions(Code)) {
    if (Value *Pointer = isa<AtomicRMWInst, AtomicCmpXchgInst>(I)
                             ? I.getOperand(0)
                             : getLoadStorePointerOperand(&I);
        Pointer && mayLeadToScalar(Pointer, VariableAt))
      Accesses.push_back({isa<AtomicCmpXchgInst>(I) ? nullptr
                          : isa<AtomicRMWInst>(I)   ? I.getType()
                                                    : getLoadStoreType(&I),
                          !isa<LoadInst>(I), hasSubscript(*Pointer)});
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->onlyAccessesInaccessibleMemory() ||
        Call->isLifetimeStartOrEnd() || asCallTo(Call, marker::Directive) ||
        asCallTo(Call, marker::Loop) || asCallTo(Call, marker::End) ||
        writesNoVariables(*Call) || InIndependentLoops.contains(I.getParent()))
      continue;
    for (const Use &Argument : Call->args())
      if (Argument->getType()->isPointerTy() &&
          mayLeadToScalar(Argument, VariableAt))
        Accesses.push_back({nullptr,
                            !Call->onlyReadsMemory(Argument.getOperandNo()),
                            hasSubscript(*Argument)});
  }
}

bool ScalarAliases::isSetInIndependentLoop(Value &Address) const {
  return any_of(Address.users(), [&](User *U) {
    auto *I = cast<Instruction>(U);
    if (isa<GetElementPtrInst>(I))
      return isSetInIndependentLoop(*I);
    return isa<StoreInst>(I) && InIndependentLoops.contains(I->getParent());
  });
}

bool ScalarAliases::mayBeReached(const Value &OnHost,
                                 const ScalarUse &Use) const {
  return any_of(Accesses,
                [&](const Indirect &A) {
                  return (!A.T || !Use.Piece || A.T == Use.Piece ||
                          A.T->isIntegerTy(8)) &&
                         (Use.Written ? !A.HasSubscript : A.Writes);
                }) &&
         // A lambda has only the address of what it captures.
         (!isa<AllocaInst, GlobalVariable>(OnHost) || isAddressTaken(OnHost));
}

} // namespace gangway
