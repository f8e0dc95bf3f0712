// The lines that have changed since a Git revision.

#ifndef MPITIDY_TOOL_CHANGES_H
#define MPITIDY_TOOL_CHANGES_H

#include "tool/Git.h"
#include "tool/Outcome.h"
#include "tool/SourceFiles.h"

namespace mpitidy::tool {

class Changes {
public:
  /// Compares the work tree with the commit at which HEAD left `Revision`.
  static llvm::Expected<Changes> since(llvm::StringRef Revision,
                                       const LintedTree &Tree);

  /// Whether a line changed that the finding, its notes or its fixes point to.
  llvm::Expected<bool> touch(const Diagnostic &Found, SourceFiles &Sources);

private:
  /// The new lines from `First` to `Last`. Where lines were only deleted,
  /// `Last` is the one before the gap and `First` the one after it.
  struct Hunk {
    size_t First = 0;
    size_t Last = 0;
  };

  Changes(Git Checkout, std::string Commit)
      : Checkout(std::move(Checkout)), Commit(std::move(Commit)) {}

  llvm::Error findRenames();
  llvm::Expected<std::vector<Hunk>> compare(llvm::StringRef File) const;

  Git Checkout;
  std::string Commit;
  /// By today's name; both are relative to the top of the checkout.
  llvm::StringMap<std::string> FormerNames;
  llvm::StringMap<std::vector<Hunk>> Hunks;
};

} // namespace mpitidy::tool

#endif
