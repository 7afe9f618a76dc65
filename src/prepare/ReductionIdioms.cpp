#include "prepare/ReductionIdioms.h"

#include "analysis/LoopTree.h"
#include "prepare/Cleanup.h"
#include "prepare/NaNRules.h"
#include "region/IRUtils.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {
namespace {

/// Whether an independent loop hands `V` from iteration to iteration.
bool isCarried(Value *V, const LoopTree &Tree) {
  for (auto *Phi = dyn_cast<PHINode>(V);
       Phi && Tree.Loops.isLoopHeader(Phi->getParent());) {
    const LoopNode &Node =
        *Tree.nodeOf(Tree.Loops.getLoopFor(Phi->getParent()));
    BasicBlock *Before = Node.L->getLoopPredecessor();
    if (Node.DeclaredIndependent || !Before)
      return Node.DeclaredIndependent;
    Phi = dyn_cast<PHINode>(Phi->getIncomingValueForBlock(Before));
  }
  return false;
}

bool flowsInto(Value *From, const Value *To) {
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(From);
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    for (User *U : Seen[Next]->users())
      if (isa<PHINode, ZExtInst>(U))
        Seen.insert(U);
  return Seen.contains(const_cast<Value *>(To));
}

/// Whether all ways from `Start` come to `End` and change nothing.
bool onlyComputes(BasicBlock *Start, const BasicBlock *End) {
  SmallSetVector<BasicBlock *, 8> Seen;
  Seen.insert(Start);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    if (succ_empty(Seen[Next]) || any_of(*Seen[Next], [](const Instruction &I) {
          const auto *Builtin = dyn_cast<IntrinsicInst>(&I);
          return I.mayHaveSideEffects() &&
                 !(Builtin && Builtin->isAssumeLikeIntrinsic());
        }))
      return false;
    for (BasicBlock *Successor : successors(Seen[Next]))
      if (Successor != End)
        Seen.insert(Successor);
  }
  return true;
}

void removeShortCircuit(BranchInst &Branch, Value *Running,
                        const DominatorTree &Dominators) {
  Value *Truth = Branch.getCondition();
  for (const bool IsOr : {true, false}) {
    BasicBlock *Join = Branch.getSuccessor(IsOr ? 0 : 1);
    auto *Result = dyn_cast<PHINode>(&Join->front());
    IRBuilder<> B(Join, Join->getFirstInsertionPt());
    // In `x || any || y`, the first test leads to the join as well.
    if (!Result || !hasSingleElement(Join->phis()) ||
        !Dominators.dominates(&Branch, Join) ||
        Result->getIncomingValueForBlock(Branch.getParent()) !=
            B.getInt1(IsOr) ||
        !flowsInto(Result, Running) ||
        !onlyComputes(Branch.getSuccessor(IsOr ? 1 : 0), Join))
      continue;
    Value *Both = IsOr ? B.CreateLogicalOr(Truth, Result)
                       : B.CreateLogicalAnd(Truth, Result);
    Result->replaceUsesWithIf(
        Both, [&](const Use &U) { return U.getUser() != Both; });
    Branch.setCondition(B.getInt1(!IsOr));
    return;
  }
}

/// `std::max` picks one of two addresses that it has just read.
Value *selectValues(LoadInst &Load) {
  auto *Select = dyn_cast<SelectInst>(Load.getPointerOperand());
  if (!Select || !Load.isSimple())
    return nullptr;
  const auto Earlier = [&](const Value *Address) -> Value * {
    for (Instruction *I = Load.getPrevNode(); I; I = I->getPrevNode()) {
      if (auto *Other = dyn_cast<LoadInst>(I);
          Other && Other->getPointerOperand() == Address &&
          Other->getType() == Load.getType())
        return Other;
      if (I->mayWriteToMemory() && !I->isLifetimeStartOrEnd())
        break;
    }
    return nullptr;
  };
  Value *IfTrue = Earlier(Select->getTrueValue());
  Value *IfFalse = Earlier(Select->getFalseValue());
  return IfTrue && IfFalse ? IRBuilder<>(&Load).CreateSelect(
                                 Select->getCondition(), IfTrue, IfFalse)
                           : nullptr;
}

/// C compares and picks narrow integers as `int`s.
Value *narrow(Instruction &I) {
  IRBuilder<> B(&I);
  Value *X = nullptr;
  Value *Y = nullptr;
  Value *Test = nullptr;
  if (match(&I, m_Trunc(m_Select(m_Value(Test), m_ZExtOrSExt(m_Value(X)),
                                 m_ZExtOrSExt(m_Value(Y))))) &&
      X->getType() == I.getType() && Y->getType() == I.getType())
    return B.CreateSelect(Test, X, Y);
  CmpPredicate Order;
  const bool Unsigned =
      match(&I, m_ICmp(Order, m_ZExt(m_Value(X)), m_ZExt(m_Value(Y))));
  if ((!Unsigned &&
       !match(&I, m_ICmp(Order, m_SExt(m_Value(X)), m_SExt(m_Value(Y))))) ||
      X->getType() != Y->getType())
    return nullptr;
  return B.CreateICmp(Unsigned ? ICmpInst::getUnsignedPredicate(Order)
                               : CmpInst::Predicate(Order),
                      X, Y);
}

/// `if (x > m) m = x` with a `float m` and a `double x`. Rounding keeps order.
Value *roundFirst(SelectInst &Select) {
  auto *Test = dyn_cast<FCmpInst>(Select.getCondition());
  for (const unsigned Arm : {1, 2})
    for (const unsigned Side : {0, 1}) {
      Value *Running = Select.getOperand(Arm);
      Value *New = Select.getOperand(3 - Arm);
      if (Test && !Test->isEquality() &&
          match(Test->getOperand(Side), m_FPExt(m_Specific(Running))) &&
          match(New, m_FPTrunc(m_Specific(Test->getOperand(1 - Side))))) {
        IRBuilder<> B(&Select);
        return B.CreateSelect(B.CreateFCmp(Test->getPredicate(),
                                           Side ? New : Running,
                                           Side ? Running : New),
                              Select.getTrueValue(), Select.getFalseValue());
      }
    }
  return nullptr;
}

/// `if (wanted && x > m) m = x`
Value *separateCondition(SelectInst &Select) {
  Value *X = nullptr;
  Value *Y = nullptr;
  Value *Running = Select.getFalseValue();
  if (!isa<PHINode>(Running) ||
      !match(Select.getCondition(), m_LogicalAnd(m_Value(X), m_Value(Y))))
    return nullptr;
  const auto Compares = [&](Value *Test) {
    return isa<CmpInst>(Test) &&
           is_contained(cast<CmpInst>(Test)->operands(), Running);
  };
  if (!Compares(X) && !Compares(Y))
    return nullptr;
  IRBuilder<> B(&Select);
  return B.CreateSelect(X, B.CreateSelect(Y, Select.getTrueValue(), Running),
                        Running);
}

} // namespace

void removeShortCircuits(const Region &R, Function &Code) {
  // One thread runs all iterations there, and may rely on the order.
  if (R.is(DirectiveKind::Serial))
    return;
  const LoopTree Tree(R, Code);
  for (BranchInst *Branch : instructionsOf<BranchInst>(Code)) {
    Value *Running = nullptr;
    if (Branch->isConditional() &&
        match(Branch->getCondition(),
              m_CombineOr(m_Trunc(m_Value(Running)),
                          m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(Running),
                                         m_Zero()))) &&
        isCarried(Running, Tree))
      removeShortCircuit(*Branch, Running, Tree.Dominators);
  }
}

void simplifyMinAndMax(Function &Code) {
  for (Instruction *I : instructionsOf<Instruction>(Code)) {
    Value *Simpler = nullptr;
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      Simpler = selectValues(*Load);
    } else if (auto *Select = dyn_cast<SelectInst>(I)) {
      Simpler = roundFirst(*Select);
      Simpler = Simpler ? Simpler : separateCondition(*Select);
    } else {
      Simpler = narrow(*I);
    }
    if (Simpler)
      replaceAndErase(I, Simpler);
  }
  removeDeadCode(Code);
  settleNaNRules(Code);
}

} // namespace gangway
