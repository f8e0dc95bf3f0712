// Turns any compiler's command into flags that Clang can parse with.

#ifndef MPITIDY_TOOL_COMMANDS_COMPILERFLAGS_H
#define MPITIDY_TOOL_COMMANDS_COMPILERFLAGS_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace mpitidy::tool {

struct ParseFlags {
  /// The language's name if it is neither C nor C++. Then the rest is empty,
  /// but for Fortran's `Flags`.
  std::string OtherLanguage;
  /// The MPI compiler wrapper as the command spells it, if it has one.
  std::string Wrapper;
  /// With no compiler and no input.
  std::vector<std::string> Flags;
  /// The folders among them that are searched for `<mpi.h>`, in order.
  std::vector<std::string> IncludeFolders;
};

/// Keeps only the flags that are known to change what the source means. So no
/// unknown flag stops a parse, and none loads a plugin or writes a file.
llvm::Expected<ParseFlags>
parseFlags(const clang::tooling::CompileCommand &Command,
           llvm::ArrayRef<std::string> Before,
           llvm::ArrayRef<std::string> After);

} // namespace mpitidy::tool

#endif
