#include "plan/CpuSchedule.h"

#include "analysis/Accesses.h"
#include "plan/SimdCost.h"
#include "region/IRUtils.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace gangway {
namespace {

cl::opt<bool> SimdAlways("gangway-simd-always", cl::Hidden,
                         cl::desc("Use SIMD lanes even where they do not pay"));

bool hasCall(Function &F, CallForm Form) {
  return any_of(instructionsOf<CallBase>(F),
                [&](const CallBase *Call) { return formOf(*Call) == Form; });
}

/// Of the arrays whose size is fixed.
int64_t privateBytesOf(Function &F) {
  int64_t Bytes = 0;
  for (const AllocaInst *Local : instructionsOf<AllocaInst>(F))
    Bytes += *Local->getAllocationSize(F.getDataLayout());
  return Bytes;
}

class CpuPlanner {
public:
  CpuPlanner(const CpuNest &Nest, const CpuTarget &Target, const Region &R)
      : Nest(Nest), Body(Nest.Body), Target(Target), R(R), Tree(Body),
        Along(Tree, stridesOfBand(Body, Nest.Order.size(), Nest.Order[0])),
        InRegister(lanesInRegister(Along, Target)) {
    for (Instruction &I : instructions(Body))
      if (Value *Address = getLoadStorePointerOperand(&I);
          Address && !isLocal(getUnderlyingObject(Address, 0)))
        Shared.push_back(&I);
  }

  CpuSchedule run() {
    const bool MayUseLanes = (Nest.Over & VectorLevel) != 0 && !isShort();
    const bool Simple = suitsLoopVectorizer(Along);
    const StringRef Obstacle = privateBytesOf(Body) > MostPrivateBytes
                                   ? "the size of its private arrays"
                                   : findSimdObstacle(Along);
    if (MayUseLanes && !Simple)
      S.Obstacle = Obstacle;
    if (MayUseLanes && Obstacle.empty() && R.allows("simd") &&
        (SimdAlways || (!Simple && lanesPay(Along, Target))))
      S.Lanes = chooseLanes();
    if ((Nest.Over & GangLevel) != 0 && R.allows("prefetch"))
      chooseFetches();
    // A gang loop alone must give each gang the iterations that others do.
    if ((Nest.Over & GangLevel) == 0 || Nest.Over == GangLevel ||
        !Obstacle.empty())
      return S;
    if (R.allows("cache-blocks") && !isShort())
      chooseTiles();
    if (MayUseLanes && S.Lanes == 0 && Tree.Loops.empty() && Simple &&
        R.allows("streaming-stores"))
      chooseStreams();
    return S;
  }

private:
  [[nodiscard]] int64_t mostIterations(unsigned Position) const {
    const auto *Fixed = dyn_cast<ConstantInt>(Nest.Counts[Position]);
    return Fixed ? std::clamp<int64_t>(Fixed->getSExtValue(), 0, INT32_MAX)
                 : INT32_MAX;
  }

  [[nodiscard]] bool isShort() const {
    return mostIterations(Nest.Order[0]) < InRegister;
  }

  /// The values that each lane keeps in registers through an inner loop.
  [[nodiscard]] unsigned countCarried(const Divergence &D) const {
    unsigned Most = 1;
    for (const Loop *L : Tree.Loops.getLoopsInPreorder())
      Most = std::max<unsigned>(
          Most, count_if(L->getHeader()->phis(), [&](const PHINode &Phi) {
            return !D.strideOf(&Phi);
          }));
    return Most;
  }

  /// Several registers of lanes hide the latency of an inner loop's recurrence.
  [[nodiscard]] unsigned chooseLanes() const {
    constexpr unsigned MostLanes = 32;
    constexpr unsigned TemporariesForEach = 4;
    constexpr int64_t PrivateBytesInCache = 128L * 1024;
    if (hasCall(Body, CallForm::Routine))
      return RoutineLanes;
    // With more lanes, more of them wait for the others.
    const unsigned MostRegisters =
        Tree.Loops.empty() ? 1 : (Along.hasUniformControl() ? 4 : 2);
    const unsigned Registers =
        std::clamp(bit_floor(2 * Target.Registers /
                             (TemporariesForEach * (1 + countCarried(Along)))),
                   1U, MostRegisters);
    unsigned Lanes = std::min(InRegister * Registers, MostLanes);
    while (Lanes > InRegister &&
           (Lanes > mostIterations(Nest.Order[0]) ||
            Lanes * privateBytesOf(Body) > PrivateBytesInCache))
      Lanes /= 2;
    return Lanes;
  }

  [[nodiscard]] bool isInLoop(const Instruction *I) const {
    return Tree.Loops.getLoopFor(I->getParent()) != nullptr;
  }

  void chooseFetches() {
    constexpr int64_t ManyPoints = 16384;
    constexpr int64_t ManyLoops = 256;
    if (any_of(Shared, [&](const Instruction *I) { return isInLoop(I); }))
      S.FetchesFrom = ManyLoops;
    else if (any_of(Shared, [&](const Instruction *I) {
               return Along.strideOf(getLoadStorePointerOperand(I)).value_or(0);
             }))
      S.FetchesFrom = ManyPoints;
    for (const Loop *L : Tree.Loops.getLoopsInPreorder())
      if (S.Lanes != 0 && L->isInnermost() && counterOf(*L))
        findJumps(*L);
  }

  void findJumps(const Loop &L) {
    constexpr int64_t PageBytes = 4096;
    const Divergence Inner(Tree, {{counterOf(L), 1}});
    for (Instruction *I : Shared)
      if (L.contains(I) && formOf(*I, Along) == AccessForm::Adjacent &&
          std::abs(Inner.strideOf(getLoadStorePointerOperand(I))
                       .value_or(PageBytes)) >= PageBytes)
        S.Jumps.push_back(I);
  }

  void chooseTiles() {
    for (const unsigned Position : Nest.Order.drop_front()) {
      const Divergence Across(Tree, {{Body.getArg(Position), 1}});
      if (any_of(Shared, [&](const Instruction *I) {
            return isa<LoadInst>(I) && isInLoop(I) &&
                   formOf(*I, Across) == AccessForm::Uniform &&
                   formOf(*I, Along) != AccessForm::Uniform;
          }))
        tileContraction(Position, Across);
      else if (Tree.Loops.empty() && any_of(Shared, [&](const Instruction *I) {
                 return formOf(*I, Across) == AccessForm::Adjacent &&
                        formOf(*I, Along) == AccessForm::Scattered;
               }))
        tileTranspose(Position);
      if (S.Across) {
        S.FetchesFrom = 0;
        S.Jumps.clear();
        return;
      }
    }
  }

  /// Each column of a tile is a stream that the processor can fetch ahead.
  void tileTranspose(unsigned Position) {
    constexpr unsigned Width = 16;
    constexpr unsigned Height = 512;
    S.Across = Position;
    S.TileWidth = Width;
    S.TileHeight = Height;
  }

  /// All rows of a tile read the same columns, which stay in the cache.
  void tileContraction(unsigned Position, const Divergence &Across) {
    constexpr unsigned MostRows = 6;
    constexpr unsigned ScalarRows = 4;
    constexpr unsigned ScalarWidth = 16;
    constexpr unsigned Height = 48;
    S.Across = Position;
    S.TileHeight = Height;
    const bool KeepsOwn =
        any_of(instructions(Body), [](Instruction &I) { return isLocal(&I); });
    if (R.allows("register-blocks") && !KeepsOwn &&
        Body.getReturnType()->isEmptyTy() && Across.hasUniformControl() &&
        findSimdObstacle(Across).empty() && !hasCall(Body, CallForm::Routine)) {
      const unsigned Wide = std::max(1U, S.Lanes / InRegister);
      const unsigned Room =
          (Target.Registers - Wide - 2) / (Wide * countCarried(Along));
      S.Rows = std::clamp(Room, 1U, S.Lanes ? MostRows : ScalarRows);
      if (S.Lanes > InRegister && S.Rows < ScalarRows) {
        S.Lanes /= 2;
        return tileContraction(Position, Across);
      }
    }
    S.TileWidth = S.Lanes ? S.Lanes : ScalarWidth;
  }

  [[nodiscard]] bool fillsLines(const StoreInst &Store) const {
    const Value *Address = Store.getPointerOperand();
    const Value *Array = getUnderlyingObject(Address, 0);
    return Store.isSimple() && bytesOf(Store) >= int64_t(sizeof(float)) &&
           formOf(Store, Along) == AccessForm::Adjacent &&
           Tree.Dominators.dominates(&Store, returnOf(Body)) &&
           isExpressionOf(const_cast<Value *>(Address), IsaPred<Argument>) &&
           none_of(Shared, [&](const Instruction *I) {
             return isa<LoadInst>(I) &&
                    getUnderlyingObject(I->getOperand(0), 0) == Array;
           });
  }

  void chooseStreams() {
    constexpr int64_t FitsAnyCache = 1 << 20;
    if (!returnOf(Body) || hasCall(Body, CallForm::EachLane) ||
        mostIterations(Nest.Order[0]) < ShortestStream)
      return;
    SmallPtrSet<const Value *, 4> Arrays;
    for (const Instruction *I : Shared) {
      const AccessForm Form = formOf(*I, Along);
      if (Form == AccessForm::Uniform)
        continue;
      // LLVM does better with these.
      if (I->isAtomic() || (Form != AccessForm::Adjacent && !S.Across))
        return;
      if (Arrays.insert(getUnderlyingObject(getLoadStorePointerOperand(I), 0))
              .second)
        S.Bytes += bytesOf(*I);
    }
    double Most = double(S.Bytes);
    for (const unsigned Position : Nest.Order)
      Most *= double(mostIterations(Position));
    for (Instruction *I : Shared)
      if (auto *Store = dyn_cast<StoreInst>(I);
          Store && Most > FitsAnyCache && fillsLines(*Store)) {
        S.Streams.push_back(Store);
        // With cheap masks, whole lines beat LLVM's loop in the caches too.
        S.LanesOnlyStream = S.Across || !Target.HasMasks;
        S.Lanes = std::max<unsigned>(S.Lanes, CpuLineBytes / bytesOf(*Store));
      }
  }

  const CpuNest &Nest;
  Function &Body;
  const CpuTarget &Target;
  const Region &R;
  BlockTree Tree;
  Divergence Along;
  unsigned InRegister;
  /// The loads and stores of other than private memory.
  SmallVector<Instruction *> Shared;
  CpuSchedule S;
};

} // namespace

CpuSchedule planForCpu(const CpuNest &Nest, const CpuTarget &Target,
                       const Region &R) {
  return CpuPlanner(Nest, Target, R).run();
}

bool deservesVariant(const Divergence &D, const CpuTarget &Target) {
  Function &F = D.Tree.F;
  // A routine that it calls may turn out to have none.
  return findSimdObstacle(D).empty() && !hasCall(F, CallForm::Routine) &&
         callsTo(F, placeholder::Storage).empty() &&
         privateBytesOf(F) <= MostPrivateBytes &&
         (SimdAlways || lanesPay(D, Target));
}

} // namespace gangway
