// Asks Git about a checkout, and lets it run nothing that the checkout names.

#ifndef MPITIDY_TOOL_GIT_H
#define MPITIDY_TOOL_GIT_H

#include "tool/LintedTree.h"

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

class Git {
public:
  static llvm::Expected<Git> find(const LintedTree &Tree);

  /// The output of a command at the top of the project's checkout. The command
  /// must not read the files in the work tree, which would run their filters.
  llvm::Expected<std::string> ask(llvm::ArrayRef<llvm::StringRef> Words) const;

  /// A patch with no context from `Before` to a file, made outside the
  /// checkout.
  llvm::Expected<std::string> diff(llvm::StringRef Before,
                                   llvm::StringRef File) const;

private:
  explicit Git(std::string Program) : Program(std::move(Program)) {}

  /// `Settings` are added to the environment.
  llvm::Expected<std::string> run(llvm::ArrayRef<llvm::StringRef> Words,
                                  llvm::ArrayRef<llvm::StringRef> Settings,
                                  int WorstStatus) const;

  std::string Program;
};

} // namespace mpitidy::tool

#endif
