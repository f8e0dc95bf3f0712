// Maps Flang's scopes and symbols to the procedures of the tree.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_PROCEDURETABLE_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_PROCEDURETABLE_H

#include "lib/frontend/flang/reader/ReaderContext.h"

namespace mpitidy::fortran {

/// Makes each procedure when it is first asked for, since a call may come
/// before the definition.
class ProcedureTable {
public:
  using Symbol = semantics::Symbol;
  using Scope = semantics::Scope;

  explicit ProcedureTable(ReaderContext &Shared) : Shared(Shared) {}

  Procedure &procedure(const Scope &Own);
  /// Returns null unless a file that has been parsed defines the procedure.
  const Procedure *definitionOf(const Symbol &Called);
  /// Returns null for a generic name and for a call through a pointer or a
  /// dummy procedure.
  ExternalProcedure *externalOf(const Symbol &Called);
  ExternalProcedure &virtualOf(const Symbol &Bound);
  /// For a name that is called where an absent module may supply it.
  ExternalProcedure &importedAs(llvm::StringRef Name);

private:
  ReaderContext &Shared;
  llvm::DenseMap<const Scope *, Procedure *> Procedures;
  llvm::DenseMap<const Symbol *, ExternalProcedure *> Externals;
  llvm::StringMap<ExternalProcedure *> Imported;
};

} // namespace mpitidy::fortran

#endif
