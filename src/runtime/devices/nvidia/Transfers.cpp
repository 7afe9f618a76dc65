#include "runtime/devices/nvidia/Transfers.h"

#include "runtime/Launcher.h"
#include "runtime/Process.h"

#include <bit>
#include <cstring>

namespace gangway::runtime {
namespace {

using cuda::Api;
using cuda::check;

constexpr uint64_t PageBytes = 4 * KiB;
/// Which copies are worth packing.
constexpr uint64_t MostPackedWidth = 256;
constexpr uint64_t LeastPackedRows = 256;
constexpr uint64_t MostPackedBytes = 8 * MiB;

Range pagesOf(Range R) {
  return {R.Begin - (R.Begin % PageBytes), roundUp(R.End, PageBytes)};
}

/// What is pinned unasked leaves most of the machine's memory free to be paged.
uint64_t mostPinnedBytes() {
  return hostMemory() / 4 / (placement() ? placement()->LocalRanks : 1);
}

const char *actionOf(Direction Way) {
  return Way == Direction::Upload ? "copy to the GPU" : "copy from the GPU";
}

} // namespace

Transfers::Transfers(cuda::Context Context, int Gpu,
                     std::function<void()> OnLoss)
    : WriteBuffer{}, Stager(Context),
      MaxPitch(cuda::attribute(Gpu, cuda::Attribute::MaxPitch)),
      Watch(std::move(OnLoss)) {}

/// The driver refuses a copy that is only partly pinned. So pieces end at the
/// edges of pinned ranges, and at those of their pages.
Address Transfers::endOfPiece(Range Host) const {
  const auto Next = Pins.upper_bound(pagesOf(Host).Begin);
  if (Next == Pins.end())
    return Host.End;
  const Range Pin = Next->second;
  for (const Address Edge :
       {pagesOf(Pin).Begin, Pin.Begin, Pin.End, pagesOf(Pin).End})
    if (Edge > Host.Begin)
      return std::min(Edge, Host.End);
  return Host.End;
}

void Transfers::copyRow(cuda::Stream Stream, Direction Way, Address OnDevice,
                        Range Host) {
  while (!Host.empty()) {
    const Range Piece{Host.Begin, endOfPiece(Host)};
    if (Piece.size() >= Staging::LeastBytes &&
        cuda::memoryTypeAt(Piece.Begin) == 0 && Stager.isAvailable()) {
      check(Api.StreamSynchronize(Stream), actionOf(Way));
      Stager.copy(Way, OnDevice, Piece);
    } else if (Way == Direction::Upload) {
      check(Api.CopyToDevice(OnDevice, toPointer(Piece.Begin), Piece.size(),
                             Stream),
            actionOf(Way));
    } else {
      check(Api.CopyToHost(toPointer(Piece.Begin), OnDevice, Piece.size(),
                           Stream),
            actionOf(Way));
    }
    OnDevice += Piece.size();
    Host.Begin = Piece.End;
  }
}

bool Transfers::copyBox(cuda::Stream Stream, Direction Way, Address OnDevice,
                        Address OnHost, const Box &Shape,
                        unsigned HostType) const {
  const Box HostShape = Shape.onHost();
  const Range Host = Range::at(OnHost, HostShape.span());
  if (Shape.RowPitch > MaxPitch || endOfPiece(Host) != Host.End)
    return false;
  const auto HeightOf = [](const Box &B) {
    return B.Planes > 1 ? B.PlanePitch / B.RowPitch : B.Rows;
  };
  const cuda::Copy3D::Side HostSide{.MemoryType = HostType,
                                    .Host = toPointer(OnHost),
                                    .Device = OnHost,
                                    .Pitch = HostShape.RowPitch,
                                    .Height = HeightOf(HostShape)};
  const cuda::Copy3D::Side DeviceSide{.MemoryType = cuda::DeviceMemory,
                                      .Device = OnDevice,
                                      .Pitch = Shape.RowPitch,
                                      .Height = HeightOf(Shape)};
  const bool IsUpload = Way == Direction::Upload;
  const cuda::Copy3D Copy{IsUpload ? HostSide : DeviceSide,
                          IsUpload ? DeviceSide : HostSide, Shape.Width,
                          Shape.Rows, Shape.Planes};
  const cuda::Result Code = Api.CopyBox(&Copy, Stream);
  // The driver may refuse a pitch that it did not choose itself.
  if (Code == cuda::InvalidValue)
    return false;
  check(Code, actionOf(Way));
  return true;
}

Transfers::PackedBuffer &Transfers::nextPackedBuffer(uint64_t Bytes) {
  constexpr const char *Action = "prepare pinned memory";
  PackedBuffer &B = PackedBuffers[PackedCopies++ % PackedBuffers.size()];
  check(B.LastUse ? Api.EventSynchronize(B.LastUse)
                  : Api.EventCreate(&B.LastUse, cuda::EventDisableTiming),
        Action);
  if (B.Memory.size() >= Bytes)
    return B;
  if (!B.Memory.empty())
    check(Api.MemFreeHost(toPointer(B.Memory.Begin)), Action);
  void *Memory = nullptr;
  Bytes = std::bit_ceil(Bytes);
  check(Api.MemHostAlloc(&Memory, Bytes, cuda::HostPortable), Action);
  B.Memory = Range::at(toAddress(Memory), Bytes);
  return B;
}

/// The driver is slow with many short rows of pageable memory, such as a
/// column.
bool Transfers::copyPacked(cuda::Stream Stream, Direction Way, Address OnDevice,
                           Address OnHost, const Box &Shape) {
  const uint64_t Rows = Shape.Rows * Shape.Planes;
  if (Shape.Width > MostPackedWidth || Rows < LeastPackedRows ||
      Rows * Shape.Width > MostPackedBytes || cuda::memoryTypeAt(OnHost) != 0)
    return false;
  const PackedBuffer &B = nextPackedBuffer(Rows * Shape.Width);
  // To `copyRows`, the program's strided memory is the device.
  if (Way == Direction::Upload)
    copyRows(Direction::Download, OnHost, B.Memory.Begin,
             Shape.onHost().againstPacked());
  if (!copyBox(Stream, Way, OnDevice, B.Memory.Begin, Shape.againstPacked()))
    return false;
  check(Api.EventRecord(B.LastUse, Stream), actionOf(Way));
  if (Way == Direction::Download) {
    check(Api.EventSynchronize(B.LastUse), actionOf(Way));
    copyRows(Direction::Upload, OnHost, B.Memory.Begin,
             Shape.onHost().againstPacked());
  }
  return true;
}

void Transfers::copy(cuda::Stream Stream, Direction Way, Address OnDevice,
                     Address OnHost, const Box &Shape) {
  if (Shape.Rows > 1 && (copyPacked(Stream, Way, OnDevice, OnHost, Shape) ||
                         copyBox(Stream, Way, OnDevice, OnHost, Shape)))
    return;
  Shape.forEachRowPair([&](uint64_t DeviceOffset, uint64_t HostOffset) {
    copyRow(Stream, Way, OnDevice + DeviceOffset,
            Range::at(OnHost + HostOffset, Shape.Width));
  });
}

void Transfers::write(cuda::Stream Stream, Address To, const void *From,
                      uint64_t Bytes) {
  std::memcpy(WriteBuffer.data(), From, Bytes);
  check(Api.CopyToDevice(To, WriteBuffer.data(), Bytes, Stream),
        actionOf(Direction::Upload));
}

bool Transfers::pin(Range Host, bool IsAsked) {
  // A neighbour may have pinned the first page or the last.
  const Range Pages = pagesOf(Host);
  for (auto It = Pins.upper_bound(Pages.Begin);
       It != Pins.end() && It->second.Begin < Pages.End; ++It) {
    const Range Taken = pagesOf(It->second);
    if (Taken.Begin <= Host.Begin)
      Host.Begin = Taken.End;
    else
      Host.End = std::min(Host.End, Taken.Begin);
  }
  if (Host.empty() || cuda::memoryTypeAt(Host.Begin) != 0 ||
      (!IsAsked && PinnedBytes + Host.size() > mostPinnedBytes()) ||
      (!Watch.watch(pagesOf(Host)) && !IsAsked))
    return false;
  if (Api.MemHostRegister(toPointer(Host.Begin), Host.size(),
                          cuda::HostPortable) != cuda::Success) {
    Watch.forget(pagesOf(Host));
    return false;
  }
  Pins.emplace(Host.End, Host);
  PinnedBytes += Host.size();
  return true;
}

void Transfers::unpin(Range Host) {
  const auto Found = Pins.upper_bound(Host.Begin);
  if (Found == Pins.end() || !Host.contains(Found->second))
    return;
  cuda::checkCleanUp(Api.MemHostUnregister(toPointer(Found->second.Begin)),
                     "unpin host memory");
  Watch.forget(pagesOf(Found->second));
  PinnedBytes -= Found->second.size();
  Pins.erase(Found);
}

} // namespace gangway::runtime
