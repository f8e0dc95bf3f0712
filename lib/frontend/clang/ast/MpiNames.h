// Recognises MPI's constants and procedures, whichever library declares them.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_MPINAMES_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_MPINAMES_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::frontend {

/// The procedure that `Function` declares, or null.
const mpi::Procedure *procedureOf(const clang::FunctionDecl *Function);

class MpiNames {
public:
  MpiNames(clang::ASTContext &Context, clang::Preprocessor &Macros)
      : Context(Context), Macros(Macros) {}

  /// The constant that the whole of `E` spells, or null.
  [[nodiscard]] const mpi::Constant *constantAt(const clang::Expr *E) const;
  /// The number that stands for `Constant`, which `E` spells.
  [[nodiscard]] std::int64_t valueOf(const mpi::Constant &Constant,
                                     const clang::Expr *E) const;
  /// The predefined handle that this library defines as `Value`, or null. A
  /// template argument keeps only the number.
  [[nodiscard]] const mpi::Constant *handleWithValue(std::int64_t Value) const;
  /// `MPI_VERSION`, or 0.
  [[nodiscard]] int version() const;

private:
  [[nodiscard]] const mpi::Constant *
  expandedTo(clang::SourceRange Tokens) const;
  [[nodiscard]] std::optional<std::int64_t>
  numberInMacro(llvm::StringRef Name) const;

  clang::ASTContext &Context;
  clang::Preprocessor &Macros;
};

} // namespace mpitidy::frontend

#endif
