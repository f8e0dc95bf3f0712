#include "lib/frontend/python/lowering/Prologue.h"

#include "lib/frontend/python/lowering/Definitions.h"
#include "lib/frontend/python/lowering/Expressions.h"
#include "lib/frontend/python/lowering/Imports.h"
#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/names/Wildcards.h"
#include "lib/frontend/python/tables/Limits.h"
#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Dtypes.h"

namespace mpitidy::frontend::python {

Prologue::Prologue(Lowering &L) : L(L), Block(L.Emit.block()) {
  L.Emit.add(Block);
}

/// An array that code out of view has made with this expression. Only its dtype
/// is known, and only if that is spelled out.
static Maybe assumeArray(Lowering &L, const Tree &Made) {
  static constexpr StringRef Makers[] = {"zeros", "ones", "empty", "full"};
  if (!Made.is(Form::Call) || !llvm::is_contained(Makers, lastName(Made[0])))
    return std::nullopt;
  Value Defined{.Is = Kind::Function, .Object = L.Env.module()};
  // A name that a function binds may hide the module's.
  auto Evaluate = [&](const Tree &Part) {
    bool IsHidden = contains(Part, [&](const Tree &Each) {
      return Each.is(Form::Name) && L.Env.text().isLocalAnywhere(Each.Text);
    });
    return IsHidden ? Value() : evaluateAtDefinition(L, Part, Defined);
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
      Type = dtypeOf(L.Env, Evaluate(Each[0]));
    else if (Place == (IsFull ? 3U : 2U) && !Each.is(Form::Keyword))
      Type = dtypeOf(L.Env, Evaluate(Each));
  }
  if (!Type)
    return std::nullopt;
  Value Array =
      Value::array(allocateArray(L.Emit, describeShaped(L.Env, Type, Value())));
  L.Outside.escape(Array);
  return Array;
}

/// The statement that gives a global its value for good; or null.
const Tree *Prologue::bindingOf(Slot Wanted) {
  auto [Module, Name] = Wanted;
  Program &Whole = L.File.Whole;
  NameTable &Text = Whole.text(Module);
  // The other bindings of MPI are for when it cannot be imported.
  for (const Tree *Each : Text.bindingsOf(Name))
    if (Each->is(Form::Import, "mpi4py.MPI"))
      return Each;
  const Tree *Only = Text.onlyBinding(Name);
  if (!Only || (Module != HomeModule && !Whole.isConstant({Module, Name})))
    return nullptr;
  const bool MayBeReplaced = llvm::any_of(Text.Imports, [&](const Tree *Each) {
    if ((*Each)[0])
      return false;
    if (const unsigned Source = Whole.wildcard(Module, Each->Text))
      return Only->Where < Each->Where && !Only->is(Form::Import) &&
             Whole.offers({Source, Name});
    return Only->is(Form::Import) && exports(Each->Text, Name) &&
           Only->Text != (Each->Text + "." + Name).str();
  });
  return MayBeReplaced ? nullptr : Only;
}

Value Prologue::global(Slot Wanted) {
  if (L.Env.isImported(Wanted.first) &&
      L.Outside.mayRebind({Wanted.first, Wanted.second}) &&
      L.File.Whole.isConstant({Wanted.first, Wanted.second}))
    return {};
  if (const auto Known = Globals.find(Wanted); Known != Globals.end())
    return Known->second;
  if (Depth >= limits::GlobalDepth)
    return {};
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  llvm::SaveAndRestore AtModule(L.Env.Scope, Wanted.first);
  const Tree *Binding = bindingOf(Wanted);
  // The module that is imported from may have been run, and have slots.
  if (Binding && Binding->is(Form::Import) && L.Env.isImported(Wanted.first)) {
    llvm::SaveAndRestore At(L.Emit.Here, Binding->Where);
    return importedEarlier(L, Binding->Text);
  }
  Globals.try_emplace(Wanted);
  llvm::SaveAndRestore Untouched(L.Env.Now, State());
  llvm::SaveAndRestore NoFrame(L.Active, Frame());
  Value Found;
  L.Emit.extendRoot(Block, [&] {
    Found = L.Env.materialize(Binding ? computeGlobal(*Binding, Wanted.second)
                                      : Value());
  });
  if (Found.is(Kind::Unknown) && !Found.IsPlain)
    L.Outside.escapeGlobal({Wanted.first, Wanted.second});
  return Globals[Wanted] = Found;
}

static bool makesLogger(Lowering &L, const Tree &Made) {
  return Made.is(Form::Call) && lastName(Made[0]) == "getLogger" &&
         isRepeatable(L.Env.text(), Made[0]) &&
         evaluate(L, Made[0]).is(Kind::Library, "logging.getLogger");
}

Value Prologue::computeGlobal(const Tree &Binding, StringRef Name) {
  NameTable &Text = L.Env.text();
  if (Binding.is(Form::Import))
    return importedEarlier(L, Binding.Text);
  if (Binding.opensScope())
    return define(L, Binding);
  if (Text.MayRebindGlobals || !Binding.is(Form::Assign) ||
      !Binding[0][0].is(Form::Target, Name))
    return {};
  const Tree &Given = Binding[1];
  // Another module is meant to replace a placeholder.
  if (Given.is(Form::None) && L.Env.module() != HomeModule)
    return {};
  if (makesLogger(L, Given))
    return Value::plain();
  return isRepeatable(Text, Given) || Given.is(Form::Lambda)
             ? evaluate(L, Given)
             : assumeArray(L, Given).value_or(Value());
}

Value Prologue::outerVariable(const Tree &Owner, StringRef Name) {
  const Tree &First = *L.File.Text.namesOf(Owner).Bound.at(Name).front();
  if (First.is(Form::Assign) && First[0][0].is(Form::Target, Name) &&
      L.Env.text().isBoundOnce(Owner, Name))
    return assumeArray(L, First[1]).value_or(Value());
  return {};
}

Maybe Prologue::attributeOfSelf(const Value &Owner, StringRef Name) {
  if (!Owner.is(Kind::Unknown) || !Owner.Spelled ||
      !Owner.Spelled->is(Form::Name, "self") || L.Calls.callStack().size() != 1)
    return std::nullopt;
  const Tree *Made =
      L.Env.text().onlyValueOf(Name, *L.Calls.callStack().front());
  return Made ? assumeArray(L, *Made) : std::nullopt;
}

} // namespace mpitidy::frontend::python
