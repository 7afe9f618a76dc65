/// Runs a program, and searches each launch that it offers.
#ifndef GANGWAY_TOOLS_TUNE_SESSION_H
#define GANGWAY_TOOLS_TUNE_SESSION_H

#include "tools/tune/Search.h"

#include "llvm/Support/Error.h"

namespace gangway::tune {

/// The largest launch of a kernel that was searched, or that could not be.
struct TunedKernel {
  abi::Offer Launch;
  Ranking Found;
};

struct Outcome {
  std::vector<TunedKernel> Kernels;
  /// The program's, as a shell gives it.
  int Status = 0;
  /// The signal that interrupted the tool, or 0.
  int Interruption = 0;
  double SecondsSearched = 0;
};

/// With no budget, in seconds, each search is full.
llvm::Expected<Outcome> runSession(char **Command,
                                   std::optional<double> Budget);

/// Such as "sweep.c:10 in relax".
std::string nameOf(const abi::Offer &Launch);

} // namespace gangway::tune

#endif
