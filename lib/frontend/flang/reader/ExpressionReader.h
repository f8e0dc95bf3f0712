// Reads expressions, designators and procedure references.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_EXPRESSIONREADER_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_EXPRESSIONREADER_H

#include "lib/frontend/flang/reader/EntityReader.h"

namespace mpitidy::fortran {

using Exprs = std::vector<const Expr *>;

/// Copies expressions, with the types and constant values that Flang finds.
class ExpressionReader {
public:
  ExpressionReader(ReaderContext &Shared, ProcedureTable &Procedures,
                   DeclarationReader &Declarations, EntityReader &Entities)
      : Shared(Shared), Procedures(Procedures), Declarations(Declarations),
        Entities(Entities) {}

  Expr &make(ExprKind Kind, parser::CharBlock Source, Exprs Operands = {});
  Expr &integer(std::int64_t Value);
  Expr &binary(ir::Operator Op, const Expr *Left, const Expr *Right);
  Expr &logical(ExprKind Kind, Exprs Operands);

  template <typename T> const Expr *readAny(const T &Wrapped) {
    return &read(unwrap(Wrapped));
  }
  template <typename T> const Expr *readAny(const std::optional<T> &Wrapped) {
    return Wrapped ? readAny(*Wrapped) : nullptr;
  }
  Expr &read(const parser::Expr &Source);
  Expr &read(const parser::Variable &Source);
  Expr &read(const parser::Designator &Source);
  Expr &read(const parser::DataRef &Source);
  Expr &read(const parser::Name &Source);
  Expr &read(const parser::StructureComponent &Source);
  Expr &read(const parser::Call &Source);

private:
  using Symbol = semantics::Symbol;

  Expr &read(const parser::ArrayElement &Source);
  Expr &read(const parser::LiteralConstant &Source);
  Expr &read(const parser::AcValue &Source);
  Expr &read(const parser::StructureConstructor &Source);
  Expr &readForm(const parser::Expr &Source);
  Expr *readMpiName(const Symbol &Named, parser::CharBlock Source);
  void askEachAxis(Expr &Inquiry);
  void refer(Expr &Made, const Symbol &Called);
  void findCallee(Expr &Made, const parser::Name &Name);
  void findCallee(Expr &Made, const parser::StructureComponent &Bound);

  ReaderContext &Shared;
  ProcedureTable &Procedures;
  DeclarationReader &Declarations;
  EntityReader &Entities;
};

/// The variable of a procedure that a designator starts from, or null.
Entity *ownVariable(const Expr &Given);

} // namespace mpitidy::fortran

#endif
