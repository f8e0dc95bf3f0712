#include "lib/engine/symbolic/Constraints.h"
#include "lib/engine/symbolic/Symbols.h"

#include <gtest/gtest.h>

#include <random>

namespace mpitidy::engine {
namespace {

using ir::Operator;

class ConstraintsTest : public testing::Test {
protected:
  Symbols Algebra;
  Constraints Known;
  Integer N = Algebra.fresh();
  Integer M = Algebra.fresh();
};

TEST_F(ConstraintsTest, AConditionGivesTheSameAnswerTwice) {
  ASSERT_TRUE(Known.assume(Algebra.apply(Operator::Less, N, M), true));
  EXPECT_EQ(Known.decide(Algebra.apply(Operator::Greater, M, N)), true);
  EXPECT_EQ(Known.decide(Algebra.apply(Operator::Equal, N * 2, M * 2)), false);
  EXPECT_EQ(Known.decide(N), std::nullopt);
  EXPECT_FALSE(Known.assume(Algebra.apply(Operator::Less, M, N), true));
}

TEST_F(ConstraintsTest, ExcludedValuesNarrowARange) {
  ASSERT_TRUE(Known.assume(N - 1, true));
  ASSERT_TRUE(Known.assumeWithin(N, {1, 2}));
  EXPECT_EQ(Known.simplify(N * M), M * 2);
}

TEST_F(ConstraintsTest, AnAmountOfDataHasPositiveFactors) {
  ASSERT_TRUE(Known.assumeSome(N * M * 8));
  EXPECT_EQ(Known.range(N).Low, 1);
  Constraints Empty;
  ASSERT_TRUE(Empty.assume(N, false));
  EXPECT_FALSE(Empty.assumeSome(N * 8));
}

TEST_F(ConstraintsTest, AJoinKeepsWhatBothKnow) {
  Constraints Other;
  ASSERT_TRUE(Known.assumeWithin(N, {1, 2}) && Known.assumeWithin(M, {0, 0}));
  ASSERT_TRUE(Other.assumeWithin(N, {5, 6}));
  Known.join(Other);
  EXPECT_EQ(Known.range(N).Low, 1);
  EXPECT_EQ(Known.range(N).High, 6);
  EXPECT_EQ(Known.decide(M), std::nullopt);
}

/// Whatever is assumed of true values, what is derived holds for them.
TEST(ConstraintsProperty, NeverExcludesTheTruth) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Random(1);
  auto Between = [&](int Low, int High) {
    return std::uniform_int_distribution(Low, High)(Random);
  };
  for (int Trial = 0; Trial < 300; ++Trial) {
    Symbols Algebra;
    Constraints Known;
    std::vector<std::pair<Integer, std::int64_t>> Pool;
    for (int Index = 0; Index < 3; ++Index) {
      int Literal = Between(-4, 4);
      Pool.emplace_back(Literal, Literal);
      Pool.emplace_back(Algebra.fresh(), Between(-6, 6));
    }
    for (int Step = 0; Step < 25; ++Step) {
      auto [A, TrueA] = Pool[Between(0, static_cast<int>(Pool.size()) - 1)];
      auto [B, TrueB] = Pool[Between(0, static_cast<int>(Pool.size()) - 1)];
      auto Op = static_cast<Operator>(
          Between(0, static_cast<int>(Operator::GreaterEqual)));
      std::optional<std::int64_t> Truth =
          Algebra.apply(Op, TrueA, TrueB).constant();
      if (!Truth)
        continue;
      Integer Made = Algebra.apply(Op, A, B);
      Pool.emplace_back(Made, *Truth);
      if (Between(0, 1))
        ASSERT_TRUE(Known.assume(Made, *Truth != 0)) << "trial " << Trial;
      for (const auto &[Each, Actual] : Pool) {
        ASSERT_TRUE(Known.range(Each).contains(Actual)) << "trial " << Trial;
        ASSERT_NE(Known.decide(Each), Actual == 0) << "trial " << Trial;
      }
    }
  }
}

} // namespace
} // namespace mpitidy::engine
