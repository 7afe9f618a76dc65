#include "specialize/fuse/Box.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

/// `Stride` times an unknown from `Low` to `High`.
struct Term {
  [[nodiscard]] int64_t least() const {
    return std::min(Stride * Low, Stride * High);
  }
  [[nodiscard]] int64_t most() const {
    return std::max(Stride * Low, Stride * High);
  }

  int64_t Stride;
  int64_t Low;
  int64_t High;
  int64_t *Value = nullptr;
};

/// Tries the largest stride first, since the others then leave it few values.
class Search {
public:
  static bool run(MutableArrayRef<Term> Terms, int64_t Least, int64_t Most,
                  function_ref<bool()> Found) {
    sort(Terms, [](const Term &A, const Term &B) {
      return std::abs(A.Stride) > std::abs(B.Stride);
    });
    return Search(Found).choose(Terms, Least, Most);
  }

private:
  explicit Search(function_ref<bool()> Found) : Found(Found) {}

  bool choose(ArrayRef<Term> Terms, int64_t Least, int64_t Most) {
    if (Terms.empty())
      return Least > 0 || Most < 0 || Found();
    const Term &Own = Terms.consume_front();
    int64_t From = Least;
    int64_t To = Most;
    for (const Term &Later : Terms) {
      From -= Later.most();
      To -= Later.least();
    }
    int64_t First = Own.Low;
    int64_t Last = Own.High;
    if (Own.Stride < 0)
      std::swap(From, To);
    if (Own.Stride != 0) {
      First = std::max(First, divideCeilSigned(From, Own.Stride));
      Last = std::min(Last, divideFloorSigned(To, Own.Stride));
    } else if (From > 0 || To < 0) {
      return true;
    }
    for (int64_t Value = First; Value <= Last; ++Value) {
      if (Own.Value)
        *Own.Value = Value;
      const int64_t Part = Own.Stride * Value;
      if (--Tries < 0 || !choose(Terms, Least - Part, Most - Part))
        return false;
    }
    return true;
  }

  function_ref<bool()> Found;
  int Tries = 200;
};

} // namespace

bool forEachSolution(const Point &Strides, const Bounds &Range, int64_t Least,
                     int64_t Most, function_ref<bool(const Point &)> Visit) {
  Point At;
  SmallVector<Term, Rank> Terms;
  for (const unsigned Axis : seq(Rank))
    Terms.push_back(
        {Strides[Axis], Range.Begin[Axis], Range.End[Axis] - 1, &At[Axis]});
  return Search::run(Terms, Least, Most, [&] { return Visit(At); });
}

bool mayOverlap(const Box &A, const Box &B) {
  if (A.Array != B.Array || A.begin() >= B.end() || B.begin() >= A.end())
    return false;
  SmallVector<Term, size_t{2} * Rank> Terms;
  const auto Add = [&](int64_t Stride, int64_t Count) {
    auto *Same = find_if(
        Terms, [&](const Term &T) { return T.Stride == std::abs(Stride); });
    if (Stride != 0) {
      Term &Own = Same != Terms.end()
                      ? *Same
                      : Terms.emplace_back(Term{std::abs(Stride), 0, 0});
      (Stride > 0 ? Own.High : Own.Low) += Stride > 0 ? Count - 1 : 1 - Count;
    }
  };
  for (const unsigned Axis : seq(Rank)) {
    Add(A.Strides[Axis], A.Counts[Axis]);
    Add(-B.Strides[Axis], B.Counts[Axis]);
  }
  const int64_t Gap = B.Offset - A.Offset;
  return !Search::run(Terms, Gap - A.Bytes + 1, Gap + B.Bytes - 1,
                      [] { return false; });
}

bool covers(const Box &Outer, const Box &Inner) {
  if (Outer.Array != Inner.Array || Outer.Bytes < Inner.Bytes ||
      Inner.begin() < Outer.begin() || Inner.end() > Outer.end())
    return false;
  Point Room = Outer.Counts;
  for (const auto [Stride, Count] : zip(Inner.Strides, Inner.Counts)) {
    const auto *Same = find(Outer.Strides, Stride);
    if (Stride != 0 && Same == Outer.Strides.end())
      return false;
    if (Stride != 0)
      Room[Same - Outer.Strides.begin()] -= Count - 1;
  }
  bool Fits = false;
  const int64_t Gap = Inner.Offset - Outer.Offset;
  forEachSolution(Outer.Strides, {{}, Room}, Gap + Inner.Bytes - Outer.Bytes,
                  Gap, [&](const Point &) { return !(Fits = true); });
  return Fits;
}

std::optional<Point> distance(const Box &A, const Box &B) {
  Point Strides;
  for (const unsigned Axis : seq(Rank)) {
    Strides[Axis] = (A.Counts[Axis] > 1 ? A : B).Strides[Axis];
    if (B.Counts[Axis] > 1 && B.Strides[Axis] != Strides[Axis])
      return std::nullopt;
  }
  std::optional<Point> Only;
  const int64_t Gap = B.Offset - A.Offset;
  const bool IsOnly = forEachSolution(
      Strides, {Point::all(1) - B.Counts, A.Counts}, Gap - A.Bytes + 1,
      Gap + B.Bytes - 1,
      [&](const Point &At) { return !std::exchange(Only, At); });
  return IsOnly ? Only : std::nullopt;
}

double Box::volume() const {
  auto All = double(Bytes);
  for (const auto [Stride, Count] : zip(Strides, Counts))
    All *= Stride != 0 ? double(Count) : 1;
  return All;
}

std::vector<Box> distinctAmong(ArrayRef<Box> Boxes) {
  std::vector<Box> Distinct;
  for (const Box &One : Boxes) {
    const auto Near =
        find_if(Distinct, [&](const Box &B) { return mayOverlap(One, B); });
    if (Near == Distinct.end())
      Distinct.push_back(One);
    else if (One.volume() > Near->volume())
      *Near = One;
  }
  return Distinct;
}

double footprint(ArrayRef<Box> Boxes) {
  double Total = 0;
  for (const Box &One : distinctAmong(Boxes))
    Total += One.volume();
  return Total;
}

} // namespace gangway::fuse
