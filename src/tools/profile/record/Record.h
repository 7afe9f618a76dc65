/// Runs a program under the collector.
#ifndef GANGWAY_TOOLS_PROFILE_RECORD_RECORD_H
#define GANGWAY_TOOLS_PROFILE_RECORD_RECORD_H

#include "llvm/Support/Error.h"

namespace gangway::profile {

struct Recording {
  /// As a shell gives it: 128 more than the signal that ended the program.
  int Status = 0;
  /// Of the launcher's ranks, the last to end merges the parts of all.
  bool ShouldMerge = false;
};

/// Leaves the parts of the profile `Output`. `Command` ends in null.
llvm::Expected<Recording> record(char **Command, const std::string &Output,
                                 bool RunsEachAlone);

} // namespace gangway::profile

#endif
