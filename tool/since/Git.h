// Asks Git about a checkout, and lets it run nothing that the checkout names.

#ifndef MPITIDY_TOOL_SINCE_GIT_H
#define MPITIDY_TOOL_SINCE_GIT_H

#include "tool/support/LintedTree.h"

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

class Git {
public:
  /// Finds a `git` outside the linted tree, to run in the project's checkout.
  static llvm::Expected<Git> find(const LintedTree &Tree);
  Git forSubmodule(std::string Folder) const {
    return {Program, std::move(Folder)};
  }

  const std::string &top() const { return Top; }

  /// Runs a Git command at the top of the checkout and returns its output. The
  /// command must not read files in the work tree, which would run their
  /// filters.
  llvm::Expected<std::string> ask(llvm::ArrayRef<llvm::StringRef> Words,
                                  llvm::StringRef Input = "") const;

  /// The bytes of each of the objects.
  llvm::Expected<std::vector<std::string>>
  blobs(llvm::ArrayRef<llvm::StringRef> Objects) const;

private:
  Git(std::string Program, std::string Top)
      : Program(std::move(Program)), Top(std::move(Top)) {}

  std::string Program;
  std::string Top;
};

} // namespace mpitidy::tool

#endif
