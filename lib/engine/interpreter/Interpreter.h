// Executes a function of the IR abstractly, as one rank.
//
// It follows a single state. Where it cannot decide a branch it runs both arms
// and joins them, and a loop that it cannot unroll is widened to a fixed point.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_INTERPRETER_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_INTERPRETER_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/Observer.h"
#include "lib/engine/events/OpenBranches.h"
#include "lib/engine/events/Run.h"
#include "lib/engine/memory/Memory.h"
#include "lib/engine/runtime/Runtime.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace mpitidy::engine {

class Interpreter : Path {
public:
  Interpreter(analysis::ModuleIndex &Unit, const RunPlan &Plan,
              Symbols &Algebra, Observer &Watcher);

  RunResult run();

private:
  /// A path that waits for its label.
  struct Jump {
    std::int64_t Label = 0;
    State Waiting;
    OpenBranches Under;
  };
  static constexpr std::int64_t ReturnLabel = -Interval::Infinity;

  struct Frame {
    const ir::Function *Of = nullptr;
    unsigned EnteredAt = 0;
    llvm::SmallVector<Object *, 8> Locals;
    /// That of the arms and loops being run.
    OpenBranches Arms;
    /// That of the paths that left without a label to wait at.
    OpenBranches Departed;
    llvm::SmallVector<Jump, 1> Jumps;
    llvm::SmallVector<std::int64_t, 1> LabelsPassed;
    /// The labels that a backward jump has been the first to come to.
    llvm::SmallVector<std::int64_t, 1> LabelsEntered;
    bool IsRevisited = false;
    Value Result;

    [[nodiscard]] OpenBranches openBranches() const;
  };

  // Interpreter.cpp: values and variables.
  [[nodiscard]] llvm::SmallVector<Value, 8> rootArguments();
  Value evaluate(const ir::Node &Next);
  Value compute(const ir::Node &Next);
  llvm::SmallVector<Value, 8> evaluateAll(llvm::ArrayRef<const ir::Node *> All);
  Value place(const ir::Node &Address);
  Object &objectOf(const ir::Variable &Var);
  Object &createGlobal(const ir::Variable &Var);
  void declare(const ir::Node &Declaration);
  Value literal(const ir::Node &String);
  Value offset(const ir::Node &Next);
  Value load(const ir::Node &Next);
  Value store(const ir::Node &Next);
  Value binary(const ir::Node &Next);
  void checkAccess(const Value &Pointer, const ir::Node &Access);
  void noteUse(const Value &Pointer, const ir::Node &Use);
  void noteImpliedCount(ir::Operator Op, const Value &Left, const Value &Right);

  // Control.cpp: branches and jumps.
  [[nodiscard]] CallContext context() const override;
  [[nodiscard]] bool followsFrom(const Status &Earlier,
                                 bool PastReturns) const override;
  [[nodiscard]] unsigned moment() const override { return Moment; }
  [[nodiscard]] const Scenario &chosen() const;
  void noteInputBranch(const ir::Node &If, bool ThenLeaves, bool ElseLeaves);
  Frame &frame() { return Frames.back(); }
  [[nodiscard]] OpenBranches openBranches() const;
  /// That of the branches around this place, without earlier exits.
  [[nodiscard]] OpenBranches enclosingBranches() const;
  [[nodiscard]] Certainty certainty() const;
  [[nodiscard]] bool isAwaited(const ir::Node &Statement);
  OpenBranches test(const ir::Node &Condition, State &Otherwise);
  OpenBranches testBoth(const ir::Node &Condition, State &Otherwise);
  Value logical(const ir::Node &Condition);
  Value branch(const ir::Node &If);
  OpenBranches choose(const ir::Node &If, State &Otherwise);
  void joinInto(State &Into, State Other);
  void forgetFrame();
  void jump(std::int64_t Label);
  void arriveAt(std::int64_t Label);
  void passLabel(const ir::Node &Label);
  void followBackwardJumps(const ir::Node &Body);
  void attempt(const ir::Node &Try);
  void mayThrow();
  void leave(const ir::Node &Return);
  void stop(bool Failed);
  void goWrong();
  void mayStopUnseen();

  // Loops.cpp
  void loop(const ir::Node &Loop);
  [[nodiscard]] bool skipRealOnlyLoop(const ir::Node &Loop);
  [[nodiscard]] bool summarizeAtOnce(const ir::Node &Loop);
  [[nodiscard]] std::int64_t idleTrips() const;
  void summarizeKeepingRow(const ir::Node &Loop, State Head, State &Exit);
  void summarize(const ir::Node &Loop, State Head, State &Exit);
  OpenBranches enterTrip(const ir::Node &Loop, std::int64_t Trip, State &Exit);
  void probe(llvm::function_ref<void()> Run);
  void probeTrip(const ir::Node &Loop);
  void probeLastTrip(const ir::Node &Loop, const Integer &Gap);

  // Calls.cpp: functions, builtins and MPI.
  Value call(const ir::Node &Site, const ir::Function *Callee,
             llvm::ArrayRef<const ir::Node *> Operands);
  Value enter(const ir::Function &Callee, llvm::ArrayRef<Value> Arguments);
  [[nodiscard]] bool canFollow(const ir::Function &Callee) const;
  Value builtin(const ir::Node &Site);
  Value callMpi(const ir::Node &Site);

  analysis::ModuleIndex &Unit;
  const RunPlan &Plan;
  Observer &Watcher;
  RunResult Ended;
  Memory Heap;
  Runtime Mpi;
  std::deque<Frame> Frames;
  llvm::SmallVector<const ir::Node *, 8> CallStack;
  llvm::DenseMap<const ir::Variable *, Object *> Globals;
  llvm::StringMap<Object *> Literals;
  /// The choices that this rank has made.
  Scenario Chosen;
  unsigned Moment = 0;
  /// For each `Try` whose body is running, the states that may have thrown.
  std::vector<State> Thrown;
  std::uint64_t Arrivals = 0;
  /// See `CallContext::Premise`.
  std::size_t Premise = 0;
  /// Spent on looking into code that is otherwise stepped over.
  std::uint64_t ProbeSteps = 0;
  bool IsProbing = false;
  /// The innermost loop calls no MPI, and its length is not known.
  bool IsInIdleLoop = false;
  /// The call that the innermost loop polls with, and whether it has been made.
  std::pair<const ir::Node *, bool> Polling;
  std::uint64_t MpiCalls = 0;

  /// Past this step, calls are not followed and loops are not unrolled.
  std::uint64_t SummarizeFrom;
  unsigned Nesting = 0;
  /// The branches around this place, known ones too.
  unsigned BranchDepth = 0;
  /// Counts what makes a loop worth unrolling: MPI calls and array entries.
  std::uint64_t Events = 0;
  /// The last store of a pointer into an array, and where it went.
  std::pair<const ir::Node *, Value> LastRowStore;
  /// The last condition that could not be decided.
  Integer LastTruth;
  /// How far apart the sides of the last comparison were.
  Integer LastGap;
  /// The traits of the conditions that `if` statements have tested.
  std::uint8_t Tested = 0;
  std::uint8_t LastTraits = 0;
  /// `FromSize` inside a loop that the size bounds.
  std::uint8_t LoopTraits = 0;
  bool RankWasBounded = false;
  bool GlobalsAreInitial = false;
  bool ScenarioMayHaveStopped = false;
};

} // namespace mpitidy::engine

#endif
