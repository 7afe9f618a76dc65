/// The API routines that deal in device addresses.
#include "runtime/Directives.h"
#include "runtime/Errors.h"
#include "runtime/Selection.h"
#include "runtime/Settings.h"
#include "runtime/entry/Entries.h"
#include "runtime/events/Events.h"

#include <cstdio>

namespace gangway::runtime::entry {
namespace {

/// A call to a routine, which holds its device's lock.
struct Call {
  explicit Call(const char *Routine, int Async = acc_async_sync,
                Context &On = currentContext())
      : R(routineSite(Routine), On, Async), Dev(On.Dev), Data(On.Data),
        Held(Dev.lock()) {}

  Address checkOnDevice(const void *Pointer, size_t Bytes) const {
    const Range Whole = Range::at(toAddress(Pointer), Bytes);
    if (!Pointer || !Dev.isDeviceAddress(Whole.Begin) ||
        !Dev.isDeviceAddress(Whole.End - 1))
      fail(&R.Where,
           format("the %zu bytes at %p are not device memory", Bytes, Pointer),
           acc_error_invalid_argument);
    return Whole.Begin;
  }

  void copy(Direction Way, void *OnDevice, void *OnHost, size_t Bytes) {
    if (Bytes == 0)
      return;
    if (!OnHost)
      fail(&R.Where, "the host address is null",
           acc_error_invalid_null_pointer);
    if (Way == Direction::Upload)
      Data.noteDeviceWrite(toAddress(OnDevice));
    const WorkSpan Copying(
        Dev, R, {Way, nullptr, toAddress(OnHost), toAddress(OnDevice), Bytes});
    Dev.copy(*R.Work, Way, checkOnDevice(OnDevice, Bytes), toAddress(OnHost),
             {.Width = Bytes});
  }

  void copyWithin(void *To, void *From, size_t Bytes) {
    Data.noteDeviceWrite(toAddress(To));
    if (Bytes != 0 && To != From)
      Dev.copyWithin(*R.Work, checkOnDevice(To, Bytes),
                     checkOnDevice(From, Bytes), Bytes);
  }

  void *presentAt(void *Host, size_t Bytes) const {
    const Address Found = Data.deviceAddress(Range::at(toAddress(Host), Bytes));
    if (!Found)
      fail(&R.Where,
           format("the %zu bytes at %p are not present on device %d", Bytes,
                  Host, Dev.number()),
           acc_error_not_present);
    return toPointer(Found);
  }

  ScopedRegion R;
  Device &Dev;
  DataEnvironment &Data;
  Lock Held;
};

void copyBetween(const char *Routine, void *To, void *From, size_t Bytes,
                 int ToNumber, int FromNumber, int Async) {
  const auto Open = [&](int Number) -> Context & {
    return contextOf(
        resolveDevice(acc_device_current, Number, routineSite(Routine)));
  };
  Context &Source = Open(FromNumber);
  Context &Target = Open(ToNumber);
  if (Bytes == 0)
    return;
  if (&Source == &Target) {
    Call C(Routine, Async, Source);
    C.copyWithin(C.presentAt(To, Bytes), C.presentAt(From, Bytes), Bytes);
    return;
  }
  void *OnTarget = nullptr;
  {
    // The end of this call waits for the target's synchronous work.
    const Call C(Routine, acc_async_sync, Target);
    OnTarget = C.presentAt(To, Bytes);
    C.Data.noteDeviceWrite(toAddress(OnTarget));
  }
  std::vector<char> Buffer;
  {
    Call C(Routine, Async, Source);
    void *OnDevice = C.presentAt(From, Bytes);
    if (C.Dev.copyToPeer(*C.R.Work, Target.Dev, toAddress(OnTarget),
                         toAddress(OnDevice), Bytes))
      return;
    Buffer.resize(Bytes);
    C.copy(Direction::Download, OnDevice, Buffer.data(), Bytes);
    C.Dev.wait(*C.R.Work, &C.Held);
  }
  Call C(Routine, acc_async_sync, Target);
  C.copy(Direction::Upload, OnTarget, Buffer.data(), Bytes);
}

/// What `acc_malloc` has given out, since `acc_free` may get anything.
class Allocations {
public:
  struct Block {
    Context *Owner = nullptr;
    size_t Bytes = 0;
  };

  static Allocations &get() {
    static auto &Only = *new Allocations;
    return Only;
  }
  void add(Address A, Block B) {
    const std::lock_guard Guard(Mutex);
    Blocks[A] = B;
  }
  Block remove(Address A) {
    const std::lock_guard Guard(Mutex);
    const auto Node = Blocks.extract(A);
    return Node ? Node.mapped() : Block();
  }

private:
  std::mutex Mutex;
  std::map<Address, Block> Blocks;
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming)

void *acc_malloc(size_t Bytes) {
  const Call C(__func__);
  const Address Memory = Bytes == 0 ? 0 : C.Dev.allocate(Bytes, 0);
  if (!Memory)
    return nullptr;
  Allocations::get().add(Memory, {C.R.Owner, Bytes});
  signalData(acc_ev_alloc, C.Dev, C.R, nullptr, 0, Memory, Bytes);
  return toPointer(Memory);
}

void acc_free(void *Pointer) {
  if (!Pointer)
    return;
  const auto [Owner, Bytes] = Allocations::get().remove(toAddress(Pointer));
  if (!Owner) {
    const abi::Site Where = routineSite(__func__);
    fail(&Where, format("%p is not from acc_malloc, or was freed", Pointer),
         acc_error_invalid_argument);
  }
  const Call C(__func__, acc_async_sync, *Owner);
  signalData(acc_ev_free, C.Dev, C.R, nullptr, 0, toAddress(Pointer), Bytes);
  C.Dev.orderAfterAll(*C.R.Work);
  C.Dev.release(*C.R.Work, toAddress(Pointer));
}

void acc_clear_freelists() {
  entry::acc_wait_all();
  const Call C(__func__);
  // Another thread may have added work since.
  C.Dev.waitAll(nullptr);
  C.Dev.trim();
}

void acc_present_dump() {
  const Call C(__func__);
  std::fprintf(stderr, "%s device %d:%s\n", nameOf(C.Dev.type()),
               C.Dev.number(), C.Data.describePresent().c_str());
}

void *acc_deviceptr(void *Host) {
  return toPointer(
      Call(__func__).Data.deviceAddress(Range::at(toAddress(Host), 1)));
}

void *acc_hostptr(void *OnDevice) {
  return toPointer(Call(__func__).Data.hostAddress(toAddress(OnDevice)));
}

int acc_is_present(void *Host, size_t Bytes) {
  return Call(__func__).Data.isPresent(
      Range::at(toAddress(Host), std::max<size_t>(Bytes, 1)));
}

void acc_map_data(void *Host, void *OnDevice, size_t Bytes) {
  Call C(__func__);
  if (!Host || Bytes == 0)
    fail(&C.R.Where, "the host address is null, or the size is 0",
         Host ? acc_error_invalid_argument : acc_error_invalid_null_pointer);
  C.Data.mapUsersMemory(C.R, Range::at(toAddress(Host), Bytes),
                        C.checkOnDevice(OnDevice, Bytes));
}

void acc_unmap_data(void *Host) {
  Call C(__func__);
  C.Data.unmapUsersMemory(C.R, toAddress(Host));
}

void acc_memcpy_to_device(void *To, void *From, size_t Bytes) {
  Call(__func__).copy(Direction::Upload, To, From, Bytes);
}

void acc_memcpy_to_device_async(void *To, void *From, size_t Bytes, int Async) {
  Call(__func__, Async).copy(Direction::Upload, To, From, Bytes);
}

void acc_memcpy_from_device(void *To, void *From, size_t Bytes) {
  Call(__func__).copy(Direction::Download, From, To, Bytes);
}

void acc_memcpy_from_device_async(void *To, void *From, size_t Bytes,
                                  int Async) {
  Call(__func__, Async).copy(Direction::Download, From, To, Bytes);
}

void acc_memcpy_device(void *To, void *From, size_t Bytes) {
  Call(__func__).copyWithin(To, From, Bytes);
}

void acc_memcpy_device_async(void *To, void *From, size_t Bytes, int Async) {
  Call(__func__, Async).copyWithin(To, From, Bytes);
}

void acc_memcpy_d2d(void *To, void *From, size_t Bytes, int ToNumber,
                    int FromNumber) {
  copyBetween(__func__, To, From, Bytes, ToNumber, FromNumber, acc_async_sync);
}

void acc_memcpy_d2d_async(void *To, void *From, size_t Bytes, int ToNumber,
                          int FromNumber, int Async) {
  copyBetween(__func__, To, From, Bytes, ToNumber, FromNumber, Async);
}

// NOLINTEND(readability-identifier-naming)

} // namespace gangway::runtime::entry
