/// Tells tools and `NV_ACC_NOTIFY` what the runtime does.
#ifndef GANGWAY_RUNTIME_EVENTS_EVENTS_H
#define GANGWAY_RUNTIME_EVENTS_EVENTS_H

#include "runtime/Region.h"
#include "runtime/devices/Grid.h"
#include "runtime/events/Tools.h"

#include <optional>

namespace gangway::runtime {

/// The arguments of a callback.
class Event {
public:
  /// Of a device that need not be open.
  Event(const abi::Site &Where, acc_device_t Type, int Number);
  Event(const Device &Dev, const Region &R);

  void describeData(const char *Name, Address Host, Address OnDevice,
                    uint64_t Bytes);
  void signal(acc_event_t What);

  acc_prof_info Common{};
  acc_event_info Details;
  acc_api_info Api{};
};

/// A start event now, and its end event when the scope ends.
class Span {
public:
  // A defaulted one would clear the event's storage.
  Span() {}
  Span(acc_event_t Start, const Device &Dev, const Region &R,
       bool IsImplicit = false) {
    if (hasTools())
      begin(Start, Dev, R, IsImplicit);
  }
  Span(const Span &) = delete;
  Span &operator=(const Span &) = delete;
  ~Span() {
    if (Open)
      Open->signal(End);
  }

  void begin(acc_event_t Start, const Event &E);
  void begin(acc_event_t Start, const Device &Dev, const Region &R,
             bool IsImplicit);

private:
  std::optional<Event> Open;
  acc_event_t End = acc_ev_none;
};

/// The host waits for a queue, or for all of them if that is null, or else
/// makes the region's queue wait.
class WaitSpan : Span {
public:
  WaitSpan(const Device &Dev, const Region &R, const int64_t *Awaited);
};

/// What one copy moves.
struct Cargo {
  Direction Way;
  const char *Name;
  Address Host;
  Address OnDevice;
  uint64_t Bytes;
  /// `abi::WorkFlag`s.
  uint32_t Flags = 0;
  /// The host does the copy itself.
  bool BypassesQueue = false;
  /// If not null, this is the queue of a copy, or of a slice of one, that
  /// `NV_ACC_NOTIFY` has already shown.
  Queue *Side = nullptr;
};

/// The scope in which a kernel or a copy goes to the region's queue.
class WorkSpan : Span {
public:
  WorkSpan(Device &Dev, const Region &R, const Cargo &Load);
  /// With `Later`, the caller gets the work's record there, and times it.
  WorkSpan(Device &Dev, const LaunchRequest &Request, const Extent &Grid,
           const Extent &Block, uint32_t Registers = 0,
           bool IsSpecialized = false,
           std::unique_ptr<abi::Work> *Later = nullptr);
  WorkSpan(const WorkSpan &) = delete;
  WorkSpan &operator=(const WorkSpan &) = delete;
  ~WorkSpan();

private:
  void startTiming(const Region &R, const Queue &In);

  Device &Dev;
  /// Null if the host's clock times it.
  Queue *Timed = nullptr;
  std::optional<abi::Work> Work;
  std::array<size_t, 3> Gangs;
};

/// Two arrays have swapped their memory in place of this launch.
void signalSwap(Device &Dev, const LaunchRequest &Request);
/// Signals that a mapping, or device memory, has come or gone.
void signalData(acc_event_t What, const Device &Dev, const Region &R,
                const char *Name, Address Host, Address OnDevice,
                uint64_t Bytes);
/// Signals the start or the end of a compute construct.
void signalCompute(acc_event_t What, const Device &Dev, Region &R);
void signalError(const abi::Site *Where, acc_error_t Code, const char *Message);
/// Signals the runtime's end, after which tools hear nothing.
void signalExit();

} // namespace gangway::runtime

#endif
