// Executes a function of the IR abstractly, as one rank.
//
// It follows a single state. Where it cannot decide a branch it runs both arms
// and joins them, and a loop that it cannot unroll is widened to a fixed point.
// This class hands each node to the part of the interpreter that executes it.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_INTERPRETER_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_INTERPRETER_H

#include "lib/engine/interpreter/Calls.h"
#include "lib/engine/interpreter/LibraryCalls.h"
#include "lib/engine/interpreter/Regions.h"

namespace mpitidy::engine {

class Interpreter final : Execution {
public:
  Interpreter(const RunPlan &Plan, const RunContext &Around)
      : Execution(Plan, Around) {}

  /// Runs the root function. May be called once.
  RunResult run();

private:
  Value evaluate(const ir::Node &Next) override;
  Value dispatch(const ir::Node &Next);
  Value constant(const ir::Node &Next);
  Value unknown(const ir::Node &Next);
  [[nodiscard]] llvm::SmallVector<Value, 8> rootArguments();
  void passStartupCode();
  void leaveWorld();

  Exceptions Handlers{*this};
  Variables Vars{*this, Handlers};
  Jumps Pending{*this, Vars, Handlers};
  Expressions Values{*this, Vars, Pending};
  Loops Iteration{*this, Vars, Pending, Values};
  Calls Functions{*this, Vars, Handlers, Pending};
  LibraryCalls Library{*this, Handlers, Pending, Values, Iteration};
  Regions Threaded{*this, Vars, Functions};
  unsigned Nesting = 0;
};

} // namespace mpitidy::engine

#endif
