#ifndef GANGWAY_RUNTIME_SPECIALIZE_HELPER_H
#define GANGWAY_RUNTIME_SPECIALIZE_HELPER_H

#include "runtime/specialize/KernelCache.h"

namespace gangway::runtime {

struct HelperJob {
  /// The image that holds the kernel, or those of the trace.
  std::vector<const void *> Images;
  /// Empty for a trace.
  const char *Kernel;
  KernelCache::Entry Result;
  /// The bytes of an `abi::Trace`, or none.
  std::string Trace = {};
};

/// One run of `gangway-specialize`, which goes on if the program ends first.
class Helper {
public:
  /// Returns the path of the helper beside the program, or else of the one that
  /// the image was built with. It is empty if there is neither.
  static std::string find(const void *Image);

  Helper(const std::string &Path, const KernelCache &Cache, uint32_t Capability,
         std::vector<HelperJob> Jobs);
  Helper(const Helper &) = delete;
  Helper &operator=(const Helper &) = delete;
  ~Helper();

  /// A helper that could not be started counts as ended.
  [[nodiscard]] bool hasEnded(bool Waits) const;

  const std::vector<HelperJob> Jobs;

private:
  /// Reads the helper's standard output.
  int Pipe = -1;
};

} // namespace gangway::runtime

#endif
