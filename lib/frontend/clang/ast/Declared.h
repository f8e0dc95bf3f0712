// What the user says of functions that the analysis cannot see into.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_DECLARED_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_DECLARED_H

#include "lib/mpi/Procedure.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mpitidy::frontend {

/// A key is the plain or the qualified name of a function.
struct DeclaredFunctions {
  llvm::StringMap<const mpi::Procedure *> Wrappers;
  /// The indices of the parameters whose product is the size in bytes.
  llvm::StringMap<llvm::SmallVector<unsigned, 2>> Allocators;
  /// The index of the parameter that is freed.
  llvm::StringMap<unsigned> Deallocators;
  llvm::StringSet<> NoReturn;
};

} // namespace mpitidy::frontend

#endif
