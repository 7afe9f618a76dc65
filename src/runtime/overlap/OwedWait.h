/// The wait that a thread has put off, and the outputs that it has yet to put
/// in their variables.
#ifndef GANGWAY_RUNTIME_OVERLAP_OWEDWAIT_H
#define GANGWAY_RUNTIME_OVERLAP_OWEDWAIT_H

#include "runtime/Context.h"

namespace gangway::runtime {

/// Whether the host can tell only by a clock that the region's work is done.
bool mayOweWait(const Region &R);
/// Leaves the region's wait for `settle`.
void oweWait(const Region &R);

/// Where a launch notes the outputs that the region has sent to variables, so
/// that `deliverOutputs` fetches them. Null if they are needed at once.
PendingOutputs *oweOutputs(Region &R, const abi::Launch &L,
                           const abi::Effects *Known, Lock &Held);

/// Whether this thread may have given the device work outside its synchronous
/// queue, since it last noted that there was none. It settles before any call
/// that could.
bool mayHaveOtherWork();
void noteNoOtherWork();

// The caller of these holds no device's lock.

/// Has `settle` start the launches that the device holds in its `async` queues.
void oweStart(Device &Dev);
void deliverOutputs();
/// Unless `IsLate`, tools count the wait as part of the running directive.
void settle(bool IsLate = true);
/// Settles, unless the owed work is earlier in the same queue.
void settleBefore(const Context &C, int64_t Async);

} // namespace gangway::runtime

#endif
