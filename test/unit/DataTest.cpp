#include "Harness.h"

#include <numeric>
#include <random>
#include <thread>

namespace gangway::test {
namespace {

void addOne(Directive &D, int64_t Lower, int64_t Length) {
  D.launch(
      [=, A = D.device<int>(0)](auto &) {
        for (int64_t I = firstIndex(); I < Length; I += indexStep())
          ++A[Lower + I];
      },
      shape(3, 32));
}

TEST(Data, CopyMovesOnlyItsSection) {
  std::vector<int> A(3000, 5);
  {
    Directive D(Construct::Parallel,
                {clause(Action::Copy, A.data(), 10, 2000, abi::Written)});
    addOne(D, 10, 2000);
  }
  EXPECT_EQ(std::accumulate(A.begin(), A.end(), 0), (5 * 3000) + 2000);
  EXPECT_EQ(A[9], 5);
  EXPECT_EQ(A[2009], 6);
}

TEST(Data, TwoClausesOnOneArrayBothCopy) {
  std::vector<int> A(2000, 5);
  {
    Directive D(Construct::Parallel,
                {clause(Action::Create, A.data(), 0, 2000),
                 clause(Action::CopyIn, A.data(), 0, 2000),
                 clause(Action::CopyOut, A.data(), 0, 2000, abi::Written)});
    addOne(D, 0, 2000);
  }
  EXPECT_EQ(A, std::vector<int>(2000, 6));
}

TEST(Data, OverlappingImplicitSectionsShareMemory) {
  std::vector<int> A(30, 1);
  {
    Directive D(
        Construct::Parallel,
        {clause(Action::CopyIn, A.data(), 0, 20, abi::Implicit),
         clause(Action::Copy, &A[10], 0, 20, abi::Implicit | abi::Written)});
    EXPECT_EQ(D.device<int>(0) + 10, D.device<int>(1));
    D.serial([X = D.device<int>(0), Y = D.device<int>(1)] { Y[19] += X[0]; });
  }
  EXPECT_EQ(A[29], 2);
}

TEST(Data, ImplicitItemLearnsTheExtentOfItsClause) {
  std::vector<int> A(100);
  const Directive Outer(Construct::Data,
                        {clause(Action::Create, A.data(), 40, 20)});
  const Directive D(
      Construct::Parallel,
      {clause(Action::Copy, A.data(), 0, 0, abi::Implicit | abi::UnknownSize)});
  EXPECT_EQ(D.Items[0].ExtentBegin, reinterpret_cast<uint64_t>(&A[40]));
  EXPECT_EQ(D.Items[0].ExtentEnd, reinterpret_cast<uint64_t>(&A[60]));
  EXPECT_EQ(D.Items[0].Device, Outer.Items[0].Device);
}

TEST(Data, ImplicitItemPrefersItsOwnThreadsSection) {
  std::vector<int> A(100);
  const Directive Mine(Construct::Data,
                       {clause(Action::Create, A.data(), 40, 20)});
  std::thread([&] {
    standalone(Construct::EnterData,
               {clause(Action::Create, A.data(), 0, 20),
                clause(Action::Create, A.data(), 80, 20)});
  }).join();
  const Directive D(
      Construct::Parallel,
      {clause(Action::Copy, A.data(), 0, 100, abi::Implicit | abi::Covered)});
  EXPECT_EQ(D.Items[0].ExtentBegin, reinterpret_cast<uint64_t>(&A[40]));
  acc_delete(A.data(), sizeof(int));
  acc_delete(&A[80], sizeof(int));
}

TEST(Data, RowsOfPointersAreMappedAndAttached) {
  std::vector<int> First(4, 1);
  std::vector<int> Last(4, 2);
  std::vector<int *> Rows = {First.data(), nullptr, Last.data()};
  abi::Item Item = clauseOnDims(Action::Copy, static_cast<void *>(Rows.data()),
                                4, {{0, 3, 8}, {0, 4, 4}}, abi::Written);
  Item.IndirectDims = 1;
  {
    Directive D(Construct::Serial, {Item});
    D.serial(
        [A = D.device<int *>(0)] { A[2][3] += A[0][1] + (A[1] ? 100 : 0); });
  }
  EXPECT_EQ(Last[3], 3);
  EXPECT_EQ(Rows[2], Last.data());
}

TEST(Data, SnapshotAndResultAndConstant) {
  static const std::array<int, 2000> Constant = {3};
  int Private = 4;
  int Sum = 10;
  {
    Directive D(Construct::Parallel,
                {clause(Action::Snapshot, &Private, 0, 1),
                 clause(Action::Copy, &Sum, 0, 1,
                        abi::Implicit | abi::Result | abi::Written),
                 clause(Action::Copy, Constant.data(), 0, 2000)});
    D.serial([P = D.device<int>(0), S = D.device<int>(1),
              C = D.device<int>(2)] { *S += ++*P + *C; });
    int Seen = 0;
    __gw_read(D.Handle, &Seen, &Sum, sizeof Seen);
    EXPECT_EQ(Seen, 18);
  }
  EXPECT_EQ(Private, 4);
  EXPECT_EQ(Sum, 18);
}

TEST(Data, ApiCopiesThroughDeviceMemory) {
  std::vector<int> From = {1, 2, 3};
  std::vector<int> To(3);
  void *First = acc_malloc(12);
  void *Second = acc_malloc(12);
  acc_memcpy_to_device(First, From.data(), 12);
  acc_memcpy_device(Second, First, 12);
  acc_memcpy_from_device(To.data(), Second, 12);
  acc_free(First);
  acc_free(Second);
  EXPECT_EQ(To, From);
  EXPECT_EQ(acc_malloc(SIZE_MAX), nullptr);
}

TEST_F(SeparateMemory, BaseOfASectionStaysAligned) {
  std::vector<int> A(100);
  const Directive D(Construct::Data, {clause(Action::Create, A.data(), 3, 9)});
  EXPECT_EQ(reinterpret_cast<uint64_t>(D.Items[0].Device) % 256, 0);
}

TEST_F(SeparateMemory, UpdateKeepsAttachedPointersOnBothSides) {
  std::vector<int> Target(4, 9);
  struct Vector {
    int64_t Size;
    int *Data;
  } V = {4, Target.data()};
  abi::Item Child = clause(Action::CopyIn, V.Data, 0, 4);
  Child.Holder = reinterpret_cast<void **>(&V.Data);
  const Directive Outer(Construct::Data,
                        {Child, clause(Action::CopyIn, &V, 0, 1)});
  acc_update_device(&V, sizeof V);
  {
    Directive D(Construct::Serial,
                {clause(Action::Present, &V, 0, 1, abi::Written)});
    EXPECT_EQ(
        __gw_read_pointer(D.Handle, Child.Holder, abi::PointerRead::Followed),
        Target.data());
    D.serial([P = D.device<Vector>(0), Expected = Outer.device<int>(0)] {
      P->Size = P->Data == Expected ? P->Data[1] : -1;
    });
  }
  acc_update_self(&V, sizeof V);
  EXPECT_EQ(V.Size, 9);
  EXPECT_EQ(V.Data, Target.data());
}

TEST_F(SeparateMemory, StridedUpdateMovesOnlyItsElements) {
  std::vector<int> A(size_t{8} * 9 * 30, 1);
  const Directive D(Construct::Data,
                    {clause(Action::CopyIn, A.data(), 0, std::ssize(A))});
  std::ranges::fill(A, 0);
  standalone(Construct::Update,
             {clauseOnDims(Action::UpdateSelf, A.data(), 4,
                           {{1, 6, 1080}, {2, 5, 120}, {29, 1, 4}})});
  for (int I = 0; I < std::ssize(A); ++I) {
    const int Plane = I / 270;
    const int Row = I / 30 % 9;
    ASSERT_EQ(A[I],
              Plane >= 1 && Plane < 7 && Row >= 2 && Row < 7 && I % 30 == 29)
        << I;
  }
}

TEST_F(SeparateMemory, ReadSeesEveryWayOfWriting) {
  int N = 1;
  const Directive Outer(Construct::Data, {clause(Action::CopyIn, &N, 0, 1)});
  int *OnDevice = Outer.device<int>(0);
  const auto Read = [&] {
    const Directive D(Construct::Serial);
    int Seen = 0;
    __gw_read(D.Handle, &Seen, &N, sizeof Seen);
    return Seen;
  };
  N = 0;
  EXPECT_EQ(Read(), 1);
  Directive(Construct::Serial)
      .serial([=] { *OnDevice = 2; }, abi::WritesUnknown);
  EXPECT_EQ(Read(), 2);
  Directive(Construct::Serial, {clause(Action::Copy, OnDevice, 0, 1,
                                       abi::Implicit | abi::Written)})
      .serial([=] { *OnDevice = 3; });
  EXPECT_EQ(Read(), 3);
  int Four = 4;
  acc_memcpy_to_device(acc_deviceptr(&N), &Four, sizeof Four);
  EXPECT_EQ(Read(), 4);
}

TEST_F(SeparateMemory, UsersMemoryCanBeMapped) {
  int Value = 7;
  void *Memory = acc_malloc(sizeof Value);
  acc_map_data(&Value, Memory, sizeof Value);
  EXPECT_EQ(acc_hostptr(Memory), &Value);
  acc_delete_finalize(&Value, sizeof Value);
  EXPECT_EQ(acc_deviceptr(&Value), Memory);
  acc_unmap_data(&Value);
  EXPECT_FALSE(acc_is_present(&Value, sizeof Value));
  acc_free(Memory);
}

/// The specification's rules, element by element.
class Model {
public:
  static constexpr int Size = 6000;
  struct Entry {
    int Begin;
    int End;
    int Structured;
    int Dynamic;
  };

  Entry *overlap(int Begin, int End) {
    const auto Found = std::ranges::find_if(
        Entries, [&](Entry &E) { return E.Begin < End && Begin < E.End; });
    return Found == Entries.end() ? nullptr : &*Found;
  }
  void move(bool IsUpload, int Begin, int End) {
    std::copy_n(&(IsUpload ? Host : Device)[Begin], End - Begin,
                &(IsUpload ? Device : Host)[Begin]);
  }
  void enter(int Begin, int End, int Entry::*Count) {
    if (!overlap(Begin, End)) {
      Entries.push_back({Begin, End, 0, 0});
      move(true, Begin, End);
    }
    ++(overlap(Begin, End)->*Count);
  }
  void exit(int Begin, int End, int Entry::*Count, bool CopyOut,
            bool Finalize) {
    Entry *E = overlap(Begin, End);
    if (!E)
      return;
    E->*Count = Finalize ? 0 : std::max(E->*Count - 1, 0);
    if (E->Structured + E->Dynamic != 0)
      return;
    if (CopyOut)
      move(false, Begin, End);
    Entries.erase(Entries.begin() + (E - Entries.data()));
  }

  std::vector<int> Host = std::vector<int>(Size);
  std::vector<int> Device = std::vector<int>(Size);
  std::vector<Entry> Entries;
};

void walk(Model &M, std::vector<int> &A, std::mt19937 &Random, int Steps) {
  const auto Below = [&](int Limit) {
    return static_cast<int>(Random() % Limit);
  };
  for (int Step = 0; Step < Steps && !testing::Test::HasFailure(); ++Step) {
    int Begin = Below(Model::Size);
    int End = std::min(Model::Size, Begin + 1 + Below(Below(2) ? 20 : 2000));
    const Model::Entry *E = M.overlap(Begin, End);
    EXPECT_EQ(acc_is_present(&A[Begin], (End - Begin) * sizeof(int)),
              E && E->Begin <= Begin && End <= E->End);
    if (E) {
      Begin = std::max(Begin, E->Begin);
      End = std::min(End, E->End);
    }
    const auto Item = [&](Action What, uint32_t Flags = 0) {
      return clause(What, A.data(), Begin, End - Begin, Flags);
    };
    const int64_t Async = Below(2) ? abi::AsyncSync : Below(3);
    const bool Coin = Below(2);
    switch (Below(7)) {
    case 0:
      standalone(Construct::EnterData, {Item(Action::CopyIn)}, Async);
      M.enter(Begin, End, &Model::Entry::Dynamic);
      break;
    case 1:
    case 2:
      standalone(Construct::ExitData,
                 {Item(Coin ? Action::CopyOut : Action::Delete,
                       Step % 3 ? 0 : abi::Finalize + 0)},
                 Async);
      M.exit(Begin, End, &Model::Entry::Dynamic, Coin, Step % 3 == 0);
      break;
    case 3:
      standalone(Construct::Update,
                 {Item(Coin ? Action::UpdateDevice : Action::UpdateSelf,
                       abi::IfPresent)},
                 Async);
      if (E)
        M.move(Coin, Begin, End);
      break;
    case 4:
      A[Begin] = M.Host[Begin] = Below(1000);
      break;
    case 5: {
      Directive D(Construct::Parallel, {Item(Action::Copy, abi::Written)},
                  Async);
      M.enter(Begin, End, &Model::Entry::Structured);
      addOne(D, Begin, End - Begin);
      for (int I = Begin; I < End; ++I)
        ++M.Device[I];
      if (Coin) {
        int Seen = 0;
        __gw_read(D.Handle, &Seen, &A[Begin], sizeof Seen);
        EXPECT_EQ(Seen, M.Device[Begin]);
      }
      M.exit(Begin, End, &Model::Entry::Structured, true, false);
      break;
    }
    default: {
      const Directive D(Construct::Data, {Item(Action::Copy)});
      M.enter(Begin, End, &Model::Entry::Structured);
      walk(M, A, Random, std::min(Steps / 2, 8));
      M.exit(Begin, End, &Model::Entry::Structured, true, false);
    }
    }
    acc_wait(static_cast<int>(Async));
    EXPECT_TRUE(A == M.Host);
  }
}

TEST_F(SeparateMemory, RandomDirectivesAgreeWithAModel) {
  for (unsigned Seed = 1; Seed <= 20; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    Model M;
    std::vector<int> A = M.Host;
    walk(M, A, Random, 300);
    acc_shutdown(acc_get_device_type());
  }
}

TEST_F(SeparateMemory, ErrorsNameTheVariableTheLineAndWhatIsPresent) {
  std::vector<int> A(100);
  const Directive D(Construct::Data,
                    {clause(Action::Create, A.data(), 0, 50, 0, "a[0:50]")});
  EXPECT_STOPS(standalone(Construct::Data, {clause(Action::Present, A.data(),
                                                   60, 5, 0, "a[60:5]")}),
               "test.c:7: error: 'a.60:5.' is not present.*a.0:50.: 200 bytes");
  EXPECT_STOPS(
      standalone(Construct::Data, {clause(Action::Copy, A.data(), 40, 20)}),
      "only partly present.*overlaps");
  EXPECT_STOPS(standalone(Construct::Parallel,
                          {clause(Action::Copy, &A[70], 0, 0,
                                  abi::Implicit | abi::UnknownSize)}),
               "add a data clause");
  EXPECT_STOPS(standalone(Construct::Data,
                          {clause(Action::Create, &A[70], 0, INT64_MAX)}),
               "out of device memory: 'a'");
  EXPECT_STOPS(acc_free(A.data()), "acc_free: error: .* not from acc_malloc");
  EXPECT_STOPS(acc_memcpy_to_device(A.data(), A.data(), 4),
               "not device memory");
}

} // namespace
} // namespace gangway::test
