#ifndef GANGWAY_RUNTIME_OVERLAP_SLICEDKERNELS_H
#define GANGWAY_RUNTIME_OVERLAP_SLICEDKERNELS_H

#include "runtime/Region.h"

namespace gangway::runtime {

/// Runs a kernel in slices when its output is about to be downloaded, so that
/// the bytes of each slice leave while the next is computed.
class SlicedKernels {
public:
  explicit SlicedKernels(Device &Dev) : Dev(Dev) {}

  /// Launches the kernel, and gives whether that was in slices.
  bool launch(const LaunchRequest &Request, Lock *Held);
  /// False if it leaves the copy to the caller.
  bool download(const Region &R, Mapping &M, Range Host);

private:
  /// A large array that the last kernel writes.
  struct Output {
    /// Not valid after the launch.
    Mapping *Target;
    Range Written;
    /// For each slice: the device address below which all is then written.
    std::vector<Address> Ready;
  };

  bool findOutputs(const LaunchRequest &Request);
  uint32_t countSlices(const LaunchRequest &Request);
  void launchSlices(const LaunchRequest &Request, uint32_t Slices);

  Device &Dev;
  const abi::Kernel *Last = nullptr;
  /// The outputs hold while the synchronous queue has this many operations.
  uint64_t Position = 0;
  std::vector<Output> Outputs;
};

} // namespace gangway::runtime

#endif
