#include "runtime/devices/nvidia/Cuda.h"

#include "runtime/Errors.h"

#include <atomic>
#include <dlfcn.h>

namespace gangway::runtime::cuda {
namespace {

const char *Absence = "NVIDIA's driver finds no GPU";
std::atomic<const abi::Site *> LastLaunch;
std::atomic<const abi::Site *const volatile *> LastStarted;

template <typename Pointer>
void bind(void *Library, const char *Symbol, Pointer &To) {
  To = reinterpret_cast<Pointer>(dlsym(Library, Symbol));
  if (!To)
    fail(nullptr,
         format("NVIDIA's driver is too old, and lacks %s; update it, "
                "or set ACC_DEVICE_TYPE=multicore",
                Symbol),
         acc_error_device_init);
}

int load() {
  void *Library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!Library) {
    // One that is there and does not load must not pass for no GPU. The text
    // then starts with its path, or with the name of what it needs.
    if (const std::string_view Why = dlerror();
        !Why.starts_with("libcuda.so.1: "))
      fail(nullptr,
           "cannot load NVIDIA's driver: " + std::string(Why) +
               "\nnote: install it again, or set ACC_DEVICE_TYPE=multicore",
           acc_error_device_init);
    Absence = "NVIDIA's driver, libcuda.so.1, was not found";
    return 0;
  }
#define GANGWAY_CUDA(Name, Symbol, Parameters) bind(Library, #Symbol, Api.Name);
#define GANGWAY_OPTIONAL_CUDA(Name, Symbol, Parameters)                        \
  Api.Name = reinterpret_cast<decltype(Api.Name)>(dlsym(Library, #Symbol));
#include "runtime/devices/nvidia/Cuda.def"
  // Since CUDA 12.8. The first version is slower.
  if (constexpr char Newer[] = "cuEventElapsedTime_v2"; dlsym(Library, Newer))
    bind(Library, Newer, Api.EventElapsedTime);
  const Result Code = Api.Init(0);
  if (Code == StubLibrary)
    Absence = "libcuda.so.1 is the CUDA toolkit's stub, not a driver";
  if (Code == NoDevice || Code == StubLibrary)
    return 0;
  if (Code != Success)
    failWith(Code, "start NVIDIA's driver", nullptr,
             "note: set ACC_DEVICE_TYPE=multicore to run on the CPU");
  int Count = 0;
  check(Api.DeviceGetCount(&Count), "count the GPUs");
  return Count;
}

/// From `CUDA_ERROR_ILLEGAL_ADDRESS` to `CUDA_ERROR_LAUNCH_FAILED`.
bool isKernelFault(Result Code) {
  return Code == 700 || Code == 702 || Code == 710 ||
         (Code >= 714 && Code <= 719);
}

/// The way out, where the driver's own text gives none.
const char *adviceFor(Result Code) {
  constexpr Result NotInitialized = 3, Unavailable = 46, NoCompiler = 221,
                   NewerPtx = 222, ModuleMismatch = 803, NoCompatibility = 804;
  switch (Code) {
  case NotInitialized:
    return "\nnote: a forked child cannot use CUDA if its parent had, even to "
           "count the GPUs";
  case Unavailable:
    return "\nnote: another process may hold the GPU in exclusive mode";
  case NoCompiler:
    return "\nnote: install the driver's libnvidia-ptxjitcompiler.so, or "
           "compile with -gpu=ccXX";
  case NewerPtx:
    return "\nnote: NVIDIA's driver is too old for this code; update it";
  case ModuleMismatch:
  case NoCompatibility:
    return "\nnote: libcuda.so.1 does not match the kernel's module; after an "
           "update of the driver, restart the machine";
  default:
    return "";
  }
}

} // namespace

int countGpus() {
  stopIfFailed();
  static const int Count = load();
  return Count;
}

const char *whyNoGpu() { return Absence; }

int attribute(int Gpu, Attribute Which) {
  int Value = 0;
  check(Api.DeviceGetAttribute(&Value, Which, Gpu), "query the GPU");
  return Value;
}

unsigned memoryTypeAt(Address A) {
  // The form for one attribute fails on plain memory, which tools then report.
  unsigned Type = 0;
  int Which = PointerMemoryType;
  void *Answer = &Type;
  return Api.PointerGetAttributes(1, &Which, &Answer, A) == Success ? Type : 0;
}

Range rangeAt(Address A) {
  Address Start = 0;
  size_t Bytes = 0;
  std::array Which = {PointerRangeStart, PointerRangeSize};
  std::array<void *, 2> Answers = {&Start, &Bytes};
  Api.PointerGetAttributes(Which.size(), Which.data(), Answers.data(), A);
  const Range Found = Range::at(Start, Bytes);
  return Found.contains(A) ? Found : Range();
}

Context currentContext() {
  Context Current = nullptr;
  Api.CtxGetCurrent(&Current);
  return Current;
}

ScopedContext::ScopedContext(Context Wanted)
    : Earlier(currentContext()), HasSwitched(Earlier != Wanted) {
  if (HasSwitched)
    checkCleanUp(Api.CtxSetCurrent(Wanted), "use the GPU");
}

ScopedContext::~ScopedContext() {
  if (HasSwitched)
    Api.CtxSetCurrent(Earlier);
}

Result awaitContext(Context Which) {
  const ScopedContext Current(Which);
  return Api.CtxSynchronize ? Api.CtxSynchronize()
                            : Api.StreamSynchronize(DefaultStream);
}

static std::array<void *, 5> asExtra(void *Arguments, size_t &Bytes) {
  return {toPointer(LaunchBufferPointer), Arguments,
          toPointer(LaunchBufferSize), &Bytes, nullptr};
}

Result changeNode(GraphExec In, GraphNode Node, const KernelCall &Call,
                  void *Arguments, size_t Bytes) {
  std::array Extra = asExtra(Arguments, Bytes);
  const KernelNode New{Call.Entry, Call.Grid, Call.Block,
                       0,          nullptr,   Extra.data()};
  return Api.GraphSetKernel(In, Node, &New);
}

Result launch(const KernelCall &Call, void *Arguments, size_t Bytes,
              Stream Queue) {
  std::array Extra = asExtra(Arguments, Bytes);
  auto [Entry, Grid, Block, Chains] = Call;
  if (!Chains || !Api.LaunchKernelEx)
    return Api.LaunchKernel(Entry, Grid[0], Grid[1], Grid[2], Block[0],
                            Block[1], Block[2], 0, Queue, nullptr,
                            Extra.data());
  const LaunchAttribute Early{ProgrammaticSerialization, {1}};
  const LaunchConfig Config{Grid, Block, 0, Queue, &Early, 1};
  return Api.LaunchKernelEx(&Config, Entry, nullptr, Extra.data());
}

void noteLaunch(const abi::Site *Where,
                const abi::Site *const volatile *Started) {
  LastStarted.store(Started, std::memory_order_relaxed);
  LastLaunch.store(Where, std::memory_order_relaxed);
}

void failWith(Result Code, const char *Action, const abi::Site *Where,
              const char *Log) {
  const char *Name = nullptr;
  const char *Text = nullptr;
  Api.GetErrorName(Code, &Name);
  Api.GetErrorString(Code, &Text);
  const std::string Cause = Name && Text ? format("%s (%s)", Text, Name)
                                         : format("CUDA error %d", Code);
  if (isKernelFault(Code))
    fail(LastStarted ? *LastStarted.load() : LastLaunch.load(),
         "this kernel, or one still running when it was launched, failed on "
         "the GPU: " +
             Cause +
             "\nnote: ACC_DEVICE_TYPE=emulated finds the line of a bad "
             "access\nnote: recursion may need more stack than 1 KB; set "
             "NV_ACC_CUDA_STACKSIZE",
         acc_error_execution);
  fail(Where,
       format("cannot %s: %s%s%s%s", Action, Cause.c_str(), adviceFor(Code),
              *Log ? "\n" : "", Log),
       Code == OutOfMemory ? acc_error_out_of_memory : acc_error_system);
}

} // namespace gangway::runtime::cuda
