// Statements, branches, loops and jumps.

#include "lib/frontend/flang/lowering/Body.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

static bool stops(const Stmt &Next) {
  return Next.Kind == StmtKind::Stop || Next.Kind == StmtKind::Fail;
}

void Body::lower(const Procedure &Source) {
  Own = &Source;
  Make.Here = Source.Where;
  receiveArguments();
  Steps Statements;
  Out = &Statements;
  // This stands for an include file that is missing among the declarations.
  if (Function->HasGaps)
    emit(Make.action(NodeKind::Call));
  // Like a handler, an `entry` is no part of what an ordinary call runs.
  for (std::int64_t Entry : Source.Entries)
    emit(Make.action(NodeKind::Try,
                     {block([] {}), block([&] { jump(Entry); })}));
  lower(Source.Body);
  // Old codes expect their variables to last from one entry to the next.
  for (std::int64_t Entry : Source.Entries)
    Labels.lookup(Entry)->JumpedBackTo = true;
  Make.Here = Source.Ending;
  Value Epilogue = epilogue();
  for (ir::Node *Each : Returns)
    Each->Operands.push_back(Epilogue);
  // What follows a program's `stop` handles errors, and need not finalize.
  if (!Source.IsMain || llvm::none_of(Source.Body, stops))
    emit(Epilogue);
  llvm::append_range(Prologue, Statements);
  Function->Body = Make.action(NodeKind::Block, Prologue);
}

Value Body::epilogue() {
  return block([&] {
    Steps Result;
    if (Own->Result && Own->Result->Ty.isIntegral() && isFollowed(*Own->Result))
      Result.push_back(save(Make.load(placeOf(*Own->Result).Address,
                                      scalarType(Own->Result->Ty))));
    // The variables of a main program are saved.
    if (!Own->IsMain)
      for (const Entity *Each : std::vector(Locals))
        leave(*Each);
    emit(Make.action(NodeKind::Return, Result));
  });
}

Value Body::block(llvm::function_ref<void()> Fill) {
  Steps Inner;
  llvm::SaveAndRestore Inside(Out, &Inner);
  llvm::SaveAndRestore Here(Make.Here);
  Fill();
  Make.Here = Here.get();
  return Make.action(NodeKind::Block, Inner);
}

Value Body::enclose(llvm::function_ref<Value()> Compute) {
  Steps Inner;
  llvm::SaveAndRestore Inside(Out, &Inner);
  Value Result = Compute();
  if (Inner.empty())
    return Result;
  Inner.push_back(Result);
  return Make.make(NodeKind::Block, Result->Ty, Inner);
}

void Body::when(Value Condition, llvm::function_ref<void()> Then) {
  emit(Make.action(NodeKind::If, {Condition, block(Then)}));
}

Value Body::temporary(Value Initial) {
  const ir::Variable *Var = Make.local(Initial->Ty);
  emit(Make.lifetime(NodeKind::Declare, Var));
  emit(Make.store(Make.address(Var), Initial, Initial->Ty));
  return Make.address(Var);
}

Value Body::save(Value Computed) {
  if (Computed->is(NodeKind::Integer) || Computed->is(NodeKind::Address))
    return Computed;
  return Make.load(temporary(Computed), Computed->Ty);
}

void Body::repeat(Value Count, llvm::function_ref<void(Value)> Step) {
  Value Limit = save(Count);
  Value Counter = temporary(Make.integer(0));
  Value Done = Make.load(Counter, Types.Index);
  emit(Make.action(
      NodeKind::Loop,
      {Make.compare(Operator::Less, Done, Limit), block([&] { Step(Done); }),
       Make.make(NodeKind::Update, Types.Index, {Counter, Make.integer(1)})}));
}

void Body::label(std::int64_t Number) {
  ir::Node *Made = Make.action(NodeKind::Label);
  Made->setLabel(Number);
  Labels[Number] = Made;
  emit(Made);
}

void Body::jump(std::int64_t Number) {
  if (ir::Node *Passed = Labels.lookup(Number))
    Passed->JumpedBackTo = true;
  ir::Node *Made = Make.action(NodeKind::Goto);
  Made->setLabel(Number);
  emit(Made);
}

void Body::lower(const Block &All) {
  for (const Stmt &Each : All) {
    llvm::SaveAndRestore Inside(Statement, &Each);
    Make.Here = Each.Where;
    lower(Each);
  }
}

void Body::lowerIf(const Stmt &Next) {
  llvm::SmallVector<Value, 3> Parts{value(Next.operand(0)),
                                    block([&] { lower(Next.Body); })};
  if (!Next.Otherwise.empty())
    Parts.push_back(block([&] { lower(Next.Otherwise); }));
  emit(Make.spelled(Make.action(NodeKind::If, Parts), Next.Where));
}

void Body::lowerWhile(const Stmt &Next) {
  Value GoesOn = Next.Operands.empty()
                     ? Make.integer(1, Types.Truth)
                     : enclose([&] { return value(Next.operand(0)); });
  emit(Make.action(NodeKind::Loop, {GoesOn, block([&] { lower(Next.Body); }),
                                    Make.action(NodeKind::Block)}));
}

/// `Control` is a variable, its first value, its last, and its step or null.
void Body::countThrough(llvm::ArrayRef<const Expr *> Control,
                        llvm::function_ref<void()> Step) {
  Place Counter = place(*Control[0]);
  if (!Counter.Address || !Counter.Ty.is(Category::Integer)) {
    Value Changes = block([&] { define(Counter); });
    emit(Changes);
    emit(Make.action(NodeKind::Loop,
                     {Make.unknown(Types.Truth), block(Step), Changes}));
    return;
  }
  const ir::Type *Ty = scalarType(Counter.Ty);
  Value Last = save(value(*Control[2]));
  Value By = Control[3] ? save(value(*Control[3])) : Make.integer(1);
  emit(Make.store(Counter.Address, value(*Control[1]), Ty));
  Value Now = Make.load(Counter.Address, Ty);
  Value GoesOn = nullptr;
  if (std::optional<std::int64_t> Known = ir::literalValue(By))
    GoesOn = Make.compare(
        *Known > 0 ? Operator::LessEqual : Operator::GreaterEqual, Now, Last);
  else
    GoesOn = Make.compare(Operator::LessEqual,
                          Make.compute(Operator::Multiply, Now, By),
                          Make.compute(Operator::Multiply, Last, By));
  emit(Make.action(NodeKind::Loop,
                   {GoesOn, block(Step),
                    Make.make(NodeKind::Update, Ty, {Counter.Address, By})}));
}

void Body::lowerScope(const Stmt &Next) {
  for (const Entity *Each : Next.Entities) {
    if (Each->Kept == Storage::Associated)
      Associated[Each] = freeze(materialize(*Each->Value));
    else if (Entered.insert(Each).second)
      enter(*Each);
  }
  lower(Next.Body);
  Make.Here = Next.Where;
  for (const Entity *Each : Next.Entities)
    leave(*Each);
}

void Body::lower(const Stmt &Next) {
  switch (Next.Kind) {
  case StmtKind::Evaluate:
    touch(Next.operand(0));
    break;
  case StmtKind::Assign:
    assign(Next.operand(0), Next.operand(1));
    break;
  case StmtKind::Point:
    point(Next);
    break;
  case StmtKind::Alias:
    release(Next.Operands);
    break;
  case StmtKind::Input:
    input(Next.operand(0));
    break;
  case StmtKind::Define:
    define(place(Next.operand(0)));
    break;
  case StmtKind::Mask:
    assignMasked(Next.operand(0), Next.operand(1));
    break;
  case StmtKind::Allocate:
    allocate(Next);
    break;
  case StmtKind::Deallocate:
    deallocate(place(Next.operand(0)));
    break;
  case StmtKind::Nullify:
    if (Place Pointer = place(Next.operand(0)); Pointer.Descriptor)
      nullify(Pointer.Descriptor, Pointer.Ty);
    break;
  case StmtKind::If:
    lowerIf(Next);
    break;
  case StmtKind::Do:
    countThrough(Next.Operands, [&] { lower(Next.Body); });
    break;
  case StmtKind::While:
    lowerWhile(Next);
    break;
  case StmtKind::Scope:
    lowerScope(Next);
    break;
  case StmtKind::Label:
    label(Next.Label);
    break;
  case StmtKind::Goto:
    jump(Next.Label);
    break;
  case StmtKind::Return:
    emit(Returns.emplace_back(Make.action(NodeKind::Block)));
    break;
  case StmtKind::Stop:
    // Just before `end`, it is the program's ordinary end and not an early one.
    if (Own->IsMain && &Next == &Own->Body.back())
      emit(Make.action(NodeKind::Return));
    else
      emit(Make.builtin(Builtin::Exit, Types.Nothing, {Make.integer(0)}));
    break;
  case StmtKind::Fail:
    emit(Make.builtin(Builtin::Abort, Types.Nothing, {}));
    break;
  }
}

} // namespace mpitidy::fortran
