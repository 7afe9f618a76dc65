/// A file to hand to another program, or for that program to write.
#ifndef GANGWAY_SUPPORT_SCRATCHFILE_H
#define GANGWAY_SUPPORT_SCRATCHFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ToolOutputFile.h"

#include <optional>
#include <string>

namespace gangway {

/// It lies in `TMPDIR`, and goes with this object or when a signal ends the
/// process.
class ScratchFile {
public:
  ScratchFile() = default;
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;

  llvm::Error create(llvm::StringRef Suffix) {
    llvm::SmallString<128> Made;
    if (const std::error_code Why =
            llvm::sys::fs::createTemporaryFile("gangway", Suffix, Made))
      return llvm::createStringError("cannot create a temporary file: " +
                                     Why.message());
    Cleanup.emplace(Made);
    return llvm::Error::success();
  }

  /// Needs a `create` that succeeded.
  const std::string &path() const { return Cleanup->Filename; }

private:
  std::optional<llvm::CleanupInstaller> Cleanup;
};

} // namespace gangway

#endif
