#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/Steps.h"
#include "codegen/nvptx/UnrollForRegisters.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace gangway::nvptx {
namespace {

struct CallbackPass : PassInfoMixin<CallbackPass> {
  explicit CallbackPass(function_ref<void()> Callback) : Callback(Callback) {}
  function_ref<void()> Callback;

  PreservedAnalyses run(Module & /*M*/,
                        ModuleAnalysisManager & /*Known*/) const {
    Callback();
    return PreservedAnalyses::none();
  }
};

template <void (&Change)(Function &, FunctionAnalysisManager &)>
struct InPlacePass : PassInfoMixin<InPlacePass<Change>> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Known) {
    Change(F, Known);
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

using Skipped = function_ref<bool(StringRef Pass, const Any &Unit)>;

/// `Unit` is a module or a function.
template <typename UnitType>
void runPipeline(UnitType &Unit, TargetMachine &Target, StringRef Pipeline,
                 function_ref<void(PassBuilder &)> Extend = {},
                 Skipped Skips = {}) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  PassInstrumentationCallbacks Callbacks;
  if (Skips)
    Callbacks.registerShouldRunOptionalPassCallback(std::not_fn(Skips));
  // The builder adds the target's own passes.
  PassBuilder Builder(&Target, Tuning, std::nullopt, &Callbacks);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(CallGraph);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraph, Modules);
  if (Extend)
    Extend(Builder);

  PassManager<UnitType> Passes;
  cantFail(Builder.parsePassPipeline(Passes, Pipeline));
  Passes.run(Unit, std::get<AnalysisManager<UnitType> &>(
                       std::tie(Modules, Functions)));
}

/// A user's hints to vectorise a loop are meant for the CPU. The helper
/// optimises the few iteration functions that it needs.
bool isNeedless(StringRef Pass, const Any &Unit) {
  const Function *F = nullptr;
  if (const auto *Whole = any_cast<const Function *>(&Unit))
    F = *Whole;
  else if (const auto *L = any_cast<const Loop *>(&Unit))
    F = (*L)->getHeader()->getParent();
  return Pass == "WarnMissedTransformationsPass" || (F && isIteration(*F));
}

} // namespace

void runPasses(Module &M, TargetMachine &Target, StringRef Pipeline) {
  runPipeline(M, Target, Pipeline);
}

void runPasses(Function &F, TargetMachine &Target, StringRef Pipeline) {
  runPipeline(F, Target, Pipeline);
}

void simplify(Module &M, TargetMachine &Target) {
  runPasses(M, Target,
            "globaldce,always-inline,function(lower-expect,sroa,early-cse,"
            "instcombine<no-verify-fixpoint>,simplifycfg),globaldce");
}

void optimize(Module &M, TargetMachine &Target, const Options &Opts,
              function_ref<void()> Midway) {
  const auto Extend = [&](PassBuilder &Builder) {
    if (Opts.allows("registers"))
      Builder.registerScalarOptimizerLateEPCallback(
          [](FunctionPassManager &Passes, OptimizationLevel) {
            Passes.addPass(UnrollForRegistersPass());
          });
    Builder.registerOptimizerLastEPCallback(
        [&](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
          Passes.addPass(createModuleToFunctionPassAdaptor(
              InPlacePass<keepWrappingLoopsRolled>()));
          if (Opts.allows("wide-loads"))
            Passes.addPass(createModuleToFunctionPassAdaptor(
                InPlacePass<prepareWideAccesses>()));
          if (Opts.allows("registers"))
            Passes.addPass(
                createModuleToFunctionPassAdaptor(InPlacePass<shareOffsets>()));
        });
    Builder.registerOptimizerEarlyEPCallback(
        [&](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
          Passes.addPass(CallbackPass(Midway));
        });
  };
  runPipeline(M, Target, "default<O3>", Extend, isNeedless);
  if (Opts.allows("inverse-roots"))
    fuseInverseRoots(M);
  lowerStreamingLoads(M);
}

} // namespace gangway::nvptx
