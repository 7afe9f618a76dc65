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
      : DataEnvironment(Dev), Swaps(Dev, Table), Slices(Dev),
        Bytes(Dev, Swaps, Slices), Managed(Dev) {}

  // SeparateClauses.cpp
  void apply(Region &R, std::span<abi::Item> Items) override;
  void leave(Region &R) override;

  // SeparateData.cpp
  void read(Region &R, void *To, Address From, uint64_t Size) override;
  void write(Region &R, Address To, const void *From, uint64_t Size) override;
  Address readPointer(Region &R, Address Holder) override;
  const GlobalAddresses *prepareLaunch(Region &R,
                                       const abi::Kernel &K) override;
  void launch(Region &R, const LaunchRequest &Request, Lock *Held) override;
  Address deviceAddress(Range Host) override;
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
  };

  // SeparateClauses.cpp
  void carryOut(Region &R, abi::Item &I, std::span<const abi::Item> Later = {});
  /// False if the item is not in managed memory.
  bool useManaged(Region &R, abi::Item &I);
  void enter(Region &R, abi::Item &I);
  void enterImplicit(Region &R, abi::Item &I, std::span<const abi::Item> Later);
  void reference(Region &R, abi::Item &I, Mapping &M, Range Section,
                 bool MayCopy);
  void exit(Region &R, abi::Item &I);
  void update(Region &R, abi::Item &I);
  void useDevice(Region &R, abi::Item &I);
  Range sectionOf(const abi::Item &I) const;
  Range widen(Range Section, std::span<const abi::Item> Later) const;
  /// Null if none of it is present. Partly present is an error.
  Mapping *findWhole(const Region &R, const abi::Item &I, Range Section) const;
  [[noreturn]] void failAbsent(const Region &R, const abi::Item &I,
                               Range Section) const;

  // SeparateData.cpp
  Mapping &create(Region &R, const abi::Item &I, Range Host);
  void destroy(Region &R, Mapping &M);
  void signal(acc_event_t What, const Region &R, const Mapping &M) const;
  void noteUse(const Region &R, Mapping &M);
  void orderAfterUsers(Region &R, Mapping &M);
  void attach(Region &R, Link L);
  void detach(Region &R, Address Holder, bool Finalize);
  bool isDeviceAddress(Address A);
  /// Managed memory that `acc_map_data` has not given other device memory.
  bool isInPlace(Address A) const;
  template <typename Visitor>
  void forEachPiece(Region &R, Range Addresses, bool IsWrite, Visitor Visit);
  void declare(Region &R, const abi::Global &G);

  PresentTable Table;
  CopySwaps Swaps;
  SlicedKernels Slices;
  Mover Bytes;
  ManagedData Managed;
  std::vector<Link> Links;
  uint64_t Serials = 0;
  std::set<const abi::Module *> Declared;
  uint64_t DeclaredVersion = 0;
};

} // namespace gangway::runtime

#endif
