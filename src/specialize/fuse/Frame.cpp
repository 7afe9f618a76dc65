#include "specialize/fuse/Frame.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

/// How far a tap may reach, and how far outside a field's first store another
/// access may start and still be taken as one of that field.
constexpr int64_t Farthest = 4;
constexpr size_t MostStages = 48;

/// Whether no two points within a box of that size share a byte.
bool isInjective(const Field &F, const Point &Size) {
  int64_t Span = F.Bytes;
  for (const auto [Pitch, Count] : zip(F.Pitches, Size)) {
    if (Count > 1 && Pitch < Span)
      return false;
    Span += Pitch * (Count - 1);
  }
  return true;
}

/// At first a tap's offset is its element in iteration 0, counted from the
/// field's first store. `place` then moves the stages and the fields.
class FrameFinder {
public:
  FrameFinder(const Sequence &Launches, Stretch Group) {
    for (const int64_t Launch : Group.launches())
      Dimensions = std::max(Dimensions, Launches[Launch].rank());
    Usual = Dimensions == 2 ? std::array<unsigned, Rank>{X, Z, Y}
                            : std::array<unsigned, Rank>{X, Y, Z};
    for (const int64_t Launch : Group.launches()) {
      const Stage &S = Launches[Launch];
      const bool InParts = S.rank() < Dimensions && !S.Parts.empty();
      for (const Stage &Own : InParts ? ArrayRef(S.Parts) : ArrayRef(S))
        Stages.push_back({&Own, Launch, Usual, {}, {}});
    }
  }

  std::optional<Frame> run() {
    if (Dimensions == 0 || Stages.size() > MostStages)
      return std::nullopt;
    // Whole stages come first, since they give the pitches and the sizes.
    for (const bool IsWhole : {true, false})
      for (PlacedStage &S : Stages)
        if ((S.Of->rank() == Dimensions) == IsWhole &&
            !(findAxes(S) && findStores(S)))
          return std::nullopt;
    for (PlacedStage &S : Stages)
      findLoads(S);
    if (!areFieldsApart() || !place())
      return std::nullopt;
    return Frame{Dimensions, std::move(Fields), std::move(Stages)};
  }

private:
  static Point inFrame(const PlacedStage &S, const Point &Own) {
    Point Turned;
    for (const auto [Axis, Value] : zip(S.Axes, Own))
      Turned[Axis] = Value;
    return Turned;
  }

  /// A face lies along the axes whose pitches its strides are.
  bool findAxes(PlacedStage &S) {
    const Box &Own =
        find_if(S.Of->Accesses, std::mem_fn(&Access::Writes))->Reach;
    const auto Fits = [&](const Point &Pitches) {
      return all_of(seq(S.Of->rank()), [&](unsigned Axis) {
        return Pitches[S.Axes[Axis]] == Own.Strides[Axis];
      });
    };
    if (S.Of->rank() == Dimensions) {
      for (const Access &A : S.Of->Accesses)
        if (A.IsAffine && count(A.Reach.Strides, 0) == Rank - Dimensions)
          Pitches.try_emplace(A.Reach.Array, inFrame(S, A.Reach.Strides));
    } else {
      S.Axes = {X, Y, Z};
      while (!Fits(Pitches[Own.Array]))
        if (!std::ranges::next_permutation(S.Axes).found)
          return false;
    }
    S.Domain = {{}, inFrame(S, S.Of->Counts)};
    return true;
  }

  /// Of the elements that it could start at, the nearest to the field.
  std::optional<Tap> tapOf(const PlacedStage &S, const Access &A) const {
    std::optional<Tap> Best;
    int64_t BestGap = INT64_MAX;
    const Point Strides = inFrame(S, A.Reach.Strides);
    for (const auto [Index, F] : enumerate(Fields)) {
      if (!A.IsAffine || F.Array != A.Reach.Array || F.Bytes != A.Reach.Bytes ||
          any_of(seq(Rank), [&](unsigned Axis) {
            return S.Domain.End[Axis] > 1 && Strides[Axis] != F.Pitches[Axis];
          }))
        continue;
      const Point Slack = Sizes[Index] - S.Domain.End;
      const Bounds Within{Slack.min({}), Slack.max({})};
      const Point Margin = F.Pitches.map(
          {}, [](int64_t Pitch, int64_t) { return Pitch != 0 ? Farthest : 0; });
      const int64_t Offset = A.Reach.Offset - F.Origin;
      forEachSolution(
          F.Pitches,
          {Within.Begin - Margin, Within.End + Margin + Point::all(1)}, Offset,
          Offset, [&, Number = unsigned(Index)](const Point &At) {
            const int64_t Gap = (Within.Begin - At)
                                    .max(At - Within.End)
                                    .max({})
                                    .dot(Point::all(1));
            if (Gap < BestGap) {
              BestGap = Gap;
              Best = {&A, Number, At};
            }
            return true;
          });
    }
    return Best;
  }

  bool findStores(PlacedStage &S) {
    for (const Access &A : S.Of->Accesses) {
      if (!A.Writes)
        continue;
      if (!tapOf(S, A)) {
        const Box &Own = A.Reach;
        Fields.push_back({Own.Array, Own.Offset,
                          S.Of->rank() == Dimensions ? inFrame(S, Own.Strides)
                                                     : Pitches[Own.Array],
                          Own.Bytes});
        Sizes.push_back(S.Domain.End);
      }
      const std::optional<Tap> Own = tapOf(S, A);
      if (!Own)
        return false;
      S.Taps.push_back(*Own);
    }
    return true;
  }

  void findLoads(PlacedStage &S) {
    for (const Access &A : S.Of->Accesses)
      if (!A.Writes && any_of(Stages, [&](const PlacedStage &Writer) {
            return any_of(Writer.Taps, [&](const Tap &Store) {
              return conflict(*Store.Of, A);
            });
          }))
        S.Taps.push_back(tapOf(S, A).value_or(Tap{&A, NoField, {}}));
  }

  /// Whether a byte that a stage writes is one element of one field to all.
  [[nodiscard]] bool areFieldsApart() const {
    std::vector<Bounds> Used(Fields.size());
    SmallVector<const Tap *> All;
    for (const PlacedStage &S : Stages)
      for (const Tap &One : S.Taps) {
        if (One.Field == NoField)
          return false;
        Used[One.Field] = Used[One.Field].hull(S.Domain.moved(One.Offset));
        All.push_back(&One);
      }
    for (const Tap *Store : All)
      for (const Tap *Other :
           Store->Of->Writes ? ArrayRef(All) : ArrayRef<const Tap *>())
        if (Other->Field != Store->Field && conflict(*Store->Of, *Other->Of))
          return false;
    return all_of(zip(Fields, Used), [](const auto &One) {
      return isInjective(std::get<0>(One), std::get<1>(One).size());
    });
  }

  /// Puts a stage's iteration 0 at that point, and with it all that it is tied
  /// to by stores.
  void put(size_t Index, const Point &At) {
    Shifts[Index] = At;
    for (const Tap &Store : Stages[Index].Taps) {
      if (!Store.Of->Writes || Starts[Store.Field])
        continue;
      const Point Start = At - Store.Offset;
      Starts[Store.Field] = Start;
      for (const auto [Next, Other] : enumerate(Stages))
        for (const Tap &Its : Other.Taps)
          if (Its.Of->Writes && Its.Field == Store.Field && !Shifts[Next])
            put(Next, Start + Its.Offset);
    }
  }

  /// The middle of its taps of the fields that have a place.
  [[nodiscard]] Point middleOfTaps(const PlacedStage &S) const {
    Bounds Reach;
    for (const Tap &One : S.Taps)
      if (const std::optional<Point> &Start = Starts[One.Field])
        Reach =
            Reach.hull(Bounds{{}, Point::all(1)}.moved(*Start + One.Offset));
    if (Reach.empty())
      return {};
    return Reach.Begin + Reach.size().map(Point::all(2), std::divides());
  }

  bool place() {
    Shifts.resize(Stages.size());
    Starts.resize(Fields.size());
    for (const auto [Index, S] : enumerate(Stages))
      if (!Shifts[Index])
        put(Index, middleOfTaps(S));
    for (const auto [F, Start] : zip(Fields, Starts))
      F.Origin -= Start.value_or(Point()).dot(F.Pitches);
    for (const auto [S, Placed] : zip(Stages, Shifts)) {
      const Point Shift = Placed.value_or(Point());
      S.Domain = S.Domain.moved(Shift);
      for (Tap &One : S.Taps) {
        One.Offset = One.Offset + Starts[One.Field].value_or(Point()) - Shift;
        const int64_t Most = One.Of->Writes ? 0 : Farthest;
        if (any_of(One.Offset, [&](int64_t By) { return std::abs(By) > Most; }))
          return false;
      }
    }
    return true;
  }

  static constexpr unsigned NoField = UINT_MAX;

  unsigned Dimensions = 0;
  std::array<unsigned, Rank> Usual{};
  std::vector<PlacedStage> Stages;
  std::vector<Field> Fields;
  /// By array, and of each field's first store.
  std::map<int64_t, Point> Pitches;
  std::vector<Point> Sizes;
  /// The points of each stage's iteration 0, and of each field's first store.
  std::vector<std::optional<Point>> Shifts;
  std::vector<std::optional<Point>> Starts;
};

} // namespace

Box Field::boxOf(const Bounds &Points) const {
  const Point Counts = Points.size();
  return {Array, Origin + Points.Begin.dot(Pitches), Bytes, Counts,
          Pitches.map(Counts, [](int64_t Pitch, int64_t Count) {
            return Count > 1 ? Pitch : 0;
          })};
}

std::optional<Frame> findFrame(const Sequence &Launches, Stretch Group) {
  return FrameFinder(Launches, Group).run();
}

} // namespace gangway::fuse
