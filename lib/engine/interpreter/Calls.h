// Executes calls of the program's functions: it follows the body where it can,
// and otherwise forgets all that the callee could change.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_CALLS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_CALLS_H

#include "lib/engine/interpreter/Jumps.h"
#include "lib/engine/memory/SummarizedCall.h"

namespace mpitidy::engine {

/// Whether the runs of the function follow its calls into all units.
bool isRunWhole(const ir::Function &Root, const link::Linker &Link);

class Calls {
public:
  Calls(Execution &Run, Variables &Vars, Exceptions &Handlers, Jumps &Pending)
      : Run(Run), Heap(Run.Heap), Vars(Vars), Handlers(Handlers),
        Pending(Pending) {}

  /// `Callee` is null if it is not known.
  Value call(const ir::Node &Site, const ir::Function *Callee,
             llvm::ArrayRef<const ir::Node *> Operands);
  /// Runs the body in a new frame. `Site` is null for the root function.
  Value enter(const ir::Function &Callee, const ir::Node *Site,
              llvm::ArrayRef<Value> Arguments);

  /// Another thread makes the call, at some time before this.
  void passThread(const ir::Node &Site, const ir::Function *Callee,
                  llvm::ArrayRef<Value> Arguments);

  /// Forgets what code with those effects may change.
  void applyEffects(const ir::Node &Site, const link::Effects &Does,
                    llvm::ArrayRef<PassedValue> Arguments);

private:
  /// Adds up the steps of some calls, which may nest.
  struct Tally {
    /// Returns false within another such call, which counts for both.
    bool start(std::uint64_t Now) {
      const bool IsOutermost = !Since;
      Since = Since.value_or(Now);
      return IsOutermost;
    }
    void stop(std::uint64_t Now) {
      Finished = until(Now);
      Since.reset();
    }
    [[nodiscard]] std::uint64_t until(std::uint64_t Now) const {
      return Finished + Now - Since.value_or(Now);
    }

    std::uint64_t Finished = 0;
    std::optional<std::uint64_t> Since;
  };

  [[nodiscard]] bool isInOtherUnit(const ir::Function &Callee) const;
  [[nodiscard]] bool isWorthFollowing(const ir::Function &Callee) const;
  [[nodiscard]] std::optional<Cause::Kind>
  obstacleTo(const ir::Function *Callee) const;
  Value follow(const ir::Node &Site, const ir::Function &Callee,
               llvm::ArrayRef<Value> Arguments);
  Value stepOver(const ir::Node &Site, const ir::Function *Callee,
                 llvm::ArrayRef<const ir::Node *> Operands,
                 llvm::ArrayRef<Value> Arguments, Cause::Kind Obstacle);

  Execution &Run;
  Memory &Heap;
  Variables &Vars;
  Exceptions &Handlers;
  Jumps &Pending;
  const bool RunsWhole = isRunWhole(*Run.Plan.Root, Run.Unit.Link);
  Tally InCallees;
  /// In other units.
  Tally Elsewhere;
};

} // namespace mpitidy::engine

#endif
