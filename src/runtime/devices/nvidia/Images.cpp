#include "runtime/devices/nvidia/Images.h"

#include "abi/Fatbin.h"
#include "runtime/Errors.h"
#include "runtime/Process.h"

// The linker defines these around the section, if there is one.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak,
             gnu::visibility("hidden")]] const char __start___nv_relfatbin[],
    __stop___nv_relfatbin[];
// NOLINTEND(readability-identifier-naming)

namespace gangway::runtime {
namespace {

using abi::PartKind;
using ModuleList = std::vector<const abi::Module *>;

std::span<const abi::ImagePart> tableOf(const void *Image) {
  if (!Image)
    return {};
  const auto *Header = static_cast<const abi::ImageHeader *>(Image);
  return {reinterpret_cast<const abi::ImagePart *>(Header + 1),
          Header->NumParts};
}

std::string_view bytesOf(const void *Image, const abi::ImagePart &Part) {
  return {static_cast<const char *>(Image) + Part.Offset, Part.Bytes};
}

/// Two libraries may hold the same source file, each with its own globals.
ModuleList neighboursOf(const abi::Module &M, ModuleList All) {
  const Range Object = loadedObjectAt(toAddress(&M));
  if (!Object.empty())
    std::erase_if(All, [&](const abi::Module *Other) {
      return !Object.contains(toAddress(Other));
    });
  return All;
}

const abi::Module *widestCover(const abi::Module &M, const ModuleList &All) {
  const abi::Module *Best = &M;
  size_t Most = namesOf(M.Image, PartKind::Covers).size();
  for (const abi::Module *Other : neighboursOf(M, All)) {
    const std::vector<std::string_view> Ids =
        namesOf(Other->Image, PartKind::Covers);
    if (Ids.size() > Most && std::ranges::count(Ids, M.Id) != 0) {
      Best = Other;
      Most = Ids.size();
    }
  }
  return Best;
}

const abi::Module *findExporter(const ModuleList &Among,
                                std::string_view Routine) {
  const auto Found = std::ranges::find_if(Among, [&](const abi::Module *M) {
    return lists(M->Image, PartKind::Exports, Routine);
  });
  return Found == Among.end() ? nullptr : *Found;
}

} // namespace

std::vector<std::string_view> partsOf(const void *Image, PartKind Kind) {
  std::vector<std::string_view> Parts;
  for (const abi::ImagePart &Part : tableOf(Image))
    if (Part.Kind == Kind)
      Parts.push_back(bytesOf(Image, Part));
  return Parts;
}

std::vector<std::string_view> namesOf(const void *Image, PartKind Kind) {
  std::vector<std::string_view> Names;
  for (std::string_view Left : partsOf(Image, Kind))
    while (!Left.empty()) {
      const std::string_view Name =
          Names.emplace_back(Left.substr(0, Left.find('\0')));
      Left.remove_prefix(std::min(Left.size(), Name.size() + 1));
    }
  return Names;
}

bool lists(const void *Image, PartKind Kind, std::string_view Name) {
  return std::ranges::count(namesOf(Image, Kind), Name) != 0;
}

std::string_view findCode(const void *Image, PartKind Kind,
                          uint32_t Capability) {
  const abi::ImagePart *Best = nullptr;
  for (const abi::ImagePart &Part : tableOf(Image)) {
    // A cubin runs only within its major version.
    const bool Runs =
        Part.Kind == Kind && Part.Architecture <= Capability &&
        (Kind == PartKind::Ptx || Part.Architecture / 10 == Capability / 10);
    if (Runs && (!Best || Part.Architecture > Best->Architecture))
      Best = &Part;
  }
  return Best ? bytesOf(Image, *Best) : std::string_view();
}

std::vector<std::string_view> cudaCode() {
  return abi::splitFatbins({__start___nv_relfatbin, __stop___nv_relfatbin});
}

std::vector<const abi::Module *> selfContainedImages() {
  const ModuleList All = allModules();
  ModuleList Found;
  for (const abi::Module *M : All)
    if (M->Image && namesOf(M->Image, PartKind::Imports).empty() &&
        widestCover(*M, All) == M)
      Found.push_back(M);
  return Found;
}

ImageSet chooseImages(const abi::Kernel &K) {
  const ModuleList All = allModules();
  ImageSet Set;
  Set.Images.push_back(widestCover(*K.Owner, All));
  if (!Set.Images[0]->Image)
    fail(&K.Where,
         "this region has no GPU code; compile it with -acc or "
         "-acc=gpu, or set ACC_DEVICE_TYPE=multicore",
         acc_error_wrong_device_type);

  for (size_t Index = 0; Index < Set.Images.size(); ++Index) {
    const abi::Module &Image = *Set.Images[Index];
    const ModuleList Neighbours = neighboursOf(Image, All);
    const std::vector<std::string_view> Ids =
        namesOf(Image.Image, PartKind::Covers);
    for (const abi::Module *M : Neighbours)
      if (M == &Image || std::ranges::count(Ids, M->Id) != 0)
        Set.Covered.push_back(M);

    for (const std::string_view Routine :
         namesOf(Image.Image, PartKind::Imports)) {
      if (findExporter(Set.Images, Routine))
        continue;
      const abi::Module *Exporter = findExporter(Neighbours, Routine);
      if (!Exporter)
        Exporter = findExporter(All, Routine);
      if (!Exporter && Routine.ends_with(abi::SeqRoutineSuffix) &&
          !cudaCode().empty()) {
        Set.CudaRoutines.push_back(Routine);
        continue;
      }
      if (!Exporter)
        fail(&K.Where,
             "no file of this program has GPU code for the routine '" +
                 std::string(Routine) +
                 "'; put 'acc routine' on its definition, and compile that "
                 "with -acc");
      const abi::Module *Widest = widestCover(*Exporter, All);
      Set.Images.push_back(
          lists(Widest->Image, PartKind::Exports, Routine) ? Widest : Exporter);
    }
  }
  return Set;
}

} // namespace gangway::runtime
