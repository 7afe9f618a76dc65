/// The part of CUDA's driver API that we use, loaded at run time.
#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_CUDA_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_CUDA_H

#include "abi/Abi.h"
#include "runtime/Address.h"
#include "runtime/devices/Grid.h"

#include <cstddef>

namespace gangway::runtime::cuda {

using Result = int;
using Context = struct ContextTag *;
using Stream = struct StreamTag *;
using Event = struct EventTag *;
using Module = struct ModuleTag *;
using Function = struct FunctionTag *;
using Graph = struct GraphTag *;
using GraphExec = struct GraphExecTag *;
using GraphNode = struct GraphNodeTag *;
using Linker = struct LinkerTag *;

constexpr Result Success = 0;
constexpr Result InvalidValue = 1;
constexpr Result OutOfMemory = 2;
constexpr Result Deinitialized = 4;
constexpr Result StubLibrary = 34;
constexpr Result NoDevice = 100;
constexpr Result NotFound = 500;
constexpr Result NotReady = 600;
constexpr Result ContextDestroyed = 709;

enum class Attribute : int { // NOLINT(performance-enum-size)
  MaxThreadsPerBlock = 1,
  MaxSharedMemoryPerBlock = 8,
  MaxPitch = 11,
  ClockKilohertz = 13,
  Multiprocessors = 16,
  MemoryClockKilohertz = 36,
  MemoryBusBits = 37,
  L2CacheSize = 38,
  MaxThreadsPerMultiprocessor = 39,
  CapabilityMajor = 75,
  CapabilityMinor = 76,
  ConcurrentManagedAccess = 89,
  SingleToDoubleRatio = 87,
};

/// Such a stream keeps in order with CUDA's default stream, where libraries and
/// the program's own kernels run unless they are told otherwise.
constexpr unsigned StreamBlocking = 0;
constexpr unsigned StreamNonBlocking = 1;
constexpr int CaptureRelaxed = 2;
constexpr StreamTag *DefaultStream = nullptr;
constexpr unsigned AttachGlobal = 1;
constexpr unsigned EventDisableTiming = 2;
constexpr unsigned HostPortable = 1;
constexpr unsigned HostDeviceMap = 2;
constexpr int FunctionRegisters = 4;
constexpr int LimitStack = 0;
constexpr int LimitPrintBuffer = 1;
constexpr int LimitMallocHeap = 2;
constexpr int PointerMemoryType = 2;
constexpr int PointerRangeStart = 11;
constexpr int PointerRangeSize = 12;
constexpr unsigned HostMemory = 1;
constexpr unsigned DeviceMemory = 2;
constexpr int JitErrorLog = 5;
constexpr int JitErrorLogBytes = 6;
constexpr int JitInputPtx = 1;
constexpr int JitInputFatbin = 2;
constexpr Address LaunchBufferPointer = 1;
constexpr Address LaunchBufferSize = 2;

/// `CUDA_MEMCPY3D`.
struct Copy3D {
  struct Side {
    size_t X = 0, Y = 0, Z = 0, Level = 0;
    unsigned MemoryType = 0;
    void *Host = nullptr;
    Address Device = 0;
    void *Array = nullptr;
    void *Reserved = nullptr;
    size_t Pitch = 0, Height = 0;
  };
  Side From, To;
  size_t Width, Height, Depth;
};

/// `CUlaunchAttribute`.
struct LaunchAttribute {
  int Id;
  alignas(8) std::array<int, 16> Value;
};
constexpr int ProgrammaticSerialization = 6;

/// `CUlaunchConfig`.
struct LaunchConfig {
  Extent Grid, Block;
  unsigned SharedBytes;
  Stream Queue;
  const LaunchAttribute *Attributes;
  unsigned NumAttributes;
};

/// `CUDA_KERNEL_NODE_PARAMS_v1`.
struct KernelNode {
  Function Entry;
  Extent Grid, Block;
  unsigned SharedBytes;
  void **Parameters;
  void **Extra;
};

struct Driver {
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GANGWAY_CUDA(Name, Symbol, Parameters) Result(*Name) Parameters;
#include "runtime/devices/nvidia/Cuda.def"
  // NOLINTEND(bugprone-macro-parentheses)
};

/// Filled by `countGpus`.
inline constinit Driver Api{};

/// Loads the driver at the first call. A driver that fails is an error.
int countGpus();
/// Why the count is 0.
const char *whyNoGpu();

int attribute(int Gpu, Attribute Which);
/// `HostMemory` if pinned, `DeviceMemory`, or 0 if CUDA does not know it.
unsigned memoryTypeAt(Address A);
/// The allocation or locked range that holds `A`. Empty if there is none.
Range rangeAt(Address A);

Context currentContext();

/// Makes a context current for a scope, and then restores the thread's own.
class ScopedContext {
public:
  explicit ScopedContext(Context Wanted);
  ScopedContext(const ScopedContext &) = delete;
  ScopedContext &operator=(const ScopedContext &) = delete;
  ~ScopedContext();

private:
  Context Earlier;
  bool HasSwitched;
};

/// Waits for all of a context's work, and so needs no stream to exist still.
Result awaitContext(Context Which);

struct KernelCall {
  Function Entry;
  Extent Grid;
  Extent Block;
  /// It may start before the kernel in front of it has ended.
  bool Chains;
};
Result launch(const KernelCall &Call, void *Arguments, size_t Bytes,
              Stream Queue);

/// Changes a node for the graph's later launches.
Result changeNode(GraphExec In, GraphNode Node, const KernelCall &Call,
                  void *Arguments, size_t Bytes);

/// Names the kernel to blame for a fault, which any later call may report. If
/// `Started` is not null, that names the one that has really started.
void noteLaunch(const abi::Site *Where,
                const abi::Site *const volatile *Started = nullptr);
[[noreturn]] void failWith(Result Code, const char *Action,
                           const abi::Site *Where, const char *Log = "");

/// `Action` follows "cannot" in the message.
inline void check(Result Code, const char *Action,
                  const abi::Site *Where = nullptr) {
  if (Code != Success)
    failWith(Code, Action, Where);
}

/// For what the program's destructors may ask after the driver has shut down,
/// or after the program has reset the GPU.
inline void checkCleanUp(Result Code, const char *Action) {
  if (Code != Deinitialized && Code != ContextDestroyed)
    check(Code, Action);
}

} // namespace gangway::runtime::cuda

#endif
