#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_STOPWATCH_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_STOPWATCH_H

#include "abi/Watch.h"
#include "runtime/devices/nvidia/Cuda.h"

#include <deque>
#include <vector>

namespace gangway::runtime {

/// Times one GPU's work between pairs of events, by the host's clock.
///
/// Events are read once their stream is empty, when that costs least.
class Stopwatch {
public:
  struct Lap {
    abi::Work Work;
    cuda::Event Begin = nullptr;
    cuda::Event End = nullptr;
    /// The host's time once `Begin` was recorded.
    int64_t Recorded = 0;
    /// How long the host then took to launch a kernel.
    int64_t Delay = 0;
  };
  /// The timed work of one stream that has not been reported yet.
  struct Laps {
    std::deque<Lap> Pending;
    int64_t LastEnd = 0;
  };

  void start(cuda::Stream Stream, Laps &L, const abi::Work &W);
  void stop(cuda::Stream Stream, Laps &L);
  /// Reports the laps whose work has ended.
  void report(Laps &L);

private:
  cuda::Event record(cuda::Stream Stream);
  bool read(Laps &L, Lap &Next);

  std::vector<cuda::Event> Spare;
  /// The GPU's times count from a recent event, as CUDA gives only a `float`.
  cuda::Event Base = nullptr;
  int64_t BaseTime = 0;
  /// The host's clock minus the GPU's, and the GPU's time when that was last
  /// measured.
  int64_t Offset = 0;
  int64_t OffsetTime = 0;
};

} // namespace gangway::runtime

#endif
