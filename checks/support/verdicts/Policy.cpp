// There are three lists of rules: `CallRules`, `TrafficRules` and
// `StandaloneRules`. The first rule of a list that has an opinion decides, and
// `Policy::conclude` then removes duplicates. To add a rule, write a function
// like its neighbours, put it in its list, and test both sides of it in
// test/unit/PolicyTest.cpp. The `dismiss` functions apply earlier, while a run
// is under way, because the rest of the run depends on their answers.

#include "checks/support/verdicts/Policy.h"

#include "lib/analysis/AccessPath.h"
#include "lib/engine/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <variant>

namespace mpitidy::checks {

using engine::Certainty;
using engine::limits::LargestExactWorld;
using enum Principle;

namespace {

/// How well the worlds support a fault between ranks, from best to worst.
enum class Support : std::uint8_t { Full, WrittenForAnyCount, Divided };

struct Undecided {};
struct Report {
  /// For a fault at a call: the world whose wording the user gets.
  const WorldEvidence *Witness = nullptr;
  Support Strength = Support::Full;
};
using Ruling = std::variant<Undecided, Report, Drop>;

using Worlds = std::vector<const WorldEvidence *>;

/// One subject at which some state has a fault.
struct CallCase {
  CallCase(const ScenarioEvidence &Scenario, const Subject &At);

  [[nodiscard]] const WorldEvidence &symbolic() const {
    return Scenario.Worlds.front();
  }
  [[nodiscard]] const Fault &faultIn(const WorldEvidence *World) const {
    return World->find(At)->Surest->Found;
  }

  const ScenarioEvidence &Scenario;
  const Subject &At;
  /// The worlds of the process counts that the program may be meant for.
  Worlds Plausible;
  /// The plausible worlds that prove a fault.
  Worlds Failing;
};

/// One fault between the ranks of one world.
struct TrafficCase {
  const ScenarioEvidence &Scenario;
  const WorldEvidence &World;
  const Fault &Found;
};

/// One fault that belongs to no scenario.
struct StandaloneCase {
  const Candidate &Judged;
  llvm::ArrayRef<Candidate> Accepted;
  llvm::ArrayRef<Candidate> WithoutCall;
  const UnitEvidence &Unit;
};

} // namespace

llvm::StringRef titleOf(Principle Applied) {
  switch (Applied) {
  case DefiniteOnly:
    return "definite only";
  case ProcessCounts:
    return "a program may assume a process count";
  case WorldsOverrule:
    return "worlds overrule symbols";
  case ClosedWorld:
    return "absence needs all the code";
  case OneWarning:
    return "one fault, one warning";
  }
  llvm_unreachable("every principle has a title");
}

/// A fault is reported unless a rule says otherwise.
template <typename Case, std::size_t Count>
static Ruling decide(const std::array<Ruling (*)(const Case &), Count> &Rules,
                     const Case &Judged) {
  for (auto *Rule : Rules)
    if (Ruling Made = Rule(Judged); !std::holds_alternative<Undecided>(Made))
      return Made;
  return Report{};
}

static std::optional<Drop> reasonIn(const Ruling &Made) {
  const auto *Reason = std::get_if<Drop>(&Made);
  return Reason ? std::optional(*Reason) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// What counts as evidence
//===----------------------------------------------------------------------===//

constexpr Drop CountDiscarded{
    ProcessCounts, "the program rejects this process count, goes wrong at it "
                   "outside MPI, or has tables for a larger one"};
constexpr Drop CountOnlyCompared{
    ProcessCounts, "this process count was run only to compare with others"};
constexpr Drop OtherCountWorks{
    ProcessCounts,
    "another process count is free of it, or ran out of steps before the end"};

std::optional<Drop> dismissState(const engine::CallContext &State,
                                 const engine::RunPlan &Run) {
  if (State.WentWrong && Run.Processes != 0)
    return Drop{ProcessCounts, "at this process count the program has already "
                               "gone wrong outside MPI"};
  return std::nullopt;
}

std::optional<Drop> dismissFault(const Fault &Found,
                                 const engine::CallContext &State) {
  if (Found.RestsOn == Basis::TestableProperty &&
      State.Reached != Certainty::Sure)
    return Drop{DefiniteOnly,
                "an unknown condition on the way may test the handle",
                /*BlamesCondition=*/true};
  return std::nullopt;
}

std::optional<Drop> dismissMisuse(engine::Doubt Doubted) {
  switch (Doubted) {
  case engine::Doubt::None:
    return std::nullopt;
  case engine::Doubt::UnknownCondition:
    return Drop{DefiniteOnly,
                "an unknown condition decides whether the program comes here",
                /*BlamesCondition=*/true};
  case engine::Doubt::MayBeErrorPath:
    return Drop{DefiniteOnly,
                "another path releases it, and this one may handle an error"};
  case engine::Doubt::MayBeMeantToFail:
    return Drop{DefiniteOnly, "its handle is never used and MPI may return "
                              "errors, so the call may be meant to fail"};
  }
  llvm_unreachable("every doubt has a rule");
}

Certainty certaintyOf(const Fault &Found, const engine::CallContext &State) {
  return Found.RestsOn == Basis::EarlierCall ? Certainty::Sure : State.Reached;
}

std::optional<Drop> dismissTraffic(const WorldEvidence &World) {
  const engine::World &Of = World.Of;
  if (Of.Processes == 0 || Of.IsSampled)
    return Drop{ClosedWorld, "not all ranks were run"};
  if (Of.Rejected || World.CountIsInvalid || (Of.WentWrong && !Of.IsGiven))
    return CountDiscarded;
  return std::nullopt;
}

/// Whether both calls are given pointers from one variable.
static bool sharePointer(const ir::Node &One, const ir::Node &Other) {
  auto Match = [](const ir::Node *Left, const ir::Node *Right) {
    if (!Left->Ty->is(ir::TypeKind::Pointer) ||
        !Right->Ty->is(ir::TypeKind::Pointer))
      return false;
    const analysis::AccessPath A(*Left);
    const analysis::AccessPath B(*Right);
    return A.variable() && A.variable() == B.variable() && A.name() == B.name();
  };
  // The first operand of an MPI call that moves data is a buffer.
  llvm::ArrayRef<const ir::Node *> Given = One.Operands;
  return llvm::any_of(
      One.is(ir::NodeKind::MpiCall) && Other.is(ir::NodeKind::MpiCall) &&
              One.Name != Other.Name
          ? Given.take_front()
          : Given,
      [&](const ir::Node *Left) {
        return llvm::any_of(Other.Operands, [&](const ir::Node *Right) {
          return Match(Left, Right);
        });
      });
}

/// Whether a callee has another call that uses the same data rightly, so that
/// its guards may choose between the two by what the data is.
static bool hasSoundAlternative(const WorldEvidence &World, const Subject &At) {
  const engine::Place &Own = At.first;
  return llvm::any_of(World.Calls, [&](const auto &Each) {
    const engine::Place &Other = Each.first.first;
    if (Each.first.second != At.second || Each.second.Surest)
      return false;
    auto [Mine, Theirs] =
        llvm::mismatch(llvm::reverse(Own), llvm::reverse(Other));
    if (Mine == Own.rbegin() || Mine == Own.rend() || Theirs == Other.rend())
      return false;
    // The choice may be between two helpers, each of which makes the call.
    const std::ptrdiff_t Depth = Own.rend() - Mine;
    return (Depth == 1 ||
            (Depth == 2 && Own.front()->Name == Other.front()->Name)) &&
           sharePointer(**Mine, **Theirs);
  });
}

/// Under a condition that may depend on anything, only a call that is wrong in
/// all its states is known to be wrong.
const CallEvidence *findProof(const WorldEvidence &World, const Subject &At) {
  const CallEvidence *Seen = World.find(At);
  if (!Seen || !Seen->Surest || World.Of.IsForComparison)
    return nullptr;
  if (Seen->Reached == Certainty::Sure)
    return Seen;
  if (Seen->Reached == Certainty::CallerDependent || World.Of.IsPartial ||
      Seen->hasStateWithout(Seen->Surest->Found))
    return nullptr;
  return Seen->Reached == Certainty::UnderCalleeBranch &&
                 hasSoundAlternative(World, At)
             ? nullptr
             : Seen;
}

/// Whether the program may be right at this count, as far as `Found` goes.
static bool mayBeFreeOf(const WorldEvidence &World, const Subject &At,
                        const Fault &Found) {
  if (findProof(World, At) || (World.Of.Processes > LargestExactWorld &&
                               Found.Size != SizeRelation::NeedsMoreRanks))
    return false;
  const CallEvidence *Seen = World.find(At);
  return World.Of.IsPartial ||
         (Seen && (Seen->Surest || Seen->hasStateWithout(Found)));
}

static Worlds plausibleWorlds(const ScenarioEvidence &Scenario,
                              const Subject &At) {
  Worlds Left;
  for (const WorldEvidence &Each : llvm::drop_begin(Scenario.Worlds))
    if (!Each.Of.Rejected && !Each.Of.IsForComparison)
      Left.push_back(&Each);
  // Going wrong outside MPI rules out no count if it happens at all of them.
  auto WentWrong = [](const WorldEvidence *Each) {
    return Each->Of.WentWrong && !Each->Of.IsGiven;
  };
  if (!llvm::all_of(Left, WentWrong))
    llvm::erase_if(Left, WentWrong);
  // A table with an entry for each of N ranks is not meant for fewer.
  auto Tabulated = llvm::find_if(Left, [&](const WorldEvidence *Each) {
    const CallEvidence *Seen = Each->find(At);
    return Seen && Seen->Tabulated == Each->Of.Processes && !Each->Of.IsGiven;
  });
  if (Tabulated != Left.end())
    Left.erase(Left.begin(), Tabulated);
  return Left;
}

CallCase::CallCase(const ScenarioEvidence &Scenario, const Subject &At)
    : Scenario(Scenario), At(At), Plausible(plausibleWorlds(Scenario, At)) {
  llvm::copy_if(
      Plausible, std::back_inserter(Failing),
      [&](const WorldEvidence *Each) { return findProof(*Each, At); });
}

//===----------------------------------------------------------------------===//
// Rules for a fault at a call or of a resource
//===----------------------------------------------------------------------===//

static Ruling needsProof(const CallCase &Case) {
  const CallEvidence *Best = nullptr;
  for (const WorldEvidence &Each : Case.Scenario.Worlds) {
    if (findProof(Each, Case.At))
      return {};
    const CallEvidence *Seen = Each.find(Case.At);
    if (Seen && Seen->Surest && !Each.Of.IsForComparison &&
        (!Best || Seen->Reached < Best->Reached))
      Best = Seen;
  }
  if (!Best)
    return CountOnlyCompared;
  llvm::StringRef Reason = "the call may not be made in this state, and not "
                           "all of its states are known to have the fault";
  if (Best->Reached == Certainty::UnderCalleeBranch &&
      !Best->hasStateWithout(Best->Surest->Found))
    Reason = "a callee makes the call under an unknown condition, which may "
             "choose another call that suits the same data";
  if (Best->Reached == Certainty::CallerDependent)
    Reason = Best->Surest->NeedsInput
                 ? "an unknown condition or code out of view may rule out the "
                   "chosen input"
                 : "a callee makes the call under an unknown condition, which "
                   "may rule out what its caller passes";
  return Drop{DefiniteOnly, Reason, /*BlamesCondition=*/true};
}

/// A symbolic run takes a count or a partner that differs by rank for one that
/// may be anything. The worlds know which values go together.
static Ruling symbolicProofStandsUnlessRefuted(const CallCase &Case) {
  const CallEvidence *Proof = findProof(Case.symbolic(), Case.At);
  if (!Proof)
    return {};
  bool IsReached = false;
  for (const WorldEvidence *Each : Case.Plausible) {
    const CallEvidence *Seen = Each->find(Case.At);
    if (Seen && Seen->Surest)
      return Report{&Case.symbolic()};
    IsReached |= Seen && !Each->Of.IsPartial;
  }
  if (IsReached)
    return Drop{WorldsOverrule,
                "the worlds reach this call, and no rank has the fault"};
  // Ranks that agree to reject an input stop where a symbolic run goes on.
  const auto Others = llvm::drop_begin(Case.Scenario.Worlds);
  if (Proof->Surest->NeedsInput && !Others.empty() &&
      llvm::none_of(Others, [&](const WorldEvidence &Each) {
        return Each.Of.IsPartial || Each.find(Case.At);
      }))
    return Drop{WorldsOverrule, "with this input, no rank comes to the call"};
  return Report{&Case.symbolic()};
}

static Ruling needsPlausibleCount(const CallCase &Case) {
  return Case.Failing.empty() ? CountDiscarded : Ruling();
}

/// Whether the fault shrinks as the process count grows, and the program allows
/// larger counts.
static bool moreProcessesMayCure(const CallCase &Case) {
  const Fault &First = Case.faultIn(Case.Failing.front());
  const Fault &Last = Case.faultIn(Case.Failing.back());
  auto Largest = llvm::find_if(
      llvm::reverse(Case.Scenario.Worlds),
      [](const WorldEvidence &Each) { return !Each.Of.IsForComparison; });
  return First.Check == Last.Check && Last.Excess &&
         Last.Excess < First.Excess && !Largest->Of.Rejected;
}

/// A count that the user gave needs no support from the others.
static bool failsAtEveryCount(const CallCase &Case) {
  if (Case.Failing.empty())
    return false;
  const WorldEvidence *First = Case.Failing.front();
  return First->Of.IsGiven ||
         (!moreProcessesMayCure(Case) &&
          llvm::none_of(Case.Plausible, [&](const WorldEvidence *Each) {
            return mayBeFreeOf(*Each, Case.At, Case.faultIn(First));
          }));
}

static Ruling noCountIsFreeOfFaults(const CallCase &Case) {
  return failsAtEveryCount(Case) ? Report{Case.Failing.front()} : Ruling();
}

/// Code that computes both sides from the size is written for any count, unless
/// something else in the world suggests that this count is not meant.
static Ruling sizeComputedCodeMustSuitAnyCount(const CallCase &Case) {
  if (!Case.Scenario.HasNoCallers)
    return {};
  for (const WorldEvidence *Each : Case.Failing) {
    auto AssumesCount = [&](const Subject &Other) {
      const CallEvidence *Proof = findProof(*Each, Other);
      return Proof &&
             Proof->Surest->Found.Size != SizeRelation::ComputedFromSize &&
             !failsAtEveryCount({Case.Scenario, Other});
    };
    if (Case.faultIn(Each).Size == SizeRelation::ComputedFromSize &&
        !Each->Of.MayHaveRejected && !Each->Of.WentWrong &&
        llvm::none_of(llvm::make_first_range(Each->Calls), AssumesCount))
      return Report{Each, Support::WrittenForAnyCount};
  }
  return {};
}

static Ruling programMayAssumeAnotherCount(const CallCase &Case) {
  return moreProcessesMayCure(Case)
             ? Drop{ProcessCounts, "it shrinks as the process count grows, so "
                                   "a larger count may be free of it"}
             : OtherCountWorks;
}

constexpr std::array CallRules{
    needsProof,
    symbolicProofStandsUnlessRefuted,
    needsPlausibleCount,
    noCountIsFreeOfFaults,
    sizeComputedCodeMustSuitAnyCount,
    programMayAssumeAnotherCount,
};

/// Whether another state, input or process count may need the code as it is.
static bool isFixDisputed(const CallCase &Case, const CallEvidence &Proof) {
  const Candidate &Chosen = *Proof.Surest;
  const Fault &Found = Chosen.Found;
  bool SuitsOthers = Found.Repair.Suits != FixScope::FaultyStates;
  if (Proof.FixesDiffer || (Chosen.NeedsInput && !SuitsOthers) ||
      (Proof.hasStateWithout(Found) &&
       Found.Repair.Suits != FixScope::AnyState))
    return true;
  if (Chosen.Processes == 0 || Proof.Tabulated == Chosen.Processes)
    return false;
  return llvm::any_of(Case.Plausible, [&](const WorldEvidence *Each) {
    const CallEvidence *Other = findProof(*Each, Case.At);
    return Other ? Other->Surest->Found.Fix != Found.Fix &&
                       Each->Of.Processes <= LargestExactWorld
                 : !SuitsOthers && mayBeFreeOf(*Each, Case.At, Found);
  });
}

void Policy::judgeCalls(const ScenarioEvidence &Scenario) {
  // Proven faults go in the order of their first proofs, because of two
  // duplicates the earlier is reported.
  llvm::SetVector<Subject, std::vector<Subject>, std::set<Subject>> Faulty;
  for (bool NeedsProof : {true, false})
    for (const WorldEvidence &Each : Scenario.Worlds)
      for (const auto &[At, Seen] : Each.Calls)
        if (Seen.Surest && (!NeedsProof || findProof(Each, At)))
          Faulty.insert(At);

  for (const Subject &At : Faulty) {
    CallCase Case(Scenario, At);
    Ruling Made = decide(CallRules, Case);
    if (const auto *Passed = std::get_if<Report>(&Made)) {
      assert(Passed->Witness && "a rule for calls names the world to quote");
      const CallEvidence &Proof = *Passed->Witness->find(At);
      Accepted.emplace_back(*Proof.Surest).FixIsDisputed =
          isFixDisputed(Case, Proof);
      Accepted.back().AssumesAnyCount =
          Passed->Strength == Support::WrittenForAnyCount;
      continue;
    }
    for (const WorldEvidence &Each : Scenario.Worlds)
      if (const CallEvidence *Seen = Each.find(At); Seen && Seen->Surest)
        OnDrop(*Seen->Surest, std::get<Drop>(Made));
  }
}

//===----------------------------------------------------------------------===//
// Rules for a fault between the ranks of a world
//===----------------------------------------------------------------------===//

static Ruling needsPlausibleWorld(const TrafficCase &Case) {
  if (std::optional<Drop> Reason = dismissTraffic(Case.World))
    return *Reason;
  return Case.World.Of.IsForComparison ? CountOnlyCompared : Ruling();
}

static Ruling needsAllMessagesInView(const TrafficCase &Case) {
  if (Case.Found.RestsOn != Basis::IncompleteTraffic)
    return {};
  return Drop{ClosedWorld, "code out of view may supply the right message"};
}

static Ruling needsAllProgramsInView(const TrafficCase &Case) {
  if (!Case.World.HasPartnerProgram ||
      mpi::findProcedure(Case.Found.BlamedCall->Name)->Kind !=
          mpi::Family::PointToPoint)
    return {};
  return Drop{ClosedWorld, "another program may be launched with this one, and "
                           "answer its messages"};
}

static Ruling unstartedRequestIsTheCause(const TrafficCase &Case) {
  if (Case.Found.Shows != Symptom::NoPartner || !Case.World.HasUnstartedRequest)
    return {};
  return Drop{OneWarning, "it follows from a request that is never started"};
}

/// The program works at this count in another order, so it is meant for it.
static Ruling raceNeedsOneCountOnly(const TrafficCase &Case) {
  if (Case.Found.RestsOn == Basis::ArrivalOrder)
    return Report{.Strength = Support::Full};
  return {};
}

/// In a larger world, the search may give up before it finds a sound order.
static Ruling raceIsTheCause(const TrafficCase &Case) {
  for (const WorldEvidence &Each : Case.Scenario.Worlds)
    if (Each.Of.Processes < Case.World.Of.Processes && !dismissTraffic(Each) &&
        llvm::any_of(
            Each.TrafficFaults,
            [](const Candidate &Other) {
              return Other.Found.RestsOn == Basis::ArrivalOrder;
            }))
      return Drop{OneWarning, "a smaller world has a race at a wildcard"};
  return {};
}

static bool reaches(const WorldEvidence &World, const Fault &Found) {
  return World.Communicating.contains(Found.BlamedCall->Where.Begin);
}

static bool anyPlausibleWorld(const TrafficCase &Case, auto Holds) {
  return llvm::any_of(Case.Scenario.Worlds, [&](const WorldEvidence &Each) {
    return !dismissTraffic(Each) && Holds(Each);
  });
}

static bool someCountMayWork(const TrafficCase &Case) {
  return anyPlausibleWorld(Case, [&](const WorldEvidence &Other) {
    return Other.TrafficFaults.empty() &&
           (reaches(Other, Case.Found) ||
            (Other.Of.IsPartial && !Other.Of.IsForComparison));
  });
}

/// A count that the user gave needs no support from the others.
static Ruling everyCountHasIt(const TrafficCase &Case) {
  auto LacksIt = [&](const WorldEvidence &Other) {
    return reaches(Other, Case.Found) &&
           llvm::none_of(Other.TrafficFaults, [&](const Candidate &Each) {
             return Each.Found.BlamedCall->Where ==
                    Case.Found.BlamedCall->Where;
           });
  };
  if (Case.World.Of.IsGiven ||
      (!someCountMayWork(Case) && !anyPlausibleWorld(Case, LacksIt)))
    return Report{.Strength = Support::Full};
  return {};
}

static Ruling sizeComputedTrafficMustSuitAnyCount(const TrafficCase &Case) {
  if (Case.Scenario.HasNoCallers && !Case.World.Of.MayHaveRejected &&
      Case.Found.Size == SizeRelation::ComputedFromSize)
    return Report{.Strength = Support::WrittenForAnyCount};
  return {};
}

/// The program is wrong even if each count fails in a way of its own.
static Ruling everyCountHasSomeFault(const TrafficCase &Case) {
  if (someCountMayWork(Case))
    return OtherCountWorks;
  return Report{.Strength = Support::Divided};
}

constexpr std::array TrafficRules{
    needsPlausibleWorld,    needsAllMessagesInView,
    needsAllProgramsInView, unstartedRequestIsTheCause,
    raceIsTheCause,         raceNeedsOneCountOnly,
    everyCountHasIt,        sizeComputedTrafficMustSuitAnyCount,
    everyCountHasSomeFault,
};

bool acceptsTrafficFault(const ScenarioEvidence &Scenario) {
  return llvm::any_of(Scenario.Worlds, [&](const WorldEvidence &World) {
    return llvm::any_of(World.TrafficFaults, [&](const Candidate &Each) {
      return !reasonIn(decide(TrafficRules, {Scenario, World, Each.Found}));
    });
  });
}

void Policy::judgeTraffic(const ScenarioEvidence &Scenario) {
  std::vector<std::pair<Support, const Candidate *>> Passed;
  for (const WorldEvidence &World : Scenario.Worlds)
    for (const Candidate &Each : World.TrafficFaults)
      if (Ruling Made = decide(TrafficRules, {Scenario, World, Each.Found});
          !drops(Each, reasonIn(Made)))
        Passed.emplace_back(std::get<Report>(Made).Strength, &Each);

  // Wrong data is wrong at any count, but a missing partner may only mean that
  // the count is not meant, so wrong data goes first.
  llvm::stable_sort(Passed, [](const auto &A, const auto &B) {
    return std::pair(A.first, A.second->Found.Shows) <
           std::pair(B.first, B.second->Found.Shows);
  });
  bool HasMissingPartner = false;
  for (auto [Strength, Each] : Passed) {
    bool LacksPartner = Each->Found.Shows == Symptom::NoPartner;
    if (Each != Passed.front().second &&
        (Strength != Support::Full || (LacksPartner && HasMissingPartner))) {
      OnDrop(*Each, {OneWarning, "another fault between the same ranks is at "
                                 "least as well supported"});
      continue;
    }
    HasMissingPartner |= LacksPartner;
    Accepted.emplace_back(*Each).AssumesAnyCount =
        Strength == Support::WrittenForAnyCount;
  }
}

void Policy::judge(const ScenarioEvidence &Scenario) {
  assert(!Scenario.Worlds.empty() &&
         Scenario.Worlds.front().Of.Processes == 0 &&
         "a scenario begins with its symbolic run");
  judgeCalls(Scenario);
  judgeTraffic(Scenario);
}

//===----------------------------------------------------------------------===//
// Rules for a fault that belongs to no scenario
//===----------------------------------------------------------------------===//

static Ruling rankTestNeedsOtherRanks(const StandaloneCase &Case) {
  if (Case.Judged.Found.RestsOn == Basis::RankTest && Case.Unit.RunsAlone)
    return Drop{ProcessCounts, "the only process count that was given is 1"};
  return {};
}

static Ruling rankTestYieldsToWorlds(const StandaloneCase &Case) {
  auto Covers = [&](const Candidate &One, const Candidate &Other) {
    return One.Root == Other.Root ||
           Case.Unit.Reached.contains({One.Root, Other.Root});
  };
  if (Case.Judged.Found.RestsOn == Basis::RankTest &&
      llvm::any_of(Case.Accepted, [&](const Candidate &Each) {
        const bool IsSameCall =
            Each.Found.BlamedCall && Each.On.About == Aspect::Partners &&
            Each.Found.BlamedCall->Where == Case.Judged.Where.front()->Where;
        return (IsSameCall || Each.Found.Shows == Symptom::NoPartner) &&
               (Covers(Each, Case.Judged) || Covers(Case.Judged, Each));
      }))
    return Drop{OneWarning, "a world already shows ranks that lack a partner"};
  return {};
}

/// A result that was never set is the cause, and the hang only its effect.
static Ruling rankTestYieldsToItsCause(const StandaloneCase &Case) {
  const Fault &Found = Case.Judged.Found;
  auto IsCause = [&](const Candidate &Each) {
    return Each.Found.RestsOn == Basis::Text && Each.Found.Cause == Found.Cause;
  };
  if (Found.RestsOn == Basis::RankTest && Found.Cause &&
      (llvm::any_of(Case.Accepted, IsCause) ||
       llvm::any_of(Case.WithoutCall, IsCause)))
    return Drop{OneWarning, "another warning has the same cause"};
  return {};
}

/// A run describes a fault better, and may have found one of its effects.
static Ruling textYieldsToRuns(const StandaloneCase &Case) {
  if (Case.Judged.Found.RestsOn != Basis::Text)
    return {};
  auto IsInSameFunction = [&](const ir::Node *Step) {
    return Step && Step->Owner == Case.Judged.Root;
  };
  for (const Candidate &Each : Case.Accepted)
    if (Each.Found.RestsOn != Basis::Text &&
        Each.On.About != Aspect::Independent &&
        (llvm::any_of(Each.Where, IsInSameFunction) ||
         IsInSameFunction(Each.Found.Cause)))
      return Drop{OneWarning, "a run has found a fault in the same function"};
  return {};
}

static Ruling programMayAssumeTwoProcesses(const StandaloneCase &Case) {
  const Fault &Found = Case.Judged.Found;
  if (Found.Size == SizeRelation::WrongBeyondTwo &&
      Case.Unit.LargestWorld.lookup(Found.BlamedCall) == 2)
    return Drop{ProcessCounts, "the call is reached with two processes only, "
                               "and is right for two"};
  return {};
}

constexpr std::array StandaloneRules{
    rankTestNeedsOtherRanks,      rankTestYieldsToWorlds,
    rankTestYieldsToItsCause,     textYieldsToRuns,
    programMayAssumeTwoProcesses,
};

void Policy::judge(Candidate Standalone) {
  if (Standalone.Where.empty())
    WithoutCall.push_back(std::move(Standalone));
  else if (!drops(Standalone,
                  reasonIn(decide(StandaloneRules,
                                  {Standalone, Accepted, WithoutCall, Unit}))))
    Accepted.push_back(std::move(Standalone));
}

//===----------------------------------------------------------------------===//
// Rules for the unit as a whole: one fault, one warning
//===----------------------------------------------------------------------===//

/// Whether a whole program has matched the call through the same callers.
static bool isMatchedInProgram(const Candidate &Judged,
                               const UnitEvidence &Unit) {
  const auto Own = positionsOf(Judged.Found.RestsOn == Basis::RankTest
                                   ? Judged.Where
                                   : engine::Place{Judged.Where.front()});
  const auto Next = Unit.MatchedInProgram.lower_bound(Own);
  return Next != Unit.MatchedInProgram.end() &&
         llvm::ArrayRef(*Next).take_front(Own.size()).equals(Own);
}

static std::optional<Drop> wholeProgramRefutes(const Candidate &Judged,
                                               const UnitEvidence &Unit) {
  if (Judged.AssumesAllRanks && isMatchedInProgram(Judged, Unit))
    return Drop{WorldsOverrule,
                "the call finds its partners when the whole program runs"};
  if (!Judged.AssumesAnyCount)
    return std::nullopt;
  std::optional<bool> AllReject;
  for (auto [Root, Callee] : Unit.Reached)
    if (Root->IsEntry && Callee == Judged.Root)
      AllReject = AllReject.value_or(true) &&
                  Unit.Rejections.contains({Root, Judged.Processes});
  if (AllReject == true)
    return Drop{
        ProcessCounts,
        "the programs that call the function reject this process count"};
  return std::nullopt;
}

static std::optional<Drop> repeats(const Candidate &Later,
                                   llvm::ArrayRef<const Candidate *> Distinct) {
  const Fault &Found = Later.Found;
  auto IsSameText = [](const ir::Node *One, const ir::Node *Other) {
    return One->Where == Other->Where;
  };
  for (const Candidate *Earlier : Distinct) {
    // A warning away from its call is at the cause, such as a bad datatype.
    bool IsAtSameCause = Found.Where == Earlier->Found.Where &&
                         Found.Check == Earlier->Found.Check &&
                         Found.Where != Later.Where.front()->Where;
    if (IsAtSameCause || (Found.Cause && Found.Cause == Earlier->Found.Cause))
      return Drop{OneWarning, "another warning has the same cause"};
    if (Later.On == Earlier->On &&
        Earlier->Where.size() <= Later.Where.size() &&
        std::equal(Earlier->Where.begin(), Earlier->Where.end(),
                   Later.Where.begin(), IsSameText))
      return Drop{OneWarning, "this call already has a warning that assumes no "
                              "more callers, input or processes"};
  }
  return std::nullopt;
}

static std::optional<Drop> belongsToAnotherUnit(const Candidate &Judged) {
  // Only the caller of a specialization may know that it tests the rank.
  if (Judged.Root && Judged.Root->IsImported &&
      (!Judged.Root->IsSpecialization ||
       Judged.Found.RestsOn != Basis::RankTest))
    return Drop{OneWarning, "a function of another file shows it, so it is "
                            "reported with that file"};
  return std::nullopt;
}

/// clang-tidy shows equal warnings at one place once, so the second becomes a
/// note on the first.
static std::optional<Drop> mergeIntoTwin(const Candidate &Later,
                                         std::vector<Candidate> &Reported) {
  auto Twin = llvm::find_if(Reported, [&](const Candidate &Each) {
    return Each.Found.Where == Later.Found.Where &&
           Each.Found.Message == Later.Found.Message;
  });
  if (Twin == Reported.end())
    return std::nullopt;
  Twin->Found.Notes.push_back({.Where = Later.Where.back()->Where,
                               .Message = "also called from here",
                               .IsAtCaller = true});
  return Drop{OneWarning,
              "it is a note on an equal warning for another caller"};
}

std::vector<Candidate> Policy::conclude() {
  std::erase_if(Accepted, [&](const Candidate &Each) {
    return drops(Each, wholeProgramRefutes(Each, Unit));
  });
  // Of several accounts of one fault, the user gets the one that assumes least.
  llvm::stable_sort(Accepted, [](const Candidate &A, const Candidate &B) {
    auto Assumes = [](const Candidate &Of) {
      // Each unit that sees several accounts must choose the same one.
      return std::tuple(Of.Where.size(), Of.NeedsInput, Of.Processes != 0,
                        Of.Found.BlamedPlace.size());
    };
    return Assumes(A) < Assumes(B);
  });
  std::vector<const Candidate *> Distinct;
  std::vector<Candidate> Reported;
  for (const Candidate &Each : Accepted) {
    if (drops(Each, repeats(Each, Distinct)))
      continue;
    Distinct.push_back(&Each);
    if (!drops(Each, belongsToAnotherUnit(Each)) &&
        !drops(Each, mergeIntoTwin(Each, Reported)))
      Reported.push_back(Each);
  }
  // The instantiations of a template share their text.
  std::set<std::pair<ir::Position, llvm::StringRef>> Warned;
  for (const Candidate &Each : WithoutCall)
    if (Warned.emplace(Each.Found.Where.Begin, Each.Found.Check).second)
      Reported.push_back(Each);
  return Reported;
}

bool Policy::drops(const Candidate &Judged,
                   const std::optional<Drop> &Reason) const {
  if (Reason)
    OnDrop(Judged, *Reason);
  return Reason.has_value();
}

} // namespace mpitidy::checks
