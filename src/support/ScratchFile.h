/// A file to hand to another program, or for that program to write.
#ifndef GANGWAY_SUPPORT_SCRATCHFILE_H
#define GANGWAY_SUPPORT_SCRATCHFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

#include <string>
#include <tuple>

namespace gangway {

/// It lies in `TMPDIR`, and goes with this object or when a signal ends the
/// process.
class ScratchFile {
public:
  ScratchFile() = default;
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;

  ~ScratchFile() {
    if (Path.empty())
      return;
    std::ignore = llvm::sys::fs::remove(Path);
    llvm::sys::DontRemoveFileOnSignal(Path);
  }

  /// Call it once.
  llvm::Error create(llvm::StringRef Suffix) {
    llvm::SmallString<128> Made;
    if (const std::error_code Why =
            llvm::sys::fs::createTemporaryFile("gangway", Suffix, Made))
      return llvm::createStringError("cannot create a temporary file: " +
                                     Why.message());
    llvm::sys::RemoveFileOnSignal(Made);
    Path = Made.str();
    return llvm::Error::success();
  }

  const std::string &path() const { return Path; }

private:
  std::string Path;
};

} // namespace gangway

#endif
