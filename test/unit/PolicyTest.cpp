#include "checks/support/verdicts/Policy.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>

namespace mpitidy::checks {
namespace {

using engine::Certainty;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Starts with an empty symbolic run and empty worlds of 2 and 3 processes.
class PolicyTest : public testing::Test {
protected:
  PolicyTest() {
    for (int Processes : {0, 2, 3})
      addWorld(Processes);
  }

  WorldEvidence &addWorld(int Processes) {
    return Scenario.Worlds.emplace_back(WorldEvidence{.Of = {Processes}});
  }
  WorldEvidence &world(int Processes) {
    return *llvm::find_if(Scenario.Worlds, [&](const WorldEvidence &Each) {
      return Each.Of.Processes == Processes;
    });
  }
  const ir::Node *node(const ir::Function &Owner) {
    ir::Node &Made = Nodes.emplace_back();
    auto At = static_cast<ir::Position>(Nodes.size());
    Made.Where = {At, At};
    Made.Owner = &Owner;
    return &Made;
  }
  static Candidate faultAt(engine::Place Where, std::string Message = "wrong") {
    Candidate Made{.Where = std::move(Where)};
    Made.Root = Made.Where.back()->Owner;
    Made.Found.Check = "check";
    Made.Found.Where = Made.Where.front()->Where;
    Made.Found.BlamedCall = Made.Where.front();
    Made.Found.Message = std::move(Message);
    return Made;
  }
  static Candidate faultInTextAt(const ir::Node *Site) {
    Candidate Made = faultAt({Site}, "text");
    Made.Found.RestsOn = Basis::Text;
    return Made;
  }

  CallEvidence &evidence(int Processes, const ir::Node *Site) {
    return world(Processes).Calls[{{Site}, {}}];
  }
  /// Gives the call a faulty state, whose message is the process count.
  Fault &fails(int Processes, const ir::Node *Site,
               Certainty Reached = Certainty::Sure) {
    Candidate Made = faultAt({Site}, std::to_string(Processes));
    Made.Processes = Processes;
    CallEvidence &Seen = evidence(Processes, Site);
    Seen.add(Made, Reached, 0);
    return Seen.Surest->Found;
  }
  void works(int Processes, const ir::Node *Site) {
    evidence(Processes, Site).SoundArguments = 1;
  }
  void communicates(int Processes, const ir::Node *Site) {
    world(Processes).Communicating.insert(Site->Where.Begin);
  }
  /// Gives the world a fault between ranks, whose message is the process count.
  Fault &clashes(int Processes, const ir::Node *Site,
                 Symptom Shows = Symptom::NoPartner) {
    communicates(Processes, Site);
    Candidate &Made = world(Processes).TrafficFaults.emplace_back(
        faultAt({Site}, std::to_string(Processes)));
    Made.On = {Aspect::Partners};
    Made.Processes = Processes;
    Made.Found.Shows = Shows;
    return Made.Found;
  }

  /// Judges the scenario and then `Standalone`, and returns the messages to
  /// report.
  std::vector<std::string>
  judge(const std::vector<Candidate> &Standalone = {}) {
    Reasons.clear();
    Policy Rules(Unit, [&](const Candidate &, const Drop &Why) {
      Reasons += titleOf(Why.Under).str() + ": " + Why.Reason.str() + "\n";
    });
    Rules.judge(Scenario);
    for (const Candidate &Each : Standalone)
      Rules.judge(Each);
    Reported = Rules.conclude();
    std::vector<std::string> Messages;
    Messages.reserve(Reported.size());
    for (const Candidate &Each : Reported)
      Messages.push_back(Each.Found.Message);
    return Messages;
  }
  /// The reasons for dropping faults; empty if any fault is reported.
  std::string silence(const std::vector<Candidate> &Standalone = {}) {
    return judge(Standalone).empty() ? Reasons : "";
  }
  bool isFixDisputed() {
    judge();
    return Reported.at(0).FixIsDisputed;
  }

  ir::Function Main;
  ir::Function Helper;
  std::deque<ir::Node> Nodes;
  const ir::Node *Call = node(Main);
  const ir::Node *Other = node(Main);
  const ir::Node *InHelper = node(Helper);
  ScenarioEvidence Scenario;
  UnitEvidence Unit;
  std::vector<Candidate> Reported;
  std::string Reasons;
};

TEST_F(PolicyTest, DismissesWorldsStateAfterGoingWrongOutsideMpi) {
  EXPECT_TRUE(dismissState({.WentWrong = true}, {.Processes = 2}));
  EXPECT_FALSE(dismissState({.WentWrong = true}, {.Processes = 0}));
  EXPECT_FALSE(dismissState({}, {.Processes = 2}));
}

TEST_F(PolicyTest, TestablePropertyNeedsASurePath) {
  Fault Found;
  EXPECT_FALSE(dismissFault(Found, {.Reached = Certainty::UnderUnknownBranch}));
  Found.RestsOn = Basis::TestableProperty;
  EXPECT_TRUE(dismissFault(Found, {.Reached = Certainty::UnderUnknownBranch}));
  EXPECT_TRUE(dismissFault(Found, {.Reached = Certainty::CallerDependent}));
  EXPECT_FALSE(dismissFault(Found, {.Reached = Certainty::Sure}));
}

TEST_F(PolicyTest, DismissesDoubtfulMisuses) {
  EXPECT_FALSE(dismissMisuse(engine::Doubt::None));
  EXPECT_TRUE(dismissMisuse(engine::Doubt::UnknownCondition));
  EXPECT_TRUE(dismissMisuse(engine::Doubt::MayBeErrorPath));
  EXPECT_TRUE(dismissMisuse(engine::Doubt::MayBeMeantToFail));
}

TEST_F(PolicyTest, FaultOfAnEarlierCallIsSureOnAnyPath) {
  Fault Found;
  const engine::CallContext State{.Reached = Certainty::CallerDependent};
  EXPECT_EQ(certaintyOf(Found, State), Certainty::CallerDependent);
  Found.RestsOn = Basis::EarlierCall;
  EXPECT_EQ(certaintyOf(Found, State), Certainty::Sure);
}

TEST_F(PolicyTest, SureFaultNeedsNoOtherState) {
  fails(0, Call);
  works(0, Call);
  EXPECT_THAT(judge(), ElementsAre("0"));
}

TEST_F(PolicyTest, GuessedFaultMustBeInEveryState) {
  fails(0, Call, Certainty::UnderUnknownBranch);
  EXPECT_THAT(judge(), ElementsAre("0"));
  works(0, Call);
  EXPECT_THAT(silence(), HasSubstr("definite only"));
}

TEST_F(PolicyTest, StateThatIgnoresTheArgumentIsNoExcuse) {
  fails(0, Call, Certainty::UnderUnknownBranch).BlamedArgument = 1;
  works(0, Call);
  EXPECT_THAT(judge(), ElementsAre("0"));
}

TEST_F(PolicyTest, GuessedFaultNeedsTheWholeRun) {
  fails(2, Call, Certainty::UnderUnknownBranch);
  EXPECT_THAT(judge(), ElementsAre("2"));
  world(2).Of.IsPartial = true;
  EXPECT_THAT(silence(), HasSubstr("definite only"));
}

TEST_F(PolicyTest, CallerDependentFaultNeedsASureState) {
  fails(0, Call, Certainty::CallerDependent);
  EXPECT_THAT(silence(), HasSubstr("a callee makes the call under an unknown"));
  evidence(0, Call).Surest->NeedsInput = true;
  EXPECT_THAT(silence(), HasSubstr("may rule out the chosen input"));
  fails(0, Call);
  EXPECT_THAT(judge(), ElementsAre("0"));
}

TEST_F(PolicyTest, CalleesGuardMayChooseAnotherCall) {
  const ir::Type Pointer{.Kind = ir::TypeKind::Pointer};
  const ir::Variable Data{.Name = "data"};
  ir::Node Buffer;
  Buffer.Kind = ir::NodeKind::Address;
  Buffer.Ty = &Pointer;
  Buffer.Var = &Data;
  const ir::Function Callee;
  auto Send = [&] {
    engine::Place Where{node(Callee), Call};
    Nodes.back().Operands = {&Buffer};
    return Where;
  };
  const engine::Place Wrong = Send();
  world(0).Calls[{Wrong, {}}].add(faultAt(Wrong), Certainty::UnderCalleeBranch,
                                  0);
  EXPECT_THAT(judge(), ElementsAre("wrong"));
  world(0).Calls[{Send(), {}}].SoundArguments = 1;
  EXPECT_THAT(silence(), HasSubstr("may choose another call"));
}

TEST_F(PolicyTest, WorldsOverruleTheSymbolicRun) {
  fails(0, Call);
  works(2, Call);
  EXPECT_THAT(silence(), HasSubstr("no rank has the fault"));
  fails(3, Call, Certainty::CallerDependent);
  EXPECT_THAT(judge(), ElementsAre("0"));
}

TEST_F(PolicyTest, UnfinishedWorldOverrulesNothing) {
  fails(0, Call);
  works(2, Call);
  world(2).Of.IsPartial = true;
  EXPECT_THAT(judge(), ElementsAre("0"));
}

TEST_F(PolicyTest, FaultMustBeAtEveryCount) {
  fails(2, Call);
  works(3, Call);
  EXPECT_THAT(silence(), HasSubstr("another process count"));
  fails(3, Call);
  EXPECT_THAT(judge(), ElementsAre("2"));
}

TEST_F(PolicyTest, RejectedCountIsNoEvidence) {
  fails(2, Call);
  works(3, Call);
  world(3).Of.Rejected = true;
  EXPECT_THAT(judge(), ElementsAre("2"));
  world(2).Of.Rejected = true;
  EXPECT_THAT(silence(), HasSubstr("rejects this process count"));
}

TEST_F(PolicyTest, GoingWrongDiscardsACountUnlessAllDo) {
  fails(2, Call);
  world(2).Of.WentWrong = true;
  EXPECT_THAT(silence(), HasSubstr("outside MPI"));
  world(3).Of.WentWrong = true;
  EXPECT_THAT(judge(), ElementsAre("2"));
}

TEST_F(PolicyTest, TableOfLiteralsDiscardsSmallerCounts) {
  works(2, Call);
  fails(3, Call);
  EXPECT_THAT(judge(), IsEmpty());
  evidence(3, Call).Tabulated = 3;
  EXPECT_THAT(judge(), ElementsAre("3"));
}

TEST_F(PolicyTest, GivenCountStandsAlone) {
  fails(2, Call);
  works(3, Call);
  clashes(2, Other);
  communicates(3, Other);
  EXPECT_THAT(judge(), IsEmpty());
  world(2).Of.IsGiven = true;
  EXPECT_THAT(judge(), ElementsAre("2", "2"));
}

TEST_F(PolicyTest, ExtraWorldProvesNothing) {
  fails(3, Call);
  clashes(3, Other);
  EXPECT_THAT(judge(), ElementsAre("3", "3"));
  world(3).Of.IsForComparison = true;
  EXPECT_THAT(silence(), HasSubstr("only to compare"));
}

TEST_F(PolicyTest, ShrinkingFaultMayEndAtALargerCount) {
  fails(2, Call).Excess = 8;
  fails(3, Call).Excess = 4;
  EXPECT_THAT(silence(), HasSubstr("shrinks"));
  addWorld(4).Of.Rejected = true;
  EXPECT_THAT(judge(), ElementsAre("2"));
}

TEST_F(PolicyTest, HugeWorldExcusesOnlyALackOfRanks) {
  addWorld(128);
  works(128, Call);
  Fault &Found = fails(2, Call);
  EXPECT_THAT(judge(), ElementsAre("2"));
  Found.Size = SizeRelation::NeedsMoreRanks;
  EXPECT_THAT(silence(), HasSubstr("another process count"));
}

TEST_F(PolicyTest, CodeComputedFromSizeMustSuitAnyCount) {
  works(2, Call);
  fails(3, Call).computedFromSize(true);
  EXPECT_THAT(judge(), IsEmpty());
  Scenario.HasNoCallers = true;
  EXPECT_THAT(judge(), ElementsAre("3"));
  world(3).Of.MayHaveRejected = true;
  EXPECT_THAT(judge(), IsEmpty());
}

TEST_F(PolicyTest, OtherCallMayShowThatACountIsNotMeant) {
  Scenario.HasNoCallers = true;
  works(2, Call);
  fails(3, Call).computedFromSize(true);
  works(2, Other);
  fails(3, Other);
  EXPECT_THAT(judge(), IsEmpty());
  fails(2, Other);
  EXPECT_THAT(judge(), ElementsAre("2", "3"));
}

TEST_F(PolicyTest, SoundStateDisputesAFix) {
  Fault &Found = fails(0, Call);
  EXPECT_FALSE(isFixDisputed());
  works(0, Call);
  EXPECT_TRUE(isFixDisputed());
  Found.Repair.Suits = FixScope::AnyState;
  EXPECT_FALSE(isFixDisputed());
}

TEST_F(PolicyTest, WorldsMayRejectTheInput) {
  fails(0, Call);
  evidence(0, Call).Surest->NeedsInput = true;
  EXPECT_THAT(silence(), HasSubstr("no rank comes to the call"));
  world(3).Of.IsPartial = true;
  EXPECT_THAT(judge(), ElementsAre("0"));
}

TEST_F(PolicyTest, OtherInputDisputesAFix) {
  world(3).Of.IsPartial = true;
  Fault &Found = fails(0, Call);
  evidence(0, Call).Surest->NeedsInput = true;
  EXPECT_TRUE(isFixDisputed());
  Found.Repair.Suits = FixScope::AnyInput;
  EXPECT_FALSE(isFixDisputed());
}

TEST_F(PolicyTest, OtherCountsEditDisputesAFix) {
  fails(2, Call);
  Fault &Later = fails(3, Call);
  EXPECT_FALSE(isFixDisputed());
  Later.Fix = {{Call->Where, "3"}};
  EXPECT_TRUE(isFixDisputed());
}

TEST_F(PolicyTest, TrafficFaultMustBeAtEveryCount) {
  clashes(2, Call);
  EXPECT_TRUE(acceptsTrafficFault(Scenario));
  communicates(3, Call);
  EXPECT_FALSE(acceptsTrafficFault(Scenario));
  EXPECT_THAT(silence(), HasSubstr("another process count"));
  clashes(3, Call);
  EXPECT_THAT(judge(), ElementsAre("2"));
}

TEST_F(PolicyTest, TrafficOfVoidWorldIsNoEvidence) {
  clashes(2, Call);
  communicates(3, Call);
  world(3).CountIsInvalid = true;
  EXPECT_THAT(judge(), ElementsAre("2"));
  world(2).CountIsInvalid = true;
  EXPECT_THAT(silence(), HasSubstr("rejects this process count"));
}

TEST_F(PolicyTest, TrafficFaultNeedsAllMessagesInView) {
  Fault &Found = clashes(2, Call);
  EXPECT_THAT(judge(), ElementsAre("2"));
  Found.RestsOn = Basis::IncompleteTraffic;
  EXPECT_THAT(silence(), HasSubstr("out of view"));
}

TEST_F(PolicyTest, RaceNeedsOneCountAndExplainsLargerOnes) {
  communicates(2, Call);
  Fault &Found = clashes(3, Call, Symptom::Misuse);
  EXPECT_THAT(silence(), HasSubstr("another process count"));
  Found.RestsOn = Basis::ArrivalOrder;
  EXPECT_THAT(judge(), ElementsAre("3"));
  addWorld(4).Of.IsGiven = true;
  clashes(4, Other, Symptom::Misuse);
  EXPECT_THAT(judge(), ElementsAre("3"));
}

TEST_F(PolicyTest, UnstartedRequestExplainsOnlyAMissingPartner) {
  world(2).HasUnstartedRequest = true;
  Fault &Found = clashes(2, Call);
  EXPECT_THAT(silence(), HasSubstr("never started"));
  Found.Shows = Symptom::Misuse;
  EXPECT_THAT(judge(), ElementsAre("2"));
}

TEST_F(PolicyTest, TrafficComputedFromSizeMustSuitAnyCount) {
  communicates(2, Call);
  clashes(3, Call).computedFromSize(true);
  EXPECT_THAT(judge(), IsEmpty());
  Scenario.HasNoCallers = true;
  EXPECT_THAT(judge(), ElementsAre("3"));
}

TEST_F(PolicyTest, CountsThatFailDifferentlyGiveOneWarningOnData) {
  clashes(2, Call);
  clashes(3, Other, Symptom::Misuse);
  EXPECT_THAT(judge(), ElementsAre("3", "2"));
  communicates(2, Other);
  communicates(3, Call);
  EXPECT_THAT(judge(), ElementsAre("3"));
}

TEST_F(PolicyTest, ScenarioHasOneMissingPartner) {
  clashes(2, Call);
  clashes(3, Other);
  EXPECT_THAT(judge(), ElementsAre("2"));
  EXPECT_THAT(Reasons, HasSubstr("at least as well supported"));
}

TEST_F(PolicyTest, RankTestNeedsOtherRanks) {
  Candidate Divergent = faultAt({Other}, "divergent");
  Unit.RunsAlone = true;
  EXPECT_THAT(judge({Divergent}), ElementsAre("divergent"));
  Divergent.Found.RestsOn = Basis::RankTest;
  EXPECT_THAT(silence({Divergent}), HasSubstr("count that was given is 1"));
}

TEST_F(PolicyTest, RankTestYieldsToAWorld) {
  Candidate Divergent = faultAt({Other}, "divergent");
  Divergent.Found.RestsOn = Basis::RankTest;
  EXPECT_THAT(judge({Divergent}), ElementsAre("divergent"));
  clashes(2, Call);
  EXPECT_THAT(judge({Divergent}), ElementsAre("2"));
}

TEST_F(PolicyTest, TextYieldsToARunOfItsFunction) {
  Candidate Run = faultAt({Call}, "run");
  EXPECT_THAT(judge({Run, faultInTextAt(Other)}), ElementsAre("run"));
  EXPECT_THAT(judge({Run, faultInTextAt(InHelper)}),
              ElementsAre("run", "text"));
  Run.On = {Aspect::Independent};
  EXPECT_THAT(judge({Run, faultInTextAt(Other)}), ElementsAre("run", "text"));
}

TEST_F(PolicyTest, ProgramMayAssumeTwoProcesses) {
  Candidate Text = faultInTextAt(Call);
  Text.Found.Size = SizeRelation::WrongBeyondTwo;
  Unit.LargestWorld[Call] = 2;
  EXPECT_THAT(silence({Text}), HasSubstr("two processes only"));
  Unit.LargestWorld[Call] = 3;
  EXPECT_THAT(judge({Text}), ElementsAre("text"));
}

TEST_F(PolicyTest, WholeProgramOverrulesAHelpersRun) {
  Candidate Skipped = faultAt({InHelper});
  Skipped.AssumesAllRanks = true;
  EXPECT_THAT(judge({Skipped}), ElementsAre("wrong"));
  Unit.MatchedInProgram.insert({InHelper->Where.Begin});
  EXPECT_THAT(silence({Skipped}), HasSubstr("whole program"));
}

TEST_F(PolicyTest, AccountThatAssumesLeastIsReported) {
  Candidate Called = faultAt({InHelper, Call}, "called");
  Candidate Chosen = faultAt({InHelper}, "chosen");
  Chosen.NeedsInput = true;
  EXPECT_THAT(judge({Called, Chosen}), ElementsAre("chosen"));
  EXPECT_THAT(judge({Called, Chosen, faultAt({InHelper}, "plain")}),
              ElementsAre("plain"));
  Called.On = {Aspect::Readiness};
  EXPECT_THAT(judge({Called, Chosen}), ElementsAre("chosen", "called"));
}

TEST_F(PolicyTest, OneCauseGivesOneWarning) {
  Candidate First = faultAt({Call}, "first");
  Candidate Second = faultAt({Other}, "second");
  First.Found.Cause = InHelper;
  EXPECT_THAT(judge({First, Second}), ElementsAre("first", "second"));
  Second.Found.Cause = InHelper;
  EXPECT_THAT(judge({First, Second}), ElementsAre("first"));
}

TEST_F(PolicyTest, BadDatatypeGivesOneWarning) {
  Candidate First = faultAt({Call}, "first");
  Candidate Second = faultAt({Other}, "second");
  First.Found.Where = Second.Found.Where = InHelper->Where;
  EXPECT_THAT(judge({First, Second}), ElementsAre("first"));
  Second.Found.Check = "another check";
  EXPECT_THAT(judge({First, Second}), ElementsAre("first", "second"));
}

TEST_F(PolicyTest, ImportedFaultIsOursOnlyIfItNeedsOurCaller) {
  Helper.IsImported = true;
  Candidate Called = faultAt({InHelper, Call});
  EXPECT_THAT(judge({Called}), ElementsAre("wrong"));
  Candidate Own = faultAt({InHelper});
  Own.Root = &Helper;
  EXPECT_THAT(silence({Called, Own}), HasSubstr("reported with that file"));
}

TEST_F(PolicyTest, EqualWarningOfAnotherCallerBecomesANote) {
  Candidate First = faultAt({InHelper, Call});
  EXPECT_THAT(judge({First, faultAt({InHelper, Other}, "differs")}),
              ElementsAre("wrong", "differs"));
  ASSERT_THAT(judge({First, faultAt({InHelper, Other})}), ElementsAre("wrong"));
  EXPECT_EQ(Reported[0].Found.Notes.at(0).Where, Other->Where);
}

TEST_F(PolicyTest, InstantiationsShareAWarningInTheText) {
  Candidate First = faultInTextAt(Call);
  Candidate Second = faultInTextAt(Other);
  First.Where = Second.Where = {};
  EXPECT_THAT(judge({First, First}), ElementsAre("text"));
  EXPECT_THAT(judge({First, Second}), ElementsAre("text", "text"));
}

} // namespace
} // namespace mpitidy::checks
