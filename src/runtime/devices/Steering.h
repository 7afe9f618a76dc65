#ifndef GANGWAY_RUNTIME_DEVICES_STEERING_H
#define GANGWAY_RUNTIME_DEVICES_STEERING_H

#include "runtime/devices/Device.h"

namespace gangway::runtime {

/// Tells a kernel which gang each block runs, and cuts `Grid` down to the
/// request's slice. Gives its `Steering`.
///
/// A large kernel starts at the end where the queue's last one stopped, since
/// that data is still in the cache.
abi::Steering *steer(const Device &Dev, Queue &Q, const LaunchRequest &Request,
                     Extent &Grid);

/// For `abi::Steering::LetsNextStart`. Every block pays for the signal, and
/// only a short kernel gains from it.
inline bool letsNextStart(const Extent &Grid) {
  constexpr uint64_t MostBlocks = 4096;
  return volume(Grid) <= MostBlocks;
}

} // namespace gangway::runtime

#endif
