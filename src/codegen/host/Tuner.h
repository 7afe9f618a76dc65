/// Prepares kernels for `gangway tune`, and gives them what a tuning file has.
#ifndef GANGWAY_CODEGEN_HOST_TUNER_H
#define GANGWAY_CODEGEN_HOST_TUNER_H

#include "plan/Plan.h"
#include "region/Diagnostics.h"
#include "region/Report.h"
#include "tuning/TuningFile.h"

#include <set>

namespace gangway {

/// What a launch may choose among. See `abi::Tunable`.
struct Tunable {
  uint64_t Code = 0;
  std::string Clauses;
  std::string Remark;
  abi::Rounding Loose{};
  /// Those after the planner's, which is `abi::Choice::Variant` 0.
  std::vector<Schedule> Variants;
  std::vector<abi::Choice> Choices;
  std::vector<std::pair<tuning::Entry, abi::Choice>> Winners;
  /// Host values, for `__gw_choose`.
  llvm::Value *Iterations = nullptr;
  llvm::Value *IsContained = nullptr;
};

class Tuner {
public:
  /// Finds and reads the tuning file, if there is one.
  Tuner(llvm::Module &M, const Options &Opts, Diagnostics &Diags);

  /// Sets `Schedule::Tuning` in copies of the plan's kernels. Emits host code.
  void prepare(Facts &F, const Plan &P, std::vector<KernelPlan> &Kernels,
               Report &Out);

  /// Tells of the entries for this source that no kernel has matched.
  void noteStaleEntries() const;

private:
  void addWinners(const Facts &F, const Location &Where, const Schedule &S,
                  Tunable &T, Report &Out);
  void note(const tuning::Entry &E, llvm::StringRef Why) const;

  llvm::Module &M;
  const Options &Opts;
  std::string Path;
  std::vector<tuning::Entry> Entries;
  std::set<const tuning::Entry *> Matched;
  /// The file and function of each kernel.
  std::set<std::pair<std::string, std::string>> Seen;
};

} // namespace gangway

#endif
