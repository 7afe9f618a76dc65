#include "codegen/nvptx/DeviceImage.h"

#include "codegen/nvptx/ImageWriter.h"
#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/JointImage.h"
#include "codegen/nvptx/MovableLocals.h"
#include "codegen/nvptx/Specializable.h"
#include "codegen/nvptx/Steps.h"
#include "region/DeviceLibrary.h"
#include "region/Markers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gangway::nvptx;
using gangway::abi::PartKind;

namespace gangway {
namespace {

constexpr StringLiteral CapabilityOption = "cc=";
constexpr StringLiteral DisabledOption = "no=";
constexpr StringLiteral LineInfoOption = "line-info";

bool isExport(const Function &F) {
  return !F.isDeclaration() && !F.hasLocalLinkage() &&
         !F.hasFnAttribute(KernelAttribute) && !isIteration(F);
}

std::vector<std::string> namesOf(const Module &M,
                                 bool (*IsWanted)(const Function &)) {
  std::vector<std::string> Names;
  for (const Function &F : M)
    if (IsWanted(F))
      Names.push_back(F.getName().str());
  return Names;
}

void addOptions(ImageWriter &Image, const Options &Opts) {
  std::vector<std::string> Entries;
  Entries.reserve(Opts.Capabilities.size() + Opts.Disabled.size() + 1);
  for (const unsigned Capability : Opts.Capabilities)
    Entries.push_back(CapabilityOption.str() + std::to_string(Capability));
  if (Opts.LineInfo)
    Entries.emplace_back(LineInfoOption);
  for (const std::string &Name : Opts.Disabled)
    Entries.push_back(DisabledOption.str() + Name);
  Image.addNames(PartKind::Options, Entries);
}

Error addCubins(ImageWriter &Image, StringRef Ptx, unsigned Architecture,
                const Options &Opts) {
  for (const unsigned Capability : Opts.Capabilities) {
    if (Capability < Architecture)
      continue;
    Expected<Assembled> Result = assemble(Ptx, Capability, Opts);
    if (!Result)
      return Result.takeError();
    if (!Result->Cubin.empty())
      Image.add(PartKind::Cubin, std::move(Result->Cubin), Capability);
  }
  return Error::success();
}

/// So that a build that names no GPU runs on all. Newer GPUs keep a PTX of
/// their own, which can use their finer memory order.
void addPtxForOldGpus(ImageWriter &Image, const Module &M,
                      const Options &Opts) {
  const std::unique_ptr<Module> Copy = CloneModule(M);
  lowerForPascal(*Copy);
  const std::string Ptx =
      emitPtx(*Copy, *createTargetMachine(OldestArchitecture));
  if (is_contained(Opts.PrintStages, "old-ptx"))
    errs() << Ptx;
  Image.add(PartKind::Ptx, Ptx + '\0', OldestArchitecture);
}

/// Completes an image from a module that holds only what a GPU can run.
Expected<std::string> compile(Module &M, TargetMachine &Target,
                              unsigned Architecture, ImageWriter Image,
                              const Options &Opts) {
  assert(!verifyModule(M, &errs()) && "the device's IR is broken");
  addOptions(Image, Opts);
  optimize(M, Target, Opts, [&] {
    // The maths library has brought more of them.
    fuseMultiplyAdds(M);
    for (Function &F : M) {
      markReadOnlyInputs(F);
      fixRounding(F);
    }
    if (Opts.allows("specialization"))
      addPartsForSpecializing(Image, M, Opts);
    for (Function &F : M) {
      if (isIteration(F))
        F.deleteBody();
      leaveLocalsAtHome(F);
    }
  });
  if (is_contained(Opts.PrintStages, "device-ir"))
    errs() << M;
  const std::vector<std::string> Imports = namesOf(M, isImport);
  Image.addNames(PartKind::Imports, Imports);
  Image.addNames(PartKind::PoolUsers, findPoolUsers(M, Imports));
  Image.addNames(PartKind::Exports, namesOf(M, isExport));

  // First, since a linker takes the last PTX's architecture for the image's.
  if (Opts.Capabilities.empty())
    addPtxForOldGpus(Image, M, Opts);
  const std::string Ptx = emitPtx(M, Target);
  if (is_contained(Opts.PrintStages, "ptx"))
    errs() << Ptx;
  Image.add(PartKind::Ptx, Ptx + '\0', Architecture);
  if (Imports.empty() && !Opts.Ptxas.empty())
    if (Error E = addCubins(Image, Ptx, Architecture, Opts))
      return E;
  return Image.finish();
}

} // namespace

bool nvptx::isImport(const Function &F) {
  return F.isDeclaration() && !F.use_empty() &&
         F.hasFnAttribute(marker::RoutineAttribute) &&
         !isDeviceLibraryFunction(F.getName());
}

std::optional<std::string> buildDeviceImage(std::unique_ptr<Module> Device,
                                            StringRef ModuleId,
                                            const Options &Opts,
                                            Diagnostics &Diags) {
  Module &M = *Device;
  const unsigned Architecture = GpuTarget(Opts.Capabilities).Oldest.Capability;
  const std::unique_ptr<TargetMachine> Target =
      createTargetMachine(Architecture);

  lowerFailures(M);
  retarget(M, *Target);
  lowerLongDouble(M);
  linkSupportLibrary(M);
  definePoolSymbol(M);
  lowerPrintf(M);
  lowerPrimitives(M, Architecture);
  fuseMultiplyAdds(M);
  simplify(M, *Target);
  verify(M, Diags);
  if (Diags.failed())
    return std::nullopt;
  lowerMath(M, Opts.Capabilities.empty() ? OldestArchitecture : Architecture,
            Opts, Diags);
  if (Diags.failed())
    return std::nullopt;
  reduceDebugInfo(M, Opts.LineInfo);

  ImageWriter Image;
  Image.addNames(PartKind::Covers, {ModuleId.str()});
  if (any_of(M, isImport) || any_of(M, isExport))
    Image.addBitcode(PartKind::Bitcode, M);
  Expected<std::string> Bytes =
      compile(M, *Target, Architecture, std::move(Image), Opts);
  if (Bytes)
    return std::move(*Bytes);
  Diags.error({M.getSourceFileName(), 1, 1}, toString(Bytes.takeError()));
  return std::nullopt;
}

void readImageOptions(ArrayRef<StringRef> Entries, Options &Opts) {
  for (StringRef Entry : Entries) {
    Opts.LineInfo |= Entry == LineInfoOption;
    if (Entry.starts_with(DisabledOption))
      Opts.Disabled.push_back(Entry.substr(DisabledOption.size()).str());
    if (unsigned Capability = 0; Entry.consume_front(CapabilityOption) &&
                                 to_integer(Entry, Capability, 10) &&
                                 !is_contained(Opts.Capabilities, Capability))
      Opts.Capabilities.push_back(Capability);
  }
}

Expected<std::string> buildJointImage(Module &Joint,
                                      ArrayRef<std::string> Covers,
                                      unsigned Architecture,
                                      const Options &Opts) {
  // A routine in a shared library may call back into this image. Otherwise the
  // images of the objects serve whoever needs these routines.
  if (none_of(Joint, isImport))
    for (Function &F : Joint)
      if (isExport(F))
        F.setLinkage(GlobalValue::InternalLinkage);
  inlineSingleCalls(Joint);

  ImageWriter Image;
  Image.addNames(PartKind::Covers, Covers);
  return compile(Joint, *createTargetMachine(Architecture), Architecture,
                 std::move(Image), Opts);
}

} // namespace gangway
