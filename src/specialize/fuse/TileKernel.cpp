/// Writes the kernel of a `TilePlan`.
#include "codegen/gpu/PipelineLoops.h"
#include "codegen/kernel/Team.h"
#include "region/IRUtils.h"
#include "specialize/fuse/FusedKernel.h"
#include "specialize/fuse/Tiles.h"

#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

/// The cache is asked for a plane this many steps before it is read.
constexpr int64_t PlanesAhead = 2;

/// Points and lanes are `i32`s.
class TileWriter {
public:
  TileWriter(Module &M, const Sequence &Launches, const TilePlan &P,
             abi::Rule::Step &Step)
      : M(M), Launches(Launches), P(P), Step(Step), K(M, Launches, Step.First),
        B(K.B) {}

  void run() {
    findOwnTile();
    for (const Version &V : P.Versions)
      Stores.push_back(makeStorage(V));
    int64_t Early = 0;
    int64_t Late = 0;
    for (const TiledStage &S : P.Stages) {
      Early = std::min(Early, S.Lag - S.Extra.Before[Z]);
      Late = std::max(Late, S.Lag + S.Extra.After[Z]);
    }
    Value *Turns = add(Planes, Late - Early);
    const auto [CoreBegin, CoreEnd] = findCoreTurns(Early, Turns);
    // The turns before and after the core share their code.
    emitFor(
        B, number(0), number(2), number(1),
        [&](Value *Phase) {
          Value *IsFirst = B.CreateIsNull(Phase);
          emitTurns(B.CreateSelect(IsFirst, number(0), CoreEnd),
                    B.CreateSelect(IsFirst, CoreBegin, Turns), Early, false);
          if (CoreBegin != CoreEnd)
            emitTurns(CoreBegin, B.CreateSelect(IsFirst, CoreEnd, CoreBegin),
                      Early, true);
        },
        noUnrollHint(B.getContext()));
    K.finish(Step, false);
  }

private:
  struct Storage {
    /// The newest plane is the first.
    SmallVector<AllocaInst *> Window;
    GlobalVariable *Ring = nullptr;
  };

  Value *number(int64_t N) { return ConstantInt::getSigned(B.getInt32Ty(), N); }
  Value *add(Value *V, int64_t N) { return B.CreateNSWAdd(V, number(N)); }
  Value *isWithin(Value *V, int64_t Begin, Value *Count) {
    return B.CreateICmpULT(add(V, -Begin), Count);
  }
  Value *isWithin(const Position &At, const Bounds &Points) {
    Value *Holds = B.getTrue();
    for (const unsigned Axis : seq(Rank))
      Holds = B.CreateAnd(Holds, isWithin(At[Axis], Points.Begin[Axis],
                                          number(Points.size()[Axis])));
    return Holds;
  }

  void findOwnTile() {
    const Point Gangs =
        P.Stored.size().map(P.Tile, [](int64_t All, int64_t Each) {
          return divideCeilSigned(All, Each);
        });
    for (const unsigned Axis : seq(Rank)) {
      const auto Read = [&](Value *Index, int64_t Count) {
        return Count > 1 ? B.CreateTrunc(Index, B.getInt32Ty()) : number(0);
      };
      Step.Grid[Axis] = Gangs[Axis];
      Step.Block[Axis] = P.Lanes[Axis];
      Lane[Axis] = Read(laneIndex(B, Axis), P.Lanes[Axis]);
      Corner[Axis] = add(B.CreateNSWMul(Read(gangIndex(B, Axis), Gangs[Axis]),
                                        number(P.Tile[Axis])),
                         P.Stored.Begin[Axis]);
    }
    Planes = emitMin(B, number(P.Tile[Z]),
                     B.CreateNSWSub(number(P.Stored.End[Z]), Corner[Z]));
  }

  [[nodiscard]] bool isWhole(const PlacedStage &S) const {
    return S.Of->rank() == P.Layout.Dimensions;
  }

  /// The turns in which all of the gang's points are in the domain of each
  /// whole stage, and of no face. Harmless stages then need no test, since
  /// nothing reads what they compute beyond their halos. With no branches
  /// between them, their loads overlap.
  std::pair<Value *, Value *> findCoreTurns(int64_t Early, Value *Turns) {
    Bounds Core{Point::all(INT32_MIN), Point::all(INT32_MAX)};
    for (const PlacedStage &S : P.Layout.Stages)
      if (isWhole(S))
        Core = {Core.Begin.max(S.Domain.Begin), Core.End.min(S.Domain.End)};
    const auto Meets = [&](const PlacedStage &S) {
      return !isWhole(S) && *min_element(Core.End.min(S.Domain.End) -
                                         Core.Begin.max(S.Domain.Begin)) > 0;
    };
    const int64_t Lag = P.Stages.back().Lag;
    const Point Room = Core.size() - Point(P.Lanes[X] - 1, P.Lanes[Y] - 1, Lag);
    if (*min_element(Room) < 1 || any_of(P.Layout.Stages, Meets) ||
        none_of(P.Layout.Stages,
                [](const PlacedStage &S) { return S.Of->IsHarmless; }))
      return {Turns, Turns};
    Value *IsInside =
        isWithin({add(Corner[X], -P.Extra.Before[X]),
                  add(Corner[Y], -P.Extra.Before[Y]), number(Core.Begin[Z])},
                 {Core.Begin, Core.Begin + Room});
    const auto TurnAt = [&](int64_t Plane, int64_t Rounding) {
      Value *Own = B.CreateNSWSub(number(Plane - Early + Rounding), Corner[Z]);
      return B.CreateAnd(emitMax(B, emitMin(B, Own, Turns), number(0)),
                         number(-copiesInCore()));
    };
    Value *Begin = TurnAt(Core.Begin[Z] + Lag, copiesInCore() - 1);
    return {Begin,
            B.CreateSelect(IsInside, emitMax(B, Begin, TurnAt(Core.End[Z], 0)),
                           Begin)};
  }

  /// With two, short windows move no registers, and rings have fixed places.
  [[nodiscard]] int64_t copiesInCore() const {
    constexpr double Light = 600;
    double Work = 0;
    for (const PlacedStage &S : P.Layout.Stages)
      Work += S.Of->Work;
    return Work <= Light ? 2 : 1;
  }

  void emitTurns(Value *Begin, Value *End, int64_t Early, bool InCore) {
    const int64_t Copies = InCore ? copiesInCore() : 1;
    emitFor(
        B, Begin, End, number(Copies),
        [&](Value *First) {
          for (const int64_t Copy : seq(Copies)) {
            Turn = add(B.CreateAnd(First, number(-Copies)), Copy);
            Prefetched.clear();
            for (const auto [S, Own] : zip(P.Layout.Stages, P.Stages))
              emitStage(S, Own, add(Turn, Early - Own.Lag), InCore);
            endTurn();
          }
        },
        noUnrollHint(B.getContext()));
  }

  Type *typeOf(const Version &V) {
    return B.getIntNTy(8 * P.Layout.Fields[V.Field].Bytes);
  }

  Storage makeStorage(const Version &V) {
    Storage Own;
    for (int64_t Age = 0; Age < V.Window; ++Age)
      B.CreateStore(Constant::getNullValue(typeOf(V)),
                    Own.Window.emplace_back(createEntryAlloca(
                        *B.GetInsertBlock()->getParent(), typeOf(V))));
    if (V.Ring != 0) {
      Type *All = ArrayType::get(typeOf(V), (V.Ring * P.Lanes.volume()) +
                                                (2 * P.paddingFor(P.Lanes)));
      Own.Ring = new GlobalVariable(M, All, false, GlobalValue::InternalLinkage,
                                    UndefValue::get(All), "gangway_ring",
                                    nullptr, GlobalValue::NotThreadLocal,
                                    NVPTXAS::ADDRESS_SPACE_SHARED);
    }
    return Own;
  }

  /// Where a lane that far from this one keeps the plane of `Age` turns ago.
  Value *inRing(unsigned Index, int64_t Age, const Point &Offset) {
    const Version &V = P.Versions[Index];
    Value *Plane = B.CreateURem(add(Turn, V.Ring - Age), number(V.Ring));
    Value *Own =
        B.CreateNSWAdd(B.CreateNSWMul(Lane[Y], number(P.Lanes[X])), Lane[X]);
    Value *Start = B.CreateGEP(
        typeOf(V), Stores[Index].Ring,
        B.CreateNSWAdd(B.CreateNSWMul(Plane, number(P.Lanes.volume())), Own));
    return B.CreateGEP(
        typeOf(V), Start,
        number(P.paddingFor(P.Lanes) + Offset[X] + (Offset[Y] * P.Lanes[X])));
  }

  /// Where a stage finds a version's value that far from its own point.
  Value *placeOf(unsigned Index, const TiledStage &Reader,
                 const Point &Offset) {
    const int64_t Age =
        Reader.Lag - P.Stages[P.Versions[Index].Stage].Lag - Offset[Z];
    return Offset[X] == 0 && Offset[Y] == 0 ? Stores[Index].Window[Age]
                                            : inRing(Index, Age, Offset);
  }

  Value *offsetIn(const Field &F, const Position &At) {
    Value *Offset = B.getInt64(F.Origin);
    for (const auto [Index, Pitch] : zip(At, F.Pitches))
      Offset = B.CreateNSWAdd(
          Offset, B.CreateNSWMul(B.CreateSExt(Index, B.getInt64Ty()),
                                 B.getInt64(Pitch)));
    return Offset;
  }

  Align alignmentOf(const Field &F) {
    return commonAlignment(Align(bit_floor(uint64_t(F.Bytes))),
                           Launches.T.Arrays[F.Array].Phase | F.Origin |
                               F.Pitches[X] | F.Pitches[Y] | F.Pitches[Z]);
  }

  /// Starts a version with what the field was. The program may not have read
  /// that point, so it may lie outside the array.
  void inherit(unsigned Index, std::optional<unsigned> From, const Position &At,
               const Bounds &Points) {
    const Version &V = P.Versions[Index];
    const Field &F = P.Layout.Fields[V.Field];
    const auto Take = [&](Value *Place, Align Alignment) {
      B.CreateStore(B.CreateAlignedLoad(typeOf(V), Place, Alignment),
                    Stores[Index].Window[0]);
    };
    if (From) {
      Take(placeOf(*From, P.Stages[V.Stage], {}), Align());
      return;
    }
    const int64_t Bytes = Launches.T.Arrays[F.Array].Bytes;
    const Box Reach = F.boxOf(Points);
    Value *Offset = offsetIn(F, At);
    emitIf(B,
           Reach.begin() >= 0 && Reach.end() <= Bytes
               ? B.getTrue()
               : B.CreateICmpSLE(
                     emitMax(B, Offset,
                             B.CreateSub(B.getInt64(Bytes - F.Bytes), Offset)),
                     B.getInt64(Bytes - F.Bytes)),
           [&] {
             Take(B.CreatePtrAdd(K.array(F.Array), Offset), alignmentOf(F));
           });
  }

  /// Whether this lane's point in a plane of the tile is within a halo of it.
  Value *isNear(const Halo &Extra, Value *Plane) {
    Value *Holds = isWithin(Plane, -Extra.Before[Z],
                            add(Planes, Extra.Before[Z] + Extra.After[Z]));
    for (const unsigned Axis : {X, Y})
      Holds = B.CreateAnd(
          isWithin(
              Lane[Axis], P.Extra.Before[Axis] - Extra.Before[Axis],
              number(P.Tile[Axis] + Extra.Before[Axis] + Extra.After[Axis])),
          Holds);
    return Holds;
  }

  void emitStage(const PlacedStage &S, const TiledStage &Own, Value *Plane,
                 bool InCore) {
    Position At{};
    for (const unsigned Axis : {X, Y})
      At[Axis] =
          add(B.CreateNSWAdd(Corner[Axis], Lane[Axis]), -P.Extra.Before[Axis]);
    At[Z] = B.CreateNSWAdd(Corner[Z], Plane);
    Value *IsNeeded = isNear(Own.Extra, Plane);
    Value *Runs = B.CreateAnd(IsNeeded, isWithin(At, S.Domain));
    if (InCore)
      Runs = !isWhole(S) || S.Of->IsHarmless ? B.getInt1(isWhole(S)) : IsNeeded;
    emitIfElse(
        B, Runs,
        [&] {
          emitIteration(S, Own, At, isNear({}, Plane));
          return nullptr;
        },
        [&] {
          for (const unsigned Index : make_second_range(Own.Makes))
            if (const Version &V = P.Versions[Index];
                !S.Domain.contains(V.Wanted) && !(InCore && isWhole(S)))
              emitIf(B, B.CreateAnd(IsNeeded, isWithin(At, V.Wanted)),
                     [&] { inherit(Index, V.Outside, At, V.Wanted); });
          return nullptr;
        });
    for (const unsigned Index : make_second_range(Own.Makes))
      if (Stores[Index].Ring)
        B.CreateStore(
            B.CreateLoad(typeOf(P.Versions[Index]), Stores[Index].Window[0]),
            inRing(Index, 0, {}));
  }

  void emitIteration(const PlacedStage &S, const TiledStage &Own,
                     const Position &At, Value *IsOwner) {
    for (const unsigned Index : make_second_range(Own.Makes))
      if (const Version &V = P.Versions[Index]; V.NeedsPrevious)
        inherit(Index, V.Previous, At, S.Domain);
    Position Iteration{};
    for (const auto [Counter, Axis] : zip(Iteration, S.Axes))
      Counter = add(At[Axis], -S.Domain.Begin[Axis]);
    prefetch(S, Own, Iteration);
    const auto Accesses = K.run(*S.Of, S.Launch, Iteration);
    Instruction *Next = &*B.GetInsertPoint();
    for (const auto &[I, Number] : Accesses)
      for (const Tap &One : S.Taps)
        if (One.Of->Number == Number)
          redirect(*I, One, Own, At, IsOwner);
    B.SetInsertPoint(Next);
  }

  void redirect(Instruction &I, const Tap &One, const TiledStage &Own,
                const Position &At, Value *IsOwner) {
    B.SetInsertPoint(&I);
    const Field &F = P.Layout.Fields[One.Field];
    Value *Place = nullptr;
    if (Own.Makes.contains(One.Field) && One.Offset == Point())
      Place = Stores[Own.Makes.at(One.Field)].Window[0];
    else if (Own.Reads.contains(One.Field))
      Place = placeOf(Own.Reads.at(One.Field), Own, One.Offset);
    else
      return;
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store) {
      replaceAndErase(&I, B.CreateLoad(I.getType(), Place));
      return;
    }
    B.CreateStore(Store->getValueOperand(), Place);
    if (Own.LiveStores.contains(One.Of->Number))
      emitIf(B, IsOwner, [&] {
        B.CreateAlignedStore(
            Store->getValueOperand(),
            B.CreatePtrAdd(K.array(F.Array, P.Moved.contains(F.Array)),
                           offsetIn(F, At)),
            Store->getAlign());
      });
    Store->eraseFromParent();
  }

  /// Asks for the leading plane of each array that comes from memory.
  void prefetch(const PlacedStage &S, const TiledStage &Own,
                const Position &Iteration) {
    const auto Along = unsigned(find(S.Axes, Z) - S.Axes.begin());
    SmallVector<const Box *> Loads;
    for (const Access &A : S.Of->Accesses)
      if (!A.Writes && A.IsCertain && A.Reach.Strides[Along] != 0 &&
          A.Reach.Strides[0] != 0 && none_of(S.Taps, [&](const Tap &One) {
            return One.Of == &A && Own.Reads.contains(One.Field);
          }))
        Loads.push_back(&A.Reach);
    sort(Loads,
         [](const Box *A, const Box *B) { return A->Offset > B->Offset; });
    for (const Box *Load : Loads) {
      if (P.Tile[Z] <= PlanesAhead || any_of(Prefetched, [&](const Box *Known) {
            return mayOverlap(*Known, *Load);
          }))
        continue;
      Prefetched.push_back(Load);
      const Field Ahead{Load->Array,
                        Load->Offset + (PlanesAhead * Load->Strides[Along]),
                        Load->Strides, Load->Bytes};
      emitPrefetch(
          B, B.CreatePtrAdd(K.array(Load->Array), offsetIn(Ahead, Iteration)));
    }
  }

  void endTurn() {
    for (const auto [V, Own] : zip(P.Versions, Stores))
      for (size_t Age = Own.Window.size() - 1; Age > 0; --Age)
        B.CreateStore(B.CreateLoad(typeOf(V), Own.Window[Age - 1]),
                      Own.Window[Age]);
    if (any_of(Stores, std::mem_fn(&Storage::Ring)))
      emitBarrier(B, Team::Block);
  }

  Module &M;
  const Sequence &Launches;
  const TilePlan &P;
  abi::Rule::Step &Step;
  FusedKernel K;
  IRBuilder<> &B;
  Position Lane{};
  /// The gang's first point, and the planes that it owns.
  Position Corner{};
  Value *Planes = nullptr;
  /// Counts the turns of the march from 0.
  Value *Turn = nullptr;
  /// For each version.
  std::vector<Storage> Stores;
  SmallVector<const Box *> Prefetched;
};

} // namespace

void emitTiles(Module &M, const Sequence &Launches, const TilePlan &Plan,
               abi::Rule::Step &Step) {
  TileWriter(M, Launches, Plan, Step).run();
}

} // namespace gangway::fuse
