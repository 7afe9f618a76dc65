/// The runtime's part in choosing which version of a construct may run.
#ifndef GANGWAY_ABI_LAUNCHTESTS_H
#define GANGWAY_ABI_LAUNCHTESTS_H

#include "abi/Abi.h"

namespace gangway::abi {

enum ArrayFlag : uint32_t {
  ArrayIsWritten = 1U << 0,
  /// The language says that it overlaps no other array with this flag.
  ArrayIsUnaliased = 1U << 1,
};

/// What is known of one of a construct's arrays when it is compiled.
struct ArrayUse {
  const char *Name;
  /// Uses with one number belong to one array, and are not compared.
  uint32_t Number;
  uint32_t Flags;
};

/// Where one launch finds that array.
struct ArrayPlace {
  /// Holds all the bytes that the launch touches. They are host addresses,
  /// unless `Base` is itself a device address.
  uint64_t Begin;
  uint64_t End;
  /// The address that subscripts count from, and what the kernel gets for it.
  uint64_t Base;
  uint64_t Passed;
};

struct OverlapTest {
  const ArrayUse *Uses;
  int64_t NumUses;
  /// Sorted keys of the pairs that may overlap if their `Base` is the same.
  const uint64_t *MayCoincide;
  int64_t NumMayCoincide;
};

/// The key of two positions in `OverlapTest::Uses`, in either order.
constexpr uint64_t pairKey(uint64_t First, uint64_t Second) {
  return First < Second ? (First << 32) | Second : (Second << 32) | First;
}

} // namespace gangway::abi

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

/// Whether nothing that is written overlaps another array. There is a place for
/// each of the test's uses.
int32_t __gw_are_disjoint(gangway::abi::Region *R,
                          const gangway::abi::OverlapTest *Test,
                          const gangway::abi::ArrayPlace *Places);

/// Runs a kernel that only reads, on a device that shares the host's memory.
/// Gives 0, and does nothing, on any other.
int32_t __gw_inspect(gangway::abi::Region *R, const gangway::abi::Kernel *K,
                     void *Arguments);

/// Warns that a loop runs in order, unless `*Said` tells that it already has.
/// A null `Reason` means the overlap that this thread found last.
void __gw_note_fallback(gangway::abi::Region *R,
                        const gangway::abi::Site *Where, const char *Reason,
                        const char *Directive, int32_t *Said);

/// Gives `From` if `__gw_read` can read those bytes, and otherwise null.
/// `*Page` starts as 0 in each region, and remembers the last readable page.
const void *__gw_if_readable(gangway::abi::Region *R, const void *From,
                             int64_t Bytes, uint64_t *Page);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
