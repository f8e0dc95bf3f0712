// Finds the mpi.h that a file is compiled with.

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
  /// none and finds no `mpi.h`, those of the default MPI.
  std::vector<std::string> flagsFor(const ParseFlags &Own);

private:
  struct Library {
    std::vector<std::string> IncludeFolders;
    std::vector<std::string> Defines;
  };

  /// Asks a wrapper for its library, once. Returns null if the wrapper cannot
  /// or must not be run.
  const Library *libraryOf(llvm::StringRef Wrapper, bool IsDefault);
  llvm::Expected<Library> ask(llvm::StringRef Wrapper) const;

  const LintedTree &Tree;
  Remarker Remark;
  llvm::StringMap<std::optional<Library>> Answers;
};

} // namespace mpitidy::tool

#endif
