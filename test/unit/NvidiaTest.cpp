#include "Harness.h"
#include "MockCuda.h"

#include "abi/ManagedHeap.h"
#include "abi/Watch.h"
#include "acc_prof.h"

#include <dlfcn.h>
#include <numeric>
#include <random>
#include <span>
#include <thread>

namespace gangway::test {
namespace {

using namespace std::string_literals;

constexpr int64_t MiB = 1 << 20;

TEST_F(Nvidia, ReductionCostsOneLaunchAndOneWait) {
  int Bound = 3;
  const Directive Outer(Construct::Data,
                        {clause(Action::CopyIn, &Bound, 0, 1)});
  int Sum = 0;
  for (int Round = 0; Round < 2; ++Round) {
    mock().Calls.clear();
    Directive D(Construct::Parallel,
                {clause(Action::Copy, &Sum, 0, 1,
                        abi::Implicit | abi::Result | abi::Written)});
    int Seen = 0;
    __gw_read(D.Handle, &Seen, &Bound, sizeof Seen);
    D.serial([=, S = D.device<int>(0)] { *S += Seen; });
  }
  EXPECT_EQ(Sum, 6);
  // The harness makes a new kernel for each launch.
  mock().Calls.erase("cuModuleGetFunction");
  EXPECT_EQ(mock().Calls,
            (std::map<std::string, unsigned>{{"cuLaunchKernel", 1},
                                             {"cuStreamSynchronize", 1}}));
}

TEST_F(Nvidia, ManagedMemoryIsPooledAndKeptWithinTheCard) {
  mock().Calls.clear();
  for (int Round = 0; Round < 100; ++Round)
    ASSERT_TRUE(__gw_heap_release(__gw_heap_allocate(3 * MiB, 16)));
  // The second aligns the first.
  EXPECT_LE(mock().Calls["cuMemAllocManaged"], 2);

  const uint64_t Over = mock().Capacity / 5 * 3;
  void *First = __gw_heap_allocate(Over, 16);
  ASSERT_NE(First, nullptr);
  testing::internal::CaptureStderr();
  EXPECT_EQ(__gw_heap_allocate(Over, 16), nullptr);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("no room for"),
            std::string::npos);
  __gw_heap_release(First);
  // The pool gives back a block that does not fit.
  EXPECT_TRUE(__gw_heap_release(__gw_heap_allocate(Over + (Over / 4), 16)));
}

TEST_F(Nvidia, ManagedMemoryIsPrefetchedAndNeverCopied) {
  auto *A = static_cast<char *>(__gw_heap_allocate(4 * MiB, 16));
  mock().Calls.clear();
  mock().Prefetched = 0;
  {
    const Directive Twice(Construct::Parallel,
                          {clause(Action::Copy, A, MiB, 2 * MiB),
                           clause(Action::CopyIn, A, MiB, MiB)});
    EXPECT_EQ(Twice.device<char>(0), A);
  }
  EXPECT_EQ(mock().Prefetched, 2 * MiB);
  // The host has had time to take the pages back.
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const Directive Again(Construct::Parallel,
                        {clause(Action::Copy, A, MiB, MiB)});
  EXPECT_EQ(mock().Prefetched, 3 * MiB);
  EXPECT_EQ(mock().Calls["cuMemcpyHtoDAsync_v2"] +
                mock().Calls["cuMemcpyDtoHAsync_v2"],
            0);
  __gw_heap_release(A);
}

TEST_F(Nvidia, QueueAdoptsTheProgramsStream) {
  void *Stream = acc_get_cuda_stream(31);
  EXPECT_EQ(acc_set_cuda_stream(32, Stream), 1);
  EXPECT_EQ(acc_get_cuda_stream(32), Stream);
  int Value = 0;
  auto *OnDevice = static_cast<int *>(acc_copyin(&Value, sizeof Value));
  int Seven = 7;
  acc_memcpy_to_device_async(OnDevice, &Seven, sizeof Seven, 32);
  acc_wait(31);
  EXPECT_EQ(*OnDevice, 7);
  acc_delete(&Value, sizeof Value);
}

/// Exits with the number of kernels whose times came back in order.
void watchLaunches(int Count) {
  static int Kernels = 0;
  static int64_t LastEnd = 0;
  const abi::Watcher Watcher{[](const abi::Work *W) {
                               Kernels += W->Start >= LastEnd &&
                                          W->End > W->Start &&
                                          W->Registers == 32 && W->Queue == 5;
                               LastEnd = W->End;
                             },
                             nullptr};
  reinterpret_cast<abi::WatchFunction>(acc_prof_lookup(abi::WatchName))(
      &Watcher);
  acc_prof_register(
      acc_ev_runtime_shutdown,
      [](auto *, auto *, auto *) { std::_Exit(Kernels); }, acc_reg);
  for (int Round = 0; Round < Count; ++Round)
    Directive(Construct::Parallel, {}, 5).serial([] {});
  std::exit(0);
}

TEST_F(Nvidia, WorkThatNobodyWaitsForIsTimedByExit) {
  EXPECT_EXIT(watchLaunches(9), testing::ExitedWithCode(9), "");
}

TEST_F(Nvidia, LargePageableCopiesArriveWhole) {
  std::vector<int> A((3 * MiB) + 77);
  std::iota(A.begin(), A.end(), 0);
  const std::vector<int> Expected = A;
  {
    const Directive D(Construct::Parallel,
                      {clause(Action::Copy, A.data(), 0, std::ssize(A))}, 1);
    acc_wait(1);
    std::ranges::fill(A, 0);
  }
  acc_wait(1);
  EXPECT_TRUE(A == Expected);
}

TEST_F(Nvidia, RepeatedPageableCopiesArriveWhole) {
  constexpr size_t Bytes = (1 * MiB) + 77;
  void *OnDevice = acc_malloc(Bytes);
  std::string Sent(Bytes, 'a');
  std::string Back(Bytes, 'b');
  // The later rounds are staged.
  for (size_t Round = 0; Round < 24; ++Round) {
    Sent[Bytes - 1 - (Round * 40000)] = 'c';
    acc_memcpy_to_device(OnDevice, Sent.data(), Bytes);
    acc_memcpy_from_device(Back.data(), OnDevice, Bytes);
    ASSERT_TRUE(Back == Sent);
  }
  EXPECT_EQ(mock().Registered, 0);
  acc_free(OnDevice);
}

TEST_F(Nvidia, LargeBlockOfRowsIsStaged) {
  constexpr int64_t Rows = 2500;
  constexpr int64_t Pitch = 1100;
  constexpr int64_t Width = 1001;
  std::vector<int> A(Rows * Pitch);
  std::iota(A.begin(), A.end(), 0);
  const auto Update = [&](Action Way) {
    standalone(Construct::Update,
               {clauseOnDims(Way, A.data(), 4,
                             {{0, Rows, 4 * Pitch}, {0, Width, 4}})});
  };
  const Directive D(Construct::Data,
                    {clause(Action::Create, A.data(), 0, Rows * Pitch)});
  Update(Action::UpdateDevice);
  std::ranges::fill(A, -1);
  Update(Action::UpdateSelf);
  for (int At = 0; At < Rows * Pitch; ++At)
    ASSERT_EQ(A[At], At % Pitch < Width ? At : -1);
}

TEST_F(Nvidia, NeighboursArePinnedOnlyWhileMapped) {
  constexpr int64_t Part = 100001;
  std::vector<int> A(3 * Part);
  std::iota(A.begin(), A.end(), 0);
  const std::vector<int> Expected = A;
  for (const int Index : {0, 2, 1})
    acc_copyin(&A[Index * Part], Part * sizeof(int));
  EXPECT_GT(mock().Registered, (A.size() * sizeof(int)) - 8192);
  std::ranges::fill(A, 0);
  for (const int Index : {0, 1, 2})
    acc_update_self_async(&A[Index * Part], Part * sizeof(int), Index);
  for (const int Index : {1, 0, 2})
    acc_delete_async(&A[Index * Part], Part * sizeof(int), Index);
  EXPECT_EQ(mock().Registered, 0);
  acc_wait_all();
  EXPECT_TRUE(A == Expected);
}

TEST_F(Nvidia, PartlyLockedCopyIsSplitWithNoWordFromTheDriver) {
  setenv("MOCK_CUDA_RANGES", "0", 1);
  std::vector<int> A(200001);
  std::iota(A.begin(), A.end(), 0);
  acc_init(acc_device_nvidia);
  const auto Find = [](const char *Name) {
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), Name);
  };
  ASSERT_EQ(reinterpret_cast<int (*)(void *, size_t, unsigned)>(
                Find("cuMemHostRegister_v2"))(A.data(), 12345, 1),
            0);
  const auto *OnDevice =
      static_cast<int *>(acc_copyin(A.data(), A.size() * sizeof(int)));
  EXPECT_TRUE(std::ranges::equal(A, std::span(OnDevice, A.size())));
  acc_delete(A.data(), A.size() * sizeof(int));
  reinterpret_cast<int (*)(void *)>(Find("cuMemHostUnregister"))(A.data());
  unsetenv("MOCK_CUDA_RANGES");
}

TEST_F(Nvidia, StridedUpdateIsOneTransfer) {
  std::vector<int> A(8000);
  const Directive D(Construct::Data,
                    {clause(Action::Create, A.data(), 0, 8000)});
  mock().Calls.clear();
  standalone(Construct::Update,
             {clauseOnDims(Action::UpdateDevice, A.data(), 4,
                           {{1, 18, 1600}, {1, 18, 80}, {0, 1, 4}})});
  EXPECT_EQ(mock().Calls["cuMemcpy3DAsync_v2"], 1);
  EXPECT_EQ(mock().Calls["cuMemcpyHtoDAsync_v2"], 0);
  EXPECT_EQ(mock().Calls["cuStreamSynchronize"], 1);
}

TEST_F(Nvidia, PoolHoldsLittleMoreThanThePeak) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  mock().PeakAllocated = 0;
  constexpr int64_t Peak = 400 * MiB;
  for (int Phase = 0; Phase < 40; ++Phase) {
    const int64_t Bytes = std::uniform_int_distribution<int64_t>(
        MiB / 8, (MiB / 4) << (Phase % 10))(Random);
    std::vector<void *> Blocks(Peak / Bytes);
    for (void *&Block : Blocks)
      ASSERT_NE(Block = acc_malloc(Bytes), nullptr);
    std::ranges::sort(Blocks);
    for (size_t I = 1; I < Blocks.size(); ++I)
      ASSERT_GE(static_cast<char *>(Blocks[I]) -
                    static_cast<char *>(Blocks[I - 1]),
                Bytes);
    std::ranges::shuffle(Blocks, Random);
    std::ranges::for_each(Blocks, acc_free);
  }
  EXPECT_LE(mock().PeakAllocated, Peak + (Peak / 10) + (64 * MiB));

  // It gives up what it holds before it says that the device is full.
  void *Most = acc_malloc(mock().Capacity - (2 * MiB));
  EXPECT_NE(Most, nullptr);
  EXPECT_EQ(acc_malloc(4 * MiB), nullptr);
  acc_free(Most);
}

TEST_F(Nvidia, LoadsTheWidestImageOrLinksItsImports) {
  static const abi::Module Caller =
      makeModule("f", makeImage("f", "f\0"s, "", "helper\0"s));
  static const abi::Module Callee =
      makeModule("g", makeImage("g", "g\0"s, "helper\0"s));
  static const abi::Module Joint =
      makeModule("fg", makeImage("fg", "f\0g\0"s, "helper\0"s));
  const auto Launch = [] {
    Directive(Construct::Serial).serial([] {}, 0, Caller);
  };
  __gw_register(&Caller);
  EXPECT_STOPS(Launch(), "test.c:8: error: .*routine 'helper'");
  __gw_register(&Callee);
  Launch();
  EXPECT_EQ(mock().Loaded, "f+g");
  __gw_register(&Joint);
  Launch();
  EXPECT_EQ(mock().Loaded, "fg");
  for (const abi::Module *M : {&Joint, &Callee, &Caller})
    __gw_unregister(M);
}

TEST_F(Nvidia, SlotsFollowTheirGlobals) {
  static int Value;
  static const abi::Global Global{"value", &Value, sizeof Value,
                                  "slot",  0,      Action::Create};
  static const abi::Module M = makeModule("s", makeImage("s", "s\0"s), &Global);
  __gw_register(&M);
  const auto SlotInKernel = [] {
    void *Seen = &Value;
    Directive(Construct::Serial)
        .serial([&] { Seen = mock().Globals["slot"]; }, 0, M);
    return Seen;
  };
  EXPECT_EQ(SlotInKernel(), nullptr);
  void *OnDevice = acc_create(&Value, sizeof Value);
  EXPECT_EQ(SlotInKernel(), OnDevice);
  acc_delete(&Value, sizeof Value);
  EXPECT_EQ(SlotInKernel(), nullptr);
  __gw_unregister(&M);
}

TEST_F(Nvidia, FaultNamesItsKernel) {
  EXPECT_STOPS(Directive(Construct::Serial).serial([] { mock().Fault = 700; }),
               "test.c:8: error: this kernel.*failed on the GPU");
}

} // namespace
} // namespace gangway::test
