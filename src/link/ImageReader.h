/// Finds the images of `abi/Image.h` in a linked file.
#ifndef GANGWAY_LINK_IMAGEREADER_H
#define GANGWAY_LINK_IMAGEREADER_H

#include "abi/Image.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace gangway {

/// Points into the bytes that it was read from.
struct Image {
  llvm::StringRef Bitcode;
  /// The compute capability that the PTX is for.
  unsigned Architecture = 0;
  llvm::SmallVector<llvm::StringRef, 0> Covers, Exports, Imports, Options;
};

/// Returns no images for a file that is not 64-bit ELF, and an error for an
/// image that is damaged.
llvm::Expected<std::vector<Image>> readImages(llvm::StringRef File);

llvm::Error damagedImage(const llvm::Twine &How);

/// The images that import a routine that another one exports, and those others.
std::vector<Image> selectImagesToJoin(const std::vector<Image> &Images);

} // namespace gangway

#endif
