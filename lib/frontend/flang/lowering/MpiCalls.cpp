// MPI calls, with the arguments that the C binding has.

#include "lib/frontend/flang/bindings/Bindings.h"
#include "lib/frontend/flang/lowering/Body.h"
#include "lib/frontend/flang/signatures/BindingErrors.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::NodeKind;
using mpi::Entry;
using mpi::Passing;

/// Fixes look under the conversions for what the source spells.
static Value spellAddress(ir::Builder &Make, Value Address, ir::Range Where) {
  ir::Node *Made = Make.spelled(Address, Where);
  if (Made->is(NodeKind::Convert))
    Made->Operands[0] = spellAddress(Make, Made->Operands[0], Where);
  return Made;
}

/// A string has no terminator, and MPI is told its length. So the engine sees
/// only one that may be too short for what MPI must be able to write.
Value Body::textArgument(const mpi::Parameter &Formal, const Place &Given) {
  const ir::Type *Character = Shapes.element(Given.Ty);
  if (Formal.Use == mpi::Access::In)
    return Make.unknown(Types.pointerTo(Types.Nothing));
  define(Given);
  std::optional<std::int64_t> Room = Given.Address && Given.Length
                                         ? ir::literalValue(Given.Length)
                                         : std::nullopt;
  const mpi::Length &Needs = Formal.Needs;
  bool MayBeShort =
      Room &&
      (Needs.Limit ? *Room < Needs.Limit->SmallestValue - 1 : Needs.IsCapacity);
  return MayBeShort ? Make.pointTo(Given.Address, Character)
                    : Make.unknown(Types.pointerTo(Types.Nothing));
}

Value Body::mpiArgument(const Matched &Site, unsigned Index) {
  const mpi::Parameter &Formal = Site.Called->Parameters[Index];
  const ir::Type *Integer = Shapes.integer(Formal.IsWide ? 8 : 4);
  if (!Site.Actuals[Index])
    return Make.integer(0, Formal.Passed == Passing::Value
                               ? Integer
                               : Types.pointerTo(Types.Nothing));
  const Expr &Actual = *Site.Actuals[Index];
  llvm::SaveAndRestore Here(Make.Here, Actual.Where);
  if (Formal.Passed == Passing::Value)
    return Actual.Ty.isIntegral()
               ? value(Actual)
               : Make.make(NodeKind::Convert, Integer, {value(Actual)});

  const ir::Type *Entries = Types.Nothing;
  if (Formal.Entries == Entry::Status)
    Entries = Shapes.status();
  else if (Formal.Entries != Entry::Other && Formal.Entries != Entry::Pointer)
    Entries = Actual.Ty.isIntegral() ? Shapes.element(Actual.Ty) : Integer;
  if (Actual.is(ExprKind::MpiConstant) && isAddressConstant(Actual.Name))
    return Make.spelled(constant(Actual, Types.pointerTo(Entries)),
                        Actual.Where);

  Place Given = materialize(Actual);
  // What shares its memory with other names may hold the type of any of them.
  if (Actual.base() && Actual.base()->Kept == Storage::Unknown)
    Given.Ty = {};
  bool IsWritten = Formal.Use != mpi::Access::In;
  if (Formal.Passed == Passing::Text ||
      (Formal.Passed == Passing::Array && Given.Length))
    return textArgument(Formal, Given);
  // Nothing is known of the integers that are kept in reals.
  if (Entries != Types.Nothing && Given.Ty.isFloating()) {
    if (IsWritten)
      define(Given);
    return Make.unknown(Types.pointerTo(Entries));
  }
  if (Formal.Is == mpi::Role::Buffer || Formal.IsKept)
    endAfterCall(Actual, Given);
  Value Address = contiguous(
      Given, Actual, IsWritten,
      Site.Call->Through == Binding::Legacy ? "" : "MPI_SUBARRAYS_SUPPORTED");
  if (Entries != Types.Nothing)
    Address = Make.pointTo(Address, Entries);
  return spellAddress(Make, Address, Actual.Where);
}

/// Errors are fatal by default, but for those of files. Any other call stays a
/// statement of its own, which is where fixes look for it.
void Body::emitWithError(const Matched &Site, Value Call) {
  Place Into = Site.Error ? place(*Site.Error) : Place();
  if (!Into.Address || !Into.Ty.is(Category::Integer)) {
    emit(Call);
    return;
  }
  const ir::Type *Ty = scalarType(Into.Ty);
  Value Code = Make.integer(0, Ty);
  if (llvm::any_of(Site.Called->Parameters, [](const mpi::Parameter &Each) {
        return Each.Handle == mpi::HandleKind::File;
      }))
    Code = save(Call);
  else
    emit(Call);
  auto Store = [&] { emit(Make.store(Into.Address, Code, Ty)); };
  if (Site.Error->is(ExprKind::Variable) && Site.Error->Var->IsOptional)
    when(Into.Address, Store);
  else
    Store();
}

Value Body::callMpi(const Expr &Call) {
  const ir::Type *Ty =
      Call.IsSubroutine ? Shapes.integer(4) : scalarType(Call.Ty);
  Matched Site = matchArguments(Call);
  // Some programs call their own C wrappers under MPI's names.
  if (Call.IsSubroutine != Site.Called->ReturnsError)
    return callUnseen(Call.Operands, Ty);
  std::optional<ir::BindingError> Fault =
      Own ? findBindingError(Site, *Own, Whole.Spell) : std::nullopt;
  // Where MPI is not in scope at all, that is one fault.
  if (Fault && !Function->IsImported &&
      (Fault->Is != ir::BindingError::Kind::UndeclaredConstant ||
       Own->Sees.HasAll || !std::exchange(HasReportedUndeclared, true)))
    Whole.Module.BindingErrors.push_back(*Fault);
  // What MPI makes of such arguments is anyone's guess.
  if (!Site.IsComplete ||
      (Fault && Fault->Is != ir::BindingError::Kind::MissingArgument)) {
    Value Result = callUnseen(Call.Operands, Ty);
    if (Site.Called->Does == mpi::Effect::Abort)
      emit(Make.builtin(ir::Builtin::Abort, Types.Nothing, {}));
    return Result;
  }

  llvm::SmallVector<Value, 12> Arguments;
  for (unsigned Index = 0; Index < Site.Actuals.size(); ++Index)
    Arguments.push_back(mpiArgument(Site, Index));
  ir::Node *Made = Make.make(NodeKind::MpiCall, Ty, Arguments);
  Made->Name = Site.Called->Name;
  Made->Implicit = false;
  if (canRename(*Site.Called))
    Made->NameWhere = Call.NameWhere;
  if (!Call.IsSubroutine)
    return save(Made);
  Whole.Spell.noteCall(*Made, {Statement, &Call, Site.Error});
  emitWithError(Site, Made);
  return Make.unknown(Ty);
}

} // namespace mpitidy::fortran
