/// Turns loads that never change into inputs, which the host reads: `s->a`,
/// `this->n`, a descriptor's bounds.
///
/// Such a pointer is looked up like any other, so it need not be attached, and
/// such a bound lets the host size the grid.
///
/// Proves: nothing in the region changes what is hoisted, by any name, or else
/// lists it for the launch to test. The host reads no address that the region
/// might have skipped without first asking whether it can.
/// Assumes: what `mayChange` does; and that a routine of another file, if a
/// parallel loop calls it, changes no pointer that other iterations use.
#ifndef GANGWAY_PREPARE_HOISTLOADS_H
#define GANGWAY_PREPARE_HOISTLOADS_H

#include "region/Region.h"

namespace gangway {

/// `ptr (ptr address, i64 bytes)`, in host code: the address if the host can
/// read those bytes, and otherwise null.
constexpr llvm::StringLiteral IfReadablePlaceholder = "gw.if_readable";
llvm::Value *emitIfReadable(llvm::IRBuilderBase &Host, llvm::Value *Address,
                            llvm::Value *Bytes);

/// Bytes of an input that the host reads for the region, which holds only if
/// the region does not write them through another input.
struct HoistedRead {
  unsigned Input;
  llvm::Value *Address;
  uint64_t Bytes;
};

/// Hoists only what is certain.
void hoistInvariantLoads(Region &R, llvm::Function &Code);

/// Gives a copy of the code, from which the rest is hoisted as far as it can
/// be. With `Unproven`, that takes in what another input might overlap, and
/// lists it there.
///
/// A pointer that may still change is loaded by the kernel, which takes the
/// input in its place for as long as it finds the host's value:
///
///   p = s->a   =>   p = s->a; if (p == a_on_host) p = a_on_device
llvm::Function *copyAndHoistLoads(Region &R, llvm::Function &Prepared,
                                  std::vector<HoistedRead> *Unproven);

/// The address that a `placeholder::HostRead` is of.
llvm::Value *addressOfHostRead(const llvm::CallBase &Read);

} // namespace gangway

#endif
