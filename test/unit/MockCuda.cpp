/// A libcuda.so.1 with one or two GPUs, which does work as late as CUDA allows
/// and refuses what CUDA refuses. A unit test's kernel is a host function, run
/// as one lane. A compiled program's kernel does nothing, unless
/// MOCK_CUDA_RUNS=1 has its PTX interpreted.
#include "MockMachine.h"
#include "ptx/Ptx.h"

#include "abi/Overlap.h"

#include <cstring>
#include <optional>
#include <utility>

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

struct gangway::runtime::cuda::ModuleTag {
  std::optional<test::ptx::Module> Code;
};
struct gangway::runtime::cuda::FunctionTag {
  test::ptx::Kernel *Code = nullptr;
};

struct gangway::runtime::cuda::LinkerTag {
  std::string Text;
};

namespace gangway::test {
namespace {

/// Stand for GPU code that the compiler made, which the mock cannot run.
ModuleTag CompiledModule;
FunctionTag CompiledKernel;

void drainAll(Context Owner) {
  for (StreamTag &S : machine().Streams)
    if (S.Owner == Owner)
      S.drain();
  setManagedOpen(true);
}

/// All that a compiled kernel does without its PTX is to signal its end.
void runKernel(Function Kernel, const ptx::Extent &Grid,
               const ptx::Extent &Block, const std::string &Arguments) {
  if (Kernel && Kernel->Code) {
    require(Kernel->Code->ParameterBytes == Arguments.size(),
            "a kernel gets arguments of another size");
    ptx::launch(*Kernel->Code, Grid, Block, Arguments);
    return;
  }
  if (Kernel == &CompiledKernel) {
    abi::Steering End{};
    Arguments.copy(reinterpret_cast<char *>(&End), sizeof End,
                   Arguments.size() - sizeof End);
    if (End.Ticket != 0)
      *End.Finished = End.Ticket;
    return;
  }
  void (*Entry)(const void *) = nullptr;
  Arguments.copy(reinterpret_cast<char *>(&Entry), sizeof Entry,
                 sizeof(abi::ArgumentHeader));
  Entry(Arguments.data());
}

std::function<void()> bind(Function Kernel, const Extent &Grid,
                           const Extent &Block, void **Extra) {
  return [=, Arguments = std::string(static_cast<char *>(Extra[1]),
                                     *static_cast<size_t *>(Extra[3]))] {
    runKernel(Kernel, Grid, Block, Arguments);
  };
}

} // namespace

MockState *mockState() { return &machine(); }

/// For programs in C.
extern "C" unsigned mockCalls(const char *Name) {
  return machine().Calls[Name];
}

// NOLINTBEGIN(readability-identifier-naming)
// The runtime does not call these, but programs do.
extern "C" Result cuCtxGetDevice(int *Gpu) {
  return call(__func__, [&] {
    *Gpu = static_cast<int>(Current - machine().Contexts.data());
  });
}

extern "C" Result cuStreamDestroy_v2(Stream S) {
  return call(__func__, [&] { live(S).IsDestroyed = true; });
}

extern "C" Result cuMemcpyHtoD_v2(Address To, const void *From, size_t Bytes) {
  Stream Own = nullptr;
  cuStreamCreate(&Own, StreamBlocking);
  const Result Code = cuMemcpyHtoDAsync_v2(To, From, Bytes, Own);
  return Code == Success ? cuStreamSynchronize(Own) : Code;
}

static thread_local Context Pushed;

extern "C" Result cuCtxPushCurrent_v2(Context C) {
  return answer(&Pushed, std::exchange(Current, C));
}

extern "C" Result cuCtxPopCurrent_v2(Context *C) {
  return answer(C, std::exchange(Current, Pushed));
}

/// The default stream waits for all the blocking ones.
extern "C" Result cuMemcpy(Address To, Address From, size_t Bytes) {
  return call(__func__, [&] {
    drainAll(Current);
    std::memmove(toPointer(To), toPointer(From), Bytes);
  });
}

extern "C" Result cuDevicePrimaryCtxReset_v2(int Gpu) {
  const std::lock_guard Guard(machine().Mutex);
  ContextTag &Reset = machine().Contexts.at(Gpu);
  drainAll(&Reset);
  for (StreamTag &S : machine().Streams)
    S.IsDestroyed |= S.Owner == &Reset;
  for (const auto &[Start, Owner] : machine().Owners)
    if (Owner == &Reset)
      machine().OnDevice.erase(Start);
  Reset = {Reset.Id + 1};
  return Success;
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
Result cuDeviceGetCount(int *Count) {
  return answer(Count, setting("MOCK_CUDA_GPUS", 1));
}
Result cuDeviceGet(int *Gpu, int Number) { return answer(Gpu, Number); }
Result cuDeviceTotalMem_v2(size_t *Bytes, int) {
  return answer(Bytes, machine().Capacity);
}
Result cuDevicePrimaryCtxRetain(Context *C, int Gpu) {
  const std::lock_guard Guard(machine().Mutex);
  *C = &machine().Contexts.at(Gpu);
  (*C)->IsActive = true;
  return Success;
}
Result cuCtxGetId(Context C, unsigned long long *Id) {
  const std::lock_guard Guard(machine().Mutex);
  return C->IsActive ? answer(Id, C->Id) : ContextDestroyed;
}
Result cuCtxSynchronize() {
  return call(__func__, [] { drainAll(Current); });
}
Result cuCtxEnablePeerAccess(Context, unsigned) {
  return call(__func__, [] { Current->ReachesPeer = true; });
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
  case Attribute::ConcurrentManagedAccess:
    return answer(Value, setting("MOCK_CUDA_CONCURRENT", 1));
  case Attribute::MaxPitch:
    return answer(Value, INT32_MAX);
  default:
    return answer(Value, 2048);
  }
}

Result cuStreamCreate(Stream *S, unsigned) {
  return call(__func__, [&] {
    *S = &machine().Streams.emplace_back();
    (*S)->Owner = Current;
  });
}

Result cuStreamQuery(Stream S) {
  return call(__func__, [&] {
    if (live(S).Pending.empty())
      return Success;
    S->runUntil(S->Added - S->Pending.size() + 1);
    return NotReady;
  });
}

Result cuStreamSynchronize(Stream S) {
  return call(__func__, [&] {
    if (S)
      live(S).drain();
    setManagedOpen(true);
  });
}

Result cuStreamWaitEvent(Stream S, Event E, unsigned) {
  return call(__func__, [&] { live(S).add([Now = *E] { Now.reach(); }); });
}

Result cuEventCreate(Event *E, unsigned) {
  return call(__func__, [&] { *E = new EventTag; });
}

Result cuEventDestroy_v2(Event E) {
  return call(__func__, [&] { delete E; });
}

Result cuEventRecord(Event E, Stream S) {
  return call(__func__, [&] { *E = {S, S ? live(S).Added : 0}; });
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

Result cuModuleLoadDataEx(Module *M, const void *Image, unsigned, int *,
                          void **) {
  return call(__func__, [&] {
    machine().Loaded = static_cast<const char *>(Image);
    const bool IsCompiled =
        machine().Loaded.starts_with("\177ELF") ||
        machine().Loaded.find(".target") != std::string::npos;
    *M = IsCompiled ? &CompiledModule : nullptr;
    if (setting("MOCK_CUDA_RUNS", 0) == 0)
      return Success;
    // The runtime then loads the PTX instead.
    if (machine().Loaded.starts_with("\177ELF"))
      return InvalidValue;
    *M = new ModuleTag{ptx::Module(machine().Loaded)};
    return Success;
  });
}

Result cuModuleUnload(Module) {
  return call(__func__, [] {});
}

Result cuModuleGetFunction(Function *F, Module M, const char *Name) {
  return call(__func__, [&] {
    if (M && M->Code)
      *F = new FunctionTag{&M->Code->Kernels.at(Name)};
    else
      *F = M == &CompiledModule ? &CompiledKernel : nullptr;
  });
}

Result cuModuleGetGlobal_v2(Address *A, size_t *, Module M, const char *Name) {
  return call(__func__, [&] {
    *A = M && M->Code ? toAddress(M->Code->Globals[Name].data())
                      : toAddress(static_cast<void *>(
                            &(machine().Globals[Name] = nullptr)));
    machine().OnDevice[*A] = sizeof(void *);
    return *A ? Success : NotFound;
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

Result cuLaunchKernel(Function Kernel, unsigned GridX, unsigned GridY,
                      unsigned GridZ, unsigned BlockX, unsigned BlockY,
                      unsigned BlockZ, unsigned, Stream S, void **,
                      void **Extra) {
  return call(__func__, [&] {
    require(S->Owner == Current, "a kernel goes to another GPU's stream");
    setManagedOpen(false);
    live(S).add(
        bind(Kernel, {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ}, Extra));
  });
}

Result cuStreamBeginCapture_v2(Stream, int) {
  return call(__func__, [] {});
}

Result cuStreamEndCapture(Stream S, Graph *G) {
  return call(__func__,
              [&] { *G = new GraphTag{std::exchange(S->Pending, {})}; });
}

/// A node is its number, counted from 1.
Result cuStreamGetCaptureInfo_v2(Stream S, int *, uint64_t *, Graph *,
                                 const GraphNode **Last, size_t *NumLast) {
  return call(__func__, [&] {
    static GraphNode Newest = nullptr;
    Newest = toPointer<GraphNodeTag>(S->Pending.size());
    *Last = &Newest;
    *NumLast = 1;
  });
}

Result cuGraphExecKernelNodeSetParams(GraphExec E, GraphNode Node,
                                      const KernelNode *New) {
  return call(__func__, [&] {
    E->Nodes.at(toAddress(Node) - 1) =
        bind(New->Entry, New->Grid, New->Block, New->Extra);
  });
}

Result cuGraphInstantiateWithFlags(GraphExec *E, Graph G, unsigned long long) {
  return call(__func__, [&] { *E = new GraphExecTag{*G}; });
}

Result cuGraphLaunch(GraphExec E, Stream S) {
  return call(__func__, [&] {
    for (const std::function<void()> &Node : E->Nodes)
      live(S).add(Node);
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
  const Extent &Grid = Config->Grid;
  const Extent &Block = Config->Block;
  return cuLaunchKernel(Entry, Grid[0], Grid[1], Grid[2], Block[0], Block[1],
                        Block[2], 0, Config->Queue, nullptr, Extra);
}
// NOLINTEND(readability-identifier-naming)

} // namespace gangway::test
