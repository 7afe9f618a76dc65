/// The format of the GPU code that an object carries.
///
/// An image is a header, a table of parts, and their bytes. The linker joins
/// the images of all objects in one section, each aligned to `ImageAlignment`.
#ifndef GANGWAY_ABI_IMAGE_H
#define GANGWAY_ABI_IMAGE_H

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gangway::abi {

constexpr char ImageSection[] = ".gangway.images";
constexpr char ImageMagic[8] = "GANGWAY";
constexpr uint32_t ImageAlignment = 16;

struct ImageHeader {
  char Magic[8];
  /// The `checksumOf` the image.
  uint64_t Checksum;
  /// Of the whole image; a multiple of `ImageAlignment`.
  uint64_t Bytes;
  uint64_t NumParts;
};

/// In a list of names, each ends in a NUL.
enum class PartKind : uint32_t {
  /// Ends in a NUL.
  Ptx,
  Cubin,
  /// For the driver to inline routines across files.
  Bitcode,
  /// The `Module::Id`s whose kernels and slots the image holds. The runtime
  /// prefers the image that covers the most.
  Covers,
  /// The routines that the PTX defines for other images.
  Exports,
  /// The routines that the PTX needs from other images.
  Imports,
  /// The code generation options, for the driver to repeat when it links.
  Options,
  /// The kernels that may use the pool of `LocalPool.h`.
  PoolUsers,
  /// The bitcode that kernels are specialised from. See `Specialization.h`.
  Specializable,
  /// One for each kernel that can be specialised: a `KernelFacts`.
  Facts,
  /// The paths that the helper and `ptxas` had when the image was compiled.
  Tools,
  /// In a specialised kernel's image: its job, as `printFacts` gives it.
  Assumed,
  /// In a specialised kernel's image: the kernel, if it needs its launch's
  /// `GpuScratchPerGang`.
  ScratchUsers,
  /// In the image of a trace's fused kernels: a vector of `Rule`s.
  Rules,
};

struct ImagePart {
  PartKind Kind;
  /// The compute capability of PTX or a cubin, such as 90.
  uint32_t Architecture;
  /// From the start of the image; a multiple of `ImageAlignment`.
  uint64_t Offset;
  uint64_t Bytes;
};

/// Covers all that follows `ImageHeader::Checksum`. A change to any one word
/// shows.
inline uint64_t checksumOf(std::string_view Image) {
  std::string_view Bytes = Image.substr(offsetof(ImageHeader, Bytes));
  uint64_t Sum = 0;
  for (uint64_t Word = 0; Bytes.size() >= sizeof Word;
       Bytes.remove_prefix(sizeof Word)) {
    Bytes.copy(reinterpret_cast<char *>(&Word), sizeof Word);
    Sum = (std::rotl(Sum, 29) ^ Word) * 0x9e3779b97f4a7c15;
  }
  return Sum;
}

/// `Image` need not be aligned, and must reach that far.
inline ImagePart partOf(std::string_view Image, uint32_t Index) {
  ImagePart Part{};
  Image.copy(reinterpret_cast<char *>(&Part), sizeof Part,
             sizeof(ImageHeader) + (Index * sizeof Part));
  return Part;
}

/// Says how the image, of `Header.Bytes` at `Start`, is damaged, or is null.
inline const char *findDamage(const ImageHeader &Header, const char *Start) {
  if (Header.Bytes < sizeof Header ||
      Header.NumParts > (Header.Bytes - sizeof Header) / sizeof(ImagePart))
    return "an image has a wrong size";
  const std::string_view Image(Start, Header.Bytes);
  for (uint32_t Index = 0; Index < Header.NumParts; ++Index) {
    const ImagePart Part = partOf(Image, Index);
    if (Part.Offset > Image.size() || Part.Bytes > Image.size() - Part.Offset)
      return "a part lies outside its image";
  }
  return checksumOf(Image) == Header.Checksum ? nullptr
                                              : "its checksum is wrong";
}

} // namespace gangway::abi

#endif
