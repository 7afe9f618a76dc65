#include "specialize/fuse/Fuse.h"

#include "abi/Specialization.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/nvptx/ImageWriter.h"
#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/Steps.h"
#include "specialize/fuse/Groups.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Target/TargetMachine.h"

#include <deque>

using namespace llvm;
using namespace gangway::nvptx;

namespace gangway::fuse {
namespace {

using Step = abi::Rule::Step;

/// Makes rules of groups, and a kernel for each that is unlike those before.
class RuleWriter {
public:
  RuleWriter(Module &M, const Sequence &Launches) : M(M), Launches(Launches) {}

  /// A rule ends as soon as all arrays are at home, and all the launches have
  /// come that overwrite what it has left out.
  std::vector<abi::Rule> run() {
    std::vector<abi::Rule> Rules;
    int64_t End = 0;
    for (const std::shared_ptr<const Group> &One : chooseGroups(Launches)) {
      const bool GoesOn = !Displaced.empty() || One->Launches.First < End;
      if (!GoesOn && !One->AsTasks && !One->AsTiles)
        continue;
      if (!GoesOn)
        Rules.push_back({One->Launches.First, 0, {}});
      Rules.back().Count = One->Launches.End - Rules.back().First;
      append_range(Rules.back().Steps, stepsOf(*One));
      if (!One->AsTiles)
        continue;
      End = std::max(End, One->AsTiles->End);
      for (const int64_t Array : One->AsTiles->Moved)
        if (Displaced.erase(Array) == 0)
          Displaced.insert(Array);
    }
    return Rules;
  }

private:
  std::vector<Step> stepsOf(const Group &One) {
    const int64_t First = One.Launches.First;
    if (!One.AsTasks && !One.AsTiles) {
      Step Same;
      Same.First = First;
      for (const auto &[Place, Target] : Launches[First].Pointers)
        if (Displaced.contains(Target.Array))
          Same.Pieces.push_back({Place, sizeof(void *), Target.Value,
                                 abi::NoIndex, Target.Array, 1});
      return {Same};
    }
    const auto [Known, IsNew] = Written.try_emplace(keyOf(One));
    if (IsNew)
      Known->second = write(One);
    std::vector<Step> Steps = Known->second;
    for (Step &Own : Steps) {
      Own.First = First;
      for (abi::Rule::Piece &Piece : Own.Pieces)
        if (Piece.Array == abi::NoIndex)
          Piece.Launch += First;
        else if (Displaced.contains(Piece.Array))
          Piece.IsSpare = 1 - Piece.IsSpare;
    }
    return Steps;
  }

  /// All that a group's kernels depend on.
  [[nodiscard]] std::string keyOf(const Group &One) const {
    std::string Key;
    for (const int64_t Launch : One.Launches.launches())
      Key += abi::toBytes(Launches.T.Launches[Launch]);
    if (One.AsTiles)
      for (const TiledStage &S : One.AsTiles->Stages)
        Key +=
            abi::toBytes(std::vector(S.LiveStores.begin(), S.LiveStores.end()));
    return Key;
  }

  std::vector<Step> write(const Group &One) {
    std::vector<Step> Steps;
    const auto Next = [&](int64_t Kind) -> Step & {
      Step &New = Steps.emplace_back();
      New.Kernel = Kernels++;
      New.Kind = Kind;
      New.First = One.Launches.First;
      New.Count = One.Launches.End - One.Launches.First;
      return New;
    };
    if (One.AsTasks)
      emitTasks(M, Launches, One.AsTasks->Tasks, Next(One.AsTasks->Kind));
    if (!One.AsTiles)
      return Steps;
    std::deque<Stage> Copies;
    std::vector<Task> Tasks;
    for (const Box &Gap : One.AsTiles->Gaps) {
      const Bounds All{{}, Gap.Counts};
      Tasks.push_back({{{&Copies.emplace_back(makeCopyStage(M, Gap)),
                         One.Launches.First, All}},
                       All});
    }
    if (!Tasks.empty())
      emitTasks(M, Launches, Tasks, Next(0));
    emitTiles(M, Launches, *One.AsTiles, Next(abi::RecomputesHalo));
    return Steps;
  }

  Module &M;
  const Sequence &Launches;
  /// The arrays that are in their spare copies.
  std::set<int64_t> Displaced;
  std::map<std::string, std::vector<Step>> Written;
  int64_t Kernels = 0;
};

std::string nameOfIteration(const abi::Trace::Launch &Launch) {
  return iterationName(Launch.Iteration) + ".of." + itostr(Launch.Image);
}

/// Brings in the iteration functions that the trace names, and what they call.
Error linkIterations(Module &M, const SpecializeJob &Job, const abi::Trace &T) {
  for (const auto [Image, Bitcode] : enumerate(Job.Bitcodes)) {
    std::unique_ptr<Module> Part;
    if (Error E = getLazyBitcodeModule({Bitcode, "image"}, M.getContext())
                      .moveInto(Part))
      return E;
    for (GlobalValue &Global : Part->global_values())
      if (!Global.isDeclaration())
        Global.setLinkage(GlobalValue::InternalLinkage);
    for (const abi::Trace::Launch &Launch : T.Launches)
      if (Function *F = Part->getFunction(iterationName(Launch.Iteration));
          F && Launch.Image == int64_t(Image)) {
        F->setName(nameOfIteration(Launch));
        F->setLinkage(GlobalValue::ExternalLinkage);
      }
    if (Linker::linkModules(M, std::move(Part)))
      return createStringError("the job's images cannot be linked");
  }
  StripDebugInfo(M);
  // What holds of memory within a launch, such as that two dummy arguments are
  // apart, need not hold from one launch to the next.
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.mayReadOrWriteMemory())
        I.dropUnknownNonDebugMetadata();
  return Error::success();
}

std::vector<abi::Rule> writeRules(Module &M, const abi::Trace &T,
                                  TargetMachine &Target, const Gpu &Device) {
  std::deque<std::optional<Stage>> Made;
  std::vector<const Stage *> Stages;
  for (const auto [Index, Launch] : enumerate(T.Launches)) {
    if (const auto Same = size_t(find(T.Launches, Launch) - T.Launches.begin());
        Same < Index) {
      Stages.push_back(Stages[Same]);
      continue;
    }
    const std::optional<Stage> &New = Made.emplace_back(
        makeStage(*M.getFunction(nameOfIteration(Launch)), Launch, T, Target));
    Stages.push_back(New ? &*New : nullptr);
  }
  return RuleWriter(M, Sequence(T, std::move(Stages), Device)).run();
}

} // namespace
} // namespace gangway::fuse

Expected<std::string> gangway::fuseLaunches(const SpecializeJob &Job) {
  const auto T = abi::fromBytes<abi::Trace>(Job.Trace);
  const std::unique_ptr<TargetMachine> Target =
      createTargetMachine(Job.Capability);
  LLVMContext Context;
  Module M("fused", Context);
  M.setTargetTriple(Target->getTargetTriple());
  M.setDataLayout(Target->createDataLayout());
  if (Error E = fuse::linkIterations(M, Job, T))
    return E;
  const std::vector<abi::Rule> Rules =
      fuse::writeRules(M, T, *Target, gpuFor(Job.Capability));

  ImageWriter Image;
  Image.addNames(abi::PartKind::Assumed, {abi::printFacts(Job.Facts)});
  if (Rules.empty())
    return Image.finish();
  for (Function &F : make_filter_range(M, isIteration))
    F.deleteBody();
  runPasses(M, *Target, "globaldce");
  lowerPrimitives(M, Job.Capability);
  assert(!verifyModule(M, &errs()) && "the fused kernels are valid");
  optimize(M, *Target, Job.Opts, [] {});
  Expected<Assembled> Code = emitAndAssemble(M, *Target, Job);
  if (!Code)
    return Code.takeError();
  Image.add(abi::PartKind::Rules, abi::toBytes(Rules));
  Image.add(abi::PartKind::Cubin, std::move(Code->Cubin), Job.Capability);
  return Image.finish();
}
