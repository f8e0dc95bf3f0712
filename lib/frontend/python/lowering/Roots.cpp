#include "lib/frontend/python/lowering/Roots.h"

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Process.h"
#include "lib/frontend/python/lowering/Statements.h"

namespace mpitidy::frontend::python {

static void lowerScript(Unit &File, const Models &Library) {
  Lowering L(File, Library, RootKind::Script);
  ir::Function &Root = L.Drafted.Root;
  Root.Name = "__main__";
  Root.Linked = {File.ModuleName + ".<script>", ir::Linkage::External};
  Root.IsEntry = true;
  const Tree &Module = File.Text.Module;
  if (File.Started.Is == Startup::By::Import) {
    L.Emit.Here = File.Started.Import->Where;
    initializeMpi(L.Emit);
  }
  lowerStatement(L, Module);
  if (L.Env.Now.Live && Root.ReachesMpi) {
    // The end of the script is shown at its last statement.
    L.Emit.Here = Module.Children.back().Where;
    finalizeMpi(L.Env);
    if (File.Started.Is == Startup::By::Script)
      L.Emit.add(L.Emit.action(NodeKind::Return));
  }
  for (const Value &Escaped : L.Outside.escapedCode())
    walk(*Escaped.Definition, [&](const Tree &Each) {
      File.Private.erase(&Each);
      return true;
    });
  File.add(L.Drafted);
}

static void lowerImport(Unit &File, const Models &Library) {
  Lowering L(File, Library, RootKind::Import);
  ir::Function &Root = L.Drafted.Root;
  Root.Name = "<module>";
  Root.Linked = {File.ModuleName + ".<module>", ir::Linkage::External};
  lowerStatement(L, File.Text.Module);
  // The importer goes on with all that the module has made.
  if (L.Env.Now.Live) {
    for (auto [Where, Held] : State(L.Env.Now).Slots)
      if (Where.first == ModuleScope)
        L.Outside.escape(*Held);
    L.Outside.callUnseen({});
  }
  File.add(L.Drafted);
}

static void lowerAlone(Unit &File, const Models &Library,
                       const NameTable::Definition &Defined) {
  Lowering L(File, Library, RootKind::Function);
  const Tree &Function = *Defined.Function;
  File.describe(Function, L.Drafted.Root);
  L.Setup.emplace(L);
  unsigned Scope = ModuleScope;
  L.Env.object(Scope).IsOpen = true;
  for (const Tree *Outer : Defined.Within)
    Scope = L.Env.create({.Scope = Outer, .Parent = Scope, .IsOpen = true});
  L.Calls.lowerRoot(
      {.Is = Kind::Function, .Object = Scope, .Definition = &Function});
  const ir::Function &Made = File.add(L.Drafted);
  if (File.Text.mayBeCalled(Function))
    File.addFunctionObject(Made);
}

std::unique_ptr<ir::Module> lowerUnit(const Tree &Root, SourceText &Source,
                                      const Models &Library) {
  auto Module = std::make_unique<ir::Module>();
  auto Spelled = std::make_unique<Spelling>(Source);
  Module->WrittenIn = ir::SourceLanguage::Python;
  Unit File(Root, *Module, *Spelled, Source.file().Path);
  Module->Syntax = std::move(Spelled);
  Source.MpiName = File.Text.MpiName;
  // mpi4py asks for MPI_THREAD_MULTIPLE, so any thread may communicate.
  Module->HasThreads =
      File.Text.mentions("Thread") || File.Text.mentions("ThreadPoolExecutor");
  lowerScript(File, Library);
  if (File.Text.hasCodeForImport())
    lowerImport(File, Library);
  for (const NameTable::Definition &Each : File.Text.definitionsWithMpi())
    lowerAlone(File, Library, Each);
  return Module;
}

} // namespace mpitidy::frontend::python
