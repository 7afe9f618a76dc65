/// What the `nvidia` device does with described launches and pinned memory.
#include "Harness.h"
#include "MockCuda.h"

#include "abi/ManagedHeap.h"
#include "abi/Overlap.h"

#include <cstring>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <thread>

namespace gangway::test {
namespace {

/// `Cell = 3 * Cell + Term`, so that the order of launches shows.
struct Step {
  abi::ArgumentHeader Header;
  void (*Entry)(const void *);
  unsigned *Cell;
  uint64_t Term;
  abi::Steering Steering;
};

constexpr uint64_t Faulting = 99;

void runStep(const void *Arguments) {
  const auto &S = *static_cast<const Step *>(Arguments);
  if (mock().Fault != 0)
    return;
  if (S.Steering.Name)
    *S.Steering.Started = S.Steering.Name;
  if (S.Term == Faulting)
    mock().Fault = 700;
  *S.Cell = (3 * *S.Cell) + S.Term;
}

/// A construct at that line that leaves its wait owed.
template <uint32_t Line> void launchStep(unsigned &Cell, uint64_t Term) {
  static const abi::Kernel Kernel{&defaultModule(),
                                  "step",
                                  {"test.c", "main", Line, Construct::Parallel},
                                  runStep,
                                  runStep,
                                  sizeof(Step),
                                  0,
                                  nullptr};
  abi::Region *R = __gw_begin(&Kernel.Where, 1, abi::AsyncSync, nullptr, 0);
  abi::Item Item =
      clause(Action::Copy, &Cell, 0, 1, abi::Implicit | abi::Written);
  __gw_data(R, &Item, 1);
  Step Arguments{{}, runStep, static_cast<unsigned *>(Item.Device), Term, {}};
  const abi::Launch Shape = shape(1, 1);
  const abi::Effects Known{abi::Contained | abi::Chains | abi::Replayable, 0, 0,
                           nullptr, nullptr};
  __gw_launch_described(R, &Kernel, &Shape, &Arguments, &Known);
  __gw_end_early(R);
}

template <Construct Kind> void runEarly(Action What, unsigned &Cell) {
  static const abi::Site Where{"steps.c", "step", 1, Kind};
  abi::Region *R = __gw_begin(&Where, 1, abi::AsyncSync, nullptr, 0);
  abi::Item Item = clause(What, &Cell, 0, 1);
  __gw_data(R, &Item, 1);
  __gw_end_early(R);
}

void updateBetweenSteps() {
  unsigned Cell = 0;
  unsigned Work = 0;
  {
    const Directive Outer(Construct::Data, {clause(Action::Copy, &Cell, 0, 1)});
    mock().Calls.clear();
    for (const unsigned Value : {5, 6}) {
      runEarly<Construct::EnterData>(Action::CopyIn, Work);
      Cell = Value;
      runEarly<Construct::Update>(Action::UpdateDevice, Cell);
      Cell = 99;
      launchStep<10>(Cell, 1);
      runEarly<Construct::ExitData>(Action::Delete, Work);
    }
    EXPECT_EQ(mock().Calls["cuStreamSynchronize"], 0);
    __gw_settle();
    EXPECT_EQ(mock().Calls["cuStreamSynchronize"], 1);
  }
  EXPECT_EQ(Cell, (3 * 6) + 1);
  std::exit(testing::Test::HasFailure() ? 1 : 0);
}

// It needs a process of its own, in which no test has made a queue.
TEST_F(Nvidia, SmallDataDirectivesNeedNoWait) {
  EXPECT_EXIT(updateBetweenSteps(), testing::ExitedWithCode(0), "");
}

TEST_F(Nvidia, LongRunIsReplayedInOrderWithOneWait) {
  constexpr unsigned Steps = 2000;
  unsigned Cell = 1;
  unsigned Expected = Cell;
  {
    const Directive Outer(Construct::Data, {clause(Action::Copy, &Cell, 0, 1)});
    mock().Calls.clear();
    for (unsigned N = 0; N < Steps; ++N) {
      // One step differs from all that the graphs hold.
      const unsigned Term = N == Steps / 2 ? 7 : N % 3;
      launchStep<10>(Cell, Term);
      Expected = (3 * Expected) + Term;
    }
    __gw_settle();
    EXPECT_EQ(mock().Calls["cuStreamSynchronize"], 1);
    EXPECT_LT(mock().Calls["cuLaunchKernel"], Steps / 8);
  }
  EXPECT_EQ(Cell, Expected);
}

void faultAmongOthers() {
  unsigned Cell = 0;
  const Directive Outer(Construct::Data, {clause(Action::Copy, &Cell, 0, 1)});
  launchStep<20>(Cell, 1);
  launchStep<21>(Cell, Faulting);
  launchStep<22>(Cell, 1);
  __gw_settle();
}

TEST_F(Nvidia, FaultNamesItsKernelAmongThoseInFlight) {
  EXPECT_STOPS(faultAmongOthers(), "test.c:21: error: this kernel");
}

constexpr size_t Bytes = 1 << 20;

char *mapPages(void *At = nullptr) {
  return static_cast<char *>(
      mmap(At, Bytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | (At ? MAP_FIXED : 0), -1, 0));
}

void replayAndRemap(unsigned Start) {
  unsigned Cell = Start;
  unsigned Expected = Start;
  char *Data = mapPages();
  acc_copyin(Data, Bytes);
  acc_copyin(&Cell, sizeof Cell);
  for (char Round = 1; Round <= 4; ++Round) {
    for (unsigned N = 0; N < 200; ++N) {
      launchStep<30>(Cell, N % 3);
      Expected = (3 * Expected) + (N % 3);
    }
    __gw_settle();
    Data[Bytes / 2] = Round;
    acc_update_device(Data, Bytes);
    mapPages(Data);
    acc_update_self(Data, Bytes);
    EXPECT_EQ(Data[Bytes / 2], Round);
  }
  acc_copyout(&Cell, sizeof Cell);
  EXPECT_EQ(Cell, Expected);
  acc_delete(Data, Bytes);
  munmap(Data, Bytes);
}

TEST_F(Nvidia, ThreadsOweWaitsAndLosePinsTogether) {
  std::array<std::jthread, 16> Threads;
  for (unsigned N = 0; N < Threads.size(); ++N)
    Threads[N] = std::jthread(replayAndRemap, N);
}

TEST_F(Nvidia, RemappedMemoryDoesNotStayPinned) {
  const int Probe = static_cast<int>(syscall(SYS_userfaultfd, 1));
  if (Probe < 0)
    GTEST_SKIP() << "the system does not tell of unmapped pages";
  close(Probe);

  char *Data = mapPages();
  acc_copyin(Data, Bytes);
  EXPECT_EQ(mock().Registered, Bytes);
  mapPages(Data);
  acc_update_device(Data, Bytes);
  EXPECT_EQ(mock().Registered, 0);
  acc_delete(Data, Bytes);

  // No directive need follow.
  acc_copyin(Data, Bytes);
  munmap(Data, Bytes);
  while (mock().Registered != 0)
    std::this_thread::yield();
  acc_delete(Data, Bytes);
}

void pinAtAllocation() {
  constexpr size_t Large = 40 * Bytes;
  const auto Allocate = [] {
    return static_cast<char *>(
        __gw_heap_allocate(Large, 16, abi::HeapKind::Pinned));
  };
  acc_init(acc_device_nvidia);
  char *First = Allocate();
  EXPECT_EQ(mock().Registered, Large);
  static std::array<char, Bytes> Static;
  __gw_pin_static(Static.data(), Bytes);
  EXPECT_EQ(mock().Registered, Large + Bytes);

  // Mapping them pins nothing more, and a freed block stays pinned for the
  // next.
  mock().Calls.clear();
  acc_copyin(Static.data(), Bytes);
  acc_delete(Static.data(), Bytes);
  First[7] = 'a';
  const auto *OnDevice = static_cast<char *>(acc_create(First, Large));
  acc_update_device_async(First, Large, 1);
  EXPECT_TRUE(__gw_heap_release(First));
  EXPECT_EQ(Allocate(), First);
  First[7] = 'b';
  acc_wait_all();
  EXPECT_EQ(OnDevice[7], 'a');
  EXPECT_EQ(mock().Calls["cuMemHostRegister_v2"], 0);
  EXPECT_EQ(mock().Calls["cuMemHostUnregister"], 0);

  __gw_unpin_static(Static.data(), Bytes);
  EXPECT_EQ(mock().Registered, Large);
  std::exit(testing::Test::HasFailure() ? 1 : 0);
}

// It needs a process of its own, since the heap keeps what it has pinned.
TEST_F(Nvidia, LargeBlocksArePinnedOnce) {
  EXPECT_EXIT(pinAtAllocation(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace gangway::test
