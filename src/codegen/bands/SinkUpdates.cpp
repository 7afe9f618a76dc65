#include "codegen/bands/SinkUpdates.h"

#include "plan/Strides.h"
#include "prepare/Cleanup.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {
namespace {

ICmpInst *testOf(const LoopNode &Node) {
  return cast<ICmpInst>(Node.L->getHeader()->getTerminator()->getOperand(0));
}

/// Whether it only counts, and no clause says more than `seq` or `independent`
/// and the levels.
bool isPlain(const LoopNode &Node) {
  const LoopDirective *D = Node.Directive;
  return Node.Counter && Node.Scalars.empty() && Node.L->getExitingBlock() &&
         hasSingleElement(Node.L->getHeader()->phis()) &&
         testOf(Node)->hasOneUse() &&
         (!D || (!D->Gangs && !D->Workers && !D->VectorLength &&
                 D->Tile.empty() && !Node.hasClause(ClauseKind::Collapse)));
}

/// Whether the code around the inner loop can be repeated inside it.
bool isTight(const LoopNode &Outer, const LoopNode &Inner) {
  const Loop &L = *Outer.L;
  const auto IsFixed = [&](Value *V) { return L.isLoopInvariant(V); };
  const auto Fits = [&](Instruction &I) {
    if (any_of(I.uses(), [&](const Use &U) {
          return !L.contains(cast<Instruction>(U.getUser()));
        }))
      return false;
    if (I.getParent() == Inner.L->getHeader())
      return I.isTerminator() || asCallTo(&I, placeholder::Loop) ||
             isExpressionOf(&I, [&](Value *V) {
               return IsFixed(V) || V == Inner.Counter;
             });
    if (Inner.L->contains(&I) || &I == Outer.Counter)
      return !isa<CallBase>(I) || I.isLifetimeStartOrEnd() ||
             cast<CallBase>(I).doesNotAccessMemory() ||
             asCallTo(&I, placeholder::Loop);
    if (I.isTerminator())
      return I.getNumSuccessors() == 1 || I.getParent() == L.getHeader();
    return isArithmetic(I) || asCallTo(&I, placeholder::Loop) ||
           (isa<LoadInst>(I) && cast<LoadInst>(I).isSimple());
  };
  return isExpressionOf(Inner.Count, IsFixed) &&
         all_of(L.blocks(),
                [&](BasicBlock *Block) { return all_of(*Block, Fits); });
}

/// Whether each inner iteration updates elements of its own, the same ones in
/// every outer iteration.
bool updatesInPlace(Facts &F, const LoopNode &Outer, const LoopNode &Inner) {
  const SmallVector<const Access *> All = F.Memory.in(*Outer.L);
  return any_of(All, std::mem_fn(&Access::Writes)) &&
         all_of(All, [&](const Access *A) {
           if (isLocal(A->Base) || A->At->isAtomic() || A->At->isVolatile())
             return false;
           return !A->Writes ||
                  (dependsOn(A->Pointer, Inner.Counter) &&
                   isExpressionOf(A->Pointer,
                                  [&](Value *V) {
                                    return Outer.L->isLoopInvariant(V) ||
                                           V == Inner.Counter;
                                  }) &&
                   all_of(All, [&](const Access *Other) {
                     return !F.Memory.mayOverlap(*A, *Other) ||
                            (A->Bytes == Other->Bytes &&
                             isSameExpression(A->Pointer, Other->Pointer));
                   }));
         });
}

/// Has each loop count what the other did.
void interchange(const LoopNode &Outer, const LoopNode &Inner) {
  const auto Copy = [&](Instruction *Before, Value *V, Value *Counter) {
    IRBuilder<> B(Before);
    return cloneExpression(B, V, [&](Value *Leaf) {
      if (Leaf == Outer.Counter)
        return Counter;
      return Outer.L->isLoopInvariant(Leaf) ? Leaf : nullptr;
    });
  };
  Value *InnerCount =
      Copy(Outer.L->getLoopPreheader()->getTerminator(), Inner.Count, nullptr);
  // The body may share the old step.
  IRBuilder<> Latch(Inner.L->getLoopLatch()->getTerminator());
  Value *Step = Latch.CreateNSWAdd(Inner.Counter, Latch.getInt64(1));
  Inner.Counter->setIncomingValueForBlock(Latch.GetInsertBlock(), Step);
  SmallVector<Use *> OfCounter;
  SmallVector<Use *> OfOuterCode;
  for (BasicBlock *Block : Inner.L->blocks())
    for (Instruction &I : *Block)
      for (Use &U : I.operands()) {
        const auto *From = dyn_cast<Instruction>(U);
        if (&I == Step || &I == testOf(Inner) || !From)
          continue;
        if (From == Inner.Counter)
          OfCounter.push_back(&U);
        else if (Outer.L->contains(From) && !Inner.L->contains(From))
          OfOuterCode.push_back(&U);
      }
  Instruction *Start = &*Inner.L->getHeader()
                             ->getTerminator()
                             ->getSuccessor(0)
                             ->getFirstInsertionPt();
  for (Use *U : OfOuterCode) {
    auto *By = cast<Instruction>(U->getUser());
    U->set(Copy(By->getParent() == Inner.L->getHeader() ? By : Start, *U,
                Inner.Counter));
  }
  for (Use *U : OfCounter)
    U->set(Outer.Counter);
  testOf(Inner)->setOperand(1, Outer.Count);
  testOf(Outer)->setOperand(1, InnerCount);
}

/// Its directive and its place in the source follow each loop.
void swapLabels(Facts &F, const LoopNode &Outer, const LoopNode &Inner) {
  for (CallBase *Tag : callsTo(F.Code, placeholder::Loop))
    if (Outer.L->contains(Tag))
      Tag->moveBefore(
          testOf(Inner.L->contains(Tag) ? Outer : Inner)->getIterator());
  Instruction *First = Outer.L->getHeader()->getTerminator();
  Instruction *Second = Inner.L->getHeader()->getTerminator();
  const DebugLoc Line = First->getDebugLoc();
  First->setDebugLoc(Second->getDebugLoc());
  Second->setDebugLoc(Line);
}

} // namespace

bool sinkUpdateLoops(Facts &F, Report &Out) {
  if (!F.Optimistic || !F.R.allows("interchange") ||
      F.R.is(DirectiveKind::Serial))
    return false;
  for (const LoopNode &Outer : F.Tree.Nodes) {
    if (!Outer.Blocker || Outer.DeclaredIndependent ||
        Outer.Children.size() != 1)
      continue;
    const LoopNode &Inner = *Outer.Children[0];
    if (Inner.Blocker || !Inner.Assumed.NonNegative.empty() ||
        Inner.hasClause(ClauseKind::Seq) || !Inner.Children.empty() ||
        Inner.constantCount().value_or(WarpLanes) < WarpLanes ||
        !isPlain(Outer) || !isPlain(Inner) || !isTight(Outer, Inner) ||
        !updatesInPlace(F, Outer, Inner))
      continue;
    Out.add(F.R.Function, Outer.Where.Line,
            "Loop interchanged with the loop at line " +
                Twine(Inner.Where.Line));
    swapLabels(F, Outer, Inner);
    interchange(Outer, Inner);
    removeDeadCode(F.Code);
    return true;
  }
  return false;
}

} // namespace gangway
