/// Reports a user's fault with Clang's caret diagnostics.
#ifndef GANGWAY_FRONTEND_CLANG_REPORTER_H
#define GANGWAY_FRONTEND_CLANG_REPORTER_H

#include "region/Directive.h"

#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

namespace gangway {

Location locationOf(clang::SourceLocation Loc, const clang::SourceManager &SM);

/// Reports each message only once, although a template's instances repeat it.
class Reporter {
public:
  explicit Reporter(clang::DiagnosticsEngine &Engine) : Engine(Engine) {}

  /// Returns false, so that a check can end with it.
  bool error(clang::SourceLocation Loc, const llvm::Twine &Message);
  /// Reports valid OpenACC that Gangway cannot compile.
  bool unsupported(clang::SourceLocation Loc, const llvm::Twine &What,
                   const llvm::Twine &WayOut);
  void warning(clang::SourceLocation Loc, const llvm::Twine &Message);
  /// Reports a message that stays a warning even under `-Werror`.
  void remark(clang::SourceLocation Loc, const llvm::Twine &Message);
  [[nodiscard]] bool hasErrors() const { return Engine.hasErrorOccurred(); }
  /// Attaches a note to the last error or warning.
  void note(clang::SourceLocation Loc, const llvm::Twine &Message);

private:
  void report(clang::DiagnosticsEngine::Level Level, clang::SourceLocation Loc,
              const llvm::Twine &Message);

  clang::DiagnosticsEngine &Engine;
  llvm::StringSet<> Said;
  bool Repeated = false;
};

} // namespace gangway

#endif
