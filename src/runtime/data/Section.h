#ifndef GANGWAY_RUNTIME_DATA_SECTION_H
#define GANGWAY_RUNTIME_DATA_SECTION_H

#include "abi/Abi.h"
#include "runtime/devices/Device.h"

#include <functional>

namespace gangway::runtime {

/// The range that encloses an item's section. For `T **`, that of its pointers.
Range enclose(const abi::Item &I);

/// The range that encloses the array of a Fortran descriptor.
Range encloseDescribed(const void *Descriptor);

/// Covers a direct section with as few boxes as it can, each with its start.
void forEachBox(const abi::Item &I,
                const std::function<void(Address, const Box &)> &Visit);

/// Makes an item of each row that the pointers of a `T **` section lead to.
void forEachRow(const abi::Item &I,
                const std::function<void(abi::Item &)> &Visit);

inline Address baseOf(const abi::Item &I) { return toAddress(I.Base); }

inline bool allocates(const abi::Item &I) {
  return I.What <= abi::Action::Create;
}

/// The pointers of a `T **` section go in, for the sake of null rows, and
/// never come out.
inline bool copiesIn(const abi::Item &I) {
  return I.What == abi::Action::Copy || I.What == abi::Action::CopyIn ||
         (I.IndirectDims && allocates(I));
}

inline bool copiesOut(const abi::Item &I) {
  return (I.What == abi::Action::Copy || I.What == abi::Action::CopyOut) &&
         !I.IndirectDims;
}

} // namespace gangway::runtime

#endif
