#include "frontend/openmp/Respell.h"

#include "region/ClauseText.h"
#include "region/Markers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gangway::openmp {
namespace {

bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return is_contained(Names, Name);
}

/// Removes the words before a colon, such as the `always, to` of a `map`.
SmallVector<StringRef> takeModifiers(StringRef &Arguments) {
  const size_t Colon = findOutside(Arguments, ':');
  const StringRef Head = Arguments.take_front(Colon);
  if (Colon == StringRef::npos || Head.contains('?') ||
      Arguments.substr(Colon).starts_with("::"))
    return {};
  Arguments = Arguments.drop_front(Colon + 1).trim();
  SmallVector<StringRef> Words;
  for (const StringRef Group : splitOutside(Head, ','))
    SplitString(Group, Words);
  return Words;
}

class Respeller {
public:
  Respeller(const Directive &D, Scope Around, const Mode &How)
      : D(D), Around(Around), How(How) {
    Result.Inside = Around;
    if (D.hasLoop())
      Result.Inside = Scope::Loop;
    else if (D.isCompute())
      Result.Inside = D.has(Word::Teams) ? Scope::Teams : Scope::Target;
  }

  Respelling run() {
    if (!checkPlace())
      return Result;
    for (const Clause &C : D.Clauses)
      if (!takeClause(C))
        return Result;
    if (!D.Unread.empty())
      refuse(D.Unread, "expected a clause");
    else if (D.has(Word::Requires))
      return Result;
    else if (D.has(Word::Atomic))
      addLine("atomic", Clauses);
    else if (D.movesData())
      finishData();
    else
      finishCompute();
    return Result;
  }

private:
  bool refuse(StringRef Place, const Twine &Message) {
    Result.Refused = {Place, Message.str()};
    return false;
  }

  bool refuse(const Clause &C, const Twine &WayOut) {
    return refuse(C.Name, "this '" + C.Name +
                              "' is not supported on a device; " + WayOut);
  }

  bool checkPlace() {
    if (D.has(Word::Requires))
      return true;
    if (D.has(Word::Metadirective))
      return refuse(D.Text, "'metadirective' is not supported for a device; "
                            "write the 'target' directive itself");
    if (D.isVariantForDevice())
      return refuse(D.Text, "'declare variant' is not supported for a device; "
                            "test 'omp_is_initial_device()' in the function");
    if (D.isCompute() && !How.Offloads)
      return refuse(D.Text, "OpenMP's 'target' would run on the host; build "
                            "with -mp=gpu, or remove -mp");
    if (D.has(Word::Target))
      return Around == Scope::Host ||
             refuse(D.Text, "'target' cannot stand inside a 'target' region");
    if (D.has(Word::Teams))
      return refuse(D.Text, "'teams' must be all that its 'target' holds");
    return D.has(Word::Atomic) || (D.hasLoop() && !D.has(Word::Declare)) ||
           refuse(D.Text, "this OpenMP directive is not supported on a "
                          "device; use 'distribute', 'parallel " +
                              Twine(loopWord()) +
                              "', 'loop', 'simd' and 'atomic' there");
  }

  [[nodiscard]] const char *loopWord() const {
    return D.Fortran ? "do" : "for";
  }

  bool takeClause(const Clause &C) {
    const StringRef Name = C.Name;
    if (D.has(Word::Atomic))
      return takeAtomicClause(C);
    if (D.has(Word::Requires))
      return takeRequirement(C);
    // One thread runs its iterations in order, which a program may rely on.
    if (C.Arguments == "1")
      IsUnproven |= isOneOf(Name, {"num_threads", "thread_limit"}) ||
                    (Name == "num_teams" && !D.has(Word::Parallel));
    if (Name == "num_teams" && C.Arguments == "1" && !D.hasLoop())
      Result.Inside = Scope::Target;
    // These leave the results as they are, and the planner chooses for itself.
    if (isOneOf(Name, {"nowait", "shared", "schedule", "dist_schedule", "order",
                       "num_threads", "thread_limit", "proc_bind", "simdlen",
                       "safelen", "aligned", "nontemporal"}))
      return true;
    if (!D.movesData() &&
        isOneOf(Name, {"private", "firstprivate", "reduction", "collapse",
                       "num_teams", "default", "defaultmap", "bind",
                       "is_device_ptr", "has_device_addr"}))
      return takeComputeClause(C);
    if (Name == "if")
      return takeCondition(C);
    if (D.has(Word::Target)) {
      if (D.has(Word::Update) ? isOneOf(Name, {"to", "from"}) : Name == "map")
        return D.has(Word::Update) ? takeMotion(C) : takeMap(C);
      if (isOneOf(Name, {"device", "depend"}))
        return takeCall(C);
      if (isDataConstruct() &&
          isOneOf(Name, {"use_device_ptr", "use_device_addr"})) {
        // Fortran's could also be a `c_ptr`, which `use_device` must not pass.
        MustBePresent |= D.Fortran && Name == "use_device_ptr";
        return add(DeviceAddresses, "use_device(", C, C.Arguments);
      }
    }
    if (isOneOf(Name, {"lastprivate", "linear"}))
      return refuse(C, "compute the value from the loop's index");
    if (D.has(Word::Parallel) && !D.hasLoop())
      return refuseBareParallel();
    if (Name.starts_with("work"))
      return refuse(C, "write its array assignments as loops, or use "
                       "OpenACC's 'kernels'");
    return refuse(C, "remove it");
  }

  bool refuseBareParallel() {
    return refuse(D.Text, "'parallel' with no loop is not supported on a "
                          "device; write 'parallel " +
                              Twine(loopWord()) + "' on each loop");
  }

  [[nodiscard]] bool isDataConstruct() const {
    return D.has(Word::Data) && !D.hasAny({Word::Enter, Word::Exit});
  }

  bool takeRequirement(const Clause &C) {
    if (C.Name == "unified_shared_memory")
      return How.IsManaged ||
             refuse(C.Name, "'unified_shared_memory' needs -gpu=managed");
    return C.Name == "unified_address" || C.Arguments == "relaxed" ||
           refuse(C, "remove it");
  }

  bool takeAtomicClause(const Clause &C) {
    if (isOneOf(C.Name, {"read", "write", "update", "capture"})) {
      // `update capture` is one form.
      if (C.Name != "update")
        Clauses.insert(Clauses.end(), {{C.Name, " "}, {C.Name}});
      return true;
    }
    return isOneOf(C.Name, {"relaxed", "hint"}) ||
           refuse(C, "use a plain 'atomic', or a reduction");
  }

  bool takeComputeClause(const Clause &C) {
    const StringRef Name = C.Name;
    StringRef Arguments = C.Arguments;
    if (Name == "default")
      return isOneOf(Arguments, {"shared", "none"}) ||
             refuse(C, "name the variables in 'private' or 'firstprivate'");
    if (Name == "defaultmap")
      return takeDefaultMapping(C) || refuse(C, "name the variables in 'map'");
    if (Name == "bind") {
      IsSequential = Arguments == "thread";
      return true;
    }
    if (isOneOf(Name, {"private", "reduction", "collapse"})) {
      Clauses.insert(Clauses.end(), {{Name, " "}, {Name}});
      return add(Clauses, "(", C, Arguments);
    }
    if (!D.has(Word::Target))
      return refuse(C, "move it to the 'target' directive");
    if (Name != "num_teams")
      return add(Clauses,
                 Name == "firstprivate" ? " firstprivate(" : " deviceptr(", C,
                 Arguments);
    // The greatest number is the last.
    takeModifiers(Arguments);
    return add(Clauses, " num_gangs(", C, Arguments);
  }

  /// Arrays are copied both ways in any case, unless they are present.
  bool takeDefaultMapping(const Clause &C) {
    const SmallVector<StringRef> Parts = splitOutside(C.Arguments, ':');
    const StringRef Behaviour = Parts[0];
    const StringRef Category = Parts.size() > 1 ? Parts[1] : "all";
    MapsScalars |=
        Behaviour == "tofrom" && isOneOf(Category, {"scalar", "all"});
    if (Behaviour == "firstprivate")
      return Category == "scalar";
    return isOneOf(Behaviour, {"default", "none", "tofrom"}) ||
           (Behaviour == "present" && !isOneOf(Category, {"scalar", "all"}));
  }

  bool takeCondition(const Clause &C) {
    StringRef Test = C.Arguments;
    const SmallVector<StringRef> Of = takeModifiers(Test);
    if (Of.empty() ? D.has(Word::Target) : Of[0].starts_with("target"))
      return add(nextCondition(C), "(", C, Test);
    // The test may say whether the iterations are independent.
    IsUnproven |= !D.has(Word::Distribute);
    return true;
  }

  bool takeCall(const Clause &C) {
    if (C.Name == "depend") {
      // It comes first, since a false test may skip the others.
      if (!Condition.empty())
        Condition.insert(Condition.begin(), conjunction(C));
      Condition.insert(Condition.begin(),
                       {{C.Name, marker::OpenMpAwaitTasks}, {C.Name, "()"}});
      return true;
    }
    StringRef Number = C.Arguments;
    if (is_contained(takeModifiers(Number), "ancestor"))
      return refuse(C, "move the code out of the region");
    nextCondition(C).push_back({C.Name, marker::OpenMpIsDevice});
    add(Condition, D.Fortran ? "(0_8+(" : "((", C, Number);
    Condition.push_back({C.Name, ")"});
    return true;
  }

  Line &nextCondition(const Clause &C) {
    if (!Condition.empty())
      Condition.push_back(conjunction(C));
    return Condition;
  }

  [[nodiscard]] Part conjunction(const Clause &C) const {
    return {C.Name, D.Fortran ? ".and." : "&&"};
  }

  bool checkModifiers(const Clause &C, ArrayRef<StringRef> Modifiers) {
    for (const StringRef Word : Modifiers)
      if (!isOneOf(Word, {"always", "close", "present", "to", "from", "tofrom",
                          "alloc", "release", "delete"}))
        return refuse(Word, "this modifier of '" + C.Name +
                                "' is not supported; name each array and "
                                "member in the clause");
    return true;
  }

  bool takeMotion(const Clause &C) {
    StringRef Items = C.Arguments;
    return checkModifiers(C, takeModifiers(Items)) &&
           addItems(Clauses, C.Name == "to" ? " device(" : " self(", C, Items);
  }

  bool takeMap(const Clause &C) {
    StringRef Items = C.Arguments;
    const SmallVector<StringRef> Modifiers = takeModifiers(Items);
    if (!checkModifiers(C, Modifiers))
      return false;
    const auto Has = [&](StringRef Word) {
      return is_contained(Modifiers, Word);
    };
    if (Has("delete") || Has("release"))
      return (D.has(Word::Exit) ||
              refuse(C.Name, "only 'target exit data' can release data")) &&
             addItems(Has("delete") ? Deletions : Clauses, " delete(", C,
                      Items);
    const bool In = !Has("from") && !Has("alloc") && !D.has(Word::Exit);
    const bool Out = !Has("to") && !Has("alloc") && !D.has(Word::Enter);
    if (D.has(Word::Exit) ? !Out : D.has(Word::Enter) && Has("from"))
      return refuse(C.Name, D.has(Word::Exit)
                                ? "expected 'from', 'release' or 'delete'"
                                : "expected 'to' or 'alloc'");
    if (In && Out && !Has("always"))
      return takeCopies(C, Items);
    if (!In && !Out)
      return addItems(Clauses, " create(", C, Items);
    static constexpr const char *Openings[2][3] = {
        {" copyin(", " copyout(", " copy("},
        {" copyin(always:", " copyout(always:", " copy(always:"}};
    return addItems(Clauses, Openings[Has("always")][In ? 2 * Out : 1], C,
                    Items);
  }

  /// A reduction copies its variable by itself, and sends the result straight
  /// to the host. A mapping would add an upload and a download to each launch.
  bool takeCopies(const Clause &C, StringRef Items) {
    for (const StringRef Item : splitOutside(Items, ','))
      if (!isReduced(Item.trim()))
        addItems(Clauses, " copy(", C, Item);
    return true;
  }

  [[nodiscard]] bool isReduced(StringRef Item) const {
    return !Item.empty() && all_of(Item, isNameCharacter) &&
           any_of(D.Clauses, [&](const Clause &C) {
             StringRef Names = C.Arguments;
             return C.Name == "reduction" && !takeModifiers(Names).empty() &&
                    any_of(splitOutside(Names, ','),
                           [&](StringRef Name) { return Name.trim() == Item; });
           });
  }

  static bool add(Line &To, const char *Opening, const Clause &C,
                  StringRef Arguments) {
    To.push_back({C.Name, Opening});
    if (!Arguments.empty())
      To.push_back({Arguments});
    To.push_back({C.Name, ")"});
    return true;
  }

  /// `a[k]` is one element here, where in OpenACC it may be a length.
  bool addItems(Line &To, const char *Opening, const Clause &C,
                StringRef Items) const {
    const Regex EmptySection(R"(^([^:]*)\[ (0 )?: 0 \]$)");
    To.push_back({C.Name, Opening});
    for (const StringRef Item : splitOutside(Items, ',')) {
      const StringRef Index = lastIndexOfElement(Item);
      if (SmallVector<StringRef> Parts;
          D.has(Word::Exit) && EmptySection.match(Item, &Parts)) {
        // That means whatever is mapped there, as a bare pointer does.
        To.push_back({Parts[1].rtrim()});
      } else if (Index.empty()) {
        To.push_back({Item});
      } else {
        To.push_back({Item.take_front(Index.end() - Item.begin())});
        To.push_back({Index, D.Fortran ? ":" : ":1"});
        if (D.Fortran)
          To.push_back({Index});
        To.push_back({Item.take_back()});
      }
      To.push_back({C.Name, ","});
    }
    To.back().Text = ")";
    return true;
  }

  /// Nothing unless the item ends with subscripts, of which none has a colon.
  [[nodiscard]] StringRef lastIndexOfElement(StringRef Item) const {
    const char Open = D.Fortran ? '(' : '[';
    const char Close = D.Fortran ? ')' : ']';
    StringRef Inside;
    for (size_t At = 0; (At = findOutside(Item, Open)) != StringRef::npos;) {
      Item = Item.drop_front(At + 1);
      Inside = Item.take_front(findOutside(Item, Close));
      Item = Item.substr(Inside.size() + 1);
      if (findOutside(Inside, ':') != StringRef::npos)
        return {};
    }
    return Item.empty() ? splitOutside(Inside, ',').back() : StringRef();
  }

  void addLine(const char *Name, const Line &Own, const char *More = "") {
    Line &New = Result.Lines.emplace_back();
    New.push_back({D.Text, Name});
    append_range(New, Own);
    if (*More)
      New.push_back({D.Text, More});
    if (Condition.empty())
      return;
    New.push_back({D.Text, " if("});
    append_range(New, Condition);
    New.push_back({D.Text, ")"});
  }

  /// OpenMP does nothing to data that is not present.
  void finishData() {
    if (Clauses.empty() && Deletions.empty() && DeviceAddresses.empty()) {
      refuse(D.Text, D.has(Word::Update) ? "expected 'to' or 'from'"
                                         : "expected 'map'");
      return;
    }
    if (D.has(Word::Update))
      addLine("update", Clauses, " if_present");
    else if (!Clauses.empty() && D.has(Word::Exit))
      addLine("exit data", Clauses, " _openmp");
    else if (!Clauses.empty())
      addLine(D.has(Word::Enter) ? "enter data" : "data", Clauses);
    if (!Deletions.empty())
      addLine("exit data", Deletions, " finalize _openmp");
    if (!DeviceAddresses.empty())
      addLine("host_data ", DeviceAddresses,
              MustBePresent ? "" : " if_present");
  }

  /// A loop with no level gets the highest that is free, and lanes wait for one
  /// another only after a vector loop.
  [[nodiscard]] const char *levelOfLoop() const {
    if (IsSequential)
      return " seq";
    // A `simd` loop may have dependences that run forwards.
    const bool MayDepend =
        IsUnproven || !(D.hasAny({Word::Do, Word::Loop}) ||
                        (D.has(Word::Distribute) && Around != Scope::Target));
    const bool IsInEachTeam =
        Around == Scope::Target ||
        (Around == Scope::Teams && !D.hasAny({Word::Distribute, Word::Loop}));
    if (IsInEachTeam)
      return MayDepend ? " vector auto" : " vector";
    if (MayDepend)
      return " auto";
    return D.has(Word::Distribute) && !D.hasAny({Word::Parallel, Word::Simd})
               ? " gang"
               : " independent";
  }

  void finishCompute() {
    if (D.has(Word::Parallel) && !D.hasAny({Word::Do, Word::Loop})) {
      refuseBareParallel();
      return;
    }
    if (D.has(Word::Target))
      Clauses.push_back({D.Text, MapsScalars ? " _copy_scalars" : " _openmp"});
    if (D.hasLoop())
      addLine(D.has(Word::Target) ? "parallel loop" : "loop", Clauses,
              levelOfLoop());
    else
      addLine("parallel", Clauses, D.has(Word::Teams) ? "" : " num_gangs(1)");
  }

  const Directive &D;
  Scope Around;
  const Mode &How;
  Respelling Result;
  Line Clauses;
  /// Those for a second directive.
  Line Deletions;
  Line DeviceAddresses;
  Line Condition;
  bool IsSequential = false;
  bool IsUnproven = false;
  bool MustBePresent = false;
  bool MapsScalars = false;
};

} // namespace

Respelling respell(const Directive &D, Scope Around, const Mode &How) {
  return Respeller(D, Around, How).run();
}

Directive combine(const Directive &Target, const Directive &Teams) {
  Directive Both = Target;
  Both.Words |= Teams.Words;
  append_range(Both.Clauses, Teams.Clauses);
  if (Both.Unread.empty())
    Both.Unread = Teams.Unread;
  return Both;
}

bool combines(const Directive &Outer, const Directive &Inner) {
  return Outer.has(Word::Target) && Outer.Words.count() == 1 &&
         Inner.has(Word::Teams) && !Inner.hasAny({Word::Target, Word::End});
}

bool isForHost(const Directive &D, bool InRegion, const Mode &How) {
  if (D.declaresTarget())
    return true;
  if (D.movesData() || D.has(Word::Requires) || D.isVariantForDevice())
    return !How.Offloads;
  return !InRegion && !D.offloads();
}

bool standsAlone(const Directive &D) {
  return D.Words.none() || D.hasAny({Word::Declare, Word::Enter, Word::Exit,
                                     Word::Update, Word::Requires});
}

bool givesWay(const Directive &D) {
  // The threads of a `parallel` may each launch a kernel, and the iterations of
  // its `do` are theirs to share.
  return D.isCompute() || D.hasAny({Word::Teams, Word::Distribute}) ||
         (D.has(Word::Do) ? D.has(Word::Parallel)
                          : D.hasLoop() && !D.has(Word::Declare));
}

} // namespace gangway::openmp
