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
        all_of(E.P.BottomUp, [&](const Function *F) { return Data.place(*F); }))
      return Made;
  }
}

} // namespace gangway::port
