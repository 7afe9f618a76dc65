#ifndef GANGWAY_RUNTIME_DATA_MANAGEDDATA_H
#define GANGWAY_RUNTIME_DATA_MANAGEDDATA_H

#include "runtime/Region.h"

#include <chrono>

namespace gangway::runtime {

/// What directives do for managed memory on one device. It is always present
/// and never copied, but the pages that kernels need are sent ahead of them.
class ManagedData {
public:
  explicit ManagedData(Device &Dev) : Dev(Dev) {}

  /// Call this before a directive's clauses are applied.
  void begin();
  /// Handles an item in managed memory. `Inside` is an address within it, and
  /// `Section` is empty if it is not known.
  void use(Region &R, abi::Item &I, Address Inside, Range Section);
  /// Records that the program has got the device address, and may pass it to a
  /// library.
  void lend(Address Inside);
  void noteUnknownWrites() { HasUnknownWrites = true; }
  /// Whether the host may now read or write those bytes in place, as opposed to
  /// copying them through the device.
  bool prepareHostAccess(Region &R, Address A, bool IsWrite);
  void leave(Region &R);

private:
  using Clock = std::chrono::steady_clock;

  Device &Dev;
  /// Advances when the host has run for long enough to have taken pages back.
  uint64_t Period = 1;
  Clock::time_point LastDirective;
  bool IsInUse = false;
  bool HasLent = false;
  bool HasUnknownWrites = false;
};

} // namespace gangway::runtime

#endif
