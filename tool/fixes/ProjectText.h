// Searches the files of a project, linted or not, for what a fix may bear on.

#ifndef MPITIDY_TOOL_FIXES_PROJECTTEXT_H
#define MPITIDY_TOOL_FIXES_PROJECTTEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace mpitidy::tool {

class ProjectText {
public:
  /// The project has the `Listed` files, and the sources and headers in the Git
  /// checkout around each of the `Edited` files. With no checkout it has those
  /// in the working folder, or else beside that file. All paths are real.
  ProjectText(llvm::ArrayRef<std::string> Listed,
              const std::set<std::string> &Edited,
              const std::set<std::string> &Names, bool NeedsIncludes);

  /// False if the folders were too large to search.
  [[nodiscard]] bool isComplete() const { return IsComplete; }
  /// The files that have one of the `Names`, in order.
  [[nodiscard]] std::vector<std::string>
  filesNaming(llvm::StringRef Name) const {
    return Naming.lookup(Name);
  }
  /// The files that may include it, directly or not, and that none includes.
  [[nodiscard]] std::set<std::string>
  sourcesIncluding(llvm::StringRef File) const;
  /// A header of the project's own that stands in for MPI's in a serial build,
  /// and lacks one of the names of MPI in `Code`; or else empty.
  [[nodiscard]] std::string findStubsLacking(llvm::StringRef Code,
                                             bool InFortran) const;

private:
  void list(const std::string &Folder, std::set<std::string> &Files);
  void search(const std::string &File, llvm::StringRef Text,
              const std::set<std::string> &Names);

  llvm::StringMap<std::vector<std::string>> Naming;
  /// By the last part of the included path.
  llvm::StringMap<std::vector<std::string>> Includers;
  /// The names of MPI in each, in lower case.
  std::map<std::string, llvm::StringSet<>> Stubs;
  llvm::StringSet<> FoldersSeen;
  std::size_t EntriesSeen = 0;
  bool IsComplete = true;
};

} // namespace mpitidy::tool

#endif
