/// Where a variable's elements are, and the directives that say so.
#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_LAYOUT_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_LAYOUT_H

#include "frontend/flang/Unit.h"
#include "frontend/flang/hlfir/Builder.h"

namespace gangway::fortran {

struct Layout {
  struct Axis {
    Value LowerBound;
    /// It is null for the last dimension of an assumed-size array.
    Value Extent;
    Value ByteStride;
  };

  /// The first element's address.
  Value Base;
  /// The descriptor of a pointer or allocatable.
  Value Holder;
  Value ElementBytes;
  /// In Fortran's order.
  llvm::SmallVector<Axis> Axes;
  /// The size in bytes. It is null unless the variable is contiguous and its
  /// size is known.
  Value Bytes;
};

Layout describe(Builder &B, hlfir::Entity Variable);

/// The size of an element, if its type says it. Else null.
Value staticElementBytes(Builder &B, hlfir::Entity Variable);
/// The size of a descriptor, without the addendum that a derived type has.
constexpr uint64_t descriptorBytes(unsigned Rank) {
  return 24 * (uint64_t{Rank} + 1);
}

inline uint64_t descriptorBytes(fir::BaseBoxType Box) {
  return descriptorBytes(fir::getBoxRank(Box)) +
         (fir::boxHasAddendum(Box) ? 16 : 0);
}

/// Stops the program at that line unless the condition holds.
void require(Unit &U, Builder &B, const Location &Where, Value Condition,
             const llvm::Twine &Message);

/// A directive whose operands are being computed.
struct Draft : LoweredDirective {
  Draft(DirectiveKind Kind, Location Where, llvm::StringRef Function);

  /// Adds an operand and returns its position. A null value gives `NoOperand`.
  Operand add(Value V);
  Clause &addClause(ClauseKind Kind);
  Item wholeItem(const llvm::Twine &Text, Value Base, Value Bytes,
                 Value Holder = {});
  /// Makes an item for a descriptor's fields other than the address, which
  /// `attach` does not copy.
  Item boundsItem(Builder &B, llvm::StringRef Name, Value Holder,
                  unsigned Rank);
  /// Calls the directive's hook, and gives the handle.
  Value emit(Unit &U, Builder &B);

  llvm::SmallVector<Value> Operands;
};

} // namespace gangway::fortran

#endif
