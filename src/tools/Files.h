/// Reading and writing whole files, with errors that name them.
#ifndef GANGWAY_TOOLS_FILES_H
#define GANGWAY_TOOLS_FILES_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace gangway {

inline llvm::Error cannot(const llvm::Twine &Action, const llvm::Twine &Path,
                          std::error_code Why) {
  return llvm::createStringError("cannot " + Action + " '" + Path +
                                 "': " + Why.message());
}

using FileWriter = llvm::function_ref<llvm::Error(llvm::raw_fd_ostream &)>;

/// `Path` is the stream's name, for an error.
inline llvm::Error writeStream(llvm::raw_fd_ostream &Out,
                               const std::string &Path, FileWriter Write) {
  llvm::Error Failure = Write(Out);
  Out.flush();
  const std::error_code Why = Out.error();
  Out.clear_error();
  if (Failure || !Why)
    return Failure;
  return cannot("write", Path, Why);
}

inline llvm::Error writeFile(const std::string &Path, FileWriter Write) {
  std::error_code Why;
  llvm::raw_fd_ostream Out(Path, Why);
  return Why ? cannot("write", Path, Why) : writeStream(Out, Path, Write);
}

/// As `writeFile`, but an error or a signal leaves the file as it was.
inline llvm::Error replaceFile(const std::string &Path, FileWriter Write) {
  namespace fs = llvm::sys::fs;
  // Renaming would replace a device, a pipe or a link itself.
  if (Path == "-" || (fs::exists(Path) && !fs::is_regular_file(Path)))
    return writeFile(Path, Write);
  llvm::SmallString<128> Target;
  if (fs::real_path(Path, Target))
    Target = Path;
  llvm::Expected<fs::TempFile> Draft = fs::TempFile::create(Target + ".%%%%%%");
  if (!Draft)
    return cannot("write", Path, errorToErrorCode(Draft.takeError()));
  llvm::raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false);
  if (llvm::Error Failure = writeStream(Out, Path, Write))
    return joinErrors(std::move(Failure), Draft->discard());
  if (llvm::Error Failure = Draft->keep(Target))
    return cannot("write", Path, errorToErrorCode(std::move(Failure)));
  return llvm::Error::success();
}

/// For before a run, which may be long.
inline llvm::Error checkWritable(const std::string &Path) {
  namespace fs = llvm::sys::fs;
  const llvm::StringRef Parent = llvm::sys::path::parent_path(Path);
  const llvm::StringRef Folder = Parent.empty() ? "." : Parent;
  const std::error_code Why =
      fs::is_directory(Path)
          ? std::make_error_code(std::errc::is_a_directory)
          : fs::access(fs::exists(Path) ? Path : Folder, fs::AccessMode::Write);
  return Why ? cannot("write", Path, Why) : llvm::Error::success();
}

/// Nothing if it is not JSON, or so deep that LLVM's parser would overflow the
/// stack.
inline std::optional<llvm::json::Value> parseJson(llvm::StringRef Text) {
  constexpr int MostDepth = 100;
  int Depth = 0;
  bool IsQuoted = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    const char C = Text[At];
    At += C == '\\';
    IsQuoted ^= C == '"';
    if (!IsQuoted)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > MostDepth)
      return std::nullopt;
  }
  return expectedToOptional(llvm::json::parse(Text));
}

/// JSON takes only UTF-8, which names and sources need not be.
inline std::string asUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace gangway

#endif
