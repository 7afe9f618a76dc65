#ifndef GANGWAY_RUNTIME_REGION_H
#define GANGWAY_RUNTIME_REGION_H

#include "runtime/data/PresentTable.h"

namespace gangway::runtime {

struct Context;

/// One directive, or one call to the API, while it runs.
struct Region {
  /// One structured reference to a mapping, and what to do when the region ends
  /// and drops it.
  struct Hold {
    Mapping *Target;
    Range Section;
    const char *Name;
    bool CopiesOut;
    bool AlwaysCopiesOut;
    bool IsImplicit = false;
    bool IsWritten = false;
    /// Whether the program knew the mapping's device address when the hold was
    /// made.
    bool HasEscaped = false;
    /// The item's device address.
    Address Base = 0;
    /// It holds the pointers of a `T **` section.
    bool IsOfRows = false;
    bool MayMeanElement = false;
    /// The compiler could not follow every use of its address.
    bool MayBeKept = false;
    /// What to copy out, if that is less than `Section`.
    Boxes Parts = {};
    std::shared_ptr<Guest> AsGuest = nullptr;
    /// It holds what lies between mapped parts, which the host may be using.
    bool IsOfGaps = false;
  };
  /// Says which bytes of the next launch's outputs go to which variable of the
  /// host.
  struct Send {
    Range To;
    uint64_t Offset = 0;
  };
  /// A data clause of a compute construct, on a device that shares the host's
  /// memory.
  struct Clause {
    Address Base;
    Range Section;
  };

  bool isCompute() const { return Where.Kind <= abi::Construct::Serial; }
  bool isStructured() const { return Where.Kind <= abi::Construct::Data; }
  /// Whether leaving the region now would copy it out.
  bool willDownload(const Hold &H) const {
    const auto Own = [&] {
      return std::ranges::count(Holds, H.Target, &Hold::Target);
    };
    return H.AlwaysCopiesOut || (H.CopiesOut && !H.Target->Guests.empty()) ||
           (H.CopiesOut && H.Target->Dynamic == 0 &&
            H.Target->Structured == static_cast<uint64_t>(Own()));
  }

  abi::Site Where{};
  /// Null if the directive does nothing.
  Context *Owner = nullptr;
  Queue *Work = nullptr;
  /// The queue's number, in the form that `Device::queue` takes.
  int64_t Async = abi::AsyncSync;
  bool IsSync = true;
  bool HasClauses = false;
  /// These are for profiling tools. The first says that no clause names the
  /// data being moved, and the second is the tool's own pointer.
  bool IsImplicit = false;
  void *ToolInfo = nullptr;
  /// Whether it has queued work on mappings that other threads can find.
  bool HasPublished = false;
  /// Whether its queued work may print, or touch memory that the host can also
  /// reach.
  bool TouchesHost = false;
  /// The program gave it a device address, which other code may use too.
  bool UsesDeviceAddress = false;
  /// A `NoCreate` item was not present.
  bool HasMissed = false;
  /// See `noteSkipped`.
  bool HasSkipped = false;
  /// Its last kernel runs in slices, for a download to overlap with.
  bool IsSliced = false;
  /// It is `async`, and its queue holds launches back.
  bool HasHeldLaunches = false;

  /// `Serial` identifies the region, and `Batch` its work up to the next
  /// launch. Each is unique on the device, and is 0 until it is needed.
  uint64_t Serial = 0;
  uint64_t Batch = 0;

  std::vector<Hold> Holds;
  /// The host addresses of the pointers that it attached.
  std::vector<Address> Attached;
  std::vector<Address> Snapshots;
  /// Device addresses in the mappings that its kernels may write.
  std::vector<Address> Written;
  std::vector<Clause> Clauses;
  std::vector<Send> Sends;
};

} // namespace gangway::runtime

#endif
