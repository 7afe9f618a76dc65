/// Starts kernels on a GPU.
#include "runtime/devices/Steering.h"
#include "runtime/devices/nvidia/Gpu.h"
#include "runtime/events/Events.h"
#include "runtime/overlap/Switches.h"

#include <span>
#include <utility>

namespace gangway::runtime {
namespace {

/// Whether its launch costs as much as its work, and the host is not about to
/// wait for it.
bool mayBatch(const LaunchRequest &Request, const abi::Steering &Steering,
              const cuda::KernelCall &Call) {
  constexpr uint64_t MostBytes = 32 * MiB;
  constexpr uint64_t MostLanes = 1 << 20;
  return Request.has(abi::Contained | abi::Replayable) &&
         Request.Shape.OutputBytes == 0 && Steering.Ticket == 0 &&
         Request.Shape.Bytes <= MostBytes &&
         volume(Call.Grid) * volume(Call.Block) <= MostLanes &&
         uses(Overlap::Graphs);
}

/// With less, large private arrays would leave multiprocessors idle.
uint64_t scratchToKeepBusy(const abi::Launch &L, const GridLimits &Limits,
                           const Extent &Block) {
  constexpr uint64_t BusyLanes = 1024;
  const uint64_t Gangs = std::clamp<uint64_t>(BusyLanes / volume(Block), 1, 32);
  return scratchBytes(Gangs * Limits.Multiprocessors, L.GpuScratchPerGang);
}

} // namespace

bool Gpu::fillSlots(Queue &Q, Programs::Program &P,
                    const GlobalAddresses &Globals) {
  if (std::exchange(P.SlotsVersion, Globals.version()) == Globals.version())
    return P.HasAllGlobals;
  bool HasChanged = false;
  for (Programs::Slot &S : P.Slots) {
    const Address Value = Globals.addressOf(*S.Global);
    if (Value == S.Value)
      continue;
    // Kernels in other queues may still read the old value.
    if (!std::exchange(HasChanged, true))
      orderAfterAll(Q);
    S.Value = Value;
    write(Q, S.OnDevice, &Value, sizeof Value);
  }
  // Later ones must read the new value.
  if (HasChanged)
    wait(Q, nullptr);
  P.HasAllGlobals =
      std::ranges::count(P.Slots, Address{0}, &Programs::Slot::Value) == 0;
  return P.HasAllGlobals;
}

PendingOutputs Gpu::prepareOutputs(const LaunchRequest &Request) {
  const uint64_t Bytes = Request.Shape.OutputBytes;
  if (Bytes == 0)
    return {};
  const Address Buffer = allocateHostVisible(Bytes);
  for (volatile uint32_t &Word : std::span(toPointer<volatile uint32_t>(Buffer),
                                           Bytes / sizeof(uint32_t)))
    Word = NotWritten;
  return {Buffer, Bytes, 0,
          (Request.Kernel.Flags & abi::OnlyGivesOutputs) ||
              (Request.has(abi::EndsWithOutputs) && uses(Overlap::Signals))};
}

/// Has a synchronous kernel say that it has started, so that a fault is blamed
/// on it, and that it has ended, if the host is likely to wait for that.
void Gpu::askForProgress(Queue &Q, const LaunchRequest &Request,
                         const Extent &Grid, bool MaySignal,
                         abi::Steering &To) {
  const abi::Site *Where = &Request.Kernel.Where;
  if (Q.Seen >= streamOf(Q).LastKernel) {
    Reported->Started = Where;
  } else {
    To.Started = toPointer<const void *>(toAddress(Reported) +
                                         offsetof(Progress, Started));
    To.Name = Where;
  }

  const Address Before = toAddress(std::exchange(LastKernel, &Request.Kernel));
  LastPlace = (toAddress(LastKernel) + (3 * Before)) % Places;
  const bool IsAwaited = !WasNotAwaited[LastPlace];
  WasNotAwaited[LastPlace] = true;
  if (MaySignal && IsAwaited && Request.has(abi::Signals | abi::Contained) &&
      Request.NumGangs == 0 && volume(Grid) <= abi::MostSignallingGangs &&
      !Request.From.TouchesHost && uses(Overlap::Signals)) {
    To.Finished =
        toPointer<uint64_t>(toAddress(Reported) + offsetof(Progress, Finished));
    To.Ticket = streamOf(Q).LastSignal = Q.Submitted + 1;
  }
}

Address Gpu::lendScratch(Queue &Q, const abi::Launch &L, const abi::Site &Where,
                         Extent &Grid) {
  const auto Fit = [&](uint64_t Allowance) {
    GridLimits Within = Limits;
    Within.ScratchBytes = Allowance;
    Grid = fitGrid(L, Within, Where);
    return scratchFor(Q, scratchBytes(volume(Grid), L.GpuScratchPerGang));
  };
  const uint64_t Modest = scratchAllowance(Q);
  const uint64_t Busy =
      std::min(scratchToKeepBusy(L, Limits, blockOf(L, Where)), Capacity / 16);
  const Address Scratch = Fit(std::max(Modest, Busy));
  return !Scratch && Busy > Modest ? Fit(Modest) : Scratch;
}

void Gpu::releaseSpare() {
  if (Spare.empty())
    return;
  for (Queue *Q : queues())
    streamOf(*Q).Line.Spare = {};
  releaseBlock(SpareUser ? *SpareUser : queue(abi::AsyncSync),
               std::exchange(Spare, {}).Begin);
}

/// A rule moves whole arrays, of which another queue may be writing a part. So
/// only a queue that works alone gets the memory.
void Gpu::lendSpare(Queue &Q) {
  if (const uint64_t Bytes = Book.spareBytes();
      Bytes == 0 || Bytes > Spare.size()) {
    releaseSpare();
    // The program's own calls of CUDA must find memory too.
    Address Block = Bytes != 0 ? Memory.take(Bytes) : 0;
    if (!Block && Bytes != 0 && Bytes <= freeMemory() / 4)
      Block = Memory.grow(Bytes);
    if (Bytes != 0 && !Block)
      Book.giveUpSpares();
    Spare = Block ? Range::at(Block, Bytes) : Range();
  }
  const bool IsAlone = std::ranges::none_of(queues(), [&](const Queue *Other) {
    return Other != &Q && Other->isBusy();
  });
  streamOf(Q).Line.Spare = IsAlone ? Spare : Range();
  if (IsAlone && !Spare.empty())
    SpareUser = &Q;
}

void Gpu::awaitSpareUser(const Queue *Q) {
  constexpr unsigned MostWaits = 16;
  if (!SpareUser || SpareUser == Q)
    return;
  Queue &Other = *std::exchange(SpareUser, nullptr);
  if (poll(Other))
    return;
  wait(Other, nullptr);
  if (++WaitsForSpare == MostWaits)
    Book.giveUpSpares();
}

void Gpu::startHeldLaunches() {
  if (!wasReset())
    for (Queue *Q : queues())
      if (Q->Id != abi::AsyncSync)
        streamOf(*Q).flush();
}

void Gpu::launch(Queue &Q, const LaunchRequest &Request, Lock *Held) {
  const abi::Kernel &K = Request.Kernel;
  const abi::Launch &L = Request.Shape;
  requireContext(&K.Where);
  const Extent Block = blockOf(L, K.Where);
  Extent Grid = fitGrid(L, Limits, K.Where);
  if (!Request.From.IsSync)
    streamOf(Q).Line.noteArrival();
  awaitSpareUser(&Q);
  Book.attend();
  const Specializer::Sighting Seen = Specialized.choose(Request, Block, Grid);
  const Specializer::Version *Special = Seen.Special;
  if (Special && !fillSlots(Q, *Special->Code->Owner, *Request.Globals))
    Special = nullptr;
  const Programs::Entry Entry = Special ? *Special->Code : Code.find(K);
  fillSlots(Q, *Entry.Owner, *Request.Globals);

  const Address Scratch =
      L.GpuScratchPerGang != 0 && (!Special || Special->NeedsScratch)
          ? lendScratch(Q, L, K.Where, Grid)
          : scratchFor(Q, abi::ScratchHeaderBytes);
  if (!Scratch)
    failForScratch(K.Where, volume(Grid), L.GpuScratchPerGang);
  if (Entry.PoolSymbol)
    Locals.lend(Q, Entry, Grid, Block);
  PendingOutputs Outputs = prepareOutputs(Request);
  *static_cast<abi::ArgumentHeader *>(Request.Arguments) = {
      toPointer(Scratch), toPointer(Outputs.Buffer)};
  abi::Steering *Steering = steer(*this, Q, Request, Grid);
  StreamQueue &Ours = streamOf(Q);
  const bool MayHold = !Q.IsExposed && !Entry.PoolSymbol &&
                       !Request.From.TouchesHost && !mustRunAlone();
  const KnownLaunch *Which =
      MayHold ? Book.Catalog.identify(Request, Seen, Memory) : nullptr;
  const bool IsHeld = Ours.Line.wouldHold(Which);
  if (IsHeld)
    lendSpare(Q);
  else if (Book.spareBytes() == 0)
    releaseSpare();
  const bool Reports = Request.From.IsSync;
  if (Reports)
    askForProgress(Q, Request, Grid, !IsHeld, *Steering);

  const bool Chains = Request.has(abi::Chains) && uses(Overlap::Chains) &&
                      Q.isBusy() && Ours.LastKernel == Q.Submitted;
  Steering->LetsNextStart = letsNextStart(Grid) ? 1 : 0;
  LaunchLine::Launch New{&K, {Entry.Handle, Grid, Block, Chains}, Which};
  New.MayBatch = MayHold && mayBatch(Request, *Steering, New.Call);
  {
    const WorkSpan Launching(*this, Request, Grid, Block, Entry.Registers,
                             Special != nullptr, &New.Work);
    Ours.Line.add(std::move(New), Request.Arguments);
    Outputs.Position = Q.AfterTimedKernel = Ours.LastKernel = ++Q.Submitted;
    cuda::noteLaunch(&K.Where, Reports ? &Reported->Started : nullptr);
  }
  if (!Request.From.IsSync)
    Ours.Line.noteDeparture(K);
  if (Entry.PoolSymbol)
    Locals.serve(Q, Ours.Stream);
  giveBackManagedMemory(Q, /*IsKernel=*/true);
  if (Request.Later)
    *Request.Later = Outputs;
  else if (Outputs.Buffer)
    collect(Q, Outputs, L.Outputs, Held);
}

} // namespace gangway::runtime
