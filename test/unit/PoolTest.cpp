// Runs the GPU's allocator for locals on threads, each of which is a gang.
#include "codegen/nvptx/support/PoolAllocator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>
#include <vector>

namespace gangway {
namespace {

struct Threads {
  static void fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }
  static void fenceForHost() { fence(); }
  static inline std::atomic<uint64_t> Time = 0;
  static inline std::atomic<uint64_t> Tick = 0;
  static uint64_t now() { return Time += Tick; }
  static void sleep(uint32_t) { std::this_thread::yield(); }
};

/// Offers nothing at first, and then just what is asked, up to a limit.
class Pool {
public:
  Pool(uint64_t CommonBytes, uint64_t ReserveBytes)
      : Memory(CommonBytes + ReserveBytes), Left{CommonBytes, ReserveBytes} {
    Ledger->Host = &Exchange;
    Exchange.ResidentGangs = 4;
    Host = std::jthread([this](const std::stop_token &Stop) {
      for (; !Stop.stop_requested(); std::this_thread::yield())
        for (const abi::PoolPart Part : {abi::CommonPart, abi::ReservePart})
          answer(Exchange.Supplies[Part], Left[Part]);
    });
  }

  char *take(uint64_t Bytes, uint64_t Gang) {
    return static_cast<char *>(
        PoolAllocator<Threads>(*Ledger).take(Bytes, {Gang, 1, 0}));
  }
  void give(char *Local) { PoolAllocator<Threads>(*Ledger).give(Local); }

  /// Each gang holds a local while it takes a larger one. Counts the faults.
  int runNestedCalls(uint64_t Gangs) {
    std::atomic<int> Faults = 0;
    const auto Call = [&](auto &Self, uint64_t Gang, uint64_t Bytes) -> void {
      char *Local = take(Bytes, Gang);
      if (!Local) {
        ++Faults;
        return;
      }
      std::fill_n(Local, Bytes, char(Gang));
      std::this_thread::yield();
      if (Bytes < 1000)
        Self(Self, Gang, 3 * Bytes);
      Faults += std::count(Local, Local + Bytes, char(Gang)) != int64_t(Bytes);
      give(Local);
    };
    std::vector<std::jthread> Running;
    Running.reserve(Gangs);
    for (uint64_t Gang = 0; Gang < Gangs; ++Gang)
      Running.emplace_back([&, Gang] {
        for (int Round = 0; Round < 20; ++Round)
          Call(Call, Gang, 256 + (Round % 2));
      });
    Running.clear();
    return Faults;
  }

  abi::PoolExchange Exchange{};

private:
  void answer(volatile abi::PoolSupply &Supply, uint64_t &Room) {
    const uint64_t Wanted = Supply.Wanted;
    if (Wanted == 0)
      return;
    const uint64_t Bytes = Room < Supply.Least ? 0 : std::min(Wanted, Room);
    Supply.Begin = reinterpret_cast<uint64_t>(Memory.data()) + Given;
    Supply.End = Supply.Begin + Bytes;
    Given += Bytes;
    Room -= Bytes;
    Threads::fence();
    Supply.Wanted = 0;
  }

  std::unique_ptr<abi::PoolLedger> Ledger = std::make_unique<abi::PoolLedger>();
  std::vector<char> Memory;
  uint64_t Left[abi::NumPoolParts];
  uint64_t Given = 0;
  std::jthread Host;
};

TEST(Pool, GrowsUntilAllGangsFit) {
  Pool Roomy(1 << 20, 0);
  EXPECT_EQ(Roomy.runNestedCalls(8), 0);
}

TEST(Pool, GangsTakeTurnsWhenOnlyOneFits) {
  Pool Tight(2048, 8192);
  EXPECT_EQ(Tight.runNestedCalls(8), 0);
  EXPECT_NE(Tight.Exchange.Supplies[abi::ReservePart].Used, 0U);
}

TEST(Pool, WorkersOfOneGangTakeTurns) {
  Pool Tight(0, 5000);
  char *First = Tight.take(4000, 0);
  ASSERT_NE(First, nullptr);
  char *Second = nullptr;
  std::jthread Other([&] { Second = Tight.take(4000, 0); });
  const volatile abi::PoolSupply &Reserve =
      Tight.Exchange.Supplies[abi::ReservePart];
  // An empty offer is the host's refusal of a second slot.
  while (Reserve.Begin != Reserve.End || Reserve.Wanted != 0)
    std::this_thread::yield();
  Tight.give(First);
  Other.join();
  EXPECT_EQ(Second, First);
}

TEST(Pool, GivesUpOnAGangThatWaitsForItself) {
  Pool Tight(0, 5000);
  ASSERT_NE(Tight.take(4000, 0), nullptr);
  Threads::Tick = 1'000'000'000;
  EXPECT_EQ(Tight.take(4000, 0), nullptr);
  Threads::Tick = 0;
}

TEST(Pool, RefusesWhatOneGangCannotHave) {
  Pool Tight(4096, 8192);
  EXPECT_EQ(Tight.take(10000, 0), nullptr);
  EXPECT_EQ(Tight.take(UINT64_MAX, 0), nullptr);
  EXPECT_NE(Tight.take(4000, 1), nullptr);
}

TEST(Pool, WastesLittleOfALargeLocal) {
  constexpr uint64_t MiB = 1 << 20;
  Pool Large(0, 73 * MiB);
  EXPECT_NE(Large.take(65 * MiB, 0), nullptr);
  EXPECT_GE(Large.Exchange.Supplies[abi::ReservePart].Used, 65 * MiB);
}

} // namespace
} // namespace gangway
