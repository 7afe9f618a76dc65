#ifndef GANGWAY_RUNTIME_OVERLAP_COPYSWAPS_H
#define GANGWAY_RUNTIME_OVERLAP_COPYSWAPS_H

#include "runtime/Region.h"

#include <list>

namespace gangway::runtime {

/// Replaces a kernel that only copies one array to another by a swap of their
/// device storage, as after a sweep of Jacobi iteration. The kernel must copy a
/// box, such as the interior, which the next use of the source overwrites.
///
/// While two arrays are swapped, the target has all its right values. The
/// source does not: its box is stale after each swap, and around the box it has
/// the target's bytes, while its own are kept aside. Any other use of the
/// source, or write to the target, first restores the source.
class CopySwaps {
public:
  CopySwaps(Device &Dev, PresentTable &Table) : Dev(Dev), Table(Table) {}

  /// Comes before each launch. True if a swap has done the kernel's work.
  bool replaces(const LaunchRequest &Request);

  // These come before any other use of a mapping's storage, in that queue.
  void beforeRead(Mapping &M, const Queue *User);
  void beforeWrite(Mapping &M, const Queue *User);
  void beforeDelete(Mapping &M, const Queue *User);
  /// Stops the mapping from being swapped, since its device address is about to
  /// be stored somewhere.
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
