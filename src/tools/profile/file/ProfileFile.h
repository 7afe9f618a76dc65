/// A profile on disk: a header, the events, and the `Profile` as JSON.
///
/// A later release may add keys to the JSON. Any other change needs a new
/// version, and a reader for the old one.
#ifndef GANGWAY_TOOLS_PROFILE_FILE_PROFILEFILE_H
#define GANGWAY_TOOLS_PROFILE_FILE_PROFILEFILE_H

#include "tools/Files.h"
#include "tools/profile/file/Profile.h"

#include <fstream>

namespace gangway::profile {

class ProfileWriter {
public:
  explicit ProfileWriter(llvm::raw_fd_ostream &Out);
  void add(const Event &E);
  void finish(Profile &P);

private:
  llvm::raw_fd_ostream &Out;
  uint64_t Events = 0;
};

/// Events stay on disk, since there may be hundreds of millions.
class ProfileReader {
public:
  /// A file that is foreign, cut, damaged or newer is an error.
  static llvm::Expected<ProfileReader> open(const std::string &Path);

  /// Those of one thread or queue come in the order of their ends.
  llvm::Error forEachEvent(llvm::function_ref<void(const Event &)> Visit);

  Profile Contents;
  uint64_t Events = 0;

private:
  std::string Path;
  std::ifstream In;
};

} // namespace gangway::profile

#endif
