// test/model compares random maps with MPICH's. These tests cover limits,
// illegal arguments, and the cases in which MPICH departs from the standard.

#include "lib/mpi/TypeMap.h"

#include "lib/mpi/Constant.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <string>

namespace mpitidy::mpi {

constexpr std::int64_t Huge = std::int64_t{1} << 28;
constexpr std::int64_t Largest = std::numeric_limits<std::int64_t>::max();

static TypeMap::Ref basic(const std::string &Name) {
  return TypeMap::predefined(*findConstant("MPI_" + Name));
}

static std::string bounds(const TypeMap::Ref &Map) {
  return llvm::formatv("{0}..{1}, data {2}..{3}", Map->lowerBound(),
                       Map->lowerBound() + Map->extent(), Map->trueBegin(),
                       Map->trueEnd());
}

static std::string runs(const TypeMap::Ref &Map, std::int64_t Offset = 0) {
  std::string Text;
  EXPECT_TRUE(Map->forEachRun(Offset, [&](const TypeMap::Run &Run) {
    Text += llvm::formatv("{0}{1} {2} at {3}", Text.empty() ? "" : ", ",
                          Run.Count, Run.Basic->Name.substr(4), Run.Offset);
    return true;
  }));
  return Text;
}

namespace {

TEST(TypeMap, PairsArePaddedLikeStructs) {
  EXPECT_EQ(bounds(basic("DOUBLE_INT")), "0..16, data 0..12");
  EXPECT_EQ(runs(basic("SHORT_INT"), 8), "1 SHORT at 8, 1 INT at 12");
  EXPECT_EQ(runs(basic("2INT")), "2 INT at 0");
}

TEST(TypeMap, OnlyStructsArePadded) {
  const TypeMap::Block Blocks[] = {{0, 1, basic("INT")}, {5, 1, basic("INT")}};
  EXPECT_EQ(TypeMap::structure(Blocks)->extent(), 12);
  EXPECT_EQ(TypeMap::indexed(Blocks)->extent(), 9);
}

TEST(TypeMap, MarkersOverrideData) {
  const auto Resized = TypeMap::resized(basic("INT"), -1, 6);
  EXPECT_EQ(bounds(TypeMap::structure({{0, 1, basic("DOUBLE")},
                                       {8, 2, Resized},
                                       {32, 1, basic("DOUBLE")}})),
            "7..19, data 0..40");
  EXPECT_EQ(bounds(TypeMap::structure(
                {{4, 1, basic("DOUBLE")}, {9, 1, basic("UB")}})),
            "4..9, data 4..12");
  EXPECT_EQ(bounds(TypeMap::structure({{0, 1, basic("LB")}, {0, 1, Resized}})),
            "-1..5, data 0..4");
  EXPECT_EQ(bounds(TypeMap::resized(Resized, 0, 2)), "0..2, data 0..4");
}

TEST(TypeMap, NegativeStepsRunBackwards) {
  const auto Vector = TypeMap::strided(2, 1, -4, basic("INT"));
  EXPECT_EQ(bounds(Vector), "-4..4, data -4..4");
  EXPECT_EQ(runs(Vector), "1 INT at 0, 1 INT at -4");
  EXPECT_EQ(
      runs(TypeMap::strided(1, 2, 0, TypeMap::resized(basic("INT"), 0, -8))),
      "1 INT at 0, 1 INT at -8");
}

TEST(TypeMap, EmptyPartsLeaveNoTrace) {
  const auto Empty = TypeMap::strided(3, 0, 8, basic("DOUBLE"));
  EXPECT_EQ(bounds(Empty), "0..0, data 0..0");
  EXPECT_EQ(bounds(TypeMap::structure({{64, 1, Empty}, {1, 1, basic("CHAR")}})),
            "1..2, data 1..2");
  EXPECT_EQ(bounds(TypeMap::strided(1, 3, 0, TypeMap::resized(Empty, 0, 8))),
            "0..24, data 0..0");
}

TEST(TypeMap, AdjacentValuesAreOneRun) {
  const auto Record = TypeMap::structure({{0, 1, basic("LONG_LONG")},
                                          {8, 1, basic("DOUBLE")},
                                          {16, 1, basic("LONG_LONG_INT")}});
  EXPECT_EQ(runs(TypeMap::strided(1, 2, 0, Record)),
            "1 LONG_LONG at 0, 1 DOUBLE at 8, 2 LONG_LONG_INT at 16, "
            "1 DOUBLE at 32, 1 LONG_LONG_INT at 40");
}

TEST(TypeMap, HugeMapsAreCheapToWalk) {
  const auto Whole = TypeMap::subarray({{Huge, Huge, 0}, {Huge, Huge, 0}},
                                       Meaning::OrderC, basic("INT"));
  EXPECT_EQ(runs(Whole), std::to_string(Huge * Huge) + " INT at 0");
  const auto Nothing = TypeMap::resized(TypeMap::indexed({}), 0, 1);
  EXPECT_EQ(runs(TypeMap::strided(Huge * Huge, Huge, 1, Nothing)), "");

  int Visits = 0;
  EXPECT_FALSE(TypeMap::strided(Huge * Huge, 1, 8, basic("INT"))
                   ->forEachRun(0, [&](const auto &) { return ++Visits < 3; }));
  EXPECT_EQ(Visits, 3);
}

TEST(TypeMap, ShortCyclicShareHasItsOwnTrueBounds) {
  const auto Share = TypeMap::distributed(
      {{3, Meaning::DistributeCyclic, 2, 2}}, 1, Meaning::OrderC, basic("INT"));
  EXPECT_EQ(bounds(Share), "0..12, data 8..12");
}

TEST(TypeMap, OverflowGivesNoMap) {
  const auto Int = basic("INT");
  EXPECT_FALSE(TypeMap::strided(Largest, 1, 0, Int));
  EXPECT_FALSE(TypeMap::strided(3, 1, Largest, Int));
  EXPECT_FALSE(TypeMap::indexed({{Largest, 1, Int}}));
  EXPECT_FALSE(TypeMap::indexed({{-Largest, 1, Int}, {8, 1, Int}}));
  EXPECT_FALSE(TypeMap::resized(Int, 1, Largest));
  EXPECT_FALSE(TypeMap::subarray({{Largest, 1, 0}}, Meaning::OrderC, Int));
  EXPECT_FALSE(TypeMap::distributed({{Largest}}, 0, Meaning::OrderC, Int));
  EXPECT_FALSE(Int->forEachRun(Largest, [](const auto &) { return true; }));
}

TEST(TypeMap, IllegalArgumentsGiveNoMap) {
  using enum Meaning;
  const auto Int = basic("INT");
  EXPECT_FALSE(basic("DATATYPE_NULL"));
  EXPECT_FALSE(basic("SUM"));
  EXPECT_FALSE(TypeMap::strided(-1, 1, 4, Int));
  EXPECT_FALSE(TypeMap::strided(1, -1, 4, Int));
  EXPECT_FALSE(TypeMap::structure({{0, 1, nullptr}}));
  EXPECT_FALSE(TypeMap::subarray({}, OrderC, Int));
  EXPECT_FALSE(TypeMap::subarray({{4, 2, 3}}, OrderC, Int));
  EXPECT_FALSE(TypeMap::subarray({{4, 2, 0}}, Other, Int));
  EXPECT_FALSE(TypeMap::subarray({{4, 2, 0}}, OrderC, nullptr));
  EXPECT_FALSE(
      TypeMap::distributed({{8, DistributeBlock, 3, 2}}, 0, OrderC, Int));
  EXPECT_FALSE(
      TypeMap::distributed({{8, DistributeBlock, 0, 2}}, 2, OrderC, Int));
  EXPECT_FALSE(
      TypeMap::distributed({{8, DistributeBlock, 0, 0}}, 0, OrderC, Int));
}

} // namespace
} // namespace mpitidy::mpi
