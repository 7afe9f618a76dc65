#include "codegen/nvptx/ImageWriter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;

namespace gangway::nvptx {

void ImageWriter::add(abi::PartKind Kind, std::string Bytes,
                      unsigned Architecture) {
  Parts.push_back({Kind, Architecture, std::move(Bytes)});
}

void ImageWriter::addNames(abi::PartKind Kind, ArrayRef<std::string> Names) {
  if (!Names.empty())
    add(Kind, join(Names, StringRef("\0", 1)) + '\0');
}

std::string ImageWriter::finish() const {
  uint64_t Sum = 0;
  const Part Checksum = {abi::PartKind::Checksum, 0,
                         std::string(sizeof Sum, '\0')};
  const size_t Count = Parts.size() + 1;
  std::string Image;
  const auto PadTo = [&](size_t Bytes) {
    Image.resize(alignTo(Bytes, abi::ImageAlignment));
  };
  size_t Entry = sizeof(abi::ImageHeader);
  PadTo(Entry + Count * sizeof(abi::ImagePart));
  for (const Part &P : concat<const Part>(Parts, ArrayRef(Checksum))) {
    const abi::ImagePart Place = {P.Kind, P.Architecture, Image.size(),
                                  P.Bytes.size()};
    std::memcpy(&Image[Entry], &Place, sizeof(Place));
    Entry += sizeof(Place);
    Image += P.Bytes;
    PadTo(Image.size());
  }

  abi::ImageHeader Header = {
      {}, abi::ImageVersion, static_cast<uint32_t>(Count), Image.size()};
  std::memcpy(Header.Magic, abi::ImageMagic, sizeof(Header.Magic));
  std::memcpy(Image.data(), &Header, sizeof(Header));
  const size_t Summed = Image.size() - abi::ImageAlignment;
  Sum = abi::checksumOf({Image.data(), Summed});
  std::memcpy(&Image[Summed], &Sum, sizeof Sum);
  return Image;
}

} // namespace gangway::nvptx
