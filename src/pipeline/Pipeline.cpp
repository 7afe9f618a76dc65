#include "pipeline/Pipeline.h"

#include "codegen/LowerAtomics.h"
#include "codegen/bands/FormBands.h"
#include "codegen/bands/FuseNests.h"
#include "codegen/bands/PromoteReductions.h"
#include "codegen/bands/SinkUpdates.h"
#include "codegen/bands/UnrollTaps.h"
#include "codegen/gpu/Emulate.h"
#include "codegen/gpu/NarrowLongDouble.h"
#include "codegen/host/DataDirectives.h"
#include "codegen/host/ExportRoutine.h"
#include "codegen/host/HostCode.h"
#include "codegen/host/Launch.h"
#include "codegen/host/LaunchTests.h"
#include "codegen/host/Tuner.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/overlap/DropWaits.h"
#include "plan/PlanReport.h"
#include "prepare/JoinRegions.h"
#include "prepare/Prepare.h"
#include "prepare/StripMarkers.h"
#include "region/IRUtils.h"
#include "region/Markers.h"
#include "sanitize/CheckedVersions.h"

#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace gangway {
namespace {

/// One version of a construct, split into kernels and the host's code.
struct Compiled {
  Version V;
  BandTable Bands;
  std::vector<Extent> Extents;
  std::vector<KernelPlan> Planned;
  std::vector<KernelNotes> Notes;
  std::vector<KernelEffects> Effects;
  std::vector<KernelCode> Kernels;
  /// What its launch must test, besides overlaps.
  Value *Assumed = nullptr;
  /// Its pointers must not be `noalias`.
  bool AccessesUnknown = false;
  bool WritesUnknown = false;
};

bool hasDirectives(const Module &M) {
  return M.getFunction(marker::Directive) ||
         any_of(M, [](const Function &F) { return isExportedRoutine(F); }) ||
         any_of(M.globals(), [](const GlobalVariable &Global) {
           return Global.hasAttribute(marker::DeclareAttribute);
         });
}

CallBase *findBodyCall(const Marker &M) {
  SmallSetVector<Instruction *, 4> Starts;
  Starts.insert(M.Call);
  for (size_t Next = 0; Next < Starts.size(); ++Next)
    for (Instruction *I = Starts[Next]; I; I = I->getNextNode()) {
      auto *Call = dyn_cast<CallBase>(I);
      if (Call && Call->hasFnAttr(marker::BodyAttribute))
        return Call;
      if (I->isTerminator())
        for (BasicBlock *Successor : successors(I))
          Starts.insert(&Successor->front());
    }
  llvm_unreachable("the body's call follows its marker");
}

class Compiler {
public:
  Compiler(Module &M, const Options &Opts)
      : M(M), Opts(Opts), Diags(M), Constants(M), Tuned(M, Opts, Diags) {
    if (Opts.Sanitize)
      Checked.emplace(M, Constants, Diags);
  }

  void run() {
    lowerAtomics(M, Diags);
    const SmallVector<Function *> Functions(make_pointer_range(M));
    std::vector<ComputeConstruct> Constructs;
    for (Function *F : Functions)
      for (const Marker &Found : Table.markersIn(*F)) {
        if (prints("directives"))
          errs() << printDirective(*Found.D) << "\n";
        if (CallBase *Body =
                Found.D->isCompute() ? findBodyCall(Found) : nullptr)
          Constructs.push_back({Found, Body, findLivenessAfter(*Body)});
      }
    for (Function *F : Functions)
      if (isExportedRoutine(*F))
        compileRoutine(*F);
    auto Joints = joinNeighbours(Constructs);
    for (const ComputeConstruct &C : Constructs)
      if (!Diags.failed())
        compileConstruct(C);
    for (const std::unique_ptr<JointRegion> &Joint : Joints)
      if (!Diags.failed())
        compileJoint(*Joint);
    Joints.clear();
    for (Function *F : Functions) {
      lowerDataDirectives(*F, Table.markersIn(*F), Constants, Out);
      stripMarkers(*F);
    }
    if (!Diags.failed() && !Checked && Opts.allows("drop-waits"))
      dropWaits(M, (Opts.Targets & abi::TargetGpu) != 0 ? &Out : nullptr);
    if (!Diags.failed())
      buildDeviceCode();
    removeLeftovers();
    if (!Diags.failed())
      Tuned.noteStaleEntries();
    if (Opts.Report && !Diags.failed())
      Out.print(errs());
    assert((Diags.failed() || !verifyModule(M, &errs())) && "the IR is valid");
  }

private:
  [[nodiscard]] bool prints(StringRef Stage) const {
    return is_contained(Opts.PrintStages, Stage);
  }

  /// Each stage's result can be printed, and must be valid.
  void check(StringRef Stage, const Function &F) const {
    if (prints(Stage))
      errs() << "; " << Stage << "\n" << F << "\n";
    assert(!verifyFunction(F, &errs()) && "the stage leaves valid IR");
  }

  /// Analyses and plans, again for as long as that changes the code.
  Plan analyse(const Region &R, const Version &V, std::optional<Facts> &F) {
    check("counted", *V.Code);
    while (true) {
      F.emplace(R, *V.Code, V.Optimistic);
      findDependences(*F);
      if (sinkUpdateLoops(*F, LoopReport))
        continue;
      Plan P = planRegion(*F);
      if (!promoteMemoryReductions(*F, P) && !unrollTaps(*F, P, LoopReport) &&
          !fuseAdjacentNests(*F, P, LoopReport))
        return P;
    }
  }

  void compileRoutine(Function &Routine) {
    Region R = describeRoutine(Routine);
    R.Opts = &Opts;
    Function *Prepared = prepareRoutine(R, Routine, Table, Diags);
    const Version V = makeVersion(R, *Prepared, false);
    if (Checked)
      Checked->exportRoutine(R, Routine, *Prepared);
    Prepared->eraseFromParent();
    std::optional<Facts> F;
    const Plan P = analyse(R, V, F);
    Out.add(R.Function, R.Where.Line,
            "Generating acc routine " +
                Routine.getFnAttribute(marker::RoutineAttribute)
                    .getValueAsString());
    reportPlan(*F, P, Opts.Targets, Out, Diags);
    const uint64_t Summary = summarizeRoutine(F->Memory);
    BandTable Bands;
    formBands(*F, P, Bands);
    check("bands", *V.Code);
    GpuRoots.push_back(exportRoutine(R, Routine, *V.Code, Bands, Summary));
    V.Code->eraseFromParent();
  }

  void compileVersion(Region &R, Function &Prepared, bool Optimistic,
                      Compiled &C) {
    C.V = makeVersion(R, Prepared, Optimistic);
    std::optional<Facts> F;
    const Plan P = analyse(R, C.V, F);
    IRBuilder<> Host(R.HostPoint);
    C.Extents = inferExtents(*F, Host);
    C.V.Assumed.add(P.Assumed);
    C.Assumed = emitAssumptionTest(Host, *F, C.V.Assumed);
    // The NVPTX back end aborts on an atomic load of what it takes as
    // read-only.
    C.AccessesUnknown = F->Memory.hasUnknown(false) ||
                        any_of(F->Memory.all(), [](const Access &A) {
                          return isa<LoadInst>(A.At) && A.At->isAtomic();
                        });
    C.WritesUnknown = F->Memory.hasUnknown(true);
    C.Planned = P.Kernels;
    C.Notes = noteKernels(*F, P, Host, Diags);
    if (Optimistic) {
      reportPlan(*F, P, Opts.Targets, LoopReport, Diags);
      Tuned.prepare(*F, P, C.Planned, R.IsJoint ? Out : LoopReport);
    }
    C.Effects = findEffects(*F, P, C.Extents, Host, LoopReport);
    shareLocalsBetweenKernels(R, *F, P, Diags);
    formBands(*F, P, C.Bands);
    check("bands", *C.V.Code);
    C.Kernels = splitKernels(R, *C.V.Code, C.Bands);
    check("host", *C.V.Code);
  }

  static SmallVector<PointerUse> describePointers(const Compiled &C,
                                                  const CallBase &Call) {
    SmallVector<PointerUse> Uses(Call.arg_size(), PointerUse::MayOverlap);
    const auto IsDerived = [](Value *V) {
      return V->getType()->isPointerTy() && !inputNumber(V);
    };
    if (!C.V.Optimistic || C.AccessesUnknown || any_of(Call.args(), IsDerived))
      return Uses;
    for (const auto [Index, Argument] : enumerate(Call.args()))
      if (const std::optional<unsigned> N = inputNumber(Argument);
          N && Argument->getType()->isPointerTy())
        Uses[Index] = *N < C.Extents.size() && !C.Extents[*N].Written
                          ? PointerUse::ReadAlone
                          : PointerUse::WrittenAlone;
    return Uses;
  }

  void emitVersion(IRBuilder<> &B, const Region &R, Compiled &C,
                   ArrayRef<BoundInput> Bound, Value *Handle) {
    std::vector<SmallVector<PointerUse>> Pointers;
    Pointers.reserve(C.Kernels.size());
    for (const KernelCode &Kernel : C.Kernels)
      Pointers.push_back(
          describePointers(C, cast<CallBase>(*Kernel.F->user_back())));
    for (KernelPlan &Planned : C.Planned)
      emitVersionTests(B, R, Bound, Planned.Shape);
    inlineRegion(B, *C.V.Code, Bound);
    Instruction *Rest = &*B.GetInsertPoint();
    for (auto [Kernel, Uses] : zip(C.Kernels, Pointers)) {
      check("kernel", *Kernel.F);
      // Serial code runs once, even if it calls a gang routine.
      Schedule Serial;
      if (any_of(instructionsOf<CallBase>(*Kernel.F), [](const CallBase *Call) {
            return (levelsOfCall(*Call) & GangLevel) != 0;
          }))
        Serial.ExactGangs = B.getInt64(1);
      const size_t Number = Kernel.Planned.value_or(C.Planned.size());
      const bool IsSerial = !Kernel.Planned || R.is(DirectiveKind::Serial);
      if (Kernel.Planned)
        Kernel.Where = C.Planned[*Kernel.Planned].Where;
      for (User *Call : to_vector(Kernel.F->users())) {
        const SmallVector<Function *> Versions =
            emitLaunch(*cast<CallBase>(Call),
                       {R,
                        Kernel,
                        IsSerial ? Serial : C.Planned[*Kernel.Planned].Shape,
                        C.Bands,
                        Uses,
                        C.WritesUnknown,
                        Handle,
                        C.Notes[Number],
                        {C.Effects[Number], Bound,
                         C.V.Optimistic && !R.IsJoint ? &Out : nullptr},
                        C.V.Optimistic,
                        Out},
                       Constants);
        for (const Function *Version : Versions)
          check("gpu", *Version);
        append_range(GpuRoots, Versions);
      }
      Kernel.F->eraseFromParent();
    }
    B.SetInsertPoint(Rest);
  }

  void compileConstruct(const ComputeConstruct &C) {
    Region R{C.M,          C.Body, AllLevels, C.M.D->Function,
             C.M.D->Where, {},     {},        &Opts};
    BasicBlock *Begin = C.Body->getParent()->splitBasicBlock(C.Body);
    BasicBlock *End = Begin->splitBasicBlock(C.Body->getNextNode());
    IRBuilder<> B(C.Body);
    Value *Handle = emitBegin(B, C.M, Constants, Out);
    Function *Prepared = prepareConstruct(R, C.Live, Table, Diags);
    check("prepared", *Prepared);

    Compiled Fast;
    Compiled Careful;
    compileVersion(R, *Prepared, true, Fast);
    Fast.V.Conditions.push_back(B.getTrue());
    Value *Trusted = B.CreateAnd(Fast.V.Conditions);
    std::vector<BoundInput> Bound;
    bindInputs(B, R, *Fast.V.Code, Fast.Extents, Trusted, Handle, Bound,
               Constants, &Out);
    Out.take(LoopReport);
    Value *Holds =
        B.CreateAnd({Trusted, Fast.Assumed,
                     emitOverlapTest(B, R, Fast.Extents, Bound, Fast.V.Reads)});
    if (Holds != B.getTrue()) {
      Holds = B.CreateFreeze(Holds);
      compileVersion(R, *Prepared, false, Careful);
    }
    const auto EmitKernels = [&] {
      emitIfElse(
          B, Holds,
          [&] {
            emitVersion(B, R, Fast, Bound, Handle);
            return nullptr;
          },
          [&] {
            bindInputs(B, R, *Careful.V.Code, Careful.Extents, B.getTrue(),
                       Handle, Bound, Constants, nullptr);
            emitVersion(B, R, Careful, Bound, Handle);
            return nullptr;
          });
    };
    if (Checked)
      Checked->emitConstruct(B, R, *Prepared, Handle, Bound, EmitKernels);
    else
      EmitKernels();
    Prepared->eraseFromParent();
    emitEnd(B, Handle);
    for (const Input &In : R.Inputs)
      if (In.Map == Mapping::Temporary)
        emitCall(B, "free", B.getVoidTy(), In.Host);
    C.Body->eraseFromParent();
    finishHostCode(*Begin, *End, Handle, C.M.Call->getDebugLoc());
  }

  /// Whether all their loops become one.
  bool canFuse(ArrayRef<ComputeConstruct> Run) {
    if (!areNeighbours(Run))
      return false;
    JointRegion Trial(Run, Table, Opts);
    if (!Trial.Prepared)
      return false;
    const Version V = makeVersion(Trial.R, *Trial.Prepared, true);
    std::optional<Facts> F;
    const Plan P = analyse(Trial.R, V, F);
    const bool Fuses = isOneNest(*F, P);
    LoopReport = {};
    F.reset();
    V.Code->eraseFromParent();
    return Fuses;
  }

  std::vector<std::unique_ptr<JointRegion>>
  joinNeighbours(ArrayRef<ComputeConstruct> Left) {
    constexpr size_t MostMembers = 4;
    std::vector<std::unique_ptr<JointRegion>> Joints;
    while (Opts.allows("fusion") && !Checked && Left.size() > 1) {
      size_t Members = 1;
      while (Members < std::min(Left.size(), MostMembers) &&
             canFuse(Left.take_front(Members + 1)))
        ++Members;
      if (Members > 1)
        Joints
            .emplace_back(std::make_unique<JointRegion>(
                Left.take_front(Members), Table, Opts))
            ->connect();
      Left = Left.drop_front(Members);
    }
    return Joints;
  }

  void compileJoint(JointRegion &Joint) {
    Region &R = Joint.R;
    auto &Exit = cast<BranchInst>(*R.HostPoint);
    BasicBlock *Begin = Exit.getParent();
    IRBuilder<> Top(&Begin->front());
    IRBuilder<> B(&Exit);
    Value *Handle = emitJointBegin(Top, B, Joint.Markers, Constants);
    Compiled Fused;
    compileVersion(R, *Joint.Prepared, true, Fused);
    LoopReport = {};
    Fused.V.Conditions.push_back(B.getTrue());
    append_range(Fused.V.Conditions, Joint.Conditions);
    append_range(Fused.V.Reads, Joint.Reads);
    Value *Trusted = B.CreateAnd(Fused.V.Conditions);
    std::vector<BoundInput> Bound;
    bindInputs(B, R, *Fused.V.Code, Fused.Extents, Trusted, Handle, Bound,
               Constants, nullptr);
    SmallVector<Value *> Tests{
        Trusted, Fused.Assumed,
        B.CreateIsNotNull(
            emitCall(B, "__gw_found_all", B.getInt32Ty(), Handle)),
        emitOverlapTest(B, R, Fused.Extents, Bound, Fused.V.Reads)};
    for (const unsigned Number : Joint.Shared)
      Tests.push_back(emitWithinMapping(B, R.Inputs[Number],
                                        Fused.Extents[Number], Bound[Number]));
    Exit.setCondition(B.CreateFreeze(B.CreateAnd(Tests)));
    emitIf(B, Exit.getCondition(),
           [&] { emitVersion(B, R, Fused, Bound, Handle); });
    emitEnd(B, Handle);
    finishHostCode(*Begin, *Exit.getParent()->splitBasicBlock(&Exit), Handle,
                   R.Construct.Call->getDebugLoc());
    for (const Marker &Later : drop_begin(Joint.Markers))
      Out.add(R.Function, Later.D->Where.Line,
              "Kernel fused with the kernel at line " + Twine(R.Where.Line) +
                  ", if their data is present");
  }

  void buildDeviceCode() {
    DeviceCode Code = closeDeviceCode(GpuRoots, Constants.moduleId(), Diags);
    for (Function *F : Code.Functions)
      narrowLongDouble(*F, Diags);
    std::optional<std::string> Image;
    if (!GpuRoots.empty() && !Diags.failed()) {
      Image = buildDeviceImage(extractDeviceModule(Code), Constants.moduleId(),
                               Opts, Diags);
      emulateDeviceCode(Code, Constants);
    }
    std::string ReportText;
    raw_string_ostream Stream(ReportText);
    Out.print(Stream);
    Constants.registerModule(Image.value_or(""), Opts.Targets, ReportText,
                             Code.Slots);
  }

  /// No optimiser will at `-O0`.
  void removeLeftovers() {
    for (Function &F : make_early_inc_range(M))
      if (F.use_empty() && F.hasFnAttribute(marker::BodyAttribute))
        F.eraseFromParent();
    for (Function &F : make_early_inc_range(M))
      if (F.use_empty() && F.getName().starts_with("gw."))
        F.eraseFromParent();
    for (GlobalVariable &Data : make_early_inc_range(M.globals()))
      if (Data.use_empty() && Data.hasPrivateLinkage() && Data.isConstant())
        Data.eraseFromParent();
  }

  Module &M;
  const Options &Opts;
  Diagnostics Diags;
  Descriptors Constants;
  Tuner Tuned;
  std::optional<CheckedVersions> Checked;
  DirectiveTable Table;
  Report Out;
  /// Waits for the report of the data, which comes first.
  Report LoopReport;
  std::vector<Function *> GpuRoots;
};

} // namespace

bool compileDirectives(Module &M, const Options &Opts) {
  if (!hasDirectives(M))
    return false;
  // Reports name a variable after its value.
  LLVMContext &Context = M.getContext();
  const bool Discarded = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  Compiler(M, Opts).run();
  Context.setDiscardValueNames(Discarded);
  return true;
}

} // namespace gangway
