#ifndef GANGWAY_RUNTIME_REGION_H
#define GANGWAY_RUNTIME_REGION_H

#include "runtime/data/PresentTable.h"

namespace gangway::runtime {

struct Context;

/// One directive, or one call to the API, while it runs.
struct Region {
  /// A structured reference, and what to do on dropping it.
  struct Hold {
    Mapping *Target;
    Range Section;
    const char *Name;
    bool CopiesOut;
    bool AlwaysCopiesOut;
    bool IsImplicit = false;
    bool IsWritten = false;
    /// The mapping's, when the hold was made.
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
  /// Bytes of the next launch's outputs, and the variable that they are for.
  struct Send {
    Range To;
    uint64_t Offset = 0;
  };
  /// A clause of a compute construct on shared memory.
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
  /// As an argument of `Device::queue`.
  int64_t Async = abi::AsyncSync;
  bool IsSync = true;
  bool HasClauses = false;
  /// For tools: whether no clause names the data at hand, and their own note.
  bool IsImplicit = false;
  void *ToolInfo = nullptr;
  /// Whether it has queued work on mappings that other threads can find.
  bool HasPublished = false;
  /// Whether its queued work may touch memory that the host can, or print.
  bool TouchesHost = false;
  /// A `NoCreate` item was not present.
  bool HasMissed = false;
  /// See `noteSkipped`.
  bool HasSkipped = false;
  /// Its last kernel runs in slices, for a download to overlap with.
  bool IsSliced = false;
  /// It is `async`, and its queue holds launches back.
  bool HasHeldLaunches = false;

  /// Unique on the device, or 0 until needed. The batch ends at each launch.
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
