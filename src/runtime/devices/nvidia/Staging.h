#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_STAGING_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_STAGING_H

#include "runtime/devices/Device.h"
#include "runtime/devices/ThreadPool.h"
#include "runtime/devices/nvidia/Cuda.h"

namespace gangway::runtime {

/// Copies pageable memory through pinned buffers on several threads. The driver
/// does that on one thread, at a third of the speed.
class Staging {
public:
  explicit Staging(cuda::Context Context);

  /// Whether a copy is large enough, and is one row or one plane of rows.
  static bool fits(const Box &Shape);
  /// Whether it should take such a copy of that size. It sets up once that is
  /// likely to pay.
  bool accepts(uint64_t Bytes);
  /// In no queue's order, and complete on return.
  void copy(Direction Way, Address OnDevice, Address OnHost, const Box &Shape);

private:
  class Pieces;

  /// What one thread uses. It fills a buffer while the other is on the bus.
  struct Channel {
    cuda::Stream Stream = nullptr;
    std::array<void *, 2> Buffers{};
    std::array<cuda::Event, 2> Done{};

    void open(Address Memory);
    void upload(Pieces &Left) const;
    void download(Pieces &Left) const;
  };

  cuda::Context Context;
  ThreadPool Threads;
  std::vector<Channel> Channels;
  uint64_t OfferedBytes = 0;
  bool HasTried = false;
};

} // namespace gangway::runtime

#endif
