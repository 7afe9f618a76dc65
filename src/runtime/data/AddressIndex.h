#ifndef GANGWAY_RUNTIME_DATA_ADDRESSINDEX_H
#define GANGWAY_RUNTIME_DATA_ADDRESSINDEX_H

#include "runtime/Address.h"

#include <list>
#include <utility>
#include <vector>

namespace gangway::runtime {

/// Values in the order of their addresses, kept in short sorted runs.
///
/// Among a million, a search of a `std::map` misses the cache a dozen times.
/// This touches the list of runs, which stays cached, and then one run.
template <typename T> class AddressIndex {
public:
  struct Entry {
    Address Key;
    T Value;
  };

  /// The first from `Key` up, or null. The next change may move it.
  Entry *firstFrom(Address Key) {
    const size_t Number = runFor(Key);
    const auto Found = placeIn(Number, Key);
    return Found == Runs[Number]->end() ? nullptr : &*Found;
  }

  /// Does nothing if the key is there already.
  void insert(Address Key, T Value) {
    const size_t Number = runFor(Key);
    Run &Own = *Runs[Number];
    const auto Place = placeIn(Number, Key);
    if (Place != Own.end() && Place->Key == Key)
      return;
    Own.insert(Place, {Key, std::move(Value)});
    if (Own.size() < LongestRun)
      return;
    const auto Middle = Own.begin() + (LongestRun / 2);
    Run Upper(std::move_iterator(Middle), std::move_iterator(Own.end()));
    Own.erase(Middle, Own.end());
    Lasts.insert(Lasts.begin() + Number, Own.back().Key);
    Runs.insert(Runs.begin() + Number + 1,
                Storage.insert(std::next(Runs[Number]), std::move(Upper)));
  }

  /// The key must be there.
  void erase(Address Key) {
    const size_t Number = runFor(Key);
    Run &Own = *Runs[Number];
    Own.erase(placeIn(Number, Key));
    if (Number == Lasts.size())
      return;
    if (!Own.empty()) {
      Lasts[Number] = Own.back().Key;
      return;
    }
    Lasts.erase(Lasts.begin() + Number);
    Storage.erase(Runs[Number]);
    Runs.erase(Runs.begin() + Number);
  }

  template <typename Visitor> void forEach(Visitor Visit) const {
    for (const Run &Each : Storage)
      for (const Entry &E : Each)
        Visit(E.Value);
  }

private:
  using Run = std::vector<Entry>;
  static constexpr size_t LongestRun = 128;
  static constexpr size_t MostCachedRuns = 256;

  size_t runFor(Address Key) {
    // A directive looks up the same address several times.
    if (Recent <= Lasts.size() && (Recent == 0 || Lasts[Recent - 1] < Key) &&
        (Recent == Lasts.size() || Key <= Lasts[Recent]))
      return Recent;
    Recent = std::ranges::lower_bound(Lasts, Key) - Lasts.begin();
    // A search would wait for its cache lines one by one.
    if (Runs.size() > MostCachedRuns)
      for (size_t At = 0; At < Runs[Recent]->size(); At += 64 / sizeof(Entry))
        __builtin_prefetch(Runs[Recent]->data() + At);
    return Recent;
  }
  auto placeIn(size_t Number, Address Key) {
    return std::ranges::lower_bound(*Runs[Number], Key, {}, &Entry::Key);
  }

  /// Only the last may be empty.
  std::list<Run> Storage = std::list<Run>(1);
  /// The same, as words that are cheap to shift.
  std::vector<typename std::list<Run>::iterator> Runs = {Storage.begin()};
  /// The highest key of each run but the last.
  std::vector<Address> Lasts;
  size_t Recent = 0;
};

} // namespace gangway::runtime

#endif
