// Finds the types, shapes and storage of Flang's symbols.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_ENTITYREADER_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_ENTITYREADER_H

#include "lib/frontend/flang/reader/DeclarationReader.h"
#include "lib/frontend/flang/reader/ProcedureTable.h"

namespace mpitidy::fortran {

/// Makes one entity for each symbol and one record for each derived type, when
/// it is first asked for. Bounds and values are expressions, which name further
/// entities, so this class and `ExpressionReader` call each other.
class EntityReader {
public:
  using Symbol = semantics::Symbol;
  using Scope = semantics::Scope;

  EntityReader(ReaderContext &Shared, ProcedureTable &Procedures,
               DeclarationReader &Declarations, ExpressionReader &Expressions)
      : Shared(Shared), Procedures(Procedures), Declarations(Declarations),
        Expressions(Expressions) {}

  Entity &entity(const Symbol &Named);
  Type typeOf(const evaluate::DynamicType &Dynamic);
  [[nodiscard]] Type promote(Type Plain, std::optional<bool> StatesKind) const;
  bool hasKnownKind(const parser::DeclarationTypeSpec &Spec);
  /// Returns null unless an expression gives the length.
  const Expr *lengthIn(const parser::IntrinsicTypeSpec &Spec);

  /// Returns null if the type is not understood.
  const Record *recordOf(const Symbol &TypeName);
  /// Fills in what a caller needs to know of the subprogram.
  void describeInterface(Procedure &Made, const Symbol &Subprogram);
  /// Returns null if the procedure's interface is implicit.
  const Procedure *interfaceOf(const Symbol &Called);

  // These discard what Flang says of a symbol, because it may be a guess.

  void markUnknown(const Symbol &Object) {
    Entities[&Object] = &Shared.Into.Entities.emplace_back();
  }
  void markUnknownType(const Symbol *TypeName) { Records[TypeName] = nullptr; }

private:
  const Symbol *originOfKind(const parser::Expr &Kind);
  bool statesItsPrecision(const Symbol &Kind);
  Type typeOf(const Symbol &Object, const Declaration &Declared);
  const Record *commonBlock(const Symbol &Common);
  void findStorage(Entity &Made, const Symbol &Object);
  bool findShape(Entity &Made, const Symbol &Object,
                 const Declaration &Declared);
  void findLength(Entity &Made, const Symbol &Object,
                  const Declaration &Declared);

  ReaderContext &Shared;
  ProcedureTable &Procedures;
  DeclarationReader &Declarations;
  ExpressionReader &Expressions;
  llvm::DenseMap<const Symbol *, Entity *> Entities;
  llvm::DenseMap<const Symbol *, const Record *> Records;
};

/// Whether one of the compiler's own modules declares the symbol.
bool isFromCompiler(const semantics::Symbol &Named);

} // namespace mpitidy::fortran

#endif
