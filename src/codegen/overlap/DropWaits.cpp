#include "codegen/overlap/DropWaits.h"

#include "abi/Abi.h"
#include "codegen/overlap/DeliverResults.h"
#include "codegen/overlap/EarlyReturns.h"
#include "codegen/overlap/Observers.h"
#include "region/IRUtils.h"
#include "region/MarkerCalls.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway {
namespace {

void report(Value *Handle, const Twine &Text, Report *Out) {
  const CallBase *Begin = asCallTo(Handle, "__gw_begin");
  if (!Begin || !Out)
    return;
  // The fields of an `abi::Site`.
  const Constant *Site =
      cast<GlobalVariable>(Begin->getArgOperand(0))->getInitializer();
  StringRef Function;
  getConstantStringInfo(Site->getAggregateElement(1U), Function);
  const auto Number = [&](unsigned Field) {
    return cast<ConstantInt>(Site->getAggregateElement(Field))->getZExtValue();
  };
  if (Number(3) <= uint64_t(abi::Construct::Serial))
    Out->add(Function.str(), Number(2), Text);
}

/// Whether the construct that this ends may have a wait to put off. An `async`
/// one ends early too, so that its kernels can be held back for the next.
bool maySynchronize(const CallBase &End) {
  const CallBase *Begin = asCallTo(End.getArgOperand(0), "__gw_begin");
  const auto *Queue =
      Begin ? dyn_cast<ConstantInt>(Begin->getArgOperand(2)) : nullptr;
  return !Queue || Queue->getSExtValue() == abi::AsyncSync;
}

class WaitDropper {
public:
  WaitDropper(Module &M, Report *Out)
      : M(M), Out(Out), HasRuntime(M.getFunction("__gw_end") != nullptr) {}

  void run(ArrayRef<Function *> Host) {
    findParticipants(Host);
    for (Function *F : Host)
      findCallsOfOtherFiles(*F);
    findOwingFunctions();
    for (Function *F : Participants)
      for (CallBase *End : findEarlyEnds(*F))
        if (maySynchronize(*End))
          report(End->getArgOperand(0),
                 "Wait is put off while the host cannot tell", Out);
    // Callers in other files may have more directives.
    for (Function *F : Participants)
      if (isOpenToOtherFiles(*F))
        Owing.insert(F);
    findOwingFunctions();
    copySharedDefinitions();
    for (Function *F : Participants)
      if (Owing.contains(F) &&
          (!HasRuntime || !F->hasLocalLinkage() || hasOtherUses(*F)))
        Offering.insert(F);
    for (Instruction *Call : OfOtherFiles)
      Participants.insert(Call->getFunction());
    for (Function *F : Participants) {
      for (Value *Handle : deliverResults(
               *F, [&](Instruction &I) { return mayLaunch(I); },
               [&](Instruction &I) { return mustSettleBefore(I); }))
        report(Handle, "Result of the reduction is awaited where it is used",
               Out);
      settleWaits(*F);
    }
  }

private:
  bool hasOtherUses(Function &F) const {
    return any_of(F.uses(), [&](const Use &U) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      return !Call || !Call->isCallee(&U) || knownCalleeOf(*Call) != &F ||
             !Participants.contains(Call->getFunction());
    });
  }

  static bool isOpenToOtherFiles(const Function &F) {
    return F.hasExternalLinkage() && F.getName() != "main" &&
           !routineLevels(F) && mayTakePart(F);
  }

  void findParticipants(ArrayRef<Function *> Host) {
    for (Function *F : Host)
      if (!callsTo(*F, "__gw_end").empty() ||
          (isOpenToOtherFiles(*F) && any_of(instructions(*F), mayFindOffer)))
        Participants.insert(F);
    const SmallPtrSet<const Function *, 16> IsHost(from_range, Host);
    for (size_t Next = 0; Next < Participants.size(); ++Next)
      for (User *U : Participants[Next]->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && knownCalleeOf(*Call) == Participants[Next] &&
            IsHost.contains(Call->getFunction()))
          Participants.insert(Call->getFunction());
  }

  static bool mayTakePart(const Function &F) {
    return !F.isPresplitCoroutine() &&
           none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken));
  }

  /// The callee, if it could take part.
  Function *candidateOf(const Instruction &I) const {
    Function *Callee = knownCalleeOf(I);
    return Participants.contains(Callee) && mayTakePart(*Callee) ? Callee
                                                                 : nullptr;
  }

  /// They take part if a directive may come just before or after.
  void findCallsOfOtherFiles(Function &F) {
    if (F.isDeclaration() || F.isPresplitCoroutine())
      return;
    const bool TakesPart = Participants.contains(&F);
    const auto IsActive = [&](Instruction &I) {
      return asCallTo(&I, "__gw_begin") || asCallTo(&I, "__gw_end") ||
             candidateOf(I) || mayFindOffer(I) ||
             (TakesPart &&
              (isa<ReturnInst>(I) || &I == &F.getEntryBlock().front()));
    };
    Places Gaining;
    for (Instruction &From : instructions(F))
      if (IsActive(From))
        for (Instruction *To : findFirstAfter(From, [&](Instruction &I) {
               return IsActive(I) || Watchers.contains(I);
             }))
          if (IsActive(*To))
            Gaining.insert_range(std::array{&From, To});
    Gaining.remove_if([](Instruction *I) { return !mayFindOffer(*I); });
    OfOtherFiles.insert_range(Gaining);
  }

  /// Whether a directive may follow before any observer.
  bool leadsToDirective(Instruction &From) {
    const auto Gains = [&](Instruction &I) {
      return asCallTo(&I, "__gw_begin") || candidateOf(I) ||
             OfOtherFiles.contains(&I) ||
             (isa<ReturnInst>(I) && Owing.contains(I.getFunction()));
    };
    const auto Stops = [&](Instruction &I) {
      return Gains(I) || (!asCallTo(&I, "__gw_end") && Watchers.contains(I));
    };
    return any_of(findFirstAfter(From, Stops),
                  [&](Instruction *I) { return Gains(*I); });
  }

  /// A function takes part if a directive may come just before or after a call.
  void findOwingFunctions() {
    for (size_t Before = SIZE_MAX;
         std::exchange(Before, Owing.size()) != Owing.size();)
      for (Function *F : Participants) {
        Places Starts;
        if (Owing.contains(F))
          Starts.insert(&F->getEntryBlock().front());
        for (CallBase *Call : instructionsOf<CallBase>(*F)) {
          Function *Callee = candidateOf(*Call);
          if (Callee || OfOtherFiles.contains(Call) ||
              asCallTo(Call, "__gw_end"))
            appendFollowers(*Call, Starts);
          if (Callee && !Owing.contains(Callee) && leadsToDirective(*Call))
            Owing.insert(Callee);
        }
        for (const Instruction *I : findFirst(
                 Starts, [&](Instruction &I) { return Watchers.contains(I); }))
          if (Function *Callee = candidateOf(*I))
            Owing.insert(Callee);
      }
  }

  /// The linker may choose another file's definition of an inline function.
  void copySharedDefinitions() {
    DenseMap<Function *, Function *> Copies;
    for (Function *F : to_vector(Participants)) {
      if (F->hasLocalLinkage() || F->hasExternalLinkage() || !Owing.erase(F))
        continue;
      ValueToValueMapTy Map;
      Function *Copy = Copies[F] = CloneFunction(F, Map);
      Copy->setLinkage(Function::InternalLinkage);
      Copy->setComdat(nullptr);
      Owing.insert(Copy);
      Participants.insert(Copy);
      for (Instruction &I : instructions(*F))
        if (OfOtherFiles.contains(&I))
          OfOtherFiles.insert(cast<Instruction>(Map[&I]));
    }
    for (Function *F : Participants)
      for (CallBase *Call : instructionsOf<CallBase>(*F))
        if (Function *Copy = Copies.lookup(knownCalleeOf(*Call)))
          Call->setCalledOperand(Copy);
  }

  bool callsOwing(Instruction &I) const {
    return Owing.contains(knownCalleeOf(I)) || OfOtherFiles.contains(&I);
  }

  bool mayLaunch(Instruction &I) const {
    return asCallTo(&I, "__gw_begin") || callsOwing(I);
  }

  bool mustSettleBefore(Instruction &I) {
    if (leavesFunction(I))
      return isa<ResumeInst>(I) || !Owing.contains(I.getFunction()) ||
             Offering.contains(I.getFunction());
    return !callsOwing(I) && !asCallTo(&I, "__gw_end") &&
           !asCallTo(&I, "__gw_end_early") && !asCallTo(&I, "__gw_deliver") &&
           Watchers.contains(I);
  }

  SmallVector<CallBase *> findEarlyEnds(Function &F) {
    SmallVector<CallBase *> Ends = callsTo(F, "__gw_end");
    erase_if(Ends, [&](CallBase *End) { return !leadsToDirective(*End); });
    return Ends;
  }

  void settleWaits(Function &F) {
    Places Debtors;
    for (CallBase *Call : instructionsOf<CallBase>(F))
      if (callsOwing(*Call))
        Debtors.insert(Call);
    for (CallBase *End : findEarlyEnds(F)) {
      End->setCalledFunction(
          M.getOrInsertFunction("__gw_end_early", End->getFunctionType()));
      Debtors.insert(End);
    }
    Places Starts;
    if (Owing.contains(&F))
      Starts.insert(&F.getEntryBlock().front());
    for (Instruction *I : Debtors)
      appendFollowers(*I, Starts);
    if (Starts.empty())
      return;
    const auto Observes = [&](Instruction &I) { return mustSettleBefore(I); };
    const Places Entries = findLoopEntries(
        F, [&](Instruction &I) { return mayLaunch(I); }, Observes);
    Places Due = findFirst(Starts, [&](Instruction &I) {
      return asCallTo(&I, "__gw_end") || Observes(I) || Entries.contains(&I);
    });
    Due.remove_if([](Instruction *I) { return asCallTo(I, "__gw_end"); });
    emitSettling(F, Debtors, Due);
  }

  void emitSettling(Function &F, const Places &Debtors, const Places &Due) {
    PointerType *Pointer = PointerType::getUnqual(M.getContext());
    Constant *None = ConstantPointerNull::get(Pointer);
    AllocaInst *Debt = createEntryAlloca(F, Pointer, "debt");
    Function *Settle = declareSettle(M, /*IsWeak=*/!HasRuntime);
    IRBuilder<> B(Debt->getNextNode());
    Value *WasTaken = Offering.contains(&F) ? defineOffer(B, *Settle) : nullptr;
    B.CreateStore(
        B.CreateSelect(WasTaken ? WasTaken : B.getInt1(Owing.contains(&F)),
                       Settle, None),
        Debt);
    const auto TakeOrPay = [&](Function *Offer) {
      B.CreateStore(emitTakeOrPay(B, Offer, B.CreateLoad(Pointer, Debt)), Debt);
    };
    for (Instruction *I : Debtors) {
      B.SetInsertPoint(I);
      auto *Callee = cast<Function>(cast<CallBase>(I)->getCalledOperand());
      if (OfOtherFiles.contains(I) || Offering.contains(Callee))
        TakeOrPay(declareOffer(*Callee));
      else
        B.CreateStore(Settle, Debt);
    }
    for (Instruction *I : Due) {
      B.SetInsertPoint(I);
      if (WasTaken && isa<ReturnInst>(I))
        B.CreateStore(
            B.CreateSelect(WasTaken, None, B.CreateLoad(Pointer, Debt)), Debt);
      TakeOrPay(nullptr);
    }
  }

  Module &M;
  Report *Out;

  /// Whether the file has directives, and so is linked with the runtime.
  bool HasRuntime;
  /// Those that hold directives, or may call a function that does.
  SetVector<Function *> Participants;
  /// Those that may be entered and left with a wait owed.
  SmallPtrSet<const Function *, 8> Owing;
  /// Those of them that others may call too, and that must then settle.
  SmallPtrSet<const Function *, 8> Offering;
  /// The calls whose callee may turn out to have an offer.
  Places OfOtherFiles;
  Observers Watchers;
};

} // namespace

void dropWaits(Module &M, ArrayRef<Function *> Host, Report *Out) {
  WaitDropper(M, Out).run(Host);
}

} // namespace gangway
