#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_REPLAYS_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_REPLAYS_H

#include "runtime/devices/nvidia/Cuda.h"

#include <string>
#include <unordered_map>
#include <vector>

namespace gangway::runtime {

/// Gathers a long run of small kernels into batches, and launches a batch that
/// keeps coming back as a CUDA graph, which costs less than its launches. One
/// in which a few arguments change each time has its graph changed.
class Replays {
public:
  /// Adds a launch to the batch. Returns false if it has not, and the caller
  /// must then launch the kernel.
  bool take(const cuda::KernelCall &Call, const void *Arguments, size_t Bytes,
            const abi::Site &Where, cuda::Stream Stream);
  bool holdsAny() const { return !Launches.empty(); }
  /// Launches what it holds, and ends the run.
  void flush(cuda::Stream Stream);
  /// Forgets all graphs, since their kernels are about to be unloaded.
  void clear();

private:
  struct Held {
    cuda::KernelCall Call;
    const abi::Site *Where;
    /// The position of the launch's arguments in `Batch`.
    size_t Offset;
    size_t Bytes;
  };

  struct Recording {
    cuda::Graph Source = nullptr;
    /// Null if the driver could not make it.
    cuda::GraphExec Ready = nullptr;
    /// For one that may change: its kernels, and the batch that they now run.
    std::vector<cuda::GraphNode> Nodes;
    std::string Batch;
  };

  void launchBatch(cuda::Stream Stream);
  void launchEach(cuda::Stream Stream);
  Recording record(bool MayChange);
  cuda::GraphExec findGraph();
  cuda::GraphExec findChangedGraph();

  size_t RunLength = 0;
  std::vector<Held> Launches;
  /// The batch's launches as bytes, so that batches can be compared.
  std::string Batch;
  /// By the hash of the batch, or of its kernels alone.
  std::unordered_map<size_t, unsigned> Sightings;
  /// By the batch, and by its kernels alone.
  std::unordered_map<std::string, Recording> Graphs;
  std::unordered_map<std::string, Recording> ChangingGraphs;
  cuda::Stream Recorder = nullptr;
};

} // namespace gangway::runtime

#endif
