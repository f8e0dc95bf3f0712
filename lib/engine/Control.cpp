// Branches, loops and jumps.

#include "lib/engine/Arithmetic.h"
#include "lib/engine/Interpreter.h"
#include "lib/engine/RowTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;

/// How many iterations are unrolled of a loop that fills arrays or calls MPI,
/// and of any other.
constexpr std::int64_t MostTrips = 66;
constexpr std::int64_t MostIdleTrips = 10;
constexpr std::uint64_t MostStepsUnrolled = 12000;
constexpr std::uint64_t MostIdleSteps = 1500;
constexpr unsigned MostWidenings = 5;
constexpr std::size_t ObjectsPerStep = 16;

Interpreter::Doubt Interpreter::Frame::doubt() const {
  Doubt Most = std::max(Arms, Departed);
  for (const Jump &Each : Jumps)
    Most = std::max(Most, Each.Under);
  return Most;
}

Interpreter::Doubt Interpreter::doubt() const {
  Doubt Most = Doubt::None;
  for (const Frame &Each : Frames)
    Most = std::max(Most, Each.doubt());
  return Most;
}

Certainty Interpreter::certainty() const {
  auto Guesses = [](const Frame &Each) {
    return Each.doubt() == Doubt::Opaque;
  };
  if (ScenarioMayHaveStopped || llvm::any_of(llvm::drop_begin(Frames), Guesses))
    return Certainty::Doubtful;
  if (!Guesses(Frames.front()))
    return Certainty::Sure;
  return Chosen.empty() ? Certainty::Guessed : Certainty::Doubtful;
}

/// Whether a path waits to go on somewhere inside the statement.
bool Interpreter::isAwaited(const ir::Node &Statement) {
  bool HoldsStatements =
      Statement.is(NodeKind::Block) || Statement.is(NodeKind::If) ||
      Statement.is(NodeKind::Loop) || Statement.is(NodeKind::Label);
  return HoldsStatements && llvm::any_of(frame().Jumps, [&](const Jump &Each) {
           return Unit.holdsLabel(Statement, Each.Label);
         });
}

void Interpreter::joinInto(State &Into, State Other) {
  std::swap(Heap.Now, Into);
  Heap.join(std::move(Other));
  std::swap(Heap.Now, Into);
}

/// Leaves the paths on which the condition holds as the current state, and the
/// others in `Otherwise`.
Interpreter::Doubt Interpreter::test(const ir::Node &Condition,
                                     State &Otherwise) {
  if (!Heap.Now.Live)
    return Doubt::None;
  if (Condition.is(NodeKind::And) || Condition.is(NodeKind::Or))
    return testBoth(Condition, Otherwise);
  if (Condition.is(NodeKind::Not)) {
    Doubt Found = test(Condition.operand(0), Otherwise);
    std::swap(Heap.Now, Otherwise);
    return Found;
  }
  if (Condition.is(NodeKind::Convert) && Condition.Ty->is(ir::TypeKind::Bool))
    return test(Condition.operand(0), Otherwise);

  Integer Truth = truthOf(Heap, evaluate(Condition));
  LastTraits |= Truth.traits();
  Ended.DependsOnWorld |= Truth.has(FromRank);
  if (!Heap.Now.Live)
    return Doubt::None;
  if (std::optional<bool> Holds = Heap.Now.Known.decide(Truth)) {
    if (!*Holds)
      Otherwise = std::exchange(Heap.Now, State());
    return Doubt::None;
  }
  // Copying and joining a state costs in proportion to its size.
  Ended.Steps += Heap.Now.Objects.size() / ObjectsPerStep;
  Otherwise = Heap.Now;
  Heap.Now.Live = Heap.Now.Known.assume(Truth, true);
  Otherwise.Live = Otherwise.Known.assume(Truth, false);
  if (!Heap.Now.Live || !Otherwise.Live)
    return Doubt::None;
  return Truth.isInput() ? Doubt::Input : Doubt::Opaque;
}

Interpreter::Doubt Interpreter::testBoth(const ir::Node &Condition,
                                         State &Otherwise) {
  // `a || b` is `!(!a && !b)`.
  auto Test = [&](unsigned Index, State &Rest) {
    Doubt Found = test(Condition.operand(Index), Rest);
    if (Condition.is(NodeKind::Or))
      std::swap(Heap.Now, Rest);
    return Found;
  };
  Doubt First = Test(0, Otherwise);
  llvm::SaveAndRestore Inside(frame().Arms, std::max(frame().Arms, First));
  State Later;
  Doubt Second = Test(1, Later);
  joinInto(Otherwise, std::move(Later));
  if (Condition.is(NodeKind::Or))
    std::swap(Heap.Now, Otherwise);
  return Heap.Now.Live && Otherwise.Live ? std::max(First, Second)
                                         : Doubt::None;
}

Value Interpreter::logical(const ir::Node &Condition) {
  State Otherwise;
  llvm::SaveAndRestore Own(LastTraits, std::uint8_t{0});
  test(Condition, Otherwise);
  Integer Result = Heap.Now.Live && Otherwise.Live ? Heap.Algebra.fresh({0, 1})
                                                   : Integer(Heap.Now.Live);
  Heap.join(std::move(Otherwise));
  return Value::integer(Result.with(LastTraits & (FromSize | FromRank)));
}

/// Tests the condition of `If`, and takes the scenario's arm if it names one.
Interpreter::Doubt Interpreter::choose(const ir::Node &If, State &Otherwise) {
  LastTraits = 0;
  Doubt Found = test(If.operand(0), Otherwise);
  Tested |= LastTraits;
  if (Found != Doubt::Input ||
      llvm::is_contained(llvm::make_first_range(Chosen), &If))
    return Found;
  for (auto [Branch, Holds] : Planned.Choices) {
    if (Branch == &If) {
      Chosen.emplace_back(Branch, Holds);
      (Holds ? Otherwise : Heap.Now).Live = false;
      return Doubt::None;
    }
  }
  return Found;
}

Value Interpreter::branch(const ir::Node &If) {
  State Other;
  Doubt Found = choose(If, Other);
  unsigned Before = Heap.version();
  Doubt Outside = frame().Arms;
  llvm::SaveAndRestore Inside(
      frame().Arms, isAwaited(If) ? Doubt::Opaque : std::max(Outside, Found));
  Value Then = evaluate(If.operand(1));
  std::swap(Heap.Now, Other);
  // With the first arm gone, as by aborting, the second is the only way on.
  if (!Other.Live)
    frame().Arms = Outside;
  Value Else = If.Operands.size() > 2 ? evaluate(If.operand(2)) : Value();

  Value Result = Other.Live ? Then : Else;
  if (Other.Live && Heap.Now.Live) {
    bool Yields = If.Ty->isIntegral() || If.Ty->is(ir::TypeKind::Pointer);
    if (Found == Doubt::Input && (Yields || Heap.version() != Before))
      Ended.InputBranches.insert(&If);
    Result = Yields ? Heap.join(Then, Else, *If.Ty) : Value();
  }
  Heap.join(std::move(Other));
  return Result;
}

/// A sum over the ranks fills no array, and still gives a buffer its size.
std::int64_t Interpreter::idleTrips() const {
  return std::clamp<std::int64_t>(Planned.Processes, MostIdleTrips, MostTrips);
}

/// Steps over a loop that computes reals, unless it is a short one that may
/// count something or show an array to be too short.
bool Interpreter::skipNumerics(const ir::Node &Loop) {
  const Numerics::Variables *Changed = Unit.Numeric.scalarsChangedBy(Loop);
  if (!Changed || !Heap.Now.Live || isAwaited(Loop))
    return false;
  State Before = Heap.Now;
  LastGap = {};
  evaluate(Loop.operand(0));
  Heap.Now = std::move(Before);
  std::int64_t Limit = idleTrips();
  if (LastGap.constant() &&
      Interval{-Limit, Limit}.contains(*LastGap.constant()) &&
      Ended.Steps < ThriftFrom)
    return false;
  for (const ir::Variable *Var : *Changed)
    Heap.forget(objectOf(*Var));
  return true;
}

void Interpreter::loop(const ir::Node &Loop) {
  if (skipNumerics(Loop))
    return;
  State Head = Heap.Now;
  State Exit;
  std::uint64_t FirstStep = Ended.Steps;
  std::uint64_t FirstEvent = Events;
  llvm::SaveAndRestore Inside(frame().Arms);
  llvm::SaveAndRestore Counted(LoopTraits);
  Doubt Outside = frame().doubt();
  for (std::int64_t Trips = 1;; ++Trips) {
    Doubt Found = Doubt::None;
    LastGap = {};
    if (Trips > 1 || !Loop.TestsLast) {
      State Done;
      Found = test(Loop.operand(0), Done);
      joinInto(Exit, std::move(Done));
      frame().Arms = std::max(frame().Arms, Found);
    }
    std::optional<std::int64_t> Gap = LastGap.constant();
    LoopTraits |= LastGap.traits() & FromSize;
    evaluate(Loop.operand(1));
    evaluate(Loop.operand(2));
    if (!Heap.Now.Live)
      break;

    // A loop that counts towards a bound says at once how long it will be.
    std::int64_t Limit = Events == FirstEvent ? idleTrips() : MostTrips;
    std::uint64_t Allowed =
        Events == FirstEvent ? MostIdleSteps : MostStepsUnrolled;
    std::int64_t Left =
        std::abs(std::clamp(Gap.value_or(1), -Limit - 1, Limit + 1));
    std::uint64_t Expected = (Ended.Steps - FirstStep) / Trips * (Trips + Left);
    bool MayEndAnyTime = !Gap && frame().doubt() > Outside;
    if (Found != Doubt::None || MayEndAnyTime || Trips + Left > Limit + 1 ||
        (Left > 1 && Expected > Allowed) || Ended.Steps > ThriftFrom) {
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
  const ir::Node *Store = findRowStore(Loop);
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
  frame().Arms = Doubt::Opaque;
  LoopVersions Versions;
  Heap.widen(Head, Versions);
  for (unsigned Round = 1;; ++Round) {
    Heap.Now = Head;
    if (Round == MostWidenings)
      forgetFrame();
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

void Interpreter::forgetFrame() {
  for (Object *Local : frame().Locals)
    if (Local)
      Heap.forget(*Local);
  Heap.forgetEscaped();
}

void Interpreter::jump(std::int64_t Label) {
  Doubt Under = frame().doubt();
  State Leaving = std::exchange(Heap.Now, State());
  // A label that is jumped back to already stands for every such visit.
  if (llvm::is_contained(frame().LabelsPassed, Label))
    return;
  for (Jump &Each : frame().Jumps) {
    if (Each.Label == Label) {
      joinInto(Each.Waiting, std::move(Leaving));
      Each.Under = std::max(Each.Under, Under);
      return;
    }
  }
  frame().Jumps.push_back({Label, std::move(Leaving), Under});
}

void Interpreter::arriveAt(std::int64_t Label) {
  auto &Jumps = frame().Jumps;
  auto *Arriving = llvm::find_if(
      Jumps, [&](const Jump &Each) { return Each.Label == Label; });
  if (Arriving == Jumps.end())
    return;
  Heap.join(std::move(Arriving->Waiting));
  Jumps.erase(Arriving);
}

void Interpreter::leave(const ir::Node &Return) {
  Value Result =
      Return.Operands.empty() ? Value() : evaluate(Return.operand(0));
  if (!Heap.Now.Live)
    return;
  if (frame().Of && frame().Of->IsEntry && Result.constant().value_or(0) != 0) {
    Heap.Now = State();
    return;
  }
  bool IsFirst = llvm::none_of(frame().Jumps, [](const Jump &Each) {
    return Each.Label == ReturnLabel;
  });
  if (IsFirst)
    frame().Result = Result;
  else if (!Return.Operands.empty())
    frame().Result = Heap.join(frame().Result, Result, *Return.operand(0).Ty);
  jump(ReturnLabel);
}

/// Ends the program on this path.
void Interpreter::stop(bool Failed) {
  Doubt Under = doubt();
  if (Under == Doubt::None)
    Ended.Rejected |= (Failed || !Mpi.isFinalized()) && Tested;
  else if (Under == Doubt::Opaque)
    mayStopUnseen();
  if (!Failed)
    Frames.front().Departed = std::max(Frames.front().Departed, Under);
  Heap.Now = State();
}

/// A guard may end in a call that is out of view, or on a flag that is.
void Interpreter::mayStopUnseen() {
  Ended.MayHaveRejected |= (Tested & FromSize) != 0;
  ScenarioMayHaveStopped |= !Chosen.empty();
}

/// The program does something undefined here, outside MPI.
void Interpreter::goWrong() {
  if (doubt() == Doubt::None)
    Ended.WentWrong = true;
  else
    Heap.Now = State();
}

} // namespace mpitidy::engine
