#include "tools/port/Placer.h"

using namespace llvm;

namespace gangway::port {
namespace {

void writeClauses(const Program &P, const ParallelLoop &Loop, Directive &To) {
  const Function &F = P.functionOf(*Loop.Statement);
  const auto Name = [&](const Path &Variable) {
    return spell(P, expressionFor(Variable), {F, Loop.Statement->Line})
        .value_or(Variable.root().Name);
  };
  if (Loop.Joined.size() > 1)
    To.add("collapse", std::to_string(Loop.Joined.size()));
  for (const Path &Each : Loop.Clauses.Private)
    To.add("private", Name(Each));
  for (const auto &[Total, Operator] : Loop.Clauses.Reductions) {
    const bool IsLogical = F.isFortran() && Operator.size() == 2;
    To.add("reduction(" +
               (!IsLogical         ? Operator
                : Operator == "&&" ? ".and."
                                   : ".or.") +
               ":",
           Name(Total));
  }
}

const char *directiveOf(const Kernel &K, const ParallelLoop &Inner) {
  if (K.isSequential())
    return K.Runs == Kernel::Order::InEachGang ? "loop gang(static:1) vector"
                                               : "loop independent";
  // A whole nest has work enough for the lanes. A single loop may be short.
  return K.VectorRoutines.empty() && Inner.Joined.size() == 1 ? "loop"
                                                              : "loop vector";
}

/// False if it has learnt that the plan must change.
bool writeKernels(const Effects &E, Plan &Made, Lessons &Learnt) {
  Patch &Out = Made.Directives;
  const size_t Known = Learnt.Left.size();
  for (const Kernel &K : make_second_range(Made.Chosen.Kernels)) {
    if (K.Is == Kernel::Form::Given)
      continue;
    if (Directive &Own = Out.at(constructOf(K)); !K.isSequential())
      writeClauses(E.P, K, Own);
    if (K.Is == Kernel::Form::Implied &&
        E.P.functionOf(*K.Statement).isFortran())
      Out.at({K.Statement, Slot::EndConstruct, "end kernels"});
    std::set<const Node *> Atomics = K.Clauses.Atomics;
    for (const ParallelLoop &Inner : K.Inner) {
      writeClauses(
          E.P, Inner,
          Out.at({Inner.Statement, Slot::Construct, directiveOf(K, Inner)}));
      Atomics.insert(Inner.Clauses.Atomics.begin(),
                     Inner.Clauses.Atomics.end());
    }
    for (const Node *Update : Atomics)
      Out.at({Update, Slot::Construct, "atomic update"});
    for (const Function *Callee : functionsUnder(E.P, *K.Statement))
      if (!Out.addRoutine(*Callee,
                          K.VectorRoutines.contains(Callee) ? "vector" : "seq"))
        Learnt.Left[K.Statement] = {"it calls '" + Callee->Name +
                                        "', whose source is not in this folder",
                                    "run in a folder that holds it"};
  }
  for (const Variable *Global : Made.Chosen.Declared)
    if (!Out.addDeclare(*Global))
      for (const Kernel &K : make_second_range(Made.Chosen.Kernels))
        if (any_of(dataOf(E, K), [&](const auto &Data) {
              return &Data.first.To.root() == Global;
            }))
          Learnt.Left[K.Statement] = {
              "it uses '" + Global->Name +
                  "', whose source is not in this folder",
              "run in a folder that holds it"};
  return Learnt.Left.size() == Known;
}

/// Whether it makes a library's call that `Matches`, or its callees do.
bool reachesLibrary(const Program &P, const Node &Statement,
                    function_ref<bool(StringRef)> Matches) {
  return mayCall(P, Statement, [&](const Node &Call) {
    return !P.calleeOf(Call) && Matches(StringRef(Call.Text).lower());
  });
}

/// Starts the device before the program starts its timer, so that the time that
/// it prints is that of its work.
void startDevice(const Function &Main, const Program &P, const Sources &Text,
                 Plan &Made) {
  const Node *Timer = nullptr;
  for (const Node &S : Main.Body.Parts) {
    // The program may choose its device, or MPI may.
    if (reachesLibrary(P, S, [](StringRef Name) {
          return Name.starts_with("acc_") || Name.starts_with("mpi_init");
        }))
      Timer = nullptr;
    else if (!Timer && reachesLibrary(P, S, [](StringRef Name) {
               return Name.contains("time") || Name.contains("clock") ||
                      Name == "now";
             }))
      Timer = &S;
    const std::set<const Function *> Callees = functionsUnder(P, S);
    if (none_of(make_first_range(Made.Chosen.Kernels), [&](const Node *K) {
          return P.contains(S, *K) || Callees.contains(&P.functionOf(*K));
        }))
      continue;
    if (Timer && Text.hasRoomBefore(*Timer))
      Made.Directives.at({Timer, Slot::Enter, "init", "", INT32_MAX});
    return;
  }
}

void polish(const Program &P, const Sources &Text, Plan &Made) {
  const std::map<const Node *, Kernel> &Kernels = Made.Chosen.Kernels;
  // From the last, so that each construct still has its own directive.
  for (const Node *S : reverse(make_first_range(Kernels)))
    if (S != P.parentOf(*S)->Parts.data())
      Made.Directives.joinKernels(*(S - 1), *S);
  // A program that has directives has started its device in its own way.
  if (none_of(make_second_range(Kernels),
              [](const Kernel &K) { return K.Is == Kernel::Form::Given; }))
    for (const Function *F : P.BottomUp)
      if (F->IsMain)
        startDevice(*F, P, Text, Made);
}

} // namespace

Anchor constructOf(const Kernel &K) {
  const char *Name =
      K.VectorRoutines.empty() ? "parallel loop" : "parallel loop gang";
  if (K.isSequential())
    Name = K.Runs == Kernel::Order::InEachGang ? "parallel loop seq"
                                               : "kernels loop seq";
  return {K.Statement, Slot::Construct,
          K.Is == Kernel::Form::Loop ? Name : "kernels"};
}

Plan makePlan(const Effects &E, const Sources &Text, const Shares &Times,
              Lessons &Learnt) {
  // This ends, since each round that fails adds one of finitely many lessons.
  for (;;) {
    Plan Made{chooseKernels(E, Text, Times, Learnt), {E.P, Text}};
    if (Made.Chosen.Kernels.empty())
      return Made;
    Placer Data(E, Text, Learnt, Made);
    if (writeKernels(E, Made, Learnt) &&
        all_of(E.P.BottomUp,
               [&](const Function *F) { return Data.place(*F); })) {
      polish(E.P, Text, Made);
      return Made;
    }
  }
}

} // namespace gangway::port
