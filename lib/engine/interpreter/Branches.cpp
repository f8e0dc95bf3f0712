// Branches and jumps.

#include "lib/engine/divergence/DivergentCollectives.h"
#include "lib/engine/interpreter/Interpreter.h"
#include "lib/engine/memory/Arithmetic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;
using Cause = OpenBranches::Kind;

constexpr std::size_t ObjectsPerStep = 16;

OpenBranches Interpreter::Frame::openBranches() const {
  OpenBranches Most = Arms | Departed;
  for (const Jump &Each : Jumps)
    Most |= Each.Under;
  return Most;
}

OpenBranches Interpreter::openBranches() const {
  OpenBranches Most;
  for (const Frame &Each : Frames)
    Most |= Each.openBranches();
  return Most;
}

OpenBranches Interpreter::enclosingBranches() const {
  OpenBranches Most;
  for (const Frame &Each : Frames)
    Most |= Each.Arms;
  return Most;
}

Certainty Interpreter::certainty() const {
  auto Guesses = [](const Frame &Each) {
    return Each.openBranches().is(Cause::Opaque);
  };
  if (ScenarioMayHaveStopped || llvm::any_of(llvm::drop_begin(Frames), Guesses))
    return Certainty::CallerDependent;
  if (!Guesses(Frames.front()))
    return Certainty::Sure;
  return chosen().empty() ? Certainty::Guessed : Certainty::CallerDependent;
}

/// What one rank takes the input to be holds for the others too.
const Scenario &Interpreter::chosen() const {
  return Plan.Net ? Plan.Net->Found.Chosen : Chosen;
}

CallContext Interpreter::context() const {
  return {CallStack,       Frames.back().Locals,     chosen(),
          certainty(),     (Tested & FromRank) != 0, RankWasBounded,
          LoopTraits != 0, Ended.WentWrong,          !openBranches().HidesCalls,
          Premise};
}

bool Interpreter::followsFrom(const Status &Earlier, bool PastReturns) const {
  OpenBranches Open;
  for (const Frame &Each : Frames) {
    Open |= Each.Arms;
    // What a function does after an early return is meant to be reached.
    for (const Jump &Away : Each.Jumps)
      if (Away.Label != ReturnLabel || Each.EnteredAt > Earlier.Since ||
          !PastReturns)
        Open |= Away.Under;
  }
  return !ScenarioMayHaveStopped &&
         (Earlier.IsPartial ? Open.Since : Open.GuessedAt) <= Earlier.Since;
}

/// Whether a path waits to go on somewhere inside the statement.
bool Interpreter::isAwaited(const ir::Node &Statement) {
  bool HoldsStatements =
      Statement.is(NodeKind::Block) || Statement.is(NodeKind::If) ||
      Statement.is(NodeKind::Loop) || Statement.is(NodeKind::Try) ||
      Statement.is(NodeKind::Label);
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
OpenBranches Interpreter::test(const ir::Node &Condition, State &Otherwise) {
  if (!Heap.Now.Live)
    return {};
  if (Condition.is(NodeKind::And) || Condition.is(NodeKind::Or))
    return testBoth(Condition, Otherwise);
  if (Condition.is(NodeKind::Not)) {
    OpenBranches Found = test(Condition.operand(0), Otherwise);
    std::swap(Heap.Now, Otherwise);
    return Found;
  }
  if (Condition.is(NodeKind::Convert) && Condition.Ty->is(ir::TypeKind::Bool))
    return test(Condition.operand(0), Otherwise);

  Integer Truth = truthOf(Heap, evaluate(Condition));
  LastTraits |= Truth.traits();
  Ended.DependsOnWorld |= Truth.has(FromRank);
  if (!Heap.Now.Live)
    return {};
  if (std::optional<bool> Holds = Heap.Now.Known.decide(Truth)) {
    if (!*Holds)
      Otherwise = std::exchange(Heap.Now, State());
    return {};
  }
  // Copying and joining a state costs in proportion to its size.
  Ended.Steps += Heap.Now.Objects.size() / ObjectsPerStep;
  Otherwise = Heap.Now;
  Heap.Now.Live = Heap.Now.Known.assume(Truth, true);
  Otherwise.Live = Otherwise.Known.assume(Truth, false);
  if (!Heap.Now.Live || !Otherwise.Live)
    return {};
  LastTruth = Truth;
  OpenBranches Open = OpenBranches::at(
      ++Moment, Truth.isInput() ? Cause::Input : Cause::Opaque);
  if (Plan.Tests && !Truth.has(FromRank))
    Open.StoredRank = Plan.Tests->Stored.find(Truth);
  if (Truth.has(FromRank) || Open.StoredRank) {
    Open.RankTest = &Condition;
    Open.RankTestedAt = Moment;
    Open.AroundRankTest = enclosingBranches().Since;
  }
  return Open;
}

OpenBranches Interpreter::testBoth(const ir::Node &Condition,
                                   State &Otherwise) {
  // `a || b` is `!(!a && !b)`.
  auto Test = [&](unsigned Index, State &Rest) {
    OpenBranches Found = test(Condition.operand(Index), Rest);
    if (Condition.is(NodeKind::Or))
      std::swap(Heap.Now, Rest);
    return Found;
  };
  OpenBranches First = Test(0, Otherwise);
  llvm::SaveAndRestore Inside(frame().Arms, frame().Arms | First);
  State Later;
  OpenBranches Second = Test(1, Later);
  joinInto(Otherwise, std::move(Later));
  if (Condition.is(NodeKind::Or))
    std::swap(Heap.Now, Otherwise);
  return Heap.Now.Live && Otherwise.Live ? First | Second : OpenBranches();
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

/// Whether the facts of the path say all that taking this arm implies. Of
/// `a || b` being true they say nothing.
static bool leavesConstraints(const ir::Node &Condition, bool Holds) {
  const ir::Node &Test = Condition.unconverted();
  if (Test.is(NodeKind::Not))
    return leavesConstraints(Test.operand(0), !Holds);
  if (!Test.is(NodeKind::And) && !Test.is(NodeKind::Or))
    return true;
  return Holds == Test.is(NodeKind::And) &&
         leavesConstraints(Test.operand(0), Holds) &&
         leavesConstraints(Test.operand(1), Holds);
}

/// Tests the condition of `If`, and takes the scenario's arm if it names one.
OpenBranches Interpreter::choose(const ir::Node &If, State &Otherwise) {
  const auto *Choice = llvm::find_if(
      Plan.Choices, [&](const auto &Each) { return Each.first == &If; });
  bool IsOpen = Choice != Plan.Choices.end() && Heap.Now.Live &&
                !llvm::is_contained(Chosen, *Choice);
  bool Shares = IsOpen && Mpi.Link && !openBranches().HidesCalls;
  if (Shares)
    Mpi.Link->shareInput();
  LastTraits = 0;
  OpenBranches Found = test(If.operand(0), Otherwise);
  Tested |= LastTraits;
  if (!IsOpen || !Found.is(Cause::Input))
    return Found;
  Chosen.push_back(*Choice);
  if (Plan.Net)
    Plan.Net->noteChoice(Plan.Rank, *Choice,
                         leavesConstraints(If.operand(0), Choice->second));
  if (Shares) {
    llvm::SaveAndRestore Taken(Heap.Now, Choice->second ? Heap.Now : Otherwise);
    Mpi.Link->shareInput();
  }
  (Choice->second ? Otherwise : Heap.Now).Live = false;
  return {};
}

void Interpreter::noteInputBranch(const ir::Node &If, bool ThenLeaves,
                                  bool ElseLeaves) {
  if (ThenLeaves == ElseLeaves)
    Ended.InputBranches.insert(&If);
  else if (!llvm::is_contained(llvm::make_first_range(Ended.InputExits), &If))
    Ended.InputExits.emplace_back(&If, ElseLeaves);
}

Value Interpreter::branch(const ir::Node &If) {
  State Other;
  OpenBranches Found = choose(If, Other);
  auto Before = std::pair(Heap.version(), MpiCalls);
  OpenBranches Outside = frame().Arms;
  llvm::SaveAndRestore Inside(
      frame().Arms,
      Outside |
          (isAwaited(If) ? OpenBranches::at(++Moment, Cause::Opaque) : Found));
  llvm::SaveAndRestore Deeper(BranchDepth, BranchDepth + 1);
  Value Then = evaluate(If.operand(1));
  std::swap(Heap.Now, Other);
  // With the first arm gone, as by aborting, the second is the only way on.
  if (!Other.Live)
    frame().Arms = Outside;
  Value Else = If.Operands.size() > 2 ? evaluate(If.operand(2)) : Value();
  Value Result = Other.Live ? Then : Else;
  bool Yields = If.Ty->isIntegral() || If.Ty->is(ir::TypeKind::Pointer);
  bool BothGoOn = Other.Live && Heap.Now.Live;
  // An arm that has aborted leaves no doubt behind.
  if (Found.is(Cause::Input) &&
      (BothGoOn ? Yields || Before != std::pair(Heap.version(), MpiCalls)
                : llvm::any_of(frame().Jumps,
                               [&](const Jump &Each) {
                                 return Each.Under.Since >= Found.Since;
                               }) ||
                      Frames.front().Departed.Since >= Found.Since))
    noteInputBranch(If, !Other.Live, !Heap.Now.Live);
  if (BothGoOn)
    Result = Yields ? Heap.join(Then, Else, *If.Ty) : Value();
  Heap.join(std::move(Other));
  return Result;
}

void Interpreter::forgetFrame() {
  for (Object *Local : frame().Locals)
    if (Local)
      Heap.forget(*Local);
  Heap.forgetEscaped();
}

void Interpreter::jump(std::int64_t Label) {
  mayThrow();
  OpenBranches Under = frame().openBranches();
  State Leaving = std::exchange(Heap.Now, State());
  // A label that is jumped back to already stands for every such visit.
  if (llvm::is_contained(frame().LabelsPassed, Label))
    return;
  for (Jump &Each : frame().Jumps) {
    if (Each.Label == Label) {
      joinInto(Each.Waiting, std::move(Leaving));
      Each.Under |= Under;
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
  ++Arrivals;
  // The paths that have already run to the end are not joined here.
  if (frame().IsRevisited)
    frame().Departed |= Arriving->Under;
  Heap.join(std::move(Arriving->Waiting));
  Jumps.erase(Arriving);
}

void Interpreter::passLabel(const ir::Node &Label) {
  bool FallsIn = Heap.Now.Live;
  arriveAt(Label.label());
  if (!Label.JumpedBackTo || !Heap.Now.Live)
    return;
  // A jump backwards makes no loop until it is made again.
  if (frame().IsRevisited && !FallsIn &&
      !llvm::is_contained(frame().LabelsEntered, Label.label())) {
    frame().LabelsEntered.push_back(Label.label());
    return;
  }
  frame().LabelsPassed.push_back(Label.label());
  frame().Departed.HidesCalls = true;
  forgetFrame();
  Mpi.Lives.forget();
}

/// Goes through the body again for the paths that wait at a label behind them.
void Interpreter::followBackwardJumps(const ir::Node &Body) {
  while (isAwaited(Body)) {
    if (Heap.Now.Live)
      jump(ReturnLabel);
    frame().IsRevisited = true;
    std::uint64_t Before = Arrivals;
    evaluate(Body);
    if (Arrivals == Before)
      return;
  }
}

/// An exception here would leave the handlers around it this state.
void Interpreter::mayThrow() {
  if (!Heap.Now.Live)
    return;
  for (State &Each : Thrown) {
    Ended.Steps += Heap.Now.Objects.size() / ObjectsPerStep;
    joinInto(Each, Heap.Now);
  }
}

void Interpreter::attempt(const ir::Node &Try) {
  if (!Plan.EntersHandlers) {
    Ended.PassedHandlers = true;
    evaluate(Try.operand(0));
    return;
  }
  // Nothing tells whether the body throws, or what.
  auto Guess = [&] {
    return frame().Arms | OpenBranches::at(++Moment, Cause::Opaque);
  };
  llvm::SaveAndRestore Inside(frame().Arms, Guess());
  llvm::SaveAndRestore Deeper(BranchDepth, BranchDepth + 1);
  Thrown.push_back(Heap.Now);
  evaluate(Try.operand(0));
  mayThrow();
  State Caught = std::move(Thrown.back());
  Thrown.pop_back();
  frame().Arms = Guess();
  for (const ir::Node *Handler : llvm::drop_begin(Try.Operands)) {
    State Done = std::exchange(Heap.Now, Caught);
    evaluate(*Handler);
    Heap.join(std::move(Done));
  }
}

void Interpreter::leave(const ir::Node &Return) {
  Value Result =
      Return.Operands.empty() ? Value() : evaluate(Return.operand(0));
  if (!Heap.Now.Live)
    return;
  if (frame().Of && frame().Of->IsEntry && Result.constant().value_or(0) != 0) {
    if (Plan.Net && !openBranches() && !Mpi.isFinalized())
      Plan.Net->Found.IsVoid = true;
    Heap.Now = State();
    return;
  }
  if (Frames.size() == 1 && frame().Of->IsEntry)
    Mpi.Lives.endProgram(Return);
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
  OpenBranches Under = openBranches();
  if (!Under)
    Ended.Rejected |= (Failed || !Mpi.isFinalized()) && Tested;
  else if (Under.is(Cause::Opaque))
    mayStopUnseen();
  if (Plan.Net && !Under && !Mpi.isFinalized())
    Plan.Net->Found.IsVoid = true;
  if (Failed && Plan.Tests)
    Plan.Tests->meetAbort(Heap.Now.Known, Under);
  if (Failed)
    Mpi.Lives.abandonSince(Under.Since);
  else
    Frames.front().Departed |= Under;
  Heap.Now = State();
}

/// A guard may end in a call that is out of view, or on a flag that is.
void Interpreter::mayStopUnseen() {
  Ended.MayHaveRejected |= (Tested & FromSize) != 0;
  ScenarioMayHaveStopped |= !chosen().empty();
}

/// The program does something undefined here, outside MPI.
void Interpreter::goWrong() {
  if (!openBranches())
    Ended.WentWrong = true;
  else
    Heap.Now = State();
}

} // namespace mpitidy::engine
