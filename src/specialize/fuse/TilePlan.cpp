/// Follows the values from stage to stage, and finds what each must keep.
#include "abi/Specialization.h"
#include "specialize/fuse/Tiles.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

bool isInColumn(const Point &Offset) {
  return Offset[X] == 0 && Offset[Y] == 0;
}

class TilePlanner {
public:
  TilePlanner(const Sequence &Launches, Stretch Group, TilePlan &P)
      : Launches(Launches), Group(Group), P(P), Placed(P.Layout.Stages) {}

  bool run() {
    P.Stages.resize(Placed.size());
    P.End = Group.End;
    findVersions();
    findHalos();
    // Stages that pass nothing on are better as tasks.
    if (all_of(P.Versions, [](const Version &V) { return V.Wanted.empty(); }))
      return false;
    findLags();
    findMovedArrays();
    return !P.Stored.empty() && all_of(P.Moved, [&](int64_t Array) {
      findGaps(Array);
      return Launches.T.Arrays[Array].MayMove != 0;
    }) && chooseTile(Launches, P);
  }

private:
  void findVersions() {
    std::map<unsigned, unsigned> Latest;
    for (const auto [Index, S, Own] : enumerate(Placed, P.Stages)) {
      Own.Reads = Latest;
      for (const Tap &Store : S.Taps) {
        if (!Store.Of->Writes)
          continue;
        if (Own.Makes.try_emplace(Store.Field, P.Versions.size()).second)
          addVersion(Index, Store.Field);
        Latest[Store.Field] = Own.Makes[Store.Field];
        P.Versions[Latest[Store.Field]].IsCertain |= Store.Of->IsCertain;
        if (const auto Killer =
                Launches.killerOf(S.Launch, *Store.Of, Group.End)) {
          P.End = std::max(P.End, *Killer + 1);
        } else {
          Own.LiveStores.insert(Store.Of->Number);
          P.Stored = P.Stored.hull(S.Domain);
        }
      }
    }
  }

  [[nodiscard]] std::optional<unsigned> readBy(unsigned Stage,
                                               unsigned Field) const {
    const auto Found = P.Stages[Stage].Reads.find(Field);
    return Found != P.Stages[Stage].Reads.end() ? std::optional(Found->second)
                                                : std::nullopt;
  }

  void addVersion(unsigned Stage, unsigned Field) {
    Version New{Stage, Field, false, readBy(Stage, Field), readBy(Stage, Field),
                false, {}};
    while (New.Outside && Placed[Stage].Domain.contains(
                              Placed[P.Versions[*New.Outside].Stage].Domain))
      New.Outside = P.Versions[*New.Outside].Previous;
    P.Versions.push_back(New);
  }

  struct Read {
    unsigned Field;
    std::optional<unsigned> From;
    Point Offset;
    Bounds Points;
    /// It is made only outside the stage's domain.
    bool IsOutside = false;
  };

  /// Needs to know where the stage's own versions are wanted.
  SmallVector<Read> readsOf(unsigned Stage) {
    const PlacedStage &S = Placed[Stage];
    SmallVector<Read> All;
    for (const Tap &One : S.Taps) {
      const auto Made = P.Stages[Stage].Makes.find(One.Field);
      if (One.Of->Writes)
        continue;
      if (Made != P.Stages[Stage].Makes.end() && One.Offset == Point())
        P.Versions[Made->second].NeedsPrevious = true;
      else
        All.push_back({One.Field, readBy(Stage, One.Field), One.Offset,
                       S.Domain.moved(One.Offset)});
    }
    for (const auto &[Field, Made] : P.Stages[Stage].Makes) {
      Version &V = P.Versions[Made];
      V.NeedsPrevious |= !V.IsCertain && !V.Wanted.empty();
      if (V.NeedsPrevious)
        All.push_back({Field, V.Previous, {}, S.Domain});
      if (!S.Domain.contains(V.Wanted))
        All.push_back({Field, V.Outside, {}, V.Wanted, true});
    }
    return All;
  }

  void findHalos() {
    for (const unsigned Stage : reverse(seq<unsigned>(Placed.size()))) {
      const Halo &Own = P.Stages[Stage].Extra;
      P.Extra.widen(Own);
      for (const Read &One : readsOf(Stage))
        if (One.From) {
          Version &V = P.Versions[*One.From];
          V.Wanted = V.Wanted.hull(One.Points);
          P.Stages[V.Stage].Extra.widen(Own, One.Offset);
        }
    }
  }

  /// No stage is ahead of an earlier one, so that the accesses of one element
  /// in memory keep their order. Another lane's result needs a barrier first.
  void findLags() {
    int64_t Lag = 0;
    for (const unsigned Stage : seq<unsigned>(Placed.size())) {
      const auto ReadyAt = [&](const Read &One) {
        return P.Stages[P.Versions[*One.From].Stage].Lag + One.Offset[Z];
      };
      SmallVector<Read> Reads = readsOf(Stage);
      erase_if(Reads, [](const Read &One) { return !One.From; });
      for (const Read &One : Reads)
        Lag = std::max(Lag, ReadyAt(One) + (isInColumn(One.Offset) ? 0 : 1));
      P.Stages[Stage].Lag = Lag;
      for (const Read &One : Reads) {
        Version &V = P.Versions[*One.From];
        int64_t &Planes = isInColumn(One.Offset) ? V.Window : V.Ring;
        Planes = std::max(Planes, Lag - ReadyAt(One) + 1);
      }
    }
  }

  /// Calls `Visit` with each store that reaches memory, and its stage.
  template <typename Visitor> void forEachLiveStore(Visitor Visit) const {
    for (const auto [S, Own] : zip(Placed, P.Stages))
      for (const Tap &One : S.Taps)
        if (Own.LiveStores.contains(One.Of->Number))
          Visit(One, S);
  }

  /// A lane may read from memory only what no other lane stores.
  void findMovedArrays() {
    for (const unsigned Stage : seq<unsigned>(Placed.size()))
      for (const Read &One : readsOf(Stage)) {
        if (One.From ||
            (One.Offset == Point() && P.Stages[Stage].Extra == Halo()))
          continue;
        const Field &F = P.Layout.Fields[One.Field];
        forEachLiveStore([&](const Tap &Store, const PlacedStage &Writer) {
          if (Store.Field == One.Field &&
              mayOverlap(F.boxOf(One.Points), Store.Of->Reach) &&
              !(One.IsOutside && Placed[Stage].Domain.contains(Writer.Domain)))
            P.Moved.insert(F.Array);
        });
      }
  }

  /// Adds rows of bytes, as elements of the widest size that divides them.
  void addGap(int64_t Array, int64_t Offset, int64_t Width, Point Counts,
              Point Strides) {
    if (Width <= 0 || Counts[Y] == 0 || Counts[Z] == 0)
      return;
    const int64_t Bytes = int64_t{1} << countr_zero(uint64_t(
                              abi::MostAlignment | Offset | Width | Strides[Y] |
                              Strides[Z] | Launches.T.Arrays[Array].Phase));
    Counts[X] = Width / Bytes;
    Strides[X] = Bytes;
    P.Gaps.push_back({Array, Offset, Bytes, Counts, Strides});
  }

  /// All of the array but the large boxes of whole rows that are stored to.
  void findGaps(int64_t Array) {
    SmallVector<Box> Filled;
    forEachLiveStore([&](const Tap &Store, const PlacedStage &Writer) {
      const Box &Own = Store.Of->Reach;
      if (Own.Array == Array && Store.Of->IsCertain &&
          Own.Strides[X] == Own.Bytes &&
          Writer.Of->rank() == P.Layout.Dimensions)
        Filled.push_back(Own);
    });
    sort(Filled,
         [](const Box &A, const Box &B) { return A.Offset < B.Offset; });
    int64_t Done = 0;
    for (const Box &One : Filled) {
      if (One.Offset < Done)
        continue;
      const int64_t Row = One.Counts[X] * One.Bytes;
      const int64_t Plane = Row + ((One.Counts[Y] - 1) * One.Strides[Y]);
      addGap(Array, Done, One.Offset - Done, Point::all(1), {});
      addGap(Array, One.Offset + Row, One.Strides[Y] - Row,
             One.Counts - Point(0, 1, 0), One.Strides);
      addGap(Array, One.Offset + Plane, One.Strides[Z] - Plane,
             {1, One.Counts[Z] - 1, 1}, {0, One.Strides[Z], 0});
      Done = One.end();
    }
    addGap(Array, Done, Launches.T.Arrays[Array].Bytes - Done, Point::all(1),
           {});
  }

  const Sequence &Launches;
  Stretch Group;
  TilePlan &P;
  const std::vector<PlacedStage> &Placed;
};

} // namespace

std::optional<TilePlan> planTiles(const Sequence &Launches, Stretch Group) {
  std::optional<Frame> Layout = findFrame(Launches, Group);
  if (!Layout)
    return std::nullopt;
  TilePlan Plan;
  Plan.Layout = std::move(*Layout);
  if (!TilePlanner(Launches, Group, Plan).run())
    return std::nullopt;
  return Plan;
}

} // namespace gangway::fuse
