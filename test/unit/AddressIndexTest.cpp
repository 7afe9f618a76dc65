#include "runtime/AddressIndex.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace gangway::runtime {
namespace {

int valueOf(const AddressIndex<int>::Entry *Found) {
  return Found ? Found->Value : -1;
}

// It fills and empties twice, so that runs split and vanish.
TEST(AddressIndex, AgreesWithAMap) {
  constexpr int Phase = 8000;
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  AddressIndex<int> Index;
  std::map<Address, int> Model;
  for (int Step = 0; Step < 4 * Phase; ++Step) {
    const Address Key = Random() % 3000;
    const auto From = Model.lower_bound(Key);
    const auto After = Model.upper_bound(Key);
    ASSERT_EQ(valueOf(Index.firstFrom(Key)),
              From == Model.end() ? -1 : From->second);
    ASSERT_EQ(valueOf(Index.lastUpTo(Key)),
              After == Model.begin() ? -1 : std::prev(After)->second);
    if (From == After)
      ASSERT_EQ(Index.erase(Key), std::nullopt);
    if (Step / Phase % 2 == 0) {
      Index.insert(Key, Step);
      Model.emplace(Key, Step);
    } else if (From != Model.end()) {
      ASSERT_EQ(Index.erase(From->first), From->second);
      Model.erase(From);
    }
  }
}

} // namespace
} // namespace gangway::runtime
