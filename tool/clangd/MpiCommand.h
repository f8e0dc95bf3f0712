// Lets clangd's compile commands find mpi.h.

#ifndef MPITIDY_TOOL_CLANGD_MPICOMMAND_H
#define MPITIDY_TOOL_CLANGD_MPICOMMAND_H

#include "clang/Tooling/CompilationDatabase.h"

namespace mpitidy::tool {

/// Adds the flags that the command-line program would add. Thread-safe.
void addMpiFlags(clang::tooling::CompileCommand &Command, llvm::StringRef File);

/// A wrapper that hangs is ended by an alarm, which must reach the thread that
/// waits for it. Call this before any thread is started.
void reserveAlarmForWrappers();

} // namespace mpitidy::tool

#endif
