#include "tools/port/Scanner.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// One step of a reduction.
struct Step {
  std::string Operator;
  std::vector<const Node *> Operands;
};

/// Whether `N` is a chain of one operator that has `Total` among its operands.
bool takeChain(const Node &Expression, const Node &Total, Step &Into) {
  const Node &N = bare(Expression);
  if (isSame(N, Total))
    return true;
  const bool Subtracts = N.Text == "-" && Into.Operator == "+";
  if (N.What != Kind::Operator || N.Parts.size() != 2 ||
      (N.Text != Into.Operator && !Subtracts))
    return false;
  for (const size_t Side : {0, 1})
    if ((Side == 0 || !Subtracts) && takeChain(N.Parts[Side], Total, Into)) {
      Into.Operands.push_back(&N.Parts[1 - Side]);
      return true;
    }
  return false;
}

/// For `Test ? Chosen : Other`, if that picks the larger or the smaller.
std::string extremeOf(const Node &Condition, const Node &Chosen,
                      const Node &Other) {
  const Node &Test = bare(Condition);
  const StringRef Sign = StringRef(Test.Text).rtrim('=');
  if (Test.What != Kind::Operator || (Sign != "<" && Sign != ">"))
    return "";
  for (const size_t Side : {0, 1})
    if (isSame(Test.Parts[Side], Chosen) && isSame(Test.Parts[1 - Side], Other))
      return (Sign == ">") == (Side == 0) ? "max" : "min";
  return "";
}

/// The assignment of `if (x > most) most = x`, and its operator.
std::pair<const Node *, std::string> guardedExtreme(const Node &If) {
  if (If.What != Kind::Branch || If.Parts.size() != 2)
    return {};
  const Node *Only = &If.Parts[1];
  while (Only->isStatement() && Only->Parts.size() == 1)
    Only = &Only->Parts[0];
  if (Only->What != Kind::Assign || !Only->Text.empty())
    return {};
  return {Only, extremeOf(If.Parts[0], Only->Parts[1], Only->Parts[0])};
}

std::optional<Step> stepOf(const Node &Assignment) {
  const Node &Total = Assignment.Parts[0];
  const Node &Value = bare(Assignment.Parts[1]);
  StringRef Sign = Assignment.Text.empty() ? Value.Text : Assignment.Text;
  Step Found{Sign == "-" ? "+" : Sign.str(), {}};
  if (is_contained<StringRef>({"+", "-", "*", "&", "|", "^", "&&", "||"},
                              Sign)) {
    if (!Assignment.Text.empty())
      Found.Operands = {&Value};
    else if (!takeChain(Value, Total, Found))
      return std::nullopt;
    return Found;
  }
  if (!Assignment.Text.empty())
    return std::nullopt;
  const bool Chooses = Value.What == Kind::Operator && Sign == "?:";
  Found.Operator =
      Chooses ? extremeOf(Value.Parts[0], Value.Parts[1], Value.Parts[2])
              : StringSwitch<const char *>(Value.What == Kind::Call ? Sign : "")
                    .Cases({"max", "fmax", "fmaxf", "dmax1", "amax1", "max0"},
                           "max")
                    .Cases({"min", "fmin", "fminf", "dmin1", "amin1", "min0"},
                           "min")
                    .Default("");
  const ArrayRef<Node> Choices = ArrayRef(Value.Parts).drop_front(Chooses);
  for (const Node &Each : Choices)
    if (!isSame(Each, Total))
      Found.Operands.push_back(&Each);
  if (Found.Operator.empty() || Found.Operands.size() + 1 != Choices.size())
    return std::nullopt;
  return Found;
}

bool isPassedByAddress(const Variable *Parameter) {
  return Parameter &&
         (Parameter->Rank != 0 || Parameter->has(outline::IsReference));
}

/// Whether MPI only reads this argument.
bool isSentBy(StringRef Mpi, size_t Argument) {
  return Argument == 0 && Mpi != "sendrecv_replace" &&
         (Mpi.contains("send") || Mpi.contains("reduce") ||
          Mpi.contains("gather") || Mpi.contains("scatter") ||
          Mpi.contains("alltoall"));
}

} // namespace

Use &Scanner::add(const Reference &R, Access How) {
  Use &New = Found.emplace_back(R, How);
  New.Statement = &Statement;
  New.IsDeep = F.isFortran();
  return New;
}

std::vector<Use> Scanner::run() {
  if (Statement.What == Kind::Return && !Statement.Parts.empty())
    if (const std::optional<Reference> R = E.refer(Statement.Parts[0], F))
      Whole.Results.push_back(*R);
  if (const auto [Assignment, Operator] = guardedExtreme(Statement);
      !Operator.empty()) {
    read(Assignment->Parts[1]);
  } else if (Statement.What == Kind::Loop) {
    // The limit and the step cannot depend on the index.
    for (const size_t Part : {1, 2, 0})
      read(Statement.Parts[Part]);
  } else {
    for (const Node &Part : Statement.Parts)
      if (!Part.isStatement())
        read(Part);
  }
  return std::move(Found);
}

void Scanner::locate(const Node &Expression) {
  const Node &N = bare(Expression);
  if (N.What == Kind::Call)
    return call(N);
  if (N.What == Kind::Assign)
    return assign(N);
  for (const Node &Part : N.Parts)
    if (const std::optional<Reference> R = E.refer(Part, F);
        R && (N.What == Kind::Operator ? R->Rank != 0 : &Part == &N.Parts[0]))
      locate(Part);
    else
      read(Part);
}

void Scanner::read(const Node &Expression) {
  const Node &N = bare(Expression);
  if (const std::optional<Reference> R = E.refer(N, F)) {
    locate(N);
    if (F.isFortran() || (R->Rank == 0 && !R->IsAddress))
      add(*R, Access::Read);
  } else if (N.What == Kind::Assign) {
    assign(N);
  } else if (N.What == Kind::Call) {
    call(N);
  } else if (N.What == Kind::Element || N.What == Kind::Deref ||
             N.What == Kind::Member) {
    for (const Node &Part : N.Parts)
      read(Part);
    reachThrough(N.Parts[0], {Access::Read});
  } else if (N.What == Kind::Declaration) {
    add(Reference::whole({{&E.P.variable(N)}}), Access::Declare);
  } else if (N.What == Kind::Procedure) {
    if (const Function *Callee = E.P.calleeOf(N); Callee && Callee->IsCallback)
      enter(*Callee, N);
  } else {
    for (const Node &Part : N.Parts)
      read(Part);
  }
}

bool Scanner::reduce(const Node &Assignment, const Reference &To) {
  if (Statement.What != Kind::Simple || Statement.Parts.size() != 1 ||
      &bare(Statement.Parts[0]) != &Assignment)
    return false;
  std::optional<Step> Made = stepOf(Assignment);
  for (const Node *At = E.P.parentOf(Statement); At && !Made;
       At = At->What == Kind::Block ? E.P.parentOf(*At) : nullptr)
    if (const auto [Guarded, Operator] = guardedExtreme(*At);
        Guarded == &Assignment && !Operator.empty())
      Made = {Operator, {&Assignment.Parts[1]}};
  if (!Made)
    return false;
  for (const Node *Operand : Made->Operands)
    read(*Operand);
  Use &Update = add(To, Access::Write);
  Update.Operator = Made->Operator;
  if (To.Rank == 0 && Made->Operands.size() == 1 &&
      (Made->Operator.size() == 1 ||
       (F.isFortran() && Made->Operands[0] != &Assignment.Parts[1])))
    Update.Updates = {&Statement};
  return true;
}

void Scanner::link(const Path &Pointer, const Reference &Target) {
  Whole.Aliases.push_back({Pointer, Target});
  E.Families.unionSets(&Pointer.last(), &Target.To.last());
}

void Scanner::assignPointer(const Reference &To, const Node &Assignment) {
  std::vector<Reference> Targets;
  const Node &Value = bare(Assignment.Parts[1]);
  if (const std::optional<Reference> R = E.refer(Value, F)) {
    locate(Value);
    Targets.push_back(*R);
  } else {
    read(Value);
    // As in `c ? a : b`, or in `vector.data()`.
    if (Value.What != Kind::Call ||
        !(E.P.calleeOf(Value) || StringRef(Value.Text).contains("alloc")))
      for (const Node &Part : Value.Parts)
        if (const std::optional<Reference> Maybe = E.refer(Part, F);
            Maybe && (Maybe->Rank != 0 || Maybe->IsAddress))
          Targets.push_back(*Maybe);
  }
  const bool IsNew = Targets.empty() && Value.What == Kind::Call;
  if (IsNew || !To.Subscripts.empty())
    Whole.Allocated.push_back(To.To);
  else
    for (const Reference &Target : Targets)
      link(To.To, Target);
  Use &Set = add(To, IsNew || !To.Subscripts.empty() ? Access::Allocate
                                                     : Access::Repoint);
  Set.Sets = Assignment.Text.empty() || Assignment.Text == "=>";
  Set.Value = Set.Sets ? &Value : nullptr;
  // The rows of a table are other names of the block that they lie in.
  if (!To.Subscripts.empty())
    for (const Reference &Target : Targets)
      if (Target.To != To.To)
        link(To.To, Target);
}

bool Scanner::namesAll(const Reference &R, const Node &Expression) const {
  return R.Subscripts.empty() ||
         (F.isFortran() && R.IsNested &&
          bare(Expression).What == Kind::Member &&
          &E.P.variable(bare(Expression)) == &R.To.last());
}

bool Scanner::reallocates(const Reference &To, const Node &Assignment) const {
  const Variable &Last = To.To.last();
  const Node &Value = bare(Assignment.Parts[1]);
  return F.isFortran() && namesAll(To, Assignment.Parts[0]) &&
         (Last.has(outline::HasPointers) ||
          (Last.has(outline::IsAllocatable) &&
           E.Allocated.mayReshape(Last, Value, Statement)));
}

void Scanner::assign(const Node &Assignment) {
  const std::optional<Reference> To = E.refer(Assignment.Parts[0], F);
  if (!To) {
    Whole.HostCall = &Assignment;
    for (const Node &Side : Assignment.Parts)
      read(Side);
    return reachThrough(Assignment.Parts[0], {Access::Write});
  }
  locate(Assignment.Parts[0]);
  const Variable &Last = To->To.last();
  if (F.isFortran()
          ? Assignment.Text == "=>"
          : To->Rank != 0 && To->Rank + To->To.depth() > To->To.rank())
    return assignPointer(*To, Assignment);
  if (!reallocates(*To, Assignment) && reduce(Assignment, *To))
    return;
  if (!F.isFortran() && Last.has(outline::HasPointers) &&
      (To->isWhole() || bare(Assignment.Parts[0]).What != Kind::Member))
    assignPointer(*To, Assignment);
  else
    read(Assignment.Parts[1]);
  if (reallocates(*To, Assignment))
    add(*To, Access::Allocate);
  if (!Assignment.Text.empty())
    add(*To, Access::Read);
  Use &Write = add(*To, Access::Write);
  Write.Sets = To->isWhole() && To->Rank == 0;
  Write.Value = Assignment.Text.empty() ? &Assignment.Parts[1] : nullptr;
}

void Scanner::enter(const Function &Callee, const Node &Call) {
  const Summary &Inside = E.Summaries[&Callee];
  const auto Outside = [&](const Path &Inner) {
    return E.inCaller(Inner, Callee, Call, F);
  };
  if (!Whole.HostCall)
    Whole.HostCall = Inside.HostCall;
  Whole.Prints |= Inside.Prints;
  for (const Use &Each : Inside.Uses) {
    const std::optional<Reference> R = Outside(Each.To);
    if (!R)
      continue;
    Use &Made = Found.emplace_back(Each);
    static_cast<Reference &>(Made) = *R;
    Made.IsAddress = false;
    Made.IsNested |= Each.IsNested;
    Made.IsExact &= Each.To.isScalar();
    Made.Sets &= R->isWhole() && (R->To.isScalar() || !Each.isOfData());
    Made.Statement = &Statement;
    Made.Call = &Call;
    Made.Callee = &Callee;
    Made.Inner = Each.To;
    // An element that is passed for a number is no name of its array.
    if (!Each.To.isScalar() || Each.To.last().has(outline::IsRecord) ||
        R->To.isScalar())
      E.Families.unionSets(&Each.To.last(), &R->To.last());
    if (Each.How == Access::Allocate)
      Whole.Allocated.push_back(R->To);
  }
  for (const Alias &Each : Inside.Aliases) {
    if (isLocal(Each.Pointer, Callee) ||
        (Each.Pointer.Steps.size() == 1 &&
         Each.Pointer.root().Owner == Callee.Id &&
         !Each.Pointer.root().has(outline::IsReference)))
      continue;
    const std::optional<Reference> Pointer = Outside(Each.Pointer);
    for (const Reference &Origin : E.origins(Each.Target, Callee))
      if (std::optional<Reference> Target = Outside(Origin.To);
          Pointer && Target) {
        Target->IsExact &= Origin.isWhole();
        link(Pointer->To, *Target);
      }
  }
}

void Scanner::callLibrary(const Node &Call) {
  const std::string Mpi = mpiNameOf(Call);
  const StringRef Name = Call.Text;
  if (!Call.has(outline::IsPure) && !Whole.HostCall)
    Whole.HostCall = &Call;
  Whole.Prints |= Name.contains("write") || Name.contains("printf") ||
                  Name.contains("put") || Name == "operator<<";
  std::vector<Reference> Named;
  for (const auto [Number, Argument] : enumerate(Call.Parts)) {
    const std::optional<Reference> R = E.refer(Argument, F);
    if (!R) {
      read(Argument);
      continue;
    }
    locate(Argument);
    const auto Add = [&](Access How) -> Use & {
      Use &New = add(*R, How);
      New.Call = &Call;
      New.IsDeep = true;
      // Fortran's `a(1)` may stand for all of the array from there on.
      New.IsExact &= Call.has(outline::IsPure) || Name == "write" ||
                     (!F.isFortran() && !Argument.has(outline::MayChange));
      New.IsDeferred =
          StringRef(Mpi).starts_with("i") || StringRef(Mpi).ends_with("_init");
      return New;
    };
    const bool IsPointer = R->To.isIndirect() && namesAll(*R, Argument);
    if (IsPointer && is_contained<StringRef>(
                         {"free", "delete", "deallocate", "realloc"}, Name)) {
      Add(Access::Release);
    } else if (IsPointer &&
               (is_contained<StringRef>({"allocate", "c_f_pointer"}, Name) ||
                (R->IsAddress && R->Rank != 0))) {
      Add(Access::Allocate);
      Whole.Allocated.push_back(R->To);
    } else if (IsPointer && (Name == "swap" || Name == "move_alloc") &&
               R->Rank != 0) {
      Add(Access::Repoint);
      Named.push_back(*R);
    } else {
      Add(Access::Read);
      if (Argument.has(outline::MayChange) && !isSentBy(Mpi, Number))
        Add(Access::Write);
    }
  }
  // A container may keep a pointer, and a library may call what it was given.
  if (const std::optional<Reference> Object =
          Call.Parts.empty() ? std::nullopt : E.refer(Call.Parts[0], F);
      Object && Object->To.last().has(outline::IsOpaque))
    for (const Node &Argument : drop_begin(Call.Parts))
      if (const std::optional<Reference> R = E.refer(Argument, F);
          R && R->Rank != 0)
        link(Object->To, *R);
  if (Name == "operator()" || Name == "exit")
    for (const Function *Callback : E.P.BottomUp)
      if (Callback->IsCallback && Callback != &F &&
          (Name != "exit" || Callback->Parameters.empty()))
        enter(*Callback, Call);
  if (Named.size() == 2) {
    link(Named[0].To, Named[1]);
    link(Named[1].To, Named[0]);
  }
}

void Scanner::reachThrough(const Node &Value, ArrayRef<Access> Ways) {
  const std::optional<Reference> R = E.refer(Value, F);
  if (!R) {
    for (const Node &Part : Value.Parts)
      reachThrough(Part, Ways);
    return;
  }
  for (const Access How : Ways)
    if (!R->To.isScalar() || R->IsAddress) {
      Use &Hidden = add(*R, How);
      Hidden.IsExact = false;
      Hidden.Subscripts.push_back(&Value);
    }
}

void Scanner::call(const Node &Call) {
  const std::vector<const Function *> Callees = E.P.possibleCallees(Call);
  const Function *Only = E.P.calleeOf(Call);
  if (Callees.empty()) {
    callLibrary(Call);
  } else {
    if (!Only && !Whole.HostCall)
      Whole.HostCall = &Call;
    for (const auto [Number, Argument] : enumerate(Call.Parts))
      if (E.refer(Argument, F) &&
          (F.isFortran() || Number >= Callees[0]->Parameters.size() ||
           isPassedByAddress(E.P.parameter(*Callees[0], Number))))
        locate(Argument);
      else
        read(Argument);
    // A value may carry pointers, as `{data, n}` or `c ? a : b` does.
    for (const auto [Number, Argument] : enumerate(Call.Parts))
      if (const Variable *Parameter = Number < Callees[0]->Parameters.size()
                                          ? E.P.parameter(*Callees[0], Number)
                                          : nullptr;
          !F.isFortran() && Parameter && !E.refer(Argument, F) &&
          (Parameter->Rank != 0 || Parameter->has(outline::HasPointers)))
        reachThrough(Argument, {Access::Read, Access::Write});
  }
  const size_t First = Found.size();
  for (const Function *Callee : Callees)
    enter(*Callee, Call);
  for (Use &Each : drop_begin(Found, First))
    Each.Sets &= Only != nullptr;
}

} // namespace gangway::port
