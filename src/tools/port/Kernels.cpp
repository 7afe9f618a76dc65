#include "tools/port/Kernels.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// A nest is worth porting from this share of the time. One that runs only
/// once must pay for its own copies.
constexpr double HotShare = 0.01;
constexpr double HotShareOnce = 0.05;

class Chooser {
public:
  Chooser(const Effects &E, const Sources &Text, const Shares &Times,
          const Lessons &Learnt)
      : E(E), P(E.P), Text(Text), Times(Times), Learnt(Learnt) {}

  Choice run() {
    for (const Function *F : reverse(P.BottomUp))
      if (!Result.Routines.contains(F))
        findHot(F->Body, Repeated.contains(F));
    findSteps();
    for (size_t Before = 0; Before != Result.Kernels.size();) {
      Before = Result.Kernels.size();
      for (const Function *F : reverse(P.BottomUp))
        if (!Result.Routines.contains(F))
          findCold(F->Body, Result.InSteps.contains(F));
    }
    for (const Node *Step : Result.Steps)
      if (const Node *Body = P.parentOf(*Step);
          !P.functionOf(*Step).IsMain && !P.parentOf(*Body))
        findSums({Step + 1, ArrayRef(Body->Parts).end()});
    Result.Declared.insert(Learnt.Declared.begin(), Learnt.Declared.end());
    return std::move(Result);
  }

private:
  const Verdict &verdictOf(const Node &Loop) {
    const auto [Known, IsNew] = Verdicts.try_emplace(&Loop);
    if (!IsNew)
      return Known->second;
    const auto Racing = Learnt.Racing.find(&Loop);
    Verdict &V = Known->second = judgeLoop(
        E, Loop,
        Racing == Learnt.Racing.end() ? std::set<Path>() : Racing->second);
    if (Learnt.Sequential.contains(&Loop)) {
      V.Blocker = Learnt.Sequential.at(&Loop);
      V.MeetsAtOnePoint = V.IsRecurrence = false;
    }
    if (!V.Blocker &&
        !all_of(V.Atomics, [&](const Node *S) { return Text.canPrefix(*S); }))
      V.Blocker = {"an update that needs 'atomic' shares its line",
                   "give it a line of its own"};
    return V;
  }

  /// Joins the loops of a tight nest. Gives the innermost of them.
  const Node &collapse(ParallelLoop &Nest) {
    const Node *Last = Nest.Statement;
    Nest.Clauses = verdictOf(*Last);
    std::set<Path> Indices;
    for (;;) {
      Nest.Joined.push_back(Last);
      Indices.insert({{&P.variable(indexOf(*Last))}});
      const std::vector<const Node *> Body = statementsOf(bodyOf(*Last));
      if (Body.size() != 1 || Body[0]->What != Kind::Loop ||
          Text.hasHint(*Body[0]) ||
          any_of(bodyOf(*Last).Parts, [&](const Node &Each) {
            return Each.isStatement() && P.isEntered(Each);
          }))
        break;
      const Verdict &Inner = verdictOf(*Body[0]);
      std::set<Path> Own = Inner.Private;
      Own.insert({{&P.variable(indexOf(*Body[0]))}});
      if (Inner.Blocker || Inner.Reductions != Nest.Clauses.Reductions ||
          any_of(Nest.Clauses.Private,
                 [&](const Path &Each) {
                   return !Own.contains(Each) && !Indices.contains(Each);
                 }) ||
          any_of(E.own(*Body[0]), [&](const Use &Bound) {
            return Bound.reads() && (Indices.contains(Bound.To) ||
                                     Bound.Callee || !Bound.To.isScalar());
          }))
        break;
      Last = Body[0];
      Nest.Clauses.Atomics.insert(Inner.Atomics.begin(), Inner.Atomics.end());
      Nest.Clauses.NeedsRun |= Inner.NeedsRun;
      Nest.Clauses.IsPlain &= Inner.IsPlain;
    }
    // Fortran's indices are all private by themselves.
    if (P.functionOf(*Last).isFortran())
      forEachStatement(*Last, [&](const Node &Each) {
        if (Each.What == Kind::Loop && indexOf(Each).What == Kind::Name)
          Indices.insert({{&P.variable(indexOf(Each))}});
      });
    for (const Path &Index : Indices)
      Nest.Clauses.Private.erase(Index);
    return *Last;
  }

  bool holdsParallelLoop(const Node &Statement) {
    bool Found = false;
    forEachStatement(Statement, [&](const Node &Each) {
      Found |=
          Each.What == Kind::Loop && !verdictOf(Each).Blocker && !isShort(Each);
    });
    return Found;
  }

  /// Whether a function sweeps over a whole grid, and so has work enough for
  /// kernels of its own. One that works on a block has loops that run in order.
  bool sweepsGrid(const Function &F) {
    bool HasNest = false;
    for (const Node *Each : statementsOf(F.Body)) {
      if (!isLoop(*Each))
        continue;
      if (verdictOf(*Each).Blocker)
        return false;
      ParallelLoop Nest{Each};
      collapse(Nest);
      HasNest |= count_if(Nest.Joined,
                          [](const Node *Loop) { return !isShort(*Loop); }) > 1;
    }
    return HasNest;
  }

  /// For a loop over a few components, around a nest over the points.
  std::optional<Kernel> planComponents(const Node &Loop) {
    const std::vector<const Node *> Body = statementsOf(bodyOf(Loop));
    if (!verdictOf(Loop).MeetsAtOnePoint || !isShort(Loop) ||
        Body.size() != 1 || Body[0]->What != Kind::Loop ||
        verdictOf(*Body[0]).Blocker || !Text.canPrefix(Loop) ||
        Text.hasHint(Loop) || Text.hasHint(*Body[0]))
      return std::nullopt;
    std::optional<Kernel> Points = planLoop(*Body[0]);
    // Gangs get the same shares only of loops with the same bounds.
    if (!Points || !Points->Inner.empty() || isTiny(*Points) ||
        !Points->Clauses.Atomics.empty() ||
        !Points->Clauses.Reductions.empty() ||
        any_of(Points->Joined, [&](const Node *Each) {
          return any_of(E.own(*Each), [&](const Use &Bound) {
            return Bound.To == Path{{&P.variable(indexOf(Loop))}};
          });
        }))
      return std::nullopt;
    Points->Clauses.NeedsRun = true;
    Kernel K{{&Loop, {&Loop}, verdictOf(Loop)}, Kernel::Form::Loop, {*Points}};
    K.Runs = Kernel::Order::InEachGang;
    return K;
  }

  /// For a recurrence along one axis, around a nest over the other axes. Under
  /// `kernels` the compiler may run it in each lane, and so in one launch.
  std::optional<Kernel> planRecurrence(const Node &Loop) {
    const std::vector<const Node *> Body = statementsOf(bodyOf(Loop));
    if (!verdictOf(Loop).IsRecurrence || Body.size() != 1 ||
        Body[0]->What != Kind::Loop || verdictOf(*Body[0]).Blocker ||
        !Text.canPrefix(Loop) || Text.hasHint(Loop) || Text.hasHint(*Body[0]))
      return std::nullopt;
    const std::optional<Kernel> Across = planLoop(*Body[0]);
    if (!Across || !Across->Inner.empty() || isTiny(*Across) ||
        !Across->Clauses.Reductions.empty())
      return std::nullopt;
    Kernel K{{&Loop, {&Loop}, verdictOf(Loop)}, Kernel::Form::Loop, {*Across}};
    K.Runs = Kernel::Order::InLaunches;
    return K;
  }

  std::optional<Kernel> planLoop(const Node &Loop) {
    if (std::optional<Kernel> K = planComponents(Loop))
      return K;
    if (std::optional<Kernel> K = planRecurrence(Loop))
      return K;
    const Function &F = P.functionOf(Loop);
    std::optional<Obstacle> Why = verdictOf(Loop).Blocker;
    if (!Why && F.IsUnderRecursion)
      Why = {"a recursive function runs it", "make the recursion a loop"};
    if (!Why && Text.linesOf(F.File).empty())
      Why = {"its file is made by the build, or lies outside this folder",
             "keep that file among the folder's sources"};
    if (!Why && !Text.canPrefix(Loop))
      Why = {"no directive can stand above it",
             "start it on a line of its own, outside macros and templates"};
    if (!Why && Text.hasHint(Loop) &&
        (verdictOf(Loop).NeedsRun || !verdictOf(Loop).Atomics.empty()))
      Why = {
          "it has a '#pragma GCC', beside which GCC takes no 'loop' directive",
          "remove that line"};
    if (Why) {
      Result.Left[&Loop] = *Why;
      return std::nullopt;
    }
    Kernel K{{&Loop}};
    const Node &Last = collapse(K);
    const bool IsNarrow = K.Joined.size() == 1 && isShort(Loop);
    if (IsNarrow && holdsParallelLoop(bodyOf(Loop)))
      return std::nullopt;
    for (const Function *Callee : functionsUnder(P, Loop))
      if (Callers.contains(Callee) ||
          (IsNarrow && holdsParallelLoop(Callee->Body)) ||
          (K.Joined.size() == 1 && sweepsGrid(*Callee)))
        return std::nullopt;
    if (Text.hasHint(Loop))
      return Kernel{{&Loop}, Kernel::Form::Implied};
    if (K.Joined.size() == 1 && !isShort(Loop)) {
      addInnerLoops(bodyOf(Last), K);
      for (const Node *Each : statementsOf(bodyOf(Last)))
        addVectorRoutine(*Each, K);
    }
    return K;
  }

  /// Takes the outermost parallel loops, also inside those that run in order.
  /// Gives whether each loop of `Body` is one of them or holds one.
  bool addInnerLoops(const Node &Body, Kernel &K) {
    bool AllHaveOne = true;
    for (const Node *Each : statementsOf(Body)) {
      if (!isLoop(*Each))
        continue;
      const size_t Before = K.Inner.size();
      if (verdictOf(*Each).Blocker || isShort(*Each) ||
          Learnt.Small.contains(Each))
        addInnerLoops(bodyOf(*Each), K);
      else if (Text.canPrefix(*Each) && !Text.hasHint(*Each))
        collapse(K.Inner.emplace_back(Each));
      AllHaveOne &= K.Inner.size() != Before || isShort(*Each);
    }
    return AllHaveOne;
  }

  /// Where a loop over blocks calls a procedure that sweeps over one block, a
  /// gang takes each block, and its lanes share the procedure's loops.
  void addVectorRoutine(const Node &S, Kernel &K) {
    const Function *Callee = S.What == Kind::Simple && S.Parts.size() == 1 &&
                                     S.Parts[0].What == Kind::Call
                                 ? P.calleeOf(S.Parts[0])
                                 : nullptr;
    if (!Callee || Callee->Callers.size() != 1 || Callee->IsAddressTaken ||
        !Callee->hasPrototype())
      return;
    const size_t Before = K.Inner.size();
    if (!addInnerLoops(Callee->Body, K))
      K.Inner.resize(Before);
    if (K.Inner.size() != Before)
      K.VectorRoutines.insert(Callee);
  }

  /// Whether `kernels` and `end kernels` can stand around it.
  [[nodiscard]] bool fitsKernels(const Node &S) const {
    return !P.functionOf(S).IsUnderRecursion && !findDeviceObstacle(E, S) &&
           Text.hasRoomBefore(S) && Text.hasRoomAfter(S) &&
           none_of(functionsUnder(P, S), [&](const Function *Callee) {
             return Callers.contains(Callee);
           });
  }

  /// Whether it gets an array, and goes through it in order. One lane would
  /// then do all of that work.
  bool sweepsInOrder(const Function &F) {
    bool Found = false;
    forEachStatement(F.Body, [&](const Node &S) {
      Found |=
          isLoop(S) && !S.has(outline::IsConcurrent) && verdictOf(S).Blocker;
    });
    return Found &&
           any_of(E.of(F).Uses, [](const Use &Each) { return Each.Rank != 0; });
  }

  bool isArrayAssignment(const Node &S) {
    if (S.What != Kind::Simple || !P.functionOf(S).isFortran())
      return false;
    const std::set<const Function *> Callees = functionsUnder(P, S);
    return any_of(E.own(S),
                  [&](const Use &Each) {
                    return Each.Rank != 0 &&
                           (Callees.empty() ||
                            (Each.How == Access::Write && !Each.Callee));
                  }) &&
           none_of(Callees,
                   [&](const Function *F) { return sweepsInOrder(*F); }) &&
           all_of(E.own(S),
                  [](const Use &Each) {
                    return Each.isOfData() &&
                           !Each.To.last().has(outline::HasPointers) &&
                           (Each.How == Access::Read || !Each.To.isScalar() ||
                            Each.To.Steps.size() == 1);
                  }) &&
           fitsKernels(S);
  }

  /// Whether its launch would take longer than the host takes for its work.
  [[nodiscard]] bool isTiny(const Kernel &K) const {
    const Node &S = *K.Statement;
    if (isLoop(S))
      return K.Is == Kernel::Form::Loop && K.Joined.size() == 1 &&
             K.Inner.empty() && isShort(S);
    return all_of(E.own(S), [](const Use &Each) {
      return Each.Rank == 0 ||
             countElements(Each).value_or(ShortLoop) < ShortLoop;
    });
  }

  /// Whether a long loop on the host, within the time loop, repeats it.
  [[nodiscard]] bool isInHostSweep(const Node &S) const {
    for (const Node *At = P.parentOf(S); At; At = P.parentOf(*At))
      if (isLoop(*At) && !Result.Steps.contains(At) &&
          (At->What == Kind::While || !isShort(*At)))
        return true;
    const Function &F = P.functionOf(S);
    return !F.IsUnderRecursion && any_of(F.Callers, [&](const CallSite &Site) {
      return isInHostSweep(*Site.Statement);
    });
  }

  /// The construct for a statement, if it can have one.
  std::optional<Kernel> plan(const Node &S) {
    if (isLoop(S) && !(S.has(outline::IsConcurrent) && fitsKernels(S)))
      return planLoop(S);
    if (isLoop(S) || isArrayAssignment(S))
      return Kernel{{&S}, Kernel::Form::Implied};
    return std::nullopt;
  }

  void take(const Kernel &K) {
    Result.Kernels[K.Statement] = K;
    Result.Left.erase(K.Statement);
    for (const Function *Callee : functionsUnder(P, *K.Statement))
      Result.Routines.insert(Callee);
    if (K.Is != Kernel::Form::Given)
      for (const Path &Global : globalsOfRoutines(E, *K.Statement))
        Result.Declared.insert(&Global.root());
    for (const auto &[Data, By] : dataOf(E, K))
      Result.Resident[E.familyOf(Data.To)] |= By->How == Access::Write;
    for (std::vector Open = {&P.functionOf(*K.Statement)}; !Open.empty();) {
      const Function *F = Open.back();
      Open.pop_back();
      if (Callers.insert(F).second)
        for (const CallSite &Site : F->Callers)
          Open.push_back(&P.functionOf(*Site.Statement));
    }
  }

  bool isSettled(const Node &S) {
    if (Learnt.Left.contains(&S))
      Result.Left[&S] = Learnt.Left.at(&S);
    return Learnt.Left.contains(&S) || Learnt.Withheld.contains(&S) ||
           Result.Kernels.contains(&S);
  }

  /// Takes the outermost statements that are worth a kernel for their time.
  void findHot(const Node &S, bool Repeats) {
    if (isSettled(S))
      return;
    if (Text.isOffloaded(S))
      return take({{&S}, Kernel::Form::Given, {}, /*IsHot=*/true});
    if (Learnt.Small.contains(&S)) {
      Result.Left[&S] = {
          "it has too few iterations at a time to be worth a launch",
          "make a loop around it parallel"};
      return;
    }
    if (Times.lookup(&S) >= HotShare)
      if (std::optional<Kernel> K = plan(S); K && !isTiny(*K)) {
        K->IsHot = true;
        if (Repeats || Times.lookup(&S) >= HotShareOnce)
          take(*K);
        return;
      }
    if (Repeats || isLoop(S))
      forEachExpression(S, [&](const Node &Call) {
        if (Call.What == Kind::Call)
          for (const Function *Callee : P.possibleCallees(Call))
            Repeated.insert(Callee);
      });
    for (const Node &Part : S.Parts)
      if (Part.isStatement())
        findHot(Part, Repeats || isLoop(S) || P.isEntered(Part));
  }

  /// Finds the host's loops around the kernels, in their callers too.
  void findSteps() {
    std::set<const Node *> Seen;
    std::vector<const Node *> Open;
    append_range(Open, make_first_range(Result.Kernels));
    while (!Open.empty()) {
      const Node *At = Open.back();
      Open.pop_back();
      if (!Seen.insert(At).second)
        continue;
      if (isLoop(*At) && !Result.Kernels.contains(At))
        Result.Steps.insert(At);
      if (const Node *Parent = P.parentOf(*At))
        Open.push_back(Parent);
      else
        for (const CallSite &Site : P.functionOf(*At).Callers)
          Open.push_back(Site.Statement);
    }
    for (const Node *Step : Result.Steps) {
      Result.Left.erase(Step);
      for (const Function *Callee : functionsUnder(P, *Step))
        Result.InSteps.insert(Callee);
    }
  }

  /// Whether the host would need a copy for a statement, or make one needed.
  [[nodiscard]] bool forcesCopy(const Node &S) const {
    return any_of(dataOf(E, {{&S}}), [&](const auto &Data) {
      const auto Known = Result.Resident.find(E.familyOf(Data.first.To));
      return Known != Result.Resident.end() && !Data.first.To.isScalar() &&
             (Known->second || Data.second->How == Access::Write);
    });
  }

  /// Takes the statements in those loops that would force a copy on the host.
  void findCold(const Node &S, bool InStep) {
    if (isSettled(S))
      return;
    const Function &F = P.functionOf(S);
    if (InStep && !Result.Steps.contains(&S) && S.What != Kind::Block &&
        S.What != Kind::Branch) {
      if (!forcesCopy(S))
        return;
      // What is prepared for output is wanted on the host.
      const bool IsOutput =
          E.of(F).Prints && !Callers.contains(&F) &&
          any_of(E.all(S), [](const Use *Each) {
            return Each->How == Access::Write && !Each->To.isScalar();
          });
      if (const std::optional<Kernel> K = IsOutput ? std::nullopt : plan(S);
          K && !(isTiny(*K) && isInHostSweep(S)))
        return take(*K);
      if (IsOutput || (E.hostCallIn(S) && mpiNameOf(*E.hostCallIn(S)).empty()))
        return;
    }
    for (const Node &Part : S.Parts)
      if (Part.isStatement())
        findCold(Part, InStep || Result.Steps.contains(&S));
  }

  /// Takes the loops that only reduce a solver's result before it returns. The
  /// data stays on the device for its caller, so the host would need a copy.
  void findSums(ArrayRef<Node> Statements) {
    for (const Node &S : Statements) {
      if (isSettled(S) || E.hostCallIn(S) || !forcesCopy(S) ||
          any_of(dataOf(E, {{&S}}), [](const auto &Data) {
            return Data.second->How == Access::Write &&
                   !Data.first.To.isScalar();
          }))
        continue;
      if (const std::optional<Kernel> K = plan(S); K && !isTiny(*K))
        take(*K);
      else if (S.What == Kind::Simple)
        for (const Function *Callee : functionsUnder(P, S))
          if (Callee->Callers.size() == 1)
            findSums(Callee->Body.Parts);
    }
  }

  const Effects &E;
  const Program &P;
  const Sources &Text;
  const Shares &Times;
  const Lessons &Learnt;
  std::map<const Node *, Verdict> Verdicts;
  /// The functions that some loop calls.
  std::set<const Function *> Repeated;
  /// Those that have kernels, or call such a function.
  std::set<const Function *> Callers;
  Choice Result;
};

} // namespace

Choice chooseKernels(const Effects &E, const Sources &Text, const Shares &Times,
                     const Lessons &Learnt) {
  return Chooser(E, Text, Times, Learnt).run();
}

std::vector<std::pair<Reference, const Use *>> dataOf(const Effects &E,
                                                      const Kernel &K) {
  std::vector<std::pair<Reference, const Use *>> Found;
  std::set<const Variable *> Own;
  for (const Path &Each : K.Clauses.Private)
    Own.insert(&Each.root());
  for (const Use *Each : E.all(*K.Statement)) {
    if (Each->How == Access::Declare)
      Own.insert(&Each->To.root());
    if (Each->isOfData())
      for (const Reference &R : E.origins(*Each, E.P.functionOf(*K.Statement)))
        if (!Own.contains(&R.To.root()))
          Found.emplace_back(R, Each);
  }
  return Found;
}

} // namespace gangway::port
