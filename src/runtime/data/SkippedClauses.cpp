#include "runtime/data/SkippedClauses.h"

#include "runtime/data/Section.h"

namespace gangway::runtime {
namespace {

struct Skipped {
  const Region *By;
  Address Base;
  Range Section;
};

/// Shared by all threads, since a `data` construct may enclose OpenMP's.
struct SkippedList {
  std::mutex Mutex;
  std::vector<Skipped> Clauses;
};

SkippedList &list() {
  static auto &Only = *new SkippedList;
  return Only;
}

} // namespace

void noteSkipped(Region &R, const abi::Item &Clause) {
  if (!R.isStructured() || Clause.What > abi::Action::Present)
    return;
  R.HasSkipped = true;
  const std::lock_guard Guard(list().Mutex);
  list().Clauses.push_back({&R, baseOf(Clause), enclose(Clause)});
}

void forgetSkipped(const Region &R) {
  if (!R.HasSkipped)
    return;
  const std::lock_guard Guard(list().Mutex);
  std::erase_if(list().Clauses, [&](const Skipped &S) { return S.By == &R; });
}

bool wasSkipped(const abi::Item &I) {
  const std::lock_guard Guard(list().Mutex);
  return std::ranges::any_of(list().Clauses, [&](const Skipped &S) {
    return S.Base == baseOf(I) || S.Section.contains(baseOf(I)) ||
           S.Section.overlaps(enclose(I));
  });
}

} // namespace gangway::runtime
