#include "runtime/devices/Grid.h"

#include "abi/Primitives.h"
#include "runtime/Errors.h"

#include <algorithm>
#include <cinttypes>

namespace gangway::runtime {
namespace {

constexpr uint32_t CudaMaxBlockZ = 64;
constexpr uint64_t MostBlocksPerMultiprocessor = 32;

Extent exactGrid(const abi::Launch &L, const abi::Site &Where) {
  Extent Grid;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const int64_t Unknown = Axis == 0 ? L.ExactGangs : 1;
    const int64_t Blocks = L.Grid[Axis] != 0 ? L.Grid[Axis] : Unknown;
    if (Blocks < 1 || Blocks > CudaMaxGrid[Axis])
      fail(&Where,
           format("num_gangs is %" PRId64 ", but must be from 1 to %u", Blocks,
                  CudaMaxGrid[Axis]),
           acc_error_invalid_argument);
    Grid[Axis] = Blocks;
  }
  return Grid;
}

} // namespace

Extent blockOf(const abi::Launch &L, const abi::Site &Where) {
  const Extent Block = {L.Block[0], L.Block[1], L.Block[2]};
  if (std::ranges::max(Block) > abi::MaxLanes || volume(Block) == 0 ||
      volume(Block) > abi::MaxLanes || Block[2] > CudaMaxBlockZ)
    fail(&Where,
         format("a GPU cannot run a gang of %u x %u x %u lanes; the "
                "most is %u in all",
                Block[0], Block[1], Block[2], abi::MaxLanes),
         acc_error_invalid_argument);
  return Block;
}

uint64_t residentGangs(const GridLimits &Limits, const Extent &Block,
                       int Registers) {
  constexpr uint64_t RegistersPerMultiprocessor = 65536;
  const uint64_t Lanes =
      std::min<uint64_t>(Limits.LanesPerMultiprocessor,
                         RegistersPerMultiprocessor / std::max(Registers, 1));
  return Limits.Multiprocessors *
         std::clamp<uint64_t>(Lanes / volume(Block), 1,
                              MostBlocksPerMultiprocessor);
}

Extent fitGrid(const abi::Launch &L, const GridLimits &Limits,
               const abi::Site &Where) {
  if (L.ExactGangs != 0)
    return exactGrid(L, Where);

  Extent Grid;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Grid[Axis] = std::clamp<int64_t>(L.Grid[Axis], 1, Limits.MaxGrid[Axis]);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (L.Grid[Axis] == 0)
      Grid[Axis] = std::clamp<uint64_t>(
          residentGangs(Limits, blockOf(L, Where), 0) / volume(Grid), 1,
          Limits.MaxGrid[Axis]);

  // Kernels may count their gangs in 32 bits.
  uint64_t Most = INT32_MAX;
  if (L.BlocksPerMultiprocessor != 0)
    Most = std::min(Most, uint64_t{L.BlocksPerMultiprocessor} *
                              Limits.Multiprocessors);
  if (L.GpuScratchPerGang > 0)
    Most = std::clamp<uint64_t>(Limits.ScratchBytes / L.GpuScratchPerGang, 1,
                                Most);
  // The first axis is cut last, since its blocks are neighbours in memory.
  for (uint32_t &Blocks : Grid) {
    Blocks = std::min<uint64_t>(Blocks, Most);
    Most /= Blocks;
  }
  return Grid;
}

uint64_t scratchBytes(uint64_t Gangs, int64_t BytesPerGang) {
  constexpr uint64_t TooMuch = uint64_t{1} << 60;
  uint64_t Bytes = 0;
  if (__builtin_mul_overflow(Gangs, static_cast<uint64_t>(BytesPerGang),
                             &Bytes) ||
      Bytes > TooMuch)
    return TooMuch;
  return abi::ScratchHeaderBytes + Bytes;
}

void failForScratch(const abi::Site &Where, uint64_t Gangs,
                    int64_t BytesPerGang) {
  fail(&Where,
       format("out of device memory for the private data of %" PRIu64
              " gangs, which is %" PRId64 " bytes each",
              Gangs, BytesPerGang),
       acc_error_out_of_memory);
}

} // namespace gangway::runtime
