/// How a file's statements and directive lines nest.
#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_STRUCTURE_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_STRUCTURE_H

#include "frontend/flang/Translation.h"
#include "frontend/flang/source/Syntax.h"

#include "llvm/ADT/ArrayRef.h"

namespace gangway::fortran {

constexpr llvm::StringLiteral CufSentinel = "!$cuf";

/// A statement or a directive. Its fields are positions among the lines, or -1.
struct Line : Statement {
  bool IsDirective = false;
  /// The `Module`, `Procedure` or `Interface` statement that it belongs to. It
  /// is -1 in a main program without a name, and between program units.
  int Owner = -1;
  /// The loop around it.
  int Outer = -1;
  /// If the line starts a loop, this is the loop's last statement.
  int Last = -1;

  [[nodiscard]] bool isDo() const {
    return What == CountedDo || What == ConcurrentDo || What == WhileDo;
  }
  [[nodiscard]] bool endsSpecification() const {
    return Executable || What == Contains || What == End;
  }
  /// `Text` without the label.
  [[nodiscard]] llvm::StringRef body() const {
    return llvm::StringRef(Text).ltrim(" 0123456789");
  }
};

/// The directive lines of a prescanned file.
std::vector<llvm::StringRef>
directiveLines(llvm::StringRef Text,
               llvm::ArrayRef<llvm::StringRef> Sentinels = {Sentinel});

/// Extends a directive to include its newline. If only the directive were
/// removed, Flang would take the empty line between program units for the start
/// of a main program.
llvm::StringRef withLineEnd(llvm::StringRef Directive, llvm::StringRef Text);

/// All lines, in order.
std::vector<Line>
findStructure(llvm::StringRef Text, const std::vector<Statement> &Statements,
              llvm::ArrayRef<llvm::StringRef> Sentinels = {Sentinel});

/// The position of the first statement after a line, or else of the end.
int nextStatement(llvm::ArrayRef<Line> Lines, int After);

/// The position of the `end block` for the `block` at `Start`.
int endOfBlock(llvm::ArrayRef<Line> Lines, int Start);

/// Whether some line of the program unit matches the regular expression
/// `Start`, and then has the name in its list.
bool isListed(llvm::ArrayRef<Line> Lines, int Owner, const llvm::Twine &Start,
              llvm::StringRef Name);

} // namespace gangway::fortran

#endif
