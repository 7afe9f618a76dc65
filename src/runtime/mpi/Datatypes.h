#ifndef GANGWAY_RUNTIME_MPI_DATATYPES_H
#define GANGWAY_RUNTIME_MPI_DATATYPES_H

#include "abi/Abi.h"
#include "runtime/mpi/Layout.h"
#include "runtime/mpi/Library.h"

namespace gangway::runtime::mpi {

/// The distance between consecutive elements.
uint64_t extentOf(Handle Type);

/// The offset of an element's lowest byte.
uint64_t firstByteOf(Handle Type);

/// Returns the layout of one element, which it finds by asking MPI how the type
/// was made.
Layout layoutOf(Handle Type, const abi::Site &Where);

} // namespace gangway::runtime::mpi

#endif
