#include "prepare/HoistLoads.h"

#include "analysis/Accesses.h"
#include "analysis/Spans.h"
#include "analysis/Writes.h"
#include "region/Diagnostics.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway {
namespace {

bool steersTheRegion(Instruction &Load) {
  SmallSetVector<Instruction *, 16> Reached;
  Reached.insert(&Load);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (User *U : Reached[Next]->users()) {
      auto *I = cast<Instruction>(U);
      if (isa<GetElementPtrInst, ICmpInst>(I) ||
          asCallTo(I, placeholder::Storage))
        return true;
      if (I->getType()->isIntegerTy())
        Reached.insert(I);
    }
  return false;
}

/// What to do with a pointer that a write by another name might change.
enum class Doubtful : uint8_t { Leave, Hoist, Translate };

class Hoister {
public:
  Hoister(Region &R, Function &Code, Doubtful Pointers, bool MayTest)
      : R(R), Code(Code), Pointers(Pointers), MayTest(MayTest),
        Dominators(Code), Loops(Dominators) {}

  void run() {
    while (hoistSome()) {
    }
    for (const auto &[Load, Usual] : Kept)
      translate(*Load, *Usual);
  }

  /// Whether the hoisted pointers stay as they are, given tests of `Unproven`.
  /// What writes through them is known only now.
  bool confirmPointers() {
    const Accesses Memory(R, Code, false);
    Type *T = PointerType::get(Code.getContext(), 0);
    for (const HoistedRead &Read : Doubted) {
      Access Probe;
      Probe.Objects = {addInputAgain(Read.Input)};
      bool NeedsTest = false;
      for (const Access &Write : Memory.all())
        if (inputNumber(Write.Base) != Read.Input &&
            mayReach(Memory, Write, Probe, T)) {
          if (!MayTest || !all_of(Write.Objects, Accesses::isIdentified))
            return false;
          NeedsTest = true;
        }
      if (NeedsTest)
        Unproven.push_back(Read);
    }
    return !CallsMayChangePointers;
  }

  std::vector<HoistedRead> Unproven;

private:
  enum class Verdict : uint8_t { Constant, InDoubt, Changes };

  /// Gives whether anything was hoisted, which may expose more.
  bool hoistSome() {
    const Accesses Memory(R, Code, false);
    SmallVector<std::pair<const Access *, bool>> Chosen;
    for (const Access &A : Memory.all())
      if (isWorthHoisting(Memory, A))
        if (const Verdict Found = judge(Memory, A); Found != Verdict::Changes)
          Chosen.emplace_back(&A, Found == Verdict::InDoubt);
    SmallVector<Instruction *> Gone;
    for (const auto &[A, InDoubt] : Chosen) {
      const bool IsKept = InDoubt && A->At->getType()->isPointerTy() &&
                          Pointers == Doubtful::Translate;
      Instruction *Value = inputFor(*A, InDoubt);
      if (IsKept) {
        Value = Kept[cast<LoadInst>(A->At)] =
            addInputAgain(*inputNumber(Value));
        Translated.insert(Value);
      } else {
        Gone.push_back(A->At);
      }
      A->At->replaceAllUsesWith(Value);
    }
    for (Instruction *Load : Gone)
      Load->eraseFromParent();
    return !Chosen.empty();
  }

  void translate(LoadInst &Load, Instruction &Usual) {
    Value *OnHost = R.addInput(Code, {"", R.Where, R.inputOf(&Usual)->Host});
    IRBuilder<> B(Load.getNextNode());
    auto *Choice = cast<Instruction>(B.CreateSelect(
        B.CreateICmpEQ(&Load, OnHost), &Usual, &Load, Usual.getName() + "."));
    Choice->setMetadata(UsualPointerMetadata, MDNode::get(B.getContext(), {}));
    Usual.replaceUsesWithIf(
        Choice, [&](const Use &U) { return U.getUser() != Choice; });
  }

  Instruction *addInputAgain(unsigned Number) {
    IRBuilder<> B(&Code.getEntryBlock(), Code.getEntryBlock().begin());
    Instruction *Call =
        emitPlaceholder(B, placeholder::Input, R.Inputs[Number].Host->getType(),
                        B.getInt32(Number), MemoryEffects::none());
    Call->setName(R.Inputs[Number].Name);
    return Call;
  }

  /// Whether it runs in every iteration of the loops around it.
  [[nodiscard]] bool isUnconditional(const BasicBlock *Block) const {
    for (const Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop()) {
      if (!L->getLoopLatch() || !Dominators.dominates(Block, L->getLoopLatch()))
        return false;
      Block = L->getHeader();
    }
    return runsAtLeastOnce(Block);
  }

  [[nodiscard]] bool runsAtLeastOnce(const BasicBlock *Block) const {
    const ReturnInst *End = returnOf(Code);
    return End && Dominators.dominates(Block, End->getParent());
  }

  [[nodiscard]] bool isWorthHoisting(const Accesses &Memory,
                                     const Access &A) const {
    constexpr uint64_t SmallStruct = 1024;
    auto *Load = dyn_cast<LoadInst>(A.At);
    const Input *In = R.inputOf(A.Base);
    if (!Load || !Load->isSimple() || Kept.contains(Load) || !In ||
        In->Map == Mapping::None || In->Map == Mapping::Result ||
        !isExpressionOf(A.Pointer, [&](Value *V) {
          return V == A.Base || R.isLaunchValue(V);
        }))
      return false;
    const bool IsFixed =
        isExpressionOf(A.Pointer, [&](const Value *V) { return V == A.Base; });
    Type *T = Load->getType();
    if (T->isPointerTy())
      return IsFixed || isUnconditional(Load->getParent());
    if (In->Map == Mapping::Snapshot || Translated.contains(A.Base) ||
        (!(IsFixed && In->Map == Mapping::Object) &&
         !isUnconditional(Load->getParent())))
      return false;
    const bool InStruct = In->ElementBytes > sizeof(double);
    if (T->isIntegerTy() && (IsFixed || InStruct) && steersTheRegion(*Load))
      return true;
    // A small struct that is only read then needs no copy on the device.
    const auto *Size = dyn_cast_or_null<ConstantInt>(In->Bytes);
    return IsFixed && !In->Covered && Size &&
           Size->getZExtValue() <= SmallStruct &&
           (T->isIntegerTy() || T->isFloatTy() || T->isDoubleTy()) &&
           none_of(Memory.all(), [&](const Access &Other) {
             return Other.Writes && is_contained(Other.Objects, A.Base);
           });
  }

  /// Whether a write can change a value that is read by another name.
  [[nodiscard]] bool mayReach(const Accesses &Memory, const Access &Write,
                              const Access &Read, Type *T) const {
    // Fortran's arrays of numbers hold no pointers.
    const Input *Written = R.inputOf(Write.Base);
    if (T->isPointerTy() && R.Construct.D->Fortran && Written &&
        Written->Struct < 0 && Written->ElementBytes != 0)
      return false;
    return Write.Writes && mayChange(Write, T) &&
           Memory.mayOverlap(Write, Read);
  }

  /// A routine of another file may change what is under `declare`.
  [[nodiscard]] bool callsMayChange(const Accesses &Memory,
                                    const Access &Read) const {
    const Input &Whole = *R.inputOf(Read.Base);
    return Whole.Covered && isa<GlobalVariable>(Whole.Host) &&
           any_of(Memory.opaqueCalls(), [&](const CallBase *Call) {
             return !writesNoVariables(*Call) &&
                    (!Read.At->getType()->isPointerTy() ||
                     R.is(DirectiveKind::Serial) ||
                     !Loops.getLoopFor(Call->getParent()));
           });
  }

  Verdict judge(const Accesses &Memory, const Access &Read) {
    Type *T = Read.At->getType();
    const std::optional<Span> Own = spanOf(Read);
    const bool ByCalls = callsMayChange(Memory, Read);
    bool InDoubt = ByCalls || Translated.contains(Read.Base);
    bool CanBeTested = MayTest && !ByCalls;
    for (const Access &Write : Memory.all()) {
      if (!Write.Writes)
        continue;
      if (any_of(Write.Objects, [&](Value *Object) {
            return inputNumber(Object) == inputNumber(Read.Base);
          })) {
        const std::optional<Span> Other = spanOf(Write);
        // Where the places are known, a union may give them another type.
        const bool Meet = Own && Other && inputNumber(Write.Base)
                              ? Other->End > Own->Begin &&
                                    Own->End > Other->Begin &&
                                    (!T->isPointerTy() || mayChange(Write, T))
                              : mayChange(Write, T);
        if (Meet)
          return Verdict::Changes;
      } else if (mayReach(Memory, Write, Read, T)) {
        InDoubt = true;
        CanBeTested &= all_of(Write.Objects, Accesses::isIdentified);
      }
    }
    if (!InDoubt)
      return Verdict::Constant;
    CallsMayChangePointers |= ByCalls && T->isPointerTy();
    return (T->isPointerTy() ? Pointers != Doubtful::Leave : CanBeTested)
               ? Verdict::InDoubt
               : Verdict::Changes;
  }

  /// A load that a guard or an empty loop skips may have any address.
  [[nodiscard]] bool isSurelyReadable(const Access &A) const {
    const Input &Whole = *R.inputOf(A.Base);
    const bool IsFixed =
        isExpressionOf(A.Pointer, [&](const Value *V) { return V == A.Base; });
    return (runsAtLeastOnce(A.At->getParent()) &&
            !Translated.contains(A.Base)) ||
           (IsFixed && (Whole.Name == "this" ||
                        (Whole.Map == Mapping::Object && !Whole.Offset)));
  }

  /// All versions of a region share one read of each value.
  Instruction *inputFor(const Access &A, bool InDoubt) {
    Type *T = A.At->getType();
    IRBuilder<> Host(R.HostPoint);
    Value *Address = R.emitOnHost(Host, A.Pointer);
    const uint64_t Bytes = Code.getDataLayout().getTypeStoreSize(T);
    const auto Known = find_if(R.Inputs, [&](const Input &In) {
      const CallBase *Read = asCallTo(In.Host, placeholder::HostRead);
      return Read && Read->getType() == T &&
             (In.Map == Mapping::Target) == T->isPointerTy() &&
             isSameExpression(addressOfHostRead(*Read), Address);
    });
    const unsigned Number = Known - R.Inputs.begin();
    Instruction *&Value = Done[Number];
    if (Value)
      return Value;
    if (InDoubt && !T->isPointerTy())
      Unproven.push_back({*inputNumber(A.Base), Address, Bytes});
    else if (InDoubt)
      Doubted.push_back({*inputNumber(A.Base), Address, Bytes});
    return Value = Known == R.Inputs.end() ? addInput(Host, A, Address)
                                           : addInputAgain(Number);
  }

  Instruction *addInput(IRBuilderBase &Host, const Access &A, Value *Address) {
    Type *T = A.At->getType();
    Value *From =
        isSurelyReadable(A) ? Address : emitIfReadable(Host, Address, A.Bytes);
    const Input &Whole = *R.inputOf(A.Base);
    Input In{nameOfPart(Whole, A), locationOf(*A.At),
             emitHostRead(Host, T, From),
             T->isPointerTy() ? Mapping::Target : Mapping::None};
    if (const Member *Part = R.memberAt(Whole, A.Pointer)) {
      In.ElementBytes = Part->ElementBytes;
      In.Struct = Part->Struct;
      if (Part->IsDescriptor && T->isPointerTy() &&
          offsetInElement(Whole, A.Pointer) == Part->Offset)
        In.Descriptor = Address;
    }
    return R.addInput(Code, std::move(In));
  }

  [[nodiscard]] std::string nameOfPart(const Input &Whole,
                                       const Access &A) const {
    const std::optional<Span> Place = spanOf(A);
    const uint64_t Bytes = cast<ConstantInt>(A.Bytes)->getZExtValue();
    if (Whole.IsScalar || Whole.Struct >= 0 || Whole.ElementBytes != Bytes ||
        R.Construct.D->Fortran)
      return R.nameAt(Whole, A.Pointer);
    return Whole.Name + "[" +
           (Place && Place->End - Place->Begin == int64_t(Bytes)
                ? std::to_string(Place->Begin / int64_t(Bytes))
                : "?") +
           "]";
  }

  Region &R;
  Function &Code;
  Doubtful Pointers;
  bool MayTest;
  DominatorTree Dominators;
  LoopInfo Loops;
  /// The value of each input that has been hoisted, by its number.
  DenseMap<unsigned, Instruction *> Done;
  /// The pointers that were in doubt when they were hoisted.
  std::vector<HoistedRead> Doubted;
  bool CallsMayChangePointers = false;
  /// Loads that stay, and the inputs that stand for them until the end.
  MapVector<LoadInst *, Instruction *> Kept;
  SmallPtrSet<const Value *, 4> Translated;
};

} // namespace

void hoistInvariantLoads(Region &R, Function &Code) {
  Hoister(R, Code, Doubtful::Leave, /*MayTest=*/false).run();
}

Function *copyAndHoistLoads(Region &R, Function &Prepared,
                            std::vector<HoistedRead> *Unproven) {
  for (const Doubtful Pointers : {Doubtful::Hoist, Doubtful::Translate}) {
    ValueToValueMapTy Map;
    Function *Copy = CloneFunction(&Prepared, Map);
    if (R.isRoutine())
      return Copy;
    Hoister Pass(R, *Copy, Pointers, Unproven != nullptr);
    Pass.run();
    if (Pointers == Doubtful::Translate || Pass.confirmPointers()) {
      if (Unproven)
        *Unproven = std::move(Pass.Unproven);
      return Copy;
    }
    Copy->eraseFromParent();
  }
  llvm_unreachable("a translated pointer needs no proof");
}

Value *emitIfReadable(IRBuilderBase &Host, Value *Address, Value *Bytes) {
  return emitPlaceholder(Host, IfReadablePlaceholder, Host.getPtrTy(),
                         {Address, Bytes}, MemoryEffects::readOnly());
}

Value *addressOfHostRead(const CallBase &Read) {
  Value *From = Read.getArgOperand(0);
  const CallBase *Probe = asCallTo(From, IfReadablePlaceholder);
  return Probe ? Probe->getArgOperand(0) : From;
}

} // namespace gangway
