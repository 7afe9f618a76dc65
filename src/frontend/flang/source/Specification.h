/// The directives that belong among a program unit's declarations.
#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_SPECIFICATION_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_SPECIFICATION_H

#include "frontend/flang/Unit.h"
#include "frontend/flang/source/Edits.h"

namespace gangway::fortran {

/// The program unit around line `Here`.
struct Specification {
  /// The first line that follows the declarations. `IsArray` tells an
  /// assignment to an element from a statement function.
  [[nodiscard]] int
  end(llvm::function_ref<bool(llvm::StringRef)> IsArray) const;
  /// Whether it is pure, or has a `routine` directive of its own.
  [[nodiscard]] bool mayRunOnDevice() const;

  /// If the line is among a `block`'s declarations, returns the first line
  /// after them and the line of the `end block`. Otherwise both are -1.
  [[nodiscard]] std::pair<int, int> blockStatements() const;
  void addRoutine(const WrittenDirective &D) const;
  /// The same, for the unit that the line is in.
  void addRoutineHere(const WrittenDirective &D) const;
  void addModuleDeclare(const WrittenDirective &D) const;

  Unit &U;
  const std::vector<Line> &Lines;
  std::vector<Edit> &Edits;
  int Here;
};

} // namespace gangway::fortran

#endif
