// Calls of the program's own procedures, and of those out of view.

#include "lib/frontend/flang/bindings/Bindings.h"
#include "lib/frontend/flang/lowering/Body.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;

static bool fits(const Expr &Actual, const Entity &Dummy) {
  if (Dummy.Kept == Storage::Unknown || Actual.is(ExprKind::MpiConstant))
    return true;
  if (Actual.Ty.is(Category::Unknown))
    return !Dummy.hasDescriptor();
  // Without an interface, programs pass any type for any other.
  bool IsSameType =
      Actual.Ty.Is == Dummy.Ty.Is && Actual.Ty.Kind == Dummy.Ty.Kind &&
      (Actual.Ty.Parts == Dummy.Ty.Parts || Dummy.Ty.IsPolymorphic);
  return IsSameType &&
         (!Dummy.hasDescriptor() || Actual.Rank == std::ssize(Dummy.Shape));
}

/// The actual argument of each dummy, null where it is absent; or nothing if
/// the call cannot be followed.
static std::optional<std::vector<const Expr *>> match(const Expr &Call) {
  const std::vector<const Entity *> &Dummies = Call.Callee->Dummies;
  if (!Call.Callee->HasBody || llvm::is_contained(Dummies, nullptr))
    return std::nullopt;
  std::vector<const Expr *> Actuals(Dummies.size());
  for (auto [Index, Given] : llvm::enumerate(Call.Operands)) {
    std::size_t Place = Index;
    if (!Given->Keyword.empty())
      Place = llvm::find_if(Dummies,
                            [&](const Entity *Each) {
                              return llvm::StringRef(Each->Name)
                                  .equals_insensitive(Given->Keyword);
                            }) -
              Dummies.begin();
    if (Place >= Dummies.size() || !fits(*Given, *Dummies[Place]) ||
        (Call.Callee->IsElemental && Given->Rank > 0))
      return std::nullopt;
    Actuals[Place] = Given;
  }
  for (auto [Actual, Dummy] : llvm::zip_equal(Actuals, Dummies))
    if (!Actual && !Dummy->IsOptional)
      return std::nullopt;
  return Actuals;
}

Value Body::call(const Expr &Call) {
  llvm::SaveAndRestore Here(Make.Here, Call.Where ? Call.Where : Make.Here);
  llvm::SaveAndRestore Outer(AfterCall, Steps());
  if (Call.is(ExprKind::MpiCall)) {
    Value Result = callMpi(Call);
    llvm::append_range(*Out, AfterCall);
    return Result;
  }
  if (Call.Callee)
    if (std::optional<std::vector<const Expr *>> Actuals = match(Call))
      return follow(Call, *Actuals);
  return callUnseen(Call.Operands,
                    Call.IsSubroutine ? Types.Nothing : scalarType(Call.Ty),
                    !Call.HasImplicitInterface);
}

Value Body::follow(const Expr &Call, llvm::ArrayRef<const Expr *> Actuals) {
  llvm::SmallVector<Value, 8> Arguments;
  llvm::SmallVector<Value> Lengths;
  for (auto [Actual, Dummy] : llvm::zip_equal(Actuals, Call.Callee->Dummies)) {
    Value Length = nullptr;
    Arguments.push_back(Actual
                            ? pass(*Actual, *Dummy, Length)
                            : Make.integer(0, Types.pointerTo(Types.Nothing)));
    if (Dummy->hasAssumedLength())
      Lengths.push_back(Length ? Length : Make.unknown(Types.Index));
  }
  llvm::append_range(Arguments, Lengths);
  const Entity *Result = Call.Callee->Result;
  bool Yields = Result && Result->Ty.isIntegral() && Call.Rank == 0;
  ir::Node *Made =
      Make.make(NodeKind::Call, Yields ? scalarType(Result->Ty) : Types.Nothing,
                Arguments);
  Made->Callee = Whole.function(*Call.Callee);
  Made->NameWhere = Call.NameWhere;
  Made->Implicit = false;
  Value Given = Yields ? save(Made) : Make.unknown(scalarType(Call.Ty));
  if (!Yields)
    emit(Made);
  // Only MPI can still hold the copies.
  if (Made->Callee->ReachesMpi)
    llvm::append_range(*Out, AfterCall);
  return Given;
}

/// Compilers keep constant expressions in static memory.
static bool readsVariable(const Expr *Source) {
  return Source && (Source->is(ExprKind::Variable)
                        ? Source->Var->Kept != Storage::Constant
                        : !Source->is(ExprKind::ImpliedDo) &&
                              llvm::any_of(Source->Operands, readsVariable));
}

Value Body::endOfCopy(Value Address, const Expr &Actual) {
  ir::Node *Made = Address->is(NodeKind::Address)
                       ? Make.lifetime(NodeKind::EndOfLife, Address->Var)
                       : Make.builtin(Builtin::Free, Types.Nothing, {Address});
  Made->Name = Whole.Spell.text(Actual.Where);
  Made->Where = Actual.Where;
  return Made;
}

void Body::endAfterCall(const Expr &Actual, const Place &Given) {
  if (!Actual.isDesignator() && Given.Address && readsVariable(&Actual))
    AfterCall.push_back(endOfCopy(Given.Address, Actual));
}

/// Whether the engine can tell that the section has gaps, or that it has none.
static bool showsItsGaps(const Place &Section) {
  const auto *Slice =
      llvm::find_if(Section.Axes, std::mem_fn(&Axis::IsDropped));
  return std::any_of(Slice, Section.Axes.end(),
                     [](const Axis &Each) { return !Each.IsDropped; }) ||
         llvm::all_of(Section.Axes, [](const Axis &Each) {
           return ir::literalValue(Each.Count) && ir::literalValue(Each.Stride);
         });
}

/// For a dummy argument that has no strides, the compiler closes the gaps.
Value Body::passCopy(const Expr &Actual, const Place &Given,
                     const Entity &Dummy) {
  Value Passed = contiguous(Given, Actual, !Dummy.IsReadOnly);
  if (!Passed->is(Builtin::Pack) || !Given.Address || !hasSize(Given.Ty) ||
      !showsItsGaps(Given))
    return Passed;
  Passed = save(Passed);
  Value IsCopy =
      Make.compare(ir::Operator::NotEqual, Passed, save(Given.Address));
  AfterCall.push_back(
      Make.action(NodeKind::If, {IsCopy, endOfCopy(Passed, Actual)}));
  return Passed;
}

Value Body::unknownAddress(const Place &Of) {
  const ir::Type *Element =
      Of.Ty.IsPolymorphic ? Types.Nothing : Shapes.element(Of.Ty);
  ir::Node *Made = Make.unknown(Types.pointerTo(Element));
  if (Of.Root)
    Made->Operands.push_back(Of.Root);
  return Made;
}

Value Body::passDescriptor(const Place &Given, const Expr &Actual,
                           const Entity &Dummy) {
  const ir::Type *Ty = Shapes.storage(Dummy);
  const ir::Type *Pointer = Types.pointerTo(Ty);
  if (!Given.Address)
    return Make.unknown(Pointer, {unknownAddress(Given)});
  bool NeedsCopy = Dummy.IsContiguous && !Given.IsContiguous;
  if (Given.Descriptor && !NeedsCopy) {
    // An array that is not allocated counts as absent.
    bool MayBeAbsent = Dummy.IsOptional && Dummy.Shaped == Form::AssumedShape &&
                       Actual.Var->Shaped != Form::AssumedShape;
    return MayBeAbsent ? Make.make(NodeKind::If, Pointer,
                                   {Given.Address, Given.Descriptor,
                                    Make.integer(0, Pointer)})
                       : Given.Descriptor;
  }
  const ir::Variable *Made = Make.local(Ty);
  emit(Make.lifetime(NodeKind::Declare, Made));
  Place Described = Given;
  if (NeedsCopy) {
    Described.Address = passCopy(Actual, Given, Dummy);
    Described.Axes = Given.shape();
    setStrides(Described);
  }
  fillDescriptor(Make.address(Made), Described);
  return Make.address(Made);
}

Value Body::pass(const Expr &Actual, const Entity &Dummy, Value &Length) {
  const ir::Type *Pointer = Types.pointerTo(Shapes.storage(Dummy));
  if (Actual.is(ExprKind::MpiConstant) && isAddressConstant(Actual.Name))
    return Dummy.hasDescriptor() ? Make.unknown(Pointer)
                                 : constant(Actual, Pointer);
  Place Given = materialize(Actual);
  endAfterCall(Actual, Given);
  // Reading the bounds of an absent argument would end the path.
  const Entity *Var = Actual.is(ExprKind::Variable) ? Actual.Var : nullptr;
  if (Var && Var->IsOptional && Given.Address &&
      Var->hasDescriptor() != Dummy.hasDescriptor())
    return Make.unknown(Pointer, {addressOf(*Var)});
  if (!Var || !Var->IsOptional || !Var->hasDescriptor())
    Length = Given.Length;
  if (Dummy.Kept == Storage::Unknown)
    return Given.Descriptor ? Given.Descriptor
                            : contiguous(Given, Actual, !Dummy.IsReadOnly);
  if (Dummy.hasDescriptor())
    return passDescriptor(Given, Actual, Dummy);
  return passCopy(Actual, Given, Dummy);
}

Value Body::exposure(const Expr &Source, bool WithDescriptor) {
  if (Source.isDesignator()) {
    const Entity *Base = Source.base();
    if (Base && Base->Kept == Storage::Constant)
      return nullptr;
    Place Reached = place(Source);
    bool IsOptional = Source.is(ExprKind::Variable) && Source.Var->IsOptional;
    if (Reached.Descriptor && (WithDescriptor || IsOptional))
      return Reached.Descriptor;
    return Reached.Address ? Reached.Address : Reached.Root;
  }
  if (Source.Rank == 0 && Source.Ty.isIntegral())
    return value(Source);
  if (!Source.is(ExprKind::Structure) && !Source.is(ExprKind::Constructor) &&
      !Source.is(ExprKind::Parentheses)) {
    touch(Source);
    return nullptr;
  }
  release(Source.Operands);
  return nullptr;
}

Value Body::callUnseen(llvm::ArrayRef<const Expr *> Arguments,
                       const ir::Type *Ty, bool WithDescriptors) {
  llvm::SmallVector<Value, 8> Reached;
  for (const Expr *Each : Arguments)
    if (Value Exposed = exposure(*Each, WithDescriptors))
      Reached.push_back(Exposed);
  Value Made = Make.make(NodeKind::Call, Ty, Reached);
  if (Ty != Types.Nothing)
    return save(Made);
  emit(Made);
  return Make.unknown(Shapes.integer(4));
}

void Body::release(llvm::ArrayRef<Value> Reached) {
  ir::Node *Made = Make.action(NodeKind::Call, Reached);
  Made->Callee = Whole.inert();
  emit(Made);
}

void Body::release(llvm::ArrayRef<const Expr *> Sources) {
  llvm::SmallVector<Value> Reached;
  for (const Expr *Each : Sources)
    if (Value Exposed = exposure(*Each))
      Reached.push_back(Exposed);
  release(Reached);
}

void Body::callIntrinsic(const Expr &Call) {
  if (Call.Name == "exit") {
    emit(Make.builtin(
        Builtin::Exit, Types.Nothing,
        {Call.Operands.empty() ? Make.integer(0) : value(Call.operand(0))}));
  } else if (Call.Name == "abort") {
    emit(Make.builtin(Builtin::Abort, Types.Nothing, {}));
  } else if (Call.Name == "move_alloc" || Call.Name == "c_f_pointer" ||
             Call.Name == "c_f_procpointer") {
    release(Call.Operands);
  } else if (Call.Name == "random_number" && !Call.Operands.empty()) {
    define(place(Call.operand(0)));
  } else if (Call.Name == "mpi_sizeof" && Call.Operands.size() > 1 &&
             Call.operand(1).Keyword.empty() &&
             !Call.operand(0).Ty.is(Category::Character)) {
    for (const Expr *Each : llvm::drop_begin(Call.Operands))
      define(place(*Each));
    if (Place Size = place(Call.operand(1)); Size.Address && Size.isNumber())
      emit(Make.store(Size.Address,
                      sizeInBytes(Call.operand(0).Ty, Make.integer(1)),
                      scalarType(Size.Ty)));
  } else if (Call.Name != "mpi_f_sync_reg") {
    // Which of the arguments it defines is not known, so none counts as a use.
    for (const Expr *Each : Call.Operands) {
      if (Each->isDesignator())
        forget(place(*Each));
      else
        touch(*Each);
    }
  }
}

} // namespace mpitidy::fortran
