#include "lib/frontend/flang/lowering/Values.h"

#include "lib/frontend/flang/bindings/Bindings.h"
#include "lib/frontend/flang/lowering/Calls.h"
#include "lib/frontend/flang/lowering/Escapes.h"
#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/frontend/flang/lowering/Intrinsics.h"
#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Statements.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Builtin;
using ir::NodeKind;

Value ValueLowering::value(const Expr &Source) {
  if (!Source.Where)
    return compute(Source);
  llvm::SaveAndRestore Here(Make.Here, Source.Where);
  return Make.spelled(compute(Source), Source.Where);
}

Value ValueLowering::valueAs(const Expr &Source, const Type &Wanted) {
  Value Given = value(Source);
  if (Source.Ty.Is == Wanted.Is && Source.Ty.Kind <= Wanted.Kind)
    return Given;
  return Make.convert(Given, Layouts.scalar(Wanted));
}

Value ValueLowering::reusable(const Expr &Source) {
  return Source.Operands.empty() ? value(Source) : Make.save(value(Source));
}

Value ValueLowering::unknownValue(const Expr &Source) {
  evaluate(Source);
  return Make.unknown(Layouts.scalar(Source.Ty));
}

Value ValueLowering::constant(const Expr &Source, const ir::Type *Ty) {
  const NamedConstant &Known =
      *findNamedConstant(llvm::StringRef(Source.Name).lower());
  if (Known.Is == NamedConstant::Form::Logical) {
    ir::Node *Asked = Make.builtin(Builtin::Pure, Ty, {});
    Asked->Name = Source.Name;
    return Asked;
  }
  // The library may or may not have been built with wide integers too, and then
  // with the program's reals, as Cray's is for `-s default64`.
  const DefaultKinds &Kinds = TheUnit.File.Rules.Kinds;
  bool MayBeWidened =
      Kinds.Integer != 4 &&
      (llvm::is_contained({"MPI_INTEGER", "MPI_LOGICAL", "MPI_2INTEGER"},
                          Known.Name) ||
       (Kinds.Real != 4 &&
        llvm::is_contained({"MPI_REAL", "MPI_COMPLEX", "MPI_2REAL"},
                           Known.Name)));
  bool IsAddress = Known.Is == NamedConstant::Form::Variable;
  if (MayBeWidened || IsAddress != Ty->is(ir::TypeKind::Pointer))
    return Make.unknown(Ty);
  ir::Node *Made = Make.make(NodeKind::MpiConstant, Ty);
  Made->Name = Source.Name;
  Made->setNumber(Known.Value);
  Made->Where = Source.Where;
  return Made;
}

Value ValueLowering::compute(const Expr &Source) {
  const ir::Type *Ty = Layouts.scalar(Source.Ty);
  if (Source.is(ExprKind::Call) || Source.is(ExprKind::MpiCall))
    return Code.Calls.call(Source);
  if (Source.Rank > 0 || !Source.Ty.isIntegral())
    return unknownValue(Source);
  if (Source.isDesignator()) {
    Place From = Code.Places.place(Source);
    return From.Address ? Make.load(From.Address, Ty) : Make.unknown(Ty);
  }
  switch (Source.Kind) {
  case ExprKind::Integer:
    return Make.integer(*Source.Folded, Ty);
  case ExprKind::MpiConstant:
    return constant(Source, Ty);
  case ExprKind::Parentheses:
    return value(Source.operand(0));
  case ExprKind::Binary:
    if (!Source.operand(0).Ty.isIntegral() ||
        !Source.operand(1).Ty.isIntegral())
      return unknownValue(Source);
    return Make.binary(Source.Op, value(Source.operand(0)),
                       value(Source.operand(1)), Ty);
  case ExprKind::And:
  case ExprKind::Or:
    return Make.make(Source.is(ExprKind::And) ? NodeKind::And : NodeKind::Or,
                     Ty, {value(Source.operand(0)), Make.enclose([&] {
                            return value(Source.operand(1));
                          })});
  case ExprKind::Not:
    return Make.make(NodeKind::Not, Ty, {value(Source.operand(0))});
  case ExprKind::Intrinsic:
    return Code.Intrinsics.function(Source);
  default:
    return unknownValue(Source);
  }
}

void ValueLowering::evaluate(const Place &Read) {
  const ir::Type *Element = Layouts.element(Read.Ty);
  if (!Read.Address || Element->Size == 0)
    return;
  if (Read.isNumber())
    Make.emit(Make.load(Read.Address, Element));
  else
    Code.Geometry.forEachEnd(Read, [&](Value First, Value Count) {
      Make.emit(
          Make.builtin(Builtin::Read, Types.Nothing, {First, Count}, Element));
    });
}

void ValueLowering::evaluate(const Expr &Source) {
  llvm::SaveAndRestore Here(Make.Here, Source.Where ? Source.Where : Make.Here);
  if (Source.isDesignator()) {
    evaluate(Code.Places.place(Source));
  } else if (Source.is(ExprKind::Call) || Source.is(ExprKind::MpiCall)) {
    Code.Calls.call(Source);
  } else if (Source.is(ExprKind::Intrinsic) && Source.IsSubroutine) {
    Code.Intrinsics.subroutine(Source);
  } else if (Source.Operands.empty()) {
    return;
  } else if (Source.is(ExprKind::Intrinsic) &&
             llvm::is_contained({"loc", "c_loc", "c_funloc"}, Source.Name)) {
    if (Value Reached = Code.Escapes.reachableThrough(Source.operand(0),
                                                      /*WithDescriptor=*/false))
      Make.emit(Make.unknown(Types.pointerTo(Types.Nothing), {Reached}));
  } else if (Source.is(ExprKind::ImpliedDo)) {
    Code.Statements.countedLoop(Source.Operands, [&] {
      for (const Expr *Each : llvm::drop_begin(Source.Operands, 4))
        evaluate(*Each);
    });
  } else if (Source.is(ExprKind::Intrinsic) && Source.Name == "transfer") {
    // Of the mold, only the type counts.
    evaluate(Source.operand(0));
  } else if (!Source.is(ExprKind::Intrinsic) || !isInquiry(Source.Name)) {
    for (const Expr *Each : Source.Operands)
      if (Each)
        evaluate(*Each);
  }
}

} // namespace mpitidy::fortran
