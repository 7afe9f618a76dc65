#ifndef GANGWAY_RUNTIME_DATA_CAPTURES_H
#define GANGWAY_RUNTIME_DATA_CAPTURES_H

#include "runtime/Region.h"

#include <atomic>
#include <mutex>

namespace gangway::runtime {

/// The copies that the `capture` modifier makes on a device that shares the
/// host's memory. Each lasts as long as the constructs that capture it.
class Captures {
public:
  explicit Captures(Device &Dev) : Dev(Dev) {}

  /// Returns false, and does nothing, unless the item makes or uses such a
  /// copy.
  bool apply(const Region &R, abi::Item &I);
  void leave(const Region &R);

  /// These translate between the host's data and its copy. An address that has
  /// no copy is returned as it is.
  Address toCopy(Address Host);
  Address toHost(Address InCopy);

private:
  struct Hold {
    const Region *By;
    Mapping *Target;
    Range Section;
    bool CopiesOut;
    bool AlwaysCopiesOut;
    Boxes Parts;
  };

  bool applyToSection(const Region &R, abi::Item &I);
  Mapping &create(const Region &R, const abi::Item &I, Range Section);
  void hold(const Region &R, const abi::Item &I, Mapping &M, Range Section);

  Device &Dev;
  /// Lets programs that capture nothing skip the lock.
  std::atomic<bool> IsUsed = false;
  std::mutex Mutex;
  PresentTable Table;
  std::vector<Hold> Holds;
};

} // namespace gangway::runtime

#endif
