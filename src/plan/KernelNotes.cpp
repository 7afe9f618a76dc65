#include "plan/KernelNotes.h"

#include "analysis/Advice.h"
#include "analysis/Strides.h"
#include "plan/PlanReport.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace gangway {
namespace {

json::Value asText(const std::string &Text) {
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

bool isInside(const LoopNode &Node, ArrayRef<const LoopNode *> Loops) {
  return any_of(Loops,
                [&](const LoopNode *Top) { return Top->L->contains(Node.L); });
}

json::Array serialLoops(Facts &F, const Plan &P,
                        ArrayRef<const LoopNode *> Loops) {
  json::Array Found;
  for (const LoopNode &Node : F.Tree.Nodes) {
    if (!Node.Blocker || P.bandOf(Node) || Node.hasClause(ClauseKind::Seq) ||
        F.R.is(DirectiveKind::Serial))
      continue;
    const bool Inside = isInside(Node, Loops);
    if (!Inside && none_of(Loops, [&](const LoopNode *Top) {
          return Node.L->contains(Top->L);
        }))
      continue;
    const LoopAdvice Advice = adviseOn(F, Node);
    Found.push_back(json::Object{
        {"line", Node.Where.Line},
        {"why", asText(Advice.Headline + ". " + Advice.Explanation)},
        {"clauses", asText(Advice.Clauses)},
        {"host", !Inside},
        {"outer", Node.Parent ? Node.Parent->Where.Line : 0}});
  }
  return Found;
}

json::Value stridedLoop(Facts &F, const Plan &P, unsigned Kernel,
                        ArrayRef<const LoopNode *> Loops) {
  constexpr double MuchCheaper = 3;
  const KernelShape &S = P.Kernels[Kernel].Versions.back();
  for (const BandPlan &Band : P.Bands) {
    if (Band.Kernel != Kernel ||
        (S.isFlat() ? !Band.IsTop : (Band.Over & VectorLevel) == 0))
      continue;
    const LoopNode &Lanes =
        *Band.Loops[S.isFlat() ? S.Axes[0].Loops[0] : Band.Order[0]];
    const LoopNode &Scope = *Band.Loops.back();
    const double Cost = laneCost(F, Lanes, Scope);
    for (const LoopNode &Other : F.Tree.Nodes) {
      const bool IsNested =
          Other.L->contains(Scope.L) || Scope.L->contains(Other.L);
      if (IsNested && Other.Counter && isInside(Other, Loops) &&
          isTransposed(F, Lanes, Other, Scope) &&
          MuchCheaper * laneCost(F, Other, Scope) < Cost)
        return json::Object{
            {"line", Lanes.Where.Line},
            {"better", Other.Where.Line},
            {"movable", !Other.Blocker || Other.DeclaredIndependent}};
    }
  }
  return nullptr;
}

json::Array fusedLines(ArrayRef<const LoopNode *> Loops) {
  json::Array Lines;
  for (const LoopNode *Node : Loops)
    if (const MDNode *Fused =
            Node->Counter ? Node->Counter->getMetadata(FusedMetadata) : nullptr)
      for (const MDOperand &Line : Fused->operands())
        Lines.push_back(mdconst::extract<ConstantInt>(Line)->getZExtValue());
  return Lines;
}

bool reduces(const LoopNode *Node) {
  return any_of(Node->Scalars, [](const CarriedScalar &Scalar) {
    return Scalar.Role == ScalarRole::Reduction;
  });
}

/// The outermost loops of a kernel. Past the last, those in no planned kernel.
Nest loopsOf(Facts &F, const Plan &P, unsigned Kernel) {
  if (!F.R.is(DirectiveKind::Kernels))
    return {F.Tree.Roots.begin(), F.Tree.Roots.end()};
  Nest Loops;
  for (const LoopNode &Node : F.Tree.Nodes) {
    const BandPlan *Own = P.bandOf(Node);
    const bool IsSerialCode = none_of(P.Bands, [&](const BandPlan &Band) {
      return Node.L->contains(Band.Loops[0]->L) ||
             Band.Loops[0]->L->contains(Node.L);
    });
    if (!isInside(Node, Loops) &&
        (Kernel == P.Kernels.size() ? IsSerialCode
                                    : Own && Own->Kernel == Kernel))
      Loops.push_back(&Node);
  }
  return Loops;
}

} // namespace

std::vector<KernelNotes> noteKernels(Facts &F, const Plan &P,
                                     IRBuilderBase &Host, Diagnostics &Diags) {
  std::vector<KernelNotes> All;
  for (unsigned Kernel = 0; Kernel <= P.Kernels.size(); ++Kernel) {
    const Nest Loops = loopsOf(F, P, Kernel);
    json::Object Notes{{"fortran", F.R.Construct.D->Fortran},
                       {"serial", serialLoops(F, P, Loops)}};
    Traffic Work{Host.getInt64(0), Host.getInt64(0)};
    if (Kernel < P.Kernels.size()) {
      Work = estimateTraffic(F, Loops, Host);
      Notes["schedule"] = asText(describeSchedule(F, P, Loops, Diags));
      Notes["fused"] = fusedLines(Loops);
      Notes["double"] = Work.IsDouble;
      Notes["reduces"] = any_of(Loops, reduces);
      Notes["strided"] = stridedLoop(F, P, Kernel, Loops);
    }
    All.push_back({formatv("{0}", json::Value(std::move(Notes))), Work});
  }
  return All;
}

} // namespace gangway
