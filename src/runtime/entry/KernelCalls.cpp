/// The functions that kernels call when they run on the CPU.
#include "runtime/Errors.h"
#include "runtime/devices/Position.h"
#include "runtime/devices/emulated/KernelRun.h"
#include "runtime/entry/Entries.h"

#include <atomic>
#include <cstdlib>

namespace gangway::runtime::entry {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

uint32_t __gw_lane_index(uint32_t Axis) { return Here.Lane[Axis]; }
uint32_t __gw_lane_count(uint32_t Axis) { return Here.Block[Axis]; }
uint32_t __gw_gang_index(uint32_t Axis) { return Here.Gang[Axis]; }
uint32_t __gw_gang_count(uint32_t Axis) { return Here.Grid[Axis]; }

void __gw_block_barrier() { KernelRun::current().fibers().blockBarrier(); }

void __gw_warp_barrier(uint32_t Mask) {
  KernelRun::current().fibers().shuffleDown(Mask, 0, 0);
}

uint32_t __gw_shuffle_down(uint32_t Mask, uint32_t Value, uint32_t Delta) {
  return KernelRun::current().fibers().shuffleDown(Mask, Value, Delta);
}

uint32_t __gw_shuffle(uint32_t Mask, uint32_t Value, uint32_t Lane) {
  return KernelRun::current().fibers().shuffle(Mask, Value, Lane);
}

void __gw_fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }

void *__gw_take_local(uint64_t Bytes, abi::LocalOwner) {
  constexpr uint64_t Alignment = 128;
  if (Here.Type == acc_device_emulated)
    return KernelRun::current().takeLocal(Bytes);
  return std::aligned_alloc(Alignment, roundUp(Bytes, Alignment));
}

void __gw_give_local(void *Local) {
  if (Here.Type == acc_device_emulated)
    KernelRun::current().giveLocal(Local);
  else
    std::free(Local);
}

void __gw_emulated_stack(int64_t Bytes) {
  KernelRun::current().stacks().add(Bytes);
}

void __gw_fail(const char *Message) {
  if (Here.Kernel)
    failInKernel(&Here.Kernel->Where, Message);
  fail(nullptr, Message);
}

void *__gw_emulated_shared(const void *Key, int64_t Bytes) {
  return KernelRun::current().shared(Key, Bytes);
}

void *__gw_emulated_global(const void *Host) {
  return KernelRun::current().global(Host);
}

void *__gw_emulated_malloc(uint64_t Bytes) {
  return KernelRun::current().allocate(Bytes);
}

void __gw_emulated_free(void *Address) {
  KernelRun::current().release(Address);
}

void __gw_emulated_check(const void *Address, int64_t Bytes, int32_t IsWrite,
                         const abi::Site *Where) {
  KernelRun::current().check(toAddress(Address), Bytes, IsWrite != 0, Where);
}

int acc_on_device(acc_device_t Type) {
  if (Here.Type == acc_device_emulated)
    return Type == acc_device_emulated || Type == acc_device_nvidia ||
           Type == acc_device_not_host;
  return Type == acc_device_host || Type == Here.Type;
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace gangway::runtime::entry
