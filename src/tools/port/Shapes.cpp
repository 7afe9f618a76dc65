#include "tools/port/Shapes.h"

#include "tools/port/Arms.h"
#include "tools/port/Renamer.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// Goes back through a function from one place to an array's allocation.
class Search {
public:
  enum class State : uint8_t { Open, Done, Failed };

  Search(const Effects &E, const Function &F, Path Array, bool UsesCopies)
      : E(&E), F(&F), Array(std::move(Array)), UsesCopies(UsesCopies) {}

  void from(const Node &Statement, bool After) {
    if (After)
      through(Statement);
    const Node *At = &Statement;
    for (const Node *Parent = E->P.parentOf(*At); Parent && Is == State::Open;
         Parent = E->P.parentOf(*(At = Parent))) {
      if (isLoop(*Parent))
        noteWrites(*Parent);
      if (Parent->What == Kind::Block)
        while (At != Parent->Parts.data())
          through(*--At);
    }
  }

  /// Goes on into the callers, which must agree.
  void fromCallers() {
    if (Is != State::Open)
      return;
    const Variable &Last = Array.last();
    Shape Declared;
    for (size_t Level = 0; Level < Array.depth() && Array.Steps.size() == 1;
         ++Level)
      if (Last.Lengths[Level].What != Kind::Other)
        Declared.Lengths[Level] = {Last.Lengths[Level]};
    if (Declared.Lengths.size() == Array.depth())
      return finish(Declared);
    Is = State::Failed;
    std::optional<Shape> Agreed;
    for (const CallSite &Site : F->Callers) {
      const Function &Caller = E->P.functionOf(*Site.Statement);
      const std::optional<Reference> Passed =
          E->inCaller(Array, *F, *Site.Call, Caller);
      if (!Passed || !Passed->isWhole() || F->IsCallback || Budget == 0)
        return;
      Search Outer = acrossCall(Caller, Passed->To);
      Outer.from(*Site.Statement, false);
      Outer.fromCallers();
      // An array that is passed exists.
      if (Array.root().has(outline::IsParameter) && Array.Steps.size() == 1)
        Outer.Found.Conditions.clear();
      const Renamer Names(*E, *F, *Site.Call);
      if (Outer.Is != State::Done || !Outer.Found.change([&](Node &N) {
            return Names.toCallee(N, Caller);
          }) ||
          (Agreed && !Agreed->hasLengthsOf(Outer.Found)))
        return;
      Agreed = Outer.Found;
    }
    if (Agreed)
      finish(*Agreed);
  }

  State Is = State::Open;
  Shape Found;

private:
  [[nodiscard]] Search acrossCall(const Function &Other, Path There) const {
    Search Next(*E, Other, std::move(There), UsesCopies);
    Next.Budget = Budget - 1;
    return Next;
  }

  /// For `grid->n = n`, if that always runs and nothing changes the copy later.
  void noteCopy(const Node &S) {
    if (!UsesCopies || S.What != Kind::Simple || S.Parts.size() != 1 ||
        E->P.parentOf(S) != &F->Body || S.Parts[0].What != Kind::Assign ||
        !S.Parts[0].Text.empty())
      return;
    const Node &Value = bare(S.Parts[0].Parts[1]);
    const std::optional<Reference> To = E->refer(S.Parts[0].Parts[0], *F);
    if (Value.What == Kind::Name && To && To->Rank == 0 && To->isWhole() &&
        !Written.contains(To->To))
      Copies[Value.Id] = &S.Parts[0].Parts[0];
  }

  void nameByCopies(Node &N) const {
    if (const auto Copy = Copies.find(N.Id);
        N.What == Kind::Name && Copy != Copies.end())
      N = *Copy->second;
    else
      for (Node &Part : N.Parts)
        nameByCopies(Part);
  }

  [[nodiscard]] bool changesArray(const Use &U) const {
    return U.How > Access::Write && Array.startsWith(U.To);
  }

  void noteWrites(const Node &Statement) {
    for (const Use *Each : E->all(Statement))
      if (Each->How == Access::Write)
        for (const Reference &R : E->origins(*Each, *F))
          Written.insert(R.To);
  }

  /// Takes what is not known yet, if nothing has changed it since.
  void merge(Shape More) {
    const bool IsCurrent = More.change([&](Node &Expression) {
      bool Holds = true;
      forEachExpression(Expression, [&](const Node &N) {
        const std::optional<Reference> R = E->refer(N, *F);
        Holds &= !R || R->Rank != 0 || !Written.contains(R->To);
      });
      nameByCopies(Expression);
      return Holds;
    });
    Found.Lengths.merge(More.Lengths);
    append_range(Found.Conditions, More.Conditions);
    Found.IsZeroed |= More.IsZeroed;
    if (!IsCurrent)
      Is = State::Failed;
  }

  void finish(Shape More) {
    Is = State::Done;
    merge(std::move(More));
  }

  void finishAsDeclared() {
    const std::vector<Node> &Declared = Array.last().Lengths;
    finish({{{0, {Declared.empty() ? Node{Kind::Literal, "1"} : Declared[0]}}},
            {},
            true});
  }

  /// The shape of what a user's function returns.
  std::optional<Shape> shapeOfResult(const Function &Callee, const Node &Call,
                                     const Path &Target) const {
    std::optional<Shape> Agreed;
    bool Agrees = Budget != 0;
    forEachStatement(Callee.Body, [&](const Node &S) {
      if (S.What != Kind::Return || S.Parts.empty() || !Agrees)
        return;
      const Node &Value = bare(S.Parts[0]);
      const std::optional<Reference> R = referenceOf(E->P, Value, false);
      if (!R && Value.What != Kind::Call)
        return;
      Search Inner = acrossCall(
          Callee, R ? R->follow(Array, Target.Steps.size()).To : Array);
      Renamer Names(*E, Callee, Call);
      if (R) {
        Inner.from(S, false);
        Names.Result = {&R->To.root(), Target};
      } else {
        Inner.allocate(Value, Target, 0);
      }
      Agrees = Inner.Is == State::Done && (!R || R->isWhole()) &&
               Inner.Found.change([&](Node &N) { return Names.toCaller(N); }) &&
               (!Agreed || Agreed->hasLengthsOf(Inner.Found));
      Agreed = Inner.Found;
    });
    return Agrees ? Agreed : std::nullopt;
  }

  /// `Target` with `Level` subscripts gets the result of a call.
  void allocate(const Node &Call, const Path &Target, size_t Level) {
    const StringRef Name = Call.Text;
    std::optional<Shape> Made;
    if (const Function *Callee = E->P.calleeOf(Call))
      Made = shapeOfResult(*Callee, Call, Target);
    else if (Target != Array)
      Made = std::nullopt;
    else if (is_contained<StringRef>({"malloc", "_mm_malloc", "alloca"}, Name))
      Made = {{{0, {Call.Parts[0], true}}}};
    else if (is_contained<StringRef>({"realloc", "aligned_alloc", "memalign"},
                                     Name))
      Made = {{{0, {Call.Parts[1], true}}}, {}, Name == "realloc"};
    else if (Name == "posix_memalign")
      Made = {{{0, {Call.Parts[2], true}}}};
    else if (Name == "calloc")
      Made = {
          {{0,
            {operation("*", {enclosed(Call.Parts[0]), enclosed(Call.Parts[1])}),
             true}}},
          {},
          true};
    else if (Name.starts_with("new"))
      Made = {{{0, {Name == "new" ? Node{Kind::Literal, "1"} : Call.Parts[0]}}},
              {},
              Name != "new[]"};
    // A function that builds a table takes the lengths in order, if all that
    // can be seen of it says so.
    if (Target == Array && Level == 0 && Made && Made->Lengths.size() > 1) {
      std::vector<Node> Listed;
      copy_if(Call.Parts, std::back_inserter(Listed),
              [](const Node &N) { return bare(N).What != Kind::SizeOf; });
      if (Listed.size() == Array.depth() &&
          all_of(Made->Lengths, [&](const auto &Known) {
            return Known.first < Listed.size() &&
                   isSame(Known.second.Count, Listed[Known.first]);
          }))
        Made->Lengths.try_emplace(Listed.size() - 1, Listed.back());
    }
    if (!Made) {
      Is = State::Failed;
      return;
    }
    Shape Shifted{{}, Made->Conditions, Made->IsZeroed};
    for (const auto &[Inner, Each] : Made->Lengths)
      Shifted.Lengths[Inner + Level] = Each;
    Level == 0 ? finish(Shifted) : merge(Shifted);
  }

  /// The loops that set a table's rows say how many there are.
  void countRows(const Use &Row) {
    for (const Node *At = Row.Statement; At; At = E->P.parentOf(*At))
      for (const auto [Level, Subscript] : enumerate(Row.Subscripts))
        if (At->has(outline::StopsShort) && !At->has(outline::Subtracts) &&
            isSame(indexOf(*At), *Subscript))
          merge({{{Level, {At->Parts[1]}}}});
  }

  /// Finds the length of the block that a row is set to point into.
  void takeBlock(const Use &Row) {
    Search Block = *this;
    Block.Found = {};
    const std::optional<Reference> Start = E->refer(*Row.Value, *F);
    const std::vector<Reference> Origins =
        Start ? E->origins(*Start, *F) : std::vector<Reference>();
    if (Origins.size() == 1 && Origins[0].To.rank() == 1) {
      Block.Array = Origins[0].To;
      Block.from(*Row.Statement, false);
    } else if (Row.Value->What == Kind::Call) {
      Block.allocate(*Row.Value, Array, 0);
    }
    if (Block.Is == State::Done && Block.Found.Lengths.contains(0))
      Found.Lengths.try_emplace(AllRows, Block.Found.Lengths.at(0));
    Found.IsZeroed = true;
  }

  /// For `a[i] = block + i * m`, and for `a[i] = a[i-1] + m`. Any other rows
  /// may differ in length.
  void takeStride(const Use &Row) {
    const std::optional<Reference> Start = E->refer(*Row.Value, *F);
    if (!Start || Row.Subscripts.size() != 1 || Array.depth() != 2)
      return;
    std::optional<Node> Stride;
    if (!Start->Subscripts.empty()) {
      const Node &Offset = *Start->Subscripts.back();
      const auto IsRow = [&](const Node &N) {
        return isSame(N, *Row.Subscripts[0]);
      };
      bool Varies = false;
      forEachExpression(Offset, [&](const Node &N) { Varies |= IsRow(N); });
      Stride = without(Offset, IsRow);
      if (!Varies && Start->To.overlaps(Array) &&
          Start->Subscripts.size() == 2 &&
          bare(*Start->Subscripts[0]).Text == "-")
        Stride = Offset;
    }
    if (Stride)
      return merge({{{1, {*Stride}}}, {}, true});
    IsRagged = true;
    takeBlock(Row);
  }

  void enter(const Use &U) {
    Path Inside = U.Inner;
    append_range(Inside.Steps, drop_begin(Array.Steps, U.To.Steps.size()));
    Search Inner = acrossCall(*U.Callee, Inside);
    Inner.Is = Budget == 0 ? State::Failed : State::Open;
    Inner.through(U.Callee->Body);
    const Renamer Names(*E, *U.Callee, *U.Call);
    if (Inner.Is == State::Failed ||
        !Inner.Found.change([&](Node &N) { return Names.toCaller(N); })) {
      Is = State::Failed;
      return;
    }
    Is = Inner.Is;
    merge(Inner.Found);
  }

  void apply(const Use &U) {
    const size_t Level = U.Subscripts.size();
    const std::optional<Reference> Other =
        U.Value ? referenceOf(E->P, *U.Value, false) : std::nullopt;
    if (U.How == Access::Declare && Array.Steps.size() == 1 &&
        !Array.root().has(outline::IsPointer))
      return finishAsDeclared();
    if (U.Callee)
      return enter(U);
    // A data clause does nothing for the null that a failure leaves.
    if (IsInArm && U.How == Access::Repoint && U.Value &&
        U.Value->has(outline::IsConstant) && U.Value->Value == 0)
      return;
    // One row that is set by itself is the start of a block for them all.
    if (IsRagged && Level == 1 && U.Value && bare(*U.Subscripts[0]).Text == "0")
      return takeBlock(U);
    if ((U.Call && U.How == Access::Repoint) ||
        (Level != 0 && bare(*U.Subscripts.back()).has(outline::IsConstant)))
      return;
    if (Level != 0)
      countRows(U);
    if (U.How == Access::Allocate &&
        (U.Call || (U.Value && U.Value->What == Kind::Call)))
      return allocate(U.Call ? *U.Call : *U.Value, U.To, Level);
    if (Level != 0 && U.Value)
      return takeStride(U);
    if (Other && Other->isWhole() && U.How == Access::Repoint) {
      Array = Other->follow(Array, U.To.Steps.size()).To;
      if (Array.depth() == 0 && !Array.isScalar())
        finishAsDeclared();
      return;
    }
    Is = State::Failed;
  }

  void throughArms(const Node &Branch) {
    const std::optional<std::vector<Arm>> Cases =
        Branch.has(outline::IsSwitch) ? casesOf(Branch) : std::nullopt;
    const std::vector<Arm> Arms = Cases.value_or(
        std::vector<Arm>(Branch.Parts.begin() + 1, Branch.Parts.end()));
    std::vector<std::pair<size_t, Shape>> Allocating;
    bool AllAllocate = Cases || Branch.has(outline::IsExhaustive);
    for (const auto [Number, Statements] : enumerate(Arms)) {
      if (givesUp(Statements))
        continue;
      Search InArm = *this;
      InArm.IsInArm = true;
      for (const Node &S : reverse(Statements))
        InArm.through(S);
      AllAllocate &= InArm.Is == State::Done;
      if (InArm.Is == State::Done)
        Allocating.emplace_back(Number, InArm.Found);
      // An arm that jumps to the clean-up frees what it has.
      if (InArm.Is == State::Failed &&
          (Cases || E->P.jumpsOutOf(Statements[0]).empty()))
        Is = State::Failed;
    }
    noteWrites(Branch);
    if (Allocating.empty() || Is == State::Failed)
      return;
    Found = Allocating[0].second;
    if (AllAllocate) {
      Is = all_of(make_second_range(Allocating),
                  [&](const Shape &Each) { return Found.hasLengthsOf(Each); })
               ? State::Done
               : State::Failed;
      return;
    }
    const Node &Test = Branch.Parts[0];
    finish({{},
            {Branch.has(outline::IsSwitch) ? Node()
             : Allocating[0].first == 0 ? Test
                                        : operation("!", {enclosed(Test)})}});
  }

  void through(const Node &S) {
    if (Is != State::Open)
      return;
    noteCopy(S);
    const std::vector<const Use *> Uses = E->all(S);
    // A swap in a loop or under a condition exchanges arrays of one size.
    if (none_of(Uses, [&](const Use *Each) {
          return changesArray(*Each) &&
                 (Each->How != Access::Repoint ||
                  !(isLoop(S) || S.What == Kind::Branch));
        }))
      return noteWrites(S);
    if (S.What == Kind::Branch)
      throughArms(S);
    if (isLoop(S))
      noteWrites(S);
    if (S.What != Kind::Branch)
      for (const Node &Part : reverse(S.Parts))
        if (Part.isStatement())
          through(Part);
    const Node *Entered = nullptr;
    for (const Use &Each : reverse(E->own(S)))
      if (Is == State::Open && changesArray(Each) &&
          (!Each.Callee || Each.Call != Entered)) {
        Entered = Each.Call;
        apply(Each);
      } else if (Each.How == Access::Write && !Each.Callee) {
        Written.insert(Each.To);
      }
    if (Is == State::Open)
      noteWrites(S);
  }

  const Effects *E;
  const Function *F;
  Path Array;
  bool UsesCopies;
  bool IsInArm = false;
  /// It has met rows whose lengths may differ.
  bool IsRagged = false;
  /// How many more calls it may follow.
  unsigned Budget = 12;
  /// Where each variable has been stored since the current place, by its id.
  std::map<std::string, const Node *> Copies;
  /// What has been written between the current place and the start.
  std::set<Path> Written;
};

} // namespace

std::optional<Shape> findShape(const Effects &E, const Path &Array,
                               const Node &Statement, bool After,
                               bool UsesCopies) {
  Search Back(E, E.P.functionOf(Statement), Array, UsesCopies);
  Back.from(Statement, After);
  Back.fromCallers();
  return Back.Is == Search::State::Done ? std::optional(Back.Found)
                                        : std::nullopt;
}

} // namespace gangway::port
