#include "analysis/Guards.h"

#include "region/IRUtils.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {
namespace {

class GuardFinder {
public:
  explicit GuardFinder(Facts &F) : F(F) {}

  Guards run(Instruction &I) {
    const DominatorTree &Dominators = F.Tree.Dominators;
    SmallVector<BasicBlock *> Way;
    for (const DomTreeNode *Node = Dominators.getNode(I.getParent()); Node;
         Node = Node->getIDom())
      Way.push_back(Node->getBlock());
    for (const auto [From, To] : zip(reverse(Way), drop_begin(reverse(Way))))
      addStep(*From, *To);
    return std::move(Found);
  }

private:
  /// `i < length[j]`
  bool boundsAnIndex(Value *Condition) {
    const auto *Compare = dyn_cast<ICmpInst>(Condition);
    return Compare && Compare->isRelational() &&
           any_of(Compare->operands(), [&](Value *Side) {
             if (!Side->getType()->isIntegerTy())
               return false;
             const Polynomial Index = F.Model.of(Side).Value;
             return any_of(Index.symbols(), [&](Symbol S) {
               return F.Model.loopOf(S) &&
                      std::abs(Index.coefficient(S).asConstant().value_or(0)) ==
                          1;
             });
           });
  }

  void doubt(Value *Condition) {
    Found.Doubts =
        std::max(Found.Doubts, boundsAnIndex(Condition) ? Guards::Doubt::Indices
                                                        : doubtOf(Condition));
  }

  /// The branches from `From` on, if one can avoid `To` in this iteration.
  [[nodiscard]] SmallVector<Instruction *> waysAround(BasicBlock &From,
                                                      BasicBlock &To) const {
    SmallVector<Instruction *> Branches;
    bool Avoids = false;
    SmallSetVector<BasicBlock *, 8> Seen;
    Seen.insert(&From);
    for (size_t Next = 0; Next < Seen.size(); ++Next) {
      Instruction *Branch = Seen[Next]->getTerminator();
      Avoids |= isa<ReturnInst>(Branch);
      if (Branch->getNumSuccessors() > 1 && !isCountedHeader(*Seen[Next]))
        Branches.push_back(Branch);
      for (BasicBlock *Successor : successors(Branch)) {
        const Loop *L = F.Tree.Loops.getLoopFor(Successor);
        if (Successor == &To)
          continue;
        if (L && L->getHeader() == Successor && L->contains(&To))
          Avoids = true;
        else
          Seen.insert(Successor);
      }
    }
    return Avoids ? Branches : SmallVector<Instruction *>();
  }

  [[nodiscard]] bool isCountedHeader(const BasicBlock &Block) const {
    const LoopNode *Node = F.Tree.nodeOf(F.Tree.Loops.getLoopFor(&Block));
    return Node && Node->Counter && Node->L->getHeader() == &Block;
  }

  void addStep(BasicBlock &From, BasicBlock &To) {
    if (To.getSinglePredecessor() == &From && isCountedHeader(From))
      return;
    auto *Branch = dyn_cast<BranchInst>(From.getTerminator());
    const Loop *Around = F.Tree.Loops.getLoopFor(&From);
    // A loop's exit is certain only if no other exit leads elsewhere.
    if (To.getSinglePredecessor() != &From || !Branch ||
        (Around && !Around->contains(&To))) {
      for (const Instruction *Other : waysAround(From, To))
        doubt(Other->getOperand(0));
      return;
    }
    if (Branch->isUnconditional())
      return;
    const bool Holds = Branch->getSuccessor(0) == &To;
    // An assertion does not keep a run from coming here.
    if (!isDeadEnd(Branch->getSuccessor(Holds ? 1 : 0)))
      add(Branch->getCondition(), Holds);
  }

  void add(Value *Condition, bool Holds) {
    Value *X = nullptr;
    Value *Y = nullptr;
    if (F.R.isLaunchValue(Condition)) {
      Found.AtLaunch.emplace_back(Condition, Holds);
    } else if (Holds ? match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))
                     : match(Condition, m_LogicalOr(m_Value(X), m_Value(Y)))) {
      add(X, Holds);
      add(Y, Holds);
    } else if (match(Condition, m_Not(m_Value(X)))) {
      add(X, !Holds);
    } else if (!addComparison(dyn_cast<ICmpInst>(Condition), Holds)) {
      doubt(Condition);
    }
  }

  /// One side of a comparison as the number that is compared, which then lies
  /// within `FarLimit`.
  std::optional<Affine> sideOf(Value *Side, bool Signed) {
    constexpr unsigned WholeBits = 64;
    constexpr int64_t Near = AffineModel::FarLimit / 2;
    /// A steeper side is a hash, and wraps between the ends that are tested.
    constexpr int64_t Steepest = 1 << 20;
    const unsigned Bits = Side->getType()->getIntegerBitWidth();
    if (Bits > WholeBits)
      return std::nullopt;
    Affine Found = F.Model.of(Side, Signed);
    const bool IsWide =
        Bits > WholeBits / 2 &&
        (!Signed || ComputeMaxSignificantBits(Side, F.Code.getDataLayout()) >
                        (WholeBits / 2) + 1);
    if (F.R.isLaunchValue(Side) && (IsWide || !Found.NoWrap.empty()))
      return Affine{F.Model.limitOf(Side, Signed), {}};
    for (const auto &[Product, Factor] : Found.Value.terms())
      for (const Symbol S : Product)
        if (F.Model.loopOf(S) ? Factor > Steepest || Factor < -Steepest
                              : !F.Model.isLaunchValue(Polynomial({S}, 1)))
          return std::nullopt;
    if (IsWide) {
      Found.NoWrap.push_back(Found.Value + (Signed ? Near : 0));
      Found.NoWrap.push_back(Polynomial(Near) - Found.Value);
    }
    return Found;
  }

  bool addComparison(ICmpInst *Compare, bool Holds) {
    if (!Compare || !Compare->getOperand(0)->getType()->isIntegerTy())
      return false;
    const CmpInst::Predicate Order =
        Holds ? Compare->getPredicate() : Compare->getInversePredicate();
    const bool Signed = !CmpInst::isUnsigned(Order);
    std::optional<Affine> Left = sideOf(Compare->getOperand(0), Signed);
    const std::optional<Affine> Right = sideOf(Compare->getOperand(1), Signed);
    if (!Left || !Right)
      return false;
    const Polynomial Gap = Left->Value - Right->Value;
    append_range(Left->NoWrap, Right->NoWrap);
    const auto Add = [&](const Polynomial &Value, bool NotZero) {
      Found.OnCounters.push_back({Value, NotZero, Left->NoWrap});
    };
    if (Order == CmpInst::ICMP_NE)
      Add(Gap, true);
    const int64_t Strict = CmpInst::isStrictPredicate(Order) ? 1 : 0;
    const bool Equal = Order == CmpInst::ICMP_EQ;
    if (Equal || ICmpInst::isGT(Order) || ICmpInst::isGE(Order))
      Add(Gap - Strict, false);
    if (Equal || ICmpInst::isLT(Order) || ICmpInst::isLE(Order))
      Add(Gap * -1 - Strict, false);
    return true;
  }

  Facts &F;
  Guards Found;
};

} // namespace

Guards::Doubt doubtOf(Value *V) {
  const bool OnIndices = isExpressionOf(V, [](Value *Leaf) {
    const auto *Phi = dyn_cast<PHINode>(Leaf);
    return inputNumber(Leaf) || (Phi && Phi->hasMetadata(CounterMetadata));
  });
  return OnIndices ? Guards::Doubt::Indices : Guards::Doubt::Data;
}

Guards findGuards(Facts &F, Instruction &I) { return GuardFinder(F).run(I); }

} // namespace gangway
