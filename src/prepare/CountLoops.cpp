#include "prepare/CountLoops.h"

#include "analysis/LoopTree.h"
#include "prepare/Cleanup.h"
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

/// The value of a sum whose unknown terms cancel, as in the count of `k, k +
/// 1`.
std::optional<int64_t> constantSum(Value *Sum) {
  constexpr size_t MostTerms = 32;
  SmallVector<std::pair<Value *, int>> Work{{Sum, 1}};
  SmallVector<std::pair<Value *, int>> Unknown;
  uint64_t Total = 0;
  for (size_t Next = 0; Next < Work.size() && Next < MostTerms; ++Next) {
    const auto [V, Sign] = Work[Next];
    const auto *Step = dyn_cast<OverflowingBinaryOperator>(V);
    const bool IsExact =
        Step && (Step->hasNoSignedWrap() || V->getType()->isIntegerTy(64));
    Value *X = nullptr;
    Value *Y = nullptr;
    if (const auto *Number = dyn_cast<ConstantInt>(V)) {
      Total += uint64_t(Number->getSExtValue()) * Sign;
    } else if (match(V, m_SExt(m_Value(X)))) {
      Work.emplace_back(X, Sign);
    } else if (IsExact && (match(V, m_Add(m_Value(X), m_Value(Y))) ||
                           match(V, m_Sub(m_Value(X), m_Value(Y))))) {
      Work.emplace_back(X, Sign);
      Work.emplace_back(Y, isa<AddOperator>(V) ? Sign : -Sign);
    } else if (auto *Opposite = find(Unknown, std::pair(V, -Sign));
               Opposite != Unknown.end()) {
      Unknown.erase(Opposite);
    } else {
      Unknown.emplace_back(V, Sign);
    }
  }
  return Unknown.empty() && Work.size() <= MostTerms
             ? std::optional<int64_t>(Total)
             : std::nullopt;
}

struct Induction {
  PHINode *Phi = nullptr;
  /// An integer that is added or subtracted, or a GEP that advances a pointer.
  Value *Step = nullptr;
  bool Subtracts = false;
  bool NoSignedWrap = false;
  bool NoUnsignedWrap = false;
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
  LoopCounter(const LoopNode &Node, const Accesses &Memory,
              SmallVectorImpl<Instruction *> &Obsolete)
      : L(*Node.L), Header(*L.getHeader()), Memory(Memory),
        Trusted(Node.DeclaredIndependent), Obsolete(Obsolete),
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

    Value *Start = beforeLoop(T.Compared);
    Value *Bound = beforeLoop(T.Bound);
    const bool Signed =
        Unequal ? T.Index->NoSignedWrap : CmpInst::isSigned(T.Order);
    const bool IsPointer = Start->getType()->isPointerTy();
    Type *I64 = B.getInt64Ty();
    const auto Widen = [&](Value *V) {
      return IsPointer ? B.CreatePtrToInt(V, I64)
                       : B.CreateIntCast(V, I64, Signed);
    };
    Value *From = Falls ? Bound : Start;
    Value *To = Falls ? Start : Bound;
    // Under `!=` the index may wrap, in its own type.
    Value *Span = Unequal && !Signed && !IsPointer
                      ? Widen(B.CreateTrunc(B.CreateSub(To, From),
                                            T.Index->Phi->getType()))
                      : B.CreateSub(Widen(To), Widen(From));
    if (CmpInst::isNonStrictPredicate(T.Order))
      Span = B.CreateAdd(Span, B.getInt64(1));
    Value *Stride = emitMax(B, Falls ? B.CreateNeg(Step) : Step, B.getInt64(1));
    Value *Count = B.CreateSDiv(
        B.CreateAdd(Span, B.CreateSub(Stride, B.getInt64(1))), Stride);
    // Above 2^63 the difference has the wrong sign.
    if (!Signed && !Unequal && Start->getType() == I64 &&
        !match(From, m_Zero()))
      Count = B.CreateSelect(B.CreateICmp(T.Order, Start, Bound), Count,
                             B.getInt64(0));

    if (const std::optional<int64_t> Fixed = constantSum(Count))
      Count = B.getInt64(*Fixed);

    // An index that reaches its bound in order has not wrapped.
    if (!Unequal && !T.Index->NoSignedWrap)
      (Signed && !isa<ZExtInst>(T.Compared) ? T.Index->NoSignedWrap
                                            : T.Index->NoUnsignedWrap) =
          !isa<SExtInst>(T.Compared) || Signed;
    return Count;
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
    const auto ValueAt = [&](Value *K) {
      Value *Moved = B.CreateMul(K, Step, "", false, Exact);
      if (T->isPointerTy())
        return B.CreatePtrAdd(Start, Moved);
      return B.CreateTrunc(B.CreateAdd(Start, Moved, "", false, Exact), T,
                           Index.Phi->getName(), Index.NoUnsignedWrap,
                           Index.NoSignedWrap);
    };
    B.SetInsertPoint(AfterLast);
    Index.Phi->replaceUsesWithIf(
        ValueAt(Last), [&](const Use &U) { return isUseAfter(U, L); });
    B.SetInsertPoint(Header.getFirstInsertionPt());
    Index.Phi->replaceAllUsesWith(ValueAt(Counter));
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

  const Loop &L;
  BasicBlock &Header;
  const Accesses &Memory;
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

void countLoops(const Region &R, Function &Code, bool Optimistic) {
  SmallVector<Instruction *> BoundCalls;
  {
    const LoopTree Tree(R, Code);
    const Accesses Memory(R, Code, Optimistic);
    if (!R.isRoutine() && R.Construct.D->Fortran)
      for_each(Tree.Nodes, trustNarrowedIndices);
    // Inner loops first, so that what they count up is an index of the outer.
    for (const LoopNode &Node : reverse(Tree.Nodes))
      LoopCounter(Node, Memory, BoundCalls).run();
  }
  const SmallVector<WeakVH> Calls(BoundCalls.begin(), BoundCalls.end());
  removeDeadCode(Code);
  for (const WeakVH &Call : Calls)
    if (Call && Call->use_empty())
      cast<Instruction>(Call)->eraseFromParent();
}

} // namespace gangway
