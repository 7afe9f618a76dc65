/// A libcuda.so.1 with one GPU, which does work as late as CUDA allows and
/// refuses what CUDA refuses. A kernel is a host function, run as one lane.
#include "MockCuda.h"

#include "runtime/devices/nvidia/Cuda.h"

#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <mutex>
#include <sys/mman.h>
#include <utility>

using namespace gangway::runtime;
using namespace gangway::runtime::cuda;

struct gangway::runtime::cuda::StreamTag {
  void add(std::function<void()> Work) {
    Pending.push_back(std::move(Work));
    ++Added;
  }
  void runUntil(uint64_t Count) {
    while (Added - Pending.size() < Count) {
      const std::function<void()> Work = std::move(Pending.front());
      Pending.pop_front();
      Work();
    }
  }
  void drain() { runUntil(Added); }

  std::deque<std::function<void()>> Pending;
  uint64_t Added = 0;
};

struct gangway::runtime::cuda::EventTag {
  void reach() const {
    if (Where)
      Where->runUntil(Count);
  }
  Stream Where = nullptr;
  uint64_t Count = 0;
};

struct gangway::runtime::cuda::GraphTag {
  std::deque<std::function<void()>> Nodes;
};
struct gangway::runtime::cuda::GraphExecTag : GraphTag {};

struct gangway::runtime::cuda::LinkerTag {
  std::string Text;
};

namespace {

int setting(const char *Variable, int Default) {
  const char *Value = std::getenv(Variable);
  return Value ? std::stoi(Value) : Default;
}

constexpr Result InvalidContext = 201;

struct Ranges : std::map<Address, uint64_t> {
  Range at(Address A) const {
    const auto After = upper_bound(A);
    if (After == begin())
      return {};
    const Range R =
        Range::at(std::prev(After)->first, std::prev(After)->second);
    return R.contains(A) ? R : Range();
  }
};

struct Machine : gangway::test::MockState {
  std::mutex Mutex;
  Ranges OnDevice;
  Ranges Pinned;
  Ranges Managed;
  std::deque<StreamTag> Streams;
};

Machine &machine() {
  static auto &Only = *new Machine;
  return Only;
}

thread_local Context Current;

template <typename Function> Result call(const char *Name, Function Work) {
  const std::lock_guard Guard(machine().Mutex);
  ++machine().Calls[Name];
  if (!Current)
    return InvalidContext;
  Result Code = Success;
  if constexpr (std::is_void_v<decltype(Work())>)
    Work();
  else
    Code = Work();
  return machine().Fault ? machine().Fault : Code;
}

template <typename T, typename U> Result answer(T *To, U Value) {
  *To = Value;
  return Success;
}

bool isOnDevice(Address A, uint64_t Bytes) {
  return machine().OnDevice.at(A).contains(Range::at(A, Bytes));
}

Result copy(Stream S, bool IsUpload, Address Device, Address Host,
            uint64_t Bytes) {
  const Range Pin = machine().Pinned.at(Host);
  if (!isOnDevice(Device, Bytes) || (!Pin.empty() && Host + Bytes > Pin.End))
    return InvalidValue;
  if (IsUpload && Pin.empty()) {
    S->add([=, Data = std::string(toPointer<char>(Host), Bytes)] {
      Data.copy(toPointer<char>(Device), Bytes);
    });
    return Success;
  }
  S->add([=] {
    std::memcpy(toPointer(IsUpload ? Device : Host),
                toPointer(IsUpload ? Host : Device), Bytes);
  });
  if (Pin.empty())
    S->drain();
  return Success;
}

Address mapPages(uint64_t Bytes) {
  return toAddress(mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

} // namespace

gangway::test::MockState *gangway::test::mockState() { return &machine(); }

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
extern "C" {
#define GANGWAY_CUDA(Name, Symbol, Parameters) Result Symbol Parameters;
#include "runtime/devices/nvidia/Cuda.def"
}

Result cuInit(unsigned) { return Success; }
Result cuGetErrorName(Result, const char **Text) {
  return answer(Text, "MOCK");
}
Result cuGetErrorString(Result, const char **Text) {
  return answer(Text, "an error");
}
Result cuDriverGetVersion(int *Version) {
  return answer(Version, setting("MOCK_CUDA_VERSION", 13000));
}
Result cuDeviceGetCount(int *Count) { return answer(Count, 1); }
Result cuDeviceGet(int *Gpu, int Number) { return answer(Gpu, Number); }
Result cuDeviceTotalMem_v2(size_t *Bytes, int) {
  return answer(Bytes, machine().Capacity);
}
Result cuDevicePrimaryCtxRetain(Context *C, int) {
  return answer(C, toPointer<ContextTag>(1));
}
Result cuCtxGetCurrent(Context *C) { return answer(C, Current); }
Result cuCtxSetCurrent(Context C) { return answer(&Current, C); }
Result cuCtxSetLimit(int, size_t) {
  return call(__func__, [] {});
}

Result cuDeviceGetName(char *Name, int Bytes, int) {
  std::strncpy(Name, "Mock GPU", Bytes);
  return Success;
}

Result cuDeviceGetAttribute(int *Value, Attribute Which, int) {
  switch (Which) {
  case Attribute::CapabilityMajor:
    return answer(Value, setting("MOCK_CUDA_CAPABILITY", 90) / 10);
  case Attribute::CapabilityMinor:
    return answer(Value, setting("MOCK_CUDA_CAPABILITY", 90) % 10);
  case Attribute::Multiprocessors:
    return answer(Value, 132);
  case Attribute::MaxPitch:
    return answer(Value, INT32_MAX);
  default:
    return answer(Value, 2048);
  }
}

Result cuMemGetInfo_v2(size_t *Free, size_t *Total) {
  return call(__func__, [&] {
    *Total = machine().Capacity;
    *Free = *Total - machine().Allocated;
  });
}

Result cuMemAlloc_v2(Address *A, size_t Bytes) {
  return call(__func__, [&] {
    Machine &M = machine();
    if (Bytes > M.Capacity - M.Allocated)
      return OutOfMemory;
    M.Allocated += Bytes;
    M.PeakAllocated = std::max(M.PeakAllocated, M.Allocated);
    *A = mapPages(Bytes);
    M.OnDevice[*A] = Bytes;
    return Success;
  });
}

/// As on a card, the pages count as free until they move.
Result cuMemAllocManaged(Address *A, size_t Bytes, unsigned) {
  return call(__func__, [&] {
    *A = mapPages(Bytes);
    machine().OnDevice[*A] = machine().Managed[*A] = Bytes;
  });
}

Result cuMemPrefetchAsync(Address A, size_t Bytes, int, Stream) {
  return call(__func__, [&] {
    machine().Prefetched += Bytes;
    return machine().Managed.at(A).contains(Range::at(A, Bytes)) ? Success
                                                                 : InvalidValue;
  });
}

Result cuMemFree_v2(Address A) {
  return call(__func__, [&] {
    const auto Node = machine().OnDevice.extract(A);
    if (!Node)
      return InvalidValue;
    if (machine().Managed.erase(A) == 0)
      machine().Allocated -= Node.mapped();
    munmap(toPointer(A), Node.mapped());
    return Success;
  });
}

Result cuMemHostAlloc(void **Memory, size_t Bytes, unsigned) {
  return call(__func__, [&] {
    *Memory = toPointer(mapPages(Bytes));
    machine().Pinned[toAddress(*Memory)] = Bytes;
  });
}

Result cuMemFreeHost(void *Memory) {
  return call(__func__, [&] { machine().Pinned.erase(toAddress(Memory)); });
}

Result cuMemHostRegister_v2(void *Memory, size_t Bytes, unsigned) {
  return call(__func__, [&] {
    const Address Begin = toAddress(Memory);
    const Range Pages{Begin - (Begin % (4 * KiB)),
                      roundUp(Begin + Bytes, 4 * KiB)};
    for (const auto &[Start, Size] : machine().Pinned)
      if (Range::at(Start, Size).overlaps(Pages))
        return InvalidValue;
    machine().Pinned[Begin] = Bytes;
    machine().Registered += Bytes;
    return Success;
  });
}

Result cuMemHostUnregister(void *Memory) {
  return call(__func__, [&] {
    const auto Node = machine().Pinned.extract(toAddress(Memory));
    machine().Registered -= Node ? Node.mapped() : 0;
    return Node ? Success : InvalidValue;
  });
}

Result cuPointerGetAttributes(unsigned, int *, void **Answers, Address A) {
  return call(__func__, [&] {
    const unsigned OnHost = machine().Pinned.at(A).empty() ? 0 : HostMemory;
    *static_cast<unsigned *>(*Answers) =
        isOnDevice(A, 1) ? DeviceMemory : OnHost;
  });
}

Result cuMemcpyHtoDAsync_v2(Address To, const void *From, size_t Bytes,
                            Stream S) {
  return call(__func__,
              [&] { return copy(S, true, To, toAddress(From), Bytes); });
}

Result cuMemcpyDtoHAsync_v2(void *To, Address From, size_t Bytes, Stream S) {
  return call(__func__,
              [&] { return copy(S, false, From, toAddress(To), Bytes); });
}

Result cuMemcpyDtoDAsync_v2(Address To, Address From, size_t Bytes, Stream S) {
  return call(__func__, [&] {
    S->add([=] { std::memcpy(toPointer(To), toPointer(From), Bytes); });
  });
}

Result cuMemcpy3DAsync_v2(const Copy3D *C, Stream S) {
  return call(__func__, [&] {
    const bool IsUpload = C->From.MemoryType == HostMemory;
    const Copy3D::Side &Host = IsUpload ? C->From : C->To;
    const Copy3D::Side &Device = IsUpload ? C->To : C->From;
    Result Code = Host.Pitch < C->Width || Host.Height < C->Height
                      ? InvalidValue
                      : Success;
    for (size_t Z = 0; Z < C->Depth; ++Z)
      for (size_t Y = 0; Y < C->Height && Code == Success; ++Y)
        Code = copy(S, IsUpload,
                    Device.Device + ((Z * Device.Height + Y) * Device.Pitch),
                    toAddress(Host.Host) + ((Z * Host.Height + Y) * Host.Pitch),
                    C->Width);
    return Code;
  });
}

Result cuMemsetD8Async(Address To, unsigned char Value, size_t Bytes,
                       Stream S) {
  return call(__func__, [&] {
    S->add([=] { std::memset(toPointer(To), Value, Bytes); });
  });
}

Result cuStreamCreate(Stream *S, unsigned) {
  return call(__func__, [&] { *S = &machine().Streams.emplace_back(); });
}

Result cuStreamQuery(Stream S) {
  return call(__func__, [&] {
    if (S->Pending.empty())
      return Success;
    S->runUntil(S->Added - S->Pending.size() + 1);
    return NotReady;
  });
}

Result cuStreamSynchronize(Stream S) {
  return call(__func__, [&] { S->drain(); });
}

Result cuStreamWaitEvent(Stream S, Event E, unsigned) {
  return call(__func__, [&] { S->add([Now = *E] { Now.reach(); }); });
}

Result cuEventCreate(Event *E, unsigned) {
  return call(__func__, [&] { *E = new EventTag; });
}

Result cuEventRecord(Event E, Stream S) {
  return call(__func__, [&] { *E = {S, S ? S->Added : 0}; });
}

Result cuEventSynchronize(Event E) {
  return call(__func__, [&] { E->reach(); });
}

/// Each operation takes a millisecond.
Result cuEventElapsedTime(float *Milliseconds, Event From, Event To) {
  return call(__func__, [&] {
    *Milliseconds = float(To->Count) - float(From->Count);
    const bool IsReached =
        To->Where->Added - To->Where->Pending.size() >= To->Count;
    return IsReached ? Success : NotReady;
  });
}

Result cuFuncGetAttribute(int *Value, int, Function) {
  return answer(Value, 32);
}

Result cuModuleLoadDataEx(Module *, const void *Image, unsigned, int *,
                          void **) {
  return call(__func__,
              [&] { machine().Loaded = static_cast<const char *>(Image); });
}

Result cuModuleUnload(Module) {
  return call(__func__, [] {});
}

Result cuModuleGetFunction(Function *, Module, const char *) {
  return call(__func__, [] {});
}

Result cuModuleGetGlobal_v2(Address *A, size_t *, Module, const char *Name) {
  return call(__func__, [&] {
    *A = toAddress(static_cast<void *>(&(machine().Globals[Name] = nullptr)));
    machine().OnDevice[*A] = sizeof(void *);
  });
}

Result cuLinkCreate_v2(unsigned, int *, void **, Linker *L) {
  return call(__func__, [&] { *L = new LinkerTag; });
}

Result cuLinkAddData_v2(Linker L, int, const void *Data, size_t, const char *,
                        unsigned, int *, void **) {
  return call(__func__, [&] {
    L->Text.append(L->Text.empty() ? "" : "+")
        .append(static_cast<const char *>(Data));
  });
}

Result cuLinkComplete(Linker L, void **Cubin, size_t *) {
  return call(__func__, [&] { *Cubin = L->Text.data(); });
}

Result cuLinkDestroy(Linker L) {
  return call(__func__, [&] { delete L; });
}

Result cuLaunchKernel(Function, unsigned, unsigned, unsigned, unsigned,
                      unsigned, unsigned, unsigned, Stream S, void **,
                      void **Extra) {
  return call(__func__, [&] {
    S->add([Arguments = std::string(static_cast<char *>(Extra[1]),
                                    *static_cast<size_t *>(Extra[3]))] {
      void (*Entry)(const void *) = nullptr;
      Arguments.copy(reinterpret_cast<char *>(&Entry), sizeof Entry,
                     sizeof(gangway::abi::ArgumentHeader));
      Entry(Arguments.data());
    });
  });
}

Result cuStreamBeginCapture_v2(Stream, int) {
  return call(__func__, [] {});
}

Result cuStreamEndCapture(Stream S, Graph *G) {
  return call(__func__,
              [&] { *G = new GraphTag{std::exchange(S->Pending, {})}; });
}

Result cuGraphInstantiateWithFlags(GraphExec *E, Graph G, unsigned long long) {
  return call(__func__, [&] { *E = new GraphExecTag{*G}; });
}

Result cuGraphLaunch(GraphExec E, Stream S) {
  return call(__func__, [&] {
    for (const std::function<void()> &Node : E->Nodes)
      S->add(Node);
  });
}

Result cuGraphDestroy(Graph G) {
  return call(__func__, [&] { delete G; });
}

Result cuGraphExecDestroy(GraphExec E) {
  return call(__func__, [&] { delete E; });
}

Result cuLaunchKernelEx(const LaunchConfig *Config, Function Entry, void **,
                        void **Extra) {
  call(__func__, [] {});
  return cuLaunchKernel(Entry, 1, 1, 1, 1, 1, 1, 0, Config->Queue, nullptr,
                        Extra);
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
