/// Works out which bytes of each input a region touches.
///
/// Proves: a valid hull holds every access. An exact one is reached at both
/// ends, and an overwritten one has each of its bytes stored.
/// Assumes: where only data decides whether any access happens, as in
/// `if (mask[i]) a[i] = 0`, all of them may. The runtime leaves out the part of
/// such a range that is not in the process's memory.
#ifndef GANGWAY_ANALYSIS_EXTENTS_H
#define GANGWAY_ANALYSIS_EXTENTS_H

#include "analysis/Facts.h"

namespace gangway {

/// Offsets in bytes, as host values. Empty if `Begin` is not below `End`.
struct HostRange {
  llvm::Value *Begin = nullptr;
  llvm::Value *End = nullptr;
  /// False at run time, or null, if the range is not known.
  llvm::Value *Valid = nullptr;
};

struct Extent {
  bool Read = false;
  bool Written = false;
  /// Every byte of `Exact` is written, and none is read.
  bool Overwritten = false;
  /// Holds every access.
  HostRange Hull;
  /// Whether `Hull` is safe to copy: no guard may keep the region from its
  /// ends.
  llvm::Value *Exact = nullptr;
  /// The section, such as `[:n]`, for reports. Empty if it is not known.
  std::string Section;
  /// The first access, for messages.
  Location Where;

  [[nodiscard]] bool isUsed() const { return Read || Written; }
};

/// One for each input. Emits at `Host` the code that computes the ranges.
std::vector<Extent> inferExtents(Facts &F, llvm::IRBuilderBase &Host);

} // namespace gangway

#endif
