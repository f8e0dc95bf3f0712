// The sources as they were at a Git revision.

#ifndef MPITIDY_TOOL_SINCE_REVISION_H
#define MPITIDY_TOOL_SINCE_REVISION_H

#include "lib/frontend/Overlay.h"
#include "tool/since/Git.h"
#include "tool/support/Console.h"

#include <set>

namespace mpitidy::tool {

/// The files of a revision, by real path. A file that Git ignores, or that lies
/// outside the checkout, is taken to have been as it is now.
struct FormerTree {
  /// The overlay that turns the files on disk into those of the revision.
  frontend::Overlay Texts;
  /// All of the revision's sources and headers.
  std::set<std::string> Files;
  /// The files that `Texts` hides only because Git does not track them. A build
  /// may have written them at the revision too.
  std::set<std::string> Untracked;
};

class Revision {
public:
  /// Finds the merge base of `Name` and HEAD, or `Name` itself if the clone
  /// shows none.
  static llvm::Expected<Revision> find(llvm::StringRef Name,
                                       const LintedTree &Tree);

  /// Reconstructs the revision's sources, headers and configurations, and any
  /// other file in `Read`. A submodule is entered only if it holds a file in
  /// `Read`.
  llvm::Expected<FormerTree> tree(const std::set<std::string> &Read,
                                  Console &Out) const;

private:
  Revision(Git Checkout, std::string Commit)
      : Checkout(std::move(Checkout)), Commit(std::move(Commit)) {}

  Git Checkout;
  std::string Commit;
};

} // namespace mpitidy::tool

#endif
