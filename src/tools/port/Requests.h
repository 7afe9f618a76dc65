/// MPI's persistent requests, which keep a buffer's address from one call to
/// later ones that do not name the buffer.
#ifndef GANGWAY_TOOLS_PORT_REQUESTS_H
#define GANGWAY_TOOLS_PORT_REQUESTS_H

#include "tools/port/Effects.h"

namespace gangway::port {

/// Whether it gives a buffer to a call such as `MPI_Send_init`.
bool makesRequest(const Use &U);

/// If a request holds the array, grows a range of the block's statements over
/// the later ones that start or await requests. False if one is still made or
/// started outside the range, where the device's address would mean nothing.
bool widenForRequests(const Effects &E, const Path &Array, const Node &Block,
                      llvm::ArrayRef<Node> &Span);

} // namespace gangway::port

#endif
