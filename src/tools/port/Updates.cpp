/// Keeps both copies of a mapped array right where the host uses it.
#include "tools/port/Gaps.h"
#include "tools/port/Placer.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway::port {
namespace {

bool writes(ArrayRef<const Use *> Uses) {
  return any_of(Uses,
                [](const Use *Each) { return Each->How == Access::Write; });
}

std::vector<const Use *> addressesOf(ArrayRef<Use> Uses) {
  std::vector<const Use *> All;
  append_range(All, make_pointer_range(Uses));
  return All;
}

} // namespace

std::vector<const Use *> Placer::hostUses(ArrayRef<const Use *> Uses,
                                          const Path &Array) const {
  const bool Swaps = any_of(
      Uses, [](const Use *Each) { return Each->How == Access::Repoint; });
  std::vector<const Use *> Found;
  for (const Use *Each : Uses) {
    std::vector<Reference> Origins = E.origins(*Each, *Current);
    // Pointers that are swapped each name one whole array at a time.
    if (!Swaps &&
        any_of(Origins, [&](const Reference &R) { return R.To == Each->To; }) &&
        any_of(E.origins(Reference::whole(Array), *Current),
               [&](const Reference &R) { return R.To == Each->To; }) &&
        Each->To.depth() == Array.depth())
      Origins = {*Each};
    const auto Inside = Each->Callee ? Lifted.find(Each->Callee) : Lifted.end();
    if (Each->isOfData() && any_of(Origins, [&](const Reference &R) {
          if (!R.To.startsWith(Array) &&
              !(Array.startsWith(R.To) &&
                (Each->IsDeep || !Array.isIndirect())))
            return false;
          Path Inner = Each->Inner;
          append_range(
              Inner.Steps,
              ArrayRef(Array.Steps)
                  .drop_front(std::min(R.To.Steps.size(), Array.Steps.size())));
          return Inside == Lifted.end() ||
                 none_of(Inside->second, [&](const auto &Own) {
                   return !Own.second.IsParent && Inner.startsWith(Own.first);
                 });
        }))
      Found.push_back(Each);
  }
  if (!isWrittenOnDevice(Array))
    erase_if(Found, [](const Use *Each) { return Each->How == Access::Read; });
  return Found;
}

std::optional<std::string> Placer::elementOf(const Use &U) const {
  const Position At{*Current, U.Statement->Line};
  std::optional<std::string> Item = spell(P, expressionFor(U.To), At);
  if (!Item || !U.isOfData() || !U.IsExact || U.Rank != 0 || U.To.isScalar() ||
      U.Subscripts.size() != U.To.rank() || isLoop(*U.Statement))
    return std::nullopt;
  // A test in the statement may be all that keeps a subscript within bounds.
  bool IsGuarded = U.Statement->What == Kind::Branch &&
                   U.Statement->Parts[0].What == Kind::Other;
  forEachExpression(*U.Statement, [&](const Node &N) {
    IsGuarded |= N.What == Kind::Operator &&
                 is_contained<StringRef>({"&&", "||", "?:"}, N.Text);
  });
  if (IsGuarded)
    return std::nullopt;
  SmallVector<std::string> Subscripts;
  for (const Node *Each : U.Subscripts) {
    const std::optional<std::string> Text = spell(P, bare(*Each), At);
    bool IsSteady = true;
    forEachExpression(*Each, [&](const Node &N) {
      IsSteady &= N.What != Kind::Element &&
                  none_of(E.own(*U.Statement), [&](const Use &Other) {
                    return N.What == Kind::Name && Other.How != Access::Read &&
                           Other.To == Path{{&P.variable(N)}};
                  });
    });
    if (!Text || !IsSteady)
      return std::nullopt;
    Subscripts.push_back(*Text);
  }
  return *Item + (Current->isFortran()
                      ? "(" + join(Subscripts, ",") + ")"
                      : "[" + join(Subscripts, ":1][") + ":1]");
}

std::vector<Placer::Message> Placer::messagesOf(const Node &S) const {
  std::vector<Message> All;
  if (S.What != Kind::Simple || !Text.hasRoomBefore(S) || !Text.hasRoomAfter(S))
    return All;
  const Position At{*Current, S.Line};
  for (const Use &Each : E.own(S)) {
    const std::string Routine =
        Each.Call && !Each.Callee ? mpiNameOf(*Each.Call) : "";
    StringRef Name = Routine;
    Name.consume_back("_init");
    if ((!Name.ends_with("send") && !Name.ends_with("recv")) ||
        Each.To.isScalar() ||
        (Each.To.Steps.size() != 1 && (!Current->isFortran() || Each.IsNested ||
                                       !spell(P, expressionFor(Each.To), At))))
      continue;
    // A message has a buffer, a count, a type, a rank and a tag.
    constexpr size_t PerMessage = 5;
    const size_t End = PerMessage * (Name == "sendrecv" ? 2 : 1);
    for (size_t Number = 0;
         Number < End && Number + 2 < Each.Call->Parts.size();
         Number += PerMessage) {
      const ArrayRef<Node> Arguments =
          ArrayRef(Each.Call->Parts).drop_front(Number);
      const std::optional<Reference> Buffer = E.refer(Arguments[0], *Current);
      if (!Buffer || Buffer->To != Each.To ||
          Buffer->Subscripts != Each.Subscripts)
        continue;
      // A declaration cannot stand under a construct.
      if (Each.To.depth() <= 1 && E.own(S).front().How != Access::Declare &&
          !(Current->isFortran() && Buffer->Rank != 0 &&
            mayHaveGaps(E, Arguments[0], *Current))) {
        // GCC has no `use_device` for a component. With a basic type, the
        // message is about all that its argument names.
        const bool IsStaged =
            Each.To.Steps.size() > 1 && Buffer->Rank != 0 && !Each.IsDeferred &&
            StringRef(bare(Arguments[2]).Text).starts_with_insensitive("mpi_");
        All.push_back(
            {&Each, IsStaged ? spell(P, Arguments[0], At).value_or("") : ""});
        continue;
      }
      // The host cannot follow the device's table of rows.
      std::optional<std::string> Row = spell(P, expressionFor(Each.To), At);
      const std::optional<std::string> Count = spell(P, bare(Arguments[1]), At);
      bool IsKnown = Row && Count && !Each.IsDeferred &&
                     !Current->isFortran() && Buffer->Rank == 1 &&
                     Each.Subscripts.size() + 1 >= Each.To.rank() &&
                     Each.Subscripts.size() <= Each.To.rank() &&
                     bare(Arguments[2]).What == Kind::Macro &&
                     bare(Arguments[2]).Text != "MPI_BYTE";
      for (size_t Axis = 0; IsKnown && Axis < Each.To.rank(); ++Axis) {
        const std::optional<std::string> Start =
            Axis < Each.Subscripts.size()
                ? spell(P, bare(*Each.Subscripts[Axis]), At)
                : "0";
        IsKnown = Start.has_value();
        *Row += "[" + Start.value_or("") + ":" +
                (Axis + 1 == Each.To.rank() ? *Count : "1") + "]";
      }
      if (IsKnown)
        All.push_back({&Each, *Row});
    }
  }
  return All;
}

/// False if the uses are more than messages and single elements.
bool Placer::updateElements(const Node &S, ArrayRef<const Use *> Uses) {
  const std::vector<Message> Messages =
      needs(S, Uses.front()->To) ||
              any_of(E.origins(*Uses.front(), *Current),
                     [&](const Reference &R) { return needs(S, R.To); })
          ? messagesOf(S)
          : std::vector<Message>();
  std::vector<std::pair<const Use *, std::string>> Items;
  for (const Use *Each : Uses) {
    const auto Sent =
        find_if(Messages, [&](const Message &M) { return M.Buffer == Each; });
    const std::optional<std::string> Item =
        Sent == Messages.end() ? elementOf(*Each) : Sent->Row;
    if (!Item || !Text.hasRoomBefore(S) ||
        (Each->How == Access::Write &&
         (S.What != Kind::Simple || !Text.hasRoomAfter(S))))
      return false;
    Items.emplace_back(Each, *Item);
  }
  for (const auto &[Each, Item] : Items) {
    if (Item.empty()) {
      Out.at({&S, Slot::Construct, "host_data"})
          .add("use_device",
               spell(P, expressionFor(Each->To), {*Current, S.Line})
                   .value_or(Each->To.root().Name));
      if (Current->isFortran())
        Out.at({&S, Slot::EndConstruct, "end host_data"});
      continue;
    }
    // A receive may fill less than its buffer, or nothing.
    if (Each->reads() || Each->Call)
      Out.at({&S, Slot::Before, "update"}).add("self", Item);
    if (Each->How == Access::Write)
      Out.at({&S, Slot::After, "update"}).add("device", Item);
  }
  return true;
}

void Placer::update(const Node &S, const Path &Array, bool ToDevice,
                    std::string Condition) {
  if (!ToDevice && !isWrittenOnDevice(Array))
    return;
  // The test of an `else if` follows those before it with no work in between.
  if (const Node *Parent = P.parentOf(S);
      !ToDevice && !Text.hasRoomBefore(S) && Parent &&
      Parent->What == Kind::Branch && !NeededByCalls[Parent].contains(Array))
    return update(*Parent, Array, false);
  bool HasKernel = isDeclared(Array) || Current->IsAddressTaken ||
                   !Lifted[Current].contains(Array);
  forEachStatement(Current->Body, [&](const Node &Each) {
    HasKernel |= Chosen.Kernels.contains(&Each)
                     ? needs(Each, Array)
                     : NeededByCalls[&Each].contains(Array);
  });
  // A function with no kernel would copy the array anyway, so its caller can.
  if (!HasKernel || !(ToDevice ? Text.hasRoomAfter(S) : Text.hasRoomBefore(S)))
    return fail(Current->Body, Array,
                {"the host uses " + Array.quoted() + " at " + Text.placeOf(S) +
                     ", where no 'update' can stand",
                 GiveItLines});
  const std::optional<Section> Whole = name(Array, {false, false}, S, ToDevice);
  if (!Whole)
    return;
  if (!Whole->Condition.empty())
    Condition = Condition.empty()
                    ? Whole->Condition
                    : "(" + Condition + ") && (" + Whole->Condition + ")";
  Out.at({&S, ToDevice ? Slot::After : Slot::Before, "update", Condition})
      .add(ToDevice ? "device" : "self", Whole->Text);
  if (!Array.isScalar() && isInStep(S))
    Result.Copies[&S].insert("the host uses " + Array.quoted() + " here");
}

/// The device's copy of a struct or a global must follow a new pointer.
void Placer::attach(const Node &S, const Path &Array) {
  if (!Array.isIndirect() ||
      (Array.Steps.size() == 1 && !Chosen.Declared.contains(&Array.root())) ||
      Array.Steps.back() == nullptr)
    return;
  const std::optional<std::string> Name =
      spell(P, expressionFor(Array), {*Current, S.EndLine});
  Path Parent = Array;
  Parent.Steps.resize(1);
  if (!Name || !Text.hasRoomAfter(S))
    return fail(
        Current->Body, Array,
        {Array.quoted() + " is given other data where no directive can stand",
         GiveItLines});
  if (needs(Current->Body, Parent))
    Out.at({&S, Slot::After, "enter data"}).add("attach", *Name);
}

void Placer::keepCurrentIn(const Node &S, const Path &Array) {
  if (S.What == Kind::Block)
    return keepCurrent(S.Parts, Array);
  if (Chosen.Kernels.contains(&S))
    return;
  const std::vector<const Use *> Uses = hostUses(addressesOf(E.own(S)), Array);
  const bool CallsDevice = NeededByCalls[&S].contains(Array);
  const bool IsBetween =
      CallsDevice && any_of(Uses, [](const Use *Each) { return Each->Callee; });
  if (!Uses.empty() &&
      (IsBetween || S.What == Kind::While || !updateElements(S, Uses))) {
    if (IsBetween || S.What == Kind::While ||
        (writes(Uses) &&
         (CallsDevice || S.What != Kind::Simple || Uses.back()->IsDeferred)))
      return fail(Current->Body, Array,
                  {"host and device would both use " + Array.quoted() +
                       " during " + Text.placeOf(S),
                   "make separate statements of the two uses"});
    update(S, Array, false);
    if (writes(Uses))
      update(S, Array, true);
  }
  for (const Node &Part : S.Parts) {
    if (!Part.isStatement())
      continue;
    const std::vector<const Use *> Inside = hostUses(E.all(Part), Array);
    // An arm with no braces has no room for a directive.
    if (S.What == Kind::Branch && Part.What == Kind::Simple &&
        !needs(Part, Array) && !Inside.empty() &&
        !NeededByCalls[&S].contains(Array)) {
      const std::optional<std::string> Test =
          spell(P, bare(S.Parts[0]), {*Current, S.Line});
      const bool IsAlone = !needs(S, Array) && P.jumpsOutOf(S).empty();
      update(S, Array, false,
             Test && &Part == &S.Parts[1] && !writes(Inside) && Uses.empty()
                 ? *Test
                 : "");
      if (writes(Inside))
        update(IsAlone ? S : Part, Array, true);
    } else {
      keepCurrentIn(Part, Array);
    }
  }
}

void Placer::keepCurrent(Range Span, const Path &Array) {
  // Host statements that follow each other share one copy each way.
  bool IsFetched = false;
  const Node *LastWriter = nullptr;
  const auto Send = [&] {
    if (const Node *Last = std::exchange(LastWriter, nullptr))
      update(*Last, Array, true);
    IsFetched = false;
  };
  for (const Node &S : Span) {
    const std::vector<const Use *> All = E.all(S);
    const std::vector<const Use *> Uses = hostUses(All, Array);
    const bool Jumps = !P.jumpsOutOf(S).empty();
    const bool Repoints = any_of(All, [&](const Use *Each) {
      return Each->How == Access::Repoint && Array.startsWith(Each->To);
    });
    if (needs(S, Array) || Jumps || Repoints || P.isEntered(S) ||
        any_of(All, [&](const Use *Each) {
          return Each->How > Access::Repoint && Array.startsWith(Each->To);
        }))
      Send();
    // It pays to go into a statement that uses the array only at times, or only
    // one element of it.
    const bool IsSelective = !isLoop(S) && all_of(Uses, [&](const Use *Each) {
      const Node &In = *Each->Statement;
      if (S.What == Kind::Simple)
        return elementOf(*Each).has_value();
      return P.parentOf(In) == &S ||
             (Text.hasRoomBefore(In) &&
              (Each->How != Access::Write || Text.hasRoomAfter(In))) ||
             Jumps;
    });
    if (needs(S, Array) || (!Uses.empty() && !IsFetched &&
                            (IsSelective || (Jumps && writes(Uses))))) {
      keepCurrentIn(S, Array);
    } else if (!Uses.empty()) {
      if (any_of(Uses, [](const Use *Each) { return Each->IsDeferred; }))
        return fail(Current->Body, Array,
                    {"MPI goes on using " + Array.quoted() + " after " +
                         Text.placeOf(S),
                     "pass MPI a buffer of its own"});
      if (!std::exchange(IsFetched, true))
        update(S, Array, false);
      LastWriter = writes(Uses) ? &S : LastWriter;
    }
    if (Repoints && (!needs(S, Array) || S.What == Kind::Simple)) {
      Send();
      attach(S, Array);
    }
  }
  Send();
}

} // namespace gangway::port
