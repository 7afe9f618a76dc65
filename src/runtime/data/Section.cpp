#include "runtime/data/Section.h"

#include <bit>
#include <span>

namespace gangway::runtime {
namespace {

__extension__ using Wide = __int128;

/// The dimensions up to and including the first that holds pointers.
std::span<const abi::Dim> directDims(const abi::Item &I) {
  return {I.Dims,
          I.IndirectDims ? std::countr_zero(I.IndirectDims) + 1U : I.Rank};
}

void forEachElement(Address Start, std::span<const abi::Dim> Dims,
                    const std::function<void(Address)> &Visit) {
  if (Dims.empty()) {
    Visit(Start);
    return;
  }
  const abi::Dim &D = Dims.front();
  for (int64_t Index = D.Lower; Index < D.Lower + D.Length; ++Index)
    forEachElement(Start + (Index * D.Stride), Dims.subspan(1), Visit);
}

/// Sorts by stride, and folds what is contiguous into `Width` or into the
/// dimension before. All start at 0 and go up.
std::vector<abi::Dim> simplify(std::span<const abi::Dim> Dims,
                               uint64_t &Width) {
  std::vector<abi::Dim> Sorted;
  for (const abi::Dim &D : Dims)
    if (D.Length > 1)
      Sorted.push_back({0, D.Length, std::abs(D.Stride)});
  std::ranges::sort(Sorted, {}, &abi::Dim::Stride);
  std::vector<abi::Dim> Left;
  for (const abi::Dim &D : Sorted) {
    if (Left.empty() && static_cast<uint64_t>(D.Stride) <= Width)
      Width += (D.Length - 1) * D.Stride;
    else if (!Left.empty() &&
             D.Stride == Left.back().Length * Left.back().Stride)
      Left.back().Length *= D.Length;
    else
      Left.push_back(D);
  }
  return Left;
}

} // namespace

Range enclose(const abi::Item &I) {
  const int64_t ElementBytes = I.IndirectDims ? sizeof(void *) : I.ElementBytes;
  if (!I.Base || ElementBytes <= 0)
    return {};
  Wide Begin = baseOf(I);
  Wide End = Begin + ElementBytes;
  const auto Limit = [](Wide Value) {
    return std::clamp<Wide>(Value, -Wide{INT64_MAX}, INT64_MAX);
  };
  for (const abi::Dim &D : directDims(I)) {
    if (D.Length <= 0)
      return {};
    const Wide First = Limit(Wide{D.Lower} * D.Stride);
    const Wide Last = First + Limit(Wide{D.Length - 1} * D.Stride);
    Begin += std::min(First, Last);
    End += std::max(First, Last);
  }
  // Absurd bounds give a range that no device can hold.
  if (Begin < 0 || End > INT64_MAX)
    return {baseOf(I), INT64_MAX};
  return {static_cast<Address>(Begin), static_cast<Address>(End)};
}

Range encloseDescribed(const void *Descriptor) {
  // Flang's `CFI_cdesc_t`, which its dimensions follow.
  struct Header {
    void *Base;
    int64_t ElementBytes;
    int32_t Version;
    uint8_t Rank;
  };
  const auto *Array = static_cast<const Header *>(Descriptor);
  const auto *First = reinterpret_cast<const abi::Dim *>(Array + 1);
  std::vector<abi::Dim> Dims(First, First + Array->Rank);
  for (abi::Dim &D : Dims)
    D.Lower = 0;
  abi::Item Whole{};
  Whole.Rank = Array->Rank;
  Whole.Base = Array->Base;
  Whole.ElementBytes = Array->ElementBytes;
  Whole.Dims = Dims.data();
  return enclose(Whole);
}

void forEachBox(const abi::Item &I,
                const std::function<void(Address, const Box &)> &Visit) {
  Box Shape{.Width = static_cast<uint64_t>(I.ElementBytes)};
  const std::vector<abi::Dim> Dims = simplify(directDims(I), Shape.Width);
  std::span<const abi::Dim> Outer = Dims;
  if (!Outer.empty()) {
    Shape.Rows = Outer[0].Length;
    Shape.RowPitch = Outer[0].Stride;
    Outer = Outer.subspan(1);
  }
  if (!Outer.empty() && Outer[0].Stride % Shape.RowPitch == 0 &&
      Outer[0].Stride / Shape.RowPitch >= Shape.Rows) {
    Shape.Planes = Outer[0].Length;
    Shape.PlanePitch = Outer[0].Stride;
    Outer = Outer.subspan(1);
  }
  forEachElement(enclose(I).Begin, Outer,
                 [&](Address Start) { Visit(Start, Shape); });
}

Boxes boxesOf(const abi::Item &I) {
  Boxes Found;
  if (I.Rank == 0 || I.IndirectDims || (I.Flags & abi::BarePointer) ||
      (I.Rank == 1 && I.Dims[0].Stride == I.ElementBytes) || enclose(I).empty())
    return Found;
  forEachBox(I, [&](Address Start, const Box &Shape) {
    Found.emplace_back(Start, Shape);
  });
  if (Found.size() == 1 && Found[0].second.Rows == 1)
    Found.clear();
  return Found;
}

std::vector<Range> gapsBetween(Range Whole, const std::vector<Range> &Ranges) {
  std::vector<Range> Gaps;
  for (const Range Each : Ranges) {
    if (!Each.overlaps(Whole))
      continue;
    if (Whole.Begin < Each.Begin)
      Gaps.push_back({Whole.Begin, Each.Begin});
    Whole.Begin = std::min(Each.End, Whole.End);
  }
  if (!Whole.empty())
    Gaps.push_back(Whole);
  return Gaps;
}

std::optional<Range> usedRange(const abi::Item &I) {
  if (I.UsedBegin == I.UsedEnd)
    return std::nullopt;
  if (I.UsedBegin > I.UsedEnd)
    return Range();
  return Range{baseOf(I) + I.UsedBegin, baseOf(I) + I.UsedEnd};
}

Range elementOf(const abi::Item &I) {
  const int64_t Back = I.Flags & abi::MayMeanLast ? 1 : 0;
  Address Start = baseOf(I);
  for (const abi::Dim &D : std::span(I.Dims, I.Rank))
    Start += static_cast<uint64_t>(D.Length - Back) * D.Stride;
  return Range::at(Start, I.ElementBytes);
}

void narrowToElement(abi::Item &I, abi::Dim &Place) {
  Place = {static_cast<int64_t>(elementOf(I).Begin - baseOf(I)), 1, 1};
  I.Flags &= ~(abi::MayMeanNext | abi::MayMeanLast);
  I.Rank = 1;
  I.Dims = &Place;
}

void forEachRow(const abi::Item &I,
                const std::function<void(abi::Item &)> &Visit) {
  if (!I.IndirectDims || !I.Base)
    return;
  const std::span<const abi::Dim> Outer = directDims(I);
  forEachElement(baseOf(I), Outer, [&](Address Element) {
    abi::Item Row = I;
    Row.Flags &= ~(abi::Implicit | abi::BarePointer | abi::MayMeanNext);
    Row.Rank -= Outer.size();
    Row.Dims += Outer.size();
    Row.IndirectDims >>= Outer.size();
    Row.Holder = toPointer<void *>(Element);
    Row.Base = *Row.Holder;
    Visit(Row);
  });
}

} // namespace gangway::runtime
