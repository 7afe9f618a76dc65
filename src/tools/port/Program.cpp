#include "tools/port/Program.h"

#include "tools/port/Vectors.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// Gives a constructor the object that it builds, as its first argument.
void passObjects(Node &N, const StringMap<Variable> &Variables) {
  const auto Constructs = [](const Node &Call) {
    return Call.What == Kind::Call && Call.Text == "constructor";
  };
  for (Node &Part : N.Parts)
    passObjects(Part, Variables);
  if (Constructs(N))
    N.Parts.emplace(N.Parts.begin());
  if (N.What != Kind::Assign || !Constructs(N.Parts[1]) ||
      !Variables.contains(N.Parts[0].Id))
    return;
  Node Call = std::exchange(N.Parts[1], {Kind::Call, "new", "new"});
  Call.Parts[0] = N.Parts[0];
  if (Variables.at(N.Parts[0].Id).has(outline::IsPointer)) {
    N = {Kind::Other, "", "", {N, std::move(Call)}};
    return;
  }
  Call.Parts[0] = {Kind::Address, "", "", {N.Parts[0]}};
  N = std::move(Call);
}

} // namespace

const Node &bare(const Node &Expression) {
  const Node *Inner = &Expression;
  while (Inner->What == Kind::Keyword ||
         (Inner->What == Kind::Operator && Inner->Text == "()"))
    Inner = &Inner->Parts.front();
  return *Inner;
}

bool isLoop(const Node &Statement) {
  return Statement.What == Kind::Loop || Statement.What == Kind::While;
}

const Node &bodyOf(const Node &Loop) { return Loop.Parts.back(); }
const Node &startOf(const Node &Loop) { return Loop.Parts[0].Parts.back(); }
const Node &indexOf(const Node &Loop) { return startOf(Loop).Parts[0]; }

std::vector<const Node *> statementsOf(const Node &Body) {
  if (Body.What != Kind::Block)
    return {&Body};
  std::vector<const Node *> All;
  for (const Node &Each : Body.Parts)
    if (Each.What != Kind::Label &&
        (Each.What != Kind::Simple || !Each.Parts.empty()))
      append_range(All, statementsOf(Each));
  return All;
}

void forEachStatement(const Node &Statement,
                      function_ref<void(const Node &)> Visit) {
  Visit(Statement);
  for (const Node &Part : Statement.Parts)
    if (Part.isStatement())
      forEachStatement(Part, Visit);
}

void forEachExpression(const Node &N, function_ref<void(const Node &)> Visit) {
  if (!N.isStatement())
    Visit(N);
  for (const Node &Part : N.Parts)
    if (!Part.isStatement())
      forEachExpression(Part, Visit);
}

void forEachNode(const Node &Outer,
                 function_ref<void(const Node &, const Node &)> Visit) {
  forEachStatement(Outer, [&](const Node &Statement) {
    forEachExpression(Statement, [&](const Node &N) { Visit(Statement, N); });
  });
}

Program::Program(std::deque<outline::Unit> Outlines, bool NamesVectors)
    : Units(std::move(Outlines)) {
  addVariables();
  for (auto &Each : Variables)
    if (Each.second.has(outline::IsVector) && !NamesVectors)
      Each.second.Flags |= outline::IsOpaque;
  std::map<std::tuple<std::string, unsigned, std::string>, Function *> Seen;
  for (outline::Unit &U : Units) {
    for (const outline::Binding &Method : U.Methods)
      if (none_of(make_range(Methods.equal_range(Method.Name)),
                  [&](auto &Known) { return Known.second == Method.Id; }))
        Methods.emplace(Method.Name, Method.Id);
    for (outline::Function &Each : std::exchange(U.Functions, {})) {
      // A build may hold several programs.
      const std::string Id = Each.Id + (Each.IsMain ? Each.File : "");
      const auto [Entry, IsNew] = Functions.try_emplace(Id);
      Function &F = Entry->second;
      if (!IsNew)
        continue;
      static_cast<outline::Function &>(F) = std::move(Each);
      F.Unit = &U;
      adoptVectors(*this, F.Body);
      passObjects(F.Body, Variables);
      number(F, F.Body, nullptr);
      if (Function *Twin =
              std::exchange(Seen[{F.File, F.FirstLine, F.Name}], &F))
        Twin->IsShared = F.IsShared = true;
    }
  }
  findCallers();
  std::vector<Function *> Stack;
  for (Function &F : make_second_range(Functions))
    sort(F, Stack);
  for (const Function *F : reverse(BottomUp))
    for (const CallSite &Site : F->Callers)
      const_cast<Function *>(F)->IsUnderRecursion |=
          functionOf(*Site.Statement).IsUnderRecursion;
}

void Program::addVariables() {
  std::map<StringRef, std::vector<Variable *>> Commons;
  for (outline::Unit &U : Units)
    for (Variable &V : std::exchange(U.Variables, {})) {
      Variable &Known = Variables[V.Id];
      if (Known.Id.empty() && V.has(outline::IsInCommon))
        Commons[Variables.find(V.Id)->first().rsplit('/').first].push_back(
            &Known);
      const uint32_t Opaque = (Known.Flags | V.Flags) & outline::IsOpaque;
      if (Known.Id.empty())
        Known = std::move(V);
      Known.Flags |= Opaque;
    }
  // Procedures may divide one common block in different ways.
  for (std::vector<Variable *> &Members : make_second_range(Commons))
    for (Variable *A : Members)
      for (const Variable *B : Members)
        if (A != B && A->Bytes[0] < B->Bytes[0] + B->Bytes[1] &&
            B->Bytes[0] < A->Bytes[0] + A->Bytes[1])
          A->Flags |= outline::IsOpaque;
}

void Program::number(const Function &F, const Node &Statement,
                     const Node *Parent) {
  const unsigned First = Places.size();
  Places[&Statement] = {&F, Parent, First, First};
  if (Statement.What == Kind::Label || Statement.What == Kind::Goto)
    (Statement.What == Kind::Label ? Labels : Gotos)[{&F, Statement.Text}] =
        &Statement;
  for (const Node &Part : Statement.Parts)
    if (Part.isStatement())
      number(F, Part, &Statement);
  Places[&Statement].Last = Places.size() - 1;
}

void Program::findCallers() {
  const auto Take = [&](const std::string &Id) {
    if (const auto Found = Functions.find(Id); Found != Functions.end())
      Found->second.IsAddressTaken = true;
  };
  for (const auto &[Name, Id] : Methods)
    if (Methods.count(Name) > 1)
      Take(Id);
  for (const outline::Unit &U : Units)
    for (const outline::Binding &Each : U.Exposed) {
      Take(Each.Id);
      if (const auto Array = Variables.find(Each.Id); Array != Variables.end())
        Array->second.Flags |= outline::IsOpaque;
    }
  const auto InAllFunctions =
      [&](function_ref<void(const Node &, const Node &)> Visit) {
        for (const Function &F : make_second_range(Functions))
          forEachNode(F.Body, Visit);
      };
  InAllFunctions([&](const Node &, const Node &N) {
    if (N.What == Kind::Procedure)
      Take(N.Id);
  });
  InAllFunctions([&](const Node &Statement, const Node &Call) {
    if (Call.What != Kind::Call)
      return;
    const std::vector<const Function *> Callees = possibleCallees(Call);
    for (const Function *Callee : Callees)
      Functions.at(Callee->Id).Callers.push_back({&Statement, &Call});
    if (Callees.empty())
      forEachExpression(Call, [&](const Node &N) {
        if (N.What == Kind::Procedure && Functions.contains(N.Id))
          Functions.at(N.Id).IsCallback = true;
      });
  });
}

void Program::sort(Function &F, std::vector<Function *> &Stack) {
  if (const auto [Known, IsNew] = IsSorted.try_emplace(&F, false); !IsNew) {
    if (!Known->second)
      for (Function *InCycle : make_range(find(Stack, &F), Stack.end()))
        InCycle->IsUnderRecursion = true;
    return;
  }
  Stack.push_back(&F);
  forEachNode(F.Body, [&](const Node &, const Node &E) {
    if (E.What == Kind::Call || E.What == Kind::Procedure)
      for (const Function *Callee : possibleCallees(E))
        sort(Functions.at(Callee->Id), Stack);
  });
  Stack.pop_back();
  IsSorted[&F] = true;
  BottomUp.push_back(&F);
}

const Variable *Program::parameter(const Function &F, size_t N) const {
  const auto Found = Variables.find(F.Parameters[N]);
  return Found == Variables.end() ? nullptr : &Found->second;
}

const Node *Program::argumentFor(const Node &Call, const Function &F,
                                 const Variable &Parameter) const {
  for (const auto [N, Argument] : enumerate(Call.Parts))
    if (Argument.What == Kind::Keyword
            ? Argument.Text == Parameter.Name
            : N < F.Parameters.size() && F.Parameters[N] == Parameter.Id)
      return &Argument;
  return nullptr;
}

std::optional<std::string> Program::nameOf(const Variable &V, const Function &F,
                                           unsigned Line) const {
  if (V.Owner == F.Id && V.LastLine != 0 && !V.has(outline::IsParameter))
    return V.Line <= Line && Line <= V.LastLine ? std::optional(V.Name)
                                                : std::nullopt;
  std::vector<StringRef> Hidden;
  for (const unsigned Number : F.Scopes) {
    const std::vector<outline::Binding> &Names = F.Unit->Scopes[Number].Names;
    for (const outline::Binding &Each : Names)
      if (Each.Id == V.Id && !is_contained(Hidden, Each.Name))
        return Each.Name;
    for (const outline::Binding &Each : Names)
      Hidden.emplace_back(Each.Name);
  }
  return std::nullopt;
}

bool Program::knowsMacro(const Function &F, StringRef Name) {
  return any_of(
      F.Unit->Scopes[F.Scopes.back()].Names,
      [&](const outline::Binding &Each) { return Each.Name == Name; });
}

const Function *Program::calleeOf(const Node &Call) const {
  const bool IsVirtual = Call.has(outline::IsVirtual);
  if (IsVirtual && Methods.count(Call.Text) != 1)
    return nullptr;
  const auto Found =
      Functions.find(IsVirtual ? Methods.find(Call.Text)->second : Call.Id);
  return Found == Functions.end() ? nullptr : &Found->second;
}

std::vector<const Function *> Program::possibleCallees(const Node &Call) const {
  if (const Function *Only = calleeOf(Call))
    return {Only};
  std::vector<const Function *> All;
  if (Call.has(outline::IsVirtual) && Methods.contains(Call.Text)) {
    for (const auto &Method : make_range(Methods.equal_range(Call.Text)))
      if (Functions.contains(Method.second))
        All.push_back(&Functions.at(Method.second));
  } else if (Call.Id.empty() && Call.What == Kind::Call) {
    for (const Function &F : make_second_range(Functions))
      if (F.IsAddressTaken &&
          (F.isFortran() ? F.Parameters.size() >= Call.Parts.size()
                         : F.Parameters.size() == Call.Parts.size()))
        All.push_back(&F);
  }
  return All;
}

bool Program::contains(const Node &Outer, const Node &Inner) const {
  const Place &Around = Places.at(&Outer);
  return Around.First <= orderOf(Inner) && orderOf(Inner) <= Around.Last;
}

const Node *Program::statementAt(StringRef File, unsigned Line) const {
  const Node *Found = nullptr;
  for (const Function *F : BottomUp)
    if (F->File == File)
      forEachStatement(F->Body, [&](const Node &S) {
        if (S.Line <= Line && Line <= S.EndLine &&
            (!Found || S.EndLine - S.Line <= Found->EndLine - Found->Line))
          Found = &S;
      });
  return Found;
}

const Node &Program::targetOf(const Node &Jump) const {
  const Function &F = functionOf(Jump);
  if (const auto Label = Labels.find({&F, Jump.Text});
      Jump.What == Kind::Goto && !Jump.Text.empty() && Label != Labels.end())
    return *Label->second;
  if (Jump.What == Kind::Exit || Jump.What == Kind::Cycle)
    for (const Node *At = &Jump; At; At = parentOf(*At))
      if (isLoop(*At) ? Jump.Text.empty() || Jump.Text == At->Text
                      : At->has(outline::IsSwitch) && Jump.What == Kind::Exit)
        return *At;
  return F.Body;
}

std::vector<const Node *> Program::jumpsOutOf(const Node &S) const {
  std::vector<const Node *> Jumps;
  forEachStatement(S, [&](const Node &Each) {
    if (Each.What >= Kind::Return && Each.What <= Kind::Goto &&
        (!contains(S, targetOf(Each)) || !parentOf(targetOf(Each))))
      Jumps.push_back(&Each);
  });
  return Jumps;
}

bool Program::isEntered(const Node &Statement) const {
  const Function *F = &functionOf(Statement);
  return Statement.What == Kind::Label &&
         (Statement.Text.empty() || Gotos.contains({F, Statement.Text}) ||
          Gotos.contains({F, ""}));
}

std::set<const Function *> functionsUnder(const Program &P,
                                          const Node &Statement) {
  std::set<const Function *> Found;
  for (std::vector Open = {&Statement}; !Open.empty();) {
    const Node *Next = Open.back();
    Open.pop_back();
    forEachNode(*Next, [&](const Node &, const Node &Call) {
      if (Call.What == Kind::Call)
        for (const Function *Callee : P.possibleCallees(Call))
          if (Found.insert(Callee).second)
            Open.push_back(&Callee->Body);
    });
  }
  return Found;
}

bool mayCall(const Program &P, const Node &Statement,
             function_ref<bool(const Node &)> Matches) {
  bool Found = false;
  const auto Visit = [&](const Node &, const Node &N) {
    Found |= N.What == Kind::Call && Matches(N);
  };
  forEachNode(Statement, Visit);
  for (const Function *Callee : functionsUnder(P, Statement))
    forEachNode(Callee->Body, Visit);
  return Found;
}

} // namespace gangway::port
