/// Where data regions start and end, and their clauses.
#include "tools/port/Placer.h"
#include "tools/port/Requests.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// A member that lies inside its struct has no clause of its own.
bool hasClause(const Path &Array) {
  return Array.Steps.size() == 1 || Array.isIndirect();
}

/// Takes in the statements that share the first line and the last.
void widenToLines(const Node &Block, ArrayRef<Node> &Span) {
  const ArrayRef<Node> All = Block.Parts;
  while (Span.begin() != All.begin() &&
         (Span.begin() - 1)->EndLine == Span.front().Line)
    Span = {Span.begin() - 1, Span.end()};
  while (Span.end() != All.end() && Span.end()->Line == Span.back().EndLine &&
         Span.end()->Column > Span.back().EndColumn)
    Span = {Span.begin(), Span.end() + 1};
}

} // namespace

bool Placer::mayAbandon(const Node &S, const Path &Array) const {
  const auto Calls = [&](StringRef Suffix) {
    return mayCall(P, S, [&](const Node &Call) {
      return StringRef(Call.Text).ends_with(Suffix);
    });
  };
  // A handler that can see any other array lies within its region.
  return !Current->isFortran() &&
         (Calls("longjmp") ||
          (!Current->IsMain && !isLocal(Array, *Current) && Calls("throw")));
}

std::optional<Section> Placer::name(const Path &Array, Need Wanted,
                                    const Node &S, bool After) {
  const std::optional<std::string> Name =
      spell(P, expressionFor(Array), {*Current, After ? S.EndLine : S.Line});
  const Variable &Root = Array.root();
  if (!Name && Root.Owner.empty() && Root.Depth == 0 &&
      Array.Steps.size() == 1 && !Root.has(outline::IsInCommon) &&
      !Root.has(outline::IsPointer) && !Root.has(outline::HasPointers) &&
      !Failed && Learnt.Declared.insert(&Root).second)
    Failed = true;
  const std::optional<Section> Whole =
      Name && Wanted.IsParent
          ? Section{*Name + (Array.depth() != 0 ? "[0:1]" : ""), "", false}
          : sectionOf(E, Array, S, After);
  if (!Whole)
    fail(Current->Body, Array,
         {(Name ? "the length of " + Array.quoted() + " is not known in '"
                : Array.quoted() + " cannot be named in '") +
              Current->Name + "'",
          Name ? "let it point to the start of a block from 'malloc' or 'new', "
                 "whose length has a name there"
               : "make it visible there"});
  return Whole;
}

bool Placer::widenForJumps(const Node &Block, Range &Span,
                           std::vector<const Node *> &Returns) const {
  for (bool Grows = true; std::exchange(Grows, false);) {
    Returns.clear();
    for (const Node &Each : Block.Parts)
      for (const Node *Jump : P.jumpsOutOf(Each)) {
        const Node &Target = P.targetOf(*Jump);
        const bool StartsInside = Span.begin() <= &Each && &Each < Span.end();
        const bool EndsInside =
            any_of(Span, [&](const Node &S) { return P.contains(S, Target); });
        if (StartsInside == EndsInside)
          continue;
        if (Jump->What == Kind::Return) {
          Returns.push_back(Jump);
          continue;
        }
        const Node *Other = StartsInside ? &Target : &Each;
        if (P.parentOf(*Other) != &Block ||
            Other + (Other->What == Kind::Label) == Block.Parts.end().base())
          return false;
        Span = {std::min(Span.begin(), Other),
                std::max(Span.end(), Other + 1 + (Other->What == Kind::Label))};
        Grows = true;
      }
  }
  // A loop that is made of a `goto` starts at its label.
  return Span.front().What != Kind::Label &&
         none_of(Span,
                 [](const Node &S) {
                   return S.What == Kind::Label && S.Text.empty();
                 }) &&
         (Current->IsMain || all_of(Returns, [&](const Node *Return) {
            return Text.hasRoomBefore(*Return) &&
                   all_of(E.own(*Return),
                          [](const Use &U) { return U.To.isScalar(); });
          }));
}

void Placer::encloseRange(const Node &Block, Range Span, const Needs &Group) {
  const Range Asked = Span;
  std::vector<const Node *> Returns;
  if (const auto K = Chosen.Kernels.find(&Span[0]);
      Span.size() == 1 && K != Chosen.Kernels.end() &&
      K->second.Is == Kernel::Form::Given)
    return;
  for (const Path &Array : make_first_range(Group))
    if (!widenForRequests(E, Array, Block, Span))
      return fail(Current->Body, Array,
                  {"a persistent request of MPI holds " + Array.quoted() +
                       " outside any one data region",
                   "make and start the requests under the procedure that has "
                   "the time loop"});
  const bool IsKernel = Span.size() == 1 && Chosen.Kernels.contains(&Span[0]);
  if (!IsKernel)
    widenToLines(Block, Span);
  if (!IsKernel &&
      (!widenForJumps(Block, Span, Returns) ||
       !Text.hasRoomBefore(Span.front()) || !Text.hasRoomAfter(Span.back()) ||
       any_of(Span, [&](const Node &S) {
         return any_of(make_first_range(Group), [&](const Path &Array) {
           return blocks(S, Array) || mayAbandon(S, Array);
         });
       }))) {
    for (const Node &Each : Asked)
      if (Asked.size() == 1)
        enclose(Each, Group);
      else if (any_of(make_first_range(Group),
                      [&](const Path &Array) { return needs(Each, Array); }))
        encloseRange(Block, Each, Group);
    return;
  }
  Needs Here;
  for (const auto &[Array, Wanted] : Group)
    for (const Node &Each : Span)
      if (needs(Each, Array)) {
        Here[Array].Writes |= Needed[&Each][Array].Writes;
        Here[Array].IsParent &= Needed[&Each][Array].IsParent;
      }
  for (const auto &[Array, Wanted] : Here) {
    const std::optional<Section> AtStart =
        name(Array, Wanted, Span.front(), false);
    const std::optional<Section> AtEnd = name(Array, Wanted, Span.back(), true);
    if (!AtStart || !AtEnd)
      return;
    if (!Wanted.IsParent)
      keepCurrent(Span, Array);
    if (!AtStart->Table.empty())
      addRaggedRegions({Span, Array, Wanted, *AtStart, *AtEnd, Returns, 1});
    else if (hasClause(Array))
      Regions.push_back({Span, Array, Wanted, *AtStart, *AtEnd, Returns});
    else if (Wanted.Writes && !Text.hasRoomAfter(Span.back()))
      fail(Span.back(), Array,
           {"no directive can follow it", "give it lines of its own"});
    else if (Wanted.Writes)
      for (const Node *Last :
           concat<const Node *const>(Returns, ArrayRef(&Span.back())))
        Out.at({Last, Last == &Span.back() ? Slot::After : Slot::Before,
                "update"})
            .add("self", AtEnd->Text);
  }
}

/// The table comes first, and then the block. Rows of one element then attach
/// each pointer to its place in the block.
void Placer::addRaggedRegions(const Region &Block) {
  for (const auto &[Layer, Rows] :
       {std::pair(0U, ""), std::pair(2U, "[0:1]")}) {
    Region &Table = Regions.emplace_back(Block);
    Table.Layer = Layer;
    Table.Needed.Writes = false;
    Table.AtStart.Text = Block.AtStart.Table + Rows;
    Table.AtEnd.Text = Block.AtEnd.Table + Rows;
  }
  Regions.push_back(Block);
}

void Placer::enclose(const Node &S, const Needs &Group) {
  const auto Any = [&](const Node &Each, auto Test) {
    return any_of(make_first_range(Group), [&](const Path &Array) {
      return (this->*Test)(Each, Array);
    });
  };
  if (!Any(S, &Placer::needs))
    return;
  if (Chosen.Kernels.contains(&S))
    return encloseRange(S, S, Group);
  if (S.What != Kind::Block) {
    for (const Path &Array : make_first_range(Group))
      if (needs(S, Array) &&
          (S.What == Kind::Simple || NeededByCalls[&S].contains(Array)))
        fail(S, Array,
             {"no data region can stand around " + Text.placeOf(S),
              GiveItLines});
    for (const Node &Part : S.Parts)
      if (Part.isStatement())
        enclose(Part, Group);
    return;
  }
  Range Open;
  const auto Close = [&] {
    if (!Open.empty())
      encloseRange(S, std::exchange(Open, {}), Group);
  };
  for (const Node &Each : S.Parts)
    if (Any(Each, &Placer::blocks)) {
      Close();
      enclose(Each, Group);
    } else if (Any(Each, &Placer::needs)) {
      Open = {Open.empty() ? &Each : Open.begin(), &Each + 1};
    }
  Close();
}

std::string Placer::clauseFor(const Region &R) const {
  const Variable &Root = R.Array.root();
  // Whether all that happens to it can be seen here, in the order of the text.
  bool IsPlain = (Current->IsMain || (isLocal(R.Array, *Current) &&
                                      !Root.has(outline::IsStatic))) &&
                 !Root.has(outline::IsResult) && R.Array.Steps.size() == 1 &&
                 none_of(E.of(*Current).Aliases, [&](const Alias &Each) {
                   return Each.Target.To.overlaps(R.Array) &&
                          !Current->IsMain && !isLocal(Each.Pointer, *Current);
                 });
  for (const Node *At = P.parentOf(R.Span.front()); At; At = P.parentOf(*At)) {
    IsPlain &= !isLoop(*At);
    if (any_of(At->Parts, [&](const Node &S) {
          return S.What == Kind::Simple &&
                 any_of(E.own(S), [&](const Use &Each) {
                   return Each.To == R.Array && (Each.How == Access::Declare ||
                                                 Each.How == Access::Release);
                 });
        }))
      break;
  }
  bool IsWrittenBefore = false;
  bool IsReadAfter = false;
  forEachStatement(Current->Body, [&](const Node &S) {
    const bool IsBefore = P.orderOf(S) < P.orderOf(R.Span.front());
    const bool IsAfter = P.orderOf(S) > P.orderOf(R.Span.back()) &&
                         !P.contains(R.Span.back(), S);
    IsPlain &= !(IsBefore && P.isEntered(S));
    if (S.What == Kind::Return && !S.Parts.empty())
      if (const std::optional<Reference> Given = E.refer(S.Parts[0], *Current))
        IsPlain &= Given->Rank == 0 && Given->To.isScalar() &&
                   !Given->To.root().has(outline::HasPointers);
    // A pointer that is only passed on may still be followed, as by a thread.
    if (IsAfter && none_of(E.own(S), [](const Use &Each) {
          return Each.How == Access::Release;
        }))
      forEachExpression(S,
                        [&](const Node &N) { IsReadAfter |= N.Id == Root.Id; });
    for (const Use &Each : E.own(S))
      if (E.reaches(Each, R.Array)) {
        IsWrittenBefore |= IsBefore && Each.How == Access::Write;
        IsReadAfter |=
            IsAfter && (Each.reads() || Each.How == Access::Allocate);
      }
  });
  const bool In = !IsPlain || IsWrittenBefore || Current->IsMain ||
                  !R.AtStart.IsUnset || Root.has(outline::IsRecord) ||
                  Learnt.CopiesAll;
  const bool Back = R.Needed.Writes && (!IsPlain || IsReadAfter);
  return In ? (Back ? "copy" : "copyin") : (Back ? "copyout" : "create");
}

void Placer::writeRegions() {
  std::vector<Range> Structured;
  for (const Region &R : Regions) {
    const Node &First = R.Span.front();
    const Node &Last = R.Span.back();
    const std::string Clause = clauseFor(R);
    if (Clause != "create" && !R.Needed.IsParent && isInStep(First) &&
        !R.Array.isScalar() &&
        (R.Array.isIndirect() || !isLocal(R.Array, *Current))) {
      const auto Why = Learnt.Pinned.find({Current, &R.Array.root()});
      Result.Copies[&First].insert(
          R.Array.quoted() + " is mapped here" +
          (Why == Learnt.Pinned.end() ? "" : ", since " + Why->second.Cause));
    }
    const bool IsUpdated =
        Out.has(First, Slot::Before) || Out.has(Last, Slot::After);
    if (const auto K = Chosen.Kernels.find(&First);
        R.Span.size() == 1 && K != Chosen.Kernels.end() &&
        R.AtStart.Table.empty() && !(IsUpdated && R.Needed.IsParent)) {
      Out.at(constructOf(K->second)).add(Clause, R.AtStart.Text);
      continue;
    }
    // A struct is mapped before its members, and stays until after them.
    constexpr size_t MoreThanAnyPath = 8;
    const size_t Span =
        (MoreThanAnyPath * R.Span.size()) - R.Array.Steps.size() - R.Layer;
    const bool Nests = all_of(Structured, [&](Range Other) {
      return P.parentOf(Other[0]) != P.parentOf(First) ||
             !(Other.begin() < R.Span.begin()
                   ? R.Span.begin() < Other.end() && Other.end() < R.Span.end()
                   : R.Span.begin() < Other.begin() &&
                         Other.begin() < R.Span.end() &&
                         R.Span.end() < Other.end());
    });
    const std::string &If = R.AtStart.Condition;
    if (R.Returns.empty() &&
        (Current->isFortran()
             ? Nests
             : R.Span.size() == 1 && !IsUpdated && isLoop(First))) {
      Structured.push_back(R.Span);
      Out.at({&First, Slot::Enter, "data", If, Span})
          .add(Clause, R.AtStart.Text);
      if (Current->isFortran())
        Out.at({&Last, Slot::Exit, "end data", "", Span});
      continue;
    }
    Out.at({&First, Slot::Enter, "enter data", If, Span})
        .add(Clause == "copy" || Clause == "copyin" ? "copyin" : "create",
             R.AtStart.Text);
    const char *Leaves =
        Clause == "copy" || Clause == "copyout" ? "copyout" : "delete";
    Out.at({&Last, Slot::Exit, "exit data", R.AtEnd.Condition, Span})
        .add(Leaves, R.AtEnd.Text);
    if (!Current->IsMain)
      for (const Node *Return : R.Returns)
        Out.at({Return, Slot::Construct, "exit data", R.AtEnd.Condition,
                R.Array.Steps.size() + R.Layer})
            .add(Leaves, R.AtEnd.Text);
  }
}

} // namespace gangway::port
