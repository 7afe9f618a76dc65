#ifndef GANGWAY_RUNTIME_OVERLAP_SLICEDKERNELS_H
#define GANGWAY_RUNTIME_OVERLAP_SLICEDKERNELS_H

#include "runtime/overlap/HeldUploads.h"

namespace gangway::runtime {

/// Runs a kernel in slices when large arrays are copied for it. While one slice
/// is computed, the input of the next arrives and the output of the last
/// leaves.
class SlicedKernels {
public:
  SlicedKernels(Device &Dev, HeldUploads &Uploads)
      : Dev(Dev), Uploads(Uploads) {}

  /// Launches the kernel, and gives whether that was in slices.
  bool launch(const LaunchRequest &Request, Lock *Held);
  /// False if it leaves the copy to the caller.
  bool download(const Region &R, Mapping &M, const Cargo &Load);

private:
  /// A large array that the last kernel writes.
  struct Output {
    /// Not valid after the launch.
    Mapping *Target;
    Range Written;
    /// For each slice: the device address below which all is then written.
    std::vector<Address> Ready;
  };

  void findOutputs(const LaunchRequest &Request);
  uint64_t slicesForDownloads(const LaunchRequest &Request);
  uint32_t countSlices(const LaunchRequest &Request);
  void launchSlices(const LaunchRequest &Request, uint32_t Slices);

  Device &Dev;
  HeldUploads &Uploads;
  const abi::Kernel *Last = nullptr;
  /// The outputs hold while the synchronous queue has this many operations.
  uint64_t Position = 0;
  std::vector<Output> Outputs;
};

} // namespace gangway::runtime

#endif
