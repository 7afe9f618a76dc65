#include "runtime/devices/nvidia/NvidiaDevice.h"

#include "runtime/Errors.h"
#include "runtime/Selection.h"
#include "runtime/Settings.h"
#include "runtime/devices/nvidia/Gpu.h"

#include <utility>

namespace gangway::runtime {
namespace {

using cuda::Api;
using cuda::Attribute;
using cuda::check;

int gpuOf(int Number) {
  int Handle = 0;
  check(Api.DeviceGet(&Handle, Number), "find the GPU");
  return Handle;
}

cuda::Context retainContext(int Handle) {
  cuda::Context Context = nullptr;
  check(Api.PrimaryCtxRetain(&Context, Handle), "open the GPU");
  return Context;
}

uint32_t capabilityOf(int Handle) {
  return (cuda::attribute(Handle, Attribute::CapabilityMajor) * 10) +
         cuda::attribute(Handle, Attribute::CapabilityMinor);
}

uint64_t memoryOf(int Handle) {
  size_t Bytes = 0;
  check(Api.DeviceTotalMem(&Bytes, Handle), "query the GPU");
  return Bytes;
}

abi::Peaks peaksOf(int Handle) {
  const auto Query = [&](Attribute Which) -> uint64_t {
    return cuda::attribute(Handle, Which);
  };
  const uint32_t Capability = capabilityOf(Handle);
  const bool IsNarrow =
      Capability == 60 || (Capability >= 70 && Capability <= 80);
  const uint64_t Units = Query(Attribute::Multiprocessors);
  // A fused multiply-add counts twice, and memory moves twice a clock.
  const double Single =
      2e3 * Units * (IsNarrow ? 64 : 128) * Query(Attribute::ClockKilohertz);
  return {Units * Query(Attribute::MaxThreadsPerMultiprocessor),
          2e3 * Query(Attribute::MemoryClockKilohertz) *
              Query(Attribute::MemoryBusBits) / 8,
          Single,
          Single /
              std::max<uint64_t>(Query(Attribute::SingleToDoubleRatio), 1)};
}

} // namespace

Gpu::Gpu(int Number, int Handle, cuda::Context Context)
    : Device(acc_device_nvidia, Number), Handle(Handle), Context(Context),
      IsConcurrent(
          cuda::attribute(Handle, Attribute::ConcurrentManagedAccess) != 0),
      Capacity(memoryOf(Handle)),
      Limits{CudaMaxGrid,
             static_cast<uint32_t>(
                 cuda::attribute(Handle, Attribute::Multiprocessors)),
             static_cast<uint32_t>(cuda::attribute(
                 Handle, Attribute::MaxThreadsPerMultiprocessor)),
             UINT64_MAX},
      Code(capabilityOf(Handle)), Specialized(Code, capabilityOf(Handle)),
      Book(Specialized, capabilityOf(Handle), Capacity),
      Bus(std::make_unique<Transfers>(Context, Handle)) {
  if (Api.CtxGetId)
    check(Api.CtxGetId(Context, &ContextId), "open the GPU");
  // These take milliseconds, which the first kernel's timer should not see.
  scratchFor(queue(abi::AsyncSync), abi::ScratchHeaderBytes);
  Reported = new (toPointer(allocateHostVisible(sizeof(Progress)))) Progress{};
}

/// The thread's current device stays current for CUDA. Any other is so only
/// while the runtime works on it.
void Gpu::activate() {
  IsLocked = true;
  cuda::Context Current = cuda::currentContext();
  if (Current == Context)
    return;
  cuda::checkCleanUp(Api.CtxSetCurrent(Context), "use the GPU");
  if (currentDevice() != DeviceId{type(), number()})
    Displaced = Current;
}

void Gpu::deactivate() {
  IsLocked = IsIntact = false;
  if (Displaced)
    Api.CtxSetCurrent(*std::exchange(Displaced, std::nullopt));
}

/// A primary context keeps its handle when it is reset, but not its identity.
bool Gpu::wasReset() const {
  if (IsIntact || !Api.CtxGetId)
    return false;
  unsigned long long Id = 0;
  if (Api.CtxGetId(Context, &Id) != cuda::Success || Id != ContextId)
    return true;
  IsIntact = IsLocked;
  return false;
}

void Gpu::requireContext(const abi::Site *Where) const {
  if (wasReset())
    fail(
        Where,
        format(
            "CUDA has destroyed the context of GPU %d, and all data on "
            "it\nnote: call cudaDeviceReset only after the last use of OpenACC",
            number()),
        acc_error_device_unavailable);
}

void Gpu::forget(const abi::Module &M) {
  reportTimes();
  cuda::noteLaunch(nullptr);
  Book.attend(/*IsEnding=*/true);
  Specialized.finish();
  if (wasReset())
    return;
  for (Queue *Q : queues())
    streamOf(*Q).Line.clear();
  Book.clear();
  Code.forget(M);
}

void Gpu::warmUp() {
  // A pipeline most often has three.
  constexpr size_t UsualQueues = 3;
  if (wasReset())
    return;
  Code.preload();
  while (queues().size() + SpareQueues.size() <= UsualQueues)
    SpareQueues.push_back(makeStreamQueue());
}

/// Waiting prints what kernels have printed, and reports their faults.
void Gpu::prepareForExit() {
  finish(nullptr);
  reportTimes();
  Book.attend(/*IsEnding=*/true);
  Specialized.finish();
}

void Gpu::reportTimes() {
  if (wasReset())
    return;
  for (Queue *Q : queues())
    Timer.report(streamOf(*Q).Line.Laps);
}

void Gpu::startTiming(Queue &Q, const abi::Work &W) {
  requireContext(&W.Where);
  Timer.start(streamOf(Q).flush(), streamOf(Q).Line.Laps, W);
}

void Gpu::stopTiming(Queue &Q, const abi::Work &) {
  Timer.stop(submit(Q), streamOf(Q).Line.Laps);
}

void Gpu::describeHandles(const Queue &Q, acc_api_info &To) const {
  To.device_handle = &Handle;
  To.context_handle = static_cast<const void *>(&Context);
  To.async_handle =
      static_cast<const void *>(&static_cast<const StreamQueue &>(Q).Stream);
}

int countNvidia() { return cuda::countGpus(); }

const char *whyNoNvidia() { return cuda::whyNoGpu(); }

int nvidiaDriverVersion() {
  countNvidia();
  int Version = 0;
  if (Api.DriverGetVersion)
    Api.DriverGetVersion(&Version);
  return Version;
}

NvidiaLimits limitsOfNvidia(int Number) {
  const int Handle = gpuOf(Number);
  const auto Query = [&](Attribute Which) {
    return cuda::attribute(Handle, Which);
  };
  return {static_cast<int>(capabilityOf(Handle)),
          Query(Attribute::Multiprocessors),
          Query(Attribute::MaxThreadsPerMultiprocessor),
          Query(Attribute::MaxThreadsPerBlock),
          Query(Attribute::MaxSharedMemoryPerBlock),
          Query(Attribute::L2CacheSize)};
}

DeviceInfo describeNvidia(int Number) {
  const int Handle = gpuOf(Number);
  std::array<char, 256> Name{};
  check(Api.DeviceGetName(Name.data(), Name.size() - 1, Handle),
        "query the GPU");
  const int Version = nvidiaDriverVersion();
  const NvidiaLimits Has = limitsOfNvidia(Number);
  return {Name.data(),
          "NVIDIA",
          format("CUDA %d.%d", Version / 1000, Version % 1000 / 10),
          memoryOf(Handle),
          {{"Target", format("-gpu=cc%d", Has.Capability)},
           {"Multiprocessors", format("%d", Has.Multiprocessors)},
           {"Lanes in a gang", format("up to %d", Has.LanesInGang)},
           {"Shared memory", format("%d KiB a gang", Has.SharedBytes / 1024)},
           {"L2 cache", format("%d KiB", Has.CacheBytes / 1024)}},
          peaksOf(Handle)};
}

void makeNvidiaCurrent(int Number, bool MayStart) {
  for (Context *C : openContexts())
    if (C->Dev.type() == acc_device_nvidia && C->Dev.number() == Number) {
      const Lock Activating = C->Dev.lock();
      return;
    }
  if (MayStart)
    check(Api.CtxSetCurrent(retainContext(gpuOf(Number))), "use the GPU");
}

Device &openNvidia(int Number) {
  const int Handle = gpuOf(Number);
  cuda::Context Context = retainContext(Handle);
  const cuda::ScopedContext Current(Context);
  const auto Apply = [](int Limit, uint64_t Bytes, const char *Action) {
    if (Bytes != 0)
      check(Api.CtxSetLimit(Limit, Bytes), Action);
  };
  Apply(cuda::LimitMallocHeap, settings().HeapBytes,
        "apply NV_ACC_CUDA_HEAPSIZE");
  Apply(cuda::LimitStack, settings().StackBytes, "apply NV_ACC_CUDA_STACKSIZE");
  Apply(cuda::LimitPrintBuffer, settings().PrintBytes,
        "apply NV_ACC_CUDA_PRINTFIFOSIZE");
  return *new Gpu(Number, Handle, Context);
}

} // namespace gangway::runtime
