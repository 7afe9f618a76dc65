#include "prepare/ScalarArguments.h"

#include "region/IRUtils.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace gangway {
namespace {

constexpr uint64_t LargestScalar = 16;

bool isScalar(const AllocaInst &Local) {
  return Local.getAllocatedType()->isSingleValueType() &&
         Local.getAllocationSize(Local.getDataLayout()) <= LargestScalar;
}

SmallSetVector<CallInst *, 4> callsThatGet(AllocaInst &Scalar) {
  SmallSetVector<CallInst *, 4> Calls;
  for (User *U : Scalar.users())
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && !isa<IntrinsicInst>(Call) &&
        !Call->getCalledOperand()->getName().starts_with("gw."))
      Calls.insert(Call);
  return Calls;
}

bool onlyReads(const CallInst &Call, const Value &Address) {
  return all_of(Call.args(), [&](const Use &Argument) {
    return Argument != &Address ||
           Call.onlyReadsMemory(Argument.getOperandNo());
  });
}

void passCopy(CallInst &Call, AllocaInst &Scalar) {
  Type *T = Scalar.getAllocatedType();
  AllocaInst *Copy =
      createEntryAlloca(*Call.getFunction(), T, Scalar.getName());
  IRBuilder<> B(&Call);
  B.CreateLifetimeStart(Copy);
  B.CreateStore(B.CreateLoad(T, &Scalar), Copy);
  B.SetInsertPoint(Call.getNextNode());
  if (!onlyReads(Call, Scalar))
    B.CreateStore(B.CreateLoad(T, Copy), &Scalar);
  Call.replaceUsesOfWith(&Scalar, Copy);
}

class Passer {
public:
  Passer(const Region &R, Function &Code) : R(R), Tree(R, Code) {}

  void pass(AllocaInst &Scalar) {
    const SmallSetVector<CallInst *, 4> Calls = callsThatGet(Scalar);
    const Loop *Scope = Tree.scopeOf(&Scalar);
    if (any_of(Calls, [&](CallInst *Call) {
          return mayKeepAddress(*Call, Scalar) &&
                 !isInParallelLoop(*Call, Scope);
        }))
      return;
    // All are chosen first, since a copy adds loads and stores of the scalar.
    SmallMapVector<Loop *, SmallVector<CallInst *>, 2> ByLoop;
    for (CallInst *Call : Calls)
      ByLoop[onlyReads(*Call, Scalar) ? nullptr : loopToShareIn(Scalar, *Call)]
          .push_back(Call);
    for (const auto &[L, Inside] : ByLoop)
      if (L)
        share(Scalar, *L, Inside);
      else
        for (CallInst *Call : Inside)
          passCopy(*Call, Scalar);
  }

private:
  /// Whether a directive may give a loop around `I`, and inside `Scope`, to
  /// several lanes.
  [[nodiscard]] bool isInParallelLoop(const Instruction &I,
                                      const Loop *Scope) const {
    if (R.is(DirectiveKind::Serial))
      return false;
    for (const Loop *L = Tree.Loops.getLoopFor(I.getParent()); L && L != Scope;
         L = L->getParentLoop())
      if (const LoopNode &Node = *Tree.nodeOf(L);
          Node.DeclaredIndependent &&
          (Node.Directive->Allowed & R.Allowed) != 0)
        return true;
    return false;
  }

  /// A reduction's private copy, or the index of a loop around the call.
  [[nodiscard]] bool isOwnToEachLane(AllocaInst &Scalar,
                                     const CallInst &Call) const {
    return any_of(Scalar.users(), [&](User *U) {
      auto *Store = dyn_cast<StoreInst>(U);
      const Loop *L =
          Store ? Tree.Loops.getLoopFor(Store->getParent()) : nullptr;
      return Store &&
             (asCallTo(Store->getValueOperand(), placeholder::Identity) ||
              (L && L->contains(&Call) && L->isLoopLatch(Store->getParent()) &&
               isExpressionOf(Store->getValueOperand(),
                              [&](Value *V) {
                                return getLoadStorePointerOperand(V) ==
                                           &Scalar ||
                                       isa<PHINode>(V);
                              }) &&
               !isa<Constant>(Store->getValueOperand())));
    });
  }

  /// Whether something reads the value that the loop leaves in the scalar.
  [[nodiscard]] bool isReadAfter(AllocaInst &Scalar, const Loop &L) const {
    SmallVector<BasicBlock *> Exits;
    L.getUniqueExitBlocks(Exits);
    SmallSetVector<BasicBlock *, 16> Reached(Exits.begin(), Exits.end());
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const auto First = find_if(*Reached[Next], [&](const Instruction &I) {
        return is_contained(I.operands(), &Scalar);
      });
      if (First == Reached[Next]->end()) {
        Reached.insert_range(successors(Reached[Next]));
        continue;
      }
      // What a firstprivate scalar is set to does not reach the host, and a
      // call in another parallel loop more likely uses it as a temporary.
      if (isa<LoadInst>(*First)
              ? R.is(DirectiveKind::Kernels) || !First->hasOneUser() ||
                    !asCallTo(First->user_back(), placeholder::Result)
              : isa<CallInst>(*First) && !First->isLifetimeStartOrEnd() &&
                    !isInParallelLoop(*First, L.getParentLoop()))
        return true;
    }
    return false;
  }

  /// The outermost loop that uses the scalar only through calls, if its lanes
  /// should share it.
  Loop *loopToShareIn(AllocaInst &Scalar, const CallInst &Call) const {
    const auto OnlyCallsUse = [&](const Loop &L) {
      return none_of(Scalar.users(), [&](const User *U) {
        const auto *I = cast<Instruction>(U);
        return L.contains(I) && (!isa<CallInst>(I) || isa<IntrinsicInst>(I));
      });
    };
    Loop *Found = nullptr;
    for (Loop *L = Tree.Loops.getLoopFor(Call.getParent());
         L && OnlyCallsUse(*L); L = L->getParentLoop())
      if (isInParallelLoop(Call, L->getParentLoop()) && isReadAfter(Scalar, *L))
        Found = L;
    return isOwnToEachLane(Scalar, Call) ? nullptr : Found;
  }

  void share(AllocaInst &Scalar, Loop &L, ArrayRef<CallInst *> Calls) {
    Type *T = Scalar.getAllocatedType();
    AllocaInst *Home =
        createEntryAlloca(*Scalar.getFunction(), T, Scalar.getName());
    Home->setMetadata(SharedScalarMetadata, MDNode::get(T->getContext(), {}));
    if (!L.getLoopPreheader())
      InsertPreheaderForLoop(&L, &Tree.Dominators, &Tree.Loops, nullptr, false);
    IRBuilder<> B(L.getLoopPreheader()->getTerminator());
    B.CreateLifetimeStart(Home);
    B.CreateStore(B.CreateLoad(T, &Scalar), Home);
    for (CallInst *Call : Calls)
      Call->replaceUsesOfWith(&Scalar, Home);
    SmallVector<BasicBlock *> Exits;
    L.getUniqueExitBlocks(Exits);
    for (BasicBlock *Exit : Exits) {
      B.SetInsertPoint(Exit->getFirstInsertionPt());
      B.CreateStore(B.CreateLoad(T, Home), &Scalar);
    }
  }

  const Region &R;
  LoopTree Tree;
};

/// Whether the callee's object says what it does with those parameters.
bool hasSummary(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && routineLevels(*Callee) &&
         Call.arg_size() <= RoutineParameterBits;
}

void assumeRead(CallInst &Call, const Value &Address, Assumptions &Assumed) {
  for (const Use &Argument : Call.args()) {
    if (Argument != &Address)
      continue;
    const unsigned N = Argument.getOperandNo();
    Call.addParamAttr(N, Attribute::ReadOnly);
    Call.addParamAttr(N, Attribute::getWithCaptureInfo(Call.getContext(),
                                                       CaptureInfo::none()));
    Assumed.add({{}, {{Call.getCalledFunction(), uint64_t(1) << N}}, {}});
  }
}

} // namespace

void passScalarsToCalls(const Region &R, Function &Code) {
  Passer Pass(R, Code);
  for (AllocaInst *Local : instructionsOf<AllocaInst>(Code))
    if (isScalar(*Local))
      Pass.pass(*Local);
}

Assumptions assumeScalarsAreRead(const Region &R, Function &Code) {
  Assumptions Assumed;
  for (AllocaInst *Local : instructionsOf<AllocaInst>(Code)) {
    const SmallSetVector<CallInst *, 4> Calls = callsThatGet(*Local);
    if (!isScalar(*Local) ||
        !all_of(Calls, [](const CallInst *Call) { return hasSummary(*Call); }))
      continue;
    for (CallInst *Call : Calls)
      if (Local->hasMetadata(SharedScalarMetadata)) {
        assumeRead(*Call, *Local, Assumed);
        passCopy(*Call, *Local);
      } else if (R.Construct.D->Fortran && !Call->getType()->isVoidTy() &&
                 routineLevels(*Call->getCalledFunction()) == Levels(0) &&
                 any_of(Local->users(), IsaPred<LoadInst>)) {
        // Fortran passes every scalar by address, and a function seldom sets
        // one.
        assumeRead(*Call, *Local, Assumed);
      }
  }
  return Assumed;
}

} // namespace gangway
