#include "runtime/devices/emulated/EmulatedDevice.h"

#include "runtime/Errors.h"
#include "runtime/Modules.h"
#include "runtime/Process.h"
#include "runtime/Settings.h"
#include "runtime/devices/Steering.h"
#include "runtime/devices/emulated/KernelRun.h"
#include "runtime/events/Events.h"
#include "runtime/events/Observer.h"
#include "runtime/managed/ManagedHeap.h"
#include "runtime/overlap/Switches.h"

#include <cinttypes>
#include <cstring>
#include <deque>
#include <functional>

namespace gangway::runtime {
namespace {

/// Small, so that modest loops stride over their grid.
constexpr GridLimits Limits = {{256, 16, 16}, 4, 1024, 16 * MiB};
constexpr uint64_t CudaDefaultHeap = 8 * MiB;
/// A real queue is finite too.
constexpr size_t MostPending = 16384;

uint64_t capacity() {
  return settings().EmulatedMemory ? settings().EmulatedMemory : hostMemory();
}

/// Holds its work back until something waits for it.
struct LazyQueue final : Queue {
  explicit LazyQueue(bool IsSync) : IsSync(IsSync) {}

  void runUntil(uint64_t Count) {
    while (Completed < Count) {
      const std::function<void()> Work = std::move(Pending.front());
      Pending.pop_front();
      Work();
      markCompleted(Completed + 1);
    }
  }

  template <typename Function> void submit(Function Work) {
    if (!IsSync) {
      postpone(std::move(Work));
      return;
    }
    runUntil(Submitted);
    Work();
  }

  template <typename Function> void postpone(Function Work) {
    if (Pending.size() == MostPending)
      runUntil(Completed + 1);
    Pending.emplace_back(std::move(Work));
    ++Submitted;
  }

  bool IsSync;
  /// The count of operations up to the last that touches the host's memory.
  uint64_t LastCopy = 0;
  /// When the work that is being timed began.
  int64_t Started = 0;
  std::deque<std::function<void()>> Pending;
};

LazyQueue &lazy(Queue &Q) { return static_cast<LazyQueue &>(Q); }

/// A launch, with all that could change before it runs.
struct PendingLaunch {
  const abi::Kernel *Kernel;
  abi::Launch Shape;
  Extent Grid;
  Extent Block;
  std::vector<std::max_align_t> Arguments;
  std::shared_ptr<const GlobalMap> Globals;
};

class EmulatedDevice final : public Device {
public:
  explicit EmulatedDevice(int Number)
      : Device(acc_device_emulated, Number),
        Machine{EmulatedMemory(capacity()),
                EmulatedMemory(settings().HeapBytes ? settings().HeapBytes
                                                    : CudaDefaultHeap),
                std::mt19937_64(settings().EmulatedSeed),
                {}} {}

  void wait(Queue &Q, Lock *) override { lazy(Q).runUntil(Q.Submitted); }
  void orderAfter(Queue &Q, Queue &Other) override {
    if (&Q != &Other && Other.isBusy())
      lazy(Q).submit(
          [&Other, Count = Other.Submitted] { lazy(Other).runUntil(Count); });
  }
  void mark(Queue &Q, unsigned Index) override { Marks[Index] = Q.Submitted; }
  void orderAfterMark(Queue &Q, unsigned Index) override {
    lazy(Q).submit([this, Count = Marks[Index]] {
      lazy(queue(abi::AsyncSync)).runUntil(Count);
    });
  }
  bool test(Queue &Q) override {
    if (Observing)
      Observing->OnWait({number(), abi::AsyncSync}, Q.Id);
    wait(Q, nullptr);
    return true;
  }

  Address allocate(uint64_t Bytes, uint64_t Offset) override {
    if (Bytes > Machine.Memory.available())
      waitAll(nullptr);
    const Address Memory = Machine.Memory.allocate(Bytes, Offset);
    if (Memory && Observing)
      Observing->OnAllocate(Memory, Bytes);
    return Memory;
  }
  void release(Queue &Q, Address Allocation) override {
    if (Observing)
      Observing->OnRelease(Allocation);
    lazy(Q).submit([this, Allocation] { Machine.Memory.release(Allocation); });
  }
  bool isDeviceAddress(Address A) override { return holds(Range::at(A, 1)); }
  bool isOwnMemory(Address A) override { return isDeviceAddress(A); }
  uint64_t freeMemory() override { return Machine.Memory.available(); }

  void copy(Queue &Q, Direction Way, Address OnDevice, Address OnHost,
            const Box &Shape) override {
    lazy(Q).submit([=, this] {
      checkCopy(OnDevice, Shape.span());
      if (Observing)
        Shape.forEachRowPair([&](uint64_t DeviceOffset, uint64_t HostOffset) {
          Observing->OnCopy(Way == Direction::Upload, OnDevice + DeviceOffset,
                            OnHost + HostOffset, Shape.Width);
        });
      copyRows(Way, OnDevice, OnHost, Shape);
    });
    lazy(Q).LastCopy = Q.Submitted;
    if (Way == Direction::Download && Q.isBusy())
      Q.markHostWrite(Range::at(OnHost, Shape.onHost().span()));
  }
  void write(Queue &Q, Address To, const void *From, uint64_t Bytes) override {
    if (Observing)
      Observing->OnCopy(true, To, toAddress(From), Bytes);
    lazy(Q).submit(
        [this, To, Data = std::string(static_cast<const char *>(From), Bytes)] {
          checkCopy(To, Data.size());
          Data.copy(toPointer<char>(To), Data.size());
        });
  }
  void copyWithin(Queue &Q, Address To, Address From, uint64_t Bytes) override {
    if (Observing)
      Observing->OnFill({number(), Q.Id}, To, From, Bytes);
    lazy(Q).submit([=, this] {
      checkCopy(To, Bytes);
      checkCopy(From, Bytes);
      std::memmove(toPointer(To), toPointer(From), Bytes);
    });
  }
  void zero(Queue &Q, Address To, uint64_t Bytes) override {
    if (Observing)
      Observing->OnFill({number(), Q.Id}, To, 0, Bytes);
    lazy(Q).submit([=, this] {
      checkCopy(To, Bytes);
      std::memset(toPointer(To), 0, Bytes);
    });
  }

  void launch(Queue &Q, const LaunchRequest &Request, Lock *Held) override;
  void collect(Queue &Q, const PendingOutputs &Outputs, void *To,
               Lock *) override {
    const std::unique_ptr<char[]> Buffer(toPointer<char>(Outputs.Buffer));
    lazy(Q).runUntil(Outputs.Position);
    std::memcpy(To, Buffer.get(), Outputs.Bytes);
  }
  GridLimits gridLimits() const override { return Limits; }
  /// Small programs must meet every trick too.
  uint64_t worthwhile(uint64_t) const override { return 64; }

  /// A GPU runs what is left, and reports its faults. But the host's side of a
  /// copy may be gone by now.
  void prepareForExit() override {
    if (std::ranges::all_of(queues(), [](Queue *Q) {
          return lazy(*Q).LastCopy <= Q->Completed;
        }))
      waitAll(nullptr);
  }

  /// Timing makes no kernel run sooner.
  void startTiming(Queue &Q, const abi::Work &W) override {
    const auto Start = [&Q] { lazy(Q).Started = abi::now(); };
    if (W.Code && !mustRunAlone())
      lazy(Q).postpone(Start);
    else
      lazy(Q).submit(Start);
  }
  void stopTiming(Queue &Q, const abi::Work &W) override {
    auto Stop = [&Q, Done = W]() mutable {
      Done.Start = lazy(Q).Started;
      Done.End = abi::now();
      reportWork(Done);
    };
    if (Q.isBusy())
      lazy(Q).postpone(std::move(Stop));
    else
      lazy(Q).submit(std::move(Stop));
  }

private:
  std::unique_ptr<Queue> createQueue(bool IsSync) override {
    return std::make_unique<LazyQueue>(IsSync || Observing);
  }
  bool holds(Range R) const {
    if (const ManagedBlock *Block = findManaged(R.Begin))
      return !R.empty() && Block->Bytes.contains(R);
    return !R.empty() && (Machine.Memory.nearest(R.Begin).contains(R) ||
                          Machine.Heap.nearest(R.Begin).contains(R));
  }
  void checkCopy(Address OnDevice, uint64_t Bytes) const {
    if (!holds(Range::at(OnDevice, Bytes)))
      fail(nullptr,
           format("a copy of %" PRIu64 " bytes at 0x%" PRIx64
                  " is outside device memory",
                  Bytes, OnDevice),
           acc_error_execution);
  }
  void refreshGlobals(const GlobalAddresses &Addresses);
  void run(PendingLaunch &L);

  EmulatedMachine Machine;
  std::array<uint64_t, MostMarks> Marks{};
  std::shared_ptr<const GlobalMap> Globals;
  std::pair<uint64_t, uint64_t> GlobalsVersion;
};

void EmulatedDevice::refreshGlobals(const GlobalAddresses &Addresses) {
  const std::pair Version(modulesVersion(), Addresses.version());
  if (Globals && Version == GlobalsVersion)
    return;
  GlobalMap Map;
  for (const abi::Module *M : allModules())
    for (const abi::Global &G : globalsOf(*M))
      if (const Address OnDevice = Addresses.addressOf(G))
        Map.emplace(G.Host, OnDevice);
  Globals = std::make_shared<const GlobalMap>(std::move(Map));
  GlobalsVersion = Version;
}

void EmulatedDevice::run(PendingLaunch &L) {
  const abi::Site &Where = L.Kernel->Where;
  const int64_t PerGang = L.Shape.GpuScratchPerGang;
  const Address Scratch =
      Machine.Memory.allocate(scratchBytes(volume(L.Grid), PerGang));
  const Address Outputs = Machine.Memory.allocate(L.Shape.OutputBytes);
  if (!Scratch || !Outputs)
    failForScratch(Where, volume(L.Grid), PerGang);
  const std::span Header(toPointer<char>(Scratch), abi::ScratchHeaderBytes);
  std::ranges::fill(Header, 0);
  const abi::ArgumentHeader Pointers{toPointer(Scratch), toPointer(Outputs)};
  std::memcpy(L.Arguments.data(), &Pointers, sizeof Pointers);

  KernelRun(Machine, *L.Kernel, L.Shape, *L.Globals,
            Range::at(toAddress(L.Arguments.data()), L.Kernel->ArgumentBytes))
      .run(L.Grid, L.Block);

  if (std::ranges::count(Header, 0) != abi::ScratchHeaderBytes)
    fail(&Where, "a kernel did not leave its scratch header zero");
  if (L.Shape.OutputBytes != 0)
    std::memcpy(L.Shape.Outputs, toPointer(Outputs), L.Shape.OutputBytes);
  Machine.Memory.release(Scratch);
  Machine.Memory.release(Outputs);
}

void EmulatedDevice::launch(Queue &Q, const LaunchRequest &Request,
                            Lock *Held) {
  const abi::Kernel &K = Request.Kernel;
  if (!K.Emulated)
    fail(&K.Where,
         "this region has no code for the emulated device; compile "
         "it with -acc or -acc=gpu",
         acc_error_wrong_device_type);
  refuseUncheckedKernel(Request.From.Where);
  refreshGlobals(*Request.Globals);
  GridLimits Fitting = Limits;
  Fitting.ScratchBytes = std::min(Limits.ScratchBytes, freeMemory() / 2);
  PendingLaunch L{&K,
                  Request.Shape,
                  fitGrid(Request.Shape, Fitting, K.Where),
                  blockOf(Request.Shape, K.Where),
                  std::vector<std::max_align_t>(
                      (K.ArgumentBytes / sizeof(std::max_align_t)) + 1),
                  Globals};
  steer(*this, Q, Request, L.Grid);
  std::memcpy(L.Arguments.data(), Request.Arguments, K.ArgumentBytes);
  if (Request.Later)
    L.Shape.Outputs = new char[L.Shape.OutputBytes];
  const Address Outputs = toAddress(L.Shape.Outputs);
  {
    const WorkSpan Launching(*this, Request, L.Grid, L.Block);
    auto Run = [this, L = std::move(L)]() mutable { run(L); };
    if (Request.Effects && !mustRunAlone())
      lazy(Q).postpone(std::move(Run));
    else
      lazy(Q).submit(std::move(Run));
  }
  const uint64_t Bytes = Request.Shape.OutputBytes;
  if (Request.Later)
    *Request.Later = {Outputs, Bytes, Q.Submitted};
  else if (Bytes != 0)
    wait(Q, Held);
}

} // namespace

DeviceInfo describeEmulated() {
  return {"Emulated GPU",
          "Gangway",
          "Gangway " GANGWAY_VERSION,
          capacity(),
          {{"Multiprocessors", std::to_string(Limits.Multiprocessors)},
           {"Lanes in a gang", format("up to %u", abi::MaxLanes)}},
          {.Lanes = uint64_t{Limits.Multiprocessors} *
                    Limits.LanesPerMultiprocessor}};
}

Device &openEmulated(int Number) { return *new EmulatedDevice(Number); }

} // namespace gangway::runtime
