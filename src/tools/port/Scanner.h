/// Finds the uses in one statement's own expressions.
#ifndef GANGWAY_TOOLS_PORT_SCANNER_H
#define GANGWAY_TOOLS_PORT_SCANNER_H

#include "tools/port/Effects.h"

namespace gangway::port {

class Scanner {
public:
  /// Adds to the function's aliases and results in `Whole`.
  Scanner(Effects &E, const Node &Statement, Summary &Whole)
      : E(E), Statement(Statement), F(E.P.functionOf(Statement)), Whole(Whole) {
  }

  std::vector<Use> run();

private:
  Use &add(const Reference &R, Access How);
  void read(const Node &Expression);
  /// Reads only what leads to the data that an expression names.
  void locate(const Node &Expression);
  void assign(const Node &Assignment);
  void assignPointer(const Reference &To, const Node &Assignment);
  void link(const Path &Pointer, const Reference &Target);
  /// Whether it has taken the assignment for one step of a reduction.
  bool reduce(const Node &Assignment, const Reference &To);
  void call(const Node &Call);
  /// For an expression that names no one array: uses all that it mentions.
  void reachThrough(const Node &Value, llvm::ArrayRef<Access> Ways);
  /// Whether Fortran's assignment may give an allocatable another shape.
  [[nodiscard]] bool reallocates(const Reference &To,
                                 const Node &Assignment) const;
  /// Whether it names a whole array, as `blocks(k)%u` does for all its
  /// subscript.
  [[nodiscard]] bool namesAll(const Reference &R, const Node &Expression) const;
  void enter(const Function &Callee, const Node &Call);
  void callLibrary(const Node &Call);

  Effects &E;
  const Node &Statement;
  const Function &F;
  Summary &Whole;
  std::vector<Use> Found;
};

} // namespace gangway::port

#endif
