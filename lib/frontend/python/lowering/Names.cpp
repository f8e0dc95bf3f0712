#include "lib/frontend/python/lowering/Names.h"

#include "lib/frontend/python/names/Wildcards.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

static constexpr StringRef Builtins[] = {
    "abs",        "all",      "any",        "bool",       "bytearray", "bytes",
    "chr",        "complex",  "dict",       "divmod",     "enumerate", "exit",
    "float",      "format",   "hasattr",    "hash",       "hex",       "id",
    "input",      "int",      "isinstance", "len",        "list",      "max",
    "memoryview", "min",      "open",       "ord",        "pow",       "print",
    "quit",       "range",    "repr",       "reversed",   "round",     "set",
    "slice",      "sorted",   "str",        "sum",        "super",     "tuple",
    "type",       "zip",      "object",     "SystemExit", "bin",       "oct",
    "frozenset",  "callable", "issubclass"};

Value lookUp(Lowering &L, StringRef Name) {
  Environment &Env = L.Env;
  unsigned Home = Env.scopeOf(Name, Env.Scope);
  if (const Value *Found = Env.find({Home, Name}))
    return *Found;
  const Names &Own = L.File.Text.namesOf(*Env.object(Home).Scope);
  if (Own.Bound.contains(Name)) {
    Env.ReadUnbound.insert({Home, Name});
    if (L.Setup && Home == ModuleScope)
      return L.Setup->global(Name);
    if (L.Setup && Env.object(Home).IsOpen)
      return L.Setup->outerVariable(*Env.object(Home).Scope, Name);
    return {};
  }
  if (Name == "__name__" && L.Root != RootKind::Function)
    return {.Is = Kind::Text,
            .Name = L.Root == RootKind::Import ? NotMain.data() : "__main__"};
  llvm::ArrayRef<StringRef> Wildcards = L.File.Text.Wildcards;
  if (StringRef Module = findExporter(Wildcards, Name); !Module.empty())
    return L.Library.member(L, Module, Name);
  if (llvm::is_contained(Builtins, Name))
    return L.Library.member(L, "builtins", Name);
  // If all wildcards are libraries, a name that has no model is NumPy's.
  auto IsLibrary = [](StringRef Each) {
    return isHarmlessModule(Each) || Each == "mpi4py" || Each == "mpi4py.MPI";
  };
  if (llvm::is_contained(Wildcards, "numpy") && !llvm::isUpper(Name.front()) &&
      llvm::all_of(Wildcards, IsLibrary) && !exports("numpy", Name) &&
      !findDtype(Name) && !Name.starts_with("_"))
    return L.Library.member(L, "numpy", Name);
  return {};
}

void bindName(Lowering &L, StringRef Name, Value New) {
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  unsigned Home = Env.scopeOf(Name, Env.Scope);
  New = Env.materialize(std::move(New));
  // Messages and fixes know a handle and a rank by the name of its variable.
  const ir::Variable *Var = New.Number && New.Number->is(NodeKind::Load)
                                ? New.Number->operand(0).Var
                                : nullptr;
  bool IsFixed = L.File.Text.isBoundOnce(*Env.object(Home).Scope, Name);
  if (Var && Var->Name.empty() &&
      (New.is(Kind::Handle) ||
       (New.is(Kind::Integer) && IsFixed && Emit.isInRoot() &&
        L.Root == RootKind::Script))) {
    const_cast<ir::Variable *>(Var)->Name = Name;
    if (IsFixed && Emit.Statement && Emit.Statement->is(Form::Assign))
      L.Drafted.Homes[Var] = &Emit.function();
  }
  if (Env.object(Home).IsOpen)
    L.Outside.escape(New);
  Env.set({Home, Name}, std::move(New));
}

Value importModule(Lowering &L, StringRef Path) {
  auto [Owner, Name] = Path.rsplit('.');
  if (Owner == "mpi4py.MPI")
    return L.Library.member(L, Owner, Name);
  if (Path == "mpi4py" || Path == "mpi4py.MPI" || Path == "mpi4py.rc" ||
      isHarmlessModule(Path))
    return Value::library(Path);
  return {};
}

void importAll(Lowering &L, StringRef Module) {
  // A file of settings overrides the defaults before it.
  if (importModule(L, Module).is(Kind::Unknown))
    L.Outside.forgetData(ModuleScope);
  for (StringRef Name :
       llvm::make_first_range(L.File.Text.namesOf(L.File.Text.Module).Bound))
    if (exports(Module, Name))
      bindName(L, Name, L.Library.member(L, Module, Name));
}

Value skipCode(Lowering &L, const Tree &Part) {
  Environment &Env = L.Env;
  L.Outside.escapeNames(Part, Env.Scope);
  L.Outside.callUnseen({});
  for (StringRef Name :
       llvm::make_first_range(L.File.Text.namesOf(Part).Bound)) {
    if (const Value *Old = Env.find({Env.scopeOf(Name, Env.Scope), Name}))
      L.Outside.escape(*Old);
    bindName(L, Name, {});
  }
  return {};
}

} // namespace mpitidy::frontend::python
