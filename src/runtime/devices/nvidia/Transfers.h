#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_TRANSFERS_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_TRANSFERS_H

#include "runtime/devices/nvidia/PinnedMemory.h"
#include "runtime/devices/nvidia/Staging.h"

namespace gangway::runtime {

/// Copies between the host and one GPU, each by the fastest way that the
/// host's memory allows. Those from or to pageable memory may block.
class Transfers {
public:
  static constexpr uint64_t MostWritten = 64 * KiB;

  Transfers(cuda::Context Context, int Gpu);

  void copy(cuda::Stream Stream, Direction Way, Address OnDevice,
            Address OnHost, const Box &Shape);
  /// Copies a box in one transfer, or returns false. `HostType` may say that
  /// the host's side is really on the GPU.
  bool copyBox(cuda::Stream Stream, Direction Way, Address OnDevice,
               Address OnHost, const Box &Shape,
               unsigned HostType = cuda::HostMemory) const;
  /// As `Device::write`, for up to `MostWritten` bytes.
  void write(cuda::Stream Stream, Address To, const void *From, uint64_t Bytes);

private:
  /// Pinned memory for the rows of one copy, without their gaps.
  struct PackedBuffer {
    Range Memory;
    cuda::Event LastUse = nullptr;
  };

  void copyPiece(cuda::Stream Stream, Direction Way, Address OnDevice,
                 Range Host);
  void copyRow(cuda::Stream Stream, Direction Way, Address OnDevice,
               Range Host);
  bool copyStaged(cuda::Stream Stream, Direction Way, Address OnDevice,
                  Address OnHost, const Box &Shape);
  bool copyPacked(cuda::Stream Stream, Direction Way, Address OnDevice,
                  Address OnHost, const Box &Shape);
  PackedBuffer &nextPackedBuffer(uint64_t Bytes);

  /// This buffer has its own pages, which nothing pins. The driver therefore
  /// reads it before the call returns.
  alignas(4 * KiB) std::array<char, MostWritten> WriteBuffer;
  Staging Stager;
  /// These are used in turn, so that the faces of a block can be uploaded
  /// without waiting for one another.
  std::array<PackedBuffer, 8> PackedBuffers;
  unsigned PackedCopies = 0;
  uint64_t MaxPitch;
  PinnedMemory &Pins = PinnedMemory::get();
};

} // namespace gangway::runtime

#endif
