#include "runtime/devices/emulated/KernelRun.h"

#include "runtime/Errors.h"
#include "runtime/Process.h"
#include "runtime/devices/Device.h"
#include "runtime/devices/MaskedTraps.h"
#include "runtime/devices/Position.h"
#include "runtime/managed/ManagedHeap.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <utility>

namespace gangway::runtime {
namespace {

Extent placeOf(uint64_t Index, const Extent &Shape) {
  return {static_cast<uint32_t>(Index % Shape[0]),
          static_cast<uint32_t>(Index / Shape[0] % Shape[1]),
          static_cast<uint32_t>(Index / Shape[0] / Shape[1])};
}

/// A step that visits every number below `Count`.
uint64_t randomStep(uint64_t Count, std::mt19937_64 &Random) {
  uint64_t Step = Random() % Count;
  while (std::gcd(Step, Count) != 1)
    ++Step;
  return Step;
}

} // namespace

void KernelRun::run(const Extent &Grid, const Extent &Block) {
  std::vector<uint32_t> Order(volume(Block));
  std::iota(Order.begin(), Order.end(), 0);
  std::vector<Extent> Places;
  Places.reserve(Order.size());
  for (const uint32_t Lane : Order)
    Places.push_back(placeOf(Lane, Block));
  std::ranges::shuffle(Order, Machine.Random);

  const MaskedTraps AsOnGpu;
  const Position Outer = Here;
  Here = {.Kernel = &Kernel,
          .Type = acc_device_emulated,
          .Grid = Grid,
          .Block = Block};
  Current = this;
  StackTop = toAddress(__builtin_frame_address(0));

  const uint64_t Blocks = volume(Grid);
  const uint64_t Step = randomStep(Blocks, Machine.Random);
  uint64_t Index = Machine.Random() % Blocks;
  for (uint64_t Done = 0; Done < Blocks; ++Done) {
    Index = (Index + Step) % Blocks;
    Here.Gang = placeOf(Index, Grid);
    for (const SharedVariable &Variable : Shared)
      std::memset(toPointer(Variable.Memory.Begin), Poison,
                  Variable.Memory.size());
    if (usesFibers()) {
      Machine.Lanes.runBlock(Kernel, toPointer(Arguments.Begin), Order, Places);
    } else {
      for (const uint32_t Lane : Order) {
        Here.Lane = Places[Lane];
        Kernel.Emulated(toPointer(Arguments.Begin));
      }
    }
    std::ranges::reverse(Order);
  }

  for (const SharedVariable &Variable : Shared)
    Machine.Memory.release(Variable.Memory.Begin);
  for (const Address Local : Locals)
    Machine.Memory.release(Local);
  Current = nullptr;
  Here = Outer;
}

void KernelRun::failOutsideKernel() {
  failInKernel(Here.Kernel ? &Here.Kernel->Where : nullptr,
               "code for the emulated device was called outside its kernels");
}

Fibers &KernelRun::fibers() {
  if (!usesFibers())
    failInKernel(
        &Kernel.Where,
        "a kernel that was compiled as having no barriers has reached one");
  return Machine.Lanes;
}

void *KernelRun::shared(const void *Key, uint64_t Bytes) {
  uint64_t Total = Bytes;
  for (const SharedVariable &Variable : Shared) {
    if (Variable.Key == Key)
      return toPointer(Variable.Memory.Begin);
    Total += Variable.Memory.size();
  }
  if (Total > abi::MaxSharedBytes)
    failInKernel(&Kernel.Where,
                 format("a gang needs %" PRIu64
                        " bytes of shared memory, but a GPU has %" PRIu64,
                        Total, abi::MaxSharedBytes));
  const Address Memory = Machine.Memory.allocate(Bytes);
  if (!Memory)
    failInKernel(&Kernel.Where, "out of device memory for a gang's variables");
  Shared.push_back({Key, Range::at(Memory, Bytes)});
  return toPointer(Memory);
}

void *KernelRun::global(const void *Host) const {
  const auto Found = Globals.find(Host);
  return Found == Globals.end() ? nullptr : toPointer(Found->second);
}

void *KernelRun::allocate(uint64_t Bytes) {
  const uint64_t Room = Machine.Heap.available();
  if (Bytes > Room - std::min(Room, Demand.hiddenBytes())) {
    if (!std::exchange(HasRefusedHeap, true))
      std::fprintf(stderr,
                   "%s: warning: the device's heap is full, with as many lanes "
                   "at once as a GPU runs; raise NV_ACC_CUDA_HEAPSIZE\n",
                   describe(Kernel.Where).c_str());
    return nullptr;
  }
  const Address Block = Machine.Heap.allocate(Bytes);
  if (Block)
    Demand.noteAllocation(Block, Bytes);
  return toPointer(Block);
}

void KernelRun::release(void *Allocation) {
  if (!Allocation)
    return;
  if (!Machine.Heap.release(toAddress(Allocation)))
    failInKernel(
        &Kernel.Where,
        format("a kernel frees %p, which no kernel has allocated", Allocation));
  Demand.noteRelease(toAddress(Allocation));
  forgetHits();
}

void *KernelRun::takeLocal(uint64_t Bytes) {
  const Address Local = Machine.Memory.allocate(Bytes);
  if (Local)
    Locals.insert(Local);
  return toPointer(Local);
}

void KernelRun::giveLocal(void *Local) {
  if (Locals.erase(toAddress(Local)) == 0)
    failInKernel(
        &Kernel.Where,
        format("a kernel frees %p, which it has not allocated", Local));
  Machine.Memory.release(toAddress(Local));
  forgetHits();
}

void KernelRun::forgetHits() {
  Hits.fill({});
  Recent.fill({});
}

void KernelRun::checkSlowly(Range Access, bool IsWrite,
                            const abi::Site *Where) {
  // Such as through a poisoned pointer, whose end wraps around.
  if (Access.empty())
    reportAccess(Access, IsWrite, Where);
  const auto Holds = [&](Range R) { return R.contains(Access); };
  if (Holds(usesFibers()
                ? Machine.Lanes.stack()
                : Range{toAddress(__builtin_frame_address(0)), StackTop}))
    return;
  Range &Hit = Hits[slotOf(Access.Begin)];
  if (const auto *Found = std::ranges::find_if(Recent, Holds);
      Found != Recent.end()) {
    Hit = *Found;
    return;
  }
  if (!IsWrite && (Holds(Arguments) || std::ranges::any_of(Constants, Holds)))
    return;
  for (const EmulatedMemory *Memory : {&Machine.Memory, &Machine.Heap}) {
    const Range Allocation = Memory->nearest(Access.Begin);
    if (Holds(Allocation)) {
      Hit = Recent[NumLookups++ % Recent.size()] = Allocation;
      return;
    }
  }
  if (const ManagedBlock *Block = findManaged(Access.Begin);
      Block && Holds(Block->Bytes)) {
    Hit = Recent[NumLookups++ % Recent.size()] = Block->Bytes;
    return;
  }
  const Range Segment = constantsAt(Access.Begin);
  if (IsWrite || !Holds(Segment))
    reportAccess(Access, IsWrite, Where);
  Constants.push_back(Segment);
}

void KernelRun::reportAccess(Range Access, bool IsWrite,
                             const abi::Site *Where) const {
  std::string Message =
      format("a kernel %s %" PRIu64 " bytes at 0x%" PRIx64
             ", which is outside device memory",
             IsWrite ? "writes" : "reads", Access.size(), Access.Begin);
  constexpr uint64_t Near = 64;
  const Range Allocation = Machine.Memory.nearest(Access.Begin + Near);
  if (isManaged(Access.Begin))
    Message += "\nnote: that is in the managed heap, but past the end of a "
               "block, or in one that was freed";
  else if (!Allocation.empty() &&
           Range{Allocation.Begin - Near, Allocation.End + (4 * KiB)}.contains(
               Access.Begin))
    Message += format("\nnote: that is at offset %" PRId64
                      " of an allocation of %" PRIu64
                      " bytes; is a section too short?",
                      static_cast<int64_t>(Access.Begin - Allocation.Begin),
                      Allocation.size());
  else
    Message += "\nnote: is the data not present, or a pointer not attached?";
  Message += "\nnote: in the kernel at " + describe(Kernel.Where);
  failInKernel(Where ? Where : &Kernel.Where, Message);
}

} // namespace gangway::runtime
