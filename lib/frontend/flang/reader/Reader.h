// Copies Flang's parse tree and symbols into a `Tree`.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_READER_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_READER_H

#include "lib/frontend/flang/reader/StatementReader.h"

namespace mpitidy::fortran {

/// Reads program units, and hands their parts to the other readers.
///
/// Flang recovers from an absent module by guessing. The readers take no type
/// or value from it that may rest on such a guess.
class Reader {
public:
  Reader(semantics::SemanticsContext &Context, Locator &Locate, Tree &Into);

  void read(const parser::Program &Program, ParsedFile &From);

private:
  using Symbol = semantics::Symbol;
  using Scope = semantics::Scope;

  template <typename Unit> void readModule(const Unit &Module);
  template <typename Unit> void readProcedure(const Unit &Definition);
  template <typename List> void readProcedures(const List &All);
  void readBlockData(const parser::BlockData &Unit);
  void noteImplementations(const Scope &Own) const;
  void noteThreadLocals(const Scope &Own);
  void describe(Procedure &Made, const Scope &Own);
  const MpiNames &namesIn(const Scope &Own);

  ReaderContext Shared;
  ProcedureTable Procedures;
  DeclarationReader Declarations;
  EntityReader Entities;
  ExpressionReader Expressions;
  StatementReader Statements;
  std::map<const Scope *, MpiNames> Visible;
};

} // namespace mpitidy::fortran

#endif
