// What the user says of functions that the analysis cannot see into.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_DECLARED_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_DECLARED_H

#include "lib/mpi/Procedure.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mpitidy::frontend {

/// A name is a function's own, or its qualified one.
struct DeclaredFunctions {
  llvm::StringMap<const mpi::Procedure *> Wrappers;
  /// The places, from 0, of the parameters whose product is the size in bytes.
  llvm::StringMap<llvm::SmallVector<unsigned, 2>> Allocators;
  /// The place of the parameter that is freed.
  llvm::StringMap<unsigned> Deallocators;
  llvm::StringSet<> NoReturn;
};

} // namespace mpitidy::frontend

#endif
