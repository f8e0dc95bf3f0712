#include "lib/engine/order/HappensBefore.h"

#include <gtest/gtest.h>

namespace mpitidy::engine {
namespace {

struct HappensBeforeTest : testing::Test {
  void barrier() {
    const Event AtA = Order.step(A);
    const Event AtB = Order.step(B);
    Order.order(AtA, Order.step(B));
    Order.order(AtB, Order.step(A));
  }

  HappensBefore Order;
  Agent A = Order.addAgent();
  Agent B = Order.addAgent();
};

TEST_F(HappensBeforeTest, FollowsEdgesThroughOtherAgents) {
  const Event First = Order.step(A);
  const Agent Child = Order.fork(A);
  const Event AfterFork = Order.step(A);
  const Event BeforeWait = Order.step(B);
  Order.await(B, Child);
  const Event Last = Order.step(B);
  EXPECT_TRUE(Order.precedes(First, Last));
  EXPECT_FALSE(Order.precedes(Last, First));
  EXPECT_TRUE(Order.areConcurrent(AfterFork, Last));
  EXPECT_TRUE(Order.areConcurrent(First, BeforeWait));
}

TEST_F(HappensBeforeTest, TakesAnEdgeAfterAQuestion) {
  const Event Sent = Order.step(A);
  const Event Received = Order.step(B);
  EXPECT_TRUE(Order.areConcurrent(Sent, Received));
  Order.order(Sent, Received);
  EXPECT_FALSE(Order.areConcurrent(Sent, Received));
}

TEST_F(HappensBeforeTest, OpaqueEventsMayOrder) {
  const Event First = Order.step(A);
  Order.passOpaque(A);
  EXPECT_TRUE(Order.areConcurrent(First, Order.step(B)));
  Order.passOpaque(B);
  const Event Last = Order.step(B);
  EXPECT_FALSE(Order.precedes(First, Last));
  EXPECT_FALSE(Order.areConcurrent(First, Last));
}

TEST_F(HappensBeforeTest, OpaqueEventsDoNotSignalIntoThePast) {
  Order.passOpaque(B);
  barrier();
  const Event One = Order.step(A);
  const Event Other = Order.step(B);
  Order.passOpaque(A);
  EXPECT_TRUE(Order.areConcurrent(One, Other));
}

} // namespace
} // namespace mpitidy::engine
