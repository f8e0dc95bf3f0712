#include "lib/engine/explore/WorldRun.h"
#include "test/unit/ProgramTest.h"

namespace mpitidy::engine {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;
using Progress = Operation::Progress;

class MatchingTest : public ProgramTest {
protected:
  Code data() { return Make->address(Data); }
  Code send(int To, Code Tag, llvm::StringRef Procedure = "MPI_Send") {
    return mpi(Procedure, {data(), number(1), constant("MPI_INT"), number(To),
                           Tag, world()});
  }
  Code send(int To, int Tag = 0) { return send(To, number(Tag)); }
  Code receive(Code From, Code Tag) {
    return mpi("MPI_Recv",
               {data(), number(1), constant("MPI_INT"), From, Tag, world(),
                constant("MPI_STATUS_IGNORE", Types.pointerTo(Int))});
  }
  Code receive(int From, int Tag = 0) {
    return receive(number(From), number(Tag));
  }
  Code receiveAny() {
    return receive(constant("MPI_ANY_SOURCE", Int), number(0));
  }
  Code barrier() { return mpi("MPI_Barrier", {world()}); }
  Code broadcast(int Root) {
    return mpi("MPI_Bcast",
               {data(), number(1), constant("MPI_INT"), number(Root), world()});
  }

  /// Makes a program in which each rank has its own statements, and runs it.
  const Traffic &run(const std::vector<std::vector<Code>> &ByRank) {
    Var Rank = variable();
    Code Null = Make->integer(0, Types.pointerTo(Int));
    std::vector<Code> Body{
        mpi("MPI_Init", {Null, Null}), Make->lifetime(NodeKind::Declare, Data),
        mpi("MPI_Comm_rank", {world(), Make->address(Rank)})};
    for (int Each = 0; Each < std::ssize(ByRank); ++Each)
      Body.push_back(branch(equal(get(Rank), Each), ByRank[Each]));
    Body.push_back(mpi("MPI_Finalize", {}));
    Main.Body = block(Body);
    Main.IsEntry = Main.ReachesMpi = true;
    Processes = static_cast<int>(ByRank.size());
    Root = linkFor(Main);
    return runAgain();
  }
  const Traffic &runAgain() {
    Together.emplace(
        *Index, RunPlan{.Root = Root, .Processes = Processes, .Budget = 10000},
        Order, Seen);
    EXPECT_THAT(Together->run(100000), SizeIs(Processes));
    return Together->traffic();
  }

  /// The calls of each send and of its receive, in the order of matching.
  std::vector<std::pair<Code, Code>> pairs(const Traffic &Found) const {
    std::vector<std::pair<Code, Code>> Pairs;
    Pairs.reserve(Found.Received.size());
    for (const Operation *Each : Found.Received)
      Pairs.emplace_back(twinIn(Unit, Each->Partner->site()),
                         twinIn(Unit, Each->site()));
    return Pairs;
  }
  static bool endsWell(const Traffic &Found) {
    return !Found.Stuck && !Found.Mismatch && Found.Unreceived.empty() &&
           !Found.CountIsInvalid;
  }

  ir::Function &Main = begin("main");
  Var Data = variable();
  ArrivalOrder Order;

private:
  int Processes = 0;
  const ir::Function *Root = nullptr;
  std::optional<WorldRun> Together;
};

TEST_F(MatchingTest, MessagesDoNotOvertakeEachOther) {
  Code SendA = send(1, number(0), "MPI_Bsend");
  Code SendB = send(1, number(0), "MPI_Bsend");
  Code RecvA = receive(0);
  Code RecvB = receive(0);
  const Traffic &Found = run({{SendA, SendB}, {RecvA, RecvB}});
  EXPECT_THAT(pairs(Found),
              ElementsAre(Pair(SendA, RecvA), Pair(SendB, RecvB)));
  EXPECT_TRUE(endsWell(Found));
}

TEST_F(MatchingTest, ATagSelectsALaterMessage) {
  Code One = send(1, number(1), "MPI_Bsend");
  Code Two = send(1, number(2), "MPI_Bsend");
  Code OfTwo = receive(0, 2);
  Code OfAny = receive(number(0), constant("MPI_ANY_TAG", Int));
  const Traffic &Found = run({{One, Two}, {OfTwo, OfAny}});
  EXPECT_THAT(pairs(Found), ElementsAre(Pair(Two, OfTwo), Pair(One, OfAny)));
  EXPECT_TRUE(endsWell(Found));
}

TEST_F(MatchingTest, AReceiveWithAnotherTagWaitsForEver) {
  Code Receive = receive(0, 2);
  const Traffic &Found = run({{send(1, 1)}, {Receive}});
  ASSERT_TRUE(Found.Stuck);
  EXPECT_EQ(twinIn(Unit, Found.Stuck->Chain.front().For->site()), Receive);
  EXPECT_FALSE(Found.Stuck->isCycle());
}

TEST_F(MatchingTest, AMessageThatNobodyReceivesIsLeftOver) {
  Code Extra = send(1);
  const Traffic &Found = run({{send(1), Extra}, {receive(0)}});
  ASSERT_THAT(Found.Unreceived, SizeIs(1));
  EXPECT_EQ(twinIn(Unit, Found.Unreceived[0]->site()), Extra);
}

TEST_F(MatchingTest, AnUnknownTagHidesWhatItMayMatch) {
  const Traffic &Found = run({{send(1, unknown())}, {receive(0, 2)}});
  ASSERT_THAT(Found.Operations, SizeIs(2));
  EXPECT_EQ(Found.Operations[0].HiddenBecause, "its tag is not known");
  EXPECT_EQ(Found.Operations[1].State, Progress::Hidden);
  EXPECT_TRUE(endsWell(Found));
}

TEST_F(MatchingTest, AWildcardTakesEachSenderInSomeOrderOfArrival) {
  Code RecvA = receiveAny();
  Code RecvB = receiveAny();
  Code FromOne = send(0);
  Code FromTwo = send(0);
  EXPECT_THAT(pairs(run({{RecvA, RecvB}, {FromOne}, {FromTwo}})),
              ElementsAre(Pair(FromOne, RecvA), Pair(FromTwo, RecvB)));
  ASSERT_TRUE(Order.advance());
  EXPECT_THAT(pairs(runAgain()),
              ElementsAre(Pair(FromTwo, RecvA), Pair(FromOne, RecvB)));
  EXPECT_FALSE(Order.advance());
}

TEST_F(MatchingTest, AValueTravelsWithItsMessage) {
  Code Count =
      mpi("MPI_Send", {data(), get(Data), constant("MPI_INT"),
                       constant("MPI_PROC_NULL", Int), number(0), world()});
  run({{set(Data, number(42)), send(1, number(0), "MPI_Ssend")},
       {receive(0), Count}});
  EXPECT_THAT(Seen.counts(), ElementsAre(42));
}

TEST_F(MatchingTest, CollectivesMatchInOrderWhereverTheyAreCalled) {
  const Traffic &Found =
      run({{barrier(), broadcast(1)}, {barrier(), broadcast(1)}});
  ASSERT_THAT(Found.Held, SizeIs(2));
  EXPECT_EQ(Found.Held[1]->Parts[0]->Called->Name, "MPI_Bcast");
  EXPECT_TRUE(endsWell(Found));
}

TEST_F(MatchingTest, DifferentCollectivesAreAMismatch) {
  const Traffic &Found =
      run({{barrier(), broadcast(0)}, {broadcast(0), barrier()}});
  ASSERT_TRUE(Found.Mismatch);
  EXPECT_NE(Found.Mismatch->first->Called, Found.Mismatch->second->Called);
  EXPECT_THAT(Found.Held, IsEmpty());
}

TEST_F(MatchingTest, DifferentRootsAreAMismatch) {
  const Traffic &Found = run({{broadcast(0)}, {broadcast(1)}});
  ASSERT_TRUE(Found.Mismatch);
  EXPECT_EQ(Found.Mismatch->first->Rank, 1);
}

TEST_F(MatchingTest, ACollectiveThatOneRankSkipsIsADeadlock) {
  const Traffic &Found = run({{barrier()}, {barrier()}, {}});
  ASSERT_TRUE(Found.Stuck);
  EXPECT_TRUE(Found.Stuck->IsSkippedCollective);
  EXPECT_EQ(Found.Stuck->Chain.back().Rank, 2);
}

TEST_F(MatchingTest, AnUnknownCallMayMakeTheCollective) {
  const Traffic &Found = run({{barrier()}, {call(external())}});
  EXPECT_TRUE(endsWell(Found));
  EXPECT_TRUE(Found.AbandonedBecause);
}

TEST_F(MatchingTest, ARingOfReceivesIsADeadlock) {
  const Traffic &Found = run(
      {{receive(2), send(1)}, {receive(0), send(2)}, {receive(1), send(0)}});
  ASSERT_TRUE(Found.Stuck);
  EXPECT_TRUE(Found.Stuck->isCycle());
  EXPECT_THAT(Found.Stuck->Chain, SizeIs(3));
  EXPECT_FALSE(Found.Stuck->NeedsNoBuffering);
}

TEST_F(MatchingTest, SendsHeadToHeadHangOnlyWithoutBuffering) {
  const Traffic &Found = run({{send(1), receive(1)}, {send(0), receive(0)}});
  ASSERT_TRUE(Found.Stuck);
  EXPECT_TRUE(Found.Stuck->NeedsNoBuffering);
  EXPECT_THAT(Found.Received, SizeIs(2));
}

TEST_F(MatchingTest, APartnerOutsideTheWorldVoidsIt) {
  EXPECT_TRUE(run({{send(2)}, {}}).CountIsInvalid);
}

} // namespace
} // namespace mpitidy::engine
