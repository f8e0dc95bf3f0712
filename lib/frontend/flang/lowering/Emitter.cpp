#include "lib/frontend/flang/lowering/Emitter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

Value Emitter::block(llvm::function_ref<void()> Fill) {
  Steps Inner;
  llvm::SaveAndRestore Inside(Out, &Inner);
  ir::Range Start = Here;
  Fill();
  Here = Start;
  return action(NodeKind::Block, Inner);
}

Value Emitter::enclose(llvm::function_ref<Value()> Compute) {
  Steps Inner;
  llvm::SaveAndRestore Inside(Out, &Inner);
  Value Result = Compute();
  if (Inner.empty())
    return Result;
  Inner.push_back(Result);
  return make(NodeKind::Block, Result->Ty, Inner);
}

void Emitter::when(Value Condition, llvm::function_ref<void()> Then) {
  emit(action(NodeKind::If, {Condition, block(Then)}));
}

Value Emitter::temporary(Value Initial) {
  const ir::Variable *Var = local(Initial->Ty);
  emit(lifetime(NodeKind::Declare, Var));
  emit(store(address(Var), Initial, Initial->Ty));
  return address(Var);
}

Value Emitter::save(Value Computed) {
  if (Computed->is(NodeKind::Integer) || Computed->is(NodeKind::Address))
    return Computed;
  return load(temporary(Computed), Computed->Ty);
}

void Emitter::repeat(Value Count, llvm::function_ref<void(Value)> Step) {
  Value Limit = save(Count);
  Value Counter = temporary(integer(0));
  Value Done = load(Counter, Types.Index);
  emit(action(NodeKind::Loop,
              {compare(Operator::Less, Done, Limit), block([&] { Step(Done); }),
               update(Counter, Operator::Add, integer(1), Types.Index)}));
}

// Flang's checks are not run, so a label may be repeated or missing.
void Emitter::emitLabel(std::int64_t Number) {
  if (ir::Node *&Known = Labels[Number]; !Known)
    emit(Known = label(Number));
}

void Emitter::emitJump(std::int64_t Number) {
  markJumpedBackTo(Number);
  Labels.try_emplace(Number);
  emit(jump(Number));
}

void Emitter::markJumpedBackTo(std::int64_t Number) {
  if (auto Known = Labels.find(Number); Known != Labels.end() && Known->second)
    Known->second->JumpedBackTo = true;
}

void Emitter::extendPrologue(llvm::function_ref<void()> Fill) {
  llvm::append_range(Prologue, block(Fill)->Operands);
}

Value Emitter::finish() {
  Steps Missing;
  for (auto [Number, Emitted] : Labels)
    if (!Emitted)
      Missing.push_back(label(Number));
  // A path that jumps to a missing label ends there.
  if (!Missing.empty()) {
    std::int64_t End = Labels.rbegin()->first + 1;
    emit(jump(End));
    emit(Missing);
    emit(builtin(Builtin::Abort, Types.Nothing, {}));
    emit(label(End));
  }
  llvm::append_range(Prologue, Statements);
  return action(NodeKind::Block, Prologue);
}

} // namespace mpitidy::fortran
