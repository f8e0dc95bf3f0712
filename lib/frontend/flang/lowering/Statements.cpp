#include "lib/frontend/flang/lowering/Statements.h"

#include "lib/frontend/flang/lowering/Allocations.h"
#include "lib/frontend/flang/lowering/Assignments.h"
#include "lib/frontend/flang/lowering/Escapes.h"
#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Values.h"
#include "lib/frontend/flang/lowering/Variables.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

static bool stops(const Stmt &Next) {
  return Next.Kind == StmtKind::Stop || Next.Kind == StmtKind::Fail;
}

static bool isRealScalar(const Entity &Var) {
  return Var.Ty.is(Category::Real) && Var.Shape.empty() && !Var.hasDescriptor();
}

void StatementLowering::lowerProcedure(const Procedure &Source) {
  Make.Here = Source.Where;
  Code.Variables.receiveArguments();
  Make.endPrologue();
  // This stands for an include file that is missing among the declarations.
  if (Code.Function->HasGaps)
    Make.emit(Make.action(NodeKind::Call));
  // Like a handler, an `entry` is no part of what an ordinary call runs.
  for (std::int64_t Entry : Source.Entries)
    Make.emit(Make.action(NodeKind::Try, {Make.block([] {}), Make.block([&] {
                                            Make.emitJump(Entry);
                                          })}));
  Threads.noteThreadLocals(Source.Body);
  lower(Source.Body);
  // Old codes expect their variables to keep their values from one entry to the
  // next.
  for (std::int64_t Entry : Source.Entries)
    Make.markJumpedBackTo(Entry);
  Make.Here = Source.Ending;
  Value Epilogue = epilogue();
  for (ir::Node *Each : Returns)
    Each->Operands.push_back(Epilogue);
  // What follows a program's `stop` handles errors, and need not finalize.
  if (!Source.IsMain || llvm::none_of(Source.Body, stops))
    Make.emit(Epilogue);
  Code.Function->Body = Make.finish();
}

Value StatementLowering::epilogue() {
  return Make.block([&] {
    const Entity *Returned = Code.Definition->Result;
    llvm::SmallVector<Value, 1> Result;
    if (Returned && (Returned->Ty.isIntegral() || isRealScalar(*Returned)) &&
        Code.Variables.isFollowed(*Returned))
      Result.push_back(
          Make.save(Make.load(Code.Variables.placeOf(*Returned).Address,
                              Layouts.scalar(Returned->Ty))));
    // The variables of a main program are saved.
    if (!Code.Definition->IsMain)
      Code.Variables.leaveProcedure();
    Make.emit(Make.action(NodeKind::Return, Result));
  });
}

void StatementLowering::lower(const Block &All) {
  for (const Stmt &Each : All) {
    llvm::SaveAndRestore Inside(Current, &Each);
    Make.Here = Each.Where;
    lower(Each);
  }
}

void StatementLowering::lower(const Stmt &Next) {
  switch (Next.Kind) {
  case StmtKind::Evaluate:
    Code.Values.evaluate(Next.operand(0));
    break;
  case StmtKind::Assign:
    Code.Assignments.assign(Next.operand(0), Next.operand(1));
    break;
  case StmtKind::Point:
    Code.Allocations.assignPointer(Next);
    break;
  case StmtKind::Alias:
    Code.Escapes.escape(Next.Operands);
    break;
  case StmtKind::Input:
    Code.Assignments.input(Next.operand(0));
    break;
  case StmtKind::Define:
    Code.Assignments.storeUnknown(Code.Places.place(Next.operand(0)));
    break;
  case StmtKind::Mask:
    Code.Assignments.assignMasked(Next.operand(0), Next.operand(1));
    break;
  case StmtKind::Allocate:
    Code.Allocations.allocate(Next);
    break;
  case StmtKind::Deallocate:
    Code.Allocations.deallocate(Code.Places.place(Next.operand(0)));
    break;
  case StmtKind::Nullify:
    if (Place Pointer = Code.Places.place(Next.operand(0)); Pointer.Descriptor)
      Code.Geometry.nullify(Pointer.Descriptor, Pointer.Ty);
    break;
  case StmtKind::If:
    lowerIf(Next);
    break;
  case StmtKind::Do:
    countedLoop(Next.Operands, [&] { lower(Next.Body); });
    break;
  case StmtKind::While:
    lowerWhile(Next);
    break;
  case StmtKind::Scope:
    lowerScope(Next);
    break;
  case StmtKind::Thread:
  case StmtKind::SharedLoop:
    Threads.lower(Next, [&] { lower(Next.Body); });
    break;
  case StmtKind::Label:
    Make.emitLabel(Next.Label);
    break;
  case StmtKind::Goto:
    Make.emitJump(Next.Label);
    break;
  case StmtKind::Return:
    Make.emit(Returns.emplace_back(Make.action(NodeKind::Block)));
    break;
  case StmtKind::Stop:
    // A `stop` just before `end` is the program's ordinary end, and not an
    // early exit.
    if (Code.Definition->IsMain && &Next == &Code.Definition->Body.back())
      Make.emit(Make.action(NodeKind::Return));
    else
      Make.emit(Make.builtin(Builtin::Exit, Types.Nothing, {Make.integer(0)}));
    break;
  case StmtKind::Fail:
    Make.emit(Make.builtin(Builtin::Abort, Types.Nothing, {}));
    break;
  }
}

void StatementLowering::lowerIf(const Stmt &Next) {
  llvm::SmallVector<Value, 3> Parts{Code.Values.value(Next.operand(0)),
                                    Make.block([&] { lower(Next.Body); })};
  if (!Next.Otherwise.empty())
    Parts.push_back(Make.block([&] { lower(Next.Otherwise); }));
  Make.emit(Make.spelled(Make.action(NodeKind::If, Parts), Next.Where));
}

void StatementLowering::lowerWhile(const Stmt &Next) {
  Value GoesOn =
      Next.Operands.empty()
          ? Make.integer(1, Types.Truth)
          : Make.enclose([&] { return Code.Values.value(Next.operand(0)); });
  Make.emit(Make.action(NodeKind::Loop,
                        {GoesOn, Make.block([&] { lower(Next.Body); }),
                         Make.action(NodeKind::Block)}));
}

void StatementLowering::countedLoop(llvm::ArrayRef<const Expr *> Control,
                                    llvm::function_ref<void()> Step) {
  Place Counter = Code.Places.place(*Control[0]);
  if (!Counter.Address || !Counter.Ty.is(Category::Integer)) {
    Value Changes = Make.block([&] { Code.Assignments.storeUnknown(Counter); });
    Make.emit(Changes);
    Make.emit(Make.action(NodeKind::Loop, {Make.unknown(Types.Truth),
                                           Make.block(Step), Changes}));
    return;
  }
  const ir::Type *Ty = Layouts.scalar(Counter.Ty);
  Value Last = Make.save(Code.Values.value(*Control[2]));
  Value By =
      Control[3] ? Make.save(Code.Values.value(*Control[3])) : Make.integer(1);
  Make.emit(Make.store(Counter.Address, Code.Values.value(*Control[1]), Ty));
  Value Now = Make.load(Counter.Address, Ty);
  Value GoesOn = nullptr;
  if (std::optional<std::int64_t> Known = ir::literalValue(By))
    GoesOn = Make.compare(
        *Known > 0 ? Operator::LessEqual : Operator::GreaterEqual, Now, Last);
  else
    GoesOn = Make.compare(Operator::LessEqual,
                          Make.compute(Operator::Multiply, Now, By),
                          Make.compute(Operator::Multiply, Last, By));
  Make.emit(Make.action(NodeKind::Loop,
                        {GoesOn, Make.block(Step),
                         Make.update(Counter.Address, Operator::Add, By, Ty)}));
}

void StatementLowering::lowerScope(const Stmt &Next) {
  for (const Entity *Each : Next.Entities)
    Code.Variables.enterScope(*Each);
  lower(Next.Body);
  Make.Here = Next.Where;
  for (const Entity *Each : Next.Entities)
    Code.Variables.leave(*Each);
}

} // namespace mpitidy::fortran
