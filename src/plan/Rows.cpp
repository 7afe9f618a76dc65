#include "plan/Rows.h"

#include "plan/Knob.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {

std::optional<Schedule> shapeRows(Facts &F, ArrayRef<BandPlan *> Bands) {
  constexpr uint64_t LongRow = 256;
  const LoopNode &Outer = *Bands[0]->Loops.back();
  if (!F.R.allows("rows") || Bands.size() < 2 ||
      !all_of(drop_begin(Bands), [&](const BandPlan *Inner) {
        const LoopNode &First = *Inner->Loops.front();
        return First.Parent == &Outer &&
               F.Tree.Dominators.dominates(First.L->getHeader(),
                                           Outer.L->getLoopLatch());
      }))
    return std::nullopt;

  IRBuilder<> Host(F.R.HostPoint);
  Schedule S;
  S.Style = Walk::Rows;
  S.Axes.push_back({{}, Host.getInt64(knob("GW_LX", DefaultVectorLength))});
  S.Axes[0].Loops.assign(Bands[0]->Order);
  S.Points = WarpLanes;
  S.Unroll = knob("GW_UNROLL", 4);
  S.Resident = knob("GW_RES", 0);
  S.ShortRows = all_of(drop_begin(Bands), [&](const BandPlan *Inner) {
    return Inner->Loops.size() == 1 &&
           ComputeMaxSignificantBits(Inner->Loops[0]->Count,
                                     F.Code.getDataLayout()) <= 33;
  });
  S.When = Host.getTrue();
  for (const BandPlan *Inner : drop_begin(Bands))
    if (Value *Length = emitLength(F, Inner->Loops))
      S.When = Host.CreateAnd(
          Host.CreateICmpSLT(Length, Host.getInt64(LongRow)), S.When);
  return S.When == Host.getFalse() ? std::nullopt : std::optional(S);
}

} // namespace gangway
