#ifndef GANGWAY_RUNTIME_DEVICES_DEVICE_H
#define GANGWAY_RUNTIME_DEVICES_DEVICE_H

#include "abi/Overlap.h"
#include "abi/Watch.h"
#include "acc_prof.h"
#include "runtime/Address.h"
#include "runtime/devices/Grid.h"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace gangway::runtime {

class Device;
struct Region;

/// Tells its device when a thread takes it and lets go of it.
class DeviceMutex {
public:
  explicit DeviceMutex(Device &Owner) : Owner(Owner) {}
  void lock();
  void unlock();

private:
  Device &Owner;
  std::mutex Mutex;
};

using Lock = std::unique_lock<DeviceMutex>;

constexpr uint64_t DeviceAlignment = 256;

enum class Direction : uint8_t { Upload, Download };

/// Planes of rows of bytes. The pitch of planes is a multiple of that of rows.
struct Box {
  uint64_t Width = 0;
  uint64_t Rows = 1;
  uint64_t RowPitch = 0;
  uint64_t Planes = 1;
  uint64_t PlanePitch = 0;
  /// 0 if the host's bytes are laid out as the device's.
  uint64_t HostRowPitch = 0;
  uint64_t HostPlanePitch = 0;

  Box onHost() const {
    return HostRowPitch ? Box{Width, Rows, HostRowPitch, Planes, HostPlanePitch}
                        : *this;
  }

  /// The same on the device, with no gaps on the host.
  Box againstPacked() const {
    return {Width, Rows, RowPitch, Planes, PlanePitch, Width, Width * Rows};
  }

  bool operator==(const Box &) const = default;
  uint64_t volume() const { return Width * Rows * Planes; }
  uint64_t span() const {
    return ((Planes - 1) * PlanePitch) + ((Rows - 1) * RowPitch) + Width;
  }
  /// Calls `Visit` with the offset of each row.
  template <typename Visitor> void forEachRow(Visitor Visit) const {
    for (uint64_t Plane = 0; Plane < Planes; ++Plane)
      for (uint64_t Row = 0; Row < Rows; ++Row)
        Visit((Plane * PlanePitch) + (Row * RowPitch));
  }
  /// The same, with its offsets on the device and on the host.
  template <typename Visitor> void forEachRowPair(Visitor Visit) const {
    const Box Host = onHost();
    for (uint64_t Plane = 0; Plane < Planes; ++Plane)
      for (uint64_t Row = 0; Row < Rows; ++Row)
        Visit((Plane * PlanePitch) + (Row * RowPitch),
              (Plane * Host.PlanePitch) + (Row * Host.RowPitch));
  }
};

/// Copies with the CPU.
void copyRows(Direction Way, Address OnDevice, Address OnHost,
              const Box &Shape);

/// What is known of a device without opening it.
struct DeviceInfo {
  std::string Name;
  std::string Vendor;
  std::string Driver;
  uint64_t Memory = 0;
  /// Further facts for people to read, each with its label.
  std::vector<std::pair<std::string, std::string>> Details;
  abi::Peaks Peaks;
};

/// Work that a device does in order.
struct Queue {
  virtual ~Queue() = default;

  bool isBusy() const { return IsExposed || Completed != Submitted; }
  void markCompleted(uint64_t Count);
  void markAwaited() {
    // Threads share the CPU's queue with no lock, and it is always empty.
    if (Awaited != Submitted)
      Awaited = Submitted;
  }
  void markHostWrite(Range Host);
  bool mayWriteHost(Range Host) const;

  /// The first number that named it.
  int64_t Id = abi::AsyncSync;
  /// Counts of operations.
  uint64_t Submitted = 0;
  uint64_t Completed = 0;
  /// How many of them the host knows to have done their work. The last may not
  /// have been completed yet.
  uint64_t Seen = 0;
  /// How many of them the program has told another queue to wait for.
  uint64_t Awaited = 0;
  /// How many there were once the last kernel that a tool timed was in it.
  uint64_t AfterTimedKernel = 0;
  /// The program has the native handle, and may add work that we do not count.
  bool IsExposed = false;
  /// How many directives that name it are under way. Only then is a handle that
  /// the program has lent to it sure to exist still.
  std::atomic<unsigned> Namings = 0;
  /// Its last large kernel went from the first gang to the last.
  bool EndedHigh = false;

private:
  /// Covers what unfinished downloads write.
  std::vector<Range> HostWrites;
};

/// Counts in `Queue::Namings` for a scope.
class Naming {
public:
  explicit Naming(Queue &Q) : Q(Q) { ++Q.Namings; }
  Naming(const Naming &) = delete;
  Naming &operator=(const Naming &) = delete;
  ~Naming() { --Q.Namings; }

private:
  Queue &Q;
};

/// Tells a device where globals are present.
class GlobalAddresses {
public:
  /// 0 if it is not present.
  virtual Address addressOf(const abi::Global &G) const = 0;
  /// Changes whenever an address may have.
  virtual uint64_t version() const = 0;

protected:
  ~GlobalAddresses() = default;
};

/// The outputs of a launch, until `Device::collect` has them.
struct PendingOutputs {
  Address Buffer = 0;
  uint64_t Bytes = 0;
  /// How many operations the queue had once the kernel was in it.
  uint64_t Position = 0;
  bool EndKernel = false;
};

struct LaunchRequest {
  /// Whether it has all of those `abi::EffectFlag`s.
  bool has(uint32_t Flags) const {
    return Effects && (Effects->Flags & Flags) == Flags;
  }

  const Region &From;
  const abi::Kernel &Kernel;
  const abi::Launch &Shape;
  void *Arguments;
  /// Null on a device that shares the host's memory.
  const GlobalAddresses *Globals;
  /// Null for a kernel that the runtime runs for a test at launch.
  const abi::Effects *Effects = nullptr;
  /// If not null, the launch does not wait for its outputs, and notes them
  /// here.
  PendingOutputs *Later = nullptr;
  /// A slice of the gangs along the slowest axis, or 0 of them for all.
  uint32_t FirstGang = 0;
  uint32_t NumGangs = 0;
};

/// Memory, queues and kernels of one device. It is never destroyed.
///
/// Callers hold `lock()`. A function that takes a `Lock` may release it while
/// it blocks, unless that is null.
class Device {
public:
  Device(acc_device_t Type, int Number) : Type(Type), Number(Number) {}
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  virtual ~Device() = default;

  acc_device_t type() const { return Type; }
  int number() const { return Number; }
  bool sharesMemory() const {
    return Type == acc_device_host || Type == acc_device_multicore;
  }

  /// A device that shares the host's memory needs no lock, and takes none.
  Lock lock();
  /// While a thread has reserved the device, others wait in `lock`.
  void reserve(bool IsReserved) {
    Reserver = IsReserved ? std::this_thread::get_id() : std::thread::id();
  }

  /// `Id` is not negative, or `AsyncSync`, or `AsyncNoValue` for the first
  /// default queue. Distant numbers may share a queue.
  Queue &queue(int64_t Id);
  /// Null if it has never been used.
  Queue *findQueue(int64_t Id);
  /// For copies that overlap with the synchronous queue's kernels.
  Queue &sideQueue(Direction Way);
  bool hasAsyncQueues() const { return Queues.size() > 1; }
  void waitAll(Lock *Held);
  void orderAfterAll(Queue &Q);
  /// The same, because the program says so.
  void awaitAllIn(Queue &Q);
  bool testAll();
  bool isIdle() { return isIdleBut(nullptr); }
  bool isIdleBut(const Queue *Ignored);
  bool mayWriteHost(Range Host) const;

  virtual void wait(Queue &Q, Lock *Held) = 0;
  /// Returns once the queue's kernels have done their work. Only later work in
  /// that queue is sure to see it.
  virtual void awaitKernels(Queue &Q, Lock *Held) { wait(Q, Held); }
  /// Makes later work in `Q` wait for what `Other` now holds.
  virtual void orderAfter(Queue &Q, Queue &Other) = 0;
  /// The same in two steps, for a place in the synchronous queue.
  static constexpr unsigned MostMarks = 16;
  virtual void mark(Queue &, unsigned /*Index*/) {}
  virtual void orderAfterMark(Queue &, unsigned /*Index*/) {}
  /// Whether the queue is empty.
  virtual bool poll(Queue &Q) { return !Q.isBusy(); }
  /// As `poll`, but repeated calls must come to answer true.
  virtual bool test(Queue &Q) { return poll(Q); }
  virtual void *nativeHandle(Queue &) { return nullptr; }
  /// CUDA's `CUdevice` and `CUcontext`.
  virtual std::pair<void *, void *> nativeHandles() { return {}; }
  /// Makes the queue use the program's own handle, if the device has such.
  virtual bool adoptHandle(Queue &, void * /*Handle*/) { return false; }
  /// Waits for all queues, and assumes no more that the program keeps their
  /// handles alive or adds work to them.
  virtual void finish(Lock *Held) { waitAll(Held); }
  /// Makes later work wait for what the program's libraries have started.
  virtual void followLibraries(Queue &) {}
  /// Waits for the work in streams that are no queue's.
  virtual void awaitLibraries(Lock *) {}

  /// Returns an address that is `Offset` past a multiple of `DeviceAlignment`,
  /// or 0 if the device is full.
  virtual Address allocate(uint64_t Bytes, uint64_t Offset) = 0;
  /// A few bytes that the host can also address, or 0 if there are none.
  virtual Address allocateHostVisible(uint64_t /*Bytes*/) { return 0; }
  /// Frees either kind once the queue's work is done.
  virtual void release(Queue &Q, Address Allocation) = 0;
  virtual bool isDeviceAddress(Address A) = 0;
  /// Whether it is in what `allocate` gave, which the host cannot touch.
  virtual bool isOwnMemory(Address) { return false; }
  virtual uint64_t freeMemory() = 0;
  /// Returns unused memory to the system. The queues are empty.
  virtual void trim() {}

  /// The host's bytes may be read or written until the queue is waited for.
  virtual void copy(Queue &Q, Direction Way, Address OnDevice, Address OnHost,
                    const Box &Shape) = 0;
  /// An upload that has read `From` when it returns.
  virtual void write(Queue &Q, Address To, const void *From,
                     uint64_t Bytes) = 0;
  virtual void copyWithin(Queue &Q, Address To, Address From,
                          uint64_t Bytes) = 0;
  /// As `copy`, with more of the device's memory in place of the host's.
  virtual void copyBoxWithin(Queue &Q, Direction Way, Address OnDevice,
                             Address Other, const Box &Shape);
  virtual void zero(Queue &Q, Address To, uint64_t Bytes) = 0;
  /// Copies straight to another device of the same type. False if it cannot.
  virtual bool copyToPeer(Queue &, Device & /*Peer*/, Address /*To*/,
                          Address /*From*/, uint64_t /*Bytes*/) {
    return false;
  }
  /// Page-locks a host range until `unpin`, or until the program frees it.
  virtual void pin(Range /*Host*/) {}
  virtual void unpin(Range /*Host*/) {}
  /// Moves the pages of managed memory to the device, if that helps.
  virtual void prefetch(Queue &, Range /*Managed*/) {}

  virtual void launch(Queue &Q, const LaunchRequest &Request, Lock *Held) = 0;
  /// A device may hold launches back until more come, or until it is told to
  /// start them. A wait or any other work in their queue starts them too.
  virtual bool holdsLaunches(Queue &) { return false; }
  virtual void startHeldLaunches() {}
  /// Waits for fused kernels that keep an array in a spare copy.
  virtual void bringArraysHome() {}
  /// Waits for the outputs of a launch that did not.
  virtual void collect(Queue &, const PendingOutputs &, void * /*To*/, Lock *) {
  }
  /// Only devices with their own memory are asked.
  virtual GridLimits gridLimits() const { return {}; }
  /// The least size from which a trick pays, given that size on a GPU.
  virtual uint64_t worthwhile(uint64_t Bytes) const { return Bytes; }
  /// Drops all that refers to a module. The queues are empty.
  virtual void forget(const abi::Module &) {}
  /// Does now what would slow the first kernels, since the program has asked to
  /// initialise the device.
  virtual void warmUp() {}
  /// The process is exiting, though its destructors may still make calls.
  virtual void prepareForExit() {}

  /// Stand around work in a queue, which gets to `reportWork` once it is done.
  /// Only devices with their own memory are asked.
  virtual void startTiming(Queue &, const abi::Work &) {}
  virtual void stopTiming(Queue &, const abi::Work &) {}
  virtual void describeHandles(const Queue &, acc_api_info &) const {}

  /// Null until a tool needs it.
  std::atomic<const DeviceInfo *> Info = nullptr;

protected:
  virtual std::unique_ptr<Queue> createQueue(bool IsSync) = 0;
  /// Called whenever a thread has taken the lock.
  virtual void activate() {}
  /// Called before it lets go.
  virtual void deactivate() {}
  const std::vector<Queue *> &queues() const { return Queues; }

private:
  friend DeviceMutex;

  static constexpr int64_t NumberedQueues = 256;
  static size_t slotOf(int64_t Id);

  acc_device_t Type;
  int Number;
  DeviceMutex Mutex{*this};
  std::thread::id Reserver;
  std::array<std::unique_ptr<Queue>, NumberedQueues + 2> Slots;
  std::array<std::unique_ptr<Queue>, 2> Sides;
  std::vector<Queue *> Queues;
};

} // namespace gangway::runtime

#endif
