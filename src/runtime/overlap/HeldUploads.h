#ifndef GANGWAY_RUNTIME_OVERLAP_HELDUPLOADS_H
#define GANGWAY_RUNTIME_OVERLAP_HELDUPLOADS_H

#include "runtime/events/Events.h"

namespace gangway::runtime {

/// The least that one slice of a copy should move.
uint64_t leastSliceOf(const Device &Dev, const Mapping &M);

/// Holds a compute construct's large uploads back until its kernel is known, so
/// that each slice of the kernel waits only for the bytes that it uses.
///
/// The device's copies are unset meanwhile, and its lock may be free. So all
/// that could reach them calls `send` first.
class HeldUploads {
public:
  explicit HeldUploads(Device &Dev) : Dev(Dev) {}

  bool mayHold(const Region &R, const Mapping &M, Range Host) const;
  void hold(const Region &R, Mapping &M, const Cargo &Load);

  /// Puts all that is held in its region's queue. Unless that region is `For`,
  /// it also waits for them.
  void send(const Region *For) {
    if (!Held.empty())
      sendAll(For);
  }
  void sendIfInside(const Region &For, Range OnDevice);
  void sendIfNotOf(const Region &R) {
    if (Owner != &R)
      send(&R);
  }

  /// How many slices the uploads that this kernel reads in order are worth.
  uint64_t slicesFor(const LaunchRequest &Request) const;
  /// Sends what its first `Gangs` gangs use, and makes its queue wait for that.
  void sendFor(const LaunchRequest &Request, uint64_t Gangs);
  /// The region is ending.
  void finish(const Region &R);

private:
  struct Upload {
    Mapping *Target;
    /// What is left of it.
    Cargo Rest;
  };

  void sendAll(const Region *For);
  void sendPiece(Cargo &Rest, uint64_t Bytes, Queue &In);

  Device &Dev;
  const Region *Owner = nullptr;
  std::vector<Upload> Held;
  /// The side queue, while it has slices that the host has not waited for.
  Queue *Busy = nullptr;
};

} // namespace gangway::runtime

#endif
