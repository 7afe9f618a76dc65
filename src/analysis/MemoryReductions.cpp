#include "analysis/MemoryReductions.h"

#include "analysis/Scalars.h"
#include "region/IRUtils.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {
namespace {

/// The store, if doing it is all that a true `Test` leads to.
StoreInst *storeGuardedBy(Instruction *Test) {
  while (Test->hasOneUse() && match(Test->user_back(), m_LogicalAnd()))
    Test = Test->user_back();
  auto *Branch =
      Test->hasOneUse() ? dyn_cast<BranchInst>(Test->user_back()) : nullptr;
  if (!Branch)
    return nullptr;
  BasicBlock *Then = Branch->getSuccessor(0);
  BasicBlock *Join = Branch->getSuccessor(1);
  auto *Store =
      dyn_cast_or_null<StoreInst>(Then->getTerminator()->getPrevNode());
  const bool DoesNoMore =
      Then->getSinglePredecessor() && Then->getSingleSuccessor() == Join &&
      all_of(*Then,
             [&](Instruction &I) {
               return &I == Store || I.isTerminator() || isArithmetic(I);
             }) &&
      all_of(Join->phis(), [&](PHINode &Phi) {
        return Phi.getIncomingValueForBlock(Then) ==
               Phi.getIncomingValueForBlock(Branch->getParent());
      });
  return DoesNoMore ? Store : nullptr;
}

/// `if (x > *p) *p = x`
std::optional<Reducer> matchGuardedStore(LoadInst &Load, CmpInst *&Test,
                                         StoreInst *&Store) {
  Instruction *Old = &Load;
  if (Old->hasOneUse() && isa<FPExtInst>(Old->user_back()))
    Old = Old->user_back();
  Test = Old->hasOneUse() ? dyn_cast<CmpInst>(Old->user_back()) : nullptr;
  Store = Test ? storeGuardedBy(Test) : nullptr;
  if (!Store || Store->getParent()->getSinglePredecessor() != Load.getParent())
    return std::nullopt;
  Value *New = Store->getValueOperand();
  if (auto *Rounded = dyn_cast<FPTruncInst>(New); Rounded && Old != &Load)
    New = Rounded->getOperand(0);
  const bool OldIsLeft = Test->getOperand(0) == Old;
  if (!isSameExpression(Test->getOperand(OldIsLeft ? 1 : 0), New))
    return std::nullopt;
  std::optional<Reducer> How = reducerOfOrder(
      OldIsLeft ? Test->getSwappedPredicate() : Test->getPredicate());
  if (How && CmpInst::isUnordered(Test->getPredicate()))
    How->NaNs = NaNRule::TakesNew;
  return How;
}

/// With another access between a load and its store, that one's update would be
/// lost.
bool comesBetween(const Instruction &Other, const LoadInst &Load,
                  const StoreInst &Store) {
  return Other.getParent() == Load.getParent() && Load.comesBefore(&Other) &&
         (Store.getParent() != Load.getParent() || Other.comesBefore(&Store));
}

} // namespace

std::optional<MemoryReduction>
matchMemoryReduction(ArrayRef<const Access *> Group) {
  MemoryReduction Found;
  Found.Pointer = Group.front()->Pointer;
  for (const Access *A : Group)
    Found.Accesses.push_back(A->At);
  const auto Agrees = [&](std::optional<Reducer> How, Type *T) {
    if (How && !Found.Type) {
      Found.Type = T;
      Found.How = *How;
    }
    if (How)
      Found.How.include(How->NaNs);
    return Found.Type == T && !T->isPointerTy() && How == Found.How;
  };
  SmallPtrSet<Instruction *, 4> Matched;
  for (Instruction *I : Found.Accesses) {
    if (CallBase *Sum = asCallTo(I, placeholder::Accumulate);
        Sum && Agrees(Reducer::of(*Sum), Sum->getArgOperand(2)->getType()))
      Matched.insert(Sum);
    auto *Load = dyn_cast<LoadInst>(I);
    if (!Load || !Load->isSimple())
      continue;
    CmpInst *Test = nullptr;
    StoreInst *Store = nullptr;
    std::optional<Reducer> How = matchGuardedStore(*Load, Test, Store);
    if (How)
      Found.Guarded.emplace_back(Test, Store);
    else if (How = matchUpdate(*Load, Store);
             !How || Store->getParent() != Load->getParent())
      return std::nullopt;
    if (!is_contained(Found.Accesses, Store) || !Store->isSimple() ||
        Store->getValueOperand()->getType() != Load->getType() ||
        any_of(Found.Accesses,
               [&](const Instruction *Other) {
                 return comesBetween(*Other, *Load, *Store);
               }) ||
        !Agrees(How, Load->getType()))
      return std::nullopt;
    Matched.insert(Load);
    Matched.insert(Store);
  }
  return Matched.size() == Found.Accesses.size() ? std::optional(Found)
                                                 : std::nullopt;
}

} // namespace gangway
