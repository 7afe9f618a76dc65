#include "tools/profile/report/Advice.h"

#include "support/Dialects.h"
#include "tools/profile/report/Samples.h"
#include "tools/profile/report/Table.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gangway::profile {
namespace {

/// Once a program has kernels, its host loops are mostly those that set it up.
/// The table of loops still shows them.
void advisePorting(const Profile &P, std::vector<Advice> &To) {
  const double Whole = cpuTime(P);
  for (const HotLoop &Loop : findHotLoops(P)) {
    if (Loop.Time < WorthSaying * Whole)
      return;
    const std::string Share = showCell(100 * Loop.Time / Whole, Unit::Percent);
    if (Loop.File.empty())
      To.push_back(
          {"port", Loop.Time, Loop,
           formatv("{0} takes {1} of the CPU time. To see its loops and "
                   "their lines, compile with:",
                   Loop.Function, Share),
           "-g"});
    else
      To.push_back(
          {"port", Loop.Time, Loop,
           formatv("This loop takes {0} of the CPU time. Offload it, and "
                   "read what -acc -Minfo=accel says of it.",
                   Share),
           sentinelFor(P, Loop.File) + "kernels"});
  }
}

void translateToUsersDialect(const Profile &P, std::vector<Advice> &All) {
  Dialects Directives;
  for (const Source &File : P.Sources)
    for (const Site &S : P.Sites)
      if (S.File == File.File && !S.Directive.empty())
        if (const auto Kind = dialectOfLine(File.Text, S.DirectiveLine))
          Directives.add(S.File, S.DirectiveLine, *Kind);
  for (Advice &Each : All) {
    const Dialect To = Directives.near(Each.Where.File, Each.Where.Line);
    const std::optional<std::string> Fix = respellDirective(Each.Fix, To);
    Each.Text = respellAdvice(Each.Text, To);
    if (Fix)
      Each.Fix = *Fix;
    else if (!Each.Text.ends_with(OnlyInOpenAcc))
      Each.Text += OnlyInOpenAcc;
  }
}

} // namespace

bool isFortran(const Profile &P, const std::string &File) {
  const StringRef Extension = sys::path::extension(File);
  return Extension.starts_with_insensitive(".f") ||
         Extension.equals_insensitive(".cuf") ||
         (P.IsFortran && !Extension.starts_with_insensitive(".c"));
}

std::string sentinelFor(const Profile &P, const std::string &File) {
  return isFortran(P, File) ? "!$acc " : "#pragma acc ";
}

std::vector<Advice> advise(const Profile &P, const Totals &T) {
  std::vector<Advice> All;
  if (T.Kernels.Count == 0)
    advisePorting(P, All);
  adviseOnData(P, T, All);
  adviseOnKernels(P, T, All);
  translateToUsersDialect(P, All);
  // The loops of a nest share one saving, and the outermost comes first.
  llvm::sort(All, [](const Advice &A, const Advice &B) {
    return std::pair(-A.Saving, A.Where.Line) <
           std::pair(-B.Saving, B.Where.Line);
  });
  return All;
}

} // namespace gangway::profile
