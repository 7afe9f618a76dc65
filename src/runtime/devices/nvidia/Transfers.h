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
  /// In one transfer, or false. `HostType` may put the host's side on the GPU.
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

  /// On pages of its own, which nothing pins, so the driver reads it at once.
  alignas(4 * KiB) std::array<char, MostWritten> WriteBuffer;
  Staging Stager;
  /// Taken in turn, so that uploading a block's faces waits for none of them.
  std::array<PackedBuffer, 8> PackedBuffers;
  unsigned PackedCopies = 0;
  uint64_t MaxPitch;
  PinnedMemory &Pins = PinnedMemory::get();
};

} // namespace gangway::runtime

#endif
