#include "lib/frontend/python/lowering/Specializer.h"

#include "lib/frontend/python/lowering/Definitions.h"
#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Names.h"
#include "lib/frontend/python/lowering/Statements.h"
#include "lib/frontend/python/tables/Limits.h"
#include "lib/frontend/python/values/Joins.h"
#include "lib/frontend/python/values/Lists.h"

namespace mpitidy::frontend::python {

/// Returns false if the arguments do not fit the parameters, or cannot be told
/// apart.
static bool matchParameters(Lowering &L, const Value &Callee,
                            const Arguments &Given, Bindings &Into) {
  std::vector<Value> Ordered = Given.Positional;
  if (!Callee.Items.empty())
    Ordered.insert(Ordered.begin(), Callee.Items.front());
  ArrayRef<Value> Rest = Ordered;
  Arguments Unmatched{.Named = Given.Named};
  for (const Tree &Parameter : (*Callee.Definition)[0].Children) {
    StringRef Name = Parameter.Text;
    if (Name.consume_front("**")) {
      Into[Name] = dictionaryOf(L.Env, std::exchange(Unmatched, {}));
    } else if (Name.consume_front("*")) {
      Value All = Value::tuple({});
      for (const Value &Each : std::exchange(Rest, {}))
        All.Items.push_back(L.Env.materialize(Each));
      Into[Name] = All;
    } else if (!Rest.empty()) {
      Into[Name] = Rest.consume_front();
    } else if (const Value *Named = Given.named(Name)) {
      Into[Name] = *Named;
      std::erase_if(Unmatched.Named,
                    [&](const auto &Each) { return Each.first == Name; });
    } else if (Parameter[0]) {
      Into[Name] = evaluateAtDefinition(L, Parameter[0], Callee);
    } else {
      return false;
    }
  }
  return Given.IsComplete && Rest.empty() && Unmatched.Named.empty();
}

bool Specializer::canFollow(const Tree &Definition) const {
  return CallStack.size() < limits::CallDepth &&
         L.Emit.nodeCount() <= (L.Root == RootKind::Script
                                    ? limits::SpecializedNodesInScript
                                    : limits::SpecializedNodesInFunction) &&
         !llvm::is_contained(CallStack, &Definition) &&
         !L.File.Text.namesOf(Definition).Yields;
}

static bool isLoop(const Tree &Part) {
  return Part.is(Form::For) || Part.is(Form::While) ||
         Part.is(Form::Comprehension) || Part.is(Form::Generator);
}

/// Every importer of a module would lower it again, so imported code has
/// budgets of its own.
bool Specializer::isWorthFollowing(const Value &Callee) {
  const unsigned Module = L.Env.object(Callee.Object).Module;
  if (Module == HomeModule)
    return true;
  const std::size_t Nodes = L.Emit.nodeCount();
  if (Nodes > (L.Root == RootKind::Script ? limits::ImportedNodesInScript
                                          : limits::ImportedNodesInFunction))
    return false;
  const unsigned MpiCalls = L.Emit.communications() - L.Emit.unknownCalls();
  if (std::exchange(MpiCallsAtProgress, MpiCalls) != MpiCalls)
    NodesAtProgress = Nodes;
  const Tree &Definition = *Callee.Definition;
  return Nodes - NodesAtProgress <= limits::ImportedNodesWithoutMpi ||
         (L.Env.module() == HomeModule && !contains(Definition, isLoop)) ||
         llvm::any_of(L.File.Whole.rootsOf(Module), [&](const auto &Each) {
           return Each.Function == &Definition;
         });
}

/// The temporary that a call could return for this value: its number, or the
/// address of its elements. Null if some path may not have set one.
static const ir::Variable *scalarOf(const Value &Result) {
  Code Scalar = Result.Elements ? Result.Elements->Data : Result.Number;
  return Scalar && !Result.Presence && Scalar->is(NodeKind::Load)
             ? Scalar->operand(0).Var
             : nullptr;
}

Value Specializer::call(const Value &Callee, const Arguments &Given) {
  const Tree &Definition = *Callee.Definition;
  Bindings Parameters;
  if (!canFollow(Definition) || !isWorthFollowing(Callee) ||
      !matchParameters(L, Callee, Given, Parameters)) {
    std::vector<Value> All = Given.all();
    All.push_back(Callee);
    return L.Outside.callUnseen(All);
  }
  for (Value &Argument : llvm::make_second_range(Parameters))
    Argument = L.Env.materialize(Argument);
  const unsigned Module = L.Env.object(Callee.Object).Module;
  if (L.Root == RootKind::Script && Module == HomeModule &&
      !L.File.Text.mentions("__name__"))
    L.File.Private.insert(&Definition);

  Draft &Drafted = L.Drafted;
  ir::Function &Made = Drafted.Arena.Functions.emplace_back();
  L.File.describe(Module, Definition, Made);
  Made.IsSpecialization = true;
  std::size_t FirstVariable = Drafted.Arena.Variables.size();
  ir::Range Call = L.Emit.Here;
  Value Result;
  L.Emit.callNew(Made, [&] { Result = lowerBody(Callee, Parameters, Call); });
  if (Made.IsImported && Made.ReachesMpi)
    L.File.Followed.insert({Module, &Definition});
  if (const ir::Variable *Var = scalarOf(Result);
      Var && Var->Slot >= FirstVariable)
    Drafted.Results[&Made] = Var;
  return Result;
}

/// Leaves the environment as it is after the call, and returns the result.
Value Specializer::lowerBody(const Value &Callee, const Bindings &Parameters,
                             ir::Range Call) {
  Environment &Env = L.Env;
  const Tree &Definition = *Callee.Definition;
  std::size_t FirstVariable = L.Drafted.Arena.Variables.size();
  JumpTarget Return;
  llvm::SaveAndRestore Inside(L.Active, {&Callee, &Return});
  llvm::SaveAndRestore Local(
      Env.Scope, Env.create({.Scope = &Definition, .Parent = Callee.Object}));
  CallStack.push_back(&Definition);
  for (const auto &[Name, Argument] : Parameters)
    bindName(L, Name, Argument);
  lowerStatement(L, Definition[2]);
  Env.set(ResultSlot, Value::of(Kind::None));
  L.Active.jump(Env, Return);
  CallStack.pop_back();

  std::vector<ir::Node *> Tails;
  for (Edge &Each : Return.Edges) {
    Env.within(Each, [&] {
      Env.erase(Env.Scope);
      Env.collect(Env.Scope);
    });
    Tails.push_back(Each.Tail);
  }
  {
    // A list that the join allocates is shown at the call.
    llvm::SaveAndRestore At(L.Emit.Here, Call);
    joinPaths(Env, std::move(Return.Edges));
  }
  releaseHandles(Definition, FirstVariable, Tails);
  return Env.takeResult();
}

void Specializer::lowerRoot(const Value &Function) {
  Environment &Env = L.Env;
  const Tree &Definition = *Function.Definition;
  Env.Scope = Env.create({.Scope = &Definition, .Parent = Function.Object});
  for (const Tree &Parameter : Definition[0].Children)
    bindName(L, StringRef(Parameter.Text).ltrim('*'), {.Origin = &Parameter});

  std::size_t FirstVariable = L.Drafted.Arena.Variables.size();
  JumpTarget Return;
  llvm::SaveAndRestore Inside(L.Active, {&Function, &Return});
  CallStack.push_back(&Definition);
  lowerStatement(L, Definition[2]);
  L.Active.jump(Env, Return);
  std::vector<ir::Node *> Tails;
  for (Edge &Each : Return.Edges) {
    Env.within(Each, [&] {
      L.Outside.escape(Env.takeResult());
      // Its caller may call the functions that it has handed on.
      L.Outside.forgetShared();
    });
    Tails.push_back(Each.Tail);
  }
  if (Definition.is(Form::Function) && L.Env.text().runsOnce(Definition))
    releaseHandles(Definition, FirstVariable, Tails);
}

static void findVariables(const Value &Held,
                          llvm::DenseSet<const ir::Variable *> &Found) {
  if (Held.Number && Held.Number->is(NodeKind::Load))
    Found.insert(Held.Number->operand(0).Var);
  for (const Value &Each : Held.Items)
    findVariables(Each, Found);
}

/// Ends the lives of the handles' variables that a call has made and not passed
/// on, so that the engine sees the handles lost. `Tails` are the blocks before
/// its returns.
void Specializer::releaseHandles(const Tree &Definition,
                                 std::size_t FirstVariable,
                                 ArrayRef<ir::Node *> Tails) {
  Emitter &Emit = L.Emit;
  llvm::DenseSet<const ir::Variable *> Kept;
  for (const Value *Held : llvm::make_second_range(L.Env.Now.Slots))
    findVariables(*Held, Kept);
  if (L.Setup)
    for (const Value &Held : L.Setup->globals())
      findVariables(Held, Kept);
  for (const ir::Variable &Var :
       llvm::drop_begin(L.Drafted.Arena.Variables, FirstVariable)) {
    if (Var.Ty != L.Types.Handle || Kept.contains(&Var) ||
        !Released.insert(&Var).second)
      continue;
    // A handle that is lost only once does no harm, unless it is a request.
    bool IsForgiven =
        !Requests.contains(&Var) && L.Env.text().runsOnce(Definition);
    for (ir::Node *Tail : Tails) {
      if (IsForgiven)
        Tail->Operands.push_back(
            Emit.unknown(L.Types.Pointer, Emit.read(&Var)));
      Tail->Operands.push_back(Emit.lifetime(NodeKind::EndOfLife, &Var));
    }
  }
}

} // namespace mpitidy::frontend::python
