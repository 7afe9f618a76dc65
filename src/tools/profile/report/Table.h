/// A report as tables, which text, CSV, JSON and the page all show.
#ifndef GANGWAY_TOOLS_PROFILE_REPORT_TABLE_H
#define GANGWAY_TOOLS_PROFILE_REPORT_TABLE_H

#include "tools/profile/file/Profile.h"

#include "llvm/ADT/StringRef.h"

#include <variant>

namespace gangway::profile {

enum class Unit : uint8_t {
  Text,
  /// Text of several lines, which stands under its row.
  Detail,
  /// How far the next cell is indented.
  Level,
  Count,
  Nanoseconds,
  Bytes,
  BytesPerSecond,
  FlopsPerSecond,
  Percent,
  Factor,
  /// A factor that cannot be passed, which may be infinite.
  Limit,
};

struct Column {
  /// Users' scripts read these, so they never change.
  llvm::StringRef Key;
  llvm::StringRef Title;
  Unit Of = Unit::Text;
};

/// A number that is not finite is not known.
using Cell = std::variant<double, std::string>;

struct Table {
  llvm::StringRef Key;
  llvm::StringRef Title;
  std::vector<Column> Columns;
  std::vector<std::vector<Cell>> Rows{};
};

/// The first is the summary, which has one row.
using Report = std::vector<Table>;

/// For people. Empty if it is not known.
std::string showCell(const Cell &Value, Unit Of);
/// `file.c:12`, or empty.
std::string showPlace(const std::string &File, Number Line);

} // namespace gangway::profile

#endif
