#ifndef GANGWAY_RUNTIME_DATA_SEPARATEDATA_H
#define GANGWAY_RUNTIME_DATA_SEPARATEDATA_H

#include "runtime/data/DataEnvironment.h"
#include "runtime/data/ManagedData.h"
#include "runtime/data/Mover.h"

namespace gangway::runtime {

/// Data on a device that has its own memory.
class SeparateData final : public DataEnvironment {
public:
  explicit SeparateData(Device &Dev)
      : DataEnvironment(Dev), Swaps(Dev, Table), Uploads(Dev),
        Slices(Dev, Uploads), Joined(Dev),
        Bytes(Dev, Swaps, Uploads, Slices, Joined, Copies), Managed(Dev) {}

  // SeparateClauses.cpp
  void apply(Region &R, std::span<abi::Item> Items) override;
  void leave(Region &R) override;

  // SeparatePointers.cpp
  Address readPointer(Region &R, Address Holder, abi::PointerRead How) override;
  void writePointer(Region &R, Address Holder, Address Value) override;

  // SeparateData.cpp
  void read(Region &R, void *To, Address From, uint64_t Size) override;
  void write(Region &R, Address To, const void *From, uint64_t Size) override;
  const GlobalAddresses *globals() const override { return &Table; }
  void launch(Region &R, const LaunchRequest &Request, Lock *Held) override;
  Address deviceAddress(Range Host) override;
  void noteDeviceWrite(Address OnDevice) override;
  Address hostAddress(Address OnDevice) override;
  Range extentOnDevice(Address Inside) override;
  bool isPresent(Range Host) override;
  bool overlapsPresent(Range Host) override {
    return Table.findOverlap(Host) != nullptr;
  }
  std::string describePresent() override {
    return Table.describeAround({}, SIZE_MAX);
  }
  void mapUsersMemory(Region &R, Range Host, Address OnDevice) override;
  void unmapUsersMemory(Region &R, Address Host) override;
  void declareGlobals() override;
  void forget(Region &R, const abi::Module &Gone) override;
  void clear(Region &R) override;

private:
  /// A pointer to attach once all items of a directive are present.
  struct Link {
    Address Holder;
    Address Value;
    /// Null for managed memory.
    Mapping *Target = nullptr;
    /// An `attach` clause or routine names it.
    bool IsAsked = false;
  };
  /// A mapping's new place. It keeps its bytes unless it leaves its host range.
  struct Move {
    Mapping *What;
    Range Host;
    std::shared_ptr<SharedBlock> Block;
  };
  /// Where `create` is to put a row.
  struct RowPlace {
    Range Host;
    std::shared_ptr<SharedBlock> Block;
    Address OnDevice = 0;
  };

  // SeparateClauses.cpp
  void carryOut(Region &R, abi::Item &I, std::span<const abi::Item> Later = {});
  /// False if the item is not in managed memory.
  bool useManaged(Region &R, abi::Item &I);
  void enter(Region &R, abi::Item &I, std::span<const abi::Item> Later = {});
  void reference(Region &R, abi::Item &I, Mapping &M, Range Section,
                 bool MayCopy, const std::shared_ptr<Guest> &G = nullptr);
  void exit(Region &R, abi::Item &I);
  void exitPiece(Region &R, abi::Item &I, Mapping &M, Range Section);
  void copyOut(Region &R, const Region::Hold &H);
  void update(Region &R, abi::Item &I);
  void useDevice(Region &R, abi::Item &I);
  Range sectionOf(const abi::Item &I) const;
  /// Null if none of it is present. Partly present is an error.
  Mapping *findWhole(const Region &R, const abi::Item &I, Range Section) const;
  [[noreturn]] void failAbsent(const Region &R, const abi::Item &I,
                               Range Section) const;

  // SeparateImplicit.cpp
  void enterInferredRows(Region &R, abi::Item &I);
  void enterImplicit(Region &R, abi::Item &I, std::span<const abi::Item> Later);
  /// Cuts an `abi::Guessed` item down to what may be its array, and takes the
  /// flag off if that is then known. `Section` is the item's.
  void trimGuess(abi::Item &I, Range &Section, const void *Descriptor) const;
  /// Fills a mapping that was made for such an item.
  void enterGuess(Region &R, const abi::Item &I, Mapping &M);
  Range widen(Range Section, std::span<const abi::Item> Later,
              bool IsImplicit) const;

  // SeparateSubscripts.cpp
  void carryOutWithoutColon(Region &R, abi::Item &Written);
  bool meansElement(const Region &R, const abi::Item &I) const;
  bool isUsedAsElement(const Mapping &M) const;
  /// Tests a mapping's `Guess` against what a kernel is about to access.
  void noteTouch(Region &R, const abi::Item &I, Mapping &M);
  /// The same for one piece of an object. The range that the kernel uses spans
  /// other pieces too, so it tells neither reading from the other.
  void noteTouchOfPiece(Region &R, Mapping &M, Range Used);
  /// False if the clause meant a length, which the caller then copies.
  bool downloadGuess(Region &R, Mapping &M, const char *Name);
  void fillSpare(Region &R, Mapping &M);
  /// False if no kernel has changed the element past the mapping.
  bool downloadSpare(Region &R, Mapping &M);

  // SeparateGaps.cpp
  static std::shared_ptr<Guest> findGuest(const Mapping &M, Range Section);
  /// False, with nothing entered, if the section is not in the gaps of `M`.
  bool enterAsGuest(Region &R, abi::Item &I, Mapping &M, Range Section);
  /// Copies in the gaps that a kernel uses. Null if there are none.
  std::shared_ptr<Guest> enterUsedGaps(Region &R, const abi::Item &I,
                                       Mapping &M, const void *Descriptor);
  /// Makes a gap of a guest's elements, or else of the mapping's own.
  static void vacate(Mapping &M, const std::shared_ptr<Guest> &G);
  /// Moves `M` if it has no room for the section.
  void grow(Region &R, const abi::Item &I, Mapping &M, Range Section);

  // SeparatePieces.cpp
  /// The mappings that make up a section. It is an error if they do not.
  std::vector<Mapping *> findPieces(const Region &R, const abi::Item &I,
                                    Range Section) const;
  void joinIfInPieces(Region &R, const abi::Item &I, Range Section);
  void enterPieces(Region &R, abi::Item &I, Range Section);
  /// For an `Implicit` item. False, with nothing done, if `M` alone serves.
  bool enterUsedPieces(Region &R, abi::Item &I, Mapping &M);
  std::vector<Mapping *> findUsedPieces(const abi::Item &I, Mapping &M) const;
  void referencePieces(Region &R, abi::Item &I,
                       std::span<Mapping *const> Pieces, Range Section);
  /// Puts the pieces in one block, which also has room for `Around`.
  void join(Region &R, const abi::Item &I, std::span<Mapping *const> Pieces,
            Range Around);
  std::shared_ptr<SharedBlock> createBlock(const Region &R, const abi::Item &I,
                                           Range Host);
  bool canMove(const Region &R, const Mapping &M) const;
  void move(Region &R, std::span<const Move> Moves);
  void moveOne(Region &R, const Move &To);

  // SeparateRows.cpp
  void enterRows(Region &R, const abi::Item &I);

  // SeparatePointers.cpp
  void attach(Region &R, Link L);
  void detach(Region &R, Address Holder, bool Finalize);
  /// The program can find the mapping, and so all that is attached to it.
  void escape(Mapping &First);
  /// Carries the changes to the attached pointers in `Host` to the other side.
  void movePointers(Region &R, Mapping &M, Direction Way, Range Host);
  bool mayHaveMovedPointers(const Mapping &M) const;
  /// Takes in what the device has done to at least the pointers in `Host`.
  void findMovedPointers(Region &R, Mapping &M, Range Host);
  void pointAtHostTarget(Region &R, Mapping &M, Address Holder, Attachment &A);
  void setPointer(Region &R, Mapping &M, Address Holder, Address Value,
                  Mapping *Target);
  /// These give the host's counterpart of a device address, if it has one.
  Address toHostPointer(Address Value) const;
  Address followPointer(const Mapping &Holder, Address Seen) const;

  // SeparateData.cpp
  Address allocateOrFail(const Region &R, const abi::Item &I, Range Host);
  Mapping &create(Region &R, const abi::Item &I, Range Host,
                  const std::shared_ptr<SharedBlock> &In = nullptr);
  void destroy(Region &R, Mapping &M);
  void releaseStorage(Region &R, Mapping &M);
  void startBatch(Region &R);
  /// Moves bytes and attached pointers: those of `Parts`, or else of `Host`.
  void transfer(Region &R, Mapping &M, Direction Way, Range Host,
                const char *Name, const Boxes &Parts = {});
  void signal(acc_event_t What, const Region &R, const Mapping &M) const;
  void noteUse(const Region &R, Mapping &M);
  void orderAfterUsers(Region &R, Mapping &M);
  bool isDeviceAddress(Address A);
  /// Managed memory that `acc_map_data` has not given other device memory.
  bool isInPlace(Address A) const;
  template <typename Visitor>
  void forEachPiece(Region &R, Range Addresses, bool IsWrite, Visitor Visit);
  void declare(Region &R, const abi::Global &G);

  PresentTable Table;
  CopySwaps Swaps;
  HeldUploads Uploads;
  SlicedKernels Slices;
  JoinedCopies Joined;
  Shadows Copies;
  Mover Bytes;
  ManagedData Managed;
  std::vector<Link> Links;
  RowPlace NextRow;
  /// Those of the running call of `apply`, and the first hold that it made.
  std::span<abi::Item> ItemsOfCall;
  size_t FirstHoldOfCall = 0;
  uint64_t Serials = 0;
  std::set<const abi::Module *> Declared;
  uint64_t DeclaredVersion = 0;
};

} // namespace gangway::runtime

#endif
