#include "checker/Queues.h"

#include "checker/Blocks.h"

#include <cinttypes>

namespace gangway::checker {

Queues::Key Queues::keyOf(abi::QueueName Name) {
  constexpr int64_t NumberedQueues = 256;
  return {Name.Device, Name.Id < 0 ? Name.Id : Name.Id % NumberedQueues};
}

std::deque<Work>::const_iterator Queues::firstUnordered(const Work &W, Key Of) {
  const std::deque<Work> &Pending = All[Of].Pending;
  if (!W.isAsync())
    return Pending.begin();
  if (keyOf(W.In) == Of)
    return Pending.end();
  return std::ranges::upper_bound(Pending, All[keyOf(W.In)].Follows[Of], {},
                                  &Work::Begin);
}

Work Queues::begin(abi::QueueName In, PlaceId Directive) {
  if (Clock > UINT32_MAX / 2)
    restart();
  Work W{In, Directive, tick()};
  W.Horizon = W.Begin;
  if (!isIdle())
    for (const auto &[Name, Q] : All)
      if (const auto First = firstUnordered(W, Name); First != Q.Pending.end())
        W.Horizon = std::min(W.Horizon, First->Begin);
  return W;
}

void Queues::end(Work &W) {
  W.End = Clock + 1;
  if (!W.isAsync())
    return;
  All[keyOf(W.In)].Pending.push_back(W);
  ++Unfinished;
}

void Queues::wait(abi::QueueName Waiter, int64_t Awaited) {
  std::map<Key, Stamp> Reached;
  for (const auto &[Name, Q] : All) {
    if (Name.first != Waiter.Device ||
        (Awaited != abi::EveryQueue && Name != keyOf({Name.first, Awaited})))
      continue;
    Reached[Name] = Clock;
    for (const auto &[Other, Until] : Q.Follows)
      Reached[Other] = std::max(Reached[Other], Until);
  }
  for (const auto &[Name, Until] : Reached) {
    if (Waiter.Id != abi::AsyncSync) {
      Stamp &Known = All[keyOf(Waiter)].Follows[Name];
      Known = std::max(Known, Until);
      continue;
    }
    std::deque<Work> &Pending = All[Name].Pending;
    for (; !Pending.empty() && Pending.front().Begin <= Until; --Unfinished)
      Pending.pop_front();
  }
}

const Work *Queues::findUnordered(const Work &W, Stamp Earlier) {
  if (isIdle())
    return nullptr;
  for (const auto &[Name, Q] : All) {
    const auto Found = std::ranges::lower_bound(
        firstUnordered(W, Name), Q.Pending.end(), Earlier, {}, &Work::End);
    if (Found != Q.Pending.end() && Found->Begin <= Earlier)
      return &*Found;
  }
  return nullptr;
}

void Queues::restart() {
  All.clear();
  Unfinished = 0;
  Clock = 2;
  for (Block *B : Blocks::get().all()) {
    B->DeviceUses.reset();
    B->HostUses.reset();
    B->WritableIn = B->LastUse = B->ChangedBy = 0;
  }
}

void reportMissingWait(const Work &W, const Work &Other,
                       const std::string &Name, bool IsWrite, PlaceId At,
                       bool OtherWrites, PlaceId OtherAt) {
  if (!isNewCause(Mistake::MissingWait, Other.Directive, Name))
    return;
  const auto Describe = [](int64_t Id) {
    return Id < 0 ? "the default queue" : format("queue %" PRId64, Id);
  };
  const std::string Wait =
      Other.In.Id < 0 ? "wait" : format("wait(%" PRId64 ")", Other.In.Id);
  std::string Actor = "the host";
  if (W.Directive)
    Actor = W.isAsync() ? Describe(W.In.Id) : "a directive with no 'async'";
  report(
      {true,
       "missing-wait",
       At,
       format("%s %s '%s' while %s may still be %s it", Actor.c_str(),
              IsWrite ? "writes" : "reads", Name.c_str(),
              Describe(Other.In.Id).c_str(),
              OtherWrites ? "writing" : "reading"),
       {{OtherAt ? OtherAt : Other.Directive,
         format("%s %s it here", Describe(Other.In.Id).c_str(),
                OtherWrites ? "writes" : "reads")},
        W.isAsync() ? Note{W.Directive, "add '" + Wait + "' to this directive"}
                    : Note{W.Directive ? W.Directive : At,
                           "add 'acc " + Wait + "' before this line"}}});
}

void checkOrder(const Work &W, const Block &B, Use &Last, bool IsWrite,
                PlaceId At) {
  const auto Unordered = [&](Stamp Earlier) {
    return Earlier != 0 && Earlier >= W.Horizon
               ? Queues::get().findUnordered(W, Earlier)
               : nullptr;
  };
  if (const Work *Other = Unordered(Last.Write))
    reportMissingWait(W, *Other, nameFor(B), IsWrite, At, true,
                      Last.WritePlace);
  const Work *Reader = Unordered(Last.Read);
  if (Reader && IsWrite)
    reportMissingWait(W, *Reader, nameFor(B), true, At, false, Last.ReadPlace);
  if (IsWrite)
    Last = {W.Begin, 0, shortened(At), 0};
  else if (!Reader)
    Last = {Last.Write, W.Begin, Last.WritePlace, shortened(At)};
}

} // namespace gangway::checker
