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
  if (File.Whole.hasImports())
    L.Setup.emplace(L);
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

static void lowerAsImported(Unit &File, const Models &Library) {
  Lowering L(File, Library, RootKind::Import);
  ir::Function &Root = L.Drafted.Root;
  Root.Name = "<module>";
  Root.Linked = {File.ModuleName + ".<module>", ir::Linkage::External};
  if (File.Whole.hasImports())
    L.Setup.emplace(L);
  lowerStatement(L, File.Text.Module);
  // The importer goes on with all that the module has made.
  if (L.Env.Now.Live) {
    for (auto [Where, Held] : State(L.Env.Now).Slots)
      if (L.Env.isModule(Where.first))
        L.Outside.escape(*Held);
    L.Outside.callUnseen({});
  }
  File.add(L.Drafted);
}

static void lowerAlone(Unit &File, const Models &Library, unsigned Module,
                       const NameTable::Definition &Defined) {
  Lowering L(File, Library, RootKind::Function);
  const Tree &Function = *Defined.Function;
  File.describe(Module, Function, L.Drafted.Root);
  L.Setup.emplace(L);
  unsigned Scope = Module;
  L.Env.object(HomeModule).IsOpen = true;
  for (const Tree *Outer : Defined.Within)
    Scope = L.Env.create({.Scope = Outer, .Parent = Scope, .IsOpen = true});
  L.Calls.lowerRoot(
      {.Is = Kind::Function, .Object = Scope, .Definition = &Function});
  const ir::Function &Made = File.add(L.Drafted);
  if (File.Whole.text(Module).mayBeCalled(Function))
    File.addFunctionObject(Made);
}

std::unique_ptr<ir::Module> lowerUnit(Program &Whole, SourceText &Source,
                                      const Models &Library) {
  auto Module = std::make_unique<ir::Module>();
  auto Spelled = std::make_unique<Spelling>(Source);
  Module->WrittenIn = ir::SourceLanguage::Python;
  Unit File(Whole, *Module, Source, *Spelled);
  Module->Syntax = std::move(Spelled);
  Source.MpiName = File.Text.MpiName;
  lowerScript(File, Library);
  if (File.Text.hasCodeForImport())
    lowerAsImported(File, Library);
  for (const NameTable::Definition &Each : Whole.rootsOf(HomeModule))
    lowerAlone(File, Library, HomeModule, Each);
  // A fault that an imported function shows alone is its own unit's to report.
  for (auto [From, Function] : File.Followed.takeVector())
    for (const NameTable::Definition &Each : Whole.rootsOf(From))
      if (Each.Function == Function)
        lowerAlone(File, Library, From, Each);
  // mpi4py asks for MPI_THREAD_MULTIPLE, so any thread may communicate.
  Module->HasThreads =
      File.mentions("Thread") || File.mentions("ThreadPoolExecutor");
  return Module;
}

} // namespace mpitidy::frontend::python
