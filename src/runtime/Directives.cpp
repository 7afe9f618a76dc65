#include "runtime/Directives.h"

#include "runtime/Errors.h"
#include "runtime/Selection.h"
#include "runtime/events/Events.h"
#include "runtime/events/Observer.h"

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
    Dev.markAllAwaited();
    Dev.orderAfterAll(*R.Work);
  }
  for (const int64_t Named : Waits.Queues) {
    const int64_t Id = resolveQueue(Named, R.Where);
    const WaitSpan Waiting(Dev, R, &Id);
    if (Observing)
      Observing->OnWait({Dev.number(), R.Async}, Id);
    Queue *Other = Dev.findQueue(Id);
    if (Other && R.IsSync) {
      Dev.wait(*Other, &Held);
    } else if (Other) {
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

} // namespace

void beginRegion(Region &R, Context &C, int64_t Async, WaitList Waits) {
  admitDirective(C, R.Where);
  const int64_t Id = resolveQueue(Async, R.Where);
  if (hasTools()) {
    signalRestart(C, nullptr);
    reportModules();
  }
  Lock Held = C.Dev.lock();
  C.Data.declareGlobals();
  R.Owner = &C;
  R.Work = &C.Dev.queue(Id);
  R.Async = Id;
  R.IsSync = Id == abi::AsyncSync;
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
  if (!R.Owner)
    return;
  Device &Dev = R.Owner->Dev;
  Span Applying;
  if (hasTools() && R.Where.Kind != abi::Construct::HostData)
    Applying.begin(startOfClauses(R), Dev, R, R.isCompute());
  R.HasClauses = true;
  const Lock Held = Dev.lock();
  R.Owner->Data.apply(R, Items);
  // Another thread may find the data present as soon as the lock is free, and
  // use it on another queue.
  if (R.IsSync && (!R.isCompute() || (R.HasPublished && Dev.hasAsyncQueues())))
    Dev.wait(*R.Work, nullptr);
  R.HasPublished = false;
}

void launchKernel(Region &R, const abi::Kernel &K, const abi::Launch &L,
                  void *Arguments) {
  Lock Held = R.Owner->Dev.lock();
  const GlobalAddresses *Globals = R.Owner->Data.prepareLaunch(R, K);
  R.Owner->Dev.launch(*R.Work, {R, K, L, Arguments, Globals}, &Held);
}

void endRegion(Region &R) {
  if (!R.Owner)
    return;
  Device &Dev = R.Owner->Dev;
  Lock Held = Dev.lock();
  // Copying out would wait for the kernels too, but with the lock held.
  if (R.IsSync && R.Work->isBusy()) {
    const Span Waiting(acc_ev_wait_start, Dev, R, true);
    Dev.wait(*R.Work, &Held);
  }
  {
    Span Leaving;
    if (hasTools() && R.isStructured() && R.HasClauses)
      Leaving.begin(acc_ev_exit_data_start, Dev, R, R.isCompute());
    R.Owner->Data.leave(R);
    if (R.IsSync)
      Dev.wait(*R.Work, &Held);
  }
  if (hasTools() && R.isCompute())
    signalCompute(acc_ev_compute_construct_end, Dev, R);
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
    C->Dev.waitAll(&Held);
    C->Data.clear(R);
    C->Dev.waitAll(nullptr);
    C->Dev.trim();
  }
}

void setDevice(acc_device_t Named, int Number, const abi::Site &Where) {
  selectDevice(resolve(Named, Number, Where));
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
