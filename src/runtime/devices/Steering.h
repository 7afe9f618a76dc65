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

} // namespace gangway::runtime

#endif
