/// The file in which `gangway tune` keeps its winners for later builds.
#ifndef GANGWAY_TUNING_TUNINGFILE_H
#define GANGWAY_TUNING_TUNINGFILE_H

#include "abi/Tune.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace gangway::tuning {

constexpr llvm::StringLiteral DefaultFile = "gangway.tune";

/// Its text is as `oneLine` leaves it.
struct Entry {
  /// Without its folders, which differ between builds.
  std::string File;
  std::string Function;
  /// Only for people, since lines move.
  uint32_t Line = 0;
  /// See `abi::Tunable::Code`.
  uint64_t Code = 0;
  std::string Gpu;
  int64_t Iterations = 0;
  /// All zeros if nothing beat the planner's.
  abi::Sizes Shape{};
  /// Only for people.
  double SpeedUp = 1;
};

/// Errors name `Path` and the line.
llvm::Expected<std::vector<Entry>> parse(llvm::StringRef Text,
                                         llvm::StringRef Path);
llvm::Expected<std::vector<Entry>> read(llvm::StringRef Path);
std::string print(llvm::ArrayRef<Entry> Entries);

/// A name with no control characters, and no spaces at its ends.
std::string oneLine(llvm::StringRef Name);
/// Such as "128x2 lanes, each 1x8", or "as planned".
std::string describe(const abi::Sizes &Shape);

} // namespace gangway::tuning

#endif
