#include "codegen/overlap/DropWaits.h"

#include "abi/Abi.h"
#include "codegen/overlap/Observers.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway {
namespace {

using Test = function_ref<bool(Instruction &)>;
using Places = SmallSetVector<Instruction *, 8>;

bool leavesFunction(const Instruction &I) {
  return isa<ReturnInst, ResumeInst>(I);
}

void appendFollowers(Instruction &I, Places &To) {
  if (!I.isTerminator())
    To.insert(I.getNextNode());
  else
    for (BasicBlock *Next : successors(&I))
      To.insert(&Next->front());
}

/// The first instruction that passes the test on each path from `Starts`.
Places findFirst(Places Starts, Test Stops) {
  Places Found;
  for (size_t Next = 0; Next < Starts.size(); ++Next) {
    Instruction *I = Starts[Next];
    bool Stopped = Stops(*I);
    for (; !Stopped && !I->isTerminator(); Stopped = Stops(*I))
      I = I->getNextNode();
    if (Stopped)
      Found.insert(I);
    else
      appendFollowers(*I, Starts);
  }
  return Found;
}

Places findFirstAfter(Instruction &From, Test Stops) {
  Places Starts;
  appendFollowers(From, Starts);
  return findFirst(std::move(Starts), Stops);
}

/// The uses of a local, if they are all that can touch it.
std::optional<SmallPtrSet<Instruction *, 8>> usesOfLocal(Value *Variable) {
  SmallVector<Value *> Addresses{getUnderlyingObject(Variable, 0)};
  if (!isa<AllocaInst>(Addresses.front()))
    return std::nullopt;
  SmallPtrSet<Instruction *, 8> Uses;
  while (!Addresses.empty())
    for (const Use &U : Addresses.pop_back_val()->uses()) {
      auto *By = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst>(By) || asCallTo(By, "__gw_if_readable"))
        Addresses.push_back(By);
      else if (isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(By) ||
               (isa<StoreInst>(By) && U.getOperandNo() == 1) ||
               asCallTo(By, "__gw_read") || asCallTo(By, "__gw_write"))
        Uses.insert(By);
      else if (!asCallTo(By, "__gw_send_output") && !isa<ICmpInst>(By))
        return std::nullopt;
    }
  return Uses;
}

void insertCall(Instruction &Before, StringRef Callee) {
  if (asCallTo(Before.getPrevNode(), Callee) ||
      asCallTo(Before.getPrevNode(), "__gw_settle"))
    return;
  IRBuilder<> B(&Before);
  emitCall(B, Callee, B.getVoidTy(), {});
}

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

/// Whether the construct that this ends can ever leave its wait owed.
bool mayOwe(const CallBase &End) {
  const CallBase *Begin = asCallTo(End.getArgOperand(0), "__gw_begin");
  const auto *Queue =
      Begin ? dyn_cast<ConstantInt>(Begin->getArgOperand(2)) : nullptr;
  return !Queue || Queue->getSExtValue() == abi::AsyncSync;
}

class WaitDropper {
public:
  WaitDropper(Module &M, Report *Out) : M(M), Out(Out) {}

  void run() {
    findFunctionsWithDirectives();
    findOwingFunctions();
    const SmallVector<Function *> Originals(WithDirectives.getArrayRef());
    for (Function *F : Originals)
      if (Owing.contains(F) && (!F->hasLocalLinkage() || hasOtherUses(*F)))
        copyForThisFile(*F);
    for (Function *F : WithDirectives)
      callCopies(*F);
    for (Function *F : WithDirectives) {
      deliverOutputs(*F);
      settleWaits(*F);
    }
  }

private:
  static bool hasOtherUses(const Function &F) {
    return any_of(F.uses(), [&](const Use &U) {
      const auto *Call = dyn_cast<CallBase>(U.getUser());
      return !Call || !Call->isCallee(&U) || knownCalleeOf(*Call) != &F;
    });
  }

  void findFunctionsWithDirectives() {
    if (Function *End = M.getFunction("__gw_end"))
      for (User *Call : End->users())
        WithDirectives.insert(cast<CallBase>(Call)->getFunction());
    for (size_t Next = 0; Next < WithDirectives.size(); ++Next)
      for (User *U : WithDirectives[Next]->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && knownCalleeOf(*Call) == WithDirectives[Next])
          WithDirectives.insert(Call->getFunction());
  }

  /// The callee, if it has directives and could take part.
  Function *candidateOf(const Instruction &I) const {
    Function *Callee = knownCalleeOf(I);
    return WithDirectives.contains(Callee) && !Callee->isPresplitCoroutine() &&
                   none_of(*Callee, std::mem_fn(&BasicBlock::hasAddressTaken))
               ? Callee
               : nullptr;
  }

  /// Whether a directive may follow before any observer.
  bool leadsToDirective(Instruction &From) {
    const auto Gains = [&](Instruction &I) {
      return asCallTo(&I, "__gw_begin") || candidateOf(I) ||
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
      for (Function *F : WithDirectives) {
        Places Starts;
        if (Owing.contains(F))
          Starts.insert(&F->getEntryBlock().front());
        for (CallBase *Call : instructionsOf<CallBase>(*F)) {
          Function *Callee = candidateOf(*Call);
          if (Callee || (asCallTo(Call, "__gw_end") && mayOwe(*Call)))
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

  void copyForThisFile(Function &F) {
    ValueToValueMapTy Map;
    Function *Copy = CloneFunction(&F, Map);
    Copy->setName(F.getName() + ".nowait");
    Copy->setLinkage(Function::InternalLinkage);
    Copy->setComdat(nullptr);
    Copies[&F] = Copy;
    Owing.erase(&F);
    Owing.insert(Copy);
    WithDirectives.insert(Copy);
  }

  void callCopies(Function &F) {
    for (CallBase *Call : instructionsOf<CallBase>(F))
      if (Function *Copy = Copies.lookup(knownCalleeOf(*Call)))
        Call->setCalledOperand(Copy);
  }

  bool callsOwing(const Instruction &I) const {
    return Owing.contains(knownCalleeOf(I));
  }

  /// The ways into the loops that have no directive, and something that passes
  /// the test. A call inside would keep such a loop from being optimised.
  Places findLoopEntries(Function &F, Test Stops) {
    const DominatorTree Dominators(F);
    const LoopInfo Loops(Dominators);
    Places Entries;
    for (const Loop *L : Loops.getLoopsInPreorder()) {
      const auto Has = [&](Test Wanted) {
        return any_of(L->blocks(), [&](BasicBlock *Block) {
          return any_of(*Block, Wanted);
        });
      };
      if (Has([&](Instruction &I) {
            return asCallTo(&I, "__gw_begin") || callsOwing(I);
          }) ||
          !Has(Stops))
        continue;
      for (BasicBlock *From : predecessors(L->getHeader()))
        if (!L->contains(From))
          Entries.insert(From->getTerminator());
    }
    return Entries;
  }

  bool mustSettleBefore(Instruction &I) {
    if (leavesFunction(I))
      return !Owing.contains(I.getFunction());
    return !callsOwing(I) && !asCallTo(&I, "__gw_end") &&
           !asCallTo(&I, "__gw_end_early") && !asCallTo(&I, "__gw_deliver") &&
           Watchers.contains(I);
  }

  void deliverOutputs(Function &F) {
    for (CallBase *Send : callsTo(F, "__gw_send_output")) {
      const auto Uses = usesOfLocal(Send->getArgOperand(1));
      const Places Launches = findFirstAfter(*Send, [](Instruction &I) {
        return asCallTo(&I, "__gw_launch_described") != nullptr;
      });
      if (!Uses) {
        for (Instruction *Launch : Launches)
          insertCall(*Launch->getNextNode(), "__gw_deliver");
        continue;
      }
      const auto Needs = [&](Instruction &I) {
        return Uses->contains(&I) || leavesFunction(I);
      };
      const Places Entries = findLoopEntries(F, Needs);
      const auto Stops = [&](Instruction &I) {
        return Needs(I) || Entries.contains(&I);
      };
      for (Instruction *I : findFirstAfter(*Send, Stops))
        insertCall(*I, "__gw_deliver");
      const auto Gains = [&](Instruction *I) {
        return asCallTo(I, "__gw_begin") || callsOwing(*I);
      };
      if (any_of(findFirstAfter(*Send,
                                [&](Instruction &I) {
                                  return Gains(&I) || Stops(I) ||
                                         mustSettleBefore(I);
                                }),
                 Gains))
        report(Send->getArgOperand(0),
               "Result of the reduction is awaited where it is used", Out);
    }
  }

  void settleWaits(Function &F) {
    Places Starts;
    if (Owing.contains(&F))
      Starts.insert(&F.getEntryBlock().front());
    SmallVector<CallBase *> Early;
    for (CallBase *Call : instructionsOf<CallBase>(F))
      if (callsOwing(*Call))
        appendFollowers(*Call, Starts);
      else if (asCallTo(Call, "__gw_end") && mayOwe(*Call) &&
               leadsToDirective(*Call))
        Early.push_back(Call);
    for (CallBase *End : Early) {
      report(End->getArgOperand(0),
             "Wait is put off while the host cannot tell", Out);
      End->setCalledFunction(
          M.getOrInsertFunction("__gw_end_early", End->getFunctionType()));
      appendFollowers(*End, Starts);
    }
    if (Starts.empty())
      return;
    const auto Observes = [&](Instruction &I) { return mustSettleBefore(I); };
    const Places Entries = findLoopEntries(F, Observes);
    for (Instruction *I : findFirst(Starts, [&](Instruction &I) {
           return asCallTo(&I, "__gw_end") || Observes(I) ||
                  Entries.contains(&I);
         }))
      if (!asCallTo(I, "__gw_end"))
        insertCall(*I, "__gw_settle");
  }

  Module &M;
  Report *Out;
  Observers Watchers;
  /// Those that hold directives, or call one that does.
  SetVector<Function *> WithDirectives;
  /// Those that may be entered and left with a wait owed.
  SmallPtrSet<const Function *, 8> Owing;
  DenseMap<Function *, Function *> Copies;
};

} // namespace

void dropWaits(Module &M, Report *Out) { WaitDropper(M, Out).run(); }

} // namespace gangway
