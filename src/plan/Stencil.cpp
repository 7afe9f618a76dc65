#include "plan/Stencil.h"

#include "plan/Knob.h"
#include "plan/Streams.h"

using namespace llvm;

namespace gangway {
namespace {

/// What one step of a lane costs.
struct Step {
  unsigned Loads = 0;
  /// Of 4 bytes, that hold values for later steps.
  unsigned Registers = 0;
  /// The most steps that one value is held for.
  unsigned Reach = 0;
};

class Marcher {
public:
  Marcher(Facts &F, const BandPlan &Band, const Schedule &S)
      : Early(findEarlyLoads(F, Band.Loops)), F(F), Band(Band), S(S) {}

  [[nodiscard]] bool canTake(unsigned Index) const {
    constexpr int64_t Shortest = 16;
    return Index < S.Axes.size() && S.Axes[Index].Loops.size() == 1 &&
           loopOf(Index).constantCount().value_or(Shortest) >= Shortest;
  }

  /// Rows lie along the second axis.
  Step stepAlong(unsigned Index, unsigned Rows) {
    const std::array<Value *, 3> Counters{
        loopOf(0).Counter, Rows > 1 ? loopOf(1).Counter : nullptr,
        loopOf(Index).Counter};
    const auto IsFixed = [&](Value *V) {
      return Band.Loops.front()->L->isLoopInvariant(V) ||
             (!is_contained(Counters, V) &&
              any_of(Band.Loops, [&](auto *N) { return N->Counter == V; }));
    };
    const auto IsEarly = [&](Instruction *I) { return is_contained(Early, I); };
    Step Cost;
    for (const Stream &One : findStreams(F, F.Memory.in(*Band.Loops.back()->L),
                                         {Counters, IsFixed, IsEarly})) {
      const uint64_t Words =
          divideCeil(F.Code.getDataLayout().getTypeAllocSize(One.Element), 4);
      for (const auto &[Across, Window] : One.windows(Rows)) {
        const auto Held = unsigned(Window.second - Window.first);
        ++Cost.Loads;
        Cost.Registers += Held * Words;
        Cost.Reach = std::max(Cost.Reach, Held);
      }
    }
    return Cost;
  }

  const SmallVector<Instruction *> Early;

private:
  [[nodiscard]] const LoopNode &loopOf(unsigned Index) const {
    return *Band.Loops[S.Axes[Index].Loops[0]];
  }

  Facts &F;
  const BandPlan &Band;
  const Schedule &S;
};

} // namespace

bool shapeStencil(Facts &F, BandPlan &Band, Schedule &S) {
  constexpr unsigned MostRegisters = 64;
  if (!F.R.allows("marching") || !Band.Loops.back()->Children.empty())
    return false;
  Marcher Lanes(F, Band, S);
  unsigned Along = 0;
  Step Best;
  for (const unsigned Index : {1, 2}) {
    if (!Lanes.canTake(0) || !Lanes.canTake(Index))
      continue;
    const Step Cost = Lanes.stepAlong(Index, 1);
    if (Cost.Reach >= knob("GW_REACH", 3) && Cost.Registers <= MostRegisters &&
        (Along == 0 || Cost.Loads <= Best.Loads)) {
      Along = Index;
      Best = Cost;
    }
  }
  if (Along == 0)
    return false;

  S.Style = Walk::March;
  S.Resident = knob("GW_RES", 0);
  S.PointAxis = Along;
  S.Points = knob("GW_POINTS", 32);
  S.Unroll = knob("GW_UNROLL", 2);
  S.Ahead = knob("GW_AHEAD", 0);
  S.MaxWidth = knob("GW_WIDTH", 64);
  if (Along == 2 && Lanes.canTake(1))
    S.Axes[1].Each = knob("GW_ROWS", 2);
  Band.EarlyLoads.assign(Lanes.Early);
  return true;
}

} // namespace gangway
