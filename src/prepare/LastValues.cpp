#include "prepare/LastValues.h"

#include "analysis/LoopTree.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {

/// Whether either all iterations set the scalar to `V` from the indices, or
/// none does.
static bool followsFromIndices(Value *V, PHINode &Scalar,
                               const LoopNode &Node) {
  const auto IsInvariant = [&](Value *X) { return Node.L->isLoopInvariant(X); };
  if (V == &Scalar || isExpressionOf(V, [&](Value *X) {
        return X == Node.Counter || IsInvariant(X);
      }))
    return true;
  auto *Select = dyn_cast<SelectInst>(V);
  return Select && isExpressionOf(Select->getCondition(), IsInvariant) &&
         followsFromIndices(Select->getTrueValue(), Scalar, Node) &&
         followsFromIndices(Select->getFalseValue(), Scalar, Node);
}

static void computeLastValue(PHINode &Scalar, const LoopNode &Node) {
  const Loop &L = *Node.L;
  const auto IsAfter = [&](const Use &U) { return isUseAfter(U, L); };
  Value *First = Scalar.getIncomingValueForBlock(L.getLoopPreheader());
  Value *Next = Scalar.getIncomingValueForBlock(L.getLoopLatch());
  if (asCallTo(First, placeholder::Identity) ||
      none_of(Scalar.uses(), IsAfter) ||
      !followsFromIndices(Next, Scalar, Node))
    return;
  IRBuilder<> B(&*normalExitOf(L)->getFirstInsertionPt());
  Value *Last = cloneExpression(B, Next, [&](Value *V) -> Value * {
    if (V == Node.Counter)
      return B.CreateSub(Node.Count, B.getInt64(1));
    if (V == &Scalar)
      return First;
    return L.isLoopInvariant(V) ? V : nullptr;
  });
  Scalar.replaceUsesWithIf(
      B.CreateSelect(B.CreateICmpSGT(Node.Count, B.getInt64(0)), Last, First),
      IsAfter);
}

/// Whether each gang leaves the loop with the value of its own last iteration.
static bool keepsValuePerGang(const Region &R, const LoopNode &Node) {
  if (R.is(DirectiveKind::Kernels) || R.is(DirectiveKind::Serial) ||
      !Node.Directive || Node.hasClause(ClauseKind::Seq))
    return false;
  return Node.hasClause(ClauseKind::Gang) ||
         (!R.isRoutine() && R.Construct.D->has(ClauseKind::NumGangs));
}

void computeLastValues(const Region &R, Function &Code) {
  const LoopTree Tree(R, Code);
  for (const LoopNode &Node : reverse(Tree.Nodes))
    for (PHINode &Scalar : Node.L->getHeader()->phis())
      if (Node.Counter && &Scalar != Node.Counter &&
          !keepsValuePerGang(R, Node))
        computeLastValue(Scalar, Node);
}

} // namespace gangway
