// A module's statements are lowered in place of its first import, if every run
// of the script makes that import. The scope of any other module stays open,
// and the `Prologue` works out those of its globals that never change.

#include "lib/frontend/python/lowering/Imports.h"

#include "lib/frontend/python/lowering/Names.h"
#include "lib/frontend/python/lowering/Statements.h"
#include "lib/frontend/python/names/Wildcards.h"
#include "lib/frontend/python/tables/Limits.h"

namespace mpitidy::frontend::python {

static Value moduleValue(unsigned Module) {
  return {.Is = Kind::Module, .Object = Module};
}

static void runModule(Lowering &L, unsigned Module) {
  Environment &Env = L.Env;
  if (!Env.isImported(Module) || !Env.object(Module).IsOpen ||
      L.Root == RootKind::Function || !L.Emit.isUnconditional() ||
      L.ImportDepth >= limits::ImportDepth ||
      L.Emit.nodeCount() > limits::SpecializedNodesInScript)
    return;
  L.File.enter(Module);
  Env.object(Module).IsOpen = false;
  llvm::SaveAndRestore Inside(Env.Scope, Module);
  llvm::SaveAndRestore NoFrame(L.Active, Frame());
  llvm::SaveAndRestore Deeper(L.ImportDepth, L.ImportDepth + 1);
  lowerStatement(L, Env.text().Module);
}

static void runModules(Lowering &L, StringRef Path) {
  const Program &Whole = L.File.Whole;
  const Program::Global Meant = Whole.target(L.Env.module(), Path);
  runModule(L, Meant.Module);
  if (Meant.Module && !Meant.Name.empty())
    runModule(L, Whole.submodule(Meant));
}

Value moduleMember(Lowering &L, Program::Global Member) {
  Environment &Env = L.Env;
  if (Member.Name.empty())
    return moduleValue(Member.Module);
  if (const unsigned Below = L.File.Whole.submodule(Member))
    return moduleValue(Below);
  // An import of the script itself would run it once more.
  const Slot Wanted{Member.Module, Member.Name};
  if (!Env.isImported(Member.Module) ||
      L.Resolving.size() >= limits::ImportDepth ||
      !L.Resolving.insert(Wanted).second)
    return {};
  L.File.enter(Member.Module);
  llvm::SaveAndRestore Inside(Env.Scope, Member.Module);
  Maybe Found = Env.find(Wanted) || !Env.text().bindingsOf(Member.Name).empty()
                    ? lookUp(L, Member.Name)
                    : importedByWildcard(L, Member.Name);
  L.Resolving.erase(Wanted);
  if (Found)
    return *Found;
  // The module may make the member up from any of its others.
  if (!Member.Name.starts_with("__") || Member.Name == "__dict__")
    L.Outside.escape(moduleValue(Member.Module));
  return {};
}

Value importLibrary(Lowering &L, StringRef Path) {
  auto [Owner, Name] = Path.rsplit('.');
  if (Owner == "mpi4py.MPI")
    return L.Library.member(L, Owner, Name);
  if (Path == "mpi4py" || Path == "mpi4py.MPI" || Path == "mpi4py.rc" ||
      isHarmlessModule(Path))
    return Value::library(Path);
  return {};
}

/// An import copies a variable, and does not see its later values.
static Value copiedEarlier(Lowering &L, Program::Global Member) {
  if (Member.Name.empty() || L.File.Whole.submodule(Member) ||
      L.File.Whole.isConstant(Member))
    return moduleMember(L, Member);
  Value Now = moduleMember(L, Member);
  if (Now.is(Kind::Library, "mpi4py.MPI"))
    return Now;
  L.Outside.escape(Now);
  return {};
}

Value importedEarlier(Lowering &L, StringRef Path) {
  const Program::Global Meant = L.File.Whole.target(L.Env.module(), Path);
  return Meant.Module ? copiedEarlier(L, Meant) : importLibrary(L, Path);
}

Maybe importedByWildcard(Lowering &L, StringRef Name) {
  const Program &Whole = L.File.Whole;
  const StringRef Path = Whole.exporterOf({L.Env.module(), Name});
  if (Path.empty())
    return std::nullopt;
  const unsigned Source = Whole.wildcard(L.Env.module(), Path);
  return Source ? copiedEarlier(L, {Source, Name})
                : L.Library.member(L, Path, Name);
}

static void importAll(Lowering &L, StringRef Path) {
  Environment &Env = L.Env;
  const Program &Whole = L.File.Whole;
  const unsigned Source = Whole.wildcard(Env.module(), Path);
  runModule(L, Source);
  // A file of settings that is out of view overrides the defaults before it.
  if (Source ? Whole.text(Source).MayRebindGlobals
             : importLibrary(L, Path).is(Kind::Unknown))
    L.Outside.forgetData(Env.module());
  for (const StringRef Name :
       llvm::make_first_range(Env.text().namesOf(Env.text().Module).Bound)) {
    if (Source && Whole.offers({Source, Name}))
      bindName(L, Name, moduleMember(L, {Source, Name}));
    else if (exports(Path, Name))
      bindName(L, Name, L.Library.member(L, Path, Name));
  }
}

void lowerImport(Lowering &L, const Tree &Import) {
  if (!Import[0]) {
    importAll(L, Import.Text);
    return;
  }
  runModules(L, Import.Text);
  runModules(L, pathOf(Import));
  if (!L.Env.Now.Live)
    return;
  const Program::Global Meant =
      L.File.Whole.target(L.Env.module(), Import.Text);
  bindDefinition(L, Import[0].Text,
                 Meant.Module ? moduleMember(L, Meant)
                              : importLibrary(L, Import.Text));
}

} // namespace mpitidy::frontend::python
