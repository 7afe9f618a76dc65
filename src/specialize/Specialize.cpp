#include "specialize/Specialize.h"

#include "abi/Overlap.h"
#include "abi/Specialization.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/MovableLocals.h"
#include "codegen/nvptx/Specializable.h"
#include "codegen/nvptx/Steps.h"
#include "region/IRUtils.h"
#include "specialize/ShareUniforms.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gangway::nvptx;
using gangway::abi::PartKind;
using gangway::abi::UnknownFact;

namespace gangway {
namespace {

/// Of a block or of a grid: the registers that hold its sizes and indices.
struct Registers {
  std::array<Intrinsic::ID, 3> Count;
  std::array<Intrinsic::ID, 3> Index;
};
constexpr Registers OfBlock{
    {Intrinsic::nvvm_read_ptx_sreg_ntid_x, Intrinsic::nvvm_read_ptx_sreg_ntid_y,
     Intrinsic::nvvm_read_ptx_sreg_ntid_z},
    {Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
     Intrinsic::nvvm_read_ptx_sreg_tid_z}};
constexpr Registers OfGrid{{Intrinsic::nvvm_read_ptx_sreg_nctaid_x,
                            Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
                            Intrinsic::nvvm_read_ptx_sreg_nctaid_z},
                           {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                            Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                            Intrinsic::nvvm_read_ptx_sreg_ctaid_z}};

void assumeSizes(Module &M, const Registers &Of, ArrayRef<int64_t> Sizes) {
  for (const auto [Count, Index, Size] : zip(Of.Count, Of.Index, Sizes)) {
    if (Size == UnknownFact)
      continue;
    for (Function &F : M)
      for (IntrinsicInst *Read : instructionsOf<IntrinsicInst>(F))
        if (Read->getIntrinsicID() == Count)
          replaceAndErase(Read, ConstantInt::get(Read->getType(), Size));
        else if (Read->getIntrinsicID() == Index)
          Read->addRangeRetAttr({APInt(32, 0), APInt(32, Size)});
  }
}

/// 0 if a size is not known.
uint64_t volumeOf(ArrayRef<int64_t> Sizes) {
  return is_contained(Sizes, UnknownFact) ? 0 : Sizes[0] * Sizes[1] * Sizes[2];
}

void setParameter(Argument &Parameter, int64_t Value) {
  Parameter.replaceAllUsesWith(ConstantInt::get(
      Parameter.getType(), Value, /*IsSigned=*/false, /*ImplicitTrunc=*/true));
}

/// The header is always there, and holds only counters.
bool usesScratchOfGangs(Function &Kernel) {
  const std::function<bool(Value *)> LeavesHeader = [&](Value *Pointer) {
    return any_of(Pointer->users(), [&](User *U) {
      if (auto *Step = dyn_cast<GetElementPtrInst>(U)) {
        APInt Offset(64, 0);
        return !Step->accumulateConstantOffset(Kernel.getDataLayout(),
                                               Offset) ||
               Offset.uge(abi::ScratchHeaderBytes) || LeavesHeader(Step);
      }
      return isa<AddrSpaceCastInst>(U) ? LeavesHeader(U)
                                       : !isa<StoreInst, AtomicRMWInst>(U);
    });
  };
  return LeavesHeader(Kernel.getArg(0));
}

/// They kept LLVM from transforming the loops over the grid. Where those loops
/// are gone, they would only hide the indices' ranges.
void unpinCounters(Function &Kernel) {
  for (CallBase *Call : instructionsOf<CallBase>(Kernel))
    if (const auto *Code = dyn_cast<InlineAsm>(Call->getCalledOperand());
        Code && Code->getAsmString().empty() && !isInCycle(*Call->getParent()))
      replaceAndErase(Call, Call->getArgOperand(0));
}

/// The runtime takes the general version if one is not. Each use of a global
/// would otherwise have a test, which ends its block of instructions.
void assumeGlobalsArePresent(Module &M) {
  for (GlobalVariable &Slot : M.globals())
    if (Slot.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST &&
        Slot.isExternallyInitialized())
      for (User *Load : Slot.users())
        for (User *Cast : Load->users())
          for (User *Test : to_vector(Cast->users()))
            if (auto *Compare = dyn_cast<ICmpInst>(Test);
                Compare && Compare->isEquality() &&
                isa<ConstantPointerNull>(Compare->getOperand(1)))
              Compare->replaceAllUsesWith(ConstantInt::getBool(
                  Compare->getType(), !Compare->isTrueWhenEqual()));
}

class Specializer {
public:
  explicit Specializer(const SpecializeJob &Job)
      : Job(Job), Block(ArrayRef(Job.Facts).slice(abi::FirstBlockFact, 3)),
        Grid(ArrayRef(Job.Facts).slice(abi::FirstGridFact, 3)),
        Target(createTargetMachine(Job.Capability)) {}

  Expected<std::string> run() {
    // Shared memory is the next best home to registers.
    for (const bool FromShared : {true, false}) {
      if (Error E = load())
        return E;
      if (optimizeWithFacts(FromShared))
        break;
    }
    Expected<Assembled> Result = assembleWithFewSpills();
    if (!Result)
      return Result.takeError();
    ImageWriter Image;
    Image.addNames(PartKind::Assumed, {abi::printFacts(Job.Facts)});
    Image.addNames(PartKind::PoolUsers, findPoolUsers(*M, {}));
    if (NeedsScratch)
      Image.addNames(PartKind::ScratchUsers, {Job.Kernel.str()});
    if (!Result->Cubin.empty())
      Image.add(PartKind::Cubin, std::move(Result->Cubin), Job.Capability);
    return Image.finish();
  }

private:
  Error load() {
    if (Error E = getLazyBitcodeModule({Job.Bitcodes[0], "image"}, Context)
                      .moveInto(M))
      return E;
    Kernel = M->getFunction(Job.Kernel);
    for (Function &F : *M)
      if (&F != Kernel && (F.hasFnAttribute(KernelAttribute) || isIteration(F)))
        F.deleteBody();
      else if (&F != Kernel && !F.isDeclaration())
        F.setLinkage(GlobalValue::InternalLinkage);
    if (Error E = M->materializeAll())
      return E;
    if (!Kernel || Job.Facts.size() != abi::FirstParameterFact +
                                           findFactParameters(*Kernel).size())
      return createStringError("the job does not fit the image");
    if (!Device.SchedulesLanesApart)
      lowerForPascal(*M);
    return Error::success();
  }

  void assumeParameters() {
    for (const auto [Parameter, Fact] :
         zip(findFactParameters(*Kernel),
             drop_begin(Job.Facts, abi::FirstParameterFact)))
      if (Fact != UnknownFact && Parameter->getType()->isPointerTy())
        Parameter->addAttr(Attribute::getWithAlignment(Context, Align(Fact)));
      else if (Fact != UnknownFact)
        setParameter(*Parameter, Fact);
    assumeSizes(*M, OfBlock, Block);
    // A kernel with no bound may use all the registers that it likes.
    if (volumeOf(Block) != 0 && Kernel->hasFnAttribute("nvvm.maxntid"))
      Kernel->addFnAttr("nvvm.maxntid", utostr(volumeOf(Block)));
  }

  void assumeGrid() {
    assumeSizes(*M, OfGrid, Grid);
    for (Argument &Parameter : Kernel->args()) {
      const AttributeSet Tags = Parameter.getAttributes();
      if (unsigned Axis = 0;
          to_integer(Tags.getAttribute(GangsAttribute).getValueAsString(),
                     Axis) &&
          Grid[Axis] != UnknownFact)
        setParameter(Parameter, Grid[Axis]);
      if (Tags.hasAttribute(TicketAttribute) &&
          volumeOf(Grid) > abi::MostSignallingGangs)
        setParameter(Parameter, 0);
    }
  }

  /// False if an array has left shared memory, and not reached the registers.
  bool optimizeWithFacts(bool FromShared) {
    assumeParameters();
    assumeGlobalsArePresent(*M);
    runPasses(*M, *Target,
              "globaldce,function(sccp,instcombine<no-verify-fixpoint>)");
    const SmallVector<WeakVH> WereShared =
        moveLocals(*Kernel, Block[1] == UnknownFact ? 0 : Block[1],
                   volumeOf(Block), FromShared);
    runPasses(*M, *Target, "function(adce),globaldce");
    // Scratch memory limits the grid, by what is free at the time.
    NeedsScratch = usesScratchOfGangs(*Kernel);
    if (!NeedsScratch)
      assumeGrid();
    runPasses(
        *M, *Target,
        "function(instcombine<no-verify-fixpoint>,simplifycfg,"
        "correlated-propagation,loop(indvars,loop-deletion),simplifycfg)");
    unpinCounters(*Kernel);
    optimize(*M, *Target, Job.Opts, [&] { leaveLocalsAtHome(*Kernel); });
    return none_of(WereShared, [](const Value *Slot) { return Slot; });
  }

  /// The gangs that share a multiprocessor's registers.
  [[nodiscard]] uint64_t gangsWith(uint64_t Registers) const {
    const uint64_t Lanes = alignTo(volumeOf(Block), abi::WarpSize);
    return std::max<uint64_t>(Device.Registers / (Registers * Lanes), 1);
  }

  /// The gangs that would fill the grid's last wave too.
  [[nodiscard]] uint64_t wholeWavesWith(uint64_t Registers) const {
    return alignTo(volumeOf(Grid),
                   gangsWith(Registers) * Device.Multiprocessors);
  }

  Expected<Assembled> assembleFor(uint64_t Registers) {
    Kernel->addFnAttr("nvvm.maxntid", utostr(volumeOf(Block)));
    Kernel->addFnAttr("nvvm.minctasm", utostr(gangsWith(Registers)));
    return emitAndAssemble(*M, *Target, Job);
  }

  /// `ptxas` may spill in order to fit more gangs on a multiprocessor, or take
  /// so many registers that too few warps are left to hide any wait.
  Expected<Assembled> assembleWithFewSpills() {
    constexpr uint64_t Harmless = 128;
    constexpr uint64_t ManyRegisters = 128;
    constexpr uint64_t SomeRegisters = 168;
    Expected<Assembled> First = emitAndAssemble(*M, *Target, Job);
    if (First && First->Registers > ManyRegisters && shareUniforms(*Kernel))
      First = emitAndAssemble(*M, *Target, Job);
    if (!First || volumeOf(Block) == 0)
      return First;
    if (First->SpilledBytes > Harmless &&
        First->Registers < Device.RegistersOfLane) {
      Expected<Assembled> Roomy = assembleFor(Device.RegistersOfLane);
      if (!Roomy || Roomy->SpilledBytes < First->SpilledBytes)
        return Roomy;
    }
    // A long kernel has the other work to hide a few more spills behind.
    const uint64_t Few =
        std::max<uint64_t>(Harmless, Kernel->getInstructionCount() / 8);
    // A third warp for each scheduler gains much more than a fourth, unless
    // the fourth saves a last wave of gangs that leaves most of a GPU idle.
    const bool SavesIdleWave =
        5 * wholeWavesWith(ManyRegisters) < 4 * wholeWavesWith(SomeRegisters);
    for (const auto &[Fewer, Tolerated] :
         {std::pair(ManyRegisters, SavesIdleWave ? 8 * Few : Few),
          std::pair(SomeRegisters, std::max(4 * Harmless, 2 * Few))}) {
      if (Fewer >= First->Registers)
        break;
      Expected<Assembled> Tight = assembleFor(Fewer);
      if (!Tight || Tight->SpilledBytes <= First->SpilledBytes + Tolerated)
        return Tight;
    }
    return First;
  }

  const SpecializeJob &Job;
  const Gpu &Device = gpuFor(Job.Capability);
  ArrayRef<int64_t> Block;
  ArrayRef<int64_t> Grid;
  std::unique_ptr<TargetMachine> Target;
  LLVMContext Context;
  std::unique_ptr<Module> M;
  Function *Kernel = nullptr;
  bool NeedsScratch = true;
};

} // namespace

Expected<std::string> specialize(const SpecializeJob &Job) {
  return Specializer(Job).run();
}

Expected<Assembled> emitAndAssemble(const Module &M, TargetMachine &Target,
                                    const SpecializeJob &Job) {
  if (is_contained(Job.Opts.PrintStages, "device-ir"))
    errs() << M;
  const std::string Ptx = emitPtx(*CloneModule(M), Target);
  if (is_contained(Job.Opts.PrintStages, "ptx"))
    errs() << Ptx;
  return assemble(Ptx, Job.Capability, Job.Opts);
}

std::string recordFailure(const SpecializeJob &Job) {
  ImageWriter Image;
  Image.addNames(PartKind::Assumed, {abi::printFacts(Job.Facts)});
  return Image.finish();
}

} // namespace gangway
