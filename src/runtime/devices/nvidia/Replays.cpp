#include "runtime/devices/nvidia/Replays.h"

#include <utility>

namespace gangway::runtime {
namespace {

using cuda::Api;

/// A run's first kernels go at once, since most runs are short.
constexpr size_t LeadIn = 2;
constexpr size_t LeastLength = 3;
/// Making a graph costs about as much as that many replays save.
constexpr unsigned LeastSightings = 4;
constexpr size_t MostSighted = 4096;
constexpr size_t MostGraphs = 512;

/// The GPU waits while a batch fills, so a run's first batches are short. The
/// last length is a multiple of the periods that loops of kernels mostly have.
size_t batchLength(size_t RunLength) {
  if (RunLength <= LeadIn + 8)
    return 4;
  return RunLength <= LeadIn + 48 ? 8 : 24;
}

/// A launch's part of a batch starts with these.
constexpr size_t HeaderBytes = sizeof(Address) + (2 * sizeof(Extent));

template <typename T> void append(std::string &To, const T &Value) {
  To.append(reinterpret_cast<const char *>(&Value), sizeof Value);
}

} // namespace

bool Replays::take(const cuda::KernelCall &Call, const void *Arguments,
                   size_t Bytes, const abi::Site &Where, cuda::Stream Stream) {
  if (++RunLength <= LeadIn)
    return false;
  append(Batch, toAddress(Call.Entry));
  append(Batch, Call.Grid);
  append(Batch, Call.Block);
  Launches.push_back({Call, &Where, Batch.size(), Bytes});
  Batch.append(static_cast<const char *>(Arguments), Bytes);
  if (Launches.size() == batchLength(RunLength))
    launchBatch(Stream);
  return true;
}

void Replays::launchEach(cuda::Stream Stream) {
  for (const Held &Each : Launches)
    cuda::check(
        cuda::launch(Each.Call, &Batch[Each.Offset], Each.Bytes, Stream),
        "launch the kernel", Each.Where);
}

/// If the driver cannot, the launches go one by one, and report why.
Replays::Recording Replays::record(bool MayChange) {
  Recording New;
  if (!Api.GraphInstantiate)
    return New;
  if (!Recorder)
    cuda::check(Api.StreamCreate(&Recorder, cuda::StreamNonBlocking),
                "create a stream");
  if (Api.StreamBeginCapture(Recorder, cuda::CaptureRelaxed) != cuda::Success)
    return New;
  bool IsWhole = true;
  for (const Held &Each : Launches) {
    IsWhole &= cuda::launch(Each.Call, &Batch[Each.Offset], Each.Bytes,
                            Recorder) == cuda::Success;
    int Status = 0;
    const cuda::GraphNode *Last = nullptr;
    size_t NumLast = 0;
    if (MayChange &&
        Api.StreamGetCaptureInfo(Recorder, &Status, nullptr, nullptr, &Last,
                                 &NumLast) == cuda::Success &&
        NumLast == 1)
      New.Nodes.push_back(*Last);
  }
  if (Api.StreamEndCapture(Recorder, &New.Source) == cuda::Success && IsWhole &&
      (!MayChange || New.Nodes.size() == Launches.size()) &&
      Api.GraphInstantiate(&New.Ready, New.Source, 0) != cuda::Success)
    New.Ready = nullptr;
  return New;
}

cuda::GraphExec Replays::findGraph() {
  if (const auto Known = Graphs.find(Batch); Known != Graphs.end())
    return Known->second.Ready;
  if (Sightings.size() >= MostSighted)
    Sightings.clear();
  if (Graphs.size() + ChangingGraphs.size() >= MostGraphs)
    clear();
  const unsigned Seen = ++Sightings[std::hash<std::string>()(Batch)];
  if (Seen >= LeastSightings)
    return Graphs.emplace(Batch, record(false)).first->second.Ready;
  return Seen == 1 && Api.GraphSetKernel && Api.StreamGetCaptureInfo
             ? findChangedGraph()
             : nullptr;
}

/// Changing a node costs about half of a launch.
cuda::GraphExec Replays::findChangedGraph() {
  std::string Kernels;
  for (const Held &Each : Launches)
    append(Kernels, toAddress(Each.Call.Entry));
  auto Known = ChangingGraphs.find(Kernels);
  if (Known == ChangingGraphs.end()) {
    if (++Sightings[std::hash<std::string>()(Kernels)] < 4 * LeastSightings)
      return nullptr;
    Known = ChangingGraphs.emplace(Kernels, record(true)).first;
    Known->second.Batch = Batch;
  }
  Recording &Old = Known->second;
  for (size_t Index = 0; Old.Ready && Index < Launches.size(); ++Index) {
    const Held &Each = Launches[Index];
    const size_t Start = Each.Offset - HeaderBytes;
    const size_t Bytes = HeaderBytes + Each.Bytes;
    if (Old.Batch.compare(Start, Bytes, Batch, Start, Bytes) == 0)
      continue;
    if (cuda::changeNode(Old.Ready, Old.Nodes[Index], Each.Call,
                         &Batch[Each.Offset], Each.Bytes) != cuda::Success)
      return nullptr;
    Old.Batch.replace(Start, Bytes, Batch, Start, Bytes);
  }
  return Old.Ready;
}

void Replays::launchBatch(cuda::Stream Stream) {
  if (cuda::GraphExec Graph =
          Launches.size() >= LeastLength ? findGraph() : nullptr)
    cuda::check(Api.GraphLaunch(Graph, Stream), "launch the kernel",
                Launches.front().Where);
  else
    launchEach(Stream);
  Launches.clear();
  Batch.clear();
}

void Replays::flush(cuda::Stream Stream) {
  if (!Launches.empty())
    launchBatch(Stream);
  RunLength = 0;
}

/// The driver keeps a graph that is still running until it ends.
void Replays::clear() {
  for (auto *All : {&Graphs, &ChangingGraphs})
    for (const auto &[Key, One] : std::exchange(*All, {})) {
      if (One.Ready)
        cuda::checkCleanUp(Api.GraphExecDestroy(One.Ready), "free a graph");
      if (One.Source)
        cuda::checkCleanUp(Api.GraphDestroy(One.Source), "free a graph");
    }
  Sightings.clear();
}

} // namespace gangway::runtime
