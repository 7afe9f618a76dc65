#ifndef GANGWAY_RUNTIME_OVERLAP_COPYSWAPS_H
#define GANGWAY_RUNTIME_OVERLAP_COPYSWAPS_H

#include "runtime/Region.h"

#include <list>

namespace gangway::runtime {

/// Swaps the storage of two mappings in place of a kernel that copies a box
/// from one to the other, where the next use of the source overwrites that box.
///
/// While two are swapped, the target is whole. The source's storage has the
/// target's bytes around the box, whose own are kept aside, and after each swap
/// its box is stale. Any other use of the source, or write to the target, first
/// makes the source whole again.
class CopySwaps {
public:
  CopySwaps(Device &Dev, PresentTable &Table) : Dev(Dev), Table(Table) {}

  /// Comes before each launch. True if a swap has done the kernel's work.
  bool replaces(const LaunchRequest &Request);

  // These come before any other use of a mapping's storage, in that queue.
  void beforeRead(Mapping &M, const Queue *User);
  void beforeWrite(Mapping &M, const Queue *User);
  void beforeDelete(Mapping &M, const Queue *User);
  /// Its device address is about to be kept somewhere.
  void fix(Mapping &M, const Queue *User);

private:
  struct Pair {
    Mapping *Target;
    Mapping *Source;
    Queue *Work;
    /// Where the box starts in both.
    uint64_t Offset;
    Box Shape;
    /// How often the source's box was overwritten between two copies.
    unsigned Rounds = 0;
    bool IsRefilled = false;
    bool IsSwapped = false;
    Address Aside = 0;
  };

  Pair &pairOf(const Mapping &M);
  void follow(const Region &R, const abi::Effects &Known);
  static bool refills(const Region &R, const abi::Effects &Known,
                      const Pair &P);
  Pair *noteCopy(const Region &R, const abi::Effects &Known);
  bool maySwap(const Pair &P);
  bool start(Pair &P);
  void end(Pair &P, const Queue *User, bool KeepsSource = true);

  Device &Dev;
  PresentTable &Table;
  std::list<Pair> Pairs;
};

} // namespace gangway::runtime

#endif
