// Collects the statements of one body as they are made.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_EMITTER_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_EMITTER_H

#include "lib/ir/Builder.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::fortran {

using Value = const ir::Node *;

class Emitter : public ir::Builder {
public:
  Emitter(ir::Module &Into, ir::TypeTable &Types, ir::Function *Owner)
      : ir::Builder(Into, Types, Owner), Types(Types) {}

  /// Appends a statement to the innermost open block.
  void emit(Value Step) { Out->push_back(Step); }
  void emit(Operands All) { llvm::append_range(*Out, All); }
  /// Returns a block of the statements that `Fill` emits.
  Value block(llvm::function_ref<void()> Fill);
  /// Returns a value together with the statements that it needs, for an operand
  /// that may not run.
  Value enclose(llvm::function_ref<Value()> Compute);
  void when(Value Condition, llvm::function_ref<void()> Then);
  /// Emits a loop that runs `Step(i)` for each `i` from 0 up to `Count`.
  void repeat(Value Count, llvm::function_ref<void(Value)> Step);

  /// Returns the address of a new variable with this value.
  Value temporary(Value Initial);
  /// Evaluates `Computed` here, and returns a value that recalls the result.
  Value save(Value Computed);

  void emitLabel(std::int64_t Number);
  void emitJump(std::int64_t Number);
  /// Makes a label that has been emitted the target of a backward jump.
  void markJumpedBackTo(std::int64_t Number);

  /// Statements go to the prologue until this is called.
  void endPrologue() { Out = &Statements; }
  /// Appends what `Fill` emits to the prologue, wherever lowering has got to.
  void extendPrologue(llvm::function_ref<void()> Fill);
  /// Returns the prologue and the statements as one block.
  Value finish();

private:
  using Steps = std::vector<Value>;

  ir::TypeTable &Types;
  Steps Prologue;
  Steps Statements;
  Steps *Out = &Prologue;
  /// A label is null if jumps name it, but it has not been emitted.
  std::map<std::int64_t, ir::Node *> Labels;
};

} // namespace mpitidy::fortran

#endif
