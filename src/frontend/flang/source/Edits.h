/// Changes to a file's lines, and the text that results.
#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_EDITS_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_EDITS_H

#include "frontend/flang/source/Structure.h"

namespace gangway::fortran {

/// The changes to one line. A directive's own text is removed unless `Keeps` is
/// set.
struct Edit {
  std::vector<Piece> Before;
  std::vector<Piece> After;
  /// A part of the line's text to remove.
  llvm::StringRef Drops;
  bool Keeps = false;
  /// Moves the line's label in front of `Before`, so that a branch to it runs
  /// that too.
  bool MovesLabel = false;
  /// Removes the label from a `do 10`, because the loop gets an `end do` of its
  /// own.
  bool DropsEndLabel = false;
};

std::vector<Piece> applyEdits(llvm::StringRef Text,
                              const std::vector<Line> &Lines,
                              const std::vector<Edit> &Edits);

} // namespace gangway::fortran

#endif
