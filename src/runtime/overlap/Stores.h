/// Reads what the compiler has said of a kernel's stores.
#ifndef GANGWAY_RUNTIME_OVERLAP_STORES_H
#define GANGWAY_RUNTIME_OVERLAP_STORES_H

#include "runtime/Region.h"

#include <optional>
#include <span>

namespace gangway::runtime {

inline std::span<const abi::Store> storesOf(const abi::Effects &Known) {
  return {Known.Stores, static_cast<size_t>(Known.NumStores)};
}

/// The mapping that the region's kernels reach from `Base`. Null unless there
/// is just one.
Mapping *mappingOf(const Region &R, const void *Base);

/// Returns the range of device addresses that encloses the store. It is empty
/// if that is not known, or if a loop runs downwards.
Range hullOf(const abi::Store &S);

/// Returns the bytes that the store writes, counted from the start of `hullOf`,
/// if they form a box.
std::optional<Box> boxOf(const abi::Store &S);

} // namespace gangway::runtime

#endif
