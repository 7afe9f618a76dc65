/// Which variable an expression names, and how to write one in another place.
#ifndef GANGWAY_TOOLS_PORT_REFERENCES_H
#define GANGWAY_TOOLS_PORT_REFERENCES_H

#include "tools/port/Program.h"

namespace gangway::port {

/// A variable, or a member of one, such as `grid->u`.
struct Path {
  /// The variable and its members. Null stands for the `*` of `*pointer`,
  /// where that is a pointer too.
  llvm::SmallVector<const Variable *, 2> Steps;

  [[nodiscard]] const Variable &root() const { return *Steps.front(); }
  [[nodiscard]] const Variable &last() const;
  [[nodiscard]] unsigned rank() const { return last().Rank - trailingStars(); }
  [[nodiscard]] unsigned depth() const {
    return last().Depth - trailingStars();
  }
  [[nodiscard]] unsigned trailingStars() const;
  [[nodiscard]] bool isScalar() const { return rank() == 0; }
  /// Whether its data lies elsewhere than the variable or member itself.
  [[nodiscard]] bool isIndirect() const;
  [[nodiscard]] bool startsWith(const Path &Start) const;
  [[nodiscard]] bool overlaps(const Path &Other) const {
    return startsWith(Other) || Other.startsWith(*this);
  }
  /// For messages.
  [[nodiscard]] std::string quoted() const;

  bool operator==(const Path &) const = default;
  /// In the order of their names.
  bool operator<(const Path &Other) const;
};

/// All or a part of a `Path`'s data.
struct Reference {
  Path To;
  /// Those of all its steps, and whatever else the address depends on.
  std::vector<const Node *> Subscripts = {};
  /// How many more subscripts would lead to an element.
  unsigned Rank = 0;
  /// The subscripts are just those of one element, in the current function.
  bool IsExact = true;
  /// It is `&variable`.
  bool IsAddress = false;
  /// It follows a pointer in an array's element, as `blocks[k].u` does.
  bool IsNested = false;

  static Reference whole(const Path &P) { return {P, {}, P.rank()}; }
  [[nodiscard]] bool isWhole() const;
  /// Goes on by the steps that `Longer` has after its first `Skipped`.
  [[nodiscard]] Reference follow(const Path &Longer, size_t Skipped) const;
};

using CallResolver = llvm::function_ref<std::optional<Reference>(const Node &)>;

/// `Returned` says what a call's result names.
std::optional<Reference> referenceOf(const Program &P, const Node &Expression,
                                     bool IsFortran,
                                     CallResolver Returned = nullptr);

/// Whether two expressions are written alike, but for parentheses.
bool isSame(const Node &A, const Node &B);
Node expressionFor(const Path &P);
Node operation(const char *Sign, std::vector<Node> Operands);
/// In parentheses, if it has an operator.
Node enclosed(const Node &N);
/// The product without its first factor that `Matches`, if it has one.
std::optional<Node> without(const Node &Product,
                            llvm::function_ref<bool(const Node &)> Matches);

/// A line in a function.
struct Position {
  const Function &In;
  unsigned Line;
};

/// The text for a directive at that place. Nothing if a name is not known
/// there, or if the expression has effects.
std::optional<std::string> spell(const Program &P, const Node &Expression,
                                 const Position &At);

} // namespace gangway::port

#endif
