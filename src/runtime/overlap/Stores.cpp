#include "runtime/overlap/Stores.h"

namespace gangway::runtime {

Mapping *mappingOf(const Region &R, const void *Base) {
  Mapping *Found = nullptr;
  for (const Region::Hold &H : R.Holds) {
    if (!H.IsImplicit || H.Base != toAddress(Base))
      continue;
    if (Found && Found != H.Target)
      return nullptr;
    Found = H.Target;
  }
  return Found;
}

Range hullOf(const abi::Store &S) {
  int64_t Bytes = S.Bytes;
  if (Bytes <= 0)
    return {};
  for (unsigned Loop = 0; Loop < abi::StoreRank; ++Loop) {
    int64_t Reach = 0;
    if (S.Counts[Loop] < 1 || S.Strides[Loop] < 0 ||
        __builtin_mul_overflow(S.Counts[Loop] - 1, S.Strides[Loop], &Reach) ||
        __builtin_add_overflow(Bytes, Reach, &Bytes))
      return {};
  }
  return Range::at(toAddress(S.Base) + S.Offset, Bytes);
}

std::optional<Box> boxOf(const abi::Store &S) {
  if (hullOf(S).empty())
    return std::nullopt;
  std::array<std::pair<uint64_t, uint64_t>, abi::StoreRank> Loops;
  for (unsigned Loop = 0; Loop < abi::StoreRank; ++Loop)
    Loops[Loop] = {S.Strides[Loop], S.Counts[Loop]};
  std::ranges::sort(Loops);
  Box Shape{.Width = static_cast<uint64_t>(S.Bytes)};
  for (const auto &[Stride, Count] : Loops) {
    if (Count == 1)
      continue;
    if (Stride < Shape.span() || Shape.Planes > 1)
      return std::nullopt;
    if (Shape.Rows > 1 && Stride % Shape.RowPitch != 0)
      return std::nullopt;
    if (Shape.Rows > 1) {
      Shape.Planes = Count;
      Shape.PlanePitch = Stride;
    } else if (Stride == Shape.Width) {
      Shape.Width *= Count;
    } else {
      Shape.Rows = Count;
      Shape.RowPitch = Stride;
    }
  }
  return Shape;
}

} // namespace gangway::runtime
