/// Reads the arguments that Fortran passes with a descriptor.
#ifndef GANGWAY_FRONTEND_FLANG_MODULE_DESCRIPTOR_H
#define GANGWAY_FRONTEND_FLANG_MODULE_DESCRIPTOR_H

#include "flang/ISO_Fortran_binding.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace gangway::fortran {

using Descriptor = const CFI_cdesc_t;

/// Reads an integer of any kind, which is a scalar or an element of a vector.
inline int64_t integerIn(Descriptor &Number, int Index = 0) {
  const void *At = static_cast<const char *>(Number.base_addr) +
                   (Index == 0 ? 0 : Index * Number.dim[0].sm);
  switch (Number.elem_len) {
  case 1:
    return *static_cast<const int8_t *>(At);
  case 2:
    return *static_cast<const int16_t *>(At);
  case 4:
    return *static_cast<const int32_t *>(At);
  default:
    return *static_cast<const int64_t *>(At);
  }
}

struct Range {
  char *First;
  size_t Bytes;
};

/// Returns the range of `Bytes` bytes from the variable's start. Without
/// `Bytes`, returns the range that encloses all its elements.
inline Range rangeOf(Descriptor &Data, Descriptor *Bytes = nullptr) {
  Range Result{static_cast<char *>(Data.base_addr), Data.elem_len};
  if (!Result.First)
    return {};
  if (Bytes)
    return {Result.First, size_t(std::max<int64_t>(integerIn(*Bytes), 0))};
  for (int N = 0; N < Data.rank; ++N) {
    if (Data.dim[N].extent <= 0)
      return {static_cast<char *>(Data.base_addr), 0};
    const int64_t Reach = (Data.dim[N].extent - 1) * Data.dim[N].sm;
    Result.First += std::min<int64_t>(Reach, 0);
    Result.Bytes += std::max(Reach, -Reach);
  }
  return Result;
}

} // namespace gangway::fortran

#endif
