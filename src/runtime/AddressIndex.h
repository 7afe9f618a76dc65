#ifndef GANGWAY_RUNTIME_ADDRESSINDEX_H
#define GANGWAY_RUNTIME_ADDRESSINDEX_H

#include "runtime/Address.h"

#include <algorithm>
#include <array>
#include <list>
#include <optional>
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

  /// Returns the first entry whose key is at least `Key`, or null. The next
  /// change may move it.
  Entry *firstFrom(Address Key) {
    Run &Own = *Runs[runFor(Key)];
    Entry *Found = Own.placeOf(Key);
    return Found == Own.end() ? nullptr : Found;
  }

  /// Returns the last entry whose key is at most `Key`, or null.
  Entry *lastUpTo(Address Key) {
    const size_t Number = runFor(Key);
    Run &Own = *Runs[Number];
    Entry *Found = Own.placeOf(Key);
    if (Found != Own.end() && Found->Key == Key)
      return Found;
    if (Found != Own.begin())
      return Found - 1;
    return Number == 0 ? nullptr : Runs[Number - 1]->end() - 1;
  }

  /// Does nothing if the key is there already.
  void insert(Address Key, T Value) {
    const size_t Number = runFor(Key);
    Run &Own = *Runs[Number];
    Entry *Place = Own.placeOf(Key);
    if (Place != Own.end() && Place->Key == Key)
      return;
    std::move_backward(Place, Own.end(), Own.end() + 1);
    *Place = {Key, std::move(Value)};
    if (++Own.Size < LongestRun)
      return;
    const auto Upper = Storage.emplace(std::next(Runs[Number]));
    std::move(Own.begin() + (LongestRun / 2), Own.end(), Upper->begin());
    Own.Size = Upper->Size = LongestRun / 2;
    Lasts.insert(Lasts.begin() + Number, Own.lastKey());
    Runs.insert(Runs.begin() + Number + 1, Upper);
  }

  /// Gives the key's value, if it was there.
  std::optional<T> erase(Address Key) {
    const size_t Number = runFor(Key);
    Run &Own = *Runs[Number];
    Entry *Place = Own.placeOf(Key);
    if (Place == Own.end() || Place->Key != Key)
      return std::nullopt;
    std::optional<T> Erased = std::move(Place->Value);
    std::move(Place + 1, Own.end(), Place);
    --Own.Size;
    if (Number == Lasts.size())
      return Erased;
    if (Own.Size != 0) {
      Lasts[Number] = Own.lastKey();
      return Erased;
    }
    Lasts.erase(Lasts.begin() + Number);
    Storage.erase(Runs[Number]);
    Runs.erase(Runs.begin() + Number);
    return Erased;
  }

  template <typename Visitor> void forEach(Visitor Visit) {
    for (Run &Each : Storage)
      for (const Entry &E : Each)
        Visit(E.Value);
  }

private:
  static constexpr size_t LongestRun = 128;
  static constexpr size_t MostCachedRuns = 256;

  /// `std::lower_bound` branches on each key, which no processor can predict.
  static size_t countBelow(Address Key, size_t Count, auto KeyAt) {
    size_t First = 0;
    for (; Count > 1; Count -= Count / 2)
      First += __builtin_unpredictable(KeyAt(First + (Count / 2)) < Key)
                   ? Count / 2
                   : 0;
    return First + (Count != 0 && KeyAt(First) < Key ? 1 : 0);
  }

  /// A run holds its entries inline, so that they are fetched together.
  struct Run {
    Entry *begin() { return Entries.data(); }
    Entry *end() { return begin() + Size; }
    Address lastKey() const { return Entries[Size - 1].Key; }
    Entry *placeOf(Address Key) {
      return begin() + countBelow(Key, Size, [this](size_t At) {
               return Entries[At].Key;
             });
    }

    size_t Size = 0;
    std::array<Entry, LongestRun> Entries{};
  };

  size_t runFor(Address Key) {
    // A directive looks up the same address several times.
    if (Recent <= Lasts.size() && (Recent == 0 || Lasts[Recent - 1] < Key) &&
        (Recent == Lasts.size() || Key <= Lasts[Recent]))
      return Recent;
    Recent =
        countBelow(Key, Lasts.size(), [this](size_t At) { return Lasts[At]; });
    // A search would wait for its cache lines one by one.
    if (Runs.size() > MostCachedRuns)
      for (size_t At = 0; At < LongestRun; At += 64 / sizeof(Entry))
        __builtin_prefetch(Runs[Recent]->begin() + At);
    return Recent;
  }

  /// Only the last may be empty.
  std::list<Run> Storage = std::list<Run>(1);
  /// The runs again, in an array whose elements are cheap to shift.
  std::vector<typename std::list<Run>::iterator> Runs = {Storage.begin()};
  /// The highest key of each run but the last.
  std::vector<Address> Lasts;
  size_t Recent = 0;
};

} // namespace gangway::runtime

#endif
