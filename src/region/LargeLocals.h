/// Lets the host's large local arrays work with the usual stack of 8 MiB.
///
/// A large local leaves a small record on the stack in its place, and the
/// function keeps a list of those records. So whatever gives the stack back, a
/// `stackrestore`, a return or an exception, can free the blocks whose records
/// go with it.
///
///   p = alloca(bytes)   =>   p = alloca(large ? sizeof(record) : bytes)
///                            if (large) {
///                              *p = {list, malloc(bytes)}
///                              list = p; p = p->block
///                            }
///   stackrestore(top)   =>   for (; list && list < top; list = list->next)
///                              free(list->block)
///                            stackrestore(top)
#ifndef GANGWAY_REGION_LARGELOCALS_H
#define GANGWAY_REGION_LARGELOCALS_H

#include "llvm/IR/IRBuilder.h"

namespace gangway {

struct LocalsPolicy {
  /// In bytes. A local of run-time size is tested each time that it is made.
  uint64_t LargestOnStack;
  bool HasExceptions;
  /// Emits what ends the program with a message.
  void (*Stop)(llvm::IRBuilderBase &, const llvm::Twine &);
};

void moveLargeLocalsToHeap(llvm::Function &F, const LocalsPolicy &Policy);

} // namespace gangway

#endif
