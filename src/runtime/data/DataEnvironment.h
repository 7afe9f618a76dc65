#ifndef GANGWAY_RUNTIME_DATA_DATAENVIRONMENT_H
#define GANGWAY_RUNTIME_DATA_DATAENVIRONMENT_H

#include "runtime/Region.h"

#include <span>

namespace gangway::runtime {

/// What data clauses mean on one device. Callers hold the device's lock.
class DataEnvironment {
public:
  explicit DataEnvironment(Device &Dev) : Dev(Dev) {}
  virtual ~DataEnvironment() = default;

  // These carry out the functions of `abi/Abi.h`.
  virtual void apply(Region &R, std::span<abi::Item> Items) = 0;
  virtual void leave(Region &R) = 0;
  virtual void read(Region &R, void *To, Address From, uint64_t Bytes) = 0;
  virtual void write(Region &R, Address To, const void *From,
                     uint64_t Bytes) = 0;
  virtual Address readPointer(Region &R, Address Holder,
                              abi::PointerRead How) = 0;
  virtual void writePointer(Region &R, Address Holder, Address Value) = 0;
  /// What a launch needs to find globals.
  virtual const GlobalAddresses *globals() const = 0;
  virtual void launch(Region &R, const LaunchRequest &Request, Lock *Held) {
    Dev.launch(*R.Work, Request, Held);
  }

  /// Returns a device address for the program, which may then write through it.
  /// It is 0 unless all of the range is present.
  virtual Address deviceAddress(Range Host) = 0;
  /// Called before an API routine writes there.
  virtual void noteDeviceWrite(Address /*OnDevice*/) {}
  virtual Address hostAddress(Address OnDevice) = 0;
  /// The mapping or managed block around a device address. Empty if none.
  virtual Range extentOnDevice(Address /*Inside*/) { return {}; }
  virtual bool isPresent(Range Host) = 0;
  /// Whether a copy of any of it is on a device with its own memory.
  virtual bool overlapsPresent(Range /*Host*/) { return false; }
  /// Returns lines for a message that list all present data. Each starts with a
  /// newline.
  virtual std::string describePresent() = 0;
  virtual void mapUsersMemory(Region &R, Range Host, Address OnDevice) = 0;
  virtual void unmapUsersMemory(Region &R, Address Host) = 0;

  /// Makes the `declare` globals of new modules present.
  virtual void declareGlobals() = 0;
  virtual void forget(Region &R, const abi::Module &M) = 0;
  /// Drops every dynamic reference.
  virtual void clear(Region &R) = 0;

protected:
  /// Carries out `Action::Snapshot`.
  void snapshot(Region &R, abi::Item &I);
  void releaseSnapshots(Region &R);
  /// Allocates so that the device address of `Base` is aligned.
  Address allocate(Range Host, Address Base);

  Device &Dev;
};

/// How an error names an item.
std::string quote(const abi::Item &I);

DataEnvironment &createSharedData(Device &Dev);
DataEnvironment &createSeparateData(Device &Dev);

} // namespace gangway::runtime

#endif
