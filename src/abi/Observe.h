/// What the checker needs beyond OpenACC's callbacks: every byte that moves on
/// the emulated device, and every wait that the program asks for.
#ifndef GANGWAY_ABI_OBSERVE_H
#define GANGWAY_ABI_OBSERVE_H

#include "abi/Abi.h"

namespace gangway::abi {

struct QueueName {
  int32_t Device;
  /// The first number that named it. `AsyncSync` stands for the host.
  int64_t Id;
};
constexpr int64_t EveryQueue = INT64_MIN;

/// While there is one, the emulated device does all work at once. Any thread
/// may call these, with a device locked.
struct Observer {
  void (*OnAllocate)(uint64_t OnDevice, uint64_t Bytes);
  void (*OnRelease)(uint64_t OnDevice);
  /// Before one row of a copy.
  void (*OnCopy)(bool IsUpload, uint64_t OnDevice, uint64_t OnHost,
                 uint64_t Bytes);
  /// Before a copy within the device, or before zeroing if `From` is 0.
  void (*OnFill)(QueueName In, uint64_t To, uint64_t From, uint64_t Bytes);
  void (*OnWait)(QueueName Waiter, int64_t Awaited);
  /// A buffer of an MPI call, which may be the device's.
  void (*OnBuffer)(uint64_t Begin, uint64_t Bytes, bool IsWrite);
};

struct RegionFacts {
  /// An `acc_device_t`.
  int32_t DeviceType;
  bool SharesMemory;
  QueueName In;
};

struct Bounds {
  uint64_t Begin = 0;
  uint64_t End = 0;
};

/// What the runtime answers. None of these takes a device's lock.
struct Services {
  RegionFacts (*Describe)(const Region *);
  /// These are empty if the address is in no such memory.
  Bounds (*ManagedBlockAt)(uint64_t);
  Bounds (*ConstantsAt)(uint64_t);
};

/// `acc_prof_lookup` gives an `ObserveFunction` for this name. The observer may
/// be null.
constexpr char ObserveName[] = "__gw_observe";
using ObserveFunction = const Services *(*)(const Observer *);

} // namespace gangway::abi

#endif
