// Executes `Loop` in one of three ways. A short loop is unrolled. Any other is
// summarised, which widens its state to a fixed point, apart from its induction
// variables. One that only computes is stepped over, if a summary would keep
// nothing.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_LOOPS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_LOOPS_H

#include "lib/engine/interpreter/Conditions.h"
#include "lib/engine/interpreter/Expressions.h"
#include "lib/engine/memory/Induction.h"

namespace mpitidy::engine {

class Loops {
public:
  Loops(Execution &Run, Variables &Vars, Jumps &Pending, Expressions &Values)
      : Run(Run), Heap(Run.Heap), Vars(Vars), Pending(Pending), Values(Values) {
  }

  void run(const ir::Node &Loop);

  /// Whether the innermost loop repeats the call until that sets its flag.
  [[nodiscard]] bool polls(const ir::Node &Call) const {
    return Poll.Call == &Call;
  }
  /// Counts one execution of that call, and returns whether it is the first.
  [[nodiscard]] bool beginPoll() { return !std::exchange(Poll.WasMade, true); }

private:
  struct Polling {
    const ir::Node *Call = nullptr;
    bool WasMade = false;
  };

  /// What the iterations that were unrolled have shown.
  struct Progress {
    Induction Steps;
    /// The moment before the loop, and the branches around it.
    unsigned Since = 0;
    OpenBranches Outside;
    /// The distance from the counter to its bound at the first test.
    Integer FirstGap;
    /// The number of all iterations; lost until the summary has found it.
    Integer Iterations;
  };

  [[nodiscard]] bool skipRealOnly(const ir::Node &Loop);
  void probeIteration(const ir::Node &Loop);
  void probeLastIteration(const ir::Node &Loop, const Integer &Gap);

  void unroll(const ir::Node &Loop);
  [[nodiscard]] bool enterIteration(const ir::Node &Loop, bool IsFirst,
                                    State &Exit);
  void assumeEntered(const ir::Node &Loop, const Split &Tested);
  [[nodiscard]] std::int64_t scalarIterations() const;

  [[nodiscard]] bool stepOver(const ir::Node &Loop);
  [[nodiscard]] bool summarizeAtOnce(const ir::Node &Loop);
  void summarizeKeepingRow(const ir::Node &Loop, unsigned FirstVersion,
                           State Head, State &Exit, Progress &Made);
  void summarize(const ir::Node &Loop, State Head, State &Exit, Progress &Made);
  void runLastIteration(const ir::Node &Loop, State Head, Progress &Made);
  [[nodiscard]] bool hasLeftSince(unsigned Moment) const;

  Execution &Run;
  Memory &Heap;
  Variables &Vars;
  Jumps &Pending;
  Expressions &Values;
  Polling Poll;
  /// An enclosing loop does not communicate, and its length is not known.
  bool IsInComputeLoop = false;
};

} // namespace mpitidy::engine

#endif
