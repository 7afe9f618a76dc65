#include "runtime/overlap/SlicedKernels.h"

#include "abi/Primitives.h"
#include "runtime/events/Notify.h"
#include "runtime/overlap/Stores.h"
#include "runtime/overlap/Switches.h"

#include <utility>

namespace gangway::runtime {
namespace {

/// Less is not worth slicing even if it is pinned.
constexpr uint64_t LeastOutput = 8 * MiB;
constexpr unsigned Slowest = abi::StoreRank - 1;

/// The address below which a store is done with, once some gangs are.
Address readyBelow(const abi::Store &S, uint32_t Axis, uint64_t Done,
                   uint64_t Gangs) {
  const uint64_t Count = S.Counts[Slowest];
  const uint64_t Share =
      (Count / Gangs * Done) + (Count % Gangs * Done / Gangs);
  // The first gang may leave lanes idle, so that warps start on a cache line.
  const uint64_t Idle = Axis == 0 ? abi::WarpSize : 0;
  return hullOf(S).Begin +
         ((Share - std::min(Share, Idle)) * S.Strides[Slowest]);
}

} // namespace

void SlicedKernels::findOutputs(const LaunchRequest &Request) {
  const std::span<const abi::Store> Stores = storesOf(*Request.Effects);
  for (const abi::Store &S : Stores) {
    const Range Hull = hullOf(S);
    if (Hull.size() < Dev.worthwhile(LeastOutput))
      continue;
    Mapping *Target = mappingOf(Request.From, S.Base);
    if (const auto Known = std::ranges::find(Outputs, Target, &Output::Target);
        Known != Outputs.end())
      Known->Written = Known->Written.join(Hull);
    else
      Outputs.push_back({Target, Hull, {}});
  }
  std::erase_if(Outputs, [&](const Output &Out) {
    return std::ranges::any_of(Stores, [&](const abi::Store &S) {
      const Mapping *Target = mappingOf(Request.From, S.Base);
      return !Target || (Target == Out.Target && hullOf(S).empty());
    });
  });
}

uint64_t SlicedKernels::slicesForDownloads(const LaunchRequest &Request) {
  const Region &R = Request.From;
  findOutputs(Request);
  uint64_t Slices = 1;
  for (const Output &Out : Outputs) {
    const auto Downloads = [&](const Region::Hold &H) {
      return H.Target == Out.Target && R.willDownload(H);
    };
    if (std::exchange(Out.Target->DownloadedAfter, nullptr) ==
            &Request.Kernel ||
        std::ranges::any_of(R.Holds, Downloads))
      Slices =
          std::max(Slices, Out.Written.size() / leastSliceOf(Dev, *Out.Target));
  }
  return Slices;
}

uint32_t SlicedKernels::countSlices(const LaunchRequest &Request) {
  const abi::Launch &L = Request.Shape;
  if (!Request.has(abi::Contained | abi::Sliceable | abi::ListsStores) ||
      !Request.From.IsSync || L.OutputBytes != 0 || L.GpuScratchPerGang != 0 ||
      !uses(Overlap::Slices))
    return 1;
  const uint64_t Slices =
      std::max(slicesForDownloads(Request), Uploads.slicesFor(Request));
  if (Slices == 1)
    return 1;
  const uint32_t Axis = Request.Effects->Axis;
  const uint32_t Gangs =
      fitGrid(L, Dev.gridLimits(), Request.Kernel.Where)[Axis];
  return Gangs == L.Grid[Axis]
             ? std::min<uint64_t>({Slices, Gangs, Device::MostMarks})
             : 1;
}

void SlicedKernels::launchSlices(const LaunchRequest &Request,
                                 uint32_t Slices) {
  const Region &R = Request.From;
  const uint32_t Axis = Request.Effects->Axis;
  const uint64_t Gangs = Request.Shape.Grid[Axis];
  LaunchRequest Slice = Request;
  for (uint32_t Index = 0; Index < Slices; ++Index) {
    const uint64_t End = Gangs * (Index + 1) / Slices;
    Slice.FirstGang += Slice.NumGangs;
    Slice.NumGangs = End - Slice.FirstGang;
    Uploads.sendFor(Slice, End);
    Dev.launch(*R.Work, Slice, nullptr);
    Dev.mark(*R.Work, Index);
    for (Output &Out : Outputs) {
      Address Ready = UINT64_MAX;
      for (const abi::Store &S : storesOf(*Request.Effects))
        if (End != Gangs && mappingOf(R, S.Base) == Out.Target)
          Ready = std::min(Ready, readyBelow(S, Axis, End, Gangs));
      Out.Ready.push_back(Ready);
    }
  }
}

bool SlicedKernels::launch(const LaunchRequest &Request, Lock *Held) {
  Outputs.clear();
  Queue &Q = *Request.From.Work;
  const uint32_t Slices = countSlices(Request);
  if (Slices > 1) {
    launchSlices(Request, Slices);
  } else {
    Uploads.send(&Request.From);
    Dev.launch(Q, Request, Held);
  }
  // A launch that waits for outputs lets other threads in.
  if (Request.Shape.OutputBytes == 0) {
    Last = &Request.Kernel;
    Position = Q.Submitted;
  }
  return Slices > 1;
}

bool SlicedKernels::download(const Region &R, Mapping &M, const Cargo &Load) {
  Queue &Q = *R.Work;
  Range Left = Range::at(Load.OnDevice, Load.Bytes);
  const auto Out = std::ranges::find_if(Outputs, [&](const Output &Each) {
    return Left.overlaps(Each.Written) &&
           2 * Left.intersect(Each.Written).size() >= Each.Written.size();
  });
  if (Out == Outputs.end() || !R.IsSync || Q.Submitted != Position ||
      Q.Seen == Position)
    return false;
  M.DownloadedAfter = Last;
  if (Out->Ready.empty())
    return false;
  notifyTransfer(Dev, R.Where, Load.Way, Load.Name, Load.Bytes);
  Queue &Side = Dev.sideQueue(Direction::Download);
  uint32_t Flags = Load.Flags | abi::IsSlice;
  for (unsigned Index = 0; Index < Out->Ready.size(); ++Index) {
    // Once the kernel has ended, the rest goes faster in one piece.
    if (Dev.poll(Q))
      Index = Out->Ready.size() - 1;
    const Range Piece = Left.intersect({0, Out->Ready[Index]});
    if (Piece.empty())
      continue;
    Dev.orderAfterMark(Side, Index);
    const Address OnHost = M.toHost(Piece.Begin);
    const WorkSpan Copying(Dev, R,
                           {Load.Way, Load.Name, OnHost, Piece.Begin,
                            Piece.size(), Flags, false, &Side});
    Dev.copy(Side, Load.Way, Piece.Begin, OnHost, {.Width = Piece.size()});
    Flags |= abi::Continues;
    Left.Begin = Piece.End;
  }
  Dev.wait(Side, nullptr);
  return true;
}

} // namespace gangway::runtime
