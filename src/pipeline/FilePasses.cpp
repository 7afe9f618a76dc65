#include "codegen/LowerAtomics.h"
#include "codegen/emulated/Emulate.h"
#include "codegen/gpu/NarrowLongDouble.h"
#include "codegen/host/DataDirectives.h"
#include "codegen/host/PackRecords.h"
#include "codegen/launch/ExportRoutine.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/overlap/DropWaits.h"
#include "pipeline/Passes.h"
#include "prepare/FindConstructs.h"
#include "prepare/PrivatizeScratch.h"
#include "prepare/StripMarkers.h"
#include "region/Markers.h"
#include "transform/Transforms.h"

#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace gangway {
namespace {

bool hasDirectives(const Module &M) {
  return M.getFunction(marker::Directive) ||
         any_of(M, [](const Function &F) { return isExportedRoutine(F); }) ||
         any_of(M.globals(), [](const GlobalVariable &Global) {
           return Global.hasAttribute(marker::DeclareAttribute);
         });
}

bool dropsWaits(const Options &Opts) {
  return !Opts.Sanitize && Opts.allows("drop-waits");
}

class FilePasses : public FileState {
public:
  using FileState::FileState;

  void run() {
    if (Opts.Sanitize)
      Checked.emplace(M, Constants, Diags);
    lowerAtomics(M, Diags);
    const SmallVector<Function *> Functions(make_pointer_range(M));
    showDirectives();
    const std::vector<ComputeConstruct> Constructs =
        findConstructs(Functions, Table);
    for (Function *F : Functions)
      if (isExportedRoutine(*F))
        runRoutinePasses(*this, *F);
    auto Joints = joinNeighbours(Constructs);
    for (const ComputeConstruct &C : Constructs)
      if (!Diags.failed())
        runConstructPasses(*this, C);
    for (const std::unique_ptr<JointRegion> &Joint : Joints)
      if (!Diags.failed())
        runJointPasses(*this, *Joint);
    Joints.clear();
    for (Function *F : Functions) {
      lowerDataDirectives(*F, Table.markersIn(*F), Constants, Out);
      stripMarkers(*F);
    }
    if (!Diags.failed())
      finishCode(Functions);
    // The host's back end still runs, and knows no GPU's intrinsics.
    else
      for (Function *Kernel : GpuRoots)
        Kernel->deleteBody();
    removeLeftovers(M);
    if (!Diags.failed())
      Tuned.noteStaleEntries();
    if (Opts.Report && !Diags.failed())
      Out.print(errs());
    assert((Diags.failed() || !verifyModule(M, &errs())) && "the IR is valid");
  }

private:
  void showDirectives() {
    if (is_contained(Opts.PrintStages, "directives"))
      for (Function &F : M)
        for (const Marker &Found : Table.markersIn(F))
          errs() << printDirective(*Found.D) << "\n";
  }

  /// Whether all their loops become one.
  bool canFuse(ArrayRef<ComputeConstruct> Run) {
    if (!areNeighbours(Run))
      return false;
    JointRegion Trial(Run, Table, Opts);
    if (!Trial.Prepared)
      return false;
    Version V = makeVersion(Trial.R, *Trial.Prepared, VersionKind::Optimistic);
    privatizeScratch(Trial.R, V, {}, nullptr);
    std::optional<Facts> F;
    const Plan P = runLoopPasses(*this, Trial.R, V, F);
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

  void finishCode(ArrayRef<Function *> Host) {
    DeviceCode Code = closeDeviceCode(GpuRoots, Constants.moduleId(), Diags);
    // A build for CPUs alone gets GPU code only if a GPU could run it.
    Diagnostics Muted(M, /*IsMuted=*/true);
    Diagnostics &OfGpu = (Opts.Targets & abi::TargetGpu) != 0 ? Diags : Muted;
    for (Function *F : Code.Functions)
      narrowLongDouble(*F, OfGpu);
    std::optional<std::string> Image;
    if (!GpuRoots.empty() && !Diags.failed()) {
      if (!OfGpu.failed())
        Image = buildDeviceImage(extractDeviceModule(Code),
                                 Constants.moduleId(), Opts, OfGpu);
      emulateDeviceCode(Code, Constants);
    }
    if (!Diags.failed() && dropsWaits(Opts))
      dropWaits(M, Host, (Opts.Targets & abi::TargetGpu) != 0 ? &Out : nullptr);
    if (Opts.Optimizes)
      for_each(M, packRecords);
    std::string ReportText;
    raw_string_ostream Stream(ReportText);
    Out.print(Stream);
    Constants.registerModule(Image.value_or(""), Opts.Targets, ReportText,
                             Code.Slots);
  }
};

} // namespace

void FileState::show(StringRef Pass, const Function &F) const {
  if (is_contained(Opts.PrintStages, Pass)) {
    errs() << "; " << Pass << "\n" << F << "\n";
    assert(!verifyFunction(F, &errs()) && "the pass leaves valid IR");
  }
}

bool runFilePasses(Module &M, const Options &Opts) {
  if (!hasDirectives(M)) {
    // A time loop is often in a file of its own.
    if (!dropsWaits(Opts) || (Opts.Targets & abi::TargetGpu) == 0)
      return false;
    dropWaits(M, SmallVector<Function *>(make_pointer_range(M)), nullptr);
    return true;
  }
  // Reports name a variable after its value.
  LLVMContext &Context = M.getContext();
  const bool Discarded = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  FilePasses(M, Opts).run();
  Context.setDiscardValueNames(Discarded);
  return true;
}

} // namespace gangway
