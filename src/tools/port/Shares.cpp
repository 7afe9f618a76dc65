#include "tools/port/Shares.h"

#include "tools/port/Loops.h"
#include "tools/profile/file/ProfileFile.h"

#include <cmath>

using namespace llvm;

namespace gangway::port {
namespace {

constexpr double SecondsPerNanosecond = 1e-9;
constexpr double GuessedTripCount = 100;

double tripsOf(const Effects &E, const Node &S) {
  if (!isLoop(S))
    return 1;
  // Loops that write output must not hide those that compute.
  bool IsInnermost = true;
  forEachStatement(bodyOf(S),
                   [&](const Node &Each) { IsInnermost &= !isLoop(Each); });
  if (IsInnermost && E.hostCallIn(S) && functionsUnder(E.P, S).empty())
    return 1;
  // Each index of a `do concurrent` has a name and two bounds.
  if (const size_t Indices = S.Parts[0].Parts.size() / 3;
      S.has(outline::IsConcurrent))
    return std::pow(GuessedTripCount, Indices);
  if (S.What == Kind::While)
    return GuessedTripCount;
  if (const std::optional<int64_t> Count = tripCountOf(S))
    return static_cast<double>(*Count + 1);
  // A loop from `i-1` to `i+1` goes over a few neighbours.
  const Node &First = bare(startOf(S).Parts[1]);
  const Node &Last = bare(S.Parts[1]);
  return !First.Parts.empty() && !Last.Parts.empty() &&
                 First.What == Kind::Operator &&
                 isSame(First.Parts[0], Last.Parts[0])
             ? 3
             : GuessedTripCount;
}

/// How many statements one execution of `S` runs.
double countWork(const Effects &E, const Node &S, Shares &Work) {
  double Own = 1;
  forEachExpression(S, [&](const Node &N) {
    if (N.What == Kind::Call)
      for (const Function *Callee : E.P.possibleCallees(N))
        Own += Work.lookup(&Callee->Body);
  });
  // Each axis of an array assignment stands for a loop.
  for (const Use &Each : E.own(S))
    if (!Each.Callee && Each.isOfData() && !E.hostCallIn(S))
      Own = std::max(Own, std::pow(GuessedTripCount, Each.Rank));
  for (const Node &Part : S.Parts)
    if (Part.isStatement())
      Own += tripsOf(E, S) * countWork(E, Part, Work);
  return Work[&S] = Own;
}

} // namespace

Error Samples::add(const std::string &Profile) {
  Expected<profile::ProfileReader> Reader =
      profile::ProfileReader::open(Profile);
  if (!Reader)
    return Reader.takeError();
  const std::vector<profile::Frame> &Frames = Reader->Contents.Frames;
  std::vector<const Node *> Statements;
  Statements.reserve(Frames.size());
  for (const profile::Frame &Each : Frames)
    Statements.push_back(
        Each.Line == 0
            ? nullptr
            : P.statementAt(outline::realPath(Each.File), Each.Line));
  for (const profile::Stack &Each : Reader->Contents.Stacks) {
    std::set<const Node *> Around;
    bool IsInMpi = false;
    for (const profile::Number Frame : Each.Frames) {
      IsInMpi |= !Statements[Frame] &&
                 StringRef(Frames[Frame].Function).contains_insensitive("mpi_");
      for (const Node *At = Statements[Frame]; At; At = P.parentOf(*At))
        Around.insert(At);
    }
    // A launcher such as `mpirun` is sampled too.
    if (Around.empty() || IsInMpi)
      continue;
    const double Time = static_cast<double>(Each.Time) * SecondsPerNanosecond;
    for (const Node *S : Around)
      Times[S] += Time;
    Total += Time;
  }
  return Error::success();
}

Shares Samples::shares() const {
  Shares All = Times;
  for (double &Share : make_second_range(All))
    Share /= Total;
  return All;
}

Shares estimateShares(const Effects &E) {
  const Program &P = E.P;
  Shares Work;
  for (const Function *F : P.BottomUp)
    countWork(E, F->Body, Work);
  Shares Executions;
  Shares All;
  for (const Function *F : reverse(P.BottomUp)) {
    Executions[&F->Body] = F->IsMain ? 1 / Work[&F->Body] : 0;
    for (const CallSite &Site : F->Callers)
      Executions[&F->Body] += Executions.lookup(Site.Statement);
    forEachStatement(F->Body, [&](const Node &S) {
      if (const Node *Parent = P.parentOf(S))
        Executions[&S] = Executions.lookup(Parent) * tripsOf(E, *Parent);
      All[&S] = Executions.lookup(&S) * Work.lookup(&S);
    });
  }
  return All;
}

} // namespace gangway::port
