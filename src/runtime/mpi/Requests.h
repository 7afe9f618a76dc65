/// Keeps the host copies of non-blocking and persistent calls until their
/// requests complete.
#ifndef GANGWAY_RUNTIME_MPI_REQUESTS_H
#define GANGWAY_RUNTIME_MPI_REQUESTS_H

#include "runtime/mpi/StagedCall.h"

namespace gangway::runtime::mpi {

void keepUntilComplete(Handle Request, std::unique_ptr<StagedCall> Staged,
                       bool IsPersistent);

/// Each carries out a call of that pattern, and returns its error code.
int startRequests(Call &C);
int completeRequests(Call &C);
int freeRequest(Call &C);

/// Finishes the requests that the program freed while they were active. It can
/// learn of their end from any later call, so this follows each.
void pollFreedRequests();
/// Frees those that are still active, so that `MPI_Finalize` completes them.
void releaseFreedRequests();

} // namespace gangway::runtime::mpi

#endif
