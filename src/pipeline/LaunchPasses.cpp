#include "codegen/launch/ChooseLaunch.h"
#include "codegen/launch/Iteration.h"
#include "pipeline/Passes.h"

using namespace llvm;

namespace gangway {

constexpr std::pair<StringLiteral, void (*)(Launch &)> GpuPasses[] = {
    {"lowered", lowerForGpu},  {"polished", polishKernel},
    {"steered", steerKernel},  {"unaliased", markAliasing},
    {"loads-up", moveLoadsUp}, {"gpu", publishKernel}};

void runLaunchPasses(FileState &File, const LaunchRequest &Request) {
  Function &Code = *Request.Code.F;
  File.show("kernel", Code);
  for (User *Call : to_vector(Code.users())) {
    ChosenCalls Chosen = chooseSchedules(*cast<CallBase>(Call), Request);
    for (const auto &[Shape, Own] : Chosen.Calls) {
      Launch L(*Own, Request, Shape, Chosen.Cpu);
      for (const auto &[Name, Pass] : GpuPasses) {
        Pass(L);
        File.show(Name, *L.Gpu);
      }
      lowerForCpu(L);
      emitLaunch(L);
      File.GpuRoots.push_back(L.Gpu);
      if (L.MayFuse)
        File.GpuRoots.push_back(createIteration(L));
    }
  }
  Code.eraseFromParent();
}

} // namespace gangway
