#include "runtime/devices/nvidia/Transfers.h"

#include "runtime/devices/nvidia/Copies.h"

#include <bit>
#include <cstring>

namespace gangway::runtime {
namespace {

using cuda::Api;
using cuda::check;

/// Which copies are worth packing.
constexpr uint64_t MostPackedWidth = 256;
constexpr uint64_t LeastPackedRows = 256;
constexpr uint64_t MostPackedBytes = 8 * MiB;

} // namespace

Transfers::Transfers(cuda::Context Context, int Gpu)
    : WriteBuffer{}, Stager(Context),
      MaxPitch(cuda::attribute(Gpu, cuda::Attribute::MaxPitch)) {
  Pins.addUser(Context);
}

bool Transfers::copyStaged(cuda::Stream Stream, Direction Way, Address OnDevice,
                           Address OnHost, const Box &Shape) {
  if (!Staging::fits(Shape) || Shape.RowPitch > MaxPitch ||
      cuda::memoryTypeAt(OnHost) != 0 || !Stager.accepts(Shape.volume()))
    return false;
  check(Api.StreamSynchronize(Stream), actionOf(Way));
  Stager.copy(Way, OnDevice, OnHost, Shape);
  return true;
}

/// The driver refuses a copy that runs past the edge of a locked range. The
/// program or its MPI may have locked one, so a refused copy is split.
void Transfers::copyPiece(cuda::Stream Stream, Direction Way, Address OnDevice,
                          Range Host) {
  if (copyStaged(Stream, Way, OnDevice, Host.Begin, {.Width = Host.size()}))
    return;
  const cuda::Result Code = queueBytes(Stream, Way, OnDevice, Host);
  if (Code != cuda::InvalidValue || Host.size() <= 1) {
    check(Code, actionOf(Way));
    return;
  }
  // If the driver does not say where the edge is, halving finds it.
  Address Edge = cuda::rangeAt(Host.Begin).End;
  if (Edge <= Host.Begin || Edge >= Host.End)
    Edge = Host.Begin + (Host.size() / 2);
  copyPiece(Stream, Way, OnDevice, {Host.Begin, Edge});
  copyPiece(Stream, Way, OnDevice + (Edge - Host.Begin), {Edge, Host.End});
}

void Transfers::copyRow(cuda::Stream Stream, Direction Way, Address OnDevice,
                        Range Host) {
  while (!Host.empty()) {
    const Range Piece{Host.Begin, Pins.endOfPiece(Host)};
    copyPiece(Stream, Way, OnDevice, Piece);
    OnDevice += Piece.size();
    Host.Begin = Piece.End;
  }
}

bool Transfers::copyBox(cuda::Stream Stream, Direction Way, Address OnDevice,
                        Address OnHost, const Box &Shape,
                        unsigned HostType) const {
  const Range Host = Range::at(OnHost, Shape.onHost().span());
  if (Shape.RowPitch > MaxPitch ||
      (HostType == cuda::HostMemory && Pins.endOfPiece(Host) != Host.End))
    return false;
  return queueBox(Stream, Way, OnDevice, OnHost, Shape, HostType);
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
  const auto Held = Pins.hold();
  if (Shape.Rows > 1 && (copyPacked(Stream, Way, OnDevice, OnHost, Shape) ||
                         copyStaged(Stream, Way, OnDevice, OnHost, Shape) ||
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

} // namespace gangway::runtime
