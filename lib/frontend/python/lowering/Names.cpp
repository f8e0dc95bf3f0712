// Slots, scopes and imports.

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/names/Wildcards.h"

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

/// A value with more parts than this is not followed.
constexpr std::size_t MostParts = 1024;
/// Each of these may need the one before it, by recursion.
constexpr std::size_t MostGlobalsRecalled = 200;

static std::size_t countParts(const Value &Whole) {
  std::size_t Count = 1;
  for (const Value &Each : Whole.Items)
    Count += countParts(Each);
  return Count;
}

unsigned Lowering::create(Object Made) {
  Objects.push_back(Made);
  return Objects.size() - 1;
}

const Value *Lowering::find(Slot Wanted) const {
  auto Found = Now.Slots.find(Wanted);
  return Found == Now.Slots.end() ? nullptr : Found->second;
}

void Lowering::set(Slot Changed, Value New) {
  if (countParts(New) > MostParts)
    escape(std::exchange(New, {}));
  ++Changes;
  Now.Slots[Changed] = &Values.emplace_back(std::move(New));
}

void Lowering::erase(unsigned Owner) {
  if (!Objects[Owner].IsCaptured)
    Now.Slots.erase(Now.Slots.lower_bound({Owner, ""}),
                    Now.Slots.lower_bound({Owner + 1, ""}));
}

/// Drops the containers and instances, from this one on, that nothing refers
/// to. The handles in them are then lost, and joins have less to compare.
void Lowering::collect(unsigned FirstObject) {
  auto IsRoot = [&](unsigned Owner) {
    return Owner < FirstObject || Objects[Owner].Scope || Objects[Owner].IsOpen;
  };
  std::set<unsigned> Unreached;
  for (auto Each = Now.Slots.lower_bound({FirstObject, ""});
       Each != Now.Slots.end(); ++Each)
    if (!IsRoot(Each->first.first))
      Unreached.insert(Each->first.first);
  if (Unreached.empty())
    return;
  std::vector<const Value *> Work;
  for (auto [Where, Held] : Now.Slots)
    if (IsRoot(Where.first))
      Work.push_back(Held);
  while (!Work.empty() && !Unreached.empty()) {
    const Value &Next = *Work.back();
    Work.pop_back();
    llvm::append_range(Work, llvm::make_pointer_range(Next.Items));
    if (Next.Object >= FirstObject && Unreached.erase(Next.Object))
      for (auto Each = Now.Slots.lower_bound({Next.Object, ""});
           Each != Now.Slots.end() && Each->first.first == Next.Object; ++Each)
        Work.push_back(Each->second);
  }
  for (unsigned Each : Unreached)
    erase(Each);
}

/// Makes it fit to be kept, and to be read more than once.
Value Lowering::settle(Value Loose) {
  if (Loose.is(Kind::Unknown) && !Loose.Number)
    Loose.Number = unknown();
  if (Loose.is(Kind::Unknown) && !Loose.Object && !Loose.IsPlain)
    Loose.Object = create({.IsOpen = true});
  if (Loose.Number)
    Loose.Number = hold(Loose.Number);
  return Loose;
}

unsigned Lowering::scopeOf(StringRef Name, unsigned From) {
  for (; From != ModuleScope; From = Objects[From].Parent) {
    const Names &Own = File.Text.namesOf(*Objects[From].Scope);
    if (Own.Globals.contains(Name))
      break;
    if (Own.owns(Name))
      return From;
  }
  return ModuleScope;
}

Value Lowering::lookUp(StringRef Name) {
  unsigned Home = scopeOf(Name, Scope);
  if (const Value *Found = find({Home, Name}))
    return *Found;
  const Names &Own = File.Text.namesOf(*Objects[Home].Scope);
  if (Own.Bound.contains(Name)) {
    Missed.insert({Home, Name});
    if (Home == ModuleScope && Prologue)
      return recall(Name);
    // A variable of a function around the one that is lowered alone.
    const Tree &First = *Own.Bound.at(Name).front();
    if (Prologue && Objects[Home].IsOpen && First.is(Form::Assign) &&
        First[0][0].is(Form::Target, Name) &&
        File.Text.isBoundOnce(*Objects[Home].Scope, Name))
      return recallArray(First[1]).value_or(Value());
    return {};
  }
  if (Name == "__name__" && (Root.IsEntry || IsImport))
    return {.Is = Kind::Text, .Name = IsImport ? NotMain.data() : "__main__"};
  llvm::ArrayRef<StringRef> Wildcards = File.Text.Wildcards;
  if (StringRef Module = findExporter(Wildcards, Name); !Module.empty())
    return libraryMember(Module, Name);
  if (llvm::is_contained(Builtins, Name))
    return libraryMember("builtins", Name);
  // A name that is not modelled comes from a library if they all are one.
  auto IsLibrary = [](StringRef Each) {
    return isHarmlessModule(Each) || Each == "mpi4py" || Each == "mpi4py.MPI";
  };
  if (llvm::is_contained(Wildcards, "numpy") && !llvm::isUpper(Name.front()) &&
      llvm::all_of(Wildcards, IsLibrary) && !exports("numpy", Name) &&
      !findDtype(Name) && !Name.starts_with("_"))
    return libraryMember("numpy", Name);
  return {};
}

/// Whether it yields an equal value whenever the module's scope evaluates it.
bool Lowering::isRepeatable(const Tree &Expression) {
  switch (Expression.Is) {
  case Form::Name: {
    const Names &Own = File.Text.namesOf(File.Text.Module);
    return !Own.Bound.contains(Expression.Text) ||
           File.Text.isBoundOnce(File.Text.Module, Expression.Text) ||
           Expression.Text == File.Text.MpiName;
  }
  case Form::Call:
    return Expression.Children.size() == 1 &&
           (Expression[0].is(Form::Attribute, "Get_rank") ||
            Expression[0].is(Form::Attribute, "Get_size")) &&
           isRepeatable(Expression[0]);
  case Form::Attribute:
  case Form::Unary:
  case Form::Binary:
  case Form::Tuple:
  case Form::Compare:
  case Form::Link:
    return llvm::all_of(Expression.Children,
                        [&](const Tree &Each) { return isRepeatable(Each); });
  default:
    return Expression.Is >= Form::Text && !Expression.is(Form::Bytes);
  }
}

/// A global, as a function that is lowered alone finds it.
Value Lowering::recall(StringRef Name) {
  if (auto [Known, IsNew] = Recalled.try_emplace(Name);
      !IsNew || Recalled.size() > MostGlobalsRecalled)
    return Known->second;
  llvm::SaveAndRestore Early(Out, Prologue);
  llvm::SaveAndRestore Outside(Scope, ModuleScope);
  llvm::SaveAndRestore Untouched(Now, State());
  llvm::SaveAndRestore Builder(Make, &RootBuilder);
  llvm::SaveAndRestore Owner(Current, &Root);
  llvm::SaveAndRestore NoStatement(Active, Frame());
  const auto &Bindings = File.Text.namesOf(File.Text.Module).Bound.at(Name);
  const Tree &First = *Bindings.front();
  bool IsOnly = File.Text.isBoundOnce(File.Text.Module, Name) &&
                llvm::none_of(File.Text.Wildcards, [&](StringRef Module) {
                  return First.is(Form::Import) && exports(Module, Name) &&
                         First.Text != (Module + "." + Name).str();
                });
  Value Found;
  // The other bindings of MPI are for when it cannot be imported.
  if (First.is(Form::Import) && (IsOnly || First.Text == "mpi4py.MPI"))
    Found = import(First.Text);
  else if (IsOnly && First.opensScope())
    Found = define(First);
  else if (IsOnly && !File.Text.MayRebindGlobals && First.is(Form::Assign) &&
           First[0][0].is(Form::Target, Name))
    Found = isRepeatable(First[1]) || First[1].is(Form::Lambda)
                ? evaluate(First[1])
                : recallArray(First[1]).value_or(Value());
  return Recalled[Name] = settle(Found);
}

/// An array of `self`, as a method that is lowered alone finds it.
Maybe Lowering::recallAttribute(const Value &Owner, StringRef Name) {
  if (!Owner.is(Kind::Unknown) || !Owner.Spelled ||
      !Owner.Spelled->is(Form::Name, "self") || CallStack.size() != 1)
    return std::nullopt;
  const Tree *Made = File.Text.onlyValueOf(Name, *CallStack.front());
  return Made ? recallArray(*Made) : std::nullopt;
}

/// An array that code out of view has made with this expression. Only its dtype
/// is known, if that is spelled out.
Maybe Lowering::recallArray(const Tree &Made) {
  static constexpr StringRef Makers[] = {"zeros", "ones", "empty", "full"};
  if (!Made.is(Form::Call) || !llvm::is_contained(Makers, lastName(Made[0])))
    return std::nullopt;
  Value Defined{.Is = Kind::Function, .Object = ModuleScope};
  // A name that a function binds may hide the module's.
  auto Evaluate = [&](const Tree &Part) {
    bool IsHidden = contains(Part, [&](const Tree &Each) {
      return Each.is(Form::Name) && File.Text.isLocalAnywhere(Each.Text);
    });
    return IsHidden ? Value() : evaluateAtDefinition(Part, Defined);
  };
  Value Maker = Evaluate(Made[0]);
  bool IsFull = Maker.is(Kind::Library, "numpy.full");
  if (!IsFull && !Maker.is(Kind::Library, "numpy.zeros") &&
      !Maker.is(Kind::Library, "numpy.ones") &&
      !Maker.is(Kind::Library, "numpy.empty"))
    return std::nullopt;
  const Dtype *Type =
      !IsFull && Made.Children.size() == 2 && !Made[1].is(Form::Starred)
          ? findDtype("float64")
          : nullptr;
  for (auto [Place, Each] : llvm::enumerate(Made.Children)) {
    if (Each.is(Form::Starred))
      return std::nullopt;
    if (Each.is(Form::Keyword, "dtype"))
      Type = dtypeOf(Evaluate(Each[0]));
    else if (Place == (IsFull ? 3U : 2U) && !Each.is(Form::Keyword))
      Type = dtypeOf(Evaluate(Each));
  }
  if (!Type)
    return std::nullopt;
  Value Array = Value::array(allocateArray(describeShaped(Type, Value())));
  escape(Array);
  return Array;
}

void Lowering::bind(StringRef Name, Value New) {
  unsigned Home = scopeOf(Name, Scope);
  New = settle(std::move(New));
  // Messages and fixes know a handle and a rank by the name of its variable.
  const ir::Variable *Var = New.Number && New.Number->is(NodeKind::Load)
                                ? New.Number->operand(0).Var
                                : nullptr;
  bool IsFixed = File.Text.isBoundOnce(*Objects[Home].Scope, Name);
  if (Var && Var->Name.empty() &&
      (New.is(Kind::Handle) || (New.is(Kind::Integer) && IsFixed &&
                                Current == &Root && Root.IsEntry))) {
    const_cast<ir::Variable *>(Var)->Name = Name;
    if (IsFixed && Active.Statement && Active.Statement->is(Form::Assign))
      Drafted.Homes[Var] = Current;
  }
  if (Objects[Home].IsOpen)
    escape(New);
  set({Home, Name}, std::move(New));
}

Value Lowering::import(StringRef Path) {
  auto [Owner, Name] = Path.rsplit('.');
  if (Owner == "mpi4py.MPI")
    return libraryMember(Owner, Name);
  if (Path == "mpi4py" || Path == "mpi4py.MPI" || Path == "mpi4py.rc" ||
      isHarmlessModule(Path))
    return Value::library(Path);
  return {};
}

void Lowering::importAll(StringRef Module) {
  // A file of settings overrides the defaults before it.
  if (import(Module).is(Kind::Unknown))
    forgetData(ModuleScope);
  for (StringRef Name :
       llvm::make_first_range(File.Text.namesOf(File.Text.Module).Bound))
    if (exports(Module, Name))
      bind(Name, libraryMember(Module, Name));
}

Value Lowering::libraryMember(StringRef Owner, StringRef Name) {
  if (Owner == "mpi4py.MPI")
    if (Maybe Found = mpiMember(Name))
      return *Found;
  StringRef Path = File.Strings.save(Owner + "." + Name);
  if (Owner == "mpi4py")
    return import(Path);
  if (Path == "numpy.newaxis")
    return Value::of(Kind::None);
  if (Name == "pi")
    return {.Is = Kind::Real, .IsWeak = true};

  return Value::library(Path);
}

} // namespace mpitidy::frontend::python
