// Stores a module as bytes, so that it outlives its front end.
//
// The bytes are for one build of mpi-tidy: they have no version of their own.

#ifndef MPITIDY_LIB_IR_STORAGE_STORAGE_H
#define MPITIDY_LIB_IR_STORAGE_STORAGE_H

#include "lib/ir/Module.h"

#include "llvm/Support/Error.h"

namespace mpitidy::ir {

std::string write(const Module &Unit);

/// The module's syntax is a `SourceTable`, so its findings have no edits.
llvm::Expected<std::unique_ptr<Module>> read(llvm::StringRef Bytes);

} // namespace mpitidy::ir

#endif
