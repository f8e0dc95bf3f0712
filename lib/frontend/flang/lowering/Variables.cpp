// Where variables live, and how they begin and end.

#include "lib/frontend/flang/lowering/Body.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;

static bool isPlainScalar(const Entity &Var) {
  return Var.Shape.empty() && !Var.hasDescriptor() &&
         (Var.Ty.isIntegral() || Var.Ty.isFloating());
}

static bool isCopiedOnEntry(const Entity &Var) {
  return Var.IsByValue && isPlainScalar(Var) && !Var.IsOptional;
}

static bool isAutomatic(const Entity &Var) {
  return Var.Kept == Storage::Local && !Var.hasDescriptor() &&
         !constantCount(Var);
}

/// Whether its IR variable holds its address, not its value.
static bool isIndirect(const Entity &Var) {
  return Var.Kept == Storage::Dummy ? !isCopiedOnEntry(Var)
                                    : Var.IsCaptured && isAutomatic(Var);
}

/// Each dummy argument is passed as an address, and assumed lengths follow.
void Body::receiveArguments() {
  llvm::SmallVector<ir::Variable *> Addresses;
  for (const Entity *Each : Own->Dummies)
    Addresses.push_back(Make.local(
        Types.pointerTo(Each ? Shapes.storage(*Each) : Types.Nothing)));
  llvm::SmallVector<std::pair<const Entity *, ir::Variable *>> Lengths;
  for (const Entity *Each : Own->Dummies)
    if (Each && Each->hasAssumedLength())
      Lengths.emplace_back(Each, Make.local(Types.Index));
  Function->ParameterCount = Function->Locals.size();

  auto Read = [&](const ir::Variable *Var) {
    return Make.load(Make.address(Var), Var->Ty);
  };
  for (auto [Dummy, Parameter] : llvm::zip_equal(Own->Dummies, Addresses)) {
    if (!Dummy || !isFollowed(*Dummy)) {
      // The procedure may change it in ways that are not followed.
      emit(Make.unknown(Parameter->Ty, {Read(Parameter)}));
    } else if (isCopiedOnEntry(*Dummy)) {
      const ir::Variable *Copy = variable(*Dummy);
      emit(Make.store(Make.address(Copy), Make.load(Read(Parameter), Copy->Ty),
                      Copy->Ty));
    } else if (Dummy->IsCaptured) {
      emit(Make.store(Make.address(variable(*Dummy)), Read(Parameter),
                      Parameter->Ty));
    } else {
      Parameter->Name = Dummy->Name;
      Parameter->Where = Dummy->Where;
      Whole.Variables[Dummy] = Parameter;
    }
  }
  for (auto [Dummy, Parameter] : Lengths) {
    const ir::Variable *&Kept = Whole.AssumedLengths[Dummy];
    if (!Kept)
      Kept = Dummy->IsCaptured ? Whole.global(Types.Index) : Parameter;
    if (Kept != Parameter)
      emit(Make.store(Make.address(Kept), Read(Parameter), Types.Index));
  }
  for (const Entity *Each : Own->Captured)
    placeOf(*Each);
  for (const Entity *Each : Own->Dummies)
    if (Each && Each->IsWriteOnly && isFollowed(*Each))
      clearOnEntry(*Each);
}

/// `INTENT(OUT)` deallocates, and gives components their defaults again.
void Body::clearOnEntry(const Entity &Dummy) {
  bool IsFreed = Dummy.Shaped == Form::Allocatable;
  if (!IsFreed && !(Dummy.Ty.Parts && Dummy.Ty.Parts->HasDefaults))
    return;
  llvm::SaveAndRestore Here(Make.Here, Dummy.Where);
  Place Given = placeOf(Dummy);
  auto Clear = [&] { IsFreed ? deallocate(Given) : forget(Given); };
  if (Dummy.IsOptional)
    when(addressOf(Dummy), Clear);
  else
    Clear();
}

bool Body::isFollowed(const Entity &Var) const {
  // Only an `entry` statement has such a dummy argument.
  if (Var.Kept == Storage::Dummy)
    return Var.Owner && llvm::is_contained(Var.Owner->Dummies, &Var);
  if (Var.Kept == Storage::Associated)
    return Associated.contains(&Var);
  return Var.Kept != Storage::Unknown && Var.Kept != Storage::Component &&
         (!Var.IsResult || isPlainScalar(Var));
}

ir::Variable *Body::allot(const Entity &Var, const ir::Type *Ty) {
  return Var.IsCaptured ? Whole.global(Ty) : Make.local(Ty);
}

const ir::Variable *Body::variable(const Entity &Var) {
  if (const ir::Variable *Known = Whole.Variables.lookup(&Var))
    return Known;
  bool IsStatic = Var.Kept == Storage::Static || Var.Kept == Storage::Constant;
  const ir::Type *Ty = Shapes.storage(Var);
  if (isIndirect(Var))
    Ty = Types.pointerTo(Ty);
  ir::Variable *Made = IsStatic ? Whole.global(Ty) : allot(Var, Ty);
  Made->Name = Var.Name;
  Made->Where = Var.Where;
  Made->MayBeCached = Var.Owner && Var.Kept != Storage::Dummy &&
                      Var.Shaped != Form::Pointer && !Var.IsSynchronized &&
                      !Var.IsCaptured;
  if (Var.isAlone() && Var.Shape.empty() && Var.Length)
    Made->LengthWhere = Var.Length->Where;
  Whole.Variables[&Var] = Made;
  Whole.Spell.noteVariable(*Made, Var);
  if (IsStatic) {
    Made->NeverChanges = Var.Kept == Storage::Constant;
    Made->Initializer = Body(Whole, nullptr).initializer(Var);
  }
  return Made;
}

static bool isFollowedValue(const Entity &Var) {
  return Var.Value && Var.Ty.isIntegral() && !Var.hasDescriptor() &&
         constantCount(Var) && isElementwise(*Var.Value);
}

/// Whether it is one record, which starts with the defaults of its type.
static bool hasOnlyDefaults(const Entity &Var) {
  return Var.Ty.is(Category::Derived) && Var.Ty.Parts->HasDefaults &&
         Var.Shape.empty() && !Var.hasDescriptor() && !Var.IsInitialized &&
         Var.Kept != Storage::Unknown;
}

void Body::giveDefaults(const Place &Fresh, unsigned Depth) {
  // A type that holds itself is an error, but one that Flang lets through.
  constexpr unsigned Deepest = 4;
  if (Depth == 0)
    forget(Fresh);
  if (!Fresh.Address || Depth == Deepest || !hasSize(Fresh.Ty))
    return;
  for (const Entity *Each : Fresh.Ty.Parts->Members) {
    Value Address = Make.member(Fresh.Address, Each->Name,
                                Shapes.offsetOf(*Each), Shapes.storage(*Each));
    if (Each->Shaped == Form::Allocatable)
      nullify(Address, Each->Ty);
    else if (isFollowedValue(*Each))
      assign(placeAt(Address, *Each), *Each->Value, nullptr);
    else if (hasOnlyDefaults(*Each))
      giveDefaults(placeAt(Address, *Each), Depth + 1);
  }
}

/// Null unless its values are ones that the engine follows.
Value Body::initializer(const Entity &Var) {
  Make.Here = Var.Where;
  if (Var.Shaped == Form::Allocatable)
    return block([&] {
      Value Descriptor = addressOf(Var);
      emit(Make.builtin(Builtin::Forget, Types.Nothing, {Descriptor}));
      nullify(Descriptor, Var.Ty);
    });
  if (hasOnlyDefaults(Var))
    return block([&] { giveDefaults(placeOf(Var)); });
  if (!isFollowedValue(Var))
    return nullptr;
  return block([&] { assign(placeOf(Var), *Var.Value, nullptr); });
}

static llvm::SmallVector<const Expr *> varyingBounds(const Entity &Var) {
  llvm::SmallVector<const Expr *> All{Var.Length};
  for (const Bounds &Each : Var.Shape)
    llvm::append_values(All, Each.Lower, Each.Upper);
  llvm::erase_if(All, [](const Expr *Each) { return !Each || Each->Folded; });
  return All;
}

void Body::saveBounds(const Entity &Var) {
  for (const Expr *Each : varyingBounds(Var)) {
    if (!Whole.SavedBounds.contains(Each))
      Whole.SavedBounds[Each] = allot(Var, Types.Index);
    Value Kept = Make.address(Whole.SavedBounds[Each]);
    emit(Make.store(Kept, value(*Each), Types.Index));
  }
}

Value Body::bound(const Expr *Given, std::int64_t Otherwise) {
  if (!Given || Given->Folded)
    return Make.integer(Given ? *Given->Folded : Otherwise);
  const ir::Variable *Kept = Whole.SavedBounds.lookup(Given);
  return Kept ? Make.load(Make.address(Kept), Types.Index)
              : Make.unknown(Types.Index);
}

/// A library may have constants that our bindings lack.
static bool mayBeMpiConstant(const Entity &Var) {
  return Var.IsImplicit &&
         llvm::StringRef(Var.Name).starts_with_insensitive("mpi");
}

void Body::declareLocal(const Entity &Var) {
  const ir::Variable *Made = variable(Var);
  Place Own = placeAt(addressOf(Var), Var);
  if (isAutomatic(Var)) {
    Value Bytes =
        Make.compute(Operator::Multiply, elementCount(Own), elementBytes(Own));
    if (Shapes.element(Var.Ty)->Size == 0)
      Bytes = Make.unknown(Types.Index);
    emit(Var.IsCaptured
             ? Make.store(Make.address(Made),
                          Make.builtin(Builtin::Allocate, Made->Ty, {Bytes},
                                       Shapes.element(Var.Ty)),
                          Made->Ty)
             : Make.lifetime(NodeKind::Declare, Made, {Bytes}));
  } else if (!Made->IsGlobal) {
    emit(Make.lifetime(NodeKind::Declare, Made));
  }

  if (Var.Shaped == Form::Allocatable)
    nullify(Own.Descriptor, Var.Ty);
  else if (Var.Shaped == Form::Pointer)
    emit(Make.builtin(Builtin::Forget, Types.Nothing, {Own.Descriptor}));
  else if (Var.Value)
    assign(Own, *Var.Value, nullptr);
  else if (hasOnlyDefaults(Var))
    giveDefaults(Own);
  else if (Var.IsInitialized || mayBeMpiConstant(Var) ||
           (Var.Ty.Parts && Var.Ty.Parts->HasDefaults))
    forget(Own);
}

void Body::enter(const Entity &Var) {
  llvm::SaveAndRestore Here(Make.Here, Var.Where);
  saveBounds(Var);
  if (Var.Kept == Storage::Local)
    declareLocal(Var);
}

void Body::leave(const Entity &Var) {
  if (Var.Kept != Storage::Local || !isFollowed(Var) || Var.IsCaptured)
    return;
  Value Address = addressOf(Var);
  if (Var.Ty.Parts && Var.Ty.Parts->HasFinalizer && Var.Shaped != Form::Pointer)
    emit(Make.action(NodeKind::Call, {Address}));
  else if (Var.Shaped == Form::Allocatable)
    emit(Make.builtin(Builtin::Free, Types.Nothing, {placeOf(Var).Address}));
  // One that no call was given has nothing to end.
  if (Var.Passes > 0)
    emit(Make.lifetime(NodeKind::EndOfLife, variable(Var)));
}

Value Body::addressOf(const Entity &Var) {
  if (Var.Kept == Storage::Common)
    return Make.member(Make.address(Whole.commonBlock(*Var.PartOf)), Var.Name,
                       Shapes.offsetOf(Var), Shapes.storage(Var));
  const ir::Variable *Home = variable(Var);
  if (!isIndirect(Var))
    return Make.address(Home);
  ir::Node *Address = Make.load(Make.address(Home), Home->Ty);
  // The engine names an unknown value after the address that it came from.
  Address->Name = Var.Name;
  return Address;
}

Place Body::placeOf(const Entity &Var) {
  if (!isFollowed(Var))
    return {.Ty = Var.Ty};
  if (Var.Kept == Storage::Associated)
    return Associated[&Var];
  bool IsOnStack = Var.Kept == Storage::Local || Var.Kept == Storage::Dummy;
  if (IsOnStack && Var.Owner == Own && Entered.insert(&Var).second) {
    // Its bounds may bring in other variables, which must come first.
    Value Entry = block([&] { enter(Var); });
    llvm::append_range(Prologue, Entry->Operands);
    Locals.push_back(&Var);
  } else if (IsOnStack && Var.IsCaptured) {
    for (const Expr *Each : varyingBounds(Var))
      if (!Whole.SavedBounds.contains(Each))
        Whole.SavedBounds[Each] = Whole.global(Types.Index);
    if (Var.hasAssumedLength() && !Whole.AssumedLengths.contains(&Var))
      Whole.AssumedLengths[&Var] = Whole.global(Types.Index);
  } else if (IsOnStack && Var.Owner != Own) {
    return {.Ty = Var.Ty};
  }
  return placeAt(addressOf(Var), Var);
}

/// The variable or component `Var`, whose storage is at `Address`.
Place Body::placeAt(Value Address, const Entity &Var) {
  Place Made{.Address = Address, .Ty = Var.Ty};
  Whole.Spell.noteArray(Var);
  auto Part = [&](std::int64_t Offset) {
    return Make.load(descriptorPart(Address, Offset), Types.Index);
  };
  if (Var.hasDescriptor()) {
    const ir::Type *Pointer = Types.pointerTo(Shapes.element(Var.Ty));
    Made.Descriptor = Address;
    Made.Address = Make.load(Make.member(Address, "", 0, Pointer), Pointer);
  }
  Made.Root = Made.Address;

  if (const ir::Variable *Length = Whole.AssumedLengths.lookup(&Var))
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
    setStrides(Made);
  return Made;
}

} // namespace mpitidy::fortran
