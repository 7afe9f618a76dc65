/// Weighs a tile's halo against the gangs that fit a multiprocessor.
#include "specialize/fuse/Tiles.h"

#include <cmath>

using namespace llvm;

namespace gangway::fuse {
namespace {

constexpr int64_t SharedOfGang = int64_t{48} * 1024;
constexpr int64_t SharedOfMultiprocessor = 4 * SharedOfGang;
/// A grid has no more gangs along y and z.
constexpr int64_t MostGangs = 65535;

int64_t roundedUp(int64_t Total, int64_t Each) {
  return divideCeilSigned(Total, Each);
}

class TileSizer {
public:
  TileSizer(const Sequence &Launches, TilePlan &P)
      : Speed(Launches.Speed), P(P), Size(P.Stored.size()) {
    SmallVector<Box> Read;
    SmallVector<Box> Written;
    for (const auto [S, Own] : zip(P.Layout.Stages, P.Stages)) {
      bool Waits = false;
      double &Work = WorkOfStages.emplace_back(S.Of->Work);
      for (const Access &A : S.Of->Accesses) {
        const auto *Its =
            find_if(S.Taps, [&](const Tap &One) { return One.Of == &A; });
        if (Own.LiveStores.contains(A.Number))
          Written.push_back(A.Reach);
        if (A.Writes ||
            (Its != S.Taps.end() && Own.Reads.contains(Its->Field))) {
          // An access of a register takes no instruction, and no address.
          if (Its->Offset[X] == 0 && Its->Offset[Y] == 0 &&
              !Own.LiveStores.contains(A.Number))
            Work -= std::min(Work / 2, 6.0);
          continue;
        }
        Read.push_back(A.Reach);
        Waits = true;
      }
      if (S.Of->rank() == P.Layout.Dimensions)
        StepLatency += (Waits ? Speeds::Trip * (S.Of->Trips - 0.5) : 0.05) +
                       (S.Of->Work / 2000);
      Registers = std::max(Registers, 24 + int64_t(std::sqrt(3 * S.Of->Work)));
    }
    ReadBytes = footprint(Read);
    WrittenBytes = footprint(Written);
    for (const Version &V : P.Versions) {
      const int64_t Bytes = P.Layout.Fields[V.Field].Bytes;
      SharedOfLane += V.Ring * Bytes;
      SharedOfPadding += V.Ring != 0 ? 2 * Bytes : 0;
      Registers += (V.Window - 1) * roundedUp(Bytes, 4);
    }
  }

  /// Takes it if it is the best so far.
  void consider(const Point &Lanes, int64_t Planes) {
    Point Tile = Lanes - P.Extra.Before - P.Extra.After;
    Tile[Z] = Planes;
    const int64_t Total = Lanes.volume();
    const int64_t Resident = std::min(
        {Speed.Device.ResidentLanes / Total,
         Speed.Device.Registers / (Total * Registers),
         SharedOfMultiprocessor / std::max<int64_t>(Total * SharedOfLane, 1)});
    if (Tile[X] < 1 || Tile[Y] < 1 || Resident == 0 ||
        (Total * SharedOfLane) + (P.paddingFor(Lanes) * SharedOfPadding) >
            SharedOfGang)
      return;
    const Point Gangs = Size.map(Tile, roundedUp);
    // The gangs share the points evenly, in whole sectors of memory.
    const int64_t Widest = Tile[X];
    Tile = Size.map(Gangs, roundedUp);
    Tile[X] = std::min(Widest, int64_t(alignTo(Tile[X], 4)));
    const double Time = timeOf(Lanes, Tile, Gangs.volume(), Resident);
    if (Gangs[Y] <= MostGangs && Gangs[Z] <= MostGangs &&
        (P.Time == 0 || Time < P.Time)) {
      P.Time = Time;
      P.Tile = Tile;
      P.Lanes = Lanes;
    }
  }

private:
  [[nodiscard]] double timeOf(const Point &Lanes, const Point &Tile,
                              int64_t Gangs, int64_t Resident) const {
    constexpr double WorkOfGuards = 3;
    const auto Widened = [&](const Halo &By) {
      return Tile + By.Before + By.After;
    };
    const auto Steps = double(Widened(P.Extra)[Z] + P.Stages.back().Lag);
    double Work = 0;
    for (const auto [S, Own, Each] :
         zip(P.Layout.Stages, P.Stages, WorkOfStages)) {
      Point Busy = Widened(Own.Extra);
      Busy[X] = std::min(Lanes[X], int64_t(alignTo(Busy[X], 32)));
      Work += WorkOfGuards * Steps * double(Lanes.volume());
      if (S.Of->rank() == P.Layout.Dimensions)
        Work += Each * double(Busy.volume());
    }
    // The cache has about half of what a neighbour has also read.
    const double Again =
        (1 + (double(Widened(P.Extra).volume()) / double(Tile.volume()))) / 2;
    const double Waves =
        double(Gangs) / double(Resident * Speed.Device.Multiprocessors);
    // The last wave leaves the GPU half empty, and a gang that waits at its
    // barrier leaves its multiprocessor to the others.
    const double Uneven = (1 + (0.5 / Waves)) * (1 + (0.3 / double(Resident)));
    return Speed.timeOf(Uneven * ((Again * ReadBytes) + WrittenBytes),
                        Uneven * Work * double(Gangs),
                        std::ceil(Waves) * Steps * StepLatency);
  }

  const Speeds &Speed;
  TilePlan &P;
  Point Size;
  SmallVector<double> WorkOfStages;
  double ReadBytes = 0;
  double WrittenBytes = 0;
  double StepLatency = 0.05;
  int64_t SharedOfLane = 0;
  int64_t SharedOfPadding = 0;
  int64_t Registers = 0;
};

} // namespace

bool chooseTile(const Sequence &Launches, TilePlan &Plan) {
  TileSizer Sizer(Launches, Plan);
  const bool HasRows = Plan.Layout.Dimensions == Rank;
  const Point Halos = Plan.Extra.Before + Plan.Extra.After;
  if (Launches.T.IsForTesting != 0)
    Sizer.consider({Halos[X] + 8, HasRows ? Halos[Y] + 3 : 1, 1}, 5);
  else
    for (const int64_t Lanes : {128, 256, 512, 1024})
      for (const int64_t Width : {32, 64, 128, 256, 512, 1024})
        for (const int64_t Planes : {4, 8, 16, 24, 32, 48, 64, 96, 128, 256})
          if (HasRows ? Width <= Lanes : Width == Lanes)
            Sizer.consider({Width, Lanes / Width, 1}, Planes);
  if (Plan.Time != 0 && !Plan.Gaps.empty())
    Plan.Time +=
        Launches.Speed.timeOf(2 * footprint(Plan.Gaps), 0, Speeds::Trip);
  return Plan.Time != 0 && all_of(Plan.Gaps, [](const Box &Gap) {
           return Gap.Counts.volume() < INT32_MAX / 2;
         });
}

} // namespace gangway::fuse
