// Turns any compiler's command into flags that Clang can parse with.

#ifndef MPITIDY_TOOL_COMMANDS_COMPILERFLAGS_H
#define MPITIDY_TOOL_COMMANDS_COMPILERFLAGS_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace mpitidy::tool {

struct ParseFlags {
  /// The name of the language if it is neither C nor C++. The other members are
  /// then empty, except `Flags` for Fortran.
  std::string OtherLanguage;
  /// The MPI compiler wrapper as the command spells it, if it has one.
  std::string Wrapper;
  /// The flags, without the compiler's name and the input file.
  std::vector<std::string> Flags;
  /// The folders that the flags add to the search for `<mpi.h>`, in order.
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
