#include "plan/Contraction.h"

#include "plan/Strides.h"
#include "region/IRUtils.h"
#include "region/Options.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {
namespace {

/// The warps that share a split sum.
constexpr unsigned Slices = 8;

class Contraction {
public:
  Contraction(Facts &F, const BandPlan &Band)
      : F(F), Band(Band), Whole(*Band.Loops.front()->L),
        Sum(*Band.Loops.back()->Children.front()),
        Layout(F.Code.getDataLayout()) {}

  std::vector<Schedule> run() {
    if (!isPlainLoop() || !sortAccesses() || Staged.empty())
      return {};
    const unsigned X = Band.Order[0];
    for (const unsigned Y : drop_begin(Band.Order))
      if (none_of(Staged, [&](auto *V) { return uses(V, X) && uses(V, Y); }) &&
          bytesAlong(X) != 0 && bytesAlong(Y) != 0)
        return shapeSquares(X, Y);
    return bytesAlong(X) == 0 ? shapeLine(X) : shapeFewSums(X);
  }

private:
  [[nodiscard]] bool alwaysRuns(const Instruction &I) const {
    const Loop &L = Sum.L->contains(&I) ? *Sum.L : *Band.Loops.back()->L;
    return F.Tree.Dominators.dominates(I.getParent(), L.getLoopLatch());
  }

  /// Whether only a test such as `j != i` keeps a load from running. Unless its
  /// address follows both, some other iteration then makes the same load.
  [[nodiscard]] bool runsForAllOthers(LoadInst &Load) const {
    BasicBlock *Guard = Load.getParent()->getSinglePredecessor();
    CmpPredicate Test;
    Value *Left = nullptr;
    Value *Right = nullptr;
    BasicBlock *IfTrue = nullptr;
    BasicBlock *IfFalse = nullptr;
    if (!Guard || !Sum.L->contains(Guard) || !alwaysRuns(Guard->back()) ||
        !match(&Guard->back(), m_Br(m_ICmp(Test, m_Value(Left), m_Value(Right)),
                                    IfTrue, IfFalse)) ||
        !ICmpInst::isEquality(Test) ||
        Load.getParent() != (Test == CmpInst::ICMP_NE ? IfTrue : IfFalse))
      return false;
    const LoopNode &Lanes = *Band.Loops[Band.Order[0]];
    const Polynomial Gap = F.Model.of(Left).Value - F.Model.of(Right).Value;
    const auto Moves = [&](const LoopNode &Node) {
      return is_contained({-1, 1},
                          Gap.coefficient(F.Model.symbolOf(Node.Counter))
                              .asConstant()
                              .value_or(0));
    };
    return Gap.symbols().size() == 2 && Moves(Lanes) && Moves(Sum) &&
           !(dependsOn(&Load, Lanes.Counter) && dependsOn(&Load, Sum.Counter));
  }

  [[nodiscard]] bool isSafe(Instruction &Access) const {
    auto *Load = dyn_cast<LoadInst>(&Access);
    return alwaysRuns(Access) || (Load && runsForAllOthers(*Load));
  }

  /// Points past the nest's edge run the loop too, on values that mean nothing.
  [[nodiscard]] bool isHarmless(Instruction &I) const {
    if (I.isIntDivRem())
      return match(I.getOperand(1), m_StrictlyPositive());
    const auto *Call = dyn_cast<CallBase>(&I);
    return !Call || Call->doesNotAccessMemory() ||
           asCallTo(&I, placeholder::Loop);
  }

  [[nodiscard]] bool isPlainLoop() const {
    return Sum.Counter && Sum.Children.empty() && Sum.L->getExitingBlock() &&
           F.R.isLaunchValue(Sum.Count) &&
           F.Tree.Dominators.dominates(Sum.L->getHeader(),
                                       Band.Loops.back()->L->getLoopLatch()) &&
           all_of(Sum.L->blocks(), [&](BasicBlock *Block) {
             return all_of(*Block,
                           [&](Instruction &I) { return isHarmless(I); });
           });
  }

  /// Whether any lane can compute it for any iteration, before that starts.
  [[nodiscard]] bool isRepeatable(Value *V) const {
    return isExpressionOf(V, [&](Value *Leaf) {
      if (Whole.isLoopInvariant(Leaf) || Leaf == Sum.Counter ||
          any_of(Band.Loops, [&](auto *N) { return N->Counter == Leaf; }))
        return true;
      auto *Load = dyn_cast<LoadInst>(Leaf);
      return Load && Load->isSimple() && isSafe(*Load) &&
             !isWrittenBefore(*Load) && isRepeatable(Load->getOperand(0));
    });
  }

  [[nodiscard]] bool isWrittenBefore(LoadInst &Load) const {
    Access Probe;
    Probe.Objects = objectsOf(Load.getPointerOperand());
    return any_of(F.Memory.in(Whole), [&](const Access *A) {
      return writesEarly(*A) && F.Memory.mayOverlap(*A, Probe);
    });
  }

  /// Before the inner loop has ended.
  [[nodiscard]] bool writesEarly(const Access &A) const {
    return A.Writes && !F.Tree.Dominators.dominates(normalExitOf(*Sum.L),
                                                    A.At->getParent());
  }

  /// Each must be a running total, the same in every step, or fit to be staged.
  bool sortAccesses() {
    for (const MemoryReduction &Total : Sum.MemoryReductions) {
      Totals.insert_range(Total.Accesses);
      StateBytes += Layout.getTypeAllocSize(Total.Type);
    }
    for (const PHINode &Phi : Sum.L->getHeader()->phis())
      if (&Phi != Sum.Counter)
        StateBytes += Layout.getTypeAllocSize(Phi.getType());
    for (const Access *A : F.Memory.in(*Sum.L)) {
      if (!isa<LoadInst, StoreInst>(A->At) || !isSafe(*A->At) ||
          !getLoadStoreType(A->At)->isSingleValueType())
        return false;
      if (Totals.contains(A->At)) {
        if (!all_of(F.Memory.in(*Sum.L), [&](const Access *Other) {
              return !F.Memory.mayOverlap(*A, *Other) ||
                     isSameExpression(A->Pointer, Other->Pointer);
            }))
          return false;
      } else if (!A->Writes && !F.Model.variesIn(A->At, *Sum.L)) {
        StateBytes += Layout.getTypeAllocSize(A->At->getType());
      } else if (!A->Writes && isRepeatable(A->At) &&
                 dependsOn(A->At, Sum.Counter)) {
        Staged.push_back(A->At);
      } else {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool uses(Value *V, unsigned Position) const {
    return dependsOn(V, Band.Loops[Position]->Counter);
  }

  /// Of the staged loads that move with a loop.
  [[nodiscard]] uint64_t bytesAlong(std::optional<unsigned> Position) const {
    uint64_t Bytes = 0;
    for (Instruction *Load : Staged)
      if (!Position || uses(Load, *Position))
        Bytes += Layout.getTypeAllocSize(Load->getType());
    return Bytes;
  }

  /// Whether the loop only adds products of doubles, one from each side.
  [[nodiscard]] bool isMatrixProduct() const {
    if (Staged.size() != 2 || StateBytes != sizeof(double))
      return false;
    Value *Old = nullptr;
    Value *New = nullptr;
    for (PHINode &Phi : Sum.L->getHeader()->phis())
      if (&Phi != Sum.Counter) {
        Old = &Phi;
        New = Phi.getIncomingValueForBlock(Sum.L->getLoopLatch());
      }
    for (const MemoryReduction &Total : Sum.MemoryReductions)
      for (Instruction *I : Total.Accesses)
        (isa<LoadInst>(I) ? Old : New) =
            isa<LoadInst>(I) ? I : I->getOperand(0);
    const auto Factors = New ? matchProduct(New, Old) : std::nullopt;
    return Factors && New->getType()->isDoubleTy() &&
           all_of(Staged, [&](Instruction *Load) {
             return is_contained(*Factors, stagedValueOf(*Load, [&](Value *V) {
               return Whole.isLoopInvariant(V);
             }));
           });
  }

  Value *countOf(IRBuilder<> &Host, const LoopNode &Node) const {
    return F.R.emitOnHost(Host, Node.Count);
  }

  /// `Least` is the shortest inner loop, and `Gangs` the fewest tiles, that the
  /// schedule is good for.
  Schedule tiles(ArrayRef<unsigned> Positions, ArrayRef<unsigned> Lanes,
                 unsigned Each, unsigned Depth, unsigned Least,
                 unsigned Gangs) const {
    IRBuilder<> Host(F.R.HostPoint);
    Schedule S;
    S.Style = Walk::Tiles;
    S.TileDepth = Depth;
    S.Resident = 1;
    S.When = Host.CreateICmpSGE(countOf(Host, Sum), Host.getInt64(Least));
    Value *Tiles = Host.getInt64(1);
    for (const auto [Position, Width] : zip(Positions, Lanes)) {
      S.Axes.push_back({{Position}, Host.getInt64(Width), nullptr, Each});
      Value *Count = countOf(Host, *Band.Loops[Position]);
      Value *Span = Host.getInt64(uint64_t(Width) * Each);
      S.When = Host.CreateAnd(
          S.When, Host.CreateICmpSGE(Count, Host.CreateLShr(Span, 1)));
      Tiles = Host.CreateMul(Tiles, emitCeilDiv(Host, Count, Span));
    }
    for (const unsigned Position : Band.Order) {
      if (is_contained(Positions, Position))
        continue;
      if (S.Axes.size() == Positions.size())
        S.Axes.push_back({{}, Host.getInt64(1)});
      S.Axes.back().Loops.push_back(Position);
      Tiles = Host.CreateMul(Tiles, countOf(Host, *Band.Loops[Position]));
    }
    S.TileAxes = Positions.size();
    S.When =
        Host.CreateAnd(S.When, Host.CreateICmpSGE(Tiles, Host.getInt64(Gangs)));
    return S;
  }

  /// Large squares load least, and small ones give a small nest more gangs.
  [[nodiscard]] std::vector<Schedule> shapeSquares(unsigned X,
                                                   unsigned Y) const {
    constexpr unsigned Depth = 8;
    constexpr unsigned LightStep = 24;
    constexpr unsigned EnoughLarge = 96;
    unsigned Instructions = 0;
    for (const BasicBlock *Block : Sum.L->blocks())
      Instructions += count_if(*Block, [](const Instruction &I) {
        return I.getType()->isFloatingPointTy() || I.isTerminator();
      });
    const uint64_t Bytes = bytesAlong(std::nullopt);
    const bool IsLight =
        Instructions <= LightStep && Sum.L->getNumBlocks() == 2;
    std::vector<Schedule> Found;
    if (IsLight && StateBytes <= 8 && Bytes <= 16)
      Found.push_back(
          tiles({X, Y}, {16, 16}, 8, Depth, 4 * Depth, EnoughLarge));
    if (IsLight && StateBytes <= 16 && Bytes <= 64)
      Found.push_back(tiles({X, Y}, {8, 8}, 4, Depth, Depth, 1));
    else if (StateBytes <= 64 && Bytes <= 64)
      Found.push_back(tiles({X, Y}, {16, 16}, 2, Depth, Depth, 1));
    const std::vector<unsigned> &Capabilities = F.R.Opts->Capabilities;
    if (!Capabilities.empty() && *min_element(Capabilities) >= 80 &&
        F.R.allows("matrix-units") && IsLight && isMatrixProduct())
      for (Schedule &S : Found)
        S.MatrixUnits = *min_element(Capabilities);
    return Found;
  }

  [[nodiscard]] std::vector<Schedule> shapeLine(unsigned X) const {
    constexpr unsigned Lanes = DefaultVectorLength;
    if (bytesAlong(std::nullopt) > 128)
      return {};
    return {canSlice() ? sliced(X, Slices * WarpLanes)
                       : tiles({X}, {Lanes}, 1, Lanes, Lanes / 2, 1)};
  }

  /// No lane reads what another does, so tiles pay only by the warps that they
  /// add, as in a matrix times a vector.
  [[nodiscard]] std::vector<Schedule> shapeFewSums(unsigned X) const {
    constexpr uint64_t EnoughLanes = 1 << 16;
    const uint64_t Own = bytesAlong(X);
    if (Own > 16 || bytesAlong(std::nullopt) > Own + 16 || StateBytes > 16 ||
        !canSlice())
      return {};
    Schedule S = sliced(X, Own > 8 ? 32 : 64);
    IRBuilder<> Host(F.R.HostPoint);
    S.When =
        Host.CreateAnd(S.When, Host.CreateICmpSLT(emitLength(F, Band.Loops),
                                                  Host.getInt64(EnoughLanes)));
    return {S};
  }

  [[nodiscard]] Schedule sliced(unsigned X, unsigned Depth) const {
    constexpr unsigned AllLanes = Slices * WarpLanes;
    Schedule S = tiles({X}, {WarpLanes}, 1, Depth, AllLanes, 1);
    S.Slices = Slices;
    S.Axes[0].Lanes = IRBuilder<>(F.R.HostPoint).getInt64(AllLanes);
    S.Resident = 4;
    return S;
  }

  /// Whether several lanes may each take a part of the loop, and all run what
  /// comes before it.
  [[nodiscard]] bool canSlice() const {
    return F.R.allows("split-sums") && Band.Over == AllLevels &&
           StateBytes <= 64 && bytesAlong(std::nullopt) <= 48 &&
           !Sum.hasClause(ClauseKind::Seq) && !Sum.Blocker &&
           none_of(F.Memory.in(Whole),
                   [&](const Access *A) {
                     return writesEarly(*A) && !Totals.contains(A->At);
                   }) &&
           all_of(Sum.Scalars, [&](const CarriedScalar &Scalar) {
             return classifyScalar(*Scalar.Phi, *Sum.L, false).Role ==
                    ScalarRole::Reduction;
           });
  }

  Facts &F;
  const BandPlan &Band;
  const Loop &Whole;
  const LoopNode &Sum;
  const DataLayout &Layout;
  SmallVector<Instruction *> Staged;
  /// The accesses to running totals in memory.
  SmallPtrSet<const Instruction *, 4> Totals;
  /// Roughly what each point keeps in registers.
  uint64_t StateBytes = 0;
};

} // namespace

std::vector<Schedule> shapeContraction(Facts &F, const BandPlan &Band) {
  if (!F.R.allows("tiles") || Band.Loops.back()->Children.size() != 1 ||
      !all_of(Band.Loops,
              [&](const LoopNode *N) { return F.R.isLaunchValue(N->Count); }))
    return {};
  return Contraction(F, Band).run();
}

Instruction *stagedValueOf(Instruction &Load,
                           function_ref<bool(Value *)> IsUniform) {
  Instruction *Last = &Load;
  while (Last->hasOneUse()) {
    Instruction *Next = Last->user_back();
    if (Next->getParent() != Load.getParent() ||
        !is_contained<unsigned>({Instruction::FMul, Instruction::FNeg},
                                Next->getOpcode()) ||
        !all_of(Next->operands(), [&](Value *V) {
          return V == Last || isExpressionOf(V, IsUniform);
        }))
      break;
    Last = Next;
  }
  return Last;
}

std::optional<std::array<Value *, 2>> matchProduct(Value *New, Value *Old) {
  Value *X = nullptr;
  Value *Y = nullptr;
  Instruction *Product = nullptr;
  if (match(New, m_Intrinsic<Intrinsic::fmuladd>(m_Value(X), m_Value(Y),
                                                 m_Specific(Old))) ||
      (match(New, m_c_FAdd(m_Specific(Old), m_Instruction(Product))) &&
       match(Product, m_FMul(m_Value(X), m_Value(Y))) &&
       Product->hasAllowContract() &&
       cast<Instruction>(New)->hasAllowContract()))
    return std::array{X, Y};
  return std::nullopt;
}

} // namespace gangway
