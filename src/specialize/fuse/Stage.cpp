#include "specialize/fuse/Stage.h"

#include "abi/Overlap.h"
#include "abi/Specialization.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/Steps.h"
#include "region/IRUtils.h"
#include "specialize/fuse/InnerLoops.h"
#include "specialize/fuse/LinearForms.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

/// Unrolls short loops, and moves no access to where it was not made.
constexpr StringLiteral Simplify =
    "sroa,sccp,instcombine<no-verify-fixpoint>,simplifycfg,loop-simplify,lcssa,"
    "loop(loop-rotate,indvars,loop-deletion,loop-unroll-full),sroa,"
    "instcombine<no-verify-fixpoint>,correlated-propagation,simplifycfg,"
    "early-cse<memssa>,adce";

/// A nest's loops of up to this many iterations together, such as one over a
/// cell's variables, become part of the body.
constexpr int64_t MostUnrolled = 8;

Function *createLike(Function &Model, Type *Result, ArrayRef<Type *> Types) {
  Function *F =
      Function::Create(FunctionType::get(Result, Types, false),
                       Function::InternalLinkage, "stage", Model.getParent());
  for (const Attribute Option : Model.getAttributes().getFnAttrs())
    if (Option.isStringAttribute() &&
        !Option.getKindAsString().starts_with("gangway"))
      F->addFnAttr(Option);
  BasicBlock::Create(F->getContext(), "", F);
  return F;
}

/// Leaves only recursion and the maths library's rare paths.
void inlineCalls(Function &F) {
  constexpr unsigned Deepest = 8;
  for (unsigned Depth = 0; Depth < Deepest; ++Depth)
    for (CallBase *Call : instructionsOf<CallBase>(F))
      if (const Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration() &&
          !Callee->hasFnAttribute(Attribute::NoInline))
        inlineOwnCall(*Call);
}

/// LLVM folds operations on floats without flushing their denormals, so it must
/// not learn in one stage what another has stored.
void hideFlushedValues(Function &F) {
  if (!F.getDenormalMode(APFloat::IEEEsingle()).inputsAreZero())
    return;
  for (StoreInst *Store : instructionsOf<StoreInst>(F)) {
    Value *Stored = Store->getValueOperand();
    const uint64_t Bits = Stored->getType()->getPrimitiveSizeInBits();
    if (!accessNumberOf(*Store) || Stored->getType()->isDoubleTy() ||
        (Bits != 32 && Bits != 64))
      continue;
    IRBuilder<> B(Store);
    Store->setOperand(
        0, B.CreateBitCast(
               emitOpaque(B, B.CreateBitCast(Stored, B.getIntNTy(Bits)), false),
               Stored->getType()));
  }
}

class StageMaker {
public:
  StageMaker(Function &Iteration, const abi::Trace::Launch &Launch,
             const abi::Trace &T, TargetMachine &Target)
      : Iteration(Iteration), Launch(Launch), T(T), Target(Target),
        B(Iteration.getContext()) {}

  std::optional<Stage> run() {
    to_integer(
        Iteration.getFnAttribute(FusionKindsAttribute).getValueAsString(),
        S.Kinds);
    listParameters();
    Function &Bound = bindFacts();
    const ReturnInst *Return = returnOf(Bound);
    const auto *Counts =
        Return ? dyn_cast<ConstantDataArray>(Return->getReturnValue())
               : nullptr;
    if (!Counts || !wrapLoops(Bound, *Counts) || !findAccesses())
      return std::nullopt;
    orderAxes();
    S.IsHarmless = all_of(instructions(*S.Code), [&](const Instruction &I) {
      const std::optional<unsigned> Number = accessNumberOf(I);
      return Number
                 ? S.Accesses[*Number].IsAffine && S.Accesses[*Number].IsCertain
                 : (!I.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&I)) &&
                       !I.isIntDivRem() &&
                       !(I.isTerminator() && isInCycle(*I.getParent()));
    });
    splitByStores();
    hideFlushedValues(*S.Code);
    for (const Stage &Part : S.Parts)
      hideFlushedValues(*Part.Code);
    return std::move(S);
  }

private:
  auto ofKernel() { return drop_end(Iteration.args(), IterationDepth); }

  [[nodiscard]] abi::Trace::Fact factOf(const Argument &Parameter) const {
    size_t Place = 0;
    return to_integer(Parameter.getAttributes()
                          .getAttribute(FactAttribute)
                          .getValueAsString(),
                      Place)
               ? Launch.Facts.at(Place)
               : abi::Trace::Fact{abi::UnknownFact, abi::NoIndex};
  }

  void listParameters() {
    const DataLayout &Layout = Iteration.getDataLayout();
    const StructLayout &Places = *Layout.getStructLayout(StructType::get(
        B.getContext(),
        Iteration.getFunctionType()->params().drop_back(IterationDepth)));
    SmallVector<Type *> OfScalars;
    int64_t End = 0;
    for (const Argument &Parameter : ofKernel()) {
      const abi::Trace::Fact Known = factOf(Parameter);
      const auto Offset =
          int64_t(Places.getElementOffset(Parameter.getArgNo()));
      End = Offset + int64_t(Layout.getTypeAllocSize(Parameter.getType()));
      if (Known.Array != abi::NoIndex) {
        S.Pointers.push_back({Offset, Known});
        if (!is_contained(S.Arrays, Known.Array))
          S.Arrays.push_back(Known.Array);
      } else if (Known.Value == abi::UnknownFact) {
        S.Scalars.push_back({Offset, End - Offset});
        OfScalars.push_back(Parameter.getType());
      }
    }
    S.SteeringOffset = End - int64_t(sizeof(abi::Steering));
    Inputs.assign(S.Arrays.size(), B.getPtrTy());
    append_range(Inputs, OfScalars);
  }

  Function &start(Type *Result, unsigned Counters) {
    SmallVector<Type *> Types(Counters, B.getInt64Ty());
    append_range(Types, Inputs);
    Function &F = *createLike(Iteration, Result, Types);
    for (const auto [Index, Array] : enumerate(S.Arrays))
      F.addParamAttr(Counters + Index, Attribute::NoAlias);
    B.SetInsertPoint(&F.getEntryBlock());
    return F;
  }

  void simplify(Function &F) {
    inlineCalls(F);
    nvptx::runPasses(F, Target, Simplify);
  }

  Function &bindFacts() {
    Function &F = start(Iteration.getReturnType(), IterationDepth);
    SmallVector<Value *> Arguments;
    unsigned NextScalar = IterationDepth + S.Arrays.size();
    for (const Argument &Parameter : ofKernel()) {
      const auto [Value, Array] = factOf(Parameter);
      if (Array != abi::NoIndex)
        Arguments.push_back(
            B.CreatePtrAdd(F.getArg(IterationDepth +
                                    (find(S.Arrays, Array) - S.Arrays.begin())),
                           B.getInt64(Value)));
      else if (Value == abi::UnknownFact)
        Arguments.push_back(F.getArg(NextScalar++));
      else
        Arguments.push_back(ConstantInt::get(Parameter.getType(), Value, false,
                                             /*ImplicitTrunc=*/true));
    }
    for (const unsigned Loop : seq(IterationDepth))
      Arguments.push_back(F.getArg(Loop));
    B.CreateRet(B.CreateCall(&Iteration, Arguments));
    simplify(F);
    return F;
  }

  /// Makes `S.Code`, with a counter for each loop that is not unrolled.
  bool wrapLoops(Function &Bound, const ConstantDataArray &Given) {
    S.Code = &start(B.getVoidTy(), Rank);
    SmallVector<Value *> Arguments(IterationDepth);
    append_range(Arguments,
                 make_pointer_range(drop_begin(S.Code->args(), Rank)));
    SmallVector<int64_t> Counts;
    double Iterations = 1;
    for (const unsigned Loop : seq(IterationDepth)) {
      Counts.push_back(int64_t(Given.getElementAsInteger(Loop)));
      Iterations *= double(Counts.back());
    }
    if (*min_element(Counts) < 1 || Iterations > INT32_MAX / 2)
      return false;

    S.Counts = Point::all(1);
    int64_t Copies = 1;
    unsigned Axis = 0;
    for (const auto [Loop, Count] : enumerate(Counts)) {
      // A small nest needs all of its iterations for lanes.
      if (Count == 1 || (Copies * Count <= MostUnrolled &&
                         *max_element(Counts) > MostUnrolled)) {
        Copies *= Count;
        continue;
      }
      if (Axis == Rank)
        return false;
      S.Counts[Axis] = Count;
      Argument *Counter = S.Code->getArg(Axis++);
      Counter->addAttr(
          Attribute::get(B.getContext(), Attribute::Range,
                         ConstantRange(APInt(64, 0), APInt(64, Count))));
      Arguments[Loop] = Counter;
    }
    for (int64_t Left : seq(Copies)) {
      SmallVector<Value *> Own = Arguments;
      for (const auto [Counter, Count] : zip(Own, Counts))
        if (!Counter) {
          Counter = B.getInt64(Left % Count);
          Left /= Count;
        }
      B.CreateCall(&Bound, Own);
    }
    B.CreateRetVoid();
    simplify(*S.Code);
    return true;
  }

  /// Nothing if a pointer may lead elsewhere than to arrays, locals and tables.
  std::optional<SmallVector<int64_t>> arraysAt(const Value *Pointer) const {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Pointer, Objects, nullptr, 0);
    SmallVector<int64_t> Arrays;
    for (const Value *Object : Objects) {
      const auto *Parameter = dyn_cast<Argument>(Object);
      const auto *Table = dyn_cast<GlobalVariable>(Object);
      if (Parameter && Parameter->getArgNo() < Rank + S.Arrays.size())
        Arrays.push_back(S.Arrays[Parameter->getArgNo() - Rank]);
      else if (!isa<AllocaInst>(Object) && !(Table && Table->isConstant()))
        return std::nullopt;
    }
    return Arrays;
  }

  bool findAccesses() {
    const PostDominatorTree Later(*S.Code);
    InnerLoops Loops(*S.Code);
    S.Work = Loops.work();
    for (Instruction &I : instructions(*S.Code)) {
      Value *Pointer = getLoadStorePointerOperand(&I);
      for (const Value *Operand : I.operand_values()) {
        if (!Operand->getType()->isPointerTy() || isa<Function>(Operand) ||
            (!I.mayReadOrWriteMemory() && !isa<PtrToIntInst>(I)))
          continue;
        const auto Arrays = arraysAt(Operand);
        if (!Arrays || (!Arrays->empty() && Operand != Pointer))
          return false;
        for (const int64_t Array : *Arrays)
          note(I, Array, Loops,
               Later.dominates(I.getParent(), &S.Code->getEntryBlock()));
      }
    }
    return any_of(S.Accesses, std::mem_fn(&Access::Writes)) &&
           all_of(S.Accesses, [&](const Access &A) { return staysInArray(A); });
  }

  [[nodiscard]] bool staysInArray(const Access &A) const {
    const abi::Trace::Array &Own = T.Arrays[A.Reach.Array];
    return Own.IsGuessed == 0 ||
           (A.IsAffine && A.Reach.begin() >= 0 && A.Reach.end() <= Own.Bytes);
  }

  void note(Instruction &I, int64_t Array, InnerLoops &Loops, bool IsCertain) {
    const auto Offset =
        offsetOf(getLoadStorePointerOperand(&I), *S.Code, S.Counts);
    const auto Bytes =
        int64_t(I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)));
    const auto Number = unsigned(S.Accesses.size());
    const ConstantRange Offsets =
        Loops.offsetsOf(getLoadStorePointerOperand(&I));
    const int64_t Last = T.Arrays[Array].Bytes - Bytes;
    const int64_t Begin = std::max<int64_t>(
        std::min(Offsets.getSignedMin().getSExtValue(), Last), 0);
    const int64_t End =
        std::max(std::min(Offsets.getSignedMax().getSExtValue(), Last), Begin) +
        Bytes;
    S.Accesses.push_back(
        {Offset ? Box{Array, Offset->Constant, Bytes, S.Counts, Offset->Factors}
                : Box{Array, Begin, End - Begin, Point::all(1), {}},
         Number, isa<StoreInst>(I), Offset.has_value(), IsCertain,
         double(Bytes * S.Counts.volume()) * Loops.repeatsOf(I)});
    S.Trips = std::max(S.Trips, Loops.repeatsOf(I));
    I.setMetadata(AccessMetadata,
                  MDNode::get(B.getContext(),
                              ConstantAsMetadata::get(B.getInt32(Number))));
  }

  void orderAxes() {
    const auto Leader = find_if(
        S.Accesses, [](const Access &A) { return A.Writes && A.IsAffine; });
    // With none, the source's innermost loop comes first.
    const Point Strides =
        Leader != S.Accesses.end() ? Leader->Reach.Strides : Point(3, 2, 1);
    sort(S.Counters, [&](unsigned X, unsigned Y) {
      return std::tuple(S.Counts[X] == 1, std::abs(Strides[X]), X) <
             std::tuple(S.Counts[Y] == 1, std::abs(Strides[Y]), Y);
    });
    const auto Ordered = [&](const Point &Old) {
      return Point(Old[S.Counters[0]], Old[S.Counters[1]], Old[S.Counters[2]]);
    };
    S.Counts = Ordered(S.Counts);
    for (const unsigned Axis : seq(Rank))
      S.IsReversed[Axis] = Ordered(Strides)[Axis] < 0;
    for (Access &A : S.Accesses) {
      Box &Reach = A.Reach;
      Reach.Counts = Ordered(Reach.Counts);
      Reach.Strides = Ordered(Reach.Strides);
      for (const unsigned Axis : seq(Rank))
        if (S.IsReversed[Axis]) {
          Reach.Offset += (Reach.Counts[Axis] - 1) * Reach.Strides[Axis];
          Reach.Strides[Axis] = -Reach.Strides[Axis];
        }
    }
  }

  /// A kernel that sets opposite faces has each of them in another tile.
  void splitByStores() {
    constexpr ptrdiff_t MostParts = 16;
    const ptrdiff_t Stores = count_if(S.Accesses, std::mem_fn(&Access::Writes));
    if (S.rank() == Rank || Stores < 2 || Stores > MostParts)
      return;
    for (const Access &A : S.Accesses)
      for (const Access &Other : S.Accesses)
        if (&A != &Other && conflict(A, Other))
          return;
    std::vector<Stage> Parts;
    for (const Access &Kept :
         make_filter_range(S.Accesses, std::mem_fn(&Access::Writes))) {
      Stage &Part = Parts.emplace_back(S);
      ValueToValueMapTy Map;
      Part.Code = CloneFunction(S.Code, Map);
      for (StoreInst *Store : instructionsOf<StoreInst>(*Part.Code))
        if (accessNumberOf(*Store).value_or(Kept.Number) != Kept.Number)
          Store->eraseFromParent();
      nvptx::runPasses(*Part.Code, Target, "adce");
      Part.Accesses.clear();
      for (const Instruction &I : instructions(*Part.Code))
        if (const std::optional<unsigned> Number = accessNumberOf(I))
          Part.Accesses.push_back(S.Accesses[*Number]);
      Part.Work = InnerLoops(*Part.Code).work();
    }
    // A load from one of several arrays has only one of its numbers.
    if (all_of(S.Accesses, std::mem_fn(&Access::IsAffine)))
      S.Parts = std::move(Parts);
  }

  Function &Iteration;
  const abi::Trace::Launch &Launch;
  const abi::Trace &T;
  TargetMachine &Target;
  IRBuilder<> B;
  /// The types of the arrays and the scalars.
  SmallVector<Type *> Inputs;
  Stage S;
};

} // namespace

std::optional<unsigned> accessNumberOf(const Instruction &I) {
  const MDNode *Mark = I.getMetadata(AccessMetadata);
  if (!Mark)
    return std::nullopt;
  return mdconst::extract<ConstantInt>(Mark->getOperand(0))->getZExtValue();
}

std::optional<Stage> makeStage(Function &Iteration,
                               const abi::Trace::Launch &Launch,
                               const abi::Trace &T, TargetMachine &Target) {
  return StageMaker(Iteration, Launch, T, Target).run();
}

Stage makeCopyStage(Module &M, const Box &Bytes) {
  IRBuilder<> B(M.getContext());
  Stage S;
  S.Counts = Bytes.Counts;
  S.Arrays.assign(2, Bytes.Array);
  SmallVector<Type *> Types(Rank, B.getInt64Ty());
  Types.append(2, B.getPtrTy());
  S.Code = Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                            Function::InternalLinkage, "copy", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", S.Code));
  Value *Offset = B.getInt64(Bytes.Offset);
  for (const auto [Counter, Stride] : zip(S.Code->args(), Bytes.Strides))
    Offset = B.CreateAdd(Offset, B.CreateMul(&Counter, B.getInt64(Stride)));
  B.CreateStore(B.CreateLoad(B.getIntNTy(8 * Bytes.Bytes),
                             B.CreatePtrAdd(S.Code->getArg(Rank), Offset)),
                B.CreatePtrAdd(S.Code->getArg(Rank + 1), Offset));
  B.CreateRetVoid();
  return S;
}

bool conflict(const Access &A, const Access &B) {
  return (A.Writes || B.Writes) && mayOverlap(A.Reach, B.Reach);
}

} // namespace gangway::fuse
