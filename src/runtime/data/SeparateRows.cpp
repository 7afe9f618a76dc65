/// The rows of a `T **`. Each is a mapping with its own reference counts. Those
/// that lie together on the host share a block on the device, so that
/// `JoinedCopies` can move them at once.
#include "runtime/data/Section.h"
#include "runtime/data/SeparateData.h"
#include "runtime/managed/ManagedHeap.h"

namespace gangway::runtime {
namespace {

/// Rows that follow each other with no gap, or else have one size and one
/// pitch.
struct Run {
  size_t Count = 1;
  bool HasGaps = false;
};

Run runAt(std::span<const Range> Rows) {
  const auto Adjoins = [&](size_t At) {
    return Rows[At].Begin == Rows[At - 1].End;
  };
  const auto KeepsPitch = [&](size_t At) {
    return Rows[At].size() == Rows[0].size() &&
           Rows[At].Begin > Rows[At - 1].End &&
           Rows[At].Begin - Rows[At - 1].Begin == Rows[1].Begin - Rows[0].Begin;
  };
  if (Rows.size() == 1 || Rows[0].empty())
    return {};
  Run Found{.HasGaps = !Adjoins(1)};
  while (Found.Count < Rows.size() && !Rows[Found.Count].empty() &&
         (Found.HasGaps ? KeepsPitch(Found.Count) : Adjoins(Found.Count)))
    ++Found.Count;
  return Found;
}

} // namespace

void SeparateData::enterRows(Region &R, const abi::Item &I) {
  std::vector<abi::Item> Rows;
  // Empty for a row that needs no memory, or that holds pointers itself.
  std::vector<Range> Wanted;
  forEachRow(I, [&](abi::Item &Row) {
    const Range Host = enclose(Row);
    const bool IsNew = Joined.isOpen() && allocates(Row) && !Row.IndirectDims &&
                       !Table.findOverlap(Host) && !isManaged(Host.Begin);
    Rows.push_back(Row);
    Wanted.push_back(IsNew ? Host : Range());
  });

  for (size_t First = 0; First < Rows.size();) {
    const auto [Count, HasGaps] = runAt(std::span(Wanted).subspan(First));
    const Range Hull = Wanted[First].join(Wanted[First + Count - 1]);
    // Rows with gaps are each aligned as if they were alone.
    const uint64_t Pitch = roundUp(Wanted[First].size(), DeviceAlignment);
    const uint64_t Size = HasGaps ? Count * Pitch : Hull.size();
    const Address OnDevice =
        Count == 1 ? 0
                   : allocate(Range::at(Hull.Begin, Size), baseOf(Rows[First]));
    const auto Block =
        OnDevice ? std::make_shared<SharedBlock>(Range(), OnDevice) : nullptr;
    for (size_t Index = 0; Index < Count; ++Index) {
      const Range Host = Wanted[First + Index];
      if (Block)
        NextRow = {Host, Block,
                   OnDevice +
                       (HasGaps ? Index * Pitch : Host.Begin - Hull.Begin)};
      if (!useManaged(R, Rows[First + Index]))
        enter(R, Rows[First + Index]);
      NextRow = {};
    }
    // Earlier pointers may have led to the very same rows.
    if (Block.use_count() == 1)
      Dev.release(*R.Work, OnDevice);
    First += Count;
  }
}

} // namespace gangway::runtime
