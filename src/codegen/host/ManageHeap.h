#ifndef GANGWAY_CODEGEN_HOST_MANAGEHEAP_H
#define GANGWAY_CODEGEN_HOST_MANAGEHEAP_H

#include "abi/ManagedHeap.h"

namespace llvm {
class Module;
} // namespace llvm

namespace gangway {

/// Makes the host's code allocate from one of the runtime's heaps, as
/// `abi/ManagedHeap.h` says. With the pinned one, it also announces its large
/// static arrays.
///
/// Needs: LLVM's optimiser has run, since it knows these functions by name.
/// Leaves: a function that the file itself defines is still called.
void manageHeap(llvm::Module &M, abi::HeapKind Kind);

} // namespace gangway

#endif
