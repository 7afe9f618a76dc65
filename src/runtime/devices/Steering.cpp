#include "runtime/devices/Steering.h"

#include "runtime/Settings.h"

namespace gangway::runtime {
namespace {

/// A kernel that moves less leaves most of the cache as it was.
constexpr uint64_t LeastSweptBytes = 8 * MiB;

bool sweepsCache(const Device &Dev, const abi::Launch &L, const Extent &Grid) {
  const uint64_t Lanes = volume(Grid) * L.Block[0] * L.Block[1] * L.Block[2];
  return std::max(L.Bytes, Lanes * sizeof(double)) >=
         Dev.worthwhile(LeastSweptBytes);
}

} // namespace

abi::Steering *steer(const Device &Dev, Queue &Q, const LaunchRequest &Request,
                     Extent &Grid) {
  auto *To = toPointer<abi::Steering>(toAddress(Request.Arguments) +
                                      Request.Kernel.ArgumentBytes -
                                      sizeof(abi::Steering));
  uint32_t &Gangs = Grid[Request.Effects->Axis];
  *To = {nullptr, nullptr, nullptr, 0, Request.FirstGang, 1, Gangs, 0};
  if (sweepsCache(Dev, Request.Shape, Grid)) {
    // Gangs that stride over their loop go upwards in any order.
    const bool Covers = Gangs == Request.Shape.Grid[Request.Effects->Axis];
    const bool Reverses = Q.EndedHigh && Request.NumGangs == 0 &&
                          (Request.has(abi::Mirrors) ||
                           (Covers && Request.has(abi::Reversible))) &&
                          settings().allows(Overlap::Alternate);
    if (Reverses) {
      To->First = Gangs - 1;
      To->Step = -1;
    }
    Q.EndedHigh = !Reverses;
  }
  if (Request.NumGangs != 0)
    Gangs = Request.NumGangs;
  return To;
}

} // namespace gangway::runtime
