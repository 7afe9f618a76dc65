#include "runtime/devices/emulated/Fibers.h"

#include "runtime/Errors.h"
#include "runtime/devices/Position.h"

#include <bit>
#include <sys/mman.h>

// `swapcontext` makes a system call at each switch, and so is far too slow.
asm(R"(
  .pushsection .text
  .p2align 4
  .type gangwaySwitchFiber, @function
gangwaySwitchFiber:
  pushq %rbp
  pushq %rbx
  pushq %r12
  pushq %r13
  pushq %r14
  pushq %r15
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  popq %r15
  popq %r14
  popq %r13
  popq %r12
  popq %rbx
  popq %rbp
  retq
  .size gangwaySwitchFiber, . - gangwaySwitchFiber

  .type gangwayStartFiber, @function
gangwayStartFiber:
  .cfi_startproc
  .cfi_undefined rip
  movq %r12, %rdi
  callq *%r13
  .cfi_endproc
  .size gangwayStartFiber, . - gangwayStartFiber
  .globl gangwaySwitchFiber, gangwayStartFiber
  .hidden gangwaySwitchFiber, gangwayStartFiber
  .popsection
)");

extern "C" {
[[gnu::visibility("hidden")]] void gangwaySwitchFiber(void **Saved, void *Next);
[[gnu::visibility("hidden")]] void gangwayStartFiber();
}

namespace gangway::runtime {
namespace {

/// CUDA's limit for a lane, and room for the C library.
constexpr uint64_t StackBytes = (512 + 128) * KiB;
constexpr uint64_t GuardBytes = 64 * KiB;
constexpr uint32_t UndefinedValue = UINT32_MAX;

/// What `gangwaySwitchFiber` pops.
struct SavedRegisters {
  Address R15, R14, R13, R12, Rbx, Rbp, Return;
};

Range allocateStack(uint32_t Index, const abi::Site &Where) {
  void *Memory = mmap(nullptr, GuardBytes + StackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Memory == MAP_FAILED)
    failInKernel(&Where, "out of memory for the stacks of emulated lanes");
  mprotect(Memory, GuardBytes, PROT_NONE);
  // Staggered, or all the tops would compete for the same cache sets.
  const uint64_t Stagger = uint64_t{Index % 128} * 320;
  return Range::at(toAddress(Memory) + GuardBytes, StackBytes - Stagger);
}

uint32_t bitOf(uint32_t Lane) { return 1U << (Lane % abi::WarpSize); }

} // namespace

void Fibers::laneMain(Fibers *Self) {
  Self->Kernel->Emulated(Self->KernelArguments);
  Self->retire();
  __builtin_unreachable();
}

void Fibers::prepare(uint32_t Index) {
  Lane &L = Lanes[Index];
  if (L.Stack.empty())
    L.Stack = allocateStack(Index, Kernel->Where);
  auto *Registers = toPointer<SavedRegisters>(L.Stack.End) - 1;
  *Registers = {};
  Registers->R12 = toAddress(this);
  Registers->R13 = reinterpret_cast<Address>(&laneMain);
  Registers->Return = reinterpret_cast<Address>(&gangwayStartFiber);
  L.StackPointer = Registers;
}

void Fibers::makeReady(uint32_t Index) {
  Ready[ReadyBack++ % abi::MaxLanes] = Index;
}

void Fibers::switchFrom(void **Saved) {
  if (NumLive == 0) {
    gangwaySwitchFiber(Saved, HostStackPointer);
    return;
  }
  if (ReadyFront == ReadyBack)
    failInKernel(&Kernel->Where,
                 format("deadlock in gang (%u, %u, %u): %u lanes wait for the "
                        "gang, and %u for their warps",
                        Here.Gang[0], Here.Gang[1], Here.Gang[2], NumAtBarrier,
                        NumLive - NumAtBarrier));
  Current = Ready[ReadyFront++ % abi::MaxLanes];
  Here.Lane = LanePlaces[Current];
  if (Saved != &Lanes[Current].StackPointer)
    gangwaySwitchFiber(Saved, Lanes[Current].StackPointer);
}

void Fibers::runBlock(const abi::Kernel &K, const void *Arguments,
                      std::span<const uint32_t> Order,
                      std::span<const Extent> Places) {
  Kernel = &K;
  KernelArguments = Arguments;
  LanePlaces = Places;
  NumLive = Order.size();
  for (const uint32_t Index : Order) {
    prepare(Index);
    Warps[Index / abi::WarpSize].Live |= bitOf(Index);
    makeReady(Index);
  }
  switchFrom(&HostStackPointer);
}

void Fibers::releaseBlockIfComplete() {
  if (NumAtBarrier != NumLive)
    return;
  // In reverse, so that no lane is always ahead of another.
  while (NumAtBarrier != 0)
    makeReady(AtBarrier[--NumAtBarrier]);
}

void Fibers::releaseWarpIfComplete(uint32_t WarpIndex, uint32_t Mask) {
  Warp &W = Warps[WarpIndex];
  const uint32_t Members = Mask & W.Live;
  if ((Members & ~W.Waiting) != 0)
    return;
  const uint32_t First = WarpIndex * abi::WarpSize;
  for (uint32_t Left = Members; Left != 0; Left &= Left - 1)
    if (Lanes[First + std::countr_zero(Left)].Mask != Mask)
      return;

  W.Waiting &= ~Members;
  // Starting from the last to arrive varies the order.
  for (uint32_t Step = 0; Step < abi::WarpSize; ++Step) {
    const uint32_t InWarp = (Current + (Step * 13)) % abi::WarpSize;
    if (!(Members & bitOf(InWarp)))
      continue;
    Lane &L = Lanes[First + InWarp];
    const uint64_t Source = L.Source;
    const bool IsDefined = Source < abi::WarpSize && (Members & bitOf(Source));
    L.Received = IsDefined ? Lanes[First + Source].Sent : UndefinedValue;
    makeReady(First + InWarp);
  }
}

void Fibers::blockBarrier() {
  AtBarrier[NumAtBarrier++] = Current;
  releaseBlockIfComplete();
  switchFrom(&Lanes[Current].StackPointer);
}

uint32_t Fibers::shuffleDown(uint32_t Mask, uint32_t Value, uint32_t Delta) {
  return shuffle(Mask, Value, uint64_t{Current % abi::WarpSize} + Delta);
}

uint32_t Fibers::shuffle(uint32_t Mask, uint32_t Value, uint64_t Source) {
  if (!(Mask & bitOf(Current)))
    failInKernel(
        &Kernel->Where,
        format("lane %u is not in the mask 0x%08x of its own warp operation",
               Current, Mask));
  Lane &L = Lanes[Current];
  L.Mask = Mask;
  L.Sent = Value;
  L.Source = Source;
  Warps[Current / abi::WarpSize].Waiting |= bitOf(Current);
  releaseWarpIfComplete(Current / abi::WarpSize, Mask);
  switchFrom(&L.StackPointer);
  return L.Received;
}

void Fibers::retire() {
  const uint32_t WarpIndex = Current / abi::WarpSize;
  Warp &W = Warps[WarpIndex];
  W.Live &= ~bitOf(Current);
  --NumLive;
  for (uint32_t Left = W.Waiting; Left != 0;) {
    const uint32_t Mask =
        Lanes[(WarpIndex * abi::WarpSize) + std::countr_zero(Left)].Mask;
    releaseWarpIfComplete(WarpIndex, Mask);
    Left &= ~Mask;
  }
  releaseBlockIfComplete();
  switchFrom(&Lanes[Current].StackPointer);
}

} // namespace gangway::runtime
