/// Finds the fastest of a kernel's schedules in a given time.
#ifndef GANGWAY_TOOLS_TUNE_SEARCH_H
#define GANGWAY_TOOLS_TUNE_SEARCH_H

#include "abi/TuneChannel.h"

#include <optional>
#include <span>

namespace gangway::tune {

struct Timing {
  /// As in `abi::Order`.
  int32_t Choice;
  double Seconds;
};

struct Ranking {
  /// Fastest first, with the planner's among them. All gave the planner's
  /// results. Empty if the search could not be made.
  std::vector<Timing> Rows;
  /// Why it could not.
  std::string Obstacle;
  size_t Tried = 0;
  /// The choices that changed the results.
  std::vector<int32_t> Rejected;

  [[nodiscard]] double plannedSeconds() const;
  /// Null unless it beats the planner's by more than noise would.
  [[nodiscard]] const Timing *winner() const;
};

/// A launch that can be replayed.
class Subject {
public:
  virtual ~Subject() = default;
  /// Nothing if the search must stop at once.
  virtual std::optional<abi::Answer> run(abi::Order What) = 0;
  /// A clock, in seconds.
  virtual double now() = 0;
  virtual void showProgress(size_t Tried, double SpeedUp) = 0;
};

/// Takes a share of `Seconds`, since more kernels may follow. With no limit it
/// is a full search, which times each choice several times and checks it.
Ranking search(Subject &Launch, std::span<const abi::Choice> Choices,
               std::optional<double> Seconds);

} // namespace gangway::tune

#endif
