#include "specialize/fuse/Tasks.h"

#include "codegen/kernel/Team.h"
#include "region/IRUtils.h"
#include "specialize/fuse/FusedKernel.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

/// Of a gang that takes launches in turn, and the most iterations of each.
constexpr int64_t ChainLanes = 512;
constexpr int64_t MostChained = 16 * ChainLanes;

/// Shifts each launch so that all dependences stay within an iteration.
std::optional<Task> joinIterations(const Sequence &Launches,
                                   ArrayRef<int64_t> Members) {
  Task Joined;
  for (const int64_t Launch : Members) {
    const Stage &S = Launches[Launch];
    std::optional<Point> Shift;
    for (const Task::Member &Earlier : Joined.Members) {
      const Sequence::Tie &Tie = Launches.tieOf(Earlier.Launch, Launch);
      if (!Tie.Depends)
        continue;
      if (!Tie.Distance ||
          (Shift && *Shift != Earlier.Domain.Begin + *Tie.Distance))
        return std::nullopt;
      Shift = Earlier.Domain.Begin + *Tie.Distance;
    }
    const Bounds Domain = Bounds{{}, S.Counts}.moved(Shift.value_or(Point()));
    Joined.Members.push_back({&S, Launch, Domain});
    Joined.Hull = Joined.Hull.hull(Domain);
  }
  const Point Size = Joined.Hull.size();
  if (double(Size[0]) * double(Size[1]) * double(Size[2]) > INT32_MAX / 2)
    return std::nullopt;
  return Joined;
}

std::optional<Task> chain(const Sequence &Launches, ArrayRef<int64_t> Members) {
  Task Chain;
  size_t Unordered = 0;
  for (const auto [Index, Launch] : enumerate(Members)) {
    const Stage &S = Launches[Launch];
    if (S.Counts.volume() > MostChained)
      return std::nullopt;
    const bool Waits = any_of(Members.slice(Unordered, Index - Unordered),
                              [&](int64_t Earlier) {
                                return Launches.tieOf(Earlier, Launch).Depends;
                              });
    Unordered = Waits ? Index : Unordered;
    Chain.Members.push_back({&S, Launch, {{}, S.Counts}, Waits});
  }
  return Chain;
}

double timeOf(const Sequence &Launches, ArrayRef<Task> Tasks) {
  constexpr double WorkOfGuard = 4;
  constexpr double WorkOfIndices = 12;
  const Speeds &Speed = Launches.Speed;
  double Bytes = 0;
  double Work = 0;
  double Longest = 0;
  for (const Task &One : Tasks) {
    const auto Iterations = double(One.Hull.size().volume());
    double Latency = Speeds::Trip;
    SmallVector<int64_t> Members;
    for (const Task::Member &Each : One.Members) {
      const int64_t Count = Each.Of->Counts.volume();
      const double Own = Each.Of->Work * double(Count);
      Members.push_back(Each.Launch);
      Work += Own + (WorkOfGuard * Iterations);
      Latency += Speeds::Trip * (Each.Of->Trips - 0.5) *
                 double(One.Hull.empty() ? divideCeil(Count, ChainLanes) : 1);
      if (One.Hull.empty())
        Latency +=
            Speed.Device.Multiprocessors *
            std::max(Own / Speed.WorkRate,
                     Launches.bytesOf(Each.Launch) / Speed.BytesRate / 4);
    }
    Bytes += Launches.bytesOf(Members);
    Work += WorkOfIndices * Iterations;
    Longest = std::max(Longest, Latency);
  }
  return Speed.timeOf(Bytes, Work, Longest);
}

/// The launches that are tied by dependences, directly or through others.
std::vector<SmallVector<int64_t>> findComponents(const Sequence &Launches,
                                                 Stretch Group) {
  IntEqClasses Classes(Group.End - Group.First);
  for (const int64_t Later : Group.launches())
    for (const int64_t Earlier : seq(Group.First, Later))
      if (Launches.tieOf(Earlier, Later).Depends)
        Classes.join(Earlier - Group.First, Later - Group.First);
  Classes.compress();
  std::vector<SmallVector<int64_t>> Components(Classes.getNumClasses());
  for (const int64_t Launch : Group.launches())
    Components[Classes[Launch - Group.First]].push_back(Launch);
  return Components;
}

Position split(IRBuilderBase &B, Value *Number, const Point &Counts) {
  Value *Row = B.CreateUDiv(Number, B.getInt32(Counts[0]));
  return {B.CreateURem(Number, B.getInt32(Counts[0])),
          B.CreateURem(Row, B.getInt32(Counts[1])),
          B.CreateUDiv(Row, B.getInt32(Counts[1]))};
}

void emitChain(FusedKernel &K, const Task &Chain, Value *Lane, int64_t Lanes) {
  IRBuilder<> &B = K.B;
  for (const Task::Member &Each : Chain.Members) {
    if (Each.FollowsBarrier)
      emitBarrier(B, Team::Block);
    emitFor(
        B, Lane, B.getInt32(Each.Of->Counts.volume()), B.getInt32(Lanes),
        [&](Value *Number) {
          K.run(*Each.Of, Each.Launch, split(B, Number, Each.Of->Counts));
        },
        noUnrollHint(B.getContext()));
  }
}

void emitJoined(FusedKernel &K, const Task &Joined, Value *Number) {
  IRBuilder<> &B = K.B;
  const Point Size = Joined.Hull.size();
  emitIf(B, B.CreateICmpULT(Number, B.getInt32(Size.volume())), [&] {
    const Position At = split(B, Number, Size);
    for (const Task::Member &Each : Joined.Members) {
      const Point Start = Each.Domain.Begin - Joined.Hull.Begin;
      Position Own = At;
      Value *IsInside = B.getTrue();
      for (const unsigned Axis : seq(Rank)) {
        if (Each.Of->Counts[Axis] == Size[Axis])
          continue;
        Own[Axis] = B.CreateSub(At[Axis], B.getInt32(Start[Axis]));
        IsInside = B.CreateAnd(
            IsInside,
            B.CreateICmpULT(Own[Axis], B.getInt32(Each.Of->Counts[Axis])));
      }
      emitIf(B, IsInside, [&] { K.run(*Each.Of, Each.Launch, Own); });
    }
  });
}

} // namespace

std::optional<TaskPlan> planTasks(const Sequence &Launches, Stretch Group,
                                  unsigned Kinds) {
  const bool MayJoin = (Kinds & abi::JoinsIterations) != 0;
  std::optional<TaskPlan> Best;
  if (const std::optional<Task> All =
          MayJoin ? joinIterations(Launches, to_vector(Group.launches()))
                  : std::nullopt)
    Best = {{*All}, abi::JoinsIterations, timeOf(Launches, *All)};
  if ((Kinds & abi::SharesLaunch) == 0)
    return Best;

  TaskPlan Shared;
  for (const ArrayRef<int64_t> Members : findComponents(Launches, Group)) {
    std::optional<Task> Own = MayJoin || Members.size() == 1
                                  ? joinIterations(Launches, Members)
                                  : std::nullopt;
    Own = Own ? Own : chain(Launches, Members);
    if (!Own)
      return Best;
    Shared.Tasks.push_back(*Own);
  }
  Shared.Time = timeOf(Launches, Shared.Tasks);
  return Best && Best->Time <= Shared.Time ? Best : Shared;
}

void emitTasks(Module &M, const Sequence &Launches, ArrayRef<Task> Tasks,
               abi::Rule::Step &Step) {
  int64_t Iterations = 0;
  bool HasChain = false;
  for (const Task &One : Tasks) {
    Iterations += One.Hull.size().volume();
    HasChain |= One.Hull.empty();
  }
  // Few iterations spread over more multiprocessors in small gangs.
  const int64_t Spread = Iterations / Launches.Speed.Device.Multiprocessors;
  const int64_t Lanes =
      HasChain ? ChainLanes
               : std::clamp<int64_t>(bit_floor(uint64_t(Spread)), 32, 256);

  FusedKernel K(M, Launches, Step.First);
  IRBuilder<> &B = K.B;
  Value *Lane = B.CreateTrunc(laneIndex(B, 0), B.getInt32Ty());
  Value *Gang = B.CreateTrunc(gangIndex(B, 0), B.getInt32Ty());
  int64_t Gangs = 0;
  for (const Task &One : Tasks) {
    const int64_t Own =
        One.Hull.empty() ? 1
                         : int64_t(divideCeil(One.Hull.size().volume(), Lanes));
    Value *Within = B.CreateSub(Gang, B.getInt32(Gangs));
    emitIf(B, B.CreateICmpULT(Within, B.getInt32(Own)), [&] {
      if (One.Hull.empty())
        emitChain(K, One, Lane, Lanes);
      else
        emitJoined(K, One,
                   B.CreateAdd(B.CreateMul(Within, B.getInt32(Lanes)), Lane));
    });
    Gangs += Own;
  }
  Step.Grid[0] = Gangs;
  Step.Block[0] = Lanes;
  K.finish(Step, HasChain);
}

} // namespace gangway::fuse
