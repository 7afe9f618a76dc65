#include "tools/port/Report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gangway::port {

void printReport(const Survey &Known, const Plan &Made, raw_ostream &Out) {
  const Program &P = Known.E.P;
  const auto InOrder = [&](const auto &ByStatement) {
    auto All = to_vector(make_first_range(ByStatement));
    std::ranges::sort(All, {}, [&](const Node *S) {
      return std::pair(StringRef(P.functionOf(*S).File), S->Line);
    });
    return All;
  };
  const auto Row = [&](const Node &S) {
    return formatv("  {0,6:P1}  {1} in {2}: ", Known.Times.lookup(&S),
                   Known.Text.placeOf(S), P.functionOf(S).Name)
        .str();
  };
  const std::map<const Node *, Kernel> &Kernels = Made.Chosen.Kernels;
  double Total = 0;
  Out << (Kernels.empty() ? "" : "Ported\n");
  for (const Node *S : InOrder(Kernels)) {
    const Kernel &K = Kernels.at(S);
    Total += Known.Times.lookup(S);
    Out << Row(*S)
        << (K.Is == Kernel::Form::Given ? "it has its directive already"
                                        : constructOf(K).Name)
        << (K.Joined.size() > 1
                ? formatv(" collapse({0})", K.Joined.size()).str()
                : "")
        << (K.Clauses.Atomics.empty() ? "" : ", with atomic")
        << (Made.Directives.has(*S, Slot::Comment)
                ? "; only the run shows that it is independent"
                : "")
        << "\n";
  }
  std::map<const Node *, Obstacle> Left = Made.Chosen.Left;
  // An inner loop adds nothing if it is left for the same reason.
  std::erase_if(Left, [&](const auto &Each) {
    for (const Node *At = Each.first; At; At = P.parentOf(*At))
      if (Kernels.contains(At) ||
          (At != Each.first && Made.Chosen.Left.contains(At) &&
           Made.Chosen.Left.at(At).Cause == Each.second.Cause))
        return true;
    return false;
  });
  // A time loop is not what keeps the loops in it on the host.
  const std::map<const Node *, Obstacle> Listed = Left;
  std::erase_if(Left, [&](const auto &Each) {
    const std::set<const Function *> Under = functionsUnder(P, *Each.first);
    return !Known.E.hostCallIn(*Each.first) &&
           any_of(make_first_range(Listed), [&](const Node *S) {
             return S != Each.first &&
                    (P.contains(*Each.first, *S) ||
                     Under.contains(&P.functionOf(*S))) &&
                    Known.Times.lookup(S) >
                        Known.Times.lookup(Each.first) / 2 &&
                    !Known.E.hostCallIn(*S) && Each.second.Remedy.empty();
           });
  });
  Out << (Left.empty() ? "" : "Left on the host\n");
  for (const Node *S : InOrder(Left)) {
    Out << Row(*S) << Left.at(S).Cause << "\n";
    if (!Left.at(S).Remedy.empty())
      Out << "          to port it, " << Left.at(S).Remedy << "\n";
  }
  Out << (Made.Copies.empty()
              ? ""
              : "Whole arrays that a step copies if it gets there\n");
  for (const Node *S : InOrder(Made.Copies))
    for (const std::string &Why : Made.Copies.at(S))
      Out << "  " << Known.Text.placeOf(*S) << ": " << Why << "\n";
  Out << formatv("The constructs hold {0:P1} of the serial run's time.\n",
                 std::min(Total, 1.0));
  if (!Made.Copies.empty() && 2 * Total < 1)
    Out << "Most of the work stays on the host, and steps may copy arrays for "
           "it. "
           "The patched program may well be slower, until more loops are "
           "ported.\n";
  if (!Kernels.empty() && Known.Text.hasOpenMp())
    Out << "Build it without OpenMP, as the trials did, since no loop can have "
           "both kinds of directive. -Mnoopenmp switches it off.\n";
}

} // namespace gangway::port
