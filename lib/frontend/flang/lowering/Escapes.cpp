#include "lib/frontend/flang/lowering/Escapes.h"

#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Values.h"

namespace mpitidy::fortran {

using ir::Builtin;

bool mayHoldHandles(const Type &Of) {
  return !Of.isFloating() && !Of.is(Category::Character) &&
         !Of.is(Category::Logical);
}

Value EscapeLowering::reachableThrough(const Expr &Source,
                                       bool WithDescriptor) {
  if (Source.isDesignator()) {
    const Entity *Base = Source.base();
    if (Base && Base->Kept == Storage::Constant)
      return nullptr;
    Place Reached = Code.Places.place(Source);
    bool IsOptional = Source.is(ExprKind::Variable) && Source.Var->IsOptional;
    if (Reached.Descriptor && (WithDescriptor || IsOptional))
      return Reached.Descriptor;
    return Reached.Address ? Reached.Address : Reached.Root;
  }
  if (Source.Rank == 0 && Source.Ty.isIntegral())
    return Code.Values.value(Source);
  if (!Source.is(ExprKind::Structure) && !Source.is(ExprKind::Constructor) &&
      !Source.is(ExprKind::Parentheses)) {
    Code.Values.evaluate(Source);
    return nullptr;
  }
  escape(Source.Operands);
  return nullptr;
}

Value EscapeLowering::callOpaque(llvm::ArrayRef<const Expr *> Arguments,
                                 const ir::Type *Ty, bool WithDescriptors) {
  llvm::SmallVector<Value, 8> Reached;
  for (const Expr *Each : Arguments)
    if (Value Exposed = reachableThrough(*Each, WithDescriptors))
      Reached.push_back(Exposed);
  Value Call = Make.call(nullptr, Ty, Reached);
  if (Call->Ty != Types.Nothing)
    return Make.save(Call);
  Make.emit(Call);
  return Make.unknown(Layouts.integer(4));
}

void EscapeLowering::escape(llvm::ArrayRef<Value> Reached) {
  Make.emit(Make.call(TheUnit.inert(), Types.Nothing, Reached));
}

void EscapeLowering::escape(llvm::ArrayRef<const Expr *> Sources) {
  llvm::SmallVector<Value> Reached;
  for (const Expr *Each : Sources)
    if (Value Exposed = reachableThrough(*Each))
      Reached.push_back(Exposed);
  escape(Reached);
}

void EscapeLowering::escapeHandles(const Expr &Source) {
  if (!Source.isDesignator()) {
    // The arguments of a call have escaped already.
    if (!Source.is(ExprKind::Call) && !Source.is(ExprKind::MpiCall))
      for (const Expr *Each : Source.Operands)
        if (Each)
          escapeHandles(*Each);
    return;
  }
  if (!mayHoldHandles(Source.Ty))
    return;
  Place From = Source.Ty.isIntegral() ? Code.Places.place(Source) : Place();
  if (From.Address && From.isNumber())
    Make.emit(Make.unknown(Types.Index,
                           {Make.load(From.Address, Layouts.scalar(From.Ty))}));
  else if (From.Root)
    Make.emit(Make.builtin(Builtin::Copy, Types.Nothing,
                           {Make.temporary(Make.integer(0)), From.Root,
                            Make.unknown(Types.Index)}));
  else
    escape(&Source);
}

} // namespace mpitidy::fortran
