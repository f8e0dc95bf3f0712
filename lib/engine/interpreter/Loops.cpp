// Loops: unrolled, summarised, or stepped over.

#include "lib/analysis/RowTable.h"
#include "lib/engine/interpreter/Interpreter.h"
#include "lib/engine/memory/Arithmetic.h"
#include "lib/ir/Search.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;
using ir::Operator;

/// How many iterations are unrolled of a loop that fills arrays or calls MPI,
/// and of any other.
constexpr std::int64_t MostTrips = 66;
constexpr std::int64_t MostIdleTrips = 10;
constexpr std::uint64_t MostStepsUnrolled = 12000;
constexpr std::uint64_t MostIdleSteps = 1500;
constexpr unsigned MostWidenings = 5;
constexpr std::uint64_t MostProbeSteps = 20000;

/// A sum over the ranks fills no array, and still gives a buffer its size.
std::int64_t Interpreter::idleTrips() const {
  return std::clamp<std::int64_t>(Plan.Processes, MostIdleTrips, MostTrips);
}

/// Runs code that is otherwise stepped over, for the memory that it touches.
void Interpreter::probe(llvm::function_ref<void()> Run) {
  if (ProbeSteps > MostProbeSteps)
    return;
  llvm::SaveAndRestore Probing(IsProbing, true);
  llvm::SaveAndRestore Inside(frame().Arms);
  llvm::SaveAndRestore Thrift(SummarizeFrom,
                              Ended.Steps + MostProbeSteps - ProbeSteps);
  RunResult Before = Ended;
  State Kept = Heap.Now;
  Run();
  // What a fault found meanwhile has made unknown is not to be found again.
  if (Heap.Now.Live)
    Kept.Resources = Heap.Now.Resources;
  Heap.Now = std::move(Kept);
  ProbeSteps += Ended.Steps - Before.Steps;
  Ended = std::move(Before);
}

void Interpreter::probeTrip(const ir::Node &Loop) {
  State Done;
  OpenBranches Found = test(Loop.operand(0), Done);
  Found.GuessedAt = 0;
  frame().Arms |= Found;
  evaluate(Loop.operand(1));
}

/// For `for (…; i < bound; ++i)`, where the bound is `Gap` beyond `i`.
void Interpreter::probeLastTrip(const ir::Node &Loop, const Integer &Gap) {
  const ir::Node &Test = Loop.operand(0).unconverted();
  const ir::Node &Step = Loop.operand(2);
  if (!Test.is(NodeKind::Binary) || !Step.is(NodeKind::Update) ||
      (Test.Op != Operator::Less && Test.Op != Operator::LessEqual) ||
      Step.Op != Operator::Add || !Step.Ty->isIntegral() || Gap.isLost())
    return;
  const ir::Variable *Counter = Step.operand(0).Var;
  const ir::Node &Compared = Test.operand(0).unconverted();
  const ir::Node &Stride = Step.operand(1).unconverted();
  if (!Counter || !Compared.is(NodeKind::Load) ||
      Compared.operand(0).Var != Counter || !Stride.is(NodeKind::Integer) ||
      Stride.number() != 1 ||
      ir::anyNode(Loop.operand(1), [&](const ir::Node &Each) {
        return (Each.is(NodeKind::Store) || Each.is(NodeKind::Update)) &&
               Each.operand(0).Var == Counter;
      }))
    return;
  Integer Trips = Gap + (Test.Op == Operator::LessEqual);
  if (!Heap.Now.Known.assumeWithin(Trips, Interval::atLeast(1)))
    return;
  Value At = Value::pointer(&objectOf(*Counter));
  Integer Last = Heap.load(At, *Step.Ty).number() + Trips - 1;
  for (const ir::Variable *Var : *Unit.RealOnly.scalarsChangedBy(Loop))
    Heap.forget(objectOf(*Var));
  if (!Last.isLost()) {
    Heap.store(At, Value::integer(Last), *Step.Ty, &Step);
    frame().Arms.Since = ++Moment;
    probeTrip(Loop);
  }
}

/// Steps over a loop that computes reals, unless it is a short one that may
/// count something or show an array to be too short.
bool Interpreter::skipRealOnlyLoop(const ir::Node &Loop) {
  const analysis::RealOnlyCode::Variables *Changed =
      Unit.RealOnly.scalarsChangedBy(Loop);
  if (!Changed || !Heap.Now.Live || isAwaited(Loop))
    return false;
  State Before = Heap.Now;
  LastGap = {};
  evaluate(Loop.operand(0));
  Heap.Now = std::move(Before);
  Integer Gap = LastGap;
  std::int64_t Limit = idleTrips();
  if (LastGap.constant() &&
      Interval{-Limit, Limit}.contains(*LastGap.constant()) &&
      Ended.Steps < SummarizeFrom && !IsProbing)
    return false;
  // The ends of an array are where its halo is.
  if (Mpi.Lives.hasBuffersInFlight()) {
    probe([&] { probeTrip(Loop); });
    probe([&] { probeLastTrip(Loop, Gap); });
  }
  for (const ir::Variable *Var : *Changed)
    Heap.forget(objectOf(*Var));
  return true;
}

/// Tests the condition before an iteration. A loop that may or may not run is
/// taken to run, and its first iteration to be one that the ranks make
/// together.
OpenBranches Interpreter::enterTrip(const ir::Node &Loop, std::int64_t Trip,
                                    State &Exit) {
  if (Trip == 1 && Mpi.Link && Heap.Now.Live && Unit.effectsOf(Loop).CallsMpi &&
      !openBranches().HidesCalls)
    Mpi.Link->shareInput();
  State Done;
  OpenBranches Found = test(Loop.operand(0), Done);
  joinInto(Exit, std::move(Done));
  Found.GuessedAt = 0;
  if (Found && Trip == 1 && Plan.Net && !openBranches().HidesCalls) {
    Found.HidesCalls = false;
    // Otherwise it is shared only by ranks that test the very same value.
    const ir::Node &Test = Loop.operand(0).unconverted();
    bool IsShared = (Test.is(NodeKind::Binary) &&
                     Test.operand(0).Ty->is(ir::TypeKind::Real)) ||
                    Unit.effectsOf(Loop).CallsCollective;
    if (Found.is(OpenBranches::Kind::Input))
      Plan.Net->noteInputLoop();
    else
      Premise = llvm::hash_combine(Premise, IsShared ? llvm::hash_value(&Loop)
                                                     : LastTruth.hash()) |
                1;
    Plan.Net->assume(Plan.Rank, Premise);
  }
  frame().Arms |= Found;
  return Found;
}

/// What an inner loop of such a nest computes is lost anyway, and each level
/// that is first unrolled multiplies the cost.
bool Interpreter::summarizeAtOnce(const ir::Node &Loop) {
  if (!IsInIdleLoop || !Heap.Now.Live || Loop.TestsLast || isAwaited(Loop) ||
      Mpi.Lives.hasBuffersInFlight())
    return false;
  llvm::SaveAndRestore Inside(frame().Arms);
  State Head = Heap.Now;
  State Exit;
  for (const ir::Variable *Var : Unit.countersOf(Loop))
    if (Object &Counter = objectOf(*Var); Heap.isAlive(Counter))
      Heap.forget(Counter);
  summarize(Loop, std::move(Head), Exit);
  Heap.Now = std::move(Exit);
  return true;
}

void Interpreter::loop(const ir::Node &Loop) {
  if (skipRealOnlyLoop(Loop) || summarizeAtOnce(Loop))
    return;
  llvm::SaveAndRestore Idle(IsInIdleLoop);
  State Head = Heap.Now;
  State Exit;
  std::uint64_t FirstStep = Ended.Steps;
  std::uint64_t FirstEvent = Events;
  unsigned FirstResource = Mpi.Lives.nextId();
  unsigned FirstMoment = ++Moment;
  llvm::SaveAndRestore Inside(frame().Arms);
  llvm::SaveAndRestore Counted(LoopTraits);
  llvm::SaveAndRestore Assumed(Premise);
  llvm::SaveAndRestore Poll(Polling, {Unit.effectsOf(Loop).Poll, false});
  OpenBranches::Kind Outside = frame().openBranches().Is;
  bool IsOpenEnded = false;
  for (std::int64_t Trips = 1;; ++Trips) {
    LastGap = {};
    if (Trips > 1 || !Loop.TestsLast)
      IsOpenEnded |= static_cast<bool>(enterTrip(Loop, Trips, Exit));
    IsInIdleLoop |= IsOpenEnded && !Unit.effectsOf(Loop).CallsMpi;
    std::optional<std::int64_t> Gap = LastGap.constant();
    LoopTraits |= LastGap.traits() & FromSize;
    evaluate(Loop.operand(1));
    evaluate(Loop.operand(2));
    if (!Heap.Now.Live)
      break;
    if (Trips > 1)
      Mpi.Lives.findLosses(FirstResource, ResourceFault::Kind::LostInLoop,
                           &Loop);

    // A loop that counts towards a bound says at once how long it will be.
    bool IsIdle =
        Events == FirstEvent && !(Plan.Net && Unit.effectsOf(Loop).CallsMpi);
    std::int64_t Limit = IsIdle ? idleTrips() : MostTrips;
    std::uint64_t Allowed = IsIdle ? MostIdleSteps : MostStepsUnrolled;
    std::int64_t Left =
        std::abs(std::clamp(Gap.value_or(1), -Limit - 1, Limit + 1));
    std::uint64_t Expected = (Ended.Steps - FirstStep) / Trips * (Trips + Left);
    bool MayEndAnyTime = !Gap && frame().openBranches().Is > Outside;
    bool IsTooLong = IsOpenEnded || MayEndAnyTime || Trips + Left > Limit + 1 ||
                     (Left > 1 && Expected > Allowed);
    // What one iteration leaves undone shows only in the next.
    if (Ended.Steps > SummarizeFrom ||
        (IsTooLong && (Trips > 1 || Events == FirstEvent ||
                       !Mpi.Lives.leavesWork(FirstMoment, FirstResource)))) {
      summarizeKeepingRow(Loop, Head.Live ? std::move(Head) : State(Heap.Now),
                          Exit);
      break;
    }
  }
  Heap.Now = std::move(Exit);
}

/// A summary forgets every entry of a table, but the first row of a matrix is
/// the one that programs hand to MPI.
void Interpreter::summarizeKeepingRow(const ir::Node &Loop, State Head,
                                      State &Exit) {
  const ir::Node *Store = analysis::findRowStore(Loop);
  Value Table = LastRowStore.first == Store ? LastRowStore.second : Value();
  Value Row;
  const ir::Node *Writer = nullptr;
  if (Store && Table.Target)
    Row = Heap.load(Value::pointer(Table.Target), *Store->Ty, &Writer);
  bool Keeps = Row.Target && Writer == Store && !Row.Target->IsShared;
  llvm::IntrusiveRefCntPtr<Contents> Held =
      Keeps ? Heap.contents(*Row.Target) : nullptr;
  summarize(Loop, std::move(Head), Exit);
  if (!Keeps || !Exit.Live)
    return;
  std::swap(Heap.Now, Exit);
  Heap.begin(*Row.Target, Held->Bytes, Heap.unknownCell(), Held->SizedBy);
  Heap.store(Value::pointer(Table.Target), Row, *Store->Ty, Store);
  std::swap(Heap.Now, Exit);
}

/// Runs the loop for all remaining iterations at once. `Head` is the state
/// before an earlier one.
void Interpreter::summarize(const ir::Node &Loop, State Head, State &Exit) {
  frame().Arms |= OpenBranches::at(++Moment, OpenBranches::Kind::Opaque);
  IsInIdleLoop |= !Unit.effectsOf(Loop).CallsMpi;
  LoopVersions Versions;
  Heap.widen(Head, Versions);
  for (unsigned Round = 1;; ++Round) {
    Heap.Now = Head;
    if (Round == MostWidenings) {
      forgetFrame();
      Mpi.Lives.forget();
    }
    State Done;
    test(Loop.operand(0), Done);
    evaluate(Loop.operand(1));
    evaluate(Loop.operand(2));
    if (Round == MostWidenings || !Heap.widen(Head, Versions)) {
      joinInto(Exit, std::move(Done));
      return;
    }
  }
}

} // namespace mpitidy::engine
