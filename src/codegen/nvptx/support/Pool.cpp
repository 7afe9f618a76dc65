/// `__gw_take_local` and `__gw_give_local` on a GPU.
#include "abi/Primitives.h"
#include "codegen/nvptx/support/PoolAllocator.h"

using namespace gangway;

/// `abi::PoolSymbol`, which `definePoolSymbol` defines.
extern abi::PoolLedger *Ledger asm("gangway_pool");

void fenceSystem() asm("llvm.nvvm.membar.sys");
uint64_t readTimer() asm("llvm.nvvm.read.ptx.sreg.globaltimer");
void sleepLane(uint32_t Nanoseconds) asm("llvm.nvvm.nanosleep");

namespace {

struct Gpu {
  static void fence() { __gw_fence(); }
  static void fenceForHost() { fenceSystem(); }
  static uint64_t now() { return readTimer(); }
  static void sleep(uint32_t Nanoseconds) { sleepLane(Nanoseconds); }
};

PoolClient describeClient(abi::LocalOwner Owner) {
  const uint64_t Gang =
      (((__gw_gang_index(2) * __gw_gang_count(1)) + __gw_gang_index(1)) *
       __gw_gang_count(0)) +
      __gw_gang_index(0);
  if (Owner == abi::LocalOwner::Gang)
    return {Gang, 1, 0};
  const uint64_t Rows = uint64_t{__gw_lane_count(1)} * __gw_lane_count(2);
  const uint64_t Row =
      (__gw_lane_index(2) * __gw_lane_count(1)) + __gw_lane_index(1);
  if (Owner == abi::LocalOwner::Worker)
    return {Gang, Rows, Row};
  return {Gang, Rows * __gw_lane_count(0),
          (Row * __gw_lane_count(0)) + __gw_lane_index(0)};
}

} // namespace

[[gnu::noinline]] void *__gw_take_local(uint64_t Bytes, abi::LocalOwner Owner) {
  return PoolAllocator<Gpu>(*Ledger).take(Bytes, describeClient(Owner));
}

void __gw_give_local(void *Local) {
  if (Local)
    PoolAllocator<Gpu>(*Ledger).give(Local);
}
