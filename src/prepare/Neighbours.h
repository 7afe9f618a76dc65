/// Finds the compute constructs that might run as one kernel.
#ifndef GANGWAY_PREPARE_NEIGHBOURS_H
#define GANGWAY_PREPARE_NEIGHBOURS_H

#include "prepare/HostLiveness.h"
#include "region/MarkerCalls.h"

namespace gangway {

struct ComputeConstruct {
  Marker M;
  llvm::CallBase *Body;
  std::vector<Liveness> Live;
};

/// Whether they follow each other on one queue, each shares an array with one
/// before it, and the host's code between them may run first, and then again.
/// What that code reads is left to a test at launch.
bool areNeighbours(llvm::ArrayRef<ComputeConstruct> Run);

} // namespace gangway

#endif
