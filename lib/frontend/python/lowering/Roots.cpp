// The two ways in: a script, and a function on its own.

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Pruning.h"

namespace mpitidy::frontend::python {

Lowering::Lowering(Unit &File)
    : File(File), Types(File.Types), RootBuilder(Drafted.Arena, Types, &Root),
      Out(block()) {
  Root.Body = Out;
  create({});
  create({.Scope = &File.Text.Module});
}

void Lowering::lowerScript() {
  Root.Name = "__main__";
  Root.Linked = {File.ModuleName + ".<script>", ir::Linkage::External};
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
  File.Lifted.add(Drafted);
}

void Lowering::lowerImport() {
  Root.Name = "<module>";
  Root.Linked = {File.ModuleName + ".<module>", ir::Linkage::External};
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
  File.Lifted.add(Drafted);
}

void Lowering::lowerAlone(const Outline::Definition &Defined) {
  const Tree &Function = *Defined.Function;
  Root.Name = Function.is(Form::Lambda) ? "<lambda>" : Function.Text;
  Root.Where = Function.Where;
  Root.Linked = File.symbolOf(Function);
  emit(Prologue = block());
  Objects[ModuleScope].IsOpen = true;
  for (const Tree *Outer : Defined.Within)
    Scope = create({.Scope = Outer, .Parent = Scope, .IsOpen = true});
  Value Self{.Is = Kind::Function, .Object = Scope, .Definition = &Function};
  Scope = create({.Scope = &Function, .Parent = Scope});
  for (const Tree &Parameter : Function[0].Children)
    bind(StringRef(Parameter.Text).ltrim('*'), {});

  std::size_t FirstVariable = Drafted.Arena.Variables.size();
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
  const ir::Function &Made = File.Lifted.add(Drafted);
  if (File.Text.mayBeCalled(Function))
    File.addFunctionObject(Made);
}

} // namespace mpitidy::frontend::python
