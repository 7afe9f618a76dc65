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
  /// For less, waking the threads costs more than it saves.
  static constexpr uint64_t LeastBytes = 512 * KiB;

  explicit Staging(cuda::Context Context);

  /// Whether it should take a copy of that size, which is at least
  /// `LeastBytes`. It sets up once that is likely to pay.
  bool accepts(uint64_t Bytes);
  /// In no queue's order, and complete on return.
  void copy(Direction Way, Address OnDevice, Range Host);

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
