#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_REPLAYS_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_REPLAYS_H

#include "runtime/devices/nvidia/Cuda.h"

#include <string>
#include <unordered_map>
#include <vector>

namespace gangway::runtime {

/// Gathers a long run of small kernels into batches, and launches a batch that
/// keeps coming back as a CUDA graph, which costs less than its launches.
class Replays {
public:
  /// False if it holds nothing, and the caller must launch the kernel.
  bool take(const cuda::KernelCall &Call, const void *Arguments, size_t Bytes,
            const abi::Site &Where, cuda::Stream Stream);
  /// Launches what it holds, and ends the run.
  void flush(cuda::Stream Stream);
  /// The kernels are about to be unloaded.
  void clear();

private:
  struct Held {
    cuda::KernelCall Call;
    const abi::Site *Where;
    /// Of its arguments in `Batch`.
    size_t Offset;
    size_t Bytes;
  };

  void launchBatch(cuda::Stream Stream);
  void launchEach(cuda::Stream Stream);
  cuda::GraphExec record();

  size_t RunLength = 0;
  std::vector<Held> Launches;
  /// All that tells one batch from another.
  std::string Batch;
  /// By the batch's hash.
  std::unordered_map<size_t, unsigned> Sightings;
  std::unordered_map<std::string, cuda::GraphExec> Graphs;
  cuda::Stream Recorder = nullptr;
};

} // namespace gangway::runtime

#endif
