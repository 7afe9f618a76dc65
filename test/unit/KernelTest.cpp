#include "Harness.h"

#include <atomic>
#include <numeric>
#include <sys/wait.h>
#include <thread>

namespace gangway::test {
namespace {

TEST(Kernel, OutputsComeBackFromAnAsyncLaunch) {
  int Output = 0;
  abi::Launch L = shape(4, 8);
  L.OutputBytes = sizeof Output;
  L.Outputs = &Output;
  Directive(Construct::Parallel, {}, 1)
      .launch(
          [](auto &Header) {
            if (firstIndex() == 0)
              *static_cast<int *>(Header.Outputs) = 42;
          },
          L);
  EXPECT_EQ(Output, 42);
}

TEST(Kernel, FalseConditionRunsOnTheHost) {
  int Value = 1;
  const Directive Outer(Construct::Data,
                        {clause(Action::CopyIn, &Value, 0, 1)});
  Directive D(Construct::Serial, {clause(Action::Copy, &Value, 0, 1)},
              abi::AsyncSync, {}, false);
  D.serial([P = D.device<int>(0)] { *P += acc_on_device(acc_device_host); });
  EXPECT_EQ(Value, 2);
}

TEST(Kernel, QueuesWaitForOneAnother) {
  int Value = 1;
  {
    const Directive Outer(Construct::Data,
                          {clause(Action::Copy, &Value, 0, 1)});
    const abi::Item Item = clause(Action::Present, &Value, 0, 1, abi::Written);
    int *P = Outer.device<int>(0);
    Directive(Construct::Serial, {Item}, 5).serial([=] { *P += 2; });
    Directive(Construct::Serial, {Item}, 2, {5}).serial([=] { *P *= 10; });
    acc_wait_async(2, acc_async_noval);
    Directive(Construct::Serial, {Item}, acc_async_noval).serial([=] {
      *P += 7;
    });
    while (!acc_async_test(acc_async_noval))
      std::this_thread::yield();
  }
  EXPECT_EQ(Value, 37);
  EXPECT_STOPS(acc_wait(-9), "-9 is not a queue");
}

/// Only the emulated device holds work back, so that a wait can be seen.
class Downloads : public testing::Test {
protected:
  static constexpr int Half = 2000;

  void SetUp() override {
    if (acc_get_device_type() != acc_device_emulated)
      GTEST_SKIP();
    acc_copyin(Data.data(), sizeof Data);
  }
  void TearDown() override {
    acc_wait_all();
    acc_delete(Data.data(), sizeof Data);
  }
  void launch(int Queue, int First, int Length) {
    Directive D(Construct::Serial,
                {clause(Action::Present, Data.data(), First, Length,
                        abi::Implicit | abi::Written)},
                Queue);
    D.serial([this, Queue] { Ran.push_back(Queue); });
  }
  /// The queues of the kernels that have run once a download is done.
  std::vector<int> download(int Queue, int First, int Length) {
    acc_update_self_async(&Data[First], Length * sizeof(int), Queue);
    acc_wait(Queue);
    return Ran;
  }

  std::array<int, 2 * Half> Data{};
  std::vector<int> Ran;
};

TEST_F(Downloads, WaitOnlyForTheirOwnBlock) {
  launch(1, 0, Half);
  launch(2, Half, Half);
  EXPECT_EQ(download(3, Half + 1, 5), std::vector{2});
}

TEST_F(Downloads, OfAPartIgnoreKernelsOnTheWholeArray) {
  launch(1, 0, 2 * Half);
  launch(2, 0, 2 * Half);
  EXPECT_EQ(download(2, Half, Half), std::vector{2});
  EXPECT_EQ(download(2, 0, 2 * Half), (std::vector{2, 1}));
}

TEST_F(Downloads, AddNothingToTheProgramsOwnWait) {
  launch(1, 0, Half);
  acc_wait_async(1, 2);
  Directive(Construct::Serial, {}, 1).serial([this] { Ran.push_back(-1); });
  EXPECT_EQ(download(2, 0, Half), std::vector{1});
}

TEST(Kernel, HostThreadsMapAndLaunchTogether) {
  const std::vector<int> Common(2000, 1);
  std::vector<std::vector<int>> Own(6, std::vector<int>(2000));
  {
    std::vector<std::jthread> Threads;
    Threads.reserve(Own.size());
    for (int Thread = 0; Thread < std::ssize(Own); ++Thread)
      Threads.emplace_back([&, Thread] {
        const int Async = Thread % 2 ? Thread : acc_async_sync;
        for (int Round = 0; Round < 100; ++Round) {
          const Directive Outer(
              Construct::Data,
              {clause(Action::CopyIn, Common.data(), 0, 2000)});
          {
            Directive D(Construct::Parallel,
                        {clause(Action::Copy, Own[Thread].data(), 0, 2000,
                                abi::Written)},
                        Async);
            D.launch(
                [A = D.device<int>(0), B = Outer.device<int>(0)](auto &) {
                  for (int64_t I = firstIndex(); I < 2000; I += indexStep())
                    A[I] += B[I];
                },
                shape(4, 32));
          }
          acc_wait(Async);
        }
      });
  }
  for (const std::vector<int> &A : Own)
    EXPECT_EQ(A, std::vector<int>(2000, 100));
}

std::vector<int> gangsRun(const abi::Launch &L, uint32_t Flags = 0) {
  std::vector<std::atomic<int>> Runs(1000);
  std::atomic<uint32_t> Count = 0;
  Directive(Construct::Parallel)
      .launch(
          [&](auto &) {
            ++Runs[__gw_gang_index(0)];
            Count = __gw_gang_count(0);
          },
          L, Flags);
  return {Runs.begin(), Runs.begin() + Count};
}

TEST_F(Multicore, EachGangRunsOnce) {
  abi::Launch L = shape(1, 1);
  EXPECT_EQ(gangsRun(L), std::vector<int>(3, 1));
  EXPECT_EQ(gangsRun(L, abi::Irregular), std::vector<int>(192, 1));
  L.CpuGangs = 2;
  EXPECT_EQ(gangsRun(L), std::vector<int>(2, 1));
  L.ExactGangs = 77;
  EXPECT_EQ(gangsRun(L), std::vector<int>(77, 1));
  EXPECT_EQ(__gw_gang_count(0), 1);
}

TEST_F(Multicore, GangsKeepTheirThreads) {
  const auto Threads = [] {
    std::vector<std::thread::id> Ids(3);
    Directive(Construct::Parallel)
        .launch(
            [&](auto &) {
              Ids[__gw_gang_index(0)] = std::this_thread::get_id();
            },
            shape(1, 1));
    return Ids;
  };
  const std::vector<std::thread::id> First = Threads();
  EXPECT_NE(First[1], First[2]);
  // Long enough for them to fall asleep.
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  EXPECT_EQ(Threads(), First);
}

TEST_F(Multicore, ForkedChildStartsItsOwnThreads) {
  gangsRun(shape(1, 1));
  const pid_t Child = fork();
  if (Child == 0)
    _exit(gangsRun(shape(1, 1)) == std::vector<int>(3, 1) ? 0 : 1);
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
}

TEST_F(Cpu, DataClausesNeverComplain) {
  std::vector<int> A(100);
  const Directive Outer(Construct::Data,
                        {clause(Action::Copy, A.data(), 0, 50),
                         clause(Action::Copy, A.data(), 40, 60)});
  const Directive D(
      Construct::Parallel,
      {clause(Action::Copy, A.data(), 0, 0, abi::Implicit | abi::UnknownSize)});
  EXPECT_EQ(D.Items[0].Device, A.data());
  EXPECT_EQ(D.Items[0].ExtentEnd, UINT64_MAX);
}

TEST_F(Emulated, LanesReduceWithShufflesAndBarriers) {
  constexpr uint32_t Lanes = 100;
  std::vector<uint32_t> Sums(5);
  {
    Directive D(Construct::Parallel,
                {clause(Action::CopyOut, Sums.data(), 0, 5, abi::Written)});
    D.launch(
        [Out = D.device<uint32_t>(0)](auto &) {
          auto *Shared =
              static_cast<uint32_t *>(__gw_emulated_shared("key", 16));
          const uint32_t Lane = __gw_lane_index(0);
          const uint32_t Width = std::min(32U, Lanes - (Lane / 32 * 32));
          uint32_t Sum = Lane + __gw_gang_index(0);
          for (uint32_t Delta = 16; Delta != 0; Delta /= 2) {
            const uint32_t Other =
                __gw_shuffle_down(UINT32_MAX >> (32 - Width), Sum, Delta);
            Sum += (Lane % 32) + Delta < Width ? Other : 0;
          }
          if (Lane % 32 != 0)
            return;
          __gw_emulated_check(&Sum, 4, 1, nullptr);
          __gw_emulated_check(&Shared[Lane / 32], 4, 1, nullptr);
          Shared[Lane / 32] = Sum;
          __gw_block_barrier();
          if (Lane == 0)
            Out[__gw_gang_index(0)] = std::accumulate(Shared, Shared + 4, 0U);
        },
        shape(5, Lanes), abi::HasBarriers);
  }
  EXPECT_EQ(Sums, (std::vector<uint32_t>{4950, 5050, 5150, 5250, 5350}));
}

TEST_F(Emulated, GridShrinksUnlessItIsExact) {
  abi::Launch L = shape(900, 1);
  EXPECT_EQ(gangsRun(L), std::vector<int>(256, 1));
  L.BlocksPerMultiprocessor = 2;
  EXPECT_EQ(gangsRun(L), std::vector<int>(8, 1));
  L.GpuScratchPerGang = 5 << 20;
  EXPECT_EQ(gangsRun(L), std::vector<int>(3, 1));
  L.GpuScratchPerGang = 0;
  L.ExactGangs = 900;
  EXPECT_EQ(gangsRun(L), std::vector<int>(900, 1));
}

TEST_F(Emulated, AsyncWorkIsLateAndNewMemoryIsPoisoned) {
  int Value = 0;
  standalone(Construct::Data, {clause(Action::CopyOut, &Value, 0, 1)}, 3);
  acc_wait(4);
  EXPECT_EQ(Value, 0);
  acc_wait(3);
  EXPECT_EQ(Value, -1);
}

TEST_F(Emulated, FaultsAreErrors) {
  static constexpr abi::Site Access{"test.c", "main", 9, Construct::Parallel};
  std::vector<int> A(10);
  Directive D(Construct::Parallel, {clause(Action::Create, A.data(), 0, 10)});
  const auto Touch = [&](const void *Address, int IsWrite) {
    D.serial([=] { __gw_emulated_check(Address, 4, IsWrite, &Access); });
    acc_wait_all();
  };
  Touch(D.device<int>(0) + 9, 1);
  Touch(&Access, 0);
  EXPECT_STOPS(Touch(D.device<int>(0) + 10, 0),
               "test.c:9: error: a kernel reads 4 bytes.*offset 40 of an "
               "allocation of 40");
  EXPECT_STOPS(Touch(&Access, 1), "a kernel writes");
  EXPECT_STOPS(Touch(&A, 0), "outside device memory");
  const auto Diverge = [&] {
    D.launch(
        [](auto &) {
          __gw_lane_index(0) ? __gw_block_barrier() : __gw_warp_barrier(3);
        },
        shape(1, 2), abi::HasBarriers);
    acc_wait_all();
  };
  EXPECT_STOPS(Diverge(), "test.c:8: error: deadlock");
}

} // namespace
} // namespace gangway::test
