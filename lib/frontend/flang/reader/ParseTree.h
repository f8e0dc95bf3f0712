// Finds names and kinds in the nodes of Flang's parse tree.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_PARSETREE_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_PARSETREE_H

#include "lib/frontend/flang/reader/Flang.h"

namespace mpitidy::fortran {

inline const semantics::Scope *scopeOf(const parser::Name &Name) {
  return Name.symbol ? Name.symbol->scope() : nullptr;
}

inline const parser::Name &nameIn(const parser::ModuleStmt &Heading) {
  return Heading.v;
}

inline const parser::Name &nameIn(const parser::MpSubprogramStmt &Heading) {
  return Heading.v;
}

template <typename T> const parser::Name &nameIn(const T &Heading) {
  return std::get<parser::Name>(Heading.t);
}

/// Null unless the expression or variable is a bare name.
template <typename T> const semantics::Symbol *symbolIn(const T &Source) {
  const auto *Designator = getIf<parser::Designator>(Source);
  const auto *Data = Designator ? getIf<parser::DataRef>(*Designator) : nullptr;
  const auto *Name = Data ? getIf<parser::Name>(*Data) : nullptr;
  return Name && Name->symbol ? &Name->symbol->GetUltimate() : nullptr;
}

inline const parser::KindSelector *
selectorIn(const parser::DeclarationTypeSpec &Spec) {
  using Intrinsic = parser::IntrinsicTypeSpec;
  const auto *Plain = getIf<Intrinsic>(Spec);
  if (!Plain)
    return nullptr;
  const std::optional<parser::KindSelector> *Selector = nullptr;
  if (const auto *Integer = getIf<parser::IntegerTypeSpec>(*Plain))
    Selector = &Integer->v;
  else if (const auto *Real = getIf<Intrinsic::Real>(*Plain))
    Selector = &Real->v;
  else if (const auto *Complex = getIf<Intrinsic::Complex>(*Plain))
    Selector = &Complex->v;
  else if (const auto *Logical = getIf<Intrinsic::Logical>(*Plain))
    Selector = &Logical->v;
  return Selector && *Selector ? &**Selector : nullptr;
}

inline const parser::Expr *kindIn(const parser::DeclarationTypeSpec &Spec) {
  const parser::KindSelector *Selector = selectorIn(Spec);
  return Selector ? getIf<parser::Expr>(*Selector) : nullptr;
}

} // namespace mpitidy::fortran

#endif
