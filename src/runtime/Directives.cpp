#include "runtime/Directives.h"

#include "runtime/Errors.h"
#include "runtime/Selection.h"
#include "runtime/data/SkippedClauses.h"
#include "runtime/devices/nvidia/NvidiaDevice.h"
#include "runtime/events/Events.h"
#include "runtime/events/Observer.h"
#include "runtime/overlap/OwedWait.h"
#include "runtime/overlap/Switches.h"
#include "runtime/tune/Tuning.h"

namespace gangway::runtime {
namespace {

void awaitQueues(Region &R, WaitList Waits, Lock &Held) {
  Device &Dev = R.Owner->Dev;
  if (Waits.All && Observing)
    Observing->OnWait({Dev.number(), R.Async}, abi::EveryQueue);
  if (Waits.All && R.IsSync) {
    const WaitSpan Waiting(Dev, R, nullptr);
    Dev.waitAll(&Held);
  } else if (Waits.All) {
    const WaitSpan Waiting(Dev, R, nullptr);
    Dev.awaitAllIn(*R.Work);
  }
  for (const int64_t Named : Waits.Queues) {
    const int64_t Id = resolveQueue(Named, R.Where);
    const WaitSpan Waiting(Dev, R, &Id);
    if (Observing)
      Observing->OnWait({Dev.number(), R.Async}, Id);
    Queue *Other = Dev.findQueue(Id);
    if (!Other)
      continue;
    const Naming Waited(*Other);
    if (R.IsSync) {
      Dev.wait(*Other, &Held);
    } else {
      Other->markAwaited();
      Dev.orderAfter(*R.Work, *Other);
    }
  }
}

/// The event that starts a directive's data clauses.
acc_event_t startOfClauses(const Region &R) {
  if (R.Where.Kind == abi::Construct::Update)
    return acc_ev_update_start;
  return R.Where.Kind == abi::Construct::ExitData ? acc_ev_exit_data_start
                                                  : acc_ev_enter_data_start;
}

void signalRestart(Context &C, const abi::Site *Where) {
  Span Opening;
  if (C.IsShutDown.exchange(false))
    signalDevice(Opening, acc_ev_device_init_start,
                 {C.Dev.type(), C.Dev.number()}, Where);
}

DeviceId resolve(acc_device_t Named, int Number, const abi::Site &Where) {
  if (Number == AnyNumber)
    Number = currentNumber(servingType(Named));
  return resolveDevice(Named, Number, Where);
}

/// The host may have seen a synchronous kernel end before other queues can.
void followSeenKernels(Device &Dev, Queue &Q) {
  Queue &Sync = Dev.queue(abi::AsyncSync);
  if (Sync.Seen > Sync.Completed && !Dev.poll(Sync))
    Dev.orderAfter(Q, Sync);
}

/// Undoes the structured data clauses, and waits or owes the wait.
void leaveRegion(Region &R) {
  Device &Dev = R.Owner->Dev;
  Lock Held = Dev.lock();
  const bool MayOwe = mayOweWait(R);
  // Copying out would wait for the kernels too, but with the lock held.
  if (R.IsSync && !MayOwe && !R.IsSliced && R.Work->isBusy()) {
    const Span Waiting(acc_ev_wait_start, Dev, R, true);
    Dev.wait(*R.Work, &Held);
  }
  {
    Span Leaving;
    if (hasTools() && R.isStructured() && R.HasClauses)
      Leaving.begin(acc_ev_exit_data_start, Dev, R, R.isCompute());
    R.Owner->Data.leave(R);
    if (MayOwe && !R.TouchesHost)
      oweWait(R);
    else if (R.IsSync)
      Dev.wait(*R.Work, &Held);
  }
}

} // namespace

void beginRegion(Region &R, Context &C, int64_t Async, WaitList Waits) {
  admitDirective(C, R.Where);
  const int64_t Id = resolveQueue(Async, R.Where);
  if (hasTools()) {
    signalRestart(C, nullptr);
    reportModules();
  }
  settleBefore(C, Id);
  Lock Held = C.Dev.lock();
  C.Data.declareGlobals();
  R.Owner = &C;
  R.Work = &C.Dev.queue(Id);
  R.Async = Id;
  R.IsSync = Id == abi::AsyncSync;
  if (!R.IsSync) {
    ++R.Work->Namings;
    followSeenKernels(C.Dev, *R.Work);
  }
  if (hasTools() && R.isCompute())
    signalCompute(acc_ev_compute_construct_start, C.Dev, R);
  awaitQueues(R, Waits, Held);
}

void applyClauses(Region &R, std::span<abi::Item> Items) {
  for (abi::Item &I : Items) {
    I.Device = I.Base;
    I.ExtentBegin = 0;
    I.ExtentEnd = UINT64_MAX;
  }
  if (!R.Owner) {
    for (const abi::Item &I : Items)
      noteSkipped(R, I);
    return;
  }
  Device &Dev = R.Owner->Dev;
  Span Applying;
  if (hasTools() && R.Where.Kind != abi::Construct::HostData)
    Applying.begin(startOfClauses(R), Dev, R, R.isCompute());
  R.HasClauses = true;
  const Lock Held = Dev.lock();
  const uint64_t Before = R.Work->Submitted;
  R.Owner->Data.apply(R, Items);
  const bool FoundAll = R.isStructured() && R.Work->Submitted == Before;
  // Another thread may find the data present as soon as the lock is free, and
  // use it on another queue.
  const bool MayOwe = R.isCompute() || (!R.isStructured() && mayOweWait(R));
  if (R.IsSync && (MayOwe ? R.HasPublished && Dev.hasAsyncQueues() : !FoundAll))
    Dev.wait(*R.Work, nullptr);
  R.HasPublished = false;
}

void launchKernel(Region &R, const abi::Kernel &K, const abi::Launch &L,
                  void *Arguments, const abi::Effects *Known) {
  DataEnvironment &Data = R.Owner->Data;
  Lock Held = R.Owner->Dev.lock();
  const GlobalAddresses *Globals = Data.globals();
  Data.launch(
      R, {R, K, L, Arguments, Globals, Known, oweOutputs(R, L, Known, Held)},
      &Held);
  R.HasHeldLaunches = !R.IsSync && R.Owner->Dev.holdsLaunches(*R.Work);
  if (endsTrial(L))
    return;
  for (const Region::Send &S : R.Sends)
    Data.write(R, S.To.Begin, toPointer(toAddress(L.Outputs) + S.Offset),
               S.To.size());
  R.Sends.clear();
}

void endRegion(Region &R, bool IsEarly) {
  forgetSkipped(R);
  if (R.Owner) {
    settleBefore(*R.Owner, R.Async);
    leaveRegion(R);
    if (!R.IsSync)
      --R.Work->Namings;
    if (R.HasHeldLaunches)
      oweStart(R.Owner->Dev);
  }
  if (!IsEarly || !uses(Overlap::DropWaits))
    settle(/*IsLate=*/!R.Owner || !R.isCompute());
  if (hasTools() && R.Owner && R.isCompute()) {
    const Lock Held = R.Owner->Dev.lock();
    signalCompute(acc_ev_compute_construct_end, R.Owner->Dev, R);
  }
}

void initDevice(acc_device_t Named, int Number, const abi::Site &Where) {
  // NVIDIA's compilers call all of the CPU's cores the host.
  if (Named == acc_device_host && currentDevice().Type == acc_device_multicore)
    Named = acc_device_multicore;
  const DeviceId Id = resolve(Named, Number, Where);
  selectDevice(Id);
  Context &C = contextOf(Id, &Where);
  signalRestart(C, &Where);
  const ScopedRegion Opening(Where, C);
  const Lock Held = C.Dev.lock();
  if (settings().allows(Overlap::WarmUp))
    C.Dev.warmUp();
}

void shutDownDevice(acc_device_t Named, int Number, const abi::Site &Where) {
  const DeviceId Id = resolve(Named, Number, Where);
  for (Context *C : openContexts()) {
    if (C->Dev.type() != Id.Type ||
        (Number != AnyNumber && C->Dev.number() != Id.Number))
      continue;
    ScopedRegion R(Where, *C);
    if (Observing)
      Observing->OnWait({C->Dev.number(), abi::AsyncSync}, abi::EveryQueue);
    Span Closing;
    signalDevice(Closing, acc_ev_device_shutdown_start,
                 {Id.Type, C->Dev.number()}, &Where);
    C->IsShutDown = true;
    Lock Held = C->Dev.lock();
    C->Dev.finish(&Held);
    C->Data.clear(R);
    C->Dev.waitAll(nullptr);
    C->Dev.trim();
  }
}

void setDevice(acc_device_t Named, int Number, const abi::Site &Where) {
  const DeviceId Id = resolve(Named, Number, Where);
  selectDevice(Id);
  // A program often sets the type and then the number. The first call must not
  // take memory on a GPU that belongs to another rank.
  if (Id.Type == acc_device_nvidia)
    makeNvidiaCurrent(Id.Number, /*MayStart=*/Number != AnyNumber);
}

void forgetModule(const abi::Module &M) {
  for (Context *C : openContexts()) {
    ScopedRegion R(routineSite("dlclose"), *C);
    const Lock Held = C->Dev.lock();
    C->Dev.waitAll(nullptr);
    C->Data.forget(R, M);
    C->Dev.forget(M);
  }
}

} // namespace gangway::runtime
