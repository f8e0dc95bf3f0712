// Recognises wrappers, allocators and functions that never return: by an
// option, by an attribute, or by their names and parameters.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_CONVENTIONS_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_CONVENTIONS_H

#include "lib/frontend/clang/ast/Declared.h"
#include "lib/frontend/clang/ast/Types.h"

namespace mpitidy::frontend {

class Conventions {
public:
  Conventions(const DeclaredFunctions &Declared, Types &TypeOf)
      : Declared(Declared), TypeOf(TypeOf) {}

  /// The MPI procedure that a wrapper is checked as; null for any other
  /// function, and for MPI's own.
  [[nodiscard]] const mpi::Procedure *
  wrapped(const clang::FunctionDecl *Function) const;
  /// What a call of it stands for, if anything.
  [[nodiscard]] ir::Model modelOf(const clang::FunctionDecl *Function) const;
  [[nodiscard]] bool neverReturns(const clang::FunctionDecl *Function) const;

private:
  /// The parameters whose product is the size of the memory that it returns;
  /// empty if it is no allocator.
  [[nodiscard]] llvm::SmallVector<unsigned, 2>
  sizeFactors(const clang::FunctionDecl *Function) const;
  /// False if nothing rules out that the allocator counts elements or pages.
  [[nodiscard]] bool countsBytes(const clang::FunctionDecl *Allocator) const;
  [[nodiscard]] std::optional<unsigned>
  freedParameter(const clang::FunctionDecl *Function) const;
  /// Whether neither an option nor an attribute says what it does.
  [[nodiscard]] bool isGuessed(const clang::FunctionDecl *Function) const;
  [[nodiscard]] bool suits(clang::QualType T,
                           const mpi::Parameter &Formal) const;
  [[nodiscard]] bool beginsLike(const clang::FunctionDecl *Function,
                                const mpi::Procedure &Procedure) const;

  const DeclaredFunctions &Declared;
  Types &TypeOf;
};

} // namespace mpitidy::frontend

#endif
