/// The functions of `abi/Abi.h` and `abi/Overlap.h`.
#include "runtime/Directives.h"
#include "runtime/Errors.h"
#include "runtime/Modules.h"
#include "runtime/Process.h"
#include "runtime/Selection.h"
#include "runtime/entry/Entries.h"
#include "runtime/overlap/OwedWait.h"
#include "runtime/overlap/Switches.h"
#include "runtime/tune/Tuning.h"

#include <cstring>

namespace gangway::runtime::entry {
namespace {

/// A member of a struct that a null pointer points to is in the first page.
bool isNearNull(const void *Pointer) { return toAddress(Pointer) < 4 * KiB; }

/// These must not open the device that they are about to replace.
bool isControl(abi::Construct Kind) {
  return Kind == abi::Construct::Init || Kind == abi::Construct::Shutdown ||
         Kind == abi::Construct::Set;
}

/// A region that runs on the host instead still follows the device's work.
void awaitInstead(const abi::Site &Where, int64_t Async, WaitList Waits) {
  if (Async == abi::AsyncSync && !Waits.All && Waits.Queues.empty())
    return;
  std::vector<int64_t> Queues(Waits.Queues.begin(), Waits.Queues.end());
  Queues.push_back(Async);
  const ScopedRegion Waiting(Where, currentContext(), abi::AsyncSync,
                             {Queues, Waits.All});
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

void __gw_register(const abi::Module *M) {
  allowedCpus();
  addModule(*M);
}

void __gw_unregister(const abi::Module *M) {
  // At exit nothing is unloaded, and later destructors may launch kernels.
  if (hasFailed() || isExiting())
    return;
  removeModule(*M);
  forgetModule(*M);
}

abi::Region *__gw_begin(const abi::Site *Where, int32_t Enabled, int64_t Async,
                        const int64_t *Waits, int32_t NumWaits) {
  auto *R = new abi::Region;
  R->Where = *Where;
  R->IsEnabled = Enabled != 0;
  if (R->isCompute())
    R->Masked.emplace();
  const WaitList List{{Waits, static_cast<size_t>(std::max(NumWaits, 0))},
                      NumWaits == abi::WaitAll};
  if (Enabled && !isControl(Where->Kind)) {
    beginRegion(*R, currentContext(), Async, List);
  } else if (R->isCompute()) {
    awaitInstead(*Where, Async, List);
    beginRegion(*R, contextOf({acc_device_host, 0}), abi::AsyncSync);
  }
  return R;
}

void __gw_data(abi::Region *R, abi::Item *Items, int32_t NumItems) {
  const std::span<abi::Item> All(Items, NumItems);
  for (const abi::Item &I : All)
    if (I.Flags & abi::LeadsToScalar)
      fail(&R->Where,
           format("'%s' points at a scalar that this construct also sets by "
                  "name\nnote: put that scalar in a 'copy' clause, which "
                  "shares it with the pointer",
                  I.Name));
  // A construct that its `if` leaves to the host works on the host's data.
  if (!R->IsEnabled)
    for (abi::Item &I : All)
      I.Flags &= ~abi::Capture;
  applyClauses(*R, All);
}

void __gw_control(abi::Region *R, int64_t DeviceType, int64_t DeviceNum,
                  int64_t DefaultAsync) {
  if (!R->IsEnabled)
    return;
  const acc_device_t Type = DeviceType == abi::NotGiven
                                ? acc_device_current
                                : static_cast<acc_device_t>(DeviceType);
  const int Number =
      DeviceNum == abi::NotGiven
          ? AnyNumber
          : static_cast<int>(std::clamp<int64_t>(DeviceNum, -1, INT32_MAX));
  if (R->Where.Kind == abi::Construct::Init)
    initDevice(Type, Number, R->Where);
  else if (R->Where.Kind == abi::Construct::Shutdown)
    shutDownDevice(Type, Number, R->Where);
  else if (DeviceType != abi::NotGiven || DeviceNum != abi::NotGiven)
    setDevice(Type, Number, R->Where);
  if (DefaultAsync != abi::NotGiven)
    setDefaultAsync(DefaultAsync, R->Where);
}

void __gw_read(abi::Region *R, void *To, const void *From, int64_t Bytes) {
  if (isNearNull(From)) {
    std::memset(To, 0, Bytes);
  } else if (!R->Owner) {
    std::memmove(To, From, Bytes);
  } else {
    const Lock Held = R->Owner->Dev.lock();
    R->Owner->Data.read(*R, To, toAddress(From), Bytes);
  }
}

void __gw_write(abi::Region *R, void *To, const void *From, int64_t Bytes) {
  if (!R->Owner) {
    std::memmove(To, From, Bytes);
    return;
  }
  const Lock Held = R->Owner->Dev.lock();
  R->Owner->Data.write(*R, toAddress(To), From, Bytes);
}

void *__gw_read_pointer(abi::Region *R, const void *Holder,
                        abi::PointerRead How) {
  if (isNearNull(Holder))
    return nullptr;
  if (!R->Owner)
    return *static_cast<void *const *>(Holder);
  const Lock Held = R->Owner->Dev.lock();
  return toPointer(R->Owner->Data.readPointer(*R, toAddress(Holder), How));
}

void __gw_write_pointer(abi::Region *R, void *Holder, void *Value) {
  const Lock Held = R->Owner->Dev.lock();
  R->Owner->Data.writePointer(*R, toAddress(Holder), toAddress(Value));
}

void __gw_end(abi::Region *R) {
  endRegion(*R);
  delete R;
}

void __gw_launch_described(abi::Region *R, const abi::Kernel *K,
                           const abi::Launch *L, void *Arguments,
                           const abi::Effects *E) {
  launchKernel(*R, *K, *L, Arguments, E);
}

void __gw_send_output(abi::Region *R, void *To, int64_t Offset, int64_t Bytes) {
  R->Sends.push_back(
      {Range::at(toAddress(To), Bytes), static_cast<uint64_t>(Offset)});
}

void __gw_end_early(abi::Region *R) {
  endRegion(*R, /*IsEarly=*/true);
  delete R;
}

void __gw_deliver() { deliverOutputs(); }

void __gw_settle() { settle(); }

int32_t __gw_may_fuse() { return uses(Overlap::Fusion) ? 1 : 0; }

int32_t __gw_is_own_memory(const void *Address) {
  // A construct that its `if` leaves to the host must not open a device.
  const DeviceId Current = currentDevice();
  for (Context *C : openContexts())
    if (C->Dev.type() == Current.Type && C->Dev.number() == Current.Number) {
      const Lock Held = C->Dev.lock();
      return C->Dev.isOwnMemory(toAddress(Address)) ? 1 : 0;
    }
  return 0;
}

int32_t __gw_found_all(abi::Region *R) { return R->HasMissed ? 0 : 1; }

const abi::Choice *__gw_choose(abi::Region *R, const abi::Tunable *T,
                               int64_t Iterations, int32_t IsContained) {
  return chooseSchedule(*R, *T, Iterations, IsContained != 0);
}

const abi::Choice *__gw_choose_again() { return chooseAgain(); }

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace gangway::runtime::entry
