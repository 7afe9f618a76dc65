#include "tools/port/Loops.h"

#include "tools/port/Flow.h"
#include "tools/port/Scratch.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// Whether a caller passes one array for both. With `OnlyIfShifted`, that does
/// not count where both start at its first element.
bool mayBeOneArray(const Effects &E, const Function &F, const Path &A,
                   const Path &B, bool OnlyIfShifted) {
  return !F.IsUnderRecursion && any_of(F.Callers, [&](const CallSite &Site) {
    const Function &Caller = E.P.functionOf(*Site.Statement);
    const std::optional<Reference> X = E.inCaller(A, F, *Site.Call, Caller);
    const std::optional<Reference> Y = E.inCaller(B, F, *Site.Call, Caller);
    if (!X || !Y)
      return false;
    const bool AreAligned = OnlyIfShifted && X->isWhole() && Y->isWhole();
    return (X->To == Y->To && !AreAligned) ||
           (E.familyOf(X->To) == E.familyOf(Y->To) &&
            mayBeOneArray(E, Caller, X->To, Y->To, AreAligned));
  });
}

/// Whether all the uses of two plain arrays have one and the same subscript.
bool areInStep(ArrayRef<const Use *> Some, ArrayRef<const Use *> Others) {
  return all_of(concat<const Use *const>(Some, Others), [&](const Use *Each) {
    return Each->IsExact && Each->To.rank() == 1 &&
           Each->Subscripts.size() == 1 &&
           isSame(*Each->Subscripts[0], *Some[0]->Subscripts[0]);
  });
}

/// Finds the clauses that one loop needs, or the first obstacle to it.
class Judge {
public:
  Judge(const Effects &E, const Node &Loop, const std::set<Path> &Racing)
      : E(E), Loop(Loop), F(E.P.functionOf(Loop)), Racing(Racing),
        Index{{&E.P.variable(indexOf(Loop))}}, Uses(E.all(bodyOf(Loop))) {}

  Verdict run() {
    for (const Use *Each : Uses)
      if (Each->How == Access::Declare)
        Inside.insert(&Each->To.root());
    checkControl();
    traceIndex();
    std::map<Path, std::vector<const Use *>> Scalars, Arrays;
    for (const Use *Each : Uses)
      if (Each->To.isScalar() || Each->How == Access::Repoint) {
        Scalars[Each->To].push_back(Each);
      } else if (Each->isOfData()) {
        for (const Reference &Origin : E.origins(*Each, F))
          Arrays[Origin.To].push_back(Each);
      }
    for (const auto &[Scalar, OfIt] : Scalars)
      if (isShared(Scalar, OfIt))
        judgeScalar(Scalar, OfIt);
    bool KeepsToPoints = !Result.Blocker && Result.Reductions.empty();
    for (const auto &[Array, OfIt] : Arrays)
      if (isShared(Array, OfIt)) {
        judgeArray(Array, OfIt);
        for (const auto &[Other, OfOther] : Arrays) {
          if (Other == Array)
            continue;
          Result.NeedsRun |=
              mayBeOneArray(E, F, Array, Other, areInStep(OfIt, OfOther));
          if (!Result.Atomics.empty() && !commute(OfIt, OfOther) &&
              mayBeOneArray(E, F, Array, Other, false))
            block("the order of its updates of " + Array.quoted() + " and " +
                      Other.quoted() + " matters, and they may be one array",
                  "");
        }
        KeepsToPoints &=
            Result.Private.contains(Array) || differInComponent(OfIt);
      }
    Result.MeetsAtOnePoint = KeepsToPoints && Result.Blocker;
    Result.IsRecurrence = Recurrences != 0 && Recurrences == Obstacles;
    return std::move(Result);
  }

private:
  enum Trace : uint8_t { FollowsIndex = 1, ComesFromData = 2 };

  void block(const Twine &Cause, const Twine &Remedy) {
    if (!Result.Blocker)
      Result.Blocker = {Cause.str(), Remedy.str()};
    ++Obstacles;
  }

  /// Whether iterations write it, and it outlives them.
  [[nodiscard]] bool isShared(const Path &P, ArrayRef<const Use *> OfIt) const {
    return !Inside.contains(&P.root()) && any_of(OfIt, [](const Use *Each) {
      return Each->How != Access::Read;
    });
  }

  void checkControl() {
    for (const Node *Jump : E.P.jumpsOutOf(bodyOf(Loop)))
      if (Jump->What != Kind::Cycle || &E.P.targetOf(*Jump) != &Loop)
        block("it may end early",
              "run every iteration, and find the result with a reduction");
    for (const Use &Bound : E.own(Loop))
      if (Bound.reads() && any_of(Uses, [&](const Use *Each) {
            return Each->How != Access::Read && Each->To.overlaps(Bound.To);
          }))
        block("it changes " + Bound.To.quoted() +
                  ", which its bounds depend on",
              "compute the bounds before the loop");
    if (any_of(Uses, [&](const Use *Each) {
          return Each->How != Access::Read && Each->To == Index;
        }))
      block("it changes its own index", "");
    if (Loop.Parts[0].Parts.size() == 1 && isReadAfter(E, Loop, Index))
      block("its index is read after it",
            "set " + Index.quoted() + " after the loop");
  }

  /// One variable may be the index of several inner loops.
  [[nodiscard]] uint8_t traceOfName(const Node &Name, const Node &In) const {
    for (const Node *At = &In; At != &Loop; At = E.P.parentOf(*At))
      if (const Node &Around = *E.P.parentOf(*At);
          &Around != &Loop && Around.What == Kind::Loop &&
          isSame(indexOf(Around), Name))
        return traceOf(startOf(Around).Parts[1], Around);
    return Traces.lookup(&E.P.variable(Name));
  }

  [[nodiscard]] uint8_t traceOf(const Node &Expression, const Node &In) const {
    uint8_t Found = 0;
    forEachExpression(Expression, [&](const Node &N) {
      if (N.What == Kind::Name)
        Found |= traceOfName(N, In);
      if (N.What == Kind::Element ||
          (N.What == Kind::Call && !N.has(outline::IsPure)))
        Found |= ComesFromData;
    });
    return Found;
  }

  /// What the element that is accessed depends on.
  [[nodiscard]] uint8_t traceOf(const Use &U) const {
    uint8_t Found = U.To.isIndirect() ? Traces.lookup(&U.To.root()) : 0;
    for (const Node *Subscript : U.Subscripts)
      Found |= traceOf(*Subscript, *U.Statement);
    // Under `if (i == 0)`, only one iteration makes the access.
    for (const Node *At = U.Statement; At != &Loop; At = E.P.parentOf(*At))
      if (const Node &If = *E.P.parentOf(*At);
          If.What == Kind::Branch && At == &If.Parts[1] &&
          bare(If.Parts[0]).Text == "==" &&
          isSame(bare(If.Parts[0]).Parts[0], indexOf(Loop)))
        Found |= FollowsIndex;
    if (U.Callee && !U.IsExact &&
        (!isLocalArray(U.To) || !U.Subscripts.empty()))
      Found |= traceOf(*U.Call, *U.Statement) & FollowsIndex;
    return Found;
  }

  [[nodiscard]] bool isLocalArray(const Path &P) const {
    return isLocal(P, F) && !P.isIndirect();
  }

  /// Finds the variables whose values depend on the index.
  void traceIndex() {
    Traces[&Index.root()] = FollowsIndex;
    for (bool Grows = true; std::exchange(Grows, false);)
      for (const Use *Each : Uses) {
        if (Each->How == Access::Read ||
            (Each->isOfData() && !Each->To.isScalar() &&
             !isLocalArray(Each->To)))
          continue;
        const uint8_t Found = traceOf(
            Each->Value ? *Each->Value : *Each->Statement, *Each->Statement);
        uint8_t &Known = Traces[&Each->To.root()];
        Grows |= (Found & ~Known) != 0;
        Known |= Found;
      }
  }

  [[nodiscard]] bool isConditional(const Use &U) const {
    const Node *At = U.Statement;
    while (At != &Loop && At->What != Kind::Branch)
      At = E.P.parentOf(*At);
    return At != &Loop;
  }

  void judgeScalar(const Path &Scalar, ArrayRef<const Use *> OfIt) {
    const std::string Name = Scalar.quoted();
    const std::string &Operator = OfIt.front()->Operator;
    const bool Reduces =
        !Operator.empty() && all_of(OfIt, [&](const Use *Each) {
          return Each->Operator == Operator;
        });
    const Path Whole{{&Scalar.root()}};
    if (!Whole.isScalar() ? Whole != Scalar
                          : Whole.root().has(outline::HasPointers) ||
                                (Reduces && Whole != Scalar))
      return block(
          "all iterations set the member " + Name,
          "use a local variable in the loop, and set the member after it");
    if (globalsOfRoutines(E, Loop).contains(Whole))
      return block("the global " + Name +
                       " is set in it, and used by a procedure that it calls",
                   "pass " + Name + " as an argument");
    if (Reduces) {
      Result.Reductions[Scalar] = Operator;
      return;
    }
    if (firstUse(E, bodyOf(Loop), Scalar) == First::Read) {
      if (!isWrittenFirst(E, bodyOf(Loop), Scalar) ||
          mayHaveValue(E, Loop, Scalar))
        return block(
            "each iteration needs the " + Name + " of the one before",
            "set it in every iteration, or use it only in a reduction");
      Result.NeedsRun = true;
    }
    if (isReadAfter(E, Loop, Scalar))
      return block(Name + " is set in it, and read after it",
                   "set it after the loop, or find it with a reduction");
    Result.Private.insert(Whole);
  }

  /// Whether they are as `a[i]` and `a[i-1]`, which saves a trial.
  [[nodiscard]] bool areNeighbours(const Use &Write, const Use &Other) const {
    if (!Write.IsExact || !Other.IsExact || Write.To != Other.To ||
        Write.Subscripts.size() != Other.Subscripts.size() ||
        std::abs(Loop.Parts[2].Value) != 1)
      return false;
    bool IsShifted = false;
    for (const auto [Written, Used] : zip(Write.Subscripts, Other.Subscripts)) {
      const Node &Own = indexOf(Loop);
      const auto IsNext = [&](const Node &A, const Node &B) {
        return isSame(A, Own) && bare(B).Parts.size() == 2 &&
               (bare(B).Text == "+" || bare(B).Text == "-") &&
               isSame(bare(B).Parts[0], Own) && bare(B).Parts[1].Text == "1";
      };
      if (IsNext(*Written, *Used) || IsNext(*Used, *Written))
        IsShifted = true;
      else if (!isSame(*Written, *Used))
        return false;
    }
    // Under a condition, as in a red-black sweep, they may never meet.
    return IsShifted && !isConditional(Write) &&
           E.P.jumpsOutOf(bodyOf(Loop)).empty();
  }

  /// The value of a scalar that the loop sets in just one place.
  [[nodiscard]] const Node &resolve(const Node &Expression) const {
    const Node &N = bare(Expression);
    const auto Sets = [&](const Use *Each) {
      return N.What == Kind::Name && Each->How == Access::Write &&
             Each->To == Path{{&E.P.variable(N)}};
    };
    const auto Only = find_if(Uses, Sets);
    return count_if(Uses, Sets) == 1 && (*Only)->Value && (*Only)->Sets &&
                   (*Only)->Statement->What == Kind::Simple
               ? bare(*(*Only)->Value)
               : N;
  }

  /// Whether `Other` is `Model`, but for constants in place of the index.
  [[nodiscard]] bool isAtSamePoint(const Node &Model, const Node &Other) const {
    const Node &A = bare(Model);
    const Node &B = bare(Other);
    if (isSame(A, indexOf(Loop)))
      return isSame(A, B) || B.has(outline::IsConstant);
    return A.What == B.What && A.Text == B.Text && A.Id == B.Id &&
           (A.What == Kind::Operator || A.Parts.empty()) &&
           A.What != Kind::Other &&
           (A.What != Kind::Name ||
            !(traceOfName(A, bodyOf(Loop)) & FollowsIndex)) &&
           std::ranges::equal(A.Parts, B.Parts, [&](auto &X, auto &Y) {
             return isAtSamePoint(X, Y);
           });
  }

  /// Whether all accesses are as one that follows the index, but for that.
  [[nodiscard]] bool differInComponent(ArrayRef<const Use *> OfIt) const {
    return any_of(OfIt, [&](const Use *Model) {
      return (traceOf(*Model) & FollowsIndex) != 0 &&
             all_of(OfIt, [&](const Use *Each) {
               return Each->IsExact && Each->To == Model->To &&
                      std::ranges::equal(Model->Subscripts, Each->Subscripts,
                                         [&](const Node *A, const Node *B) {
                                           return isAtSamePoint(resolve(*A),
                                                                resolve(*B));
                                         });
             });
    });
  }

  /// `atomic` keeps no order, so all updates of an array need one operator.
  [[nodiscard]] bool commute(ArrayRef<const Use *> Some,
                             ArrayRef<const Use *> Others) const {
    std::set<std::string> Operators;
    for (const Use *Each : concat<const Use *const>(Some, Others))
      for (const Node *Update : Each->Updates)
        for (const Use &Own : E.own(*Update))
          if (!Own.Updates.empty() && !Own.Operator.empty())
            Operators.insert(Own.Operator == "-" ? "+" : Own.Operator);
    return Operators.size() <= 1;
  }

  void judgeArray(const Path &Array, ArrayRef<const Use *> OfIt) {
    const auto Writes = make_filter_range(
        OfIt, [](const Use *Each) { return Each->How == Access::Write; });
    const auto Has = [&](Trace Wanted) {
      return [this, Wanted](const Use *Each) {
        return (traceOf(*Each) & Wanted) != 0;
      };
    };
    const bool Follows = all_of(Writes, Has(FollowsIndex));
    if (all_of(OfIt, [](const Use *Each) { return !Each->Updates.empty(); }) &&
        commute(OfIt, OfIt)) {
      Result.Scattered.insert(Array);
      // As in `a[i] += f; a[j] -= f`, where only the first follows the index.
      if (Racing.contains(Array) ||
          (Follows ? any_of(Writes, Has(ComesFromData))
                   : any_of(Writes, Has(FollowsIndex)))) {
        for (const Use *Each : OfIt)
          Result.Atomics.insert(Each->Updates.begin(), Each->Updates.end());
        return;
      }
    }
    if (Follows && any_of(Writes, [&](const Use *Write) {
          return any_of(OfIt, [&](const Use *Other) {
            return areNeighbours(*Write, *Other);
          });
        })) {
      ++Recurrences;
      return block("its iterations depend on each other through " +
                       Array.quoted(),
                   "write the results to another array");
    }
    if (Follows) {
      Result.IsPlain &= any_of(seq(Array.rank()), [&](size_t Axis) {
        return all_of(OfIt, [&](const Use *Each) {
          return Each->To == Array && Each->IsExact &&
                 Axis < Each->Subscripts.size() &&
                 isSame(*Each->Subscripts[Axis], indexOf(Loop));
        });
      });
      return;
    }
    const std::string Name = Array.quoted();
    if (!isWrittenFirst(E, bodyOf(Loop), Array) ||
        isReadAfter(E, Loop, Array, Doubt::Sets) ||
        any_of(OfIt, [&](const Use *Each) { return Each->To != Array; }))
      return block("all iterations write the same elements of " + Name, "");
    if (Array.Steps.size() > 1 || Array.depth() != 0 ||
        Array.root().has(outline::IsPointer) ||
        Array.root().has(outline::IsAssumedSize) ||
        globalsOfRoutines(E, Loop).contains(Array))
      return block("all iterations use " + Name + " as scratch space",
                   "declare it as a local array");
    if (const Coverage Own = coverageOf(E, Loop, Array);
        Own != Coverage::Sure) {
      if (Own == Coverage::Conditional || mayHaveValue(E, Loop, Array))
        return block("an iteration may read elements of " + Name +
                         " that it has not set",
                     "set them in each iteration, or declare it in the loop");
      Result.NeedsRun = true;
    }
    Result.NeedsRun |= isReadAfter(E, Loop, Array);
    Result.Private.insert(Array);
    Result.IsPlain = false;
  }

  const Effects &E;
  const Node &Loop;
  const Function &F;
  const std::set<Path> &Racing;
  const Path Index;
  const std::vector<const Use *> Uses;
  /// The variables that each iteration declares.
  std::set<const Variable *> Inside;
  DenseMap<const Variable *, uint8_t> Traces;
  unsigned Obstacles = 0;
  unsigned Recurrences = 0;
  Verdict Result;
};

} // namespace

std::set<Path> globalsOfRoutines(const Effects &E, const Node &Statement) {
  std::set<Path> Found;
  for (const Use *Each : E.all(Statement)) {
    if (!Each->Callee)
      continue;
    const Variable &Root = Each->Inner.root();
    // A lambda is given what it captures, but not so an internal procedure.
    if ((Root.has(outline::IsStatic) ||
         (Each->Callee->isFortran() && Root.Owner != Each->Callee->Id)) &&
        !(Root.Rank == 0 && Root.has(outline::IsReadOnly)))
      Found.insert({{&Root}});
  }
  return Found;
}

std::optional<Obstacle> findDeviceObstacle(const Effects &E,
                                           const Node &Statement) {
  if (const Node *Call = E.hostCallIn(Statement)) {
    if (Call->What != Kind::Call)
      return Obstacle{
          "it assigns through an expression that names no one array",
          "name the array itself"};
    const std::string Name =
        Call->Text.empty() ? "a function pointer" : "'" + Call->Text + "'";
    return Obstacle{"it uses " + Name + ", which only the host can run",
                    "move that out of the loop"};
  }
  for (const Use *Each : E.all(Statement))
    for (const Reference &R : E.origins(*Each, E.P.functionOf(Statement))) {
      const std::string Name = R.To.quoted();
      if (Each->How == Access::Allocate || Each->How == Access::Release)
        return Obstacle{"it gives " + Name + " new memory",
                        "allocate it before the loop"};
      if (any_of(R.To.Steps, [](const Variable *V) {
            return V && V->has(outline::IsOpaque);
          }))
        return Obstacle{
            "no standard data clause can name the data of " + Name,
            R.To.last().has(outline::IsVector)
                ? "keep that data in a plain array, or give --vectors"
                : "keep that data in a plain array"};
      if (R.IsNested)
        return Obstacle{"it reaches " + Name +
                            " through an array of structures",
                        "move the loop into a procedure that gets one of them"};
    }
  for (const Path &Global : globalsOfRoutines(E, Statement))
    if (!Global.root().Owner.empty() ||
        Global.root().has(outline::IsInCommon) ||
        Global.root().has(outline::HasPointers))
      return Obstacle{"it calls a procedure that uses " + Global.quoted() +
                          ", which 'declare' cannot name",
                      "pass " + Global.quoted() + " as an argument"};
  return std::nullopt;
}

Verdict judgeLoop(const Effects &E, const Node &Loop,
                  const std::set<Path> &Racing) {
  Verdict Result;
  // A `do concurrent` is judged only once `kernels` has been ruled out.
  if (Loop.has(outline::IsConcurrent))
    Result.Blocker = findDeviceObstacle(E, Loop).value_or(
        Obstacle{"no 'kernels' construct can stand around it",
                 "write it as 'do' loops"});
  else if (Loop.What != Kind::Loop || indexOf(Loop).What != Kind::Name)
    Result.Blocker = {"its trip count is not known when it starts",
                      "count it with an integer index"};
  else
    Result.Blocker = findDeviceObstacle(E, Loop);
  return Result.Blocker ? Result : Judge(E, Loop, Racing).run();
}

bool isShort(const Node &Loop) {
  return tripCountOf(Loop).value_or(ShortLoop) < ShortLoop;
}

std::optional<int64_t> tripCountOf(const Node &Loop) {
  if (Loop.What != Kind::Loop)
    return std::nullopt;
  const Node *Bounds[] = {&startOf(Loop).Parts[1], &Loop.Parts[1],
                          &Loop.Parts[2]};
  if (any_of(
          Bounds,
          [](const Node *N) { return !bare(*N).has(outline::IsConstant); }) ||
      bare(*Bounds[2]).Value == 0)
    return std::nullopt;
  return std::abs((bare(*Bounds[1]).Value - bare(*Bounds[0]).Value) /
                  bare(*Bounds[2]).Value);
}

} // namespace gangway::port
