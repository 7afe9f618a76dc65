#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_EXTENT_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_EXTENT_H

#include "frontend/flang/hlfir/Builder.h"

namespace gangway::fortran {

/// The code between the two markers of a construct. It is valid only until the
/// function's blocks change.
class Extent {
public:
  /// `End` is null if the construct never reaches it.
  Extent(Operation *Begin, Operation *End);

  [[nodiscard]] bool contains(Operation *Op) const;
  void walk(llvm::function_ref<void(Operation *)> Visit) const;
  /// Replaces the uses of `Old` that lie inside the construct.
  void replace(Value Old, Value New) const;

  Operation *Begin;
  Operation *End;
  /// The blocks inside the construct, except the one that holds `Begin`.
  llvm::SetVector<mlir::Block *> Blocks;
  /// The branches that leave, each with its successor's number.
  llvm::SmallVector<std::pair<Operation *, unsigned>> Exits;
  llvm::SmallVector<Operation *> Returns;
  /// A branch from outside into the construct, if there is one.
  Operation *Entry = nullptr;
};

} // namespace gangway::fortran

#endif
