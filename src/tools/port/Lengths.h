/// Finds how long the array behind a C pointer is, in one scope's names.
///
/// A length is taken only from the text of an allocation or a declaration, and
/// never from the values in a run, where two sizes may be equal by chance.
#ifndef GANGWAY_TOOLS_PORT_LENGTHS_H
#define GANGWAY_TOOLS_PORT_LENGTHS_H

#include "tools/port/Effects.h"

namespace gangway::port {

struct Section {
  /// As an item of a data clause, such as `a[0:n][0:m]`.
  std::string Text;
  /// When the array exists. Empty if it always does.
  std::string Condition;
  /// Its memory has not been given values by its allocation.
  bool IsUnset = false;
  /// For rows of different lengths in one block: the table alone, as `a[0:n]`.
  /// `Text` then names the block as a long first row, as in `a[0:1][0:total]`.
  std::string Table = {};
};

/// All of an array, before a statement or after it.
std::optional<Section> sectionOf(const Effects &E, const Path &Array,
                                 const Node &Statement, bool After);

} // namespace gangway::port

#endif
