#ifndef GANGWAY_RUNTIME_DEVICES_GRID_H
#define GANGWAY_RUNTIME_DEVICES_GRID_H

#include "abi/Abi.h"

#include <array>

namespace gangway::runtime {

using Extent = std::array<uint32_t, 3>;

inline uint64_t volume(const Extent &E) { return uint64_t{E[0]} * E[1] * E[2]; }

constexpr Extent CudaMaxGrid = {INT32_MAX, UINT16_MAX, UINT16_MAX};

struct GridLimits {
  Extent MaxGrid;
  uint32_t Multiprocessors;
  uint32_t LanesPerMultiprocessor;
  /// The scratch memory allowed for all gangs together. A single gang may
  /// exceed it, and so may those that `num_gangs` demands.
  uint64_t ScratchBytes;
};

/// A block that no GPU accepts is an error.
Extent blockOf(const abi::Launch &L, const abi::Site &Where);

/// About how many gangs a GPU runs at once. `Registers` is for each lane, or 0.
uint64_t residentGangs(const GridLimits &Limits, const Extent &Block,
                       int Registers);

/// The grid that a GPU runs for a launch.
Extent fitGrid(const abi::Launch &L, const GridLimits &Limits,
               const abi::Site &Where);

/// The size of a launch's scratch memory, with its header. If that overflows,
/// returns a size that no device has.
uint64_t scratchBytes(uint64_t Gangs, int64_t BytesPerGang);

[[noreturn]] void failForScratch(const abi::Site &Where, uint64_t Gangs,
                                 int64_t BytesPerGang);

} // namespace gangway::runtime

#endif
