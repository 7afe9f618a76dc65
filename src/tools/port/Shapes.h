/// Follows a C pointer back to its allocation, across calls and branches.
#ifndef GANGWAY_TOOLS_PORT_SHAPES_H
#define GANGWAY_TOOLS_PORT_SHAPES_H

#include "tools/port/Effects.h"

namespace gangway::port {

struct Length {
  Node Count;
  bool IsInBytes = false;
};

/// Stands for all the rows of a table together, where their lengths differ.
constexpr size_t AllRows = SIZE_MAX / 2;

struct Shape {
  /// By the number of subscripts before it, or `AllRows`.
  std::map<size_t, Length> Lengths;
  std::vector<Node> Conditions = {};
  bool IsZeroed = false;

  /// Applies `Change` to each expression, until one fails.
  bool change(llvm::function_ref<bool(Node &)> Change) {
    return llvm::all_of(
               Lengths,
               [&](auto &Each) { return Change(Each.second.Count); }) &&
           llvm::all_of(Conditions, Change);
  }
  [[nodiscard]] bool hasLengthsOf(const Shape &Other) const {
    return std::ranges::equal(Lengths, Other.Lengths,
                              [](const auto &A, const auto &B) {
                                return isSame(A.second.Count, B.second.Count);
                              });
  }
};

/// In the variables of the statement's function, before the statement or after
/// it. With `UsesCopies`, a local is named by where its function has stored it,
/// as `n` is by `grid->n`.
std::optional<Shape> findShape(const Effects &E, const Path &Array,
                               const Node &Statement, bool After,
                               bool UsesCopies);

} // namespace gangway::port

#endif
