/// Reports a user's fault through the compiler that loaded us.
#ifndef GANGWAY_REGION_DIAGNOSTICS_H
#define GANGWAY_REGION_DIAGNOSTICS_H

#include "region/Directive.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class DILocation;
class Instruction;
class Module;
} // namespace llvm

namespace gangway {

Location locationOf(const llvm::DILocation *Place);
Location locationOf(const llvm::Instruction &I);

/// Says each thing once, though templates and versions repeat code.
class Diagnostics {
public:
  explicit Diagnostics(llvm::Module &M, bool IsMuted = false)
      : M(M), IsMuted(IsMuted) {}

  void error(const Location &Where, const llvm::Twine &Message);
  void warning(const Location &Where, const llvm::Twine &Message);
  /// Adds to the last error or warning.
  void note(const Location &Where, const llvm::Twine &Message);
  /// An error at `I`, with a note for each call through which it was inlined.
  void error(const llvm::Instruction &I, const llvm::Twine &Message);

  void noteInlinedCalls(const llvm::Instruction &I);

  [[nodiscard]] bool failed() const { return Failed; }

private:
  void report(const Location &Where, const llvm::Twine &Message, bool IsError);

  llvm::Module &M;
  bool IsMuted;
  llvm::StringSet<> Said;
  bool Repeated = false;
  bool Failed = false;
};

} // namespace gangway

#endif
