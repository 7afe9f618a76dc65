#include "runtime/overlap/OwedWait.h"

#include "runtime/Process.h"
#include "runtime/events/Events.h"
#include "runtime/events/Notify.h"
#include "runtime/overlap/Switches.h"

#include <cstring>
#include <utility>

namespace gangway::runtime {
namespace {

constexpr size_t MostOwedLaunches = 8;
constexpr size_t MostOwedSends = 32;
constexpr int64_t MostOwedBytes = 256;

struct OwedOutputs {
  PendingOutputs Source;
  size_t NumSends = 0;
};

/// All of it is in the synchronous queue of one device.
struct Debt {
  Context *On = nullptr;
  /// The last directive that added to it.
  abi::Site Where{};
  /// The program may pass the data to code that is not ordered with the queue.
  bool HasEscaped = false;
  size_t NumLaunches = 0;
  size_t NumSends = 0;
  std::array<OwedOutputs, MostOwedLaunches> Launches{};
  std::array<Region::Send, MostOwedSends> Sends{};
};

constinit thread_local Debt Owed;
/// A device whose other queues may hold this thread's launches back.
constinit thread_local Device *Holder = nullptr;
constinit thread_local bool HasSettled = true;

/// Tells tools of a wait that comes later than its directive.
void beginLateWait(Span &Scope, const Device &Dev) {
  if (hasTools())
    Scope.begin(acc_ev_wait_start, Event(Owed.Where, Dev.type(), Dev.number()));
}

void deliver(Device &Dev, Lock &Held) {
  const Region::Send *Next = Owed.Sends.data();
  for (const OwedOutputs &Launch :
       std::span(Owed.Launches.data(), std::exchange(Owed.NumLaunches, 0))) {
    std::array<char, MostOwedBytes> Bytes;
    notifyWait(Dev, "result");
    Dev.collect(Dev.queue(abi::AsyncSync), Launch.Source, Bytes.data(), &Held);
    for (size_t N = 0; N < Launch.NumSends; ++N, ++Next)
      std::memcpy(toPointer(Next->To.Begin), &Bytes[Next->Offset],
                  Next->To.size());
  }
  Owed.NumSends = 0;
}

void payWait(bool IsLate) {
  HasSettled = true;
  if (!Owed.On)
    return;
  Device &Dev = std::exchange(Owed.On, nullptr)->Dev;
  Lock Held = Dev.lock();
  Queue &Q = Dev.queue(abi::AsyncSync);
  Span Waiting;
  if (IsLate && Q.Seen != Q.Submitted)
    beginLateWait(Waiting, Dev);
  deliver(Dev, Held);
  if (Q.Seen != Q.Submitted)
    notifyWait(Dev, "kernels");
  if (std::exchange(Owed.HasEscaped, false))
    Dev.wait(Q, &Held);
  else
    Dev.awaitKernels(Q, &Held);
}

void startHeldLaunches() {
  if (Device *Dev = std::exchange(Holder, nullptr)) {
    const Lock Held = Dev->lock();
    Dev->startHeldLaunches();
  }
}

} // namespace

bool mayOweWait(const Region &R) {
  // Programs count on a data directive to wait for the queues that use its
  // data.
  const bool IsOrdered =
      R.isStructured() || (R.Where.Kind <= abi::Construct::Update &&
                           !R.Owner->Dev.hasAsyncQueues());
  return R.IsSync && !R.TouchesHost && IsOrdered && R.Where.File &&
         !R.Owner->Dev.sharesMemory() && !mustRunAlone() &&
         std::ranges::none_of(
             R.Holds, [&](const Region::Hold &H) { return R.willDownload(H); });
}

void oweWait(const Region &R) {
  Owed.On = R.Owner;
  Owed.Where = R.Where;
  Owed.HasEscaped |= R.UsesDeviceAddress ||
                     std::ranges::any_of(R.Holds, [](const Region::Hold &H) {
                       return H.HasEscaped;
                     });
}

PendingOutputs *oweOutputs(Region &R, const abi::Launch &L,
                           const abi::Effects *Known, Lock &Held) {
  const auto IsPlainLocal = [&](const Region::Send &S) {
    return isOnThisStack(S.To.Begin) && !R.Owner->Data.overlapsPresent(S.To);
  };
  if (R.Sends.empty() || !R.IsSync || !Known || R.Owner->Dev.sharesMemory() ||
      !uses(Overlap::LateResults) || L.OutputBytes > MostOwedBytes ||
      Owed.NumLaunches == MostOwedLaunches ||
      Owed.NumSends + R.Sends.size() > MostOwedSends ||
      !std::ranges::all_of(R.Sends, IsPlainLocal)) {
    // An older value for the same variable must not arrive after this one.
    if (!R.Sends.empty() && Owed.On == R.Owner)
      deliver(R.Owner->Dev, Held);
    return nullptr;
  }
  Owed.On = R.Owner;
  Owed.Where = R.Where;
  for (const Region::Send &S : R.Sends)
    Owed.Sends[Owed.NumSends++] = S;
  OwedOutputs &Launch = Owed.Launches[Owed.NumLaunches++];
  Launch.NumSends = R.Sends.size();
  R.Sends.clear();
  return &Launch.Source;
}

void deliverOutputs() {
  if (Owed.NumLaunches == 0)
    return;
  Lock Held = Owed.On->Dev.lock();
  Span Waiting;
  beginLateWait(Waiting, Owed.On->Dev);
  deliver(Owed.On->Dev, Held);
}

bool mayHaveOtherWork() { return HasSettled; }

void noteNoOtherWork() { HasSettled = false; }

void oweStart(Device &Dev) {
  if (Holder && Holder != &Dev)
    startHeldLaunches();
  Holder = &Dev;
}

void settle(bool IsLate) {
  startHeldLaunches();
  payWait(IsLate);
}

void settleBefore(const Context &C, int64_t Async) {
  if ((Owed.On && Owed.On != &C) || Async != abi::AsyncSync)
    payWait(true);
}

} // namespace gangway::runtime
