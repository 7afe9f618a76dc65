#include "link/ImageReader.h"

#include "link/ElfSections.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <cstring>

using namespace llvm;

namespace gangway {
namespace {

void addPart(Image &To, const abi::ImagePart &Part, StringRef Bytes) {
  const auto AddNames = [&](SmallVectorImpl<StringRef> &Names) {
    Bytes.split(Names, '\0', -1, /*KeepEmpty=*/false);
  };
  switch (Part.Kind) {
  case abi::PartKind::Ptx:
    To.Architecture = Part.Architecture;
    break;
  case abi::PartKind::Bitcode:
    To.Bitcode = Bytes;
    break;
  case abi::PartKind::Covers:
    AddNames(To.Covers);
    break;
  case abi::PartKind::Exports:
    AddNames(To.Exports);
    break;
  case abi::PartKind::Imports:
    AddNames(To.Imports);
    break;
  case abi::PartKind::Options:
    AddNames(To.Options);
    break;
  default:
    break;
  }
}

/// Reads the image at the start of `Rest`, and drops it from there.
Expected<Image> takeImage(StringRef &Rest) {
  if (Rest.size() < sizeof(abi::ImageHeader) ||
      !Rest.starts_with(StringRef(abi::ImageMagic, sizeof(abi::ImageMagic))))
    return damagedImage("an image has no header");
  abi::ImageHeader Header{};
  std::memcpy(&Header, Rest.data(), sizeof Header);
  if (Header.Bytes > Rest.size())
    return damagedImage("an image has a wrong size");
  if (const char *How = abi::findDamage(Header, Rest.begin()))
    return damagedImage(How);

  const StringRef Bytes = Rest.take_front(Header.Bytes);
  Rest = Rest.drop_front(Header.Bytes);
  Image Result;
  for (uint32_t I = 0; I < Header.NumParts; ++I) {
    const abi::ImagePart Part = abi::partOf(Bytes, I);
    addPart(Result, Part, Bytes.substr(Part.Offset, Part.Bytes));
  }
  return Result;
}

} // namespace

Error damagedImage(const Twine &How) {
  return createStringError("the GPU code of an object is damaged (" + How +
                           "); compile the objects again");
}

Expected<std::vector<Image>> readImages(StringRef File) {
  Expected<StringRef> Section = readSection(File, abi::ImageSection);
  if (!Section)
    return Section.takeError();
  std::vector<Image> Images;
  // Linkers and sanitizers may pad between the images with zeros.
  for (StringRef Rest = Section->ltrim('\0'); !Rest.empty();
       Rest = Rest.ltrim('\0')) {
    Expected<Image> Next = takeImage(Rest);
    if (!Next)
      return Next.takeError();
    Images.push_back(std::move(*Next));
  }
  return Images;
}

std::vector<Image> selectImagesToJoin(const std::vector<Image> &Images) {
  StringMap<size_t> Exporters;
  for (const auto [Index, Each] : enumerate(Images))
    for (const StringRef Name : Each.Exports)
      Exporters.try_emplace(Name, Index);

  std::vector<bool> Concerned(Images.size());
  for (const auto [Index, Each] : enumerate(Images))
    for (const StringRef Name : Each.Imports)
      if (const auto Found = Exporters.find(Name); Found != Exporters.end())
        Concerned[Index] = Concerned[Found->second] = true;

  std::vector<Image> Selected;
  for (const auto [Index, Each] : enumerate(Images))
    if (Concerned[Index])
      Selected.push_back(Each);
  return Selected;
}

} // namespace gangway
