#ifndef GANGWAY_RUNTIME_DATA_PRESENTTABLE_H
#define GANGWAY_RUNTIME_DATA_PRESENTTABLE_H

#include "runtime/AddressIndex.h"
#include "runtime/data/Section.h"

#include <map>
#include <optional>
#include <set>

namespace gangway::runtime {

/// A pointer whose device copy holds a device address.
struct Attachment {
  /// Whether a kernel has changed it, and the host does not have that yet.
  bool hasMoved() const { return Host != Given; }

  uint64_t Count = 0;
  /// What the device's copy was last known to hold, and the same for the host.
  Address Value = 0;
  Address Host = 0;
  /// What the host's pointer held when the two last agreed.
  Address Given = 0;
};

/// When kernels last may have written some memory, by the clock of `Shadows`.
struct WriteTimes {
  uint64_t Values = 0;
  uint64_t Pointers = 0;
};

/// The host's copy of one page of a mapping's device bytes. See `Shadows`.
struct ShadowPage {
  std::vector<char> Bytes;
  uint64_t Taken = 0;
  /// The `Region::Batch` that fetched it, which it serves even if it does not
  /// last.
  uint64_t Batch = 0;
  bool Lasts = false;
  /// Whether the pointers in `Bytes` are as the host gave them. Once they may
  /// not be, `Uploaded` keeps those bytes.
  bool IsAsUploaded = false;
  std::vector<char> Uploaded;
};

/// Device memory in which several mappings lie as they do on the host.
struct SharedBlock {
  /// The rows of a `T **` are no pieces of one object, and only share memory.
  bool holdsRows() const { return Host.empty(); }

  Range Host;
  Address OnDevice = 0;
};

/// Of a mapping that `a[k]` made, with `k` taken for a length.
struct LengthGuess {
  /// What the clause would mean otherwise.
  Range Element;
  /// Encloses what kernels have accessed.
  Range Touched;
  bool CopiesIn = false;
  bool IsZeroed = false;
  /// Encloses what kernels and updates may have written.
  Range Defined = {};
  /// What the host last put in the room for `Element` past the mapping, if any.
  std::vector<char> Spare = {};
};

/// Elements in the gaps of a mapping's section that are present for the sake of
/// another clause, or of a kernel. The mapping's counts include these.
struct Guest {
  Boxes Parts;
  uint64_t MadeIn = 0;
  uint64_t Structured = 0;
  uint64_t Dynamic = 0;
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
  enum class Storage : uint8_t { Allocated, InBlock, HostVisible, Users };

  Address toDevice(Address A) const { return OnDevice + (A - Host.Begin); }
  Address toHost(Address A) const { return Host.Begin + (A - OnDevice); }
  bool isPinned() const { return IsAlwaysPinned || IsPinned; }
  bool isReferenced() const { return Structured != 0 || Dynamic != 0; }
  /// The same for the elements of a guest, or else for the mapping's own.
  bool isReferenced(const Guest *G) const {
    if (G)
      return G->Structured != 0 || G->Dynamic != 0;
    uint64_t Own = Structured + Dynamic;
    for (const auto &Each : Guests)
      Own -= Each->Structured + Each->Dynamic;
    return Own != 0;
  }
  /// Whether code that the runtime does not hear of may write it.
  bool mayChangeUnseen() const { return HasEscaped || Kind == Storage::Users; }

  Range Host;
  /// 0 on a device that shares the host's memory.
  Address OnDevice = 0;
  uint64_t Structured = 0;
  uint64_t Dynamic = 0;
  /// It is a global under `declare`, which `Structured` counts too.
  bool IsDeclared = false;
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
  /// It was pinned when it was allocated, or else until it is unmapped.
  bool IsAlwaysPinned = false;
  bool IsPinned = false;
  std::shared_ptr<SharedBlock> Block;
  /// The directive that made it made another from the same base.
  bool HasSiblings = false;
  std::optional<LengthGuess> Guess;
  /// It was made for an `abi::Guessed` range, so it may hold the neighbours of
  /// an array. If kernels may write it, `Baseline` has the bytes that went in.
  bool IsGuessed = false;
  std::unique_ptr<char[]> Baseline;
  /// The section that made it, if that has gaps.
  Boxes Parts;
  std::vector<std::shared_ptr<Guest>> Guests;
  /// The bytes of storage past its end, for what `a[k]` may mean in C.
  uint64_t SpareBytes = 0;
  /// Clauses have overlapped it in part, which shared memory allows.
  bool IsInexact = false;
  /// The program can find its device address, so it may change at any time.
  bool HasEscaped = false;
  /// Its device address may be kept on the device, so its storage must stay.
  bool IsFixed = false;
  /// `CopySwaps` watches it.
  bool IsPaired = false;
  /// How many items of running constructs have given kernels its address.
  uint64_t Bindings = 0;
  /// The kernel that it was last downloaded after, with no wait between.
  const abi::Kernel *DownloadedAfter = nullptr;

  /// By the host address of each page.
  std::map<Address, ShadowPage> Shadow;
  /// Encloses what the host has written to the device's copy.
  Range Uploaded;
  /// By the clock of `Shadows`.
  WriteTimes Written;
  uint64_t MadeAt = 0;
  /// When `Attachments` last took in what kernels have done.
  uint64_t PointersSeenAt = 0;

  [[nodiscard]] bool hasBase(Address Base) const {
    return std::ranges::find(Bases, Base) != Bases.end();
  }
};

/// The mappings of one device. None overlaps another on the host.
class PresentTable final : public GlobalAddresses {
public:
  Mapping &insert(Range Host, Address OnDevice);
  void erase(Mapping &M);
  /// Gives it other addresses, which no other mapping has.
  void move(Mapping &M, Range Host, Address OnDevice);
  /// They have the same size.
  void swapStorage(Mapping &A, Mapping &B);

  /// Records that a clause reached `M` from `Base`.
  void noteBase(Mapping &M, Address Base);

  /// The lowest that overlaps.
  Mapping *findOverlap(Range Host) const;
  /// All that overlap, in order.
  std::vector<Mapping *> findAll(Range Host) const;
  /// All that clauses have reached from `Base`.
  std::vector<Mapping *> findAllByBase(Address Base) const;
  /// Whether `findAllByBase` gives more than one.
  bool hasSeveralWith(Address Base) const;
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
  void link(std::unique_ptr<Mapping> M);
  std::unique_ptr<Mapping> unlink(Mapping &M);

  /// By the last byte, so that `firstFrom` finds the holder of an address.
  mutable AddressIndex<std::unique_ptr<Mapping>> ByHost;
  mutable AddressIndex<Mapping *> ByDevice;
  /// Only bases outside their mappings.
  std::set<std::pair<Address, Mapping *>> ByBase;
  uint64_t Version = 0;
};

} // namespace gangway::runtime

#endif
