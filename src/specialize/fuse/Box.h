/// The bytes that one access reaches over all of a launch's iterations.
#ifndef GANGWAY_SPECIALIZE_FUSE_BOX_H
#define GANGWAY_SPECIALIZE_FUSE_BOX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>
#include <optional>
#include <vector>

namespace gangway::fuse {

constexpr unsigned Rank = 3;

struct Point : std::array<int64_t, Rank> {
  Point(int64_t X = 0, int64_t Y = 0, int64_t Z = 0) : array{X, Y, Z} {}
  static Point all(int64_t Each) { return {Each, Each, Each}; }

  template <typename Function> Point map(const Point &B, Function Do) const {
    return {Do(at(0), B[0]), Do(at(1), B[1]), Do(at(2), B[2])};
  }
  Point operator+(const Point &B) const { return map(B, std::plus()); }
  Point operator-(const Point &B) const { return map(B, std::minus()); }
  [[nodiscard]] Point min(const Point &B) const {
    return map(B, std::ranges::min);
  }
  [[nodiscard]] Point max(const Point &B) const {
    return map(B, std::ranges::max);
  }
  [[nodiscard]] int64_t volume() const { return at(0) * at(1) * at(2); }
  [[nodiscard]] int64_t dot(const Point &B) const {
    return (at(0) * B[0]) + (at(1) * B[1]) + (at(2) * B[2]);
  }
};

/// The points from `Begin` up to `End`. By default it is empty.
struct Bounds {
  [[nodiscard]] bool empty() const { return Begin == End; }
  [[nodiscard]] Point size() const { return End - Begin; }
  [[nodiscard]] Bounds moved(const Point &By) const {
    return {Begin + By, End + By};
  }
  /// The least that hold both.
  [[nodiscard]] Bounds hull(const Bounds &B) const {
    if (empty() || B.empty())
      return empty() ? B : *this;
    return {Begin.min(B.Begin), End.max(B.End)};
  }
  [[nodiscard]] bool contains(const Bounds &B) const {
    return hull(B) == *this;
  }
  bool operator==(const Bounds &) const = default;

  Point Begin;
  Point End;
};

/// Iteration k reaches `Bytes` at `Offset + k.dot(Strides)` in the array.
struct Box {
  int64_t Array = 0;
  int64_t Offset = 0;
  int64_t Bytes = 0;
  Point Counts = Point::all(1);
  /// 0 where the count is 1.
  Point Strides;

  /// The offsets of its first byte, and past its last.
  [[nodiscard]] int64_t begin() const {
    return Offset + (Counts - Point::all(1)).dot(Strides.min({}));
  }
  [[nodiscard]] int64_t end() const {
    return Offset + (Counts - Point::all(1)).dot(Strides.max({})) + Bytes;
  }
  [[nodiscard]] double volume() const;
};

/// Visits each point within `Range` whose product with `Strides` lies from
/// `Least` to `Most`, for as long as `Visit` gives true. False if it was
/// stopped, or if the search would have been long.
bool forEachSolution(const Point &Strides, const Bounds &Range, int64_t Least,
                     int64_t Most,
                     llvm::function_ref<bool(const Point &)> Visit);

bool mayOverlap(const Box &A, const Box &B);
/// Whether each byte of `Inner` is certainly one of `Outer`'s.
bool covers(const Box &Outer, const Box &Inner);
/// `A`'s iteration less `B`'s, if that is the same wherever they meet.
std::optional<Point> distance(const Box &A, const Box &B);
/// The largest of each set that overlap, which share what the cache fetches.
std::vector<Box> distinctAmong(llvm::ArrayRef<Box> Boxes);
/// Roughly the bytes that memory moves for them.
double footprint(llvm::ArrayRef<Box> Boxes);

} // namespace gangway::fuse

#endif
