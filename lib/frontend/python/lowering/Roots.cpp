// The two ways in: a script, and a function on its own.

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Pruning.h"

namespace mpitidy::frontend::python {

Lowering::Lowering(Unit &File)
    : File(File), Types(File.Types), Root(File.Into.Functions.emplace_back()),
      RootBuilder(File.Into, Types, &Root), Out(block()),
      FirstNode(File.Into.Nodes.size()) {
  Root.Body = Out;
  create({});
  create({.Scope = &File.Text.Module});
}

void Lowering::lowerScript() {
  Root.Name = "__main__";
  Root.IsEntry = true;
  const Tree &Module = File.Text.Module;
  if (File.Started.Is == Startup::By::Import) {
    Make->Here = File.Started.Import->Where;
    initialize();
  }
  run(Module);
  if (Now.Live && Root.ReachesMpi) {
    // The end of the script is shown at its last statement.
    Make->Here = Module.Children.back().Where;
    finalize();
    if (File.Started.Is == Startup::By::Script)
      emit(Make->action(NodeKind::Return));
  }
  for (const Value &Escaped : EscapedCode)
    walk(*Escaped.Definition, [&](const Tree &Each) {
      File.Private.erase(&Each);
      return true;
    });
  prune(Root);
}

void Lowering::lowerImport() {
  Root.Name = "<module>";
  IsImport = true;
  run(File.Text.Module);
  // The importer goes on with all that the module has made.
  if (Now.Live) {
    for (auto [Where, Held] : State(Now).Slots)
      if (Where.first == ModuleScope)
        escape(*Held);
    callUnseen({});
  }
  prune(Root);
}

void Lowering::lowerAlone(const Outline::Definition &Defined) {
  const Tree &Function = *Defined.Function;
  Root.Name = Function.is(Form::Lambda) ? "<lambda>" : Function.Text;
  Root.Where = Function.Where;
  emit(Prologue = block());
  Objects[ModuleScope].IsOpen = true;
  for (const Tree *Outer : Defined.Within)
    Scope = create({.Scope = Outer, .Parent = Scope, .IsOpen = true});
  Value Self{.Is = Kind::Function, .Object = Scope, .Definition = &Function};
  Scope = create({.Scope = &Function, .Parent = Scope});
  for (const Tree &Parameter : Function[0].Children)
    bind(StringRef(Parameter.Text).ltrim('*'), {});
  // Its callers have copies of it, and yet may know what it does not.
  if (File.Text.mentions(Function.Text) || Function.Text.starts_with("__") ||
      Function.is(Form::Lambda) || !Function[1].Children.empty())
    ir::Builder(File.Into, Types, nullptr)
        .make(NodeKind::FunctionAddress, File.Pointer)
        ->Callee = &Root;

  std::size_t FirstVariable = File.Into.Variables.size();
  Exit Return;
  Active = {&Self, &Return};
  CallStack.push_back(&Function);
  run(Function[2]);
  leave(Return);
  std::vector<ir::Node *> Tails;
  for (Arrival &Each : Return.Arrivals) {
    within(Each, [&] {
      escape(takeYielded());
      // Its caller may call the functions that it has handed on.
      forgetShared();
    });
    Tails.push_back(Each.Tail);
  }
  if (Function.is(Form::Function) && File.Text.runsOnce(Function))
    releaseHandles(Function, FirstVariable, Tails);
  prune(Root);
}

} // namespace mpitidy::frontend::python
