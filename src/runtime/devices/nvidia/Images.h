/// Chooses the GPU code to load for a kernel.
#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_IMAGES_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_IMAGES_H

#include "abi/Image.h"
#include "runtime/Modules.h"

#include <string_view>

namespace gangway::runtime {

// These take an `abi::ImageHeader`, or null.
std::vector<std::string_view> partsOf(const void *Image, abi::PartKind Kind);
std::vector<std::string_view> namesOf(const void *Image, abi::PartKind Kind);
bool lists(const void *Image, abi::PartKind Kind, std::string_view Name);

/// The newest part of that kind that a GPU of that compute capability can run,
/// or an empty view.
std::string_view findCode(const void *Image, abi::PartKind Kind,
                          uint32_t Capability);

/// The fat binaries of the objects from `nvcc -rdc=true` that were linked with
/// this copy of the runtime.
std::vector<std::string_view> cudaCode();

/// What is loaded as one.
struct ImageSet {
  /// The modules whose images are linked. The first holds the kernel.
  std::vector<const abi::Module *> Images;
  /// The modules whose kernels and slots those hold.
  std::vector<const abi::Module *> Covered;
  /// The routines that they import and no image exports, to be found in
  /// `cudaCode`.
  std::vector<std::string_view> CudaRoutines;
};

/// The image that covers the most among those that cover the kernel, and those
/// that it imports from. A missing routine is an error.
ImageSet chooseImages(const abi::Kernel &K);

/// The modules whose images kernels would use, and that need no other.
std::vector<const abi::Module *> selfContainedImages();

} // namespace gangway::runtime

#endif
