// Executes address arithmetic, loads, stores and operators.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_EXPRESSIONS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_EXPRESSIONS_H

#include "lib/engine/interpreter/Jumps.h"
#include "lib/engine/interpreter/KnownSlots.h"

namespace mpitidy::engine {

class Expressions {
public:
  Expressions(Execution &Run, Variables &Vars, Jumps &Exits)
      : Run(Run), Heap(Run.Heap), Vars(Vars), Exits(Exits) {}

  /// For a `Member` or an `Index`.
  Value offset(const ir::Node &Next);
  Value load(const ir::Node &Next);
  /// For a `Store` or an `Update`.
  Value store(const ir::Node &Next);
  Value binary(const ir::Node &Next);
  /// The program reads or writes through the pointer.
  void dereference(const Value &Pointer, const ir::Node &Use);

  /// Gives the list that the builtin reads the length that facts prove for it.
  void refineList(const ir::Node &Call, const Value &List);
  /// Calls `Action`, and returns the right side minus the left of the last
  /// comparison that it executed, in a callee or not. For pointers that is a
  /// number of elements. Lost if there was no comparison.
  Integer measureGap(llvm::function_ref<void()> Action);

private:
  Value evaluateAddress(const ir::Node &Address);
  void checkAccess(const Value &Pointer, const ir::Node &Access);

  Execution &Run;
  Memory &Heap;
  Variables &Vars;
  Jumps &Exits;
  KnownSlots Slots{Run, Vars};
  /// The result of the innermost `measureGap` that is running, or null.
  Integer *Measured = nullptr;
};

} // namespace mpitidy::engine

#endif
