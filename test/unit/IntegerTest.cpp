#include "lib/engine/symbolic/Symbols.h"

#include <gtest/gtest.h>

namespace mpitidy::engine {
namespace {

using ir::Operator;

class IntegerTest : public testing::Test {
protected:
  Integer named(const char *Name) {
    Symbol &Made = Algebra.create();
    Made.Name = Name;
    return Integer(Made);
  }

  Symbols Algebra;
  Integer N = named("n");
  Integer M = named("m");
};

TEST_F(IntegerTest, EqualPolynomialsAreEqual) {
  EXPECT_EQ((N + 1) * (N - 1), N * N - 1);
  EXPECT_EQ(N * M, M * N);
  EXPECT_EQ(((N + 1) * 8 - N * 8).constant(), 8);
  EXPECT_NE(N, M);
}

TEST_F(IntegerTest, OverflowIsLostAndStaysLost) {
  Integer Huge = Integer(Interval::Infinity) + 1;
  EXPECT_TRUE(Huge.isLost());
  EXPECT_TRUE((Huge * 0).isLost());
  EXPECT_TRUE((N * Interval::Infinity * 2).isLost());
  EXPECT_TRUE((N * N * N * N * N).isLost());
  EXPECT_NE(Huge, Integer(Huge));
}

TEST_F(IntegerTest, DividesOnlyWithoutRemainder) {
  EXPECT_EQ((N * M * 8 + M * 4).exactlyDividedBy(M * 4), N * 2 + 1);
  EXPECT_TRUE((N * 8 + 4).exactlyDividedBy(8).isLost());
  EXPECT_TRUE(N.exactlyDividedBy(M).isLost());
  EXPECT_TRUE(N.exactlyDividedBy(0).isLost());
}

TEST_F(IntegerTest, PrintsInTheProgramsNames) {
  EXPECT_EQ((N * M * 2 - N + 3).str(), "-n + 2 * n * m + 3");
  EXPECT_EQ(Algebra.apply(Operator::Divide, N, 3).str(), "(n / 3)");
  EXPECT_EQ((N + Algebra.fresh()).str(), "");
}

TEST_F(IntegerTest, TheSameQuestionGetsTheSameSymbol) {
  EXPECT_EQ(Algebra.apply(Operator::Divide, N, M),
            Algebra.apply(Operator::Divide, N, M));
  EXPECT_NE(Algebra.apply(Operator::Divide, N, M),
            Algebra.apply(Operator::Remainder, N, M));
}

TEST_F(IntegerTest, DivisionByZeroIsUnknown) {
  EXPECT_FALSE(Algebra.apply(Operator::Divide, 4, 0).constant());
  EXPECT_EQ(Algebra.apply(Operator::Divide, -7, 2).constant(), -3);
}

TEST_F(IntegerTest, BytesOverBytesAreNoLongerBytes) {
  Integer Bytes = N * Integer(8).with(FromSizeOf | FromSize);
  EXPECT_TRUE(Bytes.has(FromSizeOf));
  Integer Count = Algebra.apply(Operator::Divide, Bytes, 8);
  EXPECT_EQ(Count, N);
  EXPECT_FALSE(Count.has(FromSizeOf));
  EXPECT_TRUE(Count.has(FromSize));
}

} // namespace
} // namespace mpitidy::engine
