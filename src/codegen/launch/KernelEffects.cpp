#include "codegen/launch/KernelEffects.h"

#include "abi/Overlap.h"
#include "analysis/Guards.h"
#include "analysis/RoutineSummary.h"
#include "region/IRUtils.h"
#include "region/Options.h"

using namespace llvm;

namespace gangway {
namespace {

/// Each costs host code at every launch.
constexpr size_t MostStores = 6;
constexpr size_t MostLoads = 8;

bool isPrivate(const Access &A) { return all_of(A.Objects, isLocal); }

bool staysInInputs(const Facts &F, Value *Object) {
  if (F.R.inputOf(Object))
    return !F.Memory.escapes(Object);
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  return isLocal(Object) || (Global && Global->isConstant());
}

Value *emitContainment(Facts &F, IRBuilderBase &Host) {
  for (CallBase *Input : callsTo(F.Code, placeholder::Input))
    if (F.Memory.escapes(Input))
      return Host.getFalse();
  for (const Access &A : F.Memory.all()) {
    // A callee could keep the address.
    const bool IsLent = is_contained(F.Memory.opaqueCalls(), A.At);
    if (IsLent ? !isPrivate(A) : !all_of(A.Objects, [&](Value *Object) {
          return staysInInputs(F, Object);
        }))
      return Host.getFalse();
  }
  Value *AreHarmless = Host.getTrue();
  for (const CallBase *Call : F.Memory.opaqueCalls()) {
    Function *Routine = Call->getCalledFunction();
    if (!Routine || !Routine->isDeclaration() || !routineLevels(*Routine))
      return Host.getFalse();
    AreHarmless = Host.CreateAnd(AreHarmless, emitIsHarmless(Host, *Routine));
  }
  // A `deviceptr` may also point to memory that the host can touch.
  for (CallBase *Call : callsTo(F.Code, placeholder::Input))
    if (const Input *In = F.R.inputOf(Call);
        In->Map == Mapping::None &&
        any_of(F.Memory.all(),
               [&](const Access &A) { return is_contained(A.Objects, Call); }))
      AreHarmless = Host.CreateAnd(
          AreHarmless,
          Host.CreateIsNotNull(emitCall(Host, "__gw_is_own_memory",
                                        Host.getInt32Ty(), In->Host)));
  return AreHarmless;
}

class StoreLister {
public:
  StoreLister(Facts &F, const Plan &P, unsigned Kernel,
              ArrayRef<Extent> Extents, IRBuilderBase &Host)
      : F(F), Extents(Extents), Host(Host) {
    SmallVector<const BandPlan *> Own;
    SmallVector<const Loop *> Others;
    for (const BandPlan &Each : P.Bands)
      if (Each.IsTop && Each.Kernel == Kernel)
        Own.push_back(&Each);
      else if (Each.IsTop)
        Others.push_back(Each.Loops.front()->L);
    for (const Access &A : F.Memory.all())
      if (!isPrivate(A) &&
          none_of(Others, [&](const Loop *L) { return L->contains(A.At); }))
        Made.push_back(&A);
    // In `kernels`, the host runs the loops around a band.
    if (Own.size() == 1 && Own[0]->Loops.size() <= abi::StoreRank &&
        (!Own[0]->Loops.front()->Parent || F.R.is(DirectiveKind::Kernels)) &&
        all_of(Own[0]->Loops, [&](const LoopNode *Node) {
          return F.R.isLaunchValue(Node->Count);
        }))
      Band = Own[0];
  }

  std::optional<std::vector<StoreShape>> list() {
    std::vector<StoreShape> Stores;
    if (size_t(count_if(Made, [](const Access *A) { return A->Writes; })) >
        MostStores)
      return std::nullopt;
    for (const Access *A : Made)
      for (Value *Object : A->Objects)
        if (const std::optional<unsigned> Input = inputNumber(Object);
            Input && A->Writes)
          Stores.push_back(shapeOf(*A, *Input));
    return Stores;
  }

  /// Loads that move alike through one array share a shape, which is that of
  /// the last byte that any of them reads.
  std::optional<std::vector<StoreShape>> listLoads() {
    std::vector<Reach> Reaches;
    for (const Access *A : Made)
      for (Value *Object : A->Objects)
        if (const std::optional<unsigned> Input = inputNumber(Object);
            Input && !A->Writes)
          addReach(*A, *Input, Reaches);
    if (!Band || Reaches.size() > MostLoads)
      return std::nullopt;
    std::vector<StoreShape> Loads;
    for (const Reach &Each : Reaches) {
      StoreShape &Shape = Loads.emplace_back(Each.Input);
      for (const Polynomial &Last : Each.Lasts) {
        Value *Next = F.Model.emitOnHost(Host, Last);
        Shape.Offset = Shape.Offset ? emitMax(Host, Shape.Offset, Next) : Next;
      }
      if (Shape.Offset)
        emitLoops(Shape, Each.Strides,
                  Host.CreateZExt(F.Model.emitAreNotNegative(Host, Each.Tests),
                                  Host.getInt64Ty()));
    }
    return Loads;
  }

  /// The load and the store of a kernel that only copies, and comes last.
  std::optional<std::pair<const Access *, const Access *>> findCopy() {
    if (!Band || Made.size() != 2 || !F.Memory.opaqueCalls().empty() ||
        Band->Loops.front() != F.Tree.Roots.back() ||
        !instructionsOf<UnreachableInst>(F.Code).empty())
      return std::nullopt;
    const auto *Store = dyn_cast<StoreInst>(Made[1]->At);
    const auto *Load = dyn_cast<LoadInst>(Made[0]->At);
    if (!Store || !Load || !Load->isSimple() ||
        Store->getValueOperand() != Load || !inputNumber(Made[0]->Base))
      return std::nullopt;
    return std::pair(Made[0], Made[1]);
  }

  StoreShape shapeOf(const Access &A, unsigned Input) {
    StoreShape Shape;
    Shape.Input = Input;
    if (!mayHaveShape(A, Input))
      return Shape;
    Polynomial Start = F.Model.offsetOf(A).Value;
    SmallVector<Polynomial, 3> Strides;
    if (!takeStrides(Start, Strides))
      return Shape;
    Shape.Offset = F.Model.emitOnHost(Host, Start);
    emitLoops(Shape, Strides, Host.CreateZExt(A.Bytes, Host.getInt64Ty()));
    Shape.Fills = fills(A);
    return Shape;
  }

private:
  /// Loads of one input with the same strides. If those are not known, it has
  /// none.
  struct Reach {
    unsigned Input;
    SmallVector<Polynomial, 3> Strides;
    /// The last bytes that the first iteration may read.
    SmallVector<Polynomial> Lasts;
    std::vector<Polynomial> Tests;
  };

  void addReach(const Access &A, unsigned Input, std::vector<Reach> &To) {
    Prover Bounds(F.Model, /*MayTest=*/true);
    std::optional<Polynomial> Last;
    SmallVector<Polynomial, 3> Strides;
    if (mayHaveShape(A, Input))
      Last = Bounds.bound(
          F.Model.offsetOf(A).Value + F.Model.of(A.Bytes).Value - 1, true,
          [&](const LoopNode &Node) {
            return Band->Loops.back()->L->contains(Node.L->getParentLoop());
          });
    if (!Last || !takeStrides(*Last, Strides) ||
        !all_of(Bounds.Tests, [&](const Polynomial &Test) {
          return F.Model.isLaunchValue(Test);
        }))
      Strides.clear();
    auto Alike = find_if(To, [&](const Reach &Old) {
      return Old.Input == Input && Old.Strides == Strides;
    });
    if (Alike == To.end())
      Alike = To.insert(Alike, {Input, Strides, {}, {}});
    if (!Last || Strides.empty())
      return;
    append_range(Alike->Tests, Bounds.Tests);
    for (Polynomial &Old : Alike->Lasts)
      if (const std::optional<int64_t> Gap = (*Last - Old).asConstant()) {
        Old = *Gap > 0 ? *Last : Old;
        return;
      }
    Alike->Lasts.push_back(*Last);
  }

  [[nodiscard]] bool mayHaveShape(const Access &A, unsigned Input) const {
    return Band && Extents[Input].Hull.Valid && inputNumber(A.Base) == Input &&
           isa_and_nonnull<ConstantInt>(A.Bytes) &&
           Band->Loops.back()->L->contains(A.At);
  }

  /// Leaves the offset in the band's first iteration. False unless the host can
  /// compute that and the strides.
  bool takeStrides(Polynomial &Offset, SmallVectorImpl<Polynomial> &Strides) {
    for (const LoopNode *Node : Band->Loops) {
      const Symbol Counter = F.Model.symbolOf(Node->Counter);
      Strides.push_back(Offset.coefficient(Counter));
      Offset = Offset.substitute(Counter, 0);
      if (!F.Model.isLaunchValue(Strides.back()))
        return false;
    }
    return F.Model.isLaunchValue(Offset);
  }

  void emitLoops(StoreShape &Shape, ArrayRef<Polynomial> Strides,
                 Value *Bytes) {
    Shape.Bytes = Host.CreateSelect(Extents[Shape.Input].Hull.Valid, Bytes,
                                    Host.getInt64(0));
    for (const auto [Node, Stride] : zip(Band->Loops, Strides)) {
      Shape.Counts.push_back(F.R.emitOnHost(Host, Node->Count));
      Shape.Strides.push_back(F.Model.emitOnHost(Host, Stride));
    }
  }

  bool fills(const Access &A) {
    const auto *Store = dyn_cast<StoreInst>(A.At);
    if (!Store || !Store->isSimple() ||
        F.Tree.Loops.getLoopFor(A.At->getParent()) != Band->Loops.back()->L)
      return false;
    const Guards Guarded = findGuards(F, *A.At);
    return Guarded.Doubts == Guards::Doubt::None && Guarded.AtLaunch.empty() &&
           Guarded.OnCounters.empty() &&
           none_of(Made, [&](const Access *Other) {
             return Other != &A && is_contained(Other->Objects, A.Base) &&
                    !readsBack(*Other, A);
           });
  }

  /// Whether it only loads what `Store` has just put there.
  bool readsBack(const Access &Load, const Access &Store) {
    return !Load.Writes && Load.Base == Store.Base &&
           Load.Bytes == Store.Bytes &&
           Band->Loops.back()->L->contains(Load.At) &&
           F.Tree.Dominators.dominates(Store.At, Load.At) &&
           F.Model.offsetOf(Load).Value == F.Model.offsetOf(Store).Value;
  }

  Facts &F;
  ArrayRef<Extent> Extents;
  IRBuilderBase &Host;
  /// Null unless the kernel is one band of known size.
  const BandPlan *Band = nullptr;
  /// The accesses that the kernel may make.
  SmallVector<const Access *> Made;
};

/// Whether the construct is likely to upload arrays, and wait for that.
bool mayUpload(const Region &R) {
  const Directive &D = *R.Construct.D;
  if (R.IsJoint || D.has(ClauseKind::Async) || !R.allows("slices") ||
      (R.Opts->Targets & abi::TargetGpu) == 0)
    return false;
  return D.has(ClauseKind::Copy) || D.has(ClauseKind::CopyIn) ||
         (!D.has(ClauseKind::DefaultPresent) &&
          any_of(R.Inputs, [](const Input &In) {
            return !In.Covered && !In.IsScalar &&
                   (In.Map == Mapping::Target || In.Map == Mapping::Object);
          }));
}

void describeCopy(Facts &F, StoreLister &Lister, KernelEffects &Known,
                  IRBuilderBase &Host, unsigned Line, Report &Out) {
  const auto Copy = Lister.findCopy();
  if (!Copy || !Known.Stores || Known.Stores->size() != 1 ||
      !Known.Stores->front().Fills)
    return;
  const auto [Load, Store] = *Copy;
  StoreShape From = Lister.shapeOf(*Load, *inputNumber(Load->Base));
  StoreShape &To = Known.Stores->front();
  if (!From.Offset)
    return;
  Value *InStep = Host.CreateICmpEQ(From.Bytes, To.Bytes);
  for (const auto [Read, Written] : zip(From.Strides, To.Strides)) {
    // A transposition or a broadcast is seldom a copy at any size.
    if (isa<Constant>(Read) != isa<Constant>(Written))
      return;
    InStep = Host.CreateAnd(InStep, Host.CreateICmpEQ(Read, Written));
    if (isa<Constant>(Read) && Read != Written)
      return;
  }
  From.Bytes = Host.CreateSelect(InStep, From.Bytes, Host.getInt64(0));
  Known.CopiesFrom = std::move(From);
  Out.add(F.R.Function, Line,
          "Copy from " + F.nameOfBase(*Load) + " to " + F.nameOfBase(*Store) +
              " becomes a swap while " + F.nameOfBase(*Load) +
              " is overwritten between copies");
}

} // namespace

Value *emitIsHarmless(IRBuilderBase &Host, Function &Routine) {
  return Host.CreateIsNull(
      Host.CreateAnd(emitSummary(Host, Routine),
                     RoutineHasOtherEffects | RoutineReadsElsewhere));
}

std::vector<KernelEffects> findEffects(Facts &F, const Plan &P,
                                       ArrayRef<Extent> Extents,
                                       IRBuilderBase &Host, Report &Out) {
  Value *IsContained = emitContainment(F, Host);
  std::vector<KernelEffects> All(P.Kernels.size() + 1,
                                 {IsContained, {}, {}, {}});
  if (!F.Optimistic || IsContained == Host.getFalse())
    return All;
  for (const auto [Index, Kernel] : enumerate(P.Kernels)) {
    StoreLister Lister(F, P, Index, Extents, Host);
    All[Index].Stores = Lister.list();
    if (All[Index].Stores && mayUpload(F.R))
      All[Index].Loads = Lister.listLoads();
    if (F.R.allows("swap-copies") && (F.R.Opts->Targets & abi::TargetGpu) != 0)
      describeCopy(F, Lister, All[Index], Host, Kernel.Where.Line, Out);
  }
  return All;
}

} // namespace gangway
