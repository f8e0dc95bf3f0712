#include "lib/ir/Threads.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace mpitidy::ir {

using enum ThreadOperation;

static constexpr std::array Names{
    "parallel",      "masked",        "single",       "section",
    "iteration",     "task",          "taskgroup",    "critical",
    "atomic",        "ordered",       "scope",        "results",
    "unordered",     "spawn",         "scoped spawn", "private",
    "firstprivate",  "depends in",    "depends out",  "thread local",
    "thread number", "set team size", "barrier",      "taskwait",
    "lock",          "unlock",        "signal",       "join"};
static_assert(Names.size() == static_cast<std::size_t>(Join) + 1);

bool synchronizes(const Node &Each) {
  if (!Each.is(Builtin::Thread))
    return false;
  const ThreadOperation Does = threadOperationOf(Each);
  return Does >= Barrier || startsThread(Does) ||
         llvm::is_contained(
             {Parallel, Task, TaskGroup, Critical, Atomic, Ordered}, Does);
}

Node *threadOperation(Builder &Make, ThreadOperation Does, const Type *Ty,
                      Builder::Operands From) {
  Node *Made = Make.builtin(Builtin::Thread, Ty, From);
  Made->setNumber(static_cast<std::int64_t>(Does));
  Made->Name = Names[static_cast<std::size_t>(Does)];
  return Made;
}

Node *criticalName(Builder &Make, const Type *Ty, llvm::StringRef Name) {
  Node *Made = Make.make(NodeKind::String, Ty);
  Made->Name = "critical " + Name.str();
  Made->setSize(std::ssize(Made->Name) + 1);
  return Made;
}

/// The store or the update by which a loop advances a variable, or null.
static const Node *stepOf(const Node &Loop) {
  const Node &Step = Loop.operand(2);
  return (Step.is(NodeKind::Update) || Step.is(NodeKind::Store)) &&
                 Step.operand(0).is(NodeKind::Address)
             ? &Step
             : nullptr;
}

Node *shareIterations(Builder &Make, ThreadOperation As, const Type *Nothing,
                      Builder::Operands Code) {
  llvm::SmallVector<const Node *> All{threadOperation(Make, Scope, Nothing)};
  llvm::append_range(All, Code);
  auto Found = llvm::find_if(llvm::reverse(All), [](const Node *Each) {
    return Each->is(NodeKind::Loop);
  });
  if (Found == All.rend()) {
    All.front() = threadOperation(Make, Section, Nothing);
    return Make.action(NodeKind::Block, All);
  }
  Node *Loop = Make.copy(*Found);
  *Found = Loop;
  const Node *Step = stepOf(*Loop);
  const Node *Given = Make.integer(1);
  if (As == Iteration)
    Given =
        Step ? Make.load(&Step->operand(0), Step->Ty) : Make.unknown(Given->Ty);
  llvm::SmallVector<const Node *> Body{
      threadOperation(Make, As, Nothing, {Given})};
  if (Step && As == Task)
    Body.push_back(
        threadOperation(Make, FirstPrivate, Nothing, {&Step->operand(0)}));
  Body.push_back(&Loop->operand(1));
  Loop->Operands[1] = Make.action(NodeKind::Block, Body);
  // A counter that the loop declares is private as it is.
  if (Step && llvm::none_of(Code, [&](const Node *Each) {
        return Each->is(NodeKind::Declare) && Each->Var == Step->operand(0).Var;
      }))
    All.insert(std::next(All.begin()),
               threadOperation(Make, Private, Nothing, {&Step->operand(0)}));
  return Make.action(NodeKind::Block, All);
}

} // namespace mpitidy::ir
