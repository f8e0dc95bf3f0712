// Finds the mpi.h and the C++ library that a file is compiled with.

#ifndef MPITIDY_TOOL_COMMANDS_MPIHEADERS_H
#define MPITIDY_TOOL_COMMANDS_MPIHEADERS_H

#include "tool/commands/CompilerFlags.h"
#include "tool/support/Console.h"
#include "tool/support/LintedTree.h"

#include "llvm/ADT/StringMap.h"

#include <functional>

namespace mpitidy::tool {

class MpiHeaders {
public:
  using Remarker = std::function<void(const llvm::Twine &)>;

  MpiHeaders(const LintedTree &Tree, Remarker Remark)
      : Tree(Tree), Remark(std::move(Remark)) {}
  MpiHeaders(const LintedTree &Tree, Console &Out)
      : MpiHeaders(Tree, std::bind_front(&Console::remark, &Out)) {}

  /// The flags to add to a file's own: those of its MPI wrapper or, if it has
  /// none and finds no `mpi.h`, those of the default MPI. One more names
  /// the GCC whose headers its compiler uses.
  std::vector<std::string> flagsFor(const ParseFlags &Own);

private:
  struct Library {
    std::vector<std::string> IncludeFolders;
    std::vector<std::string> Defines;
    /// The compiler that the wrapper runs, if it tells.
    std::string Compiler;
    /// Cray's wrappers answer without an MPI module too.
    bool IsMpi = true;
  };

  /// Asks a wrapper for its library, once. Returns null if the wrapper cannot
  /// or must not be run.
  const Library *libraryOf(llvm::StringRef Wrapper, bool IsDefault);
  llvm::Expected<Library> ask(llvm::StringRef Wrapper) const;
  bool isCray(llvm::StringRef Compiler);
  llvm::StringRef gccOf(llvm::StringRef Compiler);

  const LintedTree &Tree;
  Remarker Remark;
  llvm::StringMap<std::optional<Library>> Answers;
  llvm::StringMap<bool> CrayWrappers;
  llvm::StringMap<std::string> GccFolders;
};

} // namespace mpitidy::tool

#endif
