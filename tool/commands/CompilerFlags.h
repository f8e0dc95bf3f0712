// Turns any compiler's command into flags that Clang can parse with.

#ifndef MPITIDY_TOOL_COMMANDS_COMPILERFLAGS_H
#define MPITIDY_TOOL_COMMANDS_COMPILERFLAGS_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace mpitidy::tool {

/// What a command says about the headers of CUDA or HIP.
struct GpuCommand {
  enum class Kind : std::uint8_t { Cuda, Hip };
  enum class Need : std::uint8_t {
    /// The command names all the headers that it uses.
    None,
    /// A C or C++ file, whose compiler would find the runtime's headers.
    Runtime,
    /// The file is in the toolkit's language.
    Language,
    /// The compiler reads it so, but it may do as C++.
    LanguageIfInstalled,
  };

  Kind Is = Kind::Cuda;
  Need Needs = Need::None;
  /// The toolkit's compiler as the command spells it, and the toolkit's folder
  /// if a flag gives it. Each may be empty.
  std::string Compiler;
  std::string Folder;
};

struct ParseFlags {
  /// The name of the language if it is not C, C++, CUDA or HIP. The other
  /// members are then empty, except `Flags` for Fortran.
  std::string OtherLanguage;
  /// The MPI compiler wrapper as the command spells it, if it has one.
  std::string Wrapper;
  /// The flags, without the compiler's name and the input file.
  std::vector<std::string> Flags;
  /// The folders that the flags add to the search for `<mpi.h>`, in order.
  std::vector<std::string> IncludeFolders;
  GpuCommand Gpu;
  /// The compiler of host code: an absolute path, a bare name, or empty.
  std::string Compiler;
  /// `gcc` or `g++`, whose headers serve if the compiler is no GCC. It is empty
  /// if the flags choose the target or the toolchain.
  std::string UsualGcc;
};

/// Keeps only the flags that are known to change what the source means. So no
/// unknown flag stops a parse, and none loads a plugin or writes a file.
llvm::Expected<ParseFlags>
parseFlags(const clang::tooling::CompileCommand &Command,
           llvm::ArrayRef<std::string> Before,
           llvm::ArrayRef<std::string> After);

} // namespace mpitidy::tool

#endif
