#include "lib/frontend/python/lowering/Prologue.h"

#include "lib/frontend/python/lowering/Definitions.h"
#include "lib/frontend/python/lowering/Expressions.h"
#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Names.h"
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
  Value Defined{.Is = Kind::Function, .Object = ModuleScope};
  // A name that a function binds may hide the module's.
  auto Evaluate = [&](const Tree &Part) {
    bool IsHidden = contains(Part, [&](const Tree &Each) {
      return Each.is(Form::Name) && L.File.Text.isLocalAnywhere(Each.Text);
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

Value Prologue::global(StringRef Name) {
  if (auto [Known, IsNew] = Globals.try_emplace(Name);
      !IsNew || Globals.size() > limits::Globals)
    return Known->second;
  llvm::SaveAndRestore AtModule(L.Env.Scope, ModuleScope);
  llvm::SaveAndRestore Untouched(L.Env.Now, State());
  llvm::SaveAndRestore NoFrame(L.Active, Frame());
  Value Found;
  L.Emit.extendRoot(Block,
                    [&] { Found = L.Env.materialize(computeGlobal(Name)); });
  return Globals[Name] = Found;
}

Value Prologue::computeGlobal(StringRef Name) {
  Unit &File = L.File;
  const Tree &First =
      *File.Text.namesOf(File.Text.Module).Bound.at(Name).front();
  bool IsOnly = File.Text.isBoundOnce(File.Text.Module, Name) &&
                llvm::none_of(File.Text.Wildcards, [&](StringRef Module) {
                  return First.is(Form::Import) && exports(Module, Name) &&
                         First.Text != (Module + "." + Name).str();
                });
  // The other bindings of MPI are for when it cannot be imported.
  if (First.is(Form::Import) && (IsOnly || First.Text == "mpi4py.MPI"))
    return importModule(L, First.Text);
  if (IsOnly && First.opensScope())
    return define(L, First);
  if (!IsOnly || File.Text.MayRebindGlobals || !First.is(Form::Assign) ||
      !First[0][0].is(Form::Target, Name))
    return {};
  return isRepeatable(File, First[1]) || First[1].is(Form::Lambda)
             ? evaluate(L, First[1])
             : assumeArray(L, First[1]).value_or(Value());
}

Value Prologue::outerVariable(const Tree &Owner, StringRef Name) {
  const Tree &First = *L.File.Text.namesOf(Owner).Bound.at(Name).front();
  if (First.is(Form::Assign) && First[0][0].is(Form::Target, Name) &&
      L.File.Text.isBoundOnce(Owner, Name))
    return assumeArray(L, First[1]).value_or(Value());
  return {};
}

Maybe Prologue::attributeOfSelf(const Value &Owner, StringRef Name) {
  if (!Owner.is(Kind::Unknown) || !Owner.Spelled ||
      !Owner.Spelled->is(Form::Name, "self") || L.Calls.callStack().size() != 1)
    return std::nullopt;
  const Tree *Made =
      L.File.Text.onlyValueOf(Name, *L.Calls.callStack().front());
  return Made ? assumeArray(L, *Made) : std::nullopt;
}

} // namespace mpitidy::frontend::python
