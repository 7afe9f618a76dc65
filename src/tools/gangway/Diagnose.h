/// What is missing from an installation, or does not fit the machine.
#ifndef GANGWAY_TOOLS_GANGWAY_DIAGNOSE_H
#define GANGWAY_TOOLS_GANGWAY_DIAGNOSE_H

#include <string>
#include <vector>

namespace gangway {

struct Finding {
  /// Whether something fails, and is not only slower or narrower.
  bool IsProblem = false;
  std::string What;
  std::string Mend;
};

struct Diagnosis {
  /// What was found, each with its label.
  std::vector<std::pair<std::string, std::string>> Facts;
  std::vector<Finding> Findings;
};

/// Looks at LLVM, and at what compiling for a GPU uses. Leaves the driver
/// alone.
Diagnosis diagnoseCompilers();

/// Holds NVIDIA's driver and GPUs against the code that Gangway makes.
std::vector<Finding> diagnoseGpus();

} // namespace gangway

#endif
