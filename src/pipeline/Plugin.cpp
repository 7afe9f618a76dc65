/// The pass plugin that the driver has Clang and Flang load.
#include "codegen/cpu/CompareExtremes.h"
#include "codegen/cpu/FetchAhead.h"
#include "codegen/cpu/KeepAccessOrder.h"
#include "codegen/host/KeepTrapsExact.h"
#include "codegen/host/ManageHeap.h"
#include "codegen/host/OpenMpQueries.h"
#include "pipeline/Passes.h"
#include "pipeline/SinglePasses.h"
#include "region/DebugRecords.h"
#include "region/Failures.h"
#include "region/LargeLocals.h"
#include "region/Markers.h"
#include "sanitize/InstrumentHost.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace gangway {
namespace {

// See `Options` for what each means.
cl::opt<unsigned> Targets("gangway-targets", cl::Hidden);
cl::opt<bool> Report("gangway-report", cl::Hidden);
cl::list<unsigned> Capabilities("gangway-cc", cl::Hidden);
cl::opt<bool> FastMath("gangway-fast-math", cl::Hidden);
cl::opt<bool> LineInfo("gangway-line-info", cl::Hidden);
cl::opt<std::string> MathLibrary("gangway-math-library", cl::Hidden);
cl::opt<std::string> Ptxas("gangway-ptxas", cl::Hidden);
cl::opt<std::string> Specializer("gangway-specializer", cl::Hidden);
cl::list<std::string> PrintStages("gangway-print", cl::Hidden);
cl::opt<bool> Sanitize("gangway-sanitize", cl::Hidden);
cl::list<std::string> Disabled("gangway-no", cl::Hidden);
cl::opt<bool> TuneWidely("gangway-tune", cl::Hidden);
cl::opt<std::string> TuningFile("gangway-tuning-file", cl::Hidden);
cl::opt<std::string> Steps("gangway-steps", cl::Hidden);
cl::opt<std::string> CpuSteps("gangway-cpu-steps", cl::Hidden);

std::optional<Schedule> parseSteps(const cl::opt<std::string> &Text) {
  if (Text.getNumOccurrences() == 0)
    return std::nullopt;
  return ExitOnError(("-" + Text.ArgStr + ": ").str())(Schedule::parse(Text));
}

/// `-gpu=managed`, which also concerns files that have no directives.
cl::opt<bool> Managed("gangway-managed", cl::Hidden);

/// `-Ktrap`. For that alone, the driver loads the plugin with no `Targets`.
cl::opt<bool> Traps("gangway-traps", cl::Hidden);

/// `-w`, which `Diagnostics` learns from the module.
cl::opt<bool> Quiet("gangway-quiet", cl::Hidden);

/// Set for C and C++, unless `-Mstack_arrays` says otherwise.
cl::opt<bool> HeapArrays("gangway-heap-arrays", cl::Hidden);

/// Marks the user's functions in a file with directives.
constexpr StringLiteral HostFunctionAttribute = "gangway-host-function";

/// A debugger needs each line once, and in the source's order.
std::vector<std::string> allTransformations() {
  return {
#define TRANSFORMATION(Name, Effect) Name,
#include "region/Transformations.def"
  };
}

struct DirectivesPass : PassInfoMixin<DirectivesPass> {
  explicit DirectivesPass(bool Optimizes) : Optimizes(Optimizes) {}
  bool Optimizes;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) const {
    if (!Traps)
      return compile(M);
    keepTrapsExact(M, [&] {
      if (Targets != 0)
        compile(M);
    });
    return PreservedAnalyses::none();
  }
  PreservedAnalyses compile(Module &M) const {
    if (Quiet)
      M.getOrInsertNamedMetadata("gangway.quiet");
    answerOpenMpQueries(M);
    if (HeapArrays && M.getFunction(marker::Directive))
      for (Function &F : M)
        if (!F.isDeclaration())
          F.addFnAttr(HostFunctionAttribute);
    const bool Debugs = !Optimizes && !Sanitize && keepVariables(M);
    const Options Opts{Targets,
                       Report,
                       Capabilities,
                       FastMath,
                       LineInfo,
                       MathLibrary,
                       Ptxas,
                       Specializer,
                       PrintStages,
                       Sanitize,
                       Debugs ? allTransformations() : Disabled,
                       TuneWidely,
                       TuningFile,
                       parseSteps(Steps),
                       parseSteps(CpuSteps),
                       Optimizes};
    if (Sanitize) {
      instrumentHost(M, [&] { runFilePasses(M, Opts); });
      return PreservedAnalyses::none();
    }
    return runFilePasses(M, Opts) ? PreservedAnalyses::none()
                                  : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct ManagedHeapPass : PassInfoMixin<ManagedHeapPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    manageHeap(M, Managed ? abi::HeapKind::Managed : abi::HeapKind::Pinned);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

/// Work arrays for the device are often locals that no stack could hold. It
/// runs last, so that the optimiser has seen each as a plain local.
struct LargeLocalsPass : PassInfoMixin<LargeLocalsPass> {
  static PreservedAnalyses run(Function &F,
                               FunctionAnalysisManager & /*Known*/) {
    // More than a signal handler or an allocator would have.
    constexpr uint64_t LargestOnStack = uint64_t{1} << 20;
    if (!F.hasFnAttribute(HostFunctionAttribute))
      return PreservedAnalyses::all();
    F.removeFnAttr(HostFunctionAttribute);
    moveLargeLocalsToHeap(F, {LargestOnStack, true, emitFailure});
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

/// Without -g, Clang keeps lines only for our messages, but the back end would
/// still track them.
struct DropLinesPass : PassInfoMixin<DropLinesPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    const LLVMContext &Context = M.getContext();
    // That range leaves out the units that emit nothing.
    if (M.debug_compile_units().empty() && !Context.getLLVMRemarkStreamer() &&
        !Context.getDiagHandlerPtr()->isAnyRemarkEnabled())
      StripDebugInfo(M);
    return PreservedAnalyses::all();
  }
};

struct PruneChecksPass : PassInfoMixin<PruneChecksPass> {
  static PreservedAnalyses run(Function &F,
                               FunctionAnalysisManager & /*Known*/) {
    return pruneHostChecks(F) ? PreservedAnalyses::none()
                              : PreservedAnalyses::all();
  }
};

void registerPasses(PassBuilder &Builder) {
  registerSinglePasses(Builder);
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes, auto) {
        if (Name == "gangway")
          Passes.addPass(DirectivesPass(/*Optimizes=*/true));
        return Name == "gangway";
      });
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        if (Sanitize)
          Passes.addPass(PruneChecksPass());
      });
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level) {
        Passes.addPass(DirectivesPass(Level != OptimizationLevel::O0));
      });
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(KeepAccessOrderPass());
      });
  Builder.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                             OptimizationLevel,
                                             ThinOrFullLTOPhase Phase) {
    const bool IsVectorized = Phase == ThinOrFullLTOPhase::None;
    Passes.addPass(FetchAheadPass(IsVectorized));
    if (IsVectorized)
      Passes.addPass(createModuleToFunctionPassAdaptor(CompareExtremesPass()));
    constexpr uint32_t PinsForGpu = abi::TargetGpu | abi::TargetPinned;
    if (Managed || (Targets & PinsForGpu) == PinsForGpu)
      Passes.addPass(ManagedHeapPass());
    Passes.addPass(createModuleToFunctionPassAdaptor(LargeLocalsPass()));
    Passes.addPass(DropLinesPass());
  });
}

} // namespace
} // namespace gangway

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Gangway", "1", gangway::registerPasses};
}
