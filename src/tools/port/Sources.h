/// The text of the user's files, and where a line can be added to it.
#ifndef GANGWAY_TOOLS_PORT_SOURCES_H
#define GANGWAY_TOOLS_PORT_SOURCES_H

#include "tools/port/Program.h"

namespace gangway::port {

class Sources {
public:
  /// Reads the outlined files that `Folder` has as copies from `Original`. No
  /// other can be changed.
  Sources(const Program &P, std::string Folder, const std::string &Original);

  /// With their line ends. Empty for a file that cannot be changed.
  [[nodiscard]] llvm::ArrayRef<std::string>
  linesOf(const std::string &File) const;
  /// As the user would name it.
  [[nodiscard]] std::string shorten(llvm::StringRef File) const;
  [[nodiscard]] std::string placeOf(const Node &Statement) const;

  /// Whether a directive on the line above would apply to the statement.
  [[nodiscard]] bool canPrefix(const Node &Statement) const;
  /// Whether a directive can stand alone before it, or after it.
  [[nodiscard]] bool hasRoomBefore(const Node &Statement) const;
  [[nodiscard]] bool hasRoomAfter(const Node &Statement) const;
  /// With the lines such as `#pragma GCC unroll` that belong to it.
  [[nodiscard]] unsigned firstLineOf(const Node &Statement) const;
  /// Whether it has such a line. GCC then takes only `kernels` above it.
  [[nodiscard]] bool hasHint(const Node &Statement) const {
    return firstLineOf(Statement) != Statement.Line;
  }
  /// Whether the program has a compute construct around it already.
  [[nodiscard]] bool isOffloaded(const Node &Statement) const;
  /// Whether a directive called `Name` is on one of those lines.
  [[nodiscard]] bool hasDirective(const std::string &File, unsigned First,
                                  unsigned Last, llvm::StringRef Name) const;
  /// Whether any file has a directive of OpenMP's.
  [[nodiscard]] bool hasOpenMp() const;

  const std::string Folder;

private:
  [[nodiscard]] bool isInList(const Node &Statement) const;

  const Program &P;
  std::map<std::string, std::vector<std::string>> Files;
};

} // namespace gangway::port

#endif
