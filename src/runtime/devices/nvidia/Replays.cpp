#include "runtime/devices/nvidia/Replays.h"

namespace gangway::runtime {
namespace {

using cuda::Api;

/// A run's first kernels go at once, since most runs are short.
constexpr size_t LeadIn = 16;
/// A multiple of the periods that loops of kernels mostly have.
constexpr size_t BatchLength = 24;
constexpr size_t LeastLength = 4;
/// Making a graph costs about as much as that many replays save.
constexpr unsigned LeastSightings = 4;
constexpr size_t MostSighted = 1024;
constexpr size_t MostGraphs = 128;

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
  if (Launches.size() == BatchLength)
    launchBatch(Stream);
  return true;
}

void Replays::launchEach(cuda::Stream Stream) {
  for (const Held &Each : Launches)
    cuda::check(
        cuda::launch(Each.Call, &Batch[Each.Offset], Each.Bytes, Stream),
        "launch the kernel", Each.Where);
}

/// Null if the driver cannot. The launches then go one by one, and report why.
cuda::GraphExec Replays::record() {
  if (!Api.GraphInstantiate)
    return nullptr;
  if (!Recorder)
    cuda::check(Api.StreamCreate(&Recorder, cuda::StreamNonBlocking),
                "create a stream");
  if (Api.StreamBeginCapture(Recorder, cuda::CaptureRelaxed) != cuda::Success)
    return nullptr;
  bool IsWhole = true;
  for (const Held &Each : Launches)
    IsWhole &= cuda::launch(Each.Call, &Batch[Each.Offset], Each.Bytes,
                            Recorder) == cuda::Success;
  cuda::Graph Graph = nullptr;
  if (Api.StreamEndCapture(Recorder, &Graph) != cuda::Success)
    return nullptr;
  cuda::GraphExec Ready = nullptr;
  IsWhole = IsWhole && Api.GraphInstantiate(&Ready, Graph, 0) == cuda::Success;
  Api.GraphDestroy(Graph);
  return IsWhole ? Ready : nullptr;
}

void Replays::launchBatch(cuda::Stream Stream) {
  auto Known = Graphs.find(Batch);
  if (Known == Graphs.end() && Launches.size() >= LeastLength) {
    if (Sightings.size() == MostSighted)
      Sightings.clear();
    if (++Sightings[std::hash<std::string>()(Batch)] >= LeastSightings) {
      if (Graphs.size() == MostGraphs)
        clear();
      Known = Graphs.emplace(Batch, record()).first;
    }
  }
  if (Known != Graphs.end() && Known->second)
    cuda::check(Api.GraphLaunch(Known->second, Stream), "launch the kernel",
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
  for (const auto &[Key, Graph] : Graphs)
    if (Graph)
      cuda::checkCleanUp(Api.GraphExecDestroy(Graph), "free a graph");
  Graphs.clear();
  Sightings.clear();
}

} // namespace gangway::runtime
