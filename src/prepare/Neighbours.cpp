#include "prepare/Neighbours.h"

#include "region/IRUtils.h"
#include "region/Markers.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gangway {
namespace {

/// With its data present, such a clause does nothing at the construct's ends.
bool isPlain(const Clause &C, bool IsFirst) {
  if (C.Kind == ClauseKind::Wait)
    return IsFirst;
  return !C.Capture && !C.AlwaysIn && !C.AlwaysOut &&
         (C.Kind <= ClauseKind::NoCreate ||
          is_contained({ClauseKind::DevicePtr, ClauseKind::Private,
                        ClauseKind::FirstPrivate, ClauseKind::Reduction,
                        ClauseKind::Async, ClauseKind::DefaultNone,
                        ClauseKind::DefaultPresent},
                       C.Kind));
}

bool shareAnArray(const Directive &First, const Directive &Second) {
  return any_of(First.Variables, [&](const Variable &X) {
    return (X.Kind == VariableKind::Pointer ||
            X.Kind == VariableKind::Aggregate) &&
           any_of(Second.Variables,
                  [&](const Variable &Y) { return X.Name == Y.Name; });
  });
}

bool haveOneQueue(const Marker &First, const Marker &Second) {
  return First.D->has(ClauseKind::Async) == Second.D->has(ClauseKind::Async) &&
         First.argument(ClauseKind::Async) ==
             Second.argument(ClauseKind::Async);
}

/// Whether no other name reaches it.
bool isPrivate(const Value &Address) {
  if (const auto *Parameter = dyn_cast<Argument>(&Address))
    return Parameter->hasNoAliasAttr();
  return isa<AllocaInst, GetElementPtrInst>(Address) &&
         all_of(Address.uses(), [](const Use &U) {
           User *By = U.getUser();
           const auto *Call = dyn_cast<CallBase>(By);
           if (isa<GetElementPtrInst>(By))
             return isPrivate(*By);
           return isa<LoadInst, LifetimeIntrinsic, MemIntrinsic>(By) ||
                  (isa<StoreInst>(By) && U.getOperandNo() == 1) ||
                  asCallTo(By, marker::Directive) ||
                  (Call && Call->hasFnAttr(marker::BodyAttribute));
         });
}

/// Goes through the host's code from the first construct to the last.
class HostSteps {
public:
  void noteConstruct(const ComputeConstruct &C) {
    for (const Value *V : concat<const Use>(C.M.Call->args(), C.Body->args()))
      if (V->getType()->isPointerTy())
        Read.insert(getUnderlyingObject(V, 0));
  }

  bool admits(Instruction &I) {
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      return Load->isSimple() && mayRead(Load->getPointerOperand());
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return Store->isSimple() && mayWrite(Store->getPointerOperand());
    if (const auto *Copy = dyn_cast<MemCpyInst>(&I))
      return !Copy->isVolatile() && isa<ConstantInt>(Copy->getLength()) &&
             mayRead(Copy->getRawSource()) && mayWrite(Copy->getRawDest());
    if (I.isLifetimeStartOrEnd())
      return !Read.contains(I.getOperand(0)) && isPrivate(*I.getOperand(0));
    return isArithmetic(I) && isSafeToSpeculativelyExecute(&I);
  }

private:
  /// A subscript might be one that a kernel has yet to write.
  static bool hasNoSubscript(const Value *Address) {
    const auto *Step = dyn_cast<GEPOperator>(Address);
    return !Step || (Step->hasAllConstantIndices() &&
                     hasNoSubscript(Step->getPointerOperand()));
  }

  bool mayRead(const Value *Address) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Address, Objects, nullptr, 0);
    Read.insert_range(Objects);
    return hasNoSubscript(Address);
  }

  [[nodiscard]] bool mayWrite(const Value *Address) const {
    const Value *Object = getUnderlyingObject(Address, 0);
    return !Read.contains(Object) && isPrivate(*Object) &&
           hasNoSubscript(Address);
  }

  /// What a construct or the host has used so far, and so must not change.
  SmallPtrSet<const Value *, 16> Read;
};

} // namespace

bool areNeighbours(ArrayRef<ComputeConstruct> Run) {
  const ComputeConstruct &First = Run.front();
  for (const auto [Index, C] : enumerate(Run)) {
    const Directive &D = *C.M.D;
    const auto Shares = [&](const ComputeConstruct &Earlier) {
      return shareAnArray(*Earlier.M.D, D);
    };
    if (D.Kind != First.M.D->Kind || D.Kind == DirectiveKind::Serial ||
        !isa<CallInst>(C.Body) ||
        C.Body->getParent() != First.Body->getParent() ||
        !haveOneQueue(First.M, C.M) ||
        !all_of(D.Clauses,
                [&](const Clause &One) { return isPlain(One, Index == 0); }) ||
        (Index > 0 && none_of(Run.take_front(Index), Shares)))
      return false;
  }
  HostSteps Steps;
  for (const auto &[Before, After] : zip(Run, drop_begin(Run))) {
    Steps.noteConstruct(Before);
    for (Instruction *I = Before.Body->getNextNode(); I != After.Body;
         I = I->getNextNode())
      if (I != After.M.Call && !Steps.admits(*I))
        return false;
  }
  return true;
}

} // namespace gangway
