// Executes calls of the program's functions: it follows the body where it can,
// and otherwise forgets all that the callee could change.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_CALLS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_CALLS_H

#include "lib/engine/interpreter/Jumps.h"

namespace mpitidy::engine {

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

private:
  [[nodiscard]] std::optional<Cause::Kind>
  obstacleTo(const ir::Function *Callee) const;
  Value follow(const ir::Node &Site, const ir::Function &Callee,
               llvm::ArrayRef<Value> Arguments);
  Value stepOver(const ir::Node &Site, const ir::Function *Callee,
                 llvm::ArrayRef<Value> Arguments, Cause::Kind Obstacle);

  Execution &Run;
  Memory &Heap;
  Variables &Vars;
  Exceptions &Handlers;
  Jumps &Pending;
};

} // namespace mpitidy::engine

#endif
