#include "analysis/Columns.h"
#include "prepare/Cleanup.h"
#include "region/IRUtils.h"
#include "transform/LoopFrame.h"
#include "transform/Transforms.h"

#include "abi/Primitives.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gangway {
namespace {

/// Tries the bands of one stretch of code, with `Depth` loops of each.
class Hoister {
public:
  /// `Scope` is the loop whose body holds the stretch, or null.
  Hoister(Facts &F, const LoopNode *Scope, ArrayRef<const BandPlan *> Bands,
          size_t Depth)
      : F(F), Scope(Scope), Bands(Bands) {
    for (const BandPlan *Band : Bands) {
      Nest &Own = Lanes.emplace_back();
      for (const unsigned Position : ArrayRef(Band->Order).take_front(Depth))
        Own.push_back(Band->Loops[Position]);
    }
  }

  bool isLegal() {
    return haveOneCount() && findStretch() && hasOnlyLanesEffects() &&
           all_of(Lanes[0],
                  [&](auto *Lane) { return isFixedExpression(Lane->Count); }) &&
           keepToColumns();
  }

  void apply(const TransformInput &In) {
    append_range(In.V.Conditions, Conditions);
    report(In.Out);
    // The last loop's exit may be `End`, which must first get a block before
    // it.
    SmallSetVector<BasicBlock *, 4> Leaving(from_range, predecessors(End));
    Leaving.remove_if(
        [&](BasicBlock *From) { return !Stretch.contains(From); });
    BasicBlock *Last = SplitBlockPredecessors(End, Leaving.getArrayRef(), "");
    SmallVector<SmallVector<LoopFrame>> Frames;
    for (const Nest &Own : Lanes)
      for (auto &Into = Frames.emplace_back(); const LoopNode *Lane : Own)
        Into.emplace_back(*Lane);
    const SmallVector<CallBase *> Tags = takeTags(In.P);
    const SmallVector<PHINode *> Counters = surround(Tags, Last);
    IRBuilder<> B(&*Body->getFirstInsertionPt());
    for (const auto &[Local, Own] : Cut)
      resizeLocal(F, *Local, B, Own.Bytes, Own.Offsets);
    for (const auto &Own : Frames)
      for (const auto [Loop, Counter] : zip(Own, Counters))
        runOnce(Loop, *Counter);
    EliminateUnreachableBlocks(F.Code, nullptr, true);
    for (BasicBlock &Block : make_early_inc_range(F.Code))
      MergeBlockIntoPredecessor(&Block);
    promoteLocals(F.Code);
    removeDeadCode(F.Code);
  }

private:
  [[nodiscard]] bool haveOneCount() const {
    return all_of(Lanes, [&](const Nest &Own) {
      return equal(Own, Lanes[0], [&](const LoopNode *A, const LoopNode *B) {
        return isSameExpression(A->Count, B->Count) && handsOnNothing(*A);
      });
    });
  }

  /// Whether `To` may want what some iteration of `From` has left in a scalar.
  /// A temporary is instead read in both loops, under the guard that sets it.
  [[nodiscard]] bool isMessage(const Value &Phi, const LoopNode &To,
                               const LoopNode &From) const {
    const auto ReadersIn = [](const LoopNode &Node,
                              const CarriedScalar &Scalar) {
      return to_vector(make_filter_range(Scalar.Chain, [&](const Value *Each) {
        const auto *I = dyn_cast<Instruction>(Each);
        return I && Node.L->contains(I) && !isa<PHINode, SelectInst>(I);
      }));
    };
    const auto Taken = find_if(To.Scalars, [&](const CarriedScalar &Scalar) {
      return Scalar.Phi == &Phi && Scalar.Role == ScalarRole::Dependent;
    });
    if (Taken == To.Scalars.end())
      return false;
    const auto Readers = ReadersIn(To, *Taken);
    const bool IsOnlySet = none_of(From.Scalars, [&](const CarriedScalar &Own) {
      return Own.Role == ScalarRole::Dependent && !ReadersIn(From, Own).empty();
    });
    return any_of(Readers, [&](auto *Reader) {
      return IsOnlySet ||
             F.Tree.isInEveryIteration(*cast<Instruction>(Reader), *To.L);
    });
  }

  /// A temporary that only some iterations set may reach the next loop's
  /// header.
  [[nodiscard]] bool handsOnNothing(const LoopNode &Lane) const {
    SmallSetVector<const Value *, 8> Handed;
    for (const PHINode &Phi : Lane.L->getHeader()->phis())
      Handed.insert(&Phi);
    for (size_t Next = 0; Next < Handed.size(); ++Next)
      for (const Use &U : Handed[Next]->uses()) {
        const auto *By = cast<Instruction>(U.getUser());
        const auto *From = cast<Instruction>(Handed[Next])->getParent();
        const LoopNode *Around = F.Tree.nodeOf(F.Tree.Loops.getLoopFor(From));
        const bool StaysInLane = Around && Around->L->getHeader() == From &&
                                 isLane(*Around) && !isUseAfter(U, *Around->L);
        if (StaysInLane && Around != &Lane &&
            isMessage(*Handed[Next], *Around, Lane))
          return false;
        if (StaysInLane)
          continue;
        if (!isa<PHINode>(By))
          return false;
        Handed.insert(By);
      }
    return Lane.L->getExitingBlock() && Lane.MemoryReductions.empty() &&
           none_of(Lane.Scalars, [&](const CarriedScalar &Scalar) {
             return Scalar.Role == ScalarRole::Reduction ||
                    readsEarlierIteration(Scalar, *Lane.L);
           });
  }

  [[nodiscard]] bool isLane(const LoopNode &Node) const {
    return any_of(Lanes,
                  [&](const Nest &Own) { return is_contained(Own, &Node); });
  }

  /// The lanes of the band that an instruction is in, if it is inside them all.
  [[nodiscard]] ArrayRef<const LoopNode *> lanesOf(const Instruction &I) const {
    for (const Nest &Own : Lanes)
      if (all_of(Own, [&](auto *Lane) { return Lane->L->contains(&I); }))
        return Own;
    return {};
  }

  /// The shortest stretch with one way in and one way out that has the bands.
  bool findStretch() {
    const DominatorTree &Dominators = F.Tree.Dominators;
    const Loop *Around = Scope ? Scope->L : nullptr;
    SmallPtrSet<const BasicBlock *, 8> Headers;
    for (const BandPlan *Band : Bands) {
      const Loop *Top = Band->Loops[0]->L;
      while (Top->getParentLoop() != Around)
        Top = Top->getParentLoop();
      Headers.insert(Top->getHeader());
      BasicBlock *Before = Top->getLoopPreheader();
      Start =
          Start ? Dominators.findNearestCommonDominator(Start, Before) : Before;
    }
    if (F.Tree.Loops.getLoopFor(Start) != Around)
      return false;
    const auto Encloses = [&](BasicBlock *Block) {
      return Dominators.properlyDominates(Start, Block) &&
             !isa<ReturnInst>(Block->getTerminator()) &&
             (!Around || Around->contains(Block));
    };
    for (BasicBlock *After : ReversePostOrderTraversal<BasicBlock *>(Start)) {
      if (After == Start || F.Tree.Loops.getLoopFor(After) != Around)
        continue;
      Stretch = blocksBetween(Start, After);
      Stretch.remove(Start);
      if (all_of(Headers, [&](auto *H) { return is_contained(Stretch, H); }) &&
          all_of(Stretch, Encloses) &&
          !is_contained(successors(Start), After)) {
        End = After;
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool isInside(const Value *V) const {
    const auto *I = dyn_cast<Instruction>(V);
    return I && Stretch.contains(const_cast<BasicBlock *>(I->getParent()));
  }

  [[nodiscard]] bool isFixedExpression(Value *V) const {
    return isExpressionOf(V, [&](Value *Leaf) { return !isInside(Leaf); });
  }

  /// Every lane will run the code between the loops, and none may run it.
  [[nodiscard]] bool hasOnlyLanesEffects() const {
    for (const PHINode &Phi : End->phis())
      if (!all_equal(map_range(make_filter_range(Phi.incoming_values(),
                                                 [&](const Use &U) {
                                                   return Stretch.contains(
                                                       Phi.getIncomingBlock(U));
                                                 }),
                               [](const Use &U) { return U.get(); })))
        return false;
    for (BasicBlock *Block : Stretch)
      for (Instruction &I : *Block) {
        const bool IsMark = I.isLifetimeStartOrEnd() ||
                            asCallTo(&I, placeholder::Loop) ||
                            asCallTo(&I, placeholder::Storage);
        if (I.mayHaveSideEffects() && !IsMark && lanesOf(I).empty())
          return false;
        if (is_contained(F.Memory.opaqueCalls(), &I) ||
            asCallTo(&I, placeholder::ArrayReduction) || !leavesNoValue(I) ||
            boundsOuterLocal(I))
          return false;
      }
    return true;
  }

  /// The scope's own header may take a value that `handsOnNothing` has traced.
  [[nodiscard]] bool leavesNoValue(Instruction &I) const {
    return all_of(I.users(), [&](const User *U) { return isInside(U); }) ||
           isFixedExpression(&I) || unchangedValueOf(&I) != nullptr;
  }

  /// What a phi is once no lane's loop hands a value on, if that is one value
  /// from before the stretch.
  [[nodiscard]] Value *unchangedValueOf(Value *V) const {
    SmallSetVector<Value *, 8> Sources;
    Sources.insert(V);
    Value *Only = nullptr;
    for (size_t Next = 0; Next < Sources.size(); ++Next) {
      auto *Phi = dyn_cast<PHINode>(Sources[Next]);
      if (!isInside(Sources[Next]) && !Only) {
        Only = Sources[Next];
        continue;
      }
      if (!Phi || !isInside(Phi))
        return nullptr;
      const Loop *L = F.Tree.Loops.getLoopFor(Phi->getParent());
      if (L && L->getHeader() == Phi->getParent() && isLane(*F.Tree.nodeOf(L)))
        Sources.insert(Phi->getIncomingValueForBlock(L->getLoopPreheader()));
      else
        Sources.insert(Phi->value_op_begin(), Phi->value_op_end());
    }
    return Only;
  }

  [[nodiscard]] bool isLanesOwn(Value *Object) const {
    const Loop *Owner = isLocal(Object) ? F.Tree.scopeOf(Object) : nullptr;
    return Owner && !lanesOf(Owner->getHeader()->front()).empty();
  }

  bool keepToColumns() {
    const auto IsFixed = [&](Value *V) {
      return isLocal(V) || isFixedExpression(V);
    };
    Columns Test(F, Lanes[0], IsFixed);
    SmallPtrSet<const Value *, 8> Done;
    for (const Access &Write : F.Memory.all()) {
      if (!Write.Writes || !isInside(Write.At) ||
          all_of(Write.Objects, [&](Value *V) { return isLanesOwn(V); }) ||
          !Done.insert(Write.Base).second)
        continue;
      SmallVector<LaneAccess> All;
      bool IsUsedOutside = false;
      for (const Access &Other : F.Memory.all())
        if (F.Memory.mayOverlap(Write, Other) && isInside(Other.At))
          All.push_back({&Other, lanesOf(*Other.At)});
        else
          IsUsedOutside |= F.Memory.mayOverlap(Write, Other);
      if (any_of(All,
                 [](const LaneAccess &One) { return One.Lanes.empty(); }) ||
          !Test.areKeptTo(All) ||
          (isLocal(Write.Base) &&
           (IsUsedOutside ? isInside(Write.Base)
                          : !cutOut(Test, *Write.Base, All))))
        return false;
    }
    Conditions = std::move(Test.Conditions);
    return true;
  }

  /// Whether it starts or ends the life of a local that is also used outside
  /// the stretch. Each lane would do so again.
  [[nodiscard]] bool boundsOuterLocal(Instruction &I) const {
    return I.isLifetimeStartOrEnd() &&
           any_of(F.Memory.all(), [&](const Access &A) {
             return !isInside(A.At) && is_contained(A.Objects, I.getOperand(0));
           });
  }

  /// Otherwise each lane would get a copy of the gang's whole array.
  bool cutOut(Columns &Test, Value &Local, ArrayRef<LaneAccess> All) {
    // It must not keep values for the next time that the stretch runs.
    const Loop *Owner = F.Tree.scopeOf(&Local);
    if (asCallTo(&Local, placeholder::ArrayReduction) || !isPlainLocal(Local) ||
        (Scope && !(Owner && Scope->L->contains(Owner))))
      return false;
    const auto *Fixed = dyn_cast<AllocaInst>(&Local);
    const Polynomial Bytes =
        Fixed ? int64_t(*Fixed->getAllocationSize(F.Code.getDataLayout()))
              : F.Model.of(cast<CallBase>(Local).getArgOperand(0)).Value;
    std::optional<Columns::Column> Own = Test.cutOut(All, Bytes);
    if (Own)
      Cut.emplace_back(&Local, std::move(*Own));
    return Own.has_value();
  }

  void report(Report &Out) const {
    const auto Say = [&](const LoopNode &Node, const Twine &Text) {
      Out.add(F.R.Function, Node.Where.Line, Text);
    };
    const LoopNode &First = *Lanes[0][0];
    for (const auto [Band, Own] : zip(Bands, Lanes)) {
      if (Own[0] != &First)
        Say(*Own[0],
            "Loop fused with the loop at line " + Twine(First.Where.Line));
      for (const LoopNode *Outer = Own[0]->Parent; Outer != Scope;
           Outer = Outer->Parent)
        if (!isLane(*Outer))
          Say(*Outer, "Loop interchanged with the loop at line " +
                          Twine(Own[0]->Where.Line));
    }
    for (const auto &[Local, Own] : Cut)
      Say(First, "Each lane keeps only its own part of " + nameOf(Local));
  }

  /// Gives the first band's tag for each lane's loop, or null. The new loops
  /// are no part of a `collapse`.
  SmallVector<CallBase *> takeTags(const Plan &P) {
    SmallVector<CallBase *> Tags(Lanes[0].size());
    for (CallBase *Tag : callsTo(F.Code, placeholder::Loop))
      for (const auto [Lane, Taken] : zip(Lanes[0], Tags))
        if (F.Tree.Loops.getLoopFor(Tag->getParent()) == Lane->L && !Taken) {
          IRBuilder<> B(Tag);
          Taken = emitPlaceholder(B, placeholder::Loop, B.getVoidTy(),
                                  {Tag->getArgOperand(0), B.getInt32(0)},
                                  MemoryEffects::inaccessibleMemOnly());
          Taken->removeFromParent();
        }
    for (const BandPlan &Band : P.Bands)
      for (const LoopNode *Node : Band.Loops)
        if (isInside(Node->Counter))
          eraseTags(F, *Node->L, /*Deep=*/false);
    return Tags;
  }

  /// Puts the new loops around the stretch, which ends in `Last`, and gives
  /// their counters.
  SmallVector<PHINode *> surround(ArrayRef<CallBase *> Tags, BasicBlock *Last) {
    IRBuilder<> B(Start->getTerminator());
    const auto Before = [&](Value *V) {
      return cloneExpression(
          B, V, [&](Value *Leaf) { return isInside(Leaf) ? nullptr : Leaf; });
    };
    for (BasicBlock *Block : Stretch)
      for (Instruction &I : *Block)
        if (any_of(I.users(), [&](User *U) { return !isInside(U); }))
          I.replaceUsesWithIf(
              isFixedExpression(&I) ? Before(&I) : unchangedValueOf(&I),
              [&](const Use &U) { return !isInside(U.getUser()); });
    SmallVector<Value *> Counts;
    for (const LoopNode *Lane : Lanes[0])
      Counts.push_back(Before(Lane->Count));

    Body = Start->splitBasicBlock(Start->getTerminator());
    BasicBlock *Inner = Body;
    SmallVector<PHINode *> Counters;
    for (const auto [Lane, Count, Tag] : zip(Lanes[0], Counts, Tags)) {
      BasicBlock *Exit = Last->splitBasicBlock(Last->getTerminator());
      BasicBlock *Header =
          BasicBlock::Create(B.getContext(), "", &F.Code, Inner);
      BasicBlock *Preheader =
          BasicBlock::Create(B.getContext(), "", &F.Code, Header);
      BranchInst::Create(Header, Preheader);
      B.SetInsertPoint(Header);
      B.SetCurrentDebugLocation(
          Lane->L->getHeader()->getTerminator()->getDebugLoc());
      PHINode *Counter = Counters.emplace_back(B.CreatePHI(B.getInt64Ty(), 2));
      for (const StringRef Mark : {CounterMetadata, HoistedMetadata})
        Counter->setMetadata(Mark, MDNode::get(B.getContext(), {}));
      if (Tag)
        B.Insert(Tag);
      B.CreateCondBr(B.CreateICmpSLT(Counter, Count), Inner, Exit);
      B.SetInsertPoint(Last->getTerminator());
      Counter->addIncoming(B.getInt64(0), Preheader);
      Counter->addIncoming(B.CreateNSWAdd(Counter, B.getInt64(1)), Last);
      Last->getTerminator()->setSuccessor(0, Header);
      Inner = Preheader;
      Last = Exit;
    }
    Start->getTerminator()->setSuccessor(0, Inner);
    return Counters;
  }

  static void runOnce(const LoopFrame &Loop, PHINode &Counter) {
    replaceAndErase(Loop.Counter, &Counter);
    for (PHINode &Phi : make_early_inc_range(Loop.Header->phis()))
      replaceAndErase(&Phi, Phi.getIncomingValue(
                                Phi.getIncomingBlock(0) == Loop.Latch ? 1 : 0));
    Loop.dropTest();
    Loop.Exit->replacePhiUsesWith(Loop.Header, Loop.Latch);
    Loop.Latch->getTerminator()->replaceSuccessorWith(Loop.Header, Loop.Exit);
    Loop.Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  }

  Facts &F;
  const LoopNode *Scope;
  ArrayRef<const BandPlan *> Bands;
  /// For each band, the loops that the new ones replace, fastest first.
  SmallVector<Nest> Lanes;
  /// The stretch lies after `Start` and before `End`.
  BasicBlock *Start = nullptr;
  BasicBlock *End = nullptr;
  BlockSet Stretch;
  /// Where an iteration of the new loops starts.
  BasicBlock *Body = nullptr;
  std::vector<std::pair<Value *, Columns::Column>> Cut;
  std::vector<Value *> Conditions;
};

/// Inside a gang's iteration, lanes that take only the fastest loops are as
/// many as before. Elsewhere all the loops must go, or gangs would be lost.
bool hoistIn(const TransformInput &In, const LoopNode *Scope,
             SmallVector<const BandPlan *> Bands) {
  // A worker loop runs in order afterwards, so it must not be the main one.
  SmallVector<const BandPlan *> Workers = Bands;
  erase_if(Workers, [](auto *Band) { return Band->Over != WorkerLevel; });
  erase_if(Bands, [](auto *Band) { return Band->Over == WorkerLevel; });
  const auto IsInWorkerLoop = [&](const BandPlan *Band) {
    return any_of(Workers, [&](const BandPlan *Outer) {
      return Outer->Loops[0]->L->contains(Band->Loops[0]->L);
    });
  };
  if (all_of(Bands, IsInWorkerLoop) ||
      (Bands.size() == 1 && Bands[0]->Loops[0]->Parent == Scope))
    return false;
  size_t Fewest = SIZE_MAX;
  size_t Most = 0;
  for (const BandPlan *Band : Bands) {
    if ((Band->Over & VectorLevel) == 0 ||
        (Band->Over & GangLevel) != (Bands[0]->Over & GangLevel) ||
        any_of(Band->Loops, [](auto *Node) { return Node->wasHoisted(); }))
      return false;
    Fewest = std::min(Fewest, Band->Loops.size());
    Most = std::max(Most, Band->Loops.size());
  }
  const LoopNode &Fastest = *Bands[0]->Loops[Bands[0]->Order[0]];
  const bool IsShort =
      Fastest.constantCount().value_or(abi::WarpSize) < abi::WarpSize;
  for (size_t Depth = Fewest; Depth >= (Scope && !IsShort ? 1 : Most); --Depth)
    if (Hoister Try(In.F, Scope, Bands, Depth); Try.isLegal()) {
      Try.apply(In);
      return true;
    }
  return false;
}

} // namespace

bool hoistVectorLoops(const TransformInput &In) {
  const Facts &F = In.F;
  if (!F.Optimistic || !F.R.allows("interchange") || F.R.IsJoint)
    return false;
  const auto BandsIn = [&](const LoopNode *Around) {
    SmallVector<const BandPlan *> Found;
    for (const BandPlan &Band : In.P.Bands)
      if (!Around ||
          (Around != Band.Loops[0] && Around->L->contains(Band.Loops[0]->L)))
        Found.push_back(&Band);
    return Found;
  };
  for (const BandPlan &Band : In.P.Bands)
    if (hoistIn(In, Band.Loops.back(), BandsIn(Band.Loops.back())))
      return true;
  if (!F.R.is(DirectiveKind::Kernels))
    return hoistIn(In, nullptr, BandsIn(nullptr));
  // Each iteration of such a loop would launch its kernels again.
  return any_of(F.Tree.Roots, [&](const LoopNode *Root) {
    return !In.P.bandOf(*Root) && hoistIn(In, nullptr, BandsIn(Root));
  });
}

} // namespace gangway
