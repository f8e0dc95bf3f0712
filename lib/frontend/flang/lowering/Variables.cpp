#include "lib/frontend/flang/lowering/Variables.h"

#include "lib/frontend/flang/lowering/Allocations.h"
#include "lib/frontend/flang/lowering/Arrays.h"
#include "lib/frontend/flang/lowering/Assignments.h"
#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/frontend/flang/lowering/Values.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

static bool isPlainScalar(const Entity &Var) {
  return Var.Shape.empty() && !Var.hasDescriptor() &&
         (Var.Ty.isIntegral() || Var.Ty.isFloating());
}

bool isPassedByValue(const Entity &Dummy) {
  return Dummy.IsByValue && isPlainScalar(Dummy) && !Dummy.IsOptional;
}

bool isPassedWithLength(const Entity &Dummy, const Procedure &Interface) {
  return Dummy.Ty.is(Category::Character) && !Dummy.hasDescriptor() &&
         !Interface.IsBindC;
}

void VariableLowering::receiveArguments() {
  llvm::SmallVector<ir::Variable *> Addresses;
  for (const Entity *Each : Code.Definition->Dummies) {
    const ir::Type *Ty = Each ? Layouts.storage(*Each) : Types.Nothing;
    Addresses.push_back(
        Make.local(Each && isPassedByValue(*Each) ? Ty : Types.pointerTo(Ty)));
  }
  llvm::SmallVector<std::pair<const Entity *, ir::Variable *>> Lengths;
  for (const Entity *Each : Code.Definition->Dummies) {
    if (!Each || !isPassedWithLength(*Each, *Code.Definition))
      continue;
    ir::Variable *Length = Make.local(Types.Index);
    if (Each->hasAssumedLength())
      Lengths.emplace_back(Each, Length);
  }
  Code.Function->ParameterCount = Code.Function->Locals.size();

  auto Read = [&](const ir::Variable *Var) {
    return Make.load(Make.address(Var), Var->Ty);
  };
  for (auto [Dummy, Parameter] :
       llvm::zip_equal(Code.Definition->Dummies, Addresses)) {
    if (!Dummy || !isFollowed(*Dummy)) {
      // The procedure may change it in ways that are not followed.
      Make.emit(Make.unknown(Parameter->Ty, {Read(Parameter)}));
      if (Dummy && !Dummy->IsReadOnly && !Dummy->IsByValue)
        Code.Assignments.forget({.Root = Read(Parameter), .Ty = Dummy->Ty});
    } else if (isPassedByValue(*Dummy)) {
      const ir::Variable *Copy = variable(*Dummy);
      Make.emit(Make.store(Make.address(Copy), Read(Parameter), Copy->Ty));
    } else if (Dummy->IsCaptured) {
      Make.emit(Make.store(Make.address(variable(*Dummy)), Read(Parameter),
                           Parameter->Ty));
    } else {
      Parameter->Name = Dummy->Name;
      Parameter->Where = Dummy->Where;
      TheUnit.Variables[Dummy] = Parameter;
    }
  }
  for (auto [Dummy, Parameter] : Lengths) {
    const ir::Variable *&Kept = TheUnit.AssumedLengths[Dummy];
    if (!Kept)
      Kept = Dummy->IsCaptured ? TheUnit.global(Types.Index) : Parameter;
    if (Kept != Parameter)
      Make.emit(Make.store(Make.address(Kept), Read(Parameter), Types.Index));
  }
  for (const Entity *Each : Code.Definition->Captured)
    placeOf(*Each);
  for (const Entity *Each : Code.Definition->Dummies)
    if (Each && Each->IsWriteOnly && isFollowed(*Each))
      clearOnEntry(*Each);
}

/// `INTENT(OUT)` deallocates, and gives components their defaults again.
void VariableLowering::clearOnEntry(const Entity &Dummy) {
  bool IsFreed = Dummy.Shaped == Form::Allocatable;
  if (!IsFreed && !(Dummy.Ty.Parts && Dummy.Ty.Parts->HasDefaults))
    return;
  llvm::SaveAndRestore Here(Make.Here, Dummy.Where);
  Place Given = placeOf(Dummy);
  auto Clear = [&] {
    IsFreed ? Code.Allocations.deallocate(Given)
            : Code.Assignments.forget(Given);
  };
  if (Dummy.IsOptional)
    Make.when(addressOf(Dummy), Clear);
  else
    Clear();
}

bool VariableLowering::isFollowed(const Entity &Var) const {
  // Only an `entry` statement has such a dummy argument.
  if (Var.Kept == Storage::Dummy)
    return Var.Owner && llvm::is_contained(Var.Owner->Dummies, &Var);
  if (Var.Kept == Storage::Associated)
    return Associated.contains(&Var);
  return Var.Kept != Storage::Unknown && Var.Kept != Storage::Component &&
         (!Var.IsResult || isPlainScalar(Var));
}

ir::Variable *VariableLowering::createStorage(const Entity &Var,
                                              const ir::Type *Ty) {
  return Var.IsCaptured ? TheUnit.global(Ty) : Make.local(Ty);
}

static bool isAutomatic(const Entity &Var) {
  return Var.Kept == Storage::Local && !Var.hasDescriptor() &&
         !constantCount(Var);
}

/// Whether the IR variable of `Var` holds its address, and not its value.
static bool isIndirect(const Entity &Var) {
  return Var.Kept == Storage::Dummy ? !isPassedByValue(Var)
                                    : Var.IsCaptured && isAutomatic(Var);
}

const ir::Variable *VariableLowering::variable(const Entity &Var) {
  if (const ir::Variable *Known = TheUnit.Variables.lookup(&Var))
    return Known;
  bool IsStatic = Var.Kept == Storage::Static || Var.Kept == Storage::Constant;
  const ir::Type *Ty = Layouts.storage(Var);
  if (isIndirect(Var))
    Ty = Types.pointerTo(Ty);
  ir::Variable *Made = IsStatic ? TheUnit.global(Ty) : createStorage(Var, Ty);
  Made->Name = Var.Name;
  Made->Where = Var.Where;
  Made->MayBeCached = Var.Owner && Var.Kept != Storage::Dummy &&
                      Var.Shaped != Form::Pointer && !Var.IsSynchronized &&
                      !Var.IsCaptured;
  if (Var.isAlone() && Var.Shape.empty() && Var.Length)
    Made->LengthWhere = Var.Length->Where;
  TheUnit.Variables[&Var] = Made;
  TheUnit.Syntax.noteVariable(*Made, Var);
  if (IsStatic) {
    Made->Linked = Var.Linked;
    Made->NeverChanges = Var.Kept == Storage::Constant;
    Made->Initializer = lowerInitializer(TheUnit, Var);
  }
  return Made;
}

static bool isFollowedValue(const Entity &Var) {
  return Var.Value && Var.Ty.isIntegral() && !Var.hasDescriptor() &&
         constantCount(Var) && isElementwise(*Var.Value);
}

/// Whether `Var` is a single record that starts with the defaults of its type.
static bool hasOnlyDefaults(const Entity &Var) {
  return Var.Ty.is(Category::Derived) && Var.Ty.Parts->HasDefaults &&
         Var.Shape.empty() && !Var.hasDescriptor() && !Var.IsInitialized &&
         Var.Kept != Storage::Unknown;
}

void VariableLowering::initializeDefaults(const Place &Fresh, unsigned Depth) {
  // A type that holds itself is an error, but one that Flang lets through.
  constexpr unsigned Deepest = 4;
  if (Depth == 0)
    Code.Assignments.forget(Fresh);
  if (!Fresh.Address || Depth == Deepest || !Layouts.hasSize(Fresh.Ty))
    return;
  for (const Entity *Each : Fresh.Ty.Parts->Members) {
    Value Address =
        Make.member(Fresh.Address, Each->Name, Layouts.offsetOf(*Each),
                    Layouts.storage(*Each));
    if (Each->Shaped == Form::Allocatable)
      Code.Geometry.nullify(Address, Each->Ty);
    else if (isFollowedValue(*Each))
      Code.Assignments.assign(placeAt(Address, *Each), *Each->Value, nullptr);
    else if (hasOnlyDefaults(*Each))
      initializeDefaults(placeAt(Address, *Each), Depth + 1);
  }
}

Value VariableLowering::initializer(const Entity &Var) {
  Make.Here = Var.Where;
  if (Var.Shaped == Form::Allocatable)
    return Make.block([&] {
      Value Descriptor = addressOf(Var);
      Make.emit(Make.builtin(Builtin::Forget, Types.Nothing, {Descriptor}));
      Code.Geometry.nullify(Descriptor, Var.Ty);
    });
  if (hasOnlyDefaults(Var))
    return Make.block([&] { initializeDefaults(placeOf(Var)); });
  if (!isFollowedValue(Var))
    return nullptr;
  return Make.block(
      [&] { Code.Assignments.assign(placeOf(Var), *Var.Value, nullptr); });
}

static llvm::SmallVector<const Expr *> varyingBounds(const Entity &Var) {
  llvm::SmallVector<const Expr *> All{Var.Length};
  for (const Bounds &Each : Var.Shape)
    llvm::append_values(All, Each.Lower, Each.Upper);
  llvm::erase_if(All, [](const Expr *Each) { return !Each || Each->Folded; });
  return All;
}

void VariableLowering::saveBounds(const Entity &Var) {
  for (const Expr *Each : varyingBounds(Var)) {
    if (!TheUnit.SavedBounds.contains(Each))
      TheUnit.SavedBounds[Each] = createStorage(Var, Types.Index);
    Value Kept = Make.address(TheUnit.SavedBounds[Each]);
    Make.emit(Make.store(Kept, Code.Values.value(*Each), Types.Index));
  }
}

Value VariableLowering::bound(const Expr *Given, std::int64_t Otherwise) {
  if (!Given || Given->Folded)
    return Make.integer(Given ? *Given->Folded : Otherwise);
  const ir::Variable *Kept = TheUnit.SavedBounds.lookup(Given);
  return Kept ? Make.load(Make.address(Kept), Types.Index)
              : Make.unknown(Types.Index);
}

/// A library may have constants that our bindings lack.
static bool mayBeMpiConstant(const Entity &Var) {
  return Var.IsImplicit &&
         llvm::StringRef(Var.Name).starts_with_insensitive("mpi");
}

void VariableLowering::declareLocal(const Entity &Var) {
  const ir::Variable *Made = variable(Var);
  Place Own = placeAt(addressOf(Var), Var);
  if (isAutomatic(Var)) {
    Value Bytes =
        Make.compute(Operator::Multiply, Code.Geometry.elementCount(Own),
                     Code.Geometry.elementBytes(Own));
    if (Layouts.element(Var.Ty)->Size == 0)
      Bytes = Make.unknown(Types.Index);
    Make.emit(Var.IsCaptured
                  ? Make.store(Make.address(Made),
                               Make.builtin(Builtin::Allocate, Made->Ty,
                                            {Bytes}, Layouts.element(Var.Ty)),
                               Made->Ty)
                  : Make.lifetime(NodeKind::Declare, Made, {Bytes}));
  } else if (!Made->IsGlobal) {
    Make.emit(Make.lifetime(NodeKind::Declare, Made));
  }

  if (Var.Shaped == Form::Allocatable)
    Code.Geometry.nullify(Own.Descriptor, Var.Ty);
  else if (Var.Shaped == Form::Pointer)
    Make.emit(Make.builtin(Builtin::Forget, Types.Nothing, {Own.Descriptor}));
  else if (Var.Value)
    Code.Assignments.assign(Own, *Var.Value, nullptr);
  else if (hasOnlyDefaults(Var))
    initializeDefaults(Own);
  else if (Var.IsInitialized || mayBeMpiConstant(Var) ||
           (Var.Ty.Parts && Var.Ty.Parts->HasDefaults))
    Code.Assignments.forget(Own);
}

void VariableLowering::enter(const Entity &Var) {
  llvm::SaveAndRestore Here(Make.Here, Var.Where);
  saveBounds(Var);
  if (Var.Kept == Storage::Local)
    declareLocal(Var);
}

void VariableLowering::enterScope(const Entity &Var) {
  if (Var.Kept == Storage::Associated)
    Associated[&Var] =
        Code.Geometry.freeze(Code.Arrays.materialize(*Var.Value));
  else if (Entered.insert(&Var).second)
    enter(Var);
}

void VariableLowering::leaveProcedure() {
  for (const Entity *Each : std::vector(Locals))
    leave(*Each);
}

void VariableLowering::leave(const Entity &Var) {
  if (Var.Kept != Storage::Local || !isFollowed(Var) || Var.IsCaptured)
    return;
  Value Address = addressOf(Var);
  if (Var.Ty.Parts && Var.Ty.Parts->HasFinalizer && Var.Shaped != Form::Pointer)
    Make.emit(Make.action(NodeKind::Call, {Address}));
  else if (Var.Shaped == Form::Allocatable)
    Make.emit(
        Make.builtin(Builtin::Free, Types.Nothing, {placeOf(Var).Address}));
  // The end of a variable's life matters only if a call was given it.
  if (Var.Passes > 0)
    Make.emit(Make.lifetime(NodeKind::EndOfLife, variable(Var)));
}

/// The address has no record type. Procedures may divide the block differently,
/// so its members are parts of one global, and not fields.
Value VariableLowering::addressOfCommon(const Record &Common) {
  ir::Node *Made = Make.address(TheUnit.commonBlock(Common));
  Made->Ty = Types.pointerTo(Types.Nothing);
  return Made;
}

Value VariableLowering::addressOf(const Entity &Var) {
  if (Var.Kept == Storage::Common)
    return Make.member(addressOfCommon(*Var.PartOf), Var.Name,
                       Layouts.offsetOf(Var), Layouts.storage(Var));
  const ir::Variable *Home = variable(Var);
  if (!isIndirect(Var))
    return Make.address(Home);
  ir::Node *Address = Make.load(Make.address(Home), Home->Ty);
  // The engine names an unknown value after the address that it came from.
  Address->Name = Var.Name;
  return Address;
}

Place VariableLowering::placeOf(const Entity &Var) {
  // Other procedures may follow the part of a common block that it shares.
  if (!isFollowed(Var))
    return {.Root = Var.PartOf ? addressOfCommon(*Var.PartOf) : nullptr,
            .Ty = Var.Ty};
  if (Var.Kept == Storage::Associated)
    return Associated[&Var];
  bool IsOnStack = Var.Kept == Storage::Local || Var.Kept == Storage::Dummy;
  if (IsOnStack && Var.Owner == Code.Definition &&
      Entered.insert(&Var).second) {
    // The bounds of `Var` may use other variables, which must be declared
    // first.
    Make.extendPrologue([&] { enter(Var); });
    Locals.push_back(&Var);
  } else if (IsOnStack && Var.IsCaptured) {
    for (const Expr *Each : varyingBounds(Var))
      if (!TheUnit.SavedBounds.contains(Each))
        TheUnit.SavedBounds[Each] = TheUnit.global(Types.Index);
    if (Var.hasAssumedLength() && !TheUnit.AssumedLengths.contains(&Var))
      TheUnit.AssumedLengths[&Var] = TheUnit.global(Types.Index);
  } else if (IsOnStack && Var.Owner != Code.Definition) {
    return {.Ty = Var.Ty};
  }
  return placeAt(addressOf(Var), Var);
}

Place VariableLowering::placeAt(Value Address, const Entity &Var) {
  Place Made{.Address = Address, .Ty = Var.Ty};
  TheUnit.Syntax.noteArray(Var);
  auto Part = [&](std::int64_t Offset) {
    return Make.load(Code.Geometry.descriptorPart(Address, Offset),
                     Types.Index);
  };
  if (Var.hasDescriptor()) {
    const ir::Type *Pointer = Types.pointerTo(Layouts.element(Var.Ty));
    Made.Descriptor = Address;
    Made.Address = Make.load(Make.member(Address, "", 0, Pointer), Pointer);
  }
  Made.Root = Made.Address;

  if (const ir::Variable *Length = TheUnit.AssumedLengths.lookup(&Var))
    Made.Length = Make.load(Make.address(Length), Types.Index);
  else if (Var.Length)
    Made.Length = bound(Var.Length, 1);
  else if (Var.Ty.is(Category::Character))
    Made.Length = Var.hasDescriptor() ? Part(descriptor::Length)
                                      : Make.unknown(Types.Index);

  for (auto [Index, Declared] : llvm::enumerate(Var.Shape)) {
    Axis &Next = Made.Axes.emplace_back();
    bool OwnsBounds = !Var.hasDescriptor() || Var.Shaped == Form::AssumedShape;
    Next.Lower =
        OwnsBounds ? bound(Declared.Lower, 1) : Part(descriptor::lower(Index));
    if (Var.hasDescriptor()) {
      Next.Count = Part(descriptor::count(Index));
      Next.Stride = Part(descriptor::stride(Index));
    } else if (Declared.Upper) {
      Next.Count =
          Make.compute(Operator::Subtract, bound(Declared.Upper, 0),
                       Make.compute(Operator::Subtract, Next.Lower, 1));
    } else {
      Next.Count = Make.unknown(Types.Index);
    }
    if (ir::literalValue(Next.Count).value_or(0) < 0)
      Next.Count = Make.integer(0);
    Next.Extent = Next.Count;
  }
  Made.IsContiguous = Var.Shape.empty() || Var.IsContiguous ||
                      !Var.hasDescriptor() || Var.Shaped == Form::Allocatable;
  if (Made.IsContiguous)
    Code.Geometry.setStrides(Made);
  return Made;
}

} // namespace mpitidy::fortran
