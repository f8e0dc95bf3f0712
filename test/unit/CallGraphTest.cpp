#include "lib/ir/CallGraph.h"

#include <gtest/gtest.h>

namespace mpitidy::ir {
namespace {

using Graph = CallGraph<int>;

TEST(CallGraph, FindsCallersButNotCallees) {
  const int Main = 0;
  const int Exchange = 0;
  const int Send = 0;
  const int Pack = 0;
  Graph Calls;
  Calls.addCall(&Main, &Exchange);
  Calls.addCall(&Exchange, &Send);
  Calls.addCall(&Exchange, &Pack);
  EXPECT_EQ(Calls.withCallers({&Send}), Graph::Set({&Send, &Exchange, &Main}));
  EXPECT_EQ(Calls.withCallers({&Main}), Graph::Set({&Main}));
  EXPECT_TRUE(Calls.withCallers({}).empty());
}

TEST(CallGraph, EndsInRecursion) {
  const int Even = 0;
  const int Odd = 0;
  Graph Calls;
  Calls.addCall(&Even, &Odd);
  Calls.addCall(&Odd, &Even);
  Calls.addCall(&Odd, &Odd);
  EXPECT_EQ(Calls.withCallers({&Even}), Graph::Set({&Even, &Odd}));
}

} // namespace
} // namespace mpitidy::ir
