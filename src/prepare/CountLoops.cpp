#include "prepare/CountLoops.h"

#include "analysis/LoopTree.h"
#include "prepare/Cleanup.h"
#include "prepare/TripCount.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {
namespace {

using Builder = IRBuilder<InstSimplifyFolder>;

struct Induction {
  PHINode *Phi = nullptr;
  /// An integer that is added or subtracted, or a GEP that advances a pointer.
  Value *Step = nullptr;
  bool Subtracts = false;
  bool NoSignedWrap = false;
  bool NoUnsignedWrap = false;
  /// The step in 64 bits, if the loop's test says which way it goes.
  Value *Advance = nullptr;
};

/// `Index Order Bound`, while the loop goes on.
struct Test {
  Induction *Index = nullptr;
  /// The index as it is compared, perhaps widened.
  Value *Compared = nullptr;
  CmpInst::Predicate Order = CmpInst::BAD_ICMP_PREDICATE;
  Value *Bound = nullptr;
};

class LoopCounter {
public:
  LoopCounter(const Region &R, const LoopNode &Node, const Accesses &Memory,
              std::vector<Value *> *Conditions,
              SmallVectorImpl<Instruction *> &Obsolete)
      : R(R), L(*Node.L), Header(*L.getHeader()), Memory(Memory),
        Conditions(Conditions), Trusted(Node.DeclaredIndependent),
        Obsolete(Obsolete),
        B(Header.getContext(), InstSimplifyFolder(Header.getDataLayout())) {}

  void run() {
    Exit = normalExitOf(L);
    if (!Exit || !Exit->getSinglePredecessor())
      return;
    FoldSingleEntryPHINodes(Exit);
    Inductions.reserve(range_size(Header.phis()));
    for (PHINode &Phi : Header.phis())
      if (const std::optional<Induction> Found = matchInduction(Phi))
        Inductions.push_back(*Found);
    std::optional<Test> Found = matchTest();
    if (!Found || !headerOnlyTests())
      return;
    B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
    if (Value *Count = emitCount(*Found))
      rewrite(*Found, Count);
  }

private:
  [[nodiscard]] Value *firstValue(const PHINode &Phi) const {
    return Phi.getIncomingValueForBlock(L.getLoopPreheader());
  }

  /// A directive promises that the trip count is known when the loop starts.
  bool isInvariant(Value *V, bool Promised) const {
    return isExpressionOf(V, [&](Value *Leaf) {
      if (L.isLoopInvariant(Leaf))
        return true;
      auto *I = cast<Instruction>(Leaf);
      const bool RunsFirst = I->getParent() == &Header;
      if (isa<PHINode>(I))
        return Promised && RunsFirst &&
               none_of(Inductions,
                       [&](const Induction &X) { return X.Phi == I; });
      const auto *Load = dyn_cast<LoadInst>(I);
      const bool Repeats =
          Load ? Load->isSimple() && (RunsFirst || Promised) &&
                     (Promised || !Memory.mayWrite(I->getOperand(0), &L))
               : isa<CallInst>(I) && RunsFirst &&
                     (Promised || !I->mayReadOrWriteMemory());
      return Repeats && all_of(I->operands(), [&](Value *Operand) {
               return isInvariant(Operand, Promised);
             });
    });
  }

  Value *beforeLoop(Value *V) {
    return cloneExpression(B, V, [&](Value *Leaf) -> Value * {
      if (L.isLoopInvariant(Leaf))
        return Leaf;
      const auto *Phi = dyn_cast<PHINode>(Leaf);
      return Phi ? firstValue(*Phi) : nullptr;
    });
  }

  std::optional<Induction> matchInduction(PHINode &Phi) const {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    Induction Found{&Phi};
    if (auto *Advance = dyn_cast<GetElementPtrInst>(Next)) {
      Found.Step = Advance;
      return Advance->getPointerOperand() == &Phi &&
                     all_of(Advance->indices(),
                            [&](Value *V) { return isInvariant(V, false); })
                 ? std::optional(Found)
                 : std::nullopt;
    }
    if (!Phi.getType()->isIntegerTy() ||
        Phi.getType()->getIntegerBitWidth() > 64)
      return std::nullopt;
    // C does the arithmetic of a narrow index in a wider type.
    Value *Wide = nullptr;
    const bool Narrowed = match(Next, m_Trunc(m_Value(Wide)));
    auto *Sum = dyn_cast<BinaryOperator>(Narrowed ? Wide : Next);
    const auto Index = m_ZExtOrSExtOrSelf(m_Specific(&Phi));
    Found.Subtracts = Sum && match(Sum, m_Sub(Index, m_Value(Found.Step)));
    if (!Sum ||
        (!Found.Subtracts &&
         !match(Sum, m_c_Add(Index, m_Value(Found.Step)))) ||
        !isInvariant(Found.Step, false))
      return std::nullopt;
    Found.NoSignedWrap = !Narrowed && Sum->hasNoSignedWrap();
    return Found;
  }

  std::optional<Test> matchTest() {
    auto *Branch = dyn_cast<BranchInst>(Header.getTerminator());
    if (!Branch)
      return std::nullopt;
    Value *Condition = Branch->getCondition();
    bool GoesOn = L.contains(Branch->getSuccessor(0));
    for (Value *Inner = nullptr; match(Condition, m_Not(m_Value(Inner)));
         Condition = Inner)
      GoesOn = !GoesOn;
    const auto *Compare = dyn_cast<ICmpInst>(Condition);
    if (!Compare)
      return std::nullopt;
    const CmpInst::Predicate Order =
        GoesOn ? Compare->getPredicate() : Compare->getInversePredicate();
    for (Induction &Index : Inductions)
      for (const unsigned Side : {0, 1})
        if (match(Compare->getOperand(Side),
                  m_ZExtOrSExtOrSelf(m_Specific(Index.Phi))) &&
            isInvariant(Compare->getOperand(1 - Side), Trusted))
          return Test{&Index, Compare->getOperand(Side),
                      Side ? CmpInst::getSwappedPredicate(Order) : Order,
                      Compare->getOperand(1 - Side)};
    return std::nullopt;
  }

  /// The header runs once more than the body, which must make no difference.
  [[nodiscard]] bool headerOnlyTests() const {
    return all_of(Header, [&](Instruction &I) {
      const auto *Call = dyn_cast<CallInst>(&I);
      const auto *Store = dyn_cast<StoreInst>(&I);
      const bool Harmless =
          !I.mayWriteToMemory() || I.isLifetimeStartOrEnd() ||
          (Call && (Trusted || Call->onlyAccessesInaccessibleMemory())) ||
          (Store && isa<UndefValue>(Store->getValueOperand()));
      const bool UsedAfter =
          any_of(I.uses(), [&](const Use &U) { return isUseAfter(U, L); });
      return Harmless && (!UsedAfter || isExpressionOf(&I, [&](Value *V) {
               return L.isLoopInvariant(V) || isa<PHINode>(V);
             }));
    });
  }

  Value *emitStep(const Induction &Index) {
    if (Index.Advance)
      return Index.Advance;
    if (!Index.Phi->getType()->isPointerTy()) {
      Value *Step = B.CreateSExtOrTrunc(
          B.CreateSExtOrTrunc(beforeLoop(Index.Step), Index.Phi->getType()),
          B.getInt64Ty());
      return Index.Subtracts ? B.CreateNeg(Step) : Step;
    }
    auto *Advance = cast<Instruction>(Index.Step)->clone();
    for (Use &Operand : Advance->operands())
      Operand.set(beforeLoop(Operand));
    return emitGEPOffset(&B, Header.getDataLayout(), B.Insert(Advance));
  }

  Value *emitCount(const Test &T) {
    Value *Step = emitStep(*T.Index);
    const auto *FixedStep = dyn_cast<ConstantInt>(Step);
    const bool Unequal = T.Order == CmpInst::ICMP_NE;
    const bool Falls = Unequal
                           ? FixedStep && FixedStep->isNegative()
                           : ICmpInst::isGT(T.Order) || ICmpInst::isGE(T.Order);
    if (T.Order == CmpInst::ICMP_EQ || (Unequal && !FixedStep) ||
        (FixedStep &&
         (FixedStep->isZero() || FixedStep->isNegative() != Falls)))
      return nullptr;

    const bool Signed =
        Unequal ? T.Index->NoSignedWrap : CmpInst::isSigned(T.Order);
    Type *IndexType = T.Index->Phi->getType();
    const bool Overflows =
        !IndexType->isPointerTy() && !(Signed && T.Index->NoSignedWrap);
    Value *Stride = Falls ? B.CreateNeg(Step) : Step;
    if (Overflows && Trusted) {
      Stride = B.CreateZExt(B.CreateTrunc(Stride, IndexType), B.getInt64Ty());
      T.Index->Advance = Falls ? B.CreateNeg(Stride) : Stride;
    }
    const IndexPath Path{
        T.Order, beforeLoop(T.Compared), beforeLoop(T.Bound), Stride, Falls,
        Signed};
    Value *Count = emitTripCount(B, Path, IndexType);
    // With such a step, an index that passes its bound by wrapping always will.
    const bool EndsOrNever =
        FixedStep && FixedStep->getValue().abs().isPowerOf2();
    if (Overflows && !Trusted && !EndsOrNever &&
        (Unequal || !require(emitStaysInType(T, Path, Count))))
      return nullptr;

    // An index that reaches its bound in order has not wrapped.
    if (!Unequal && !T.Index->NoSignedWrap)
      (Signed && !isa<ZExtInst>(T.Compared) ? T.Index->NoSignedWrap
                                            : T.Index->NoUnsignedWrap) =
          !isa<SExtInst>(T.Compared) || Signed;
    return Count;
  }

  /// Whether the index moves the right way, and ends within its type.
  Value *emitStaysInType(const Test &T, const IndexPath &Path, Value *Count) {
    Value *Moves = B.CreateICmpSGT(Path.Stride, B.getInt64(0));
    if (T.Index->NoSignedWrap)
      return Moves;
    Type *Wide = B.getInt128Ty();
    const unsigned Bits = T.Index->Phi->getType()->getIntegerBitWidth();
    const bool IsSigned = isa<SExtInst>(T.Compared) ||
                          (Path.Signed && !isa<ZExtInst>(T.Compared));
    const auto Limit = [&](const APInt &OfSigned, const APInt &OfUnsigned) {
      return B.CreateIntCast(B.getInt(IsSigned ? OfSigned : OfUnsigned), Wide,
                             IsSigned);
    };
    Value *Stride = B.CreateSExt(Path.Stride, Wide);
    const auto Widen = [&](Value *V) {
      return B.CreateIntCast(V, Wide, Path.Signed);
    };
    const auto Strict = CmpInst::isStrictPredicate(Path.Order) ? 1 : 0;
    // A rising loop's start is often an outer index, which the host lacks.
    Value *Fits =
        Path.Falls
            ? B.CreateICmpSGE(
                  B.CreateSub(Widen(Path.Start),
                              B.CreateMul(B.CreateSExt(Count, Wide), Stride)),
                  Limit(APInt::getSignedMinValue(Bits), APInt::getZero(Bits)))
            : B.CreateICmpSLE(
                  B.CreateSub(B.CreateAdd(Widen(Path.Bound), Stride),
                              ConstantInt::get(Wide, Strict)),
                  Limit(APInt::getSignedMaxValue(Bits),
                        APInt::getMaxValue(Bits)));
    return B.CreateAnd(Moves, Fits);
  }

  /// Whether it is true, or the launch will test it.
  bool require(Value *Condition) {
    if (const auto *Known = dyn_cast<ConstantInt>(Condition))
      return Known->isOne();
    if (!Conditions || !R.isLaunchValue(Condition))
      return false;
    IRBuilder<> Host(R.HostPoint);
    Conditions->push_back(R.emitOnHost(Host, Condition));
    return true;
  }

  /// A counter that is only added to is a reduction, and stays one.
  [[nodiscard]] bool isRead(const Induction &Index) const {
    const CarriedScalar Scalar = classifyScalar(*Index.Phi, L, false);
    return Scalar.Role != ScalarRole::Reduction;
  }

  void replaceIndex(const Induction &Index, Value *Counter, Value *Last) {
    B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
    Type *T = Index.Phi->getType();
    Value *Step = emitStep(Index);
    Value *Start = firstValue(*Index.Phi);
    if (!T->isPointerTy())
      Start = B.CreateIntCast(Start, B.getInt64Ty(), !Index.NoUnsignedWrap);
    const bool Exact = T->isPointerTy() || T->getIntegerBitWidth() < 64
                           ? Index.NoSignedWrap || Index.NoUnsignedWrap
                           : Index.NoSignedWrap;
    const auto ValueAt = [&](Value *K, bool Fits) {
      Value *Moved = B.CreateMul(K, Step, "", false, Exact);
      if (T->isPointerTy())
        return B.CreatePtrAdd(Start, Moved);
      return B.CreateTrunc(B.CreateAdd(Start, Moved, "", false, Exact), T,
                           Index.Phi->getName(), Fits && Index.NoUnsignedWrap,
                           Fits && Index.NoSignedWrap);
    };
    // The step that ends a parallel loop may wrap.
    B.SetInsertPoint(AfterLast);
    Index.Phi->replaceUsesWithIf(
        ValueAt(Last, !Index.Advance),
        [&](const Use &U) { return isUseAfter(U, L); });
    B.SetInsertPoint(Header.getFirstInsertionPt());
    Index.Phi->replaceAllUsesWith(ValueAt(Counter, true));
  }

  void recomputeAfterLoop() {
    B.SetInsertPoint(AfterLast);
    for (Instruction &I : make_range(Header.getFirstNonPHIIt(), Header.end())) {
      const auto After = [&](const Use &U) { return isUseAfter(U, L); };
      if (any_of(I.uses(), After))
        I.replaceUsesWithIf(cloneExpression(B, &I,
                                            [&](Value *V) {
                                              return L.isLoopInvariant(V) ||
                                                             isa<PHINode>(V)
                                                         ? V
                                                         : nullptr;
                                            }),
                            After);
    }
  }

  void rewrite(const Test &T, Value *Count) {
    Value *Last = emitMax(B, Count, B.getInt64(0));
    AfterLast = &Exit->front();
    recomputeAfterLoop();
    AfterLast = &Exit->front();
    SmallVector<Induction> Replaced;
    for (const Induction &Index : Inductions)
      if (&Index == T.Index || isRead(Index))
        Replaced.push_back(Index);

    IRBuilder<> Plain(&Header, Header.begin());
    PHINode *Counter = Plain.CreatePHI(B.getInt64Ty(), 2, "k");
    Counter->setMetadata(CounterMetadata, MDNode::get(B.getContext(), {}));
    Counter->addIncoming(B.getInt64(0), L.getLoopPreheader());
    Plain.SetInsertPoint(L.getLoopLatch()->getTerminator());
    Counter->addIncoming(Plain.CreateNSWAdd(Counter, B.getInt64(1)),
                         L.getLoopLatch());
    for (const Induction &Index : Replaced)
      replaceIndex(Index, Counter, Last);

    auto *Branch = cast<BranchInst>(Header.getTerminator());
    if (Branch->getSuccessor(0) == Exit)
      Branch->swapSuccessors();
    Plain.SetInsertPoint(Branch);
    Branch->setCondition(Plain.CreateICmpSLT(Counter, Count));
    for (Instruction &I : Header)
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->getType()->isVoidTy() &&
          !Call->onlyAccessesInaccessibleMemory())
        Obsolete.push_back(Call);
  }

  const Region &R;
  const Loop &L;
  BasicBlock &Header;
  const Accesses &Memory;
  std::vector<Value *> *Conditions;
  bool Trusted;
  SmallVectorImpl<Instruction *> &Obsolete;
  Builder B;
  BasicBlock *Exit = nullptr;
  Instruction *AfterLast = nullptr;
  std::vector<Induction> Inductions;
};

/// Flang counts a `do concurrent` in 64 bits, and narrows that to the index's
/// kind. A conforming program's index fits it.
void trustNarrowedIndices(const LoopNode &Node) {
  for (PHINode &Phi : Node.L->getHeader()->phis())
    for (User *U : Phi.users())
      if (auto *Index = dyn_cast<TruncInst>(U);
          Index && Phi.getType()->isIntegerTy(64) && Node.L->contains(Index) &&
          any_of(Phi.incoming_values(), [&](Value *Next) {
            return match(Next, m_NSWAdd(m_Specific(&Phi), m_ConstantInt()));
          }))
        Index->setHasNoSignedWrap(true);
}

} // namespace

void countLoops(const Region &R, Function &Code, bool Disjoint,
                std::vector<Value *> *Conditions) {
  SmallVector<Instruction *> BoundCalls;
  {
    const LoopTree Tree(R, Code);
    const Accesses Memory(R, Code, Disjoint);
    if (!R.isRoutine() && R.Construct.D->Fortran)
      for_each(Tree.Nodes, trustNarrowedIndices);
    // Inner loops first, so that what they count up is an index of the outer.
    for (const LoopNode &Node : reverse(Tree.Nodes))
      LoopCounter(R, Node, Memory, Conditions, BoundCalls).run();
  }
  const SmallVector<WeakVH> Calls(BoundCalls.begin(), BoundCalls.end());
  removeDeadCode(Code);
  for (const WeakVH &Call : Calls)
    if (Call && Call->use_empty())
      cast<Instruction>(Call)->eraseFromParent();
}

} // namespace gangway
