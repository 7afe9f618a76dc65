/// Keeps copies on the host of device bytes that launches read.
///
/// A launch reads members of structs to find its bounds and pointers, and a
/// trip to the device for each would cost more than most kernels. So each page
/// of a mapping that is read gets a shadow, which answers until a kernel may
/// have written the mapping. Pointers are tracked apart from other values,
/// since most kernels provably change none.
///
/// This assumes that the runtime hears of every write to a mapping, unless the
/// mapping has escaped. The shadow of an escaped mapping serves one launch.
#ifndef GANGWAY_RUNTIME_DATA_SHADOWS_H
#define GANGWAY_RUNTIME_DATA_SHADOWS_H

#include "runtime/Region.h"

#include <optional>

namespace gangway::runtime {

class Shadows {
public:
  static constexpr uint64_t PageBytes = 4 * KiB;

  /// The present time, by which all changes are ordered.
  uint64_t now() { return ++Clock; }

  /// Records that a kernel may write the mapping, or any mapping if it is null.
  void noteKernelWrite(Mapping *M, bool OfPointers);
  /// Whether a kernel may have changed such a value after that time.
  bool hasChanged(const Mapping &M, bool OfPointers, uint64_t Since) const;
  /// Whether a kernel may have written it other than through an item.
  bool hasUnknownWrites(const Mapping &M) const {
    return AnyMapping.Values > M.MadeAt;
  }

  /// The page of the mapping that holds an address.
  static Range pageAt(const Mapping &M, Address Host);
  /// The device's bytes of that page, or null if they must be fetched.
  const char *find(const Region &R, const Mapping &M, Range Page,
                   bool ForPointer) const;
  /// Gives room for the page's bytes. `Lasts` says that no unfinished work can
  /// change them, so that they may serve later launches too.
  char *renew(const Region &R, Mapping &M, Range Page, bool Lasts);

  /// Records the host's write of `From` to the device's copy of `Host`.
  void noteUpload(Mapping &M, Range Host, const void *From);
  /// Records such a write when its bytes are not available, by dropping the
  /// shadow of that range.
  static void forget(Mapping &M, Range Host);

  /// What the host last put in the device's copy of a pointer, if known.
  static std::optional<Address> uploadedAt(const Mapping &M, Address Holder);

private:
  uint64_t Clock = 0;
  WriteTimes AnyMapping;
};

} // namespace gangway::runtime

#endif
