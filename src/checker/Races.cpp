#include "checker/Races.h"

#include "checker/Counts.h"

namespace gangway::checker {

void Races::beginConstruct(const Work &Construct, bool HasPhases) {
  Current = Construct;
  GangBegin = Construct.Begin;
  KeepsPhases = HasPhases;
  Levels.clear();
  Phases.clear();
}

void Races::beginGang(int64_t Number) {
  if (Number != 0)
    GangBegin = tick();
}

void Races::beginLoop(CheckSite &Loop) {
  const Stamp Begin = tick();
  Levels.push_back({&Loop, Begin, Begin});
  if (KeepsPhases && has(Loop, abi::OverGangs))
    Phases.push_back({&Loop, {}});
}

void Races::nextIteration() {
  if (Clock >= UINT32_MAX - 4)
    reportAndStop({true, "runtime-error", Current.Directive,
                   "this construct runs more iterations than the checker can "
                   "count; use a smaller problem"});
  Level &Inner = Levels.back();
  Inner.Iteration = tick();
  if (KeepsPhases && has(*Inner.Loop, abi::OverGangs))
    Phases.back().Starts.push_back(Clock);
}

void Races::endLoop() {
  tick();
  if (KeepsPhases && has(*Levels.back().Loop, abi::OverGangs))
    Phases.back().End = Clock;
  Levels.pop_back();
}

/// Gangs do not wait for each other after a loop. They do get the same
/// iterations of each.
Races::Conflict Races::findEarlierPhase(Stamp Earlier) const {
  const auto Found = std::ranges::upper_bound(Phases, Earlier, {}, &Phase::End);
  if (Found == Phases.end() || Found->End > Clock)
    return {};
  const size_t Started =
      std::ranges::upper_bound(Found->Starts, Earlier) - Found->Starts.begin();
  const Phase &Last = Phases.back();
  if (Started == 0 || (Last.End > Clock && Last.Starts.size() == Started))
    return {};
  return {Found->Loop, nullptr, true};
}

Races::Conflict Races::findConflict(const Block &B, Stamp Earlier) {
  if (!mayConflict(Earlier) || Earlier < B.Birth)
    return {};
  if (Earlier < Current.Begin)
    return {nullptr, Queues::get().findUnordered(Current, Earlier)};
  const bool IsGangs = B.What == Block::Kind::GangsLocal;
  if (const Level *L = levelBeside(Earlier))
    return {IsGangs && has(*L->Loop, abi::GangsAlone) ? nullptr : L->Loop};
  if (IsGangs)
    return {};
  if (Earlier < GangBegin)
    return Levels.empty() ? Conflict{nullptr, nullptr, true}
                          : Conflict{Levels.front().Loop};
  return Phases.empty() ? Conflict() : findEarlierPhase(Earlier);
}

void Races::accessSlowly(Block &B, Use &Last, CheckSite &At, bool IsWrite,
                         bool IsSilent, Stamp Now) {
  const auto Clashes = [&](const Conflict &Why, Stamp Earlier) {
    return Why && (Earlier & Now & 1) == 0 && !(IsWrite && IsSilent);
  };
  const Conflict Writer = findConflict(B, Last.Write);
  const Conflict Reader = findConflict(B, Last.Read);
  if (Clashes(Writer, Last.Write))
    reportRace(B, Writer, At, IsWrite, true, Last.WritePlace);
  else if (IsWrite && Clashes(Reader, Last.Read))
    reportRace(B, Reader, At, true, Last.IsReadAStore, Last.ReadPlace);

  // An access that is parallel to this one is parallel to all that follows.
  if ((!IsWrite || IsSilent) &&
      (!Reader || ((Last.Read & 1) != 0 && (Now & 1) == 0))) {
    // What follows must still be set against the write that this one hides.
    if (IsWrite && Writer)
      Last = {Last.Write, Last.Write, Last.WritePlace, Last.WritePlace, true};
    else
      setRead(Last, Now, At, IsWrite);
  }
  if (IsWrite && (Writer ? (Now & 1) == 0 : !IsSilent || Current.isAsync()))
    setWrite(Last, Now, At);
}

static bool isScratchOf(const CheckSite &Loop, const std::string &Name) {
  return std::string_view(Loop.Name).find("," + Name + ",") !=
         std::string_view::npos;
}

void Races::reportRace(const Block &B, const Conflict &Why, CheckSite &At,
                       bool IsWrite, bool OtherWrites, PlaceId Other) const {
  const std::string Name = nameFor(B, At.Name);
  const PlaceId Here = placeOf(At);
  if (Why.InQueue)
    return reportMissingWait(Current, *Why.InQueue, Name, IsWrite, Here,
                             OtherWrites, Other);
  countRace(Why.Loop);
  const PlaceId Directive = Why.Loop ? placeOf(*Why.Loop) : Current.Directive;
  if (!isNewCause(Mistake::Race, Directive,
                  nameFor(B, B.Name.empty() ? At.Name : "")))
    return;
  const char *Party = Why.BetweenGangs ? "gang" : "iteration";
  Finding F{true,
            "race",
            Here,
            format("race on '%s': one %s %s an element that another %s",
                   Name.c_str(), Party, IsWrite ? "writes" : "reads",
                   OtherWrites ? "writes" : "reads"),
            {{Other, format("the other %s %s it here", Party,
                            OtherWrites ? "writes" : "reads")}}};
  const auto Advise = [&](PlaceId Where, const std::string &Text) {
    F.Notes.push_back({Where, Text});
  };
  if (Why.BetweenGangs && Why.Loop)
    Advise(Directive, "gangs do not wait for each other after this loop; end "
                      "the construct there, and start another");
  else if (Why.BetweenGangs)
    Advise(Directive, "every gang runs the code outside this construct's gang "
                      "loops; move it to an 'acc serial' construct");
  else if (isScratchOf(*Why.Loop, At.Name) || isScratchOf(*Why.Loop, B.Name))
    Advise(Directive, Why.Loop->WayOut);
  else if (has(At, abi::NeedsAtomic))
    F.Notes.insert(F.Notes.end(),
                   {{Here, At.WayOut}, {Directive, "or make this 'loop seq'"}});
  else if (At.WayOut)
    Advise(Directive, At.WayOut);
  else if (IsWrite && OtherWrites && B.What >= Block::Kind::Local)
    Advise(Directive, "add 'private(" + nameFor(B) +
                          ")' here if each iteration needs its own, or else "
                          "make this 'loop seq'");
  else if (IsWrite && OtherWrites)
    Advise(Directive, "the result depends on which iteration comes last: give "
                      "each its own element, or make this 'loop seq'");
  else
    Advise(Directive, "the iterations depend on each other: make this 'loop "
                      "seq', write to another array, or use 'atomic'");
  report(F);
}

} // namespace gangway::checker
