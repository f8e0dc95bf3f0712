#include "lib/frontend/flang/source/Tree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mpitidy::fortran {

std::optional<std::int64_t> constantElements(const Entity &Of) {
  std::optional<std::int64_t> Count = 1;
  for (const Bounds &Each : Of.Shape) {
    std::optional<std::int64_t> Lower = Each.Lower ? Each.Lower->Folded : 1;
    if (!Count || !Lower || !Each.Upper || !Each.Upper->Folded)
      return std::nullopt;
    std::optional<std::int64_t> Span =
        llvm::checkedSub(*Each.Upper->Folded, *Lower);
    if (!Span)
      return std::nullopt;
    Count = *Span < 0 ? 0 : llvm::checkedMulAdd(*Count, *Span, *Count);
  }
  return Count;
}

std::optional<std::int64_t> constantCount(const Entity &Of) {
  std::optional<std::int64_t> Elements = constantElements(Of);
  if (!Elements || !Of.Ty.is(Category::Character))
    return Elements;
  if (!Of.Length || !Of.Length->Folded)
    return std::nullopt;
  return llvm::checkedMul(*Elements,
                          std::max<std::int64_t>(*Of.Length->Folded, 0));
}

bool hasNoCall(const Expr *Source) {
  return !Source ||
         (!Source->is(ExprKind::Call) && !Source->is(ExprKind::MpiCall) &&
          llvm::all_of(Source->Operands, hasNoCall));
}

bool mayRead(const Expr *Source, const Entity *Base) {
  if (!Source || !Base)
    return false;
  const Entity *Var = Source->whole();
  return (Var && (Var == Base || Var->Shaped == Form::Pointer ||
                  Var->Kept == Storage::Associated)) ||
         llvm::any_of(Source->Operands,
                      [&](const Expr *Each) { return mayRead(Each, Base); });
}

bool isElemental(const Expr &Source) {
  if (Source.is(ExprKind::Intrinsic))
    return llvm::is_contained({"**", "abs", "aimag", "cmplx", "conjg", "cos",
                               "dble", "exp", "int", "log", "max", "merge",
                               "min", "mod", "nint", "real", "sin", "sqrt"},
                              llvm::StringRef(Source.Name));
  return Source.Kind >= ExprKind::Parentheses && Source.Kind <= ExprKind::Not;
}

} // namespace mpitidy::fortran
