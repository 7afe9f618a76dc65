/// Tests whether two accesses can meet in different iterations of a loop.
///
/// Proves: they touch no byte in common, if they have one base and the launch's
/// tests hold. Accesses to two inputs are taken to be to the very same array.
/// Assumes: what `subarraysOf` and `AffineModel` do.
#ifndef GANGWAY_ANALYSIS_INDEPENDENCE_H
#define GANGWAY_ANALYSIS_INDEPENDENCE_H

#include "analysis/Facts.h"

#include <memory>

namespace gangway {

/// Remembers what it learns of each access, since a loop has many pairs.
class IndependenceTest {
public:
  IndependenceTest(Facts &F, const LoopNode &Node);
  IndependenceTest(const IndependenceTest &) = delete;
  IndependenceTest &operator=(const IndependenceTest &) = delete;
  ~IndependenceTest();

  /// Gives the obstacle if there is one, and otherwise adds what it assumed.
  std::optional<Obstacle> test(const Access &Write, const Access &Other,
                               Assumptions &Assumed);

private:
  class Tester;
  std::unique_ptr<Tester> Pairs;
};

} // namespace gangway

#endif
