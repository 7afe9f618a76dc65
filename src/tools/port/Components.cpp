/// Fortran's allocatable components in arrays of structures, as `blocks(k)%u`.
///
/// No one clause names them all. So each instance is mapped where it is
/// allocated, and each statement that uses one on the host names that one.
#include "tools/port/Placer.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// The families of the structures that hold the component.
std::set<const Variable *> holdersOf(const Effects &E,
                                     const Variable &Component) {
  std::set<const Variable *> All;
  for (const Function *F : E.P.BottomUp)
    for (const Use *Each : E.all(F->Body))
      if (&Each->To.last() == &Component)
        for (const Variable *Step : drop_end(Each->To.Steps))
          All.insert(E.familyOf({{Step}}));
  return All;
}

/// Whether an expression uses all of a holder, which may copy or free its
/// components unseen. A user's procedure that gets one is looked at by itself.
bool usesWhole(const Effects &E, const Node &N, const Function &F,
               const std::set<const Variable *> &Holders) {
  if (const std::optional<Reference> R = E.refer(N, F)) {
    const Node *Last = &bare(N);
    while (Last->What == Kind::Element)
      Last = Last->Parts.data();
    return (Last->What == Kind::Name || Last->What == Kind::Member) &&
           Holders.contains(E.familyOf({{&E.P.variable(*Last)}}));
  }
  return !(N.What == Kind::Call && (E.P.calleeOf(N) || N.Id == "allocate")) &&
         any_of(N.Parts, [&](const Node &Part) {
           return !Part.isStatement() && usesWhole(E, Part, F, Holders);
         });
}

} // namespace

bool Placer::isLifelong(const Path &Array) const {
  const auto Known = Learnt.Lifelong.find(&Array.last());
  return Known != Learnt.Lifelong.end() && Known->second;
}

bool Placer::takeAsLifelong(const Reference &Array) {
  const Variable &Last = Array.To.last();
  if (Array.IsNested && Last.has(outline::IsAllocatable) &&
      !Last.has(outline::IsRecord))
    Failed |= Learnt.Lifelong.try_emplace(&Last, true).second;
  return isLifelong(Array.To);
}

void Placer::refuseLifelong(const Variable &Component) {
  Learnt.Lifelong[&Component] = false;
  Failed = true;
}

bool Placer::addForComponent(const Node &S, const Node &Named, Slot Where,
                             const char *Name, const char *Clause) {
  // The action of a logical `if` has no line to itself.
  const Node &Parent = *P.parentOf(S);
  const bool IsAction = Parent.What == Kind::Branch;
  const Node &Line = IsAction ? Parent : S;
  const Position At{*Current, Line.Line};
  const std::optional<std::string> Item = spell(P, Named, At);
  const std::optional<std::string> If =
      IsAction ? spell(P, bare(Parent.Parts[0]), At) : "";
  if (!Item || !If || S.What != Kind::Simple ||
      !(Where < Slot::Construct ? Text.hasRoomBefore(Line)
                                : Text.hasRoomAfter(Line)))
    return false;
  // Afterwards the names must still mean what they did.
  bool IsSteady = true;
  const auto Check = [&](const Node &N) {
    IsSteady &= none_of(E.own(S), [&](const Use &Each) {
      return Each.How == Access::Write && Each.To.last().Id == N.Id &&
             (N.Id != Named.Id || !Each.To.isIndirect());
    });
  };
  if (Where > Slot::Construct) {
    forEachExpression(Named, Check);
    if (IsAction)
      forEachExpression(Parent, Check);
  }
  Out.at({&Line, Where, Name, *If}).add(Clause, *Item);
  return IsSteady;
}

void Placer::followComponent(const Node &S, const Variable &Component) {
  if (Chosen.Kernels.contains(&S))
    return;
  for (const Node &Part : S.Parts)
    if (Part.isStatement())
      followComponent(Part, Component);
  bool Holds = true;
  bool CallsDevice = false;
  std::vector<const Use *> OnHost;
  for (const Use &Each : E.own(S)) {
    // A callee that gets a structure looks after the component itself.
    if (&Each.To.last() != &Component ||
        (Each.Callee && &Each.Inner.last() == &Component))
      continue;
    // A local structure is freed with no statement.
    Holds &= Current->IsMain || !isLocal(Each.To, *Current) ||
             Each.To.root().has(outline::IsStatic);
    if (Each.Callee && Lifted[Each.Callee].contains(Each.Inner))
      CallsDevice = true;
    else
      OnHost.push_back(&Each);
  }
  for (const Use *Each : OnHost) {
    const bool IsOwnStatement =
        !Each->Callee && Each->Call && Each->Call->Id.ends_with("allocate");
    Holds &= !CallsDevice && !Each->IsDeferred &&
             (Each->isOfData() || IsOwnStatement);
    bool IsNamed = false;
    forEachExpression(S, [&](const Node &N) {
      if (N.What != Kind::Member || N.Id != Component.Id)
        return;
      const std::optional<Reference> R = E.refer(N, *Current);
      if (!R || R->To != Each->To ||
          ArrayRef(Each->Subscripts).take_front(R->Subscripts.size()) !=
              ArrayRef(R->Subscripts))
        return;
      IsNamed = true;
      if (Each->How == Access::Allocate)
        Holds &= addForComponent(S, N, Slot::Exit, "enter data", "copyin");
      else if (Each->How == Access::Release)
        Holds &= addForComponent(S, N, Slot::Before, "exit data", "delete");
      else if (isWrittenOnDevice(Each->To))
        Holds &= addForComponent(S, N, Slot::Before, "update", "self");
      if (Each->How == Access::Write)
        Holds &= addForComponent(S, N, Slot::After, "update", "device");
    });
    Holds &= IsNamed;
    if (isInStep(S) &&
        (Each->How != Access::Read || isWrittenOnDevice(Each->To)))
      Result.Copies[&S].insert("the host uses " + Each->To.quoted() + " here");
  }
  if (!Holds)
    refuseLifelong(Component);
}

void Placer::followComponents() {
  for (const auto &[Component, IsLifelong] : Learnt.Lifelong) {
    if (!IsLifelong)
      continue;
    const std::set<const Variable *> Holders = holdersOf(E, *Component);
    bool IsHidden = any_of(E.of(*Current).Aliases, [&](const Alias &Each) {
      return &Each.Target.To.last() == Component;
    });
    forEachStatement(Current->Body, [&](const Node &S) {
      IsHidden |= usesWhole(E, S, *Current, Holders);
    });
    if (IsHidden)
      refuseLifelong(*Component);
    else
      followComponent(Current->Body, *Component);
  }
}

} // namespace gangway::port
