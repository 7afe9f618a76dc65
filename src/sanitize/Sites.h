/// The `abi::CheckSite`s of a file, and the calls that pass them.
#ifndef GANGWAY_SANITIZE_SITES_H
#define GANGWAY_SANITIZE_SITES_H

#include "abi/Check.h"
#include "region/Directive.h"
#include "support/Dialects.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace gangway {

struct SiteDescription {
  Location Where;
  std::string Name = "";
  uint32_t Flags = 0;
  uint64_t Bytes = 0;
  int Input = -1;
  std::optional<std::string> WayOut = std::nullopt;
};

class Sites {
public:
  explicit Sites(llvm::Module &M);

  /// A new one each time, since the checker keeps its look-ups there.
  llvm::Constant *create(const SiteDescription &Site);
  llvm::Constant *text(llvm::StringRef Text);
  [[nodiscard]] bool isFortran() const { return Fortran; }

private:
  llvm::Module &M;
  bool Fortran;
  llvm::StringMap<llvm::Constant *> Texts;
};

/// Reads the source, and gives nothing if it shows no directive there.
std::optional<Dialect> dialectAt(const Location &Where);
bool isSystemFile(llvm::StringRef Path);
/// The place of `I`, or of the user's call if it was inlined from a header.
Location usersLocationOf(const llvm::Instruction &I);
/// `abi::HoldsReal` or `abi::HoldsPointer`, or neither.
uint32_t flagsOfType(const llvm::Type *T);

} // namespace gangway

#endif
