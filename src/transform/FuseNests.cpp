#include "analysis/Nests.h"
#include "prepare/Cleanup.h"
#include "region/IRUtils.h"
#include "transform/LoopFrame.h"
#include "transform/Transforms.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gangway {
namespace {

/// Whether analysis alone found the nest parallel, and the planner is free.
bool isPlain(Facts &F, const BandPlan &Band) {
  const Loop &Whole = *Band.Loops.front()->L;
  return Band.IsTop && Band.Loops.back()->Children.empty() &&
         all_of(Band.Loops,
                [](const LoopNode *Node) {
                  const LoopDirective *D = Node->Directive;
                  const Clause *Gang =
                      D ? D->D->find(ClauseKind::Gang) : nullptr;
                  const bool IsStatic = Gang && Gang->Arguments.size() == 2;
                  return !Node->Blocker && Node->MemoryReductions.empty() &&
                         !IsStatic &&
                         (!D || (!D->Gangs && !D->Workers && !D->VectorLength &&
                                 D->Tile.empty()));
                }) &&
         none_of(F.Memory.opaqueCalls(),
                 [&](const CallBase *Call) { return Whole.contains(Call); }) &&
         none_of(F.Memory.in(Whole), [](const Access *A) {
           return isLocal(A->Base) || A->At->isAtomic();
         });
}

bool areAdjacent(const BandPlan &First, const BandPlan &Second) {
  if (First.Order != Second.Order)
    return false;
  const Loop &Whole = *First.Loops.front()->L;
  for (const auto &[A, B] : zip(First.Loops, Second.Loops)) {
    const LoopFrame X(*A);
    const LoopFrame Y(*B);
    if (!A->Scalars.empty() || !isSameExpression(A->Count, B->Count))
      return false;
    if (A->L == &Whole) {
      if (!leadsStraight(X.Exit, Y.Preheader, isInert))
        return false;
      continue;
    }
    const LoopFrame Outer(*B->Parent);
    if (!leadsStraight(X.Exit, A->Parent->L->getLoopLatch(), isInert) ||
        !leadsStraight(Outer.Header->getTerminator()->getSuccessor(0),
                       Y.Preheader, isInert) ||
        !all_of(
            make_range(Outer.Header->getFirstNonPHIIt(), Outer.Header->end()),
            isInert) ||
        !leadsStraight(
            A->Parent->L->getHeader()->getTerminator()->getSuccessor(0),
            X.Preheader, isInert))
      return false;
  }
  return true;
}

/// Whether fusing is right, and saves some access to memory.
bool meetOnlyInStep(Facts &F, const BandPlan &First, const BandPlan &Second) {
  constexpr size_t MostAccesses = 48;
  const auto Earlier = F.Memory.in(*First.Loops.front()->L);
  const auto Later = F.Memory.in(*Second.Loops.front()->L);
  bool Shares = false;
  for (const Access *A : Earlier)
    for (const Access *B : Later) {
      if (!F.Memory.mayOverlap(*A, *B))
        continue;
      const bool InStep = areInStep(F, *A, First.Loops, *B, Second.Loops);
      if (!InStep && (A->Writes || B->Writes))
        return false;
      Shares |= InStep;
    }
  return Shares && Earlier.size() + Later.size() <= MostAccesses;
}

/// Keeps the lines of all the nests that `First` has taken in, for the
/// profiler.
void markFused(const LoopNode &First, const LoopNode &Second) {
  LLVMContext &Context = First.Counter->getContext();
  MDNode *Lines =
      MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                               Type::getInt32Ty(Context), Second.Where.Line)));
  Lines = MDNode::concatenate(First.Counter->getMetadata(FusedMetadata), Lines);
  First.Counter->setMetadata(
      FusedMetadata,
      MDNode::concatenate(Lines, Second.Counter->getMetadata(FusedMetadata)));
}

} // namespace

bool fuseAdjacentNests(const TransformInput &In) {
  const auto &[F, P, Out, V] = In;
  if (!(F.R.is(DirectiveKind::Kernels) || F.R.IsJoint) || !F.Optimistic ||
      !F.R.allows("fusion") || P.Bands.empty())
    return false;
  for (const auto &[First, Second] : zip(P.Bands, drop_begin(P.Bands))) {
    if (!isPlain(F, First) || !isPlain(F, Second) ||
        !areAdjacent(First, Second) || !meetOnlyInStep(F, First, Second))
      continue;
    Out.add(F.R.Function, Second.Loops.front()->Where.Line,
            "Loop fused with the loop at line " +
                Twine(First.Loops.front()->Where.Line));
    markFused(*First.Loops.front(), *Second.Loops.front());
    SmallVector<std::pair<LoopFrame, LoopFrame>> Levels;
    for (const auto &[A, B] : zip(First.Loops, Second.Loops))
      Levels.emplace_back(LoopFrame(*A), LoopFrame(*B));
    // Analysis needs no directive's word for either nest.
    eraseTags(F, *Second.Loops.front()->L, /*Deep=*/true);
    for (const auto &[A, B] : Levels) {
      fuse(A, B);
      EliminateUnreachableBlocks(F.Code, nullptr, true);
    }
    removeDeadCode(F.Code);
    return true;
  }
  return false;
}

bool isOneNest(Facts &F, const Plan &P) {
  return P.Bands.size() == 1 && isPlain(F, P.Bands[0]) &&
         P.Bands[0].Loops.size() == F.Tree.Nodes.size() &&
         F.Memory.opaqueCalls().empty() &&
         F.Memory.in(*P.Bands[0].Loops[0]->L).size() == F.Memory.all().size();
}

} // namespace gangway
