#include "checks/support/runner/RunObserver.h"

#include "checks/support/messages/Wording.h"
#include "lib/engine/events/BufferedSend.h"
#include "lib/engine/events/FileCall.h"
#include "lib/engine/events/races/DeviceRace.h"
#include "lib/engine/events/races/Threads.h"
#include "lib/engine/events/races/WindowRace.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

using engine::CallValidity;
using engine::Significance;

static CallValidity validityAfter(const engine::MpiCall &Reached,
                                  const Fault &Found) {
  bool BlamesData =
      llvm::any_of(Reached.footprints(), [&](const engine::Footprint &Each) {
        return llvm::any_of(
            std::array{Each.Buffer, Each.Count, Each.Displacements,
                       Each.TypeHandle, Reached.argument(mpi::Role::Op)},
            [&](const engine::Argument *Part) {
              return Part && Part->Index == Found.BlamedArgument;
            });
      });
  return BlamesData ? CallValidity::WrongData : CallValidity::Wrong;
}

static std::uint64_t argumentsThatMatter(const engine::MpiCall &Reached) {
  std::uint64_t Mask = 0;
  for (const engine::Argument &Each : Reached.arguments())
    Mask |= static_cast<std::uint64_t>(Each.Matters != Significance::None)
            << Each.Index;
  for (const engine::Footprint &Each : Reached.footprints())
    if (Each.Matters == Significance::None)
      Mask &= ~(std::uint64_t{1} << Each.Buffer->Index);
  // The first bit also stands for the call as a whole.
  return Reached.arguments().empty() ? 1 : Mask;
}

/// Adds notes on the input and, at `NoteAt`, on the world that show the fault.
static Candidate candidateIn(const engine::CallContext &State,
                             const engine::RunPlan &Run, Subject At,
                             Fault Found, ir::Range NoteAt) {
  for (auto [Branch, Holds] : State.Chosen)
    noteChoice(Found, *Branch, Holds);
  if (Run.Processes != 0)
    Found.note(NoteAt,
               llvm::formatv("with {0}, at rank {1}",
                             quantity(Run.Processes, "process", "processes"),
                             Run.Rank));
  return {.Where = std::move(At.first),
          .On = At.second,
          .Found = std::move(Found),
          .Root = Run.Root,
          .Processes = Run.Processes,
          .NeedsInput = !State.Chosen.empty(),
          .UnknownCondition = State.UnknownCondition};
}

void RunObserver::recordFaults(std::vector<Candidate> Faults,
                               const engine::CallContext &State,
                               const engine::RunPlan &Run) {
  std::optional<Drop> Dismissed = dismissState(State, Run);
  for (const Candidate &Each : Faults)
    if (Dismissed)
      Trace.dropped(Each, *Dismissed);
    else
      Trace.seen(Each);
  if (Dismissed)
    return;
  CallEvidence &Seen = Running.Calls[{Faults.front().Where, Faults.front().On}];
  engine::Certainty Reached = certaintyOf(Faults.front().Found, State);
  Seen.add(std::move(Faults.front()), Reached, Run.Rank);
}

void RunObserver::recordCall(const engine::MpiCall &Reached, Topic On,
                             std::vector<Fault> Faults) {
  const engine::CallContext &State = Reached.Context;
  const Subject At{State.placeOf(Reached.Site), On};
  if (!dismissState(State, Reached.plan())) {
    CallEvidence &Seen = Running.Calls[At];
    Seen.Tabulated = std::max(Seen.Tabulated, Reached.tabulatedProcesses());
    if (Faults.empty())
      Seen.SoundArguments |= argumentsThatMatter(Reached);
  }
  if (Faults.empty())
    return;
  std::vector<Candidate> Candidates;
  for (Fault &Found : Faults) {
    // A datatype that is built wrongly is one fault, whoever uses it.
    bool IsAtCall = Found.Where == Reached.Site.Where;
    for (const ir::Node *Caller : llvm::reverse(State.Stack))
      if (Caller->Where)
        Found.Notes.push_back(
            {.Where = Caller->Where,
             .Message = IsAtCall ? "called from here" : "reached from here",
             .IsAtCaller = IsAtCall});
    Found.blameCaller(At.first);
    Candidates.push_back(candidateIn(State, Reached.plan(), At,
                                     std::move(Found), Reached.Site.Where));
  }
  recordFaults(std::move(Candidates), State, Reached.plan());
}

CallValidity RunObserver::onCall(const engine::MpiCall &Reached) {
  Root = Reached.plan().Root;
  Records.ForFixes.Messages.observe(Reached);
  Records.ForFixes.Text.observe(Reached);
  Records.ForStatistics.observe(Reached);
  Records.ForPolicy.Reached.insert({Root, Reached.Site.Owner});
  for (const ir::Node *Caller : Reached.Context.Stack)
    Records.ForPolicy.Reached.insert({Root, Caller->Owner});
  int &Largest = Records.ForPolicy.LargestWorld[&Reached.Site];
  Largest = std::max(Largest, Reached.plan().Processes);

  if (Reached.argument(mpi::Role::TargetDisplacement))
    Running.Communicating.insert(Reached.Site.Where.Begin);

  CallValidity Judged = CallValidity::Valid;
  for (Topic On : Checks.topics()) {
    auto IsDismissed = [&](const Fault &Found) {
      const engine::CallContext &State = Reached.Context;
      std::optional<Drop> Reason = dismissFault(Found, State);
      if (Reason)
        Trace.dropped(candidateIn(State, Reached.plan(),
                                  {State.placeOf(Reached.Site), On}, Found,
                                  Found.Where),
                      *Reason);
      return Reason.has_value();
    };
    std::vector<Fault> Faults = Checks.check(Reached, On, IsDismissed);
    if (On.About != Aspect::Independent && !Faults.empty())
      Judged = std::max(Judged, validityAfter(Reached, Faults.front()));
    recordCall(Reached, On, std::move(Faults));
  }
  // A world that makes a resource and never misuses it is evidence too.
  recordCall(Reached, {Aspect::Lifetime}, {});
  return Judged;
}

/// Whether earlier calls have prepared the file or the buffer that a call uses.
constexpr Topic Preparation{Aspect::Readiness, 1};

void RunObserver::onFileCall(const engine::FileCall &Made) {
  std::vector<Fault> Faults = Checks.check(Made);
  if (Faults.empty() || Faults.front().RestsOn != Basis::RankTest) {
    recordCall(Made.Call, Preparation, std::move(Faults));
    return;
  }
  // A fault of all ranks together shows only in the symbolic run.
  Rules.judge(Candidate{.Where = Made.Call.Context.placeOf(Made.Call.Site),
                        .On = Preparation,
                        .Found = std::move(Faults.front()),
                        .Root = Root});
}

void RunObserver::onBufferedSend(const engine::BufferedSend &Made) {
  recordCall(Made.Call, Preparation, Checks.check(Made));
}

/// The topics of the checks of threads lie beyond those of the checks of calls.
constexpr Topic ThreadSupport{Aspect::Independent, 100};
constexpr Topic ThreadOrder{Aspect::Independent, 101};

static Candidate candidateOfThreads(const engine::Place &Where, Topic On,
                                    Fault Found, const engine::RunPlan &Run,
                                    const engine::Scenario &Chosen) {
  for (const ir::Node *Caller : llvm::drop_begin(Where))
    if (llvm::none_of(Found.Notes, [&](const auto &Each) {
          return Each.Where == Caller->Where;
        }))
      Found.note(Caller->Where, "reached from here");
  Found.blameCaller(Where);
  for (auto [Branch, Holds] : Chosen)
    noteChoice(Found, *Branch, Holds);
  return {.Where = Where,
          .On = On,
          .Found = std::move(Found),
          .Root = Run.Root,
          .Processes = Run.Processes,
          .NeedsInput = !Chosen.empty()};
}

void RunObserver::onThreadCall(const engine::ThreadCall &Made) {
  for (Fault &Found : Checks.check(Made))
    Rules.judge(candidateOfThreads(Made.Made.Where, ThreadSupport,
                                   std::move(Found), *Made.Plan, Made.Chosen));
}

void RunObserver::onRace(const engine::ThreadRace &Found) {
  for (Fault &Each : Checks.check(Found))
    Rules.judge(candidateOfThreads(Found.Second.Where, ThreadOrder,
                                   std::move(Each), *Found.Plan, Found.Chosen));
}

void RunObserver::onRace(const engine::DeviceRace &Found) {
  recordCall(*Found.Call, {Aspect::Lifetime}, Checks.check(Found));
}

bool RunObserver::onResourceFault(const engine::ResourceFault &Misuse) {
  const engine::CallContext &State = Misuse.Context;
  std::vector<Candidate> Candidates;
  for (Fault &Found : Checks.check(Misuse)) {
    Found.RestsOn = Basis::EarlierCall;
    Found.computedFromSize(State.IsInLoopOverRanks);
    for (const ir::Node *Caller : llvm::reverse(State.Stack))
      Found.note(Caller->Where, "reached from here");
    Found.blameCaller(Misuse.Of.MadeAt);
    if (Misuse.At)
      Found.blameCaller(State.placeOf(*Misuse.At));
    Candidates.push_back(candidateIn(State, Misuse.Plan,
                                     {Misuse.Of.MadeAt, {Aspect::Lifetime}},
                                     Found, Found.Where));
  }
  if (std::optional<Drop> Reason = dismissMisuse(Misuse.Doubted)) {
    for (const Candidate &Each : Candidates)
      Trace.dropped(Each, *Reason);
    return false;
  }
  if (Candidates.empty())
    return false;
  Running.HasUnstartedRequest |=
      Misuse.Is == engine::ResourceFault::Kind::NeverStarted;
  recordFaults(std::move(Candidates), State, Misuse.Plan);
  return true;
}

void RunObserver::onRemotePointerUse(const engine::RemotePointerUse &Made) {
  for (Fault &Found : Checks.check(Made))
    Rules.judge(Candidate{
        .Where = {&Made.Receive}, .Found = std::move(Found), .Root = Root});
}

void RunObserver::onDivergentCollective(
    const engine::DivergentCollective &Divergent) {
  for (Fault &Found : Checks.check(Divergent))
    Rules.judge(Candidate{.Where = Divergent.Where,
                          .On = {Aspect::Partners},
                          .Found = std::move(Found),
                          .Root = Divergent.Where.back()->Owner,
                          .AssumesAllRanks = Divergent.showsInWorlds()});
}

void RunObserver::onRace(const engine::WindowRace &Race) {
  for (Fault &Found : Checks.check(Race)) {
    for (auto [Branch, Holds] : Race.Chosen)
      noteChoice(Found, *Branch, Holds);
    WindowRaces.push_back({.Where = {Found.BlamedCall},
                           .On = {Aspect::Partners},
                           .Found = Found,
                           .Root = Root,
                           .Processes = Race.Plan->Processes,
                           .NeedsInput = !Race.Chosen.empty()});
  }
}

void RunObserver::recordTraffic(const engine::Traffic &Exchanged) {
  Running.CountIsInvalid = Exchanged.CountIsInvalid;
  for (Fault &Found : Checks.check(Exchanged)) {
    for (auto [Branch, Holds] : Exchanged.Chosen)
      noteChoice(Found, *Branch, Holds);
    Running.TrafficFaults.push_back(
        {.Where = {Found.BlamedCall},
         .On = {Aspect::Partners},
         .Found = Found,
         .Root = Root,
         .Processes = Running.Of.Processes,
         .NeedsInput = !Exchanged.Chosen.empty(),
         .AssumesAllRanks = !Exchanged.IsWholeProgram});
  }
  Running.HasPartnerProgram = Exchanged.IsWholeProgram &&
                              !Running.TrafficFaults.empty() &&
                              Project.hasPartnerProgram(Root->Unit);
  bool ProgramWorks = Exchanged.IsWholeProgram && Running.TrafficFaults.empty();
  for (const engine::Operation &Each : Exchanged.Operations) {
    Running.Communicating.insert(Each.site().Where.Begin);
    if (ProgramWorks && Each.State == engine::Operation::Progress::Matched)
      Records.ForPolicy.MatchedInProgram.insert(positionsOf(Each.Where));
  }
}

void RunObserver::onWorld(const engine::World &Finished) {
  Records.ForFixes.Messages.observe(Finished);
  Records.ForStatistics.observe(Finished);
  if (Finished.Rejected && Finished.Root->IsEntry)
    Records.ForPolicy.Rejections.insert({Finished.Root, Finished.Processes});
  Running.Of = Finished;
  Running.Of.Exchanged = nullptr;
  if (Finished.Exchanged)
    recordTraffic(*Finished.Exchanged);
  llvm::append_range(Running.TrafficFaults, std::exchange(WindowRaces, {}));
  Scenario.Worlds.push_back(std::exchange(Running, {}));
}

void RunObserver::onScenario(bool HasNoCallers) {
  Scenario.HasNoCallers = HasNoCallers;
  Rules.judge(std::exchange(Scenario, {}));
}

bool RunObserver::hasTrafficFaults() const {
  return llvm::any_of(Scenario.Worlds, [](const WorldEvidence &Each) {
    return !Each.TrafficFaults.empty() && !dismissTraffic(Each);
  });
}

bool RunObserver::needsMoreWorlds() const {
  const WorldEvidence &Symbolic = Scenario.Worlds.front();
  auto Worlds = llvm::drop_begin(Scenario.Worlds);
  // A call that lies beyond the budget of small worlds does so in large ones.
  bool RanOut =
      !Worlds.empty() && llvm::all_of(Worlds, [](const WorldEvidence &Each) {
        return Each.Of.IsPartial;
      });
  for (const Subject &At : llvm::make_first_range(Symbolic.Calls))
    if (!RanOut && llvm::none_of(Worlds, [&](const WorldEvidence &Each) {
          return Each.find(At);
        }))
      return true;
  for (const WorldEvidence &Each : Worlds)
    for (const Subject &At : llvm::make_first_range(Each.Calls))
      if (findProof(Each, At) && !findProof(Symbolic, At))
        return true;
  return hasTrafficFaults();
}

bool RunObserver::hasSuspects() const {
  for (const WorldEvidence &Each : Scenario.Worlds)
    for (const Subject &At : llvm::make_first_range(Each.Calls))
      if (findProof(Each, At))
        return true;
  return hasTrafficFaults();
}

bool RunObserver::suspectsTraffic() const {
  return acceptsTrafficFault(Scenario);
}

} // namespace mpitidy::checks
