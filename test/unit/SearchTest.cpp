/// The tuner's search, on a made-up kernel with a made-up clock.
#include "tools/tune/Search.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace gangway::tune {
namespace {

constexpr abi::Sizes Ideal{{32, 4}, {1, 16, 1}};

/// Each doubling away from the ideal costs 3%, and noise adds up to 4%.
class Kernel final : public Subject {
public:
  explicit Kernel(double Seconds) : Seconds(Seconds) {
    for (uint16_t Width = 16; Width <= 512; Width *= 2)
      for (uint16_t Height = 1; Height <= 32; Height *= 2)
        for (uint16_t Points = 1; Points <= 128; Points *= 2)
          Choices.push_back({{{Width, Height}, {1, Points, 1}}, 0, Points});
  }

  std::optional<abi::Answer> run(abi::Order What) override {
    const abi::Sizes Shape = shapeOf(What.Choice);
    const auto Off = [](double X, double Y) {
      return std::abs(std::log2(X / Y));
    };
    const double Doublings = Off(Shape.Lanes[0], Ideal.Lanes[0]) +
                             Off(Shape.Lanes[1], Ideal.Lanes[1]) +
                             Off(Shape.Each[1], Ideal.Each[1]);
    const double Took = Seconds * (1 + (0.03 * Doublings) + Noise(Random));
    Clock += Took;
    if (Clock > HangsUpAt)
      return std::nullopt;
    const bool Differs = What.Compares != 0 && IsWrong(Shape);
    return abi::Answer{Differs ? abi::Verdict::Differs : abi::Verdict::Ran,
                       int64_t(Took * 1e9)};
  }
  double now() override { return Clock; }
  void showProgress(size_t /*Tried*/, double /*SpeedUp*/) override {}

  [[nodiscard]] abi::Sizes shapeOf(int32_t Choice) const {
    return Choice == abi::Planned ? Usual : Choices[Choice].Shape;
  }

  std::vector<abi::Choice> Choices;
  abi::Sizes Usual{{256, 1}, {1, 4, 1}};
  std::function<bool(abi::Sizes)> IsWrong = [](abi::Sizes) { return false; };
  double HangsUpAt = INFINITY;

private:
  double Seconds;
  double Clock = 0;
  std::mt19937 Random{std::random_device::result_type{1}}; // NOLINT
  std::uniform_real_distribution<double> Noise{0, 0.04};
};

TEST(Search, AFastKernelEndsEarlyWithTheBest) {
  Kernel K(0.001);
  const Ranking Found = search(K, K.Choices, 60);
  ASSERT_TRUE(Found.winner());
  EXPECT_EQ(K.shapeOf(Found.winner()->Choice), Ideal);
  EXPECT_EQ(Found.Tried, K.Choices.size());
  EXPECT_LT(K.now(), 2);
}

TEST(Search, ASlowKernelGoesDownhillWithinTheBudget) {
  Kernel K(0.1);
  const Ranking Found = search(K, K.Choices, 60);
  ASSERT_TRUE(Found.winner());
  EXPECT_EQ(K.shapeOf(Found.winner()->Choice), Ideal);
  EXPECT_LT(Found.Tried, K.Choices.size() / 2);
  EXPECT_LT(K.now(), 21);
}

TEST(Search, AFullSearchRanksEverything) {
  Kernel K(1);
  const Ranking Found = search(K, K.Choices, std::nullopt);
  ASSERT_EQ(Found.Rows.size(), K.Choices.size() + 1);
  EXPECT_EQ(K.shapeOf(Found.Rows[0].Choice), Ideal);
}

TEST(Search, NoWrongScheduleIsShown) {
  Kernel K(0.001);
  K.IsWrong = [](abi::Sizes Shape) { return Shape.Each[1] > 4; };
  const Ranking Found = search(K, K.Choices, 60);
  ASSERT_TRUE(Found.winner());
  EXPECT_FALSE(Found.Rejected.empty());
  for (const Timing &Row : Found.Rows)
    EXPECT_FALSE(K.IsWrong(K.shapeOf(Row.Choice)));
}

TEST(Search, UnrepeatableResultsStopIt) {
  Kernel K(0.001);
  K.IsWrong = [](abi::Sizes) { return true; };
  const Ranking Found = search(K, K.Choices, 60);
  EXPECT_TRUE(Found.Rows.empty());
  EXPECT_EQ(Found.Tried, 0U);
}

TEST(Search, AProgramThatGoesAwayLeavesNoWinner) {
  for (const double When : {0.0, 0.002, 0.1, 0.5, 0.8, 1.0}) {
    Kernel K(0.001);
    K.HangsUpAt = When;
    EXPECT_FALSE(search(K, K.Choices, 60).winner()) << When;
  }
}

} // namespace
} // namespace gangway::tune
