#ifndef GANGWAY_RUNTIME_DATA_PRESENTTABLE_H
#define GANGWAY_RUNTIME_DATA_PRESENTTABLE_H

#include "runtime/AddressIndex.h"
#include "runtime/devices/Device.h"

#include <map>
#include <set>

namespace gangway::runtime {

/// A pointer whose device copy holds a device address.
struct Attachment {
  uint64_t Count = 0;
  Address Value = 0;
};

/// The last kernel of an async queue that may write a mapping.
struct Writer {
  Queue *Work = nullptr;
  Range Host;
  /// How many operations the queue had before it.
  uint64_t Position = 0;
};

/// A range of host memory that is present.
struct Mapping {
  enum class Storage : uint8_t { Allocated, HostVisible, Users };

  Address toDevice(Address A) const { return OnDevice + (A - Host.Begin); }
  Address toHost(Address A) const { return Host.Begin + (A - OnDevice); }
  bool isReferenced() const { return Structured != 0 || Dynamic != 0; }

  Range Host;
  /// 0 on a device that shares the host's memory.
  Address OnDevice = 0;
  uint64_t Structured = 0;
  uint64_t Dynamic = 0;
  /// By the host address of the pointer.
  std::map<Address, Attachment> Attachments;

  /// The clause that made it. `Name` may be null.
  const char *Name = nullptr;
  abi::Site Where{};
  /// The `Item::Base` that made it, and those outside it that have reached it.
  std::vector<Address> Bases;
  /// When, and on which thread, a clause last named it.
  uint64_t LastNamed = 0;
  unsigned NamedBy = 0;
  /// The `Region::Serial` that made it with no clause, and the `Region::Batch`
  /// that made it at all.
  uint64_t ImplicitIn = 0;
  uint64_t MadeIn = 0;

  /// The async queue that has used it, unless there are several.
  Queue *User = nullptr;
  bool HasManyUsers = false;
  /// The queue of the `data` construct that made it, until a synchronous
  /// directive has followed that.
  Queue *Maker = nullptr;
  std::vector<Writer> Writers;

  Storage Kind = Storage::Allocated;
  bool IsPinned = false;
  bool IsPinnedUnasked = false;
  /// What large copies have moved while it was pageable.
  uint64_t PagedBytes = 0;
  /// Clauses have overlapped it in part, which shared memory allows.
  bool IsInexact = false;
  /// The program has its device address, so it may change at any time.
  bool HasEscaped = false;
  /// Its device address may be kept on the device, so its storage must stay.
  bool IsFixed = false;
  /// `CopySwaps` watches it.
  bool IsPaired = false;
  /// How many items of running constructs have given kernels its address.
  uint64_t Bindings = 0;
  /// The kernel that it was last downloaded after, with no wait between.
  const abi::Kernel *DownloadedAfter = nullptr;
  /// A copy of the device's bytes, and the epoch in which that is true.
  std::vector<char> Shadow;
  uint64_t ShadowEpoch = 0;
};

/// The mappings of one device. None overlaps another on the host.
class PresentTable final : public GlobalAddresses {
public:
  Mapping &insert(Range Host, Address OnDevice);
  void erase(Mapping &M);
  /// They have the same size.
  void swapStorage(Mapping &A, Mapping &B);

  /// Records that a clause reached `M` from `Base`.
  void noteBase(Mapping &M, Address Base);

  /// The lowest that overlaps.
  Mapping *findOverlap(Range Host) const;
  Mapping *findHolding(Address A) const { return findOverlap(Range::at(A, 1)); }
  Mapping *findContaining(Range Host) const;
  Mapping *findOnDevice(Address A) const;
  /// The one that clauses last reached from `Base`, or else that holds it.
  /// The calling thread's clauses come first, since threads may each map their
  /// own part of one array.
  Mapping *findByBase(Address Base) const;
  /// The one that serves an `Implicit` item. `Section` may be empty.
  Mapping *findServing(Address Base, Range Section) const;

  std::vector<Mapping *> all() const;
  /// Lines for an error about `Wanted`, which list the mappings around it.
  std::string describeAround(Range Wanted, size_t MostListed = 16) const;

  Address addressOf(const abi::Global &G) const override;
  uint64_t version() const override;

private:
  /// By the last byte, so that `firstFrom` finds the holder of an address.
  mutable AddressIndex<std::unique_ptr<Mapping>> ByHost;
  mutable AddressIndex<Mapping *> ByDevice;
  /// Only bases outside their mappings.
  std::set<std::pair<Address, Mapping *>> ByBase;
  uint64_t Version = 0;
};

} // namespace gangway::runtime

#endif
