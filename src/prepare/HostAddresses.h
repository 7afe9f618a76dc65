/// Follows a region's pointers back to what they are on the host.
#ifndef GANGWAY_PREPARE_HOSTADDRESSES_H
#define GANGWAY_PREPARE_HOSTADDRESSES_H

#include "abi/Abi.h"
#include "region/Region.h"

namespace gangway {

/// Compares and subtracts pointers into different inputs by their host
/// addresses. The end of a `std::vector` is in no mapping, so it has no address
/// on the device. Also marks the host's reads of pointers that may be null.
void comparePointersOnHost(Region &R, llvm::Function &Code);

/// Makes each `placeholder::Result` of a pointer give a host address, if it
/// can. The runtime translates the others.
void returnPointersToHost(Region &R, llvm::Function &Code);
/// Whether a `placeholder::Result` is of a pointer, whatever its type is now.
bool givesPointer(const llvm::CallBase &Result);
/// An attribute of a `placeholder::Result` of a Fortran pointer's bound. Like
/// the pointer, it goes to the host's variable even if that is mapped.
constexpr llvm::StringLiteral BoundAttribute = "gangway-bound";

/// What the runtime is told of a `placeholder::HostRead` of a pointer.
void setPointerRead(llvm::CallBase &Read, abi::PointerRead How);
abi::PointerRead pointerReadOf(const llvm::CallBase &Read);

} // namespace gangway

#endif
