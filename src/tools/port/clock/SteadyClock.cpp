/// A pass plugin for the builds of `gangway port`, which gives the user's code
/// a clock that moves on by one second each time that it is read.
///
/// A program that sets its steps or its seed by the time then does the same
/// work in each run, so that runs can be compared. MPI, the runtime and all
/// other libraries keep the true time.
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <ctime>
#include <sys/resource.h>
#include <sys/times.h>

using namespace llvm;

namespace gangway::port {
namespace {

enum class Result : uint8_t { Time, Zero, Rate };

struct Clock {
  StringLiteral Name;
  int64_t PerSecond = 1;
  Result Gives = Result::Time;
  /// The size of the struct that its last argument but `After` points to, if it
  /// fills one. The time is that struct's first member.
  size_t Bytes = 0;
  unsigned Arguments = 0;
  unsigned After = 0;
};

constexpr int64_t Milliseconds = 1000;
constexpr int64_t Nanoseconds = 1'000'000'000;
constexpr int64_t TicksOfTimes = 100;

constexpr Clock Clocks[] = {
    {"clock", CLOCKS_PER_SEC},
    {"time", 1, Result::Time, sizeof(time_t), 1},
    {"times", TicksOfTimes, Result::Time, sizeof(tms), 1},
    {"gettimeofday", 1, Result::Zero, sizeof(timeval), 2, 1},
    {"clock_gettime", 1, Result::Zero, sizeof(timespec), 2},
    {"getrusage", 1, Result::Zero, sizeof(rusage), 2},
    {"_ZNSt6chrono3_V212steady_clock3nowEv", Nanoseconds},
    {"_ZNSt6chrono3_V212system_clock3nowEv", Nanoseconds},
    {"_FortranACpuTime"},
    {"_FortranASystemClockCount", Milliseconds, Result::Time, 0, 1},
    {"_FortranASystemClockCountRate", Milliseconds, Result::Rate, 0, 1},
    {"MPI_Wtime"},
    {"mpi_wtime_"},
    {"omp_get_wtime"},
    {"omp_get_wtime_"}};

/// All of a program's files share the count.
Value *emitTick(IRBuilderBase &B, Module &M) {
  GlobalVariable *Count = M.getOrInsertGlobal("__gw_seconds", B.getInt64Ty());
  Count->setInitializer(B.getInt64(0));
  Count->setLinkage(GlobalValue::WeakAnyLinkage);
  Value *Now = B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Count), B.getInt64(1));
  B.CreateStore(Now, Count);
  return Now;
}

/// Another of the user's files may define something else of that name.
bool hasUsualType(const Function &F, const Clock &C) {
  return F.arg_size() == C.Arguments &&
         (F.getReturnType()->isIntegerTy() ||
          F.getReturnType()->isDoubleTy()) &&
         (C.Bytes == 0 ||
          F.getArg(C.Arguments - 1 - C.After)->getType()->isPointerTy());
}

void define(Function &F, const Clock &C) {
  F.setLinkage(GlobalValue::InternalLinkage);
  F.setSubprogram(nullptr);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  Value *Time = B.getInt64(C.PerSecond);
  if (C.Gives != Result::Rate)
    Time = B.CreateMul(emitTick(B, *F.getParent()), Time);
  Value *Given = C.Gives == Result::Zero ? B.getInt64(0) : Time;
  Type *T = F.getReturnType();
  ReturnInst *End = B.CreateRet(T->isDoubleTy() ? B.CreateSIToFP(Given, T)
                                                : B.CreateTrunc(Given, T));
  if (C.Bytes == 0)
    return;
  Value *To = F.getArg(C.Arguments - 1 - C.After);
  B.SetInsertPoint(End);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateIsNotNull(To), End,
                                             /*Unreachable=*/false));
  B.CreateMemSet(To, B.getInt8(0), C.Bytes, MaybeAlign());
  B.CreateStore(Time, To);
}

struct SteadyClockPass : PassInfoMixin<SteadyClockPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Known*/) {
    for (const Clock &Each : Clocks)
      if (Function *F = M.getFunction(Each.Name);
          F && F->isDeclaration() && hasUsualType(*F, Each))
        define(*F, Each);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

/// It runs last, so that Gangway's passes see the calls that the user wrote.
void registerPass(PassBuilder &Builder) {
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(SteadyClockPass());
      });
}

} // namespace
} // namespace gangway::port

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "GangwayClock", "1",
          gangway::port::registerPass};
}
