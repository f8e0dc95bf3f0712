#include "lib/engine/interpreter/Loops.h"

#include "lib/analysis/RowTable.h"
#include "lib/analysis/SpinLoops.h"
#include "lib/engine/interpreter/LoopChanges.h"
#include "lib/engine/threads/ThreadTracker.h"
#include "lib/ir/Search.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;
using ir::Operator;

/// The distance from the loop's counter to its bound.
static Integer gapOf(const ir::Node &Loop, Execution &Run,
                     Expressions &Values) {
  const llvm::SaveAndRestore Before(Run.Heap.Now);
  return Values.measureGap([&] { Run.evaluate(Loop.operand(0)); });
}

void Loops::run(const ir::Node &Loop) {
  if (Run.Threads.isAwake() && Heap.Now.Live && ir::isSharedLoop(Loop))
    Run.Threads.beginSharedLoop(Loop, gapOf(Loop, Run, Values));
  Run.Mpi.Races.enterLoop([&] { return analysis::spinOf(Run.Unit, Loop); });
  if (!skipRealOnly(Loop) && !summarizeAtOnce(Loop))
    unroll(Loop);
  Run.Mpi.Races.leaveLoop();
}

/// A sum over the ranks fills no array, and still gives a buffer its size.
std::int64_t Loops::scalarIterations() const {
  return std::clamp<std::int64_t>(Run.Plan.Processes, limits::ScalarIterations,
                                  limits::Iterations);
}

void Loops::probeIteration(const ir::Node &Loop) {
  OpenBranches Open = test(Run, Loop.operand(0)).Open;
  Open.GuessedAt = 0;
  // A race needs certain accesses, and the loop is taken to run.
  Open.HidesCalls &= !Run.Mpi.Races.watchesMemory();
  Run.Stack.top().Enclosing |= Open;
  Run.evaluate(Loop.operand(1));
}

/// The `i` of `for (…; i < bound; ++i)`, if the body leaves it alone.
static const ir::Variable *unitCounterOf(const ir::Node &Loop) {
  const ir::Node &Test = Loop.operand(0).unconverted();
  const ir::Node &Step = Loop.operand(2);
  if (!Test.is(NodeKind::Binary) || !Step.is(NodeKind::Update) ||
      (Test.Op != Operator::Less && Test.Op != Operator::LessEqual) ||
      Step.Op != Operator::Add || !Step.Ty->isIntegral())
    return nullptr;
  const ir::Variable *Counter = Step.operand(0).Var;
  const ir::Node &Compared = Test.operand(0).unconverted();
  const ir::Node &Stride = Step.operand(1).unconverted();
  if (!Counter || !Compared.is(NodeKind::Load) ||
      Compared.operand(0).Var != Counter || !Stride.is(NodeKind::Integer) ||
      Stride.number() != 1)
    return nullptr;
  bool IsAssigned = ir::anyNode(Loop.operand(1), [&](const ir::Node &Each) {
    return (Each.is(NodeKind::Store) || Each.is(NodeKind::Update)) &&
           Each.operand(0).Var == Counter;
  });
  return IsAssigned ? nullptr : Counter;
}

/// `Gap` is the distance from the counter to its bound.
void Loops::probeLastIteration(const ir::Node &Loop, const Integer &Gap) {
  const ir::Variable *Counter = unitCounterOf(Loop);
  if (!Counter || Gap.isLost()) {
    // The first iteration may be the master's, so any one stands for the rest.
    if (Run.Threads.isAwake() && ir::isSharedLoop(Loop)) {
      for (const ir::Variable *Var : *Run.Unit.Computing.scalarsChangedBy(Loop))
        Heap.forget(Vars.objectOf(*Var));
      probeIteration(Loop);
    }
    return;
  }
  const ir::Node &Step = Loop.operand(2);
  Integer Iterations =
      Gap + (Loop.operand(0).unconverted().Op == Operator::LessEqual);
  if (!Heap.Now.Known.assumeWithin(Iterations, Interval::atLeast(1)))
    return;
  Value At = Value::pointer(&Vars.objectOf(*Counter));
  Integer Last = Heap.load(At, *Step.Ty).number() + Iterations - 1;
  for (const ir::Variable *Var : *Run.Unit.Computing.scalarsChangedBy(Loop))
    Heap.forget(Vars.objectOf(*Var));
  if (!Last.isLost()) {
    Heap.store(At, Value::integer(Last), *Step.Ty, &Step);
    Run.Stack.top().Enclosing.Since = Run.Here.nextMoment();
    probeIteration(Loop);
  }
}

/// Steps over a loop that computes reals, unless it is a short one that may
/// count something or show an array to be too short.
bool Loops::skipRealOnly(const ir::Node &Loop) {
  const analysis::ComputeLoops::Variables *Changed =
      Run.Unit.Computing.scalarsChangedBy(Loop);
  if (!Changed || !Heap.Now.Live || Pending.leadsInto(Loop))
    return false;
  const Integer Gap = gapOf(Loop, Run, Values);
  std::int64_t Limit = scalarIterations();
  if (Gap.constant() && Interval{-Limit, Limit}.contains(*Gap.constant()) &&
      Run.Budget.stepsToSpare() > 0 && !Run.Budget.isProbing())
    return false;
  // A halo lies at the ends of its array, which these iterations touch.
  if (Run.Mpi.watchesMemory()) {
    Run.probe([&] { probeIteration(Loop); });
    Run.probe([&] { probeLastIteration(Loop, Gap); });
  }
  CauseScope Why(Heap.Algebra.Origins, Cause::Kind::SkippedLoop);
  for (const ir::Variable *Var : *Changed)
    Heap.forget(Vars.objectOf(*Var));
  return true;
}

/// Tells the other ranks that this one takes a loop to run which may not.
void Loops::assumeEntered(const ir::Node &Loop, const Split &Tested) {
  assert(!Tested.Undecided.empty() && "an open branch has an undecided part");
  // All ranks enter a loop that tests reals or calls a collective. They share
  // any other only if they test the very same value.
  const ir::Node &Test = Loop.operand(0).unconverted();
  bool IsShared = (Test.is(NodeKind::Binary) &&
                   Test.operand(0).Ty->is(ir::TypeKind::Real)) ||
                  Run.Unit.effectsOf(Loop).CallsCollective;
  std::size_t &Premise = Run.Here.Premise;
  if (Tested.Open.is(OpenBranches::Kind::Input))
    Run.Net->noteInputLoop();
  else
    Premise =
        llvm::hash_combine(Premise, IsShared ? llvm::hash_value(&Loop)
                                             : Tested.Undecided.back().hash()) |
        1;
  Run.Net->assume(Run.Plan.Rank, Premise);
}

/// Tests the condition before an iteration, and returns whether it was
/// undecided. Such a loop is taken to run, and the ranks are taken to make its
/// first iteration together. `IsFirst` also holds for a second that is wanted.
bool Loops::enterIteration(const ir::Node &Loop, bool IsFirst, State &Exit) {
  if (IsFirst && Run.Mpi.Link && Heap.Now.Live &&
      Run.Unit.effectsOf(Loop).CallsMpi && !Run.Stack.openBranches().HidesCalls)
    Run.Mpi.Link->shareInput();
  Split Tested = test(Run, Loop.operand(0));
  Heap.join(Exit, std::move(Tested.Otherwise));
  OpenBranches &Open = Tested.Open;
  Open.GuessedAt = 0;
  if (Open && IsFirst && Run.Net && !Run.Stack.openBranches().HidesCalls) {
    Open.HidesCalls = false;
    assumeEntered(Loop, Tested);
  }
  if (Narrator *Teller = Run.narrator(); Teller && Open)
    Teller->undecidedLoop(Loop, Tested.Undecided);
  Run.Stack.top().Enclosing |= Open;
  return static_cast<bool>(Open);
}

/// A plain count is taken not to be negative. A difference, or a rank less a
/// number, may well be.
static Integer iterationsRun(Memory &Heap, const Integer &Iterations) {
  const bool IsCount = Iterations.constantPart() >= 0 &&
                       llvm::all_of(Iterations.terms(), [](const Term &Each) {
                         return Each.Coefficient > 0;
                       });
  Constraints &Known = Heap.Now.Known;
  if (Known.range(Iterations).Low >= 0 ||
      (IsCount && Known.assumeWithin(Iterations, Interval::atLeast(0))))
    return Iterations;
  return Heap.Algebra.apply(Operator::Maximum, Iterations, 0);
}

void Loops::unroll(const ir::Node &Loop) {
  Frame &Top = Run.Stack.top();
  const auto Effects = Run.Unit.effectsOf(Loop);
  const std::uint64_t FirstStep = Run.Budget.steps();
  const std::uint64_t FirstEffect = Run.UsefulEffects;
  const unsigned FirstVersion = Heap.version();
  const unsigned FirstResource = Run.Mpi.Lives.nextId();
  const unsigned FirstMoment = Run.Here.nextMoment();
  const OpenBranches::Kind Outside = Top.openBranches().Is;
  llvm::SaveAndRestore Computing(IsInComputeLoop);
  llvm::SaveAndRestore Inside(Top.Enclosing);
  llvm::SaveAndRestore Counted(Run.Here.LoopTraits);
  llvm::SaveAndRestore Assumed(Run.Here.Premise);
  llvm::SaveAndRestore Polled(Poll, {Effects.Poll, false});
  State Head = Heap.Now;
  State Exit;
  Progress Made{.Since = FirstMoment, .Outside = Top.Enclosing};
  ResourceStates AfterFirst;
  bool IsOpenEnded = false;
  const bool RunsTwice = Effects.CallsMpi && !Effects.Poll &&
                         !Top.openBranches().HidesCalls &&
                         Run.Mpi.Races.wantsSecondIteration();
  for (std::int64_t Done = 1;; ++Done) {
    const unsigned NextResource = Run.Mpi.Lives.nextId();
    Integer Gap = Values.measureGap([&] {
      if (Done > 1 || !Loop.TestsLast)
        IsOpenEnded |= enterIteration(Loop, Done <= (RunsTwice ? 2 : 1), Exit);
    });
    IsInComputeLoop |= IsOpenEnded && !Effects.Communicates;
    Run.Here.LoopTraits |= Gap.traits() & FromSize;
    Run.evaluate(Loop.operand(1));
    Run.evaluate(Loop.operand(2));
    if (!Heap.Now.Live)
      break;
    Run.Mpi.Lives.arrays().endIteration(NextResource);
    if (Done > 1)
      Run.Mpi.Lives.findLosses(FirstResource, ResourceFault::Kind::LostInLoop,
                               &Loop);

    // A loop that counts towards a bound says at once how long it will be.
    bool WasUseful = Run.UsefulEffects != FirstEffect;
    bool IsScalar = !WasUseful && !(Run.Net && Effects.CallsMpi);
    std::int64_t Limit = IsScalar ? scalarIterations() : limits::Iterations;
    std::uint64_t Allowed =
        IsScalar ? limits::ScalarUnrolledSteps : limits::UnrolledSteps;
    std::int64_t Left =
        std::abs(std::clamp(Gap.constant().value_or(1), -Limit - 1, Limit + 1));
    std::uint64_t Expected =
        (Run.Budget.steps() - FirstStep) / Done * (Done + Left);
    bool MayEndAnyTime = !Gap.constant() && Top.openBranches().Is > Outside;
    bool IsTooLong = IsOpenEnded || MayEndAnyTime || Done + Left > Limit + 1 ||
                     (Left > 1 && Expected > Allowed);
    bool IsOverBudget = Run.Budget.stepsToSpare() < 0;
    if (Done == 1 && (IsTooLong || IsOverBudget || !Gap.constant())) {
      Made.Steps.guess(Heap, Head);
      Made.FirstGap = Gap;
      AfterFirst = Heap.Now.Resources;
    }
    // An operation that one iteration leaves open conflicts only with the next.
    if (!IsOverBudget &&
        (!IsTooLong || (Done == 1 && RunsTwice) ||
         (Done == 1 && WasUseful &&
          Run.Mpi.Lives.leavesWork(FirstMoment, FirstResource))))
      continue;
    if (Narrator *Teller = Run.narrator(); Teller && !IsOpenEnded) {
      llvm::StringRef Why =
          MayEndAnyTime ? "it may end at any time" : "it is too long to unroll";
      Teller->summarizedLoop(Loop, Done,
                             IsOverBudget ? "the run is short of steps" : Why);
    }
    Made.Steps.Unrolled = Done;
    Made.Steps.dropUnlessAt(Heap, Done);
    // With no induction variable but its counter, a summary would keep nothing.
    if (IsOpenEnded && Made.Steps.size() <= 1 &&
        !analysis::findRowStore(Loop) && stepOver(Loop))
      Heap.join(Exit, std::move(Heap.Now));
    else
      summarizeKeepingRow(Loop, FirstVersion,
                          Head.Live ? std::move(Head) : State(Heap.Now), Exit,
                          Made);
    break;
  }
  Heap.Now = std::move(Exit);
  if (!Heap.Now.Live)
    return;
  Run.Mpi.Lives.assumeLoopRan(AfterFirst, FirstResource, Made.Iterations);
  // The counter alone is seldom read again, and is not worth an assumption.
  if (!Made.Iterations.isLost() && Made.Steps.size() > 1)
    Made.Steps.moveTo(Heap, iterationsRun(Heap, Made.Iterations));
}

/// Stands for any number of iterations of a loop that only stores, at the cost
/// of its stores.
bool Loops::stepOver(const ir::Node &Loop) {
  const analysis::ComputeLoops::Changes *Changed =
      Run.Unit.Computing.changesBy(Loop);
  if (!Changed || Pending.leadsInto(Loop) || Run.Mpi.watchesMemory() ||
      Run.Threads.isAwake())
    return false;
  // The arm that the scenario rules out stores nothing.
  if (llvm::any_of(llvm::make_first_range(Run.Plan.Choices),
                   [&](const ir::Node *If) { return ir::contains(Loop, *If); }))
    return false;
  CauseScope Why(Heap.Algebra.Origins, Cause::Kind::SkippedLoop);
  forgetChanges(Heap, Vars, *Changed);
  return true;
}

/// Inside a loop that only computes, the results of an inner loop are lost
/// anyway, and each level that is unrolled first multiplies the cost.
bool Loops::summarizeAtOnce(const ir::Node &Loop) {
  if (!IsInComputeLoop || Run.Unit.effectsOf(Loop).Communicates ||
      !Heap.Now.Live || Loop.TestsLast || Pending.leadsInto(Loop) ||
      Run.Mpi.watchesMemory())
    return false;
  if (stepOver(Loop))
    return true;
  llvm::SaveAndRestore Inside(Run.Stack.top().Enclosing);
  State Head = Heap.Now;
  State Exit;
  for (const ir::Variable *Var : Run.Unit.countersOf(Loop))
    if (Object &Counter = Vars.objectOf(*Var); Heap.isAlive(Counter))
      Heap.forget(Counter);
  Progress Made{.Since = Run.Here.moment()};
  summarize(Loop, std::move(Head), Exit, Made);
  Heap.Now = std::move(Exit);
  return true;
}

/// A summary forgets every entry of a table of row pointers. The first is put
/// back, because it is the one that programs hand to MPI.
void Loops::summarizeKeepingRow(const ir::Node &Loop, unsigned FirstVersion,
                                State Head, State &Exit, Progress &Made) {
  const ir::Node *Store = analysis::findRowStore(Loop);
  Object *Table = Store ? Heap.findWrittenBy(*Store, FirstVersion) : nullptr;
  Value Row = Table ? Heap.load(Value::pointer(Table), *Store->Ty) : Value();
  bool Keeps = Row.Target && !Row.Target->IsShared;
  llvm::IntrusiveRefCntPtr<Contents> Held =
      Keeps ? Heap.contents(*Row.Target) : nullptr;
  summarize(Loop, std::move(Head), Exit, Made);
  if (!Keeps || !Exit.Live)
    return;
  std::swap(Heap.Now, Exit);
  Heap.begin(*Row.Target, Held->Bytes, Heap.unknownCell(), Held->SizedBy);
  Heap.store(Value::pointer(Table), Row, *Store->Ty, Store);
  std::swap(Heap.Now, Exit);
}

/// Whether a path has jumped out of a loop that began at the moment, or has
/// exited in it.
bool Loops::hasLeftSince(unsigned Moment) const {
  return Run.Stack.root().Departed.Since > Moment ||
         llvm::any_of(Run.Stack.top().Jumps, [&](const PendingJump &Each) {
           return Each.Under.Since > Moment;
         });
}

/// Shows the checks the iteration that reaches furthest into memory. It is as
/// certain as the loop itself, and its effects are those of the summary.
void Loops::runLastIteration(const ir::Node &Loop, State Head, Progress &Made) {
  Heap.Now = std::move(Head);
  if (Run.Budget.stepsToSpare() <= 0 ||
      !Heap.Now.Known.assumeWithin(Made.Iterations - Made.Steps.Unrolled,
                                   Interval::atLeast(1)))
    return;
  Made.Steps.moveTo(Heap, Made.Iterations - 1);
  Frame &Top = Run.Stack.top();
  llvm::SaveAndRestore Inside(
      Top.Enclosing,
      Made.Outside |
          OpenBranches::at(Run.Here.nextMoment(), OpenBranches::Kind::Input));
  // The root function is meant to go on past its early returns.
  auto Return = [&] { return Top.jumpTo(PendingJump::ReturnLabel); };
  std::optional<OpenBranches::Kind> Returned;
  if (Run.Stack.depth() == 1 && Return())
    Returned = std::exchange(Return()->Under.Is, OpenBranches::Kind::Input);
  Run.Mpi.Lives.arrays().repeat([&] {
    test(Run, Loop.operand(0));
    Run.evaluate(Loop.operand(1));
  });
  if (Returned)
    Return()->Under.Is = std::max(Return()->Under.Is, *Returned);
}

/// Runs all the remaining iterations at once, and joins the paths that leave
/// into `Exit`. `Head` is the state before an earlier iteration.
void Loops::summarize(const ir::Node &Loop, State Head, State &Exit,
                      Progress &Made) {
  Run.Stack.top().Enclosing |= Run.Here.guess();
  const bool Computes = !Run.Unit.effectsOf(Loop).Communicates;
  IsInComputeLoop |= Computes;
  llvm::SaveAndRestore Summarizing(Run.SummarizesComputation, Computes);
  RequestArrays &Arrays = Run.Mpi.Lives.arrays();
  Induction &Steps = Made.Steps;
  LoopVersions Versions;
  Heap.widen(Head, Versions);
  const Symbol &Index = Heap.Algebra.create(Interval::atLeast(Steps.Unrolled));
  const Integer Done(Index);
  Heap.Now = std::move(Head);
  Steps.moveTo(Heap, Done);
  Head = Heap.Now;
  Arrays.beginSummary(Made.Since, Steps.Unrolled);
  for (unsigned Round = 1;; ++Round) {
    bool IsLast = Round == limits::WideningRounds;
    if (IsLast) {
      std::exchange(Steps, {}).forget(Heap);
      Vars.forgetAll();
      Run.Mpi.Lives.forget();
    }
    Split Tested;
    const Linear Gap(
        Values.measureGap([&] { Tested = test(Run, Loop.operand(0)); }), Index);
    Made.Iterations = Gap.Base == Made.FirstGap
                          ? countIterations(Loop.operand(0), Gap)
                          : Integer();
    Arrays.beginRound(Steps.size() > 0 ? &Index : nullptr, Made.Iterations);
    const unsigned NextResource = Run.Mpi.Lives.nextId();
    Run.evaluate(Loop.operand(1));
    Run.evaluate(Loop.operand(2));
    if (Heap.Now.Live) {
      Arrays.endIteration(NextResource);
      // What has made its step is where the head has it, an iteration later.
      Steps.dropUnlessAt(Heap, Done + 1).forget(Heap);
      Steps.moveTo(Heap, Done);
    }
    if (IsLast || !Heap.widen(Head, Versions)) {
      Heap.join(Exit, std::move(Tested.Otherwise));
      break;
    }
    Heap.Now = Head;
  }
  if (Arrays.endSummary(Heap.Now.Live && !Made.Iterations.isLost() &&
                        !hasLeftSince(Made.Since)))
    runLastIteration(Loop, std::move(Head), Made);
}

} // namespace mpitidy::engine
