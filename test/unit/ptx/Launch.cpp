/// Runs a kernel's lanes, each up to its next barrier.
#include "Ptx.h"

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <cstdlib>

namespace gangway::test::ptx {
namespace {

constexpr size_t WarpSize = 32;

size_t volume(const Extent &E) { return size_t{E[0]} * E[1] * E[2]; }

/// Sets the registers of an index, and those of its counts that follow.
void setPlace(uint64_t *Index, size_t Number, const Extent &Counts) {
  for (size_t Axis = 0; Axis < Counts.size(); ++Axis) {
    Index[Axis] = Number % Counts[Axis];
    Index[Counts.size() + Axis] = Counts[Axis];
    Number /= Counts[Axis];
  }
}

void runLane(const Kernel &K, Lane &L) {
  while (L.Is == Lane::Running) {
    const Instruction &I = K.Code[L.Next++];
    if (((L.Registers[I.Guard] & 1) != 0) == I.GuardValue)
      I.Do(I, L);
  }
}

/// Lets go the lanes whose whole mask has come to a shuffle. False if none.
bool shuffle(const Kernel &K, std::span<Lane> Warp) {
  const auto At = [&](size_t N) -> const Instruction & {
    return K.Code[Warp[N].Next - 1];
  };
  std::vector<std::pair<size_t, uint64_t>> Ready;
  for (size_t N = 0; N < Warp.size(); ++N) {
    bool MayGo = Warp[N].Is == Lane::AtShuffle;
    for (size_t Other = 0; MayGo && Other < Warp.size(); ++Other)
      MayGo = (Warp[N][At(N).Operands.back()] >> Other & 1) == 0 ||
              Warp[Other].Is >= Lane::AtShuffle;
    if (!MayGo)
      continue;
    size_t From = N;
    if (At(N).Operands.size() > 1) {
      const uint32_t Said = Warp[N][At(N).Operands[2]];
      From = At(N).has("down") ? N + Said : Said % WarpSize;
      From = From < Warp.size() ? From : N;
    }
    Ready.emplace_back(N, Warp[From][At(N).Operands[At(N).has("shfl")]]);
  }
  for (const auto &[N, Value] : Ready) {
    if (At(N).has("shfl"))
      Warp[N].Registers[At(N).Operands[0].Register] = Value;
    Warp[N].Is = Lane::Running;
  }
  return !Ready.empty();
}

void runGang(const Kernel &K, std::span<Lane> Lanes, bool Backwards) {
  const auto Count = [&](Lane::State Is) {
    return size_t(std::ranges::count(Lanes, Is, &Lane::Is));
  };
  while (Count(Lane::Ended) != Lanes.size()) {
    for (size_t N = 0; N < Lanes.size(); ++N)
      runLane(K, Lanes[Backwards ? Lanes.size() - 1 - N : N]);
    if (Count(Lane::AtShuffle) == 0) {
      for (Lane &L : Lanes)
        L.Is = L.Is == Lane::AtBarrier ? Lane::Running : L.Is;
      continue;
    }
    bool GoesOn = false;
    for (size_t First = 0; First < Lanes.size(); First += WarpSize)
      GoesOn |= shuffle(
          K, Lanes.subspan(First, std::min(WarpSize, Lanes.size() - First)));
    if (!GoesOn) {
      std::fputs("mock driver: lanes wait for each other\n", stderr);
      std::abort();
    }
  }
}

} // namespace

void launch(Kernel &K, const Extent &Grid, const Extent &Block,
            std::span<const char> Arguments) {
  static bool Backwards = false;
  Backwards = !Backwards;
  // The program may have told the CPU to flush denormals.
  std::fenv_t Programs;
  std::fegetenv(&Programs);
  std::fesetenv(FE_DFL_ENV);
  std::ranges::copy(Arguments, K.Parameters.begin());
  // Each lane's local memory follows its registers, on a multiple of 16 bytes.
  const size_t Own = (K.Registers + 1) / 2 * 2;
  const size_t Words = Own + (2 * ((K.LocalBytes + 15) / 16));
  std::vector<uint64_t> Memory(volume(Block) * Words);
  std::vector<Lane> Lanes(volume(Block));
  for (size_t Gang = 0; Gang < volume(Grid); ++Gang) {
    std::fill_n(K.Shared.begin(), K.SharedBytes, -1);
    for (size_t N = 0; N < Lanes.size(); ++N) {
      uint64_t *Registers = &Memory[N * Words];
      Lanes[N] = {Registers};
      Registers[LocalMemory] = uint64_t(Registers + Own);
      setPlace(Registers + LaneIndex, N, Block);
      setPlace(Registers + GangIndex,
               Backwards ? volume(Grid) - 1 - Gang : Gang, Grid);
    }
    runGang(K, Lanes, Backwards);
  }
  std::fesetenv(&Programs);
}

} // namespace gangway::test::ptx
