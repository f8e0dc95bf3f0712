#include "lib/frontend/python/lowering/Names.h"

#include "lib/frontend/python/lowering/Imports.h"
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
    if (!L.Setup || (L.Root != RootKind::Function && !Env.isImported(Home)))
      return {};
    if (Env.isModule(Home))
      return L.Setup->global({Home, Name});
    if (Env.object(Home).IsOpen)
      return L.Setup->outerVariable(*Env.object(Home).Scope, Name);
    return {};
  }
  if (Name == "__name__" && Env.isImported(Home))
    return {.Is = Kind::Text, .Name = NotMain};
  if (Name == "__name__" && L.Root != RootKind::Function)
    return {.Is = Kind::Text,
            .Name = L.Root == RootKind::Import ? NotMain.data() : "__main__"};
  llvm::ArrayRef<StringRef> Wildcards = Env.text().Wildcards;
  if (Maybe Found = importedByWildcard(L, Name))
    return *Found;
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
  bool IsFixed = Env.isBoundOnce(Home, Name);
  if (Var && Var->Name.empty() &&
      (New.is(Kind::Handle) ||
       (New.is(Kind::Integer) && IsFixed && Emit.isInRoot() &&
        L.Root == RootKind::Script && Env.module() == HomeModule))) {
    const_cast<ir::Variable *>(Var)->Name = Name;
    if (IsFixed && Emit.Statement && Emit.Statement->is(Form::Assign))
      L.Drafted.Homes[Var] = &Emit.function();
  }
  if (Env.object(Home).IsOpen)
    L.Outside.escape(New);
  Env.set({Home, Name}, std::move(New));
}

void bindDefinition(Lowering &L, StringRef Name, Value New) {
  Environment &Env = L.Env;
  // Each branch copies all slots. So what an imported module defines for good
  // gets none, and is worked out where it is used.
  const bool IsCode = New.is(Kind::Function) || New.is(Kind::Class) ||
                      New.is(Kind::Module) || New.is(Kind::Library) ||
                      (New.is(Kind::Unknown) && !New.Number);
  if (!IsCode || New.Presence || !Env.isImported(Env.Scope) ||
      Env.find({Env.Scope, Name}) ||
      !L.File.Whole.isConstant({Env.Scope, Name}))
    bindName(L, Name, std::move(New));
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
