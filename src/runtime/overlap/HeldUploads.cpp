#include "runtime/overlap/HeldUploads.h"

#include "abi/Primitives.h"
#include "runtime/events/Notify.h"
#include "runtime/overlap/Stores.h"
#include "runtime/overlap/Switches.h"

#include <utility>

namespace gangway::runtime {
namespace {

constexpr unsigned Slowest = abi::StoreRank - 1;
/// Pieces end on a page, which the driver and the staging buffers like best.
constexpr uint64_t PieceUnit = 4 * KiB;

/// The device address from which the first `Done` gangs make no such access.
Address untouchedFrom(const LaunchRequest &Request, const abi::Store &S,
                      uint64_t Done) {
  const Range Hull = hullOf(S);
  const uint32_t Axis = Request.Effects->Axis;
  const uint64_t Gangs = Request.Shape.Grid[Axis];
  if (Hull.empty() || Done >= Gangs)
    return UINT64_MAX;
  // The last gang may have almost no work, and the first may leave lanes idle.
  const uint64_t Count = S.Counts[Slowest];
  const uint64_t Spread = Count + (Axis == 0 ? abi::WarpSize : 0);
  const uint64_t Full = Gangs - 1;
  const uint64_t Share = (Spread / Full * Done) + (Spread % Full * Done / Full);
  // One more iteration covers the gaps that a download takes with the stores.
  const uint64_t Left = Count - std::min(Count, Share + 2);
  return Hull.End - (Left * S.Strides[Slowest]);
}

/// The same for all of the kernel's accesses to a mapping.
Address untouchedFrom(const LaunchRequest &Request, const Mapping &M,
                      uint64_t Done) {
  const abi::Effects &Known = *Request.Effects;
  if (!Known.Loads || Done >= uint64_t(Request.Shape.Grid[Known.Axis]))
    return UINT64_MAX;
  Address From = 0;
  for (const std::span<const abi::Store> List :
       {storesOf(Known), std::span(Known.Loads, Known.NumLoads)})
    for (const abi::Store &S : List)
      if (const Mapping *Own = mappingOf(Request.From, S.Base); !Own)
        return UINT64_MAX;
      else if (Own == &M)
        From = std::max(From, untouchedFrom(Request, S, Done));
  return From;
}

/// The least that one piece of an upload should move.
uint64_t leastPieceOf(const Device &Dev, const LaunchRequest &Request,
                      const Mapping &M) {
  if (M.isPinned())
    return leastSliceOf(Dev, M);
  // The staging threads start and stop for each piece. On an H100, hiding a
  // kernel of 125 operations a byte only just repays that.
  constexpr uint64_t LeastWorkPerByte = 250;
  const abi::Launch &L = Request.Shape;
  const bool IsLight =
      L.Bytes != 0 &&
      L.Flops + L.Bytes < Dev.worthwhile(LeastWorkPerByte * L.Bytes);
  return IsLight ? UINT64_MAX : leastSliceOf(Dev, M);
}

} // namespace

uint64_t leastSliceOf(const Device &Dev, const Mapping &M) {
  // A slice's copy must take far longer than a launch. Pageable memory is
  // staged, which needs more to reach its speed.
  return Dev.worthwhile(M.isPinned() ? 4 * MiB : 32 * MiB);
}

bool HeldUploads::mayHold(const Region &R, const Mapping &M, Range Host) const {
  // With queues, the host would wait for the uploads before the launch.
  return R.isCompute() && R.IsSync && M.MadeIn == R.Batch &&
         M.Kind == Mapping::Storage::Allocated && !M.Guess && !M.IsGuessed &&
         Host.size() >= 2 * leastSliceOf(Dev, M) && !Dev.hasAsyncQueues() &&
         !Dev.mayWriteHost(Host) && uses(Overlap::Slices);
}

void HeldUploads::hold(const Region &R, Mapping &M, const Cargo &Load) {
  notifyTransfer(Dev, R.Where, Load.Way, Load.Name, Load.Bytes);
  Owner = &R;
  Held.push_back({&M, Load});
}

void HeldUploads::sendPiece(Cargo &Rest, uint64_t Bytes, Queue &In) {
  Cargo Piece = Rest;
  Piece.Bytes = Bytes;
  Piece.Side = &In;
  const WorkSpan Copying(Dev, *Owner, Piece);
  Dev.copy(In, Direction::Upload, Piece.OnDevice, Piece.Host, {.Width = Bytes});
  Rest.Host += Bytes;
  Rest.OnDevice += Bytes;
  Rest.Bytes -= Bytes;
  Rest.Flags |= abi::Continues;
}

void HeldUploads::sendAll(const Region *For) {
  for (Upload &Each : std::exchange(Held, {}))
    sendPiece(Each.Rest, Each.Rest.Bytes, *Owner->Work);
  if (For != Owner)
    Dev.wait(*Owner->Work, nullptr);
}

void HeldUploads::sendIfInside(const Region &For, Range OnDevice) {
  if (std::ranges::any_of(Held, [&](const Upload &Each) {
        return OnDevice.overlaps(
            Range::at(Each.Rest.OnDevice, Each.Rest.Bytes));
      }))
    sendAll(&For);
}

uint64_t HeldUploads::slicesFor(const LaunchRequest &Request) const {
  uint64_t Slices = 1;
  for (const auto &[Target, Rest] : Held) {
    const Range Later =
        Range::at(Rest.OnDevice, Rest.Bytes)
            .intersect({untouchedFrom(Request, *Target, 1), UINT64_MAX});
    if (!Later.empty())
      Slices =
          std::max(Slices, Later.size() / leastPieceOf(Dev, Request, *Target));
  }
  return Slices;
}

void HeldUploads::sendFor(const LaunchRequest &Request, uint64_t Gangs) {
  if (Held.empty())
    return;
  Queue &Side = Dev.sideQueue(Direction::Upload);
  Queue &Kernels = *Request.From.Work;
  // The memory may have had another use earlier in the kernels' queue.
  if (Request.FirstGang == 0)
    Dev.orderAfter(Side, Kernels);
  for (auto &[Target, Rest] : Held) {
    const Address End = untouchedFrom(Request, *Target, Gangs);
    if (End <= Rest.OnDevice)
      continue;
    const uint64_t Needed = std::min(
        std::max(End - Rest.OnDevice, leastPieceOf(Dev, Request, *Target)),
        Rest.Bytes);
    Rest.Flags |= Needed < Rest.Bytes ? abi::IsSlice : 0U;
    sendPiece(Rest,
              std::min(roundUp(Needed, Dev.worthwhile(PieceUnit)), Rest.Bytes),
              Side);
  }
  std::erase_if(Held, [](const Upload &Each) { return Each.Rest.Bytes == 0; });
  Dev.orderAfter(Kernels, Side);
  Busy = &Side;
}

void HeldUploads::finish(const Region &R) {
  if (Busy && R.IsSync)
    Dev.wait(*std::exchange(Busy, nullptr), nullptr);
}

} // namespace gangway::runtime
