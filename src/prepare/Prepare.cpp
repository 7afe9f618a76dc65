#include "prepare/Prepare.h"

#include "prepare/BindVariables.h"
#include "prepare/Cleanup.h"
#include "prepare/CountLoops.h"
#include "prepare/HostAddresses.h"
#include "prepare/InlineCallees.h"
#include "prepare/LastValues.h"
#include "prepare/MemberReductions.h"
#include "prepare/Privatize.h"
#include "prepare/ReductionIdioms.h"
#include "prepare/Results.h"
#include "prepare/ReturnResults.h"
#include "region/IRUtils.h"
#include "region/Limits.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gangway {

/// Leaves the code empty if they are too deep, so that the error comes at once.
static void checkLoopDepth(const Region &R, Function &Code,
                           Diagnostics &Diags) {
  const LoopInfo Loops{DominatorTree(Code)};
  if (none_of(Code, [&](const BasicBlock &Block) {
        return Loops.getLoopDepth(&Block) > limit::Loops.Most;
      }))
    return;
  Diags.error(R.Where, limit::Loops.complaint());
  changeToUnreachable(Code.getEntryBlock().getTerminator());
  removeUnreachableBlocks(Code);
}

Function *prepareConstruct(Region &R, ArrayRef<Liveness> Live,
                           DirectiveTable &Table, Diagnostics &Diags) {
  ConstructItems Items;
  Function &Code = *bindVariables(R, Live, Table, Items, Diags);
  checkLoopDepth(R, Code, Diags);
  bindMemberReductions(R, Code, Items, Diags);
  privatizeLoops(R, Code, Table, Items, Diags);
  copyScalarsAroundCalls(Code);
  promoteLocals(Code);
  shareUnwrittenCopies(R, Code);
  removeShortCircuits(R, Code);
  cleanUp(Code);
  simplifyMinAndMax(Code);
  resolveResults(R, Code, Diags);
  returnResultsByValue(R, Code);
  hoistInvariantLoads(R, Code, nullptr);
  returnPointersToHost(R, Code, Diags);
  return &Code;
}

Function *prepareRoutine(Region &R, Function &Routine, DirectiveTable &Table,
                         Diagnostics &Diags) {
  Function &Code = *createWorkingCopy(Routine, Routine.getFunctionType());
  const AttributeList Signature =
      Routine.getAttributes().removeFnAttributes(Code.getContext());
  Code.setAttributes(Signature.addFnAttributes(
      Code.getContext(),
      AttrBuilder(Code.getContext(), Code.getAttributes().getFnAttrs())));
  IRBuilder<> B(&Code.getEntryBlock());
  CallInst *Call = B.CreateCall(
      &Routine, SmallVector<Value *>(make_pointer_range(Code.args())));
  Call->setAttributes(Signature);
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  inlineCallees(Code);
  checkLoopDepth(R, Code, Diags);
  privatizeLoops(R, Code, Table, {}, Diags);
  copyScalarsAroundCalls(Code);
  promoteLocals(Code);
  removeShortCircuits(R, Code);
  cleanUp(Code);
  simplifyMinAndMax(Code);
  return &Code;
}

static void resolveLikelyValues(const Region &R, Version &V) {
  for (CallBase *Call : callsTo(*V.Code, placeholder::Likely)) {
    Value *Actual = Call->getArgOperand(0);
    Value *Likely = Call->getArgOperand(1);
    const bool Assume = V.Optimistic && R.isLaunchValue(Actual);
    if (Assume && Actual != Likely) {
      IRBuilder<> Host(R.HostPoint);
      V.Conditions.push_back(
          Host.CreateICmpEQ(R.emitOnHost(Host, Actual), Likely));
    }
    replaceAndErase(Call, Assume ? Likely : Actual);
  }
}

/// Fortran passes every scalar by address, and a function seldom sets one.
static void assumeArgumentsAreRead(Version &V) {
  for (CallInst *Call : instructionsOf<CallInst>(*V.Code)) {
    Function *Callee = Call->getCalledFunction();
    if (!Callee || !Callee->isDeclaration() ||
        routineLevels(*Callee) != Levels(0) || Call->getType()->isVoidTy())
      continue;
    for (const Use &Argument : Call->args()) {
      const unsigned N = Argument.getOperandNo();
      const auto *Copy = dyn_cast<AllocaInst>(Argument);
      if (!Copy || !Copy->getAllocatedType()->isSingleValueType() ||
          N >= RoutineParameterBits ||
          none_of(Copy->users(), IsaPred<LoadInst>))
        continue;
      Call->addParamAttr(N, Attribute::ReadOnly);
      Call->addParamAttr(N, Attribute::getWithCaptureInfo(Call->getContext(),
                                                          CaptureInfo::none()));
      V.Assumed.add({{}, {{Callee, uint64_t(1) << N}}, {}});
    }
  }
}

Version makeVersion(Region &R, Function &Prepared, bool Optimistic) {
  ValueToValueMapTy Map;
  Version V{CloneFunction(&Prepared, Map), Optimistic, {}, {}, {}};
  if (Optimistic)
    hoistInvariantLoads(R, *V.Code, &V.Reads);
  if (Optimistic && R.Construct.D->Fortran)
    assumeArgumentsAreRead(V);
  resolveLikelyValues(R, V);
  cleanUp(*V.Code);
  countLoops(R, *V.Code, Optimistic);
  computeLastValues(R, *V.Code);
  if (!R.isRoutine())
    comparePointersOnHost(R, *V.Code);
  removeDeadCode(*V.Code);
  return V;
}

} // namespace gangway
