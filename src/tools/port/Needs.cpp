/// What each statement needs on the device, and which function maps it.
#include "tools/port/Gaps.h"
#include "tools/port/Placer.h"
#include "tools/port/Requests.h"

using namespace llvm;

namespace gangway::port {
namespace {

void add(Needs &To, const Path &Array, Need More) {
  Need &Known = To[Array];
  Known.Writes |= More.Writes;
  Known.IsParent &= More.IsParent;
}

/// Whether Fortran may pass a packed copy, which the caller has not mapped.
bool mayBePacked(const Effects &E, const Node &Call, const Function &Caller,
                 const Function &Callee, const Variable &Parameter) {
  const Node *Argument = E.P.argumentFor(Call, Callee, Parameter);
  return Caller.isFortran() && Argument && Parameter.Owner == Callee.Id &&
         !Parameter.has(outline::TakesStrides) &&
         mayHaveGaps(E, *Argument, Caller);
}

/// Whether a pointer parameter is only ever used as `*pointer`.
bool leadsToScalar(const Effects &E, const Path &Pointer, const Function &F) {
  return Pointer.Steps.size() == 1 && Pointer.rank() == 1 &&
         Pointer.depth() == 1 && all_of(E.all(F.Body), [&](const Use *Each) {
           return Each->To == Pointer
                      ? Each->isWhole() && !Each->Subscripts.empty()
                      : !E.reaches(*Each, Pointer);
         });
}

} // namespace

bool Placer::isDeclared(const Path &Array) const {
  return Chosen.Declared.contains(&Array.root()) && Array.root().Depth == 0 &&
         !Array.root().has(outline::IsPointer);
}

bool Placer::isWrittenOnDevice(const Path &Array) const {
  const auto Known = Chosen.Resident.find(E.familyOf(Array));
  return Known != Chosen.Resident.end() && Known->second;
}

bool Placer::isInStep(const Node &S) const {
  for (const Node *At = P.parentOf(S); At; At = P.parentOf(*At))
    if (isLoop(*At))
      return Chosen.Steps.contains(At);
  return Chosen.InSteps.contains(Current);
}

bool Placer::needs(const Node &S, const Path &Array) const {
  const auto Found = Needed.find(&S);
  return Found != Needed.end() && Found->second.contains(Array);
}

bool Placer::blocks(const Node &S, const Path &Array) const {
  if (isDeclared(Array))
    return false;
  return any_of(E.all(S), [&](const Use *Each) {
    const auto Inside = Each->Callee ? Closed.find(Each->Callee) : Closed.end();
    if (Each->How == Access::Declare || Each->How == Access::Allocate)
      return Array.startsWith(Each->To);
    // What is freed on the way out of the program needs no unmapping.
    if (const Node *Around = P.parentOf(*Each->Statement);
        Each->How == Access::Release && Current->IsMain &&
        Each->Statement != &S && Around->Parts.back().What == Kind::Return &&
        P.parentOf(*Around))
      return false;
    if (Each->How != Access::Release &&
        (Inside == Closed.end() ||
         none_of(Inside->second,
                 [&](const Path &Own) { return Own.overlaps(Each->Inner); })))
      return false;
    return E.reaches(*Each, Array);
  });
}

void Placer::addParents(const Kernel &K, const Path &Member, Needs &To) {
  for (Path Parent = Member; Parent.Steps.pop_back(), !Parent.Steps.empty();) {
    if (Parent.Steps.size() > 1 && !Parent.isIndirect())
      continue;
    if (!Parent.last().has(outline::IsRecord) || Parent.depth() > 1)
      continue;
    const std::vector<Reference> Origins =
        E.origins(Reference::whole(Parent), *Current);
    // A copy of a struct is nowhere else, but the arrays that it leads to are.
    if (Parent.isScalar() && !Current->isFortran() &&
        isLocal(Parent, *Current) &&
        (Parent.root().has(outline::IsParameter) || Origins.size() != 1 ||
         Origins[0].To != Parent)) {
      const Position At{*Current, K.Statement->Line};
      // GCC refuses a struct and its member on one directive.
      Out.at({K.Statement, Slot::Construct, "data", "", 1})
          .add("copyin", spell(P, expressionFor(Parent), At).value_or(""));
      if (Member.isIndirect())
        Out.at(constructOf(K))
            .add("attach", spell(P, expressionFor(Member), At).value_or(""));
      else
        To.erase(Member);
      continue;
    }
    for (const Reference &R : Origins)
      add(To, R.To, {});
  }
}

void Placer::addKernel(const Kernel &K, Needs &To) {
  for (const auto &[Data, By] : dataOf(E, K)) {
    const Path &Array = Data.To;
    const bool Writes = By->How == Access::Write;
    if (Array.Steps.size() == 1 && Array.isScalar() &&
        !Array.root().has(outline::HasPointers) && !isDeclared(Array) &&
        (!Array.root().has(outline::IsRecord) ||
         K.Clauses.Reductions.contains(Array) ||
         Array.root().has(outline::IsReadOnly)))
      continue;
    if (K.Is != Kernel::Form::Given && Array.root().has(outline::IsParameter) &&
        !Array.root().has(outline::IsRecord) &&
        leadsToScalar(E, Array, *Current)) {
      Out.at(constructOf(K))
          .add(Writes ? "copy" : "copyin", Array.root().Name + "[0:1]");
      continue;
    }
    // The kernel would also need the structure, with the component attached.
    if (isLifelong(Array))
      refuseLifelong(Array.last());
    add(To, Array, {Writes, false});
    if (K.Is == Kernel::Form::Given)
      continue;
    if (!Array.isIndirect() || By->To.Steps.size() > 1)
      addParents(K, Array.isIndirect() ? By->To : Array, To);
    // No construct can map an array of assumed size by itself.
    if (By->To.root().has(outline::IsAssumedSize)) {
      std::string First = By->To.root().Name + "(";
      for (unsigned Axis = 1; Axis < By->To.rank(); ++Axis)
        First += ":,";
      Out.at(constructOf(K)).add("present", First + ":1)");
    }
  }
}

void Placer::addCalls(const Node &S, Needs &To) {
  forEachExpression(S, [&](const Node &Call) {
    if (Call.What != Kind::Call)
      return;
    for (const Function *Callee : P.possibleCallees(Call))
      for (const auto &[Inner, Wanted] : Lifted[Callee]) {
        const std::optional<Reference> Passed =
            E.inCaller(Inner, *Callee, Call, *Current);
        std::vector<Reference> Origins =
            Passed ? E.origins(*Passed, *Current) : std::vector<Reference>();
        erase_if(Origins,
                 [&](const Reference &R) { return takeAsLifelong(R); });
        if (!Passed || mayBePacked(E, Call, *Current, *Callee, Inner.root()) ||
            any_of(Origins, [](const Reference &R) {
              return R.IsNested || R.To.last().has(outline::IsOpaque) ||
                     (R.To.Steps.size() == 1 && R.To.isScalar() &&
                      R.IsAddress && !R.To.root().has(outline::IsRecord));
            })) {
          Learnt.Pinned.try_emplace(
              {Callee, &Inner.root()},
              Obstacle{"no clause can name what " + Text.placeOf(S) +
                           " passes for " + Inner.quoted(),
                       "pass a plain array"});
          Failed = true;
        }
        for (const Reference &R : Origins) {
          add(To, R.To, Wanted);
          // An array that lies in a struct is mapped with that.
          for (Path Parent = R.To;
               Parent.Steps.size() > 1 && !Parent.isIndirect();) {
            Parent.Steps.pop_back();
            if (Parent.Steps.size() == 1 || Parent.isIndirect())
              add(To, Parent, {});
          }
        }
      }
  });
}

/// A message or a single element needs no copy of its array, if the function
/// that uses it can rely on its being mapped.
void Placer::addExchanges(const Node &S, Needs &To) {
  const auto Add = [&](const Use &U, bool Writes) {
    for (const Reference &R : E.origins(U, *Current))
      if (Chosen.Resident.contains(E.familyOf(R.To)) && !isLifelong(R.To) &&
          !Learnt.Pinned.contains({Current, &R.To.root()}) &&
          (R.To.Steps.size() == 1 || R.To.isIndirect())) {
        add(To, R.To, {Writes, false});
        Chosen.Resident[E.familyOf(R.To)] |= Writes;
      }
  };
  if (!Chosen.InSteps.contains(Current) && !isInStep(S) &&
      none_of(E.own(S), makesRequest))
    return;
  for (const Message &Each : messagesOf(S))
    Add(*Each.Buffer, Each.Buffer->How == Access::Write);
  if (isInStep(S) && Chosen.InSteps.contains(Current))
    for (const Use &Each : E.own(S))
      if (!isLocal(Each.To, *Current) && elementOf(Each))
        Add(Each, false);
}

const Needs &Placer::collect(const Node &S) {
  Needs &All = Needed[&S];
  if (const auto K = Chosen.Kernels.find(&S); K != Chosen.Kernels.end()) {
    addKernel(K->second, All);
    if (!All.empty() && K->second.Is != Kernel::Form::Given)
      Out.at(constructOf(K->second)).add("default", "present");
    return All;
  }
  addCalls(S, All);
  NeededByCalls[&S] = All;
  addExchanges(S, All);
  for (const Node &Part : S.Parts)
    if (Part.isStatement())
      for (const auto &[Array, Wanted] : collect(Part))
        add(All, Array, Wanted);
  return All;
}

void Placer::fail(const Node &Scope, const Path &Array, Obstacle Why) {
  if (std::exchange(Failed, true))
    return;
  const Variable &Root = Array.root();
  // The user would rather mend what has kept the callers from mapping it.
  if (const auto First = Learnt.Pinned.find({Current, &Root});
      First != Learnt.Pinned.end())
    Why = First->second;
  if (Lifted[Current].contains(Array) && !isDeclared(Array)) {
    Learnt.Pinned.try_emplace({Current, &Root}, Why);
    return;
  }
  const size_t Before = Learnt.Pinned.size() + Learnt.Left.size();
  const auto IsNew = [&] {
    return Learnt.Pinned.size() + Learnt.Left.size() != Before;
  };
  forEachStatement(Scope, [&](const Node &S) {
    for (const Use &Each : E.own(S))
      if (Each.Callee && !isDeclared(Array) &&
          Lifted[Each.Callee].contains(Each.Inner) &&
          any_of(E.origins(Each, *Current),
                 [&](const Reference &R) { return &R.To.root() == &Root; }))
        Learnt.Pinned.try_emplace({Each.Callee, &Each.Inner.root()}, Why);
  });
  const auto Leave = [&](function_ref<bool(const Kernel &)> IsGuilty) {
    if (!IsNew())
      for (const Kernel &K : make_second_range(Chosen.Kernels))
        if (IsGuilty(K))
          Learnt.Left.try_emplace(K.Statement, Why);
  };
  Leave([&](const Kernel &K) {
    return P.contains(Scope, *K.Statement) && needs(*K.Statement, Array);
  });
  if (!IsNew())
    Learnt.Pinned.try_emplace({Current, &Root}, Why);
  Leave([&](const Kernel &K) {
    return any_of(dataOf(E, K), [&](const auto &Data) {
      return E.familyOf(Data.first.To) == E.familyOf(Array);
    });
  });
  Leave([](const Kernel &) { return true; });
}

bool Placer::place(const Function &F) {
  Current = &F;
  Regions.clear();
  if (Chosen.Routines.contains(&F))
    return true;
  Needs All = collect(F.Body);
  followComponents();
  for (const Use *Each : E.all(F.Body)) {
    // Declared data is updated wherever the host uses it and can name it.
    if (isDeclared(Each->To) && Each->isOfData() &&
        (F.IsMain || F.IsAddressTaken ||
         any_of(F.Callers, [&](const CallSite &Site) {
           return !P.nameOf(Each->To.root(), P.functionOf(*Site.Statement),
                            Site.Statement->Line);
         })))
      add(All, Each->To, {false, false});
    // All the functions that one call may reach must expect the same.
    if (F.IsAddressTaken && Chosen.InSteps.contains(&F) && Each->isOfData())
      for (const Reference &R : E.origins(*Each, F))
        if (!isLocal(R.To, F) && R.To.Steps.size() == 1 && !R.To.isScalar() &&
            Chosen.Resident.contains(E.familyOf(R.To)) &&
            !Learnt.Pinned.contains({&F, &R.To.root()}))
          add(All, R.To, {false, false});
    if (Each->Callee)
      for (const Path &Own : Closed[Each->Callee])
        if (Own.overlaps(Each->Inner))
          for (const Reference &R : E.origins(*Each, F))
            Closed[&F].insert(R.To);
  }
  std::map<Path, Needs> Groups;
  for (const auto &[Array, Wanted] : All)
    Groups[{{&Array.root()}}][Array] = Wanted;
  for (const auto &[Root, Group] : Groups) {
    const bool Lifts =
        isDeclared(Root) ||
        (!F.IsMain && !F.IsCallback && !F.Callers.empty() &&
         !Learnt.Pinned.contains({&F, &Root.root()}) &&
         none_of(make_first_range(Group), [&](const Path &Array) {
           return isLocal(Array, F) || blocks(F.Body, Array);
         }));
    if (!Lifts) {
      enclose(F.Body, Group);
      for (const Path &Array : make_first_range(Group))
        if (!isLocal(Array, F))
          Closed[&F].insert(Array);
      continue;
    }
    Lifted[&F].insert(Group.begin(), Group.end());
    for (const auto &[Array, Wanted] : Group)
      if (!Wanted.IsParent)
        keepCurrentIn(F.Body, Array);
  }
  if (!Failed)
    writeRegions();
  return !Failed;
}

} // namespace gangway::port
