// Searches the files of a project, linted or not, for code that a fix may
// affect.

#ifndef MPITIDY_TOOL_FIXES_PROJECTTEXT_H
#define MPITIDY_TOOL_FIXES_PROJECTTEXT_H

#include "lib/frontend/Overlay.h"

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
  /// Searches the `Listed` files, and the sources and headers in the Git
  /// checkout around each `Edited` file. Without a checkout it searches the
  /// working folder, or the edited file's folder if that is elsewhere. All
  /// paths must be real paths.
  ProjectText(llvm::ArrayRef<std::string> Listed,
              const std::set<std::string> &Edited,
              const std::set<std::string> &Names, bool NeedsIncludes,
              const frontend::Overlay &Unsaved);

  /// False if the folders were too large to search.
  [[nodiscard]] bool isComplete() const { return IsComplete; }
  /// The files that mention `Name`, in order. It must be one of the
  /// constructor's `Names`.
  [[nodiscard]] std::vector<std::string>
  filesNaming(llvm::StringRef Name) const {
    return Naming.lookup(Name);
  }
  /// The files that may include `File`, directly or not, and that nothing
  /// includes in turn.
  [[nodiscard]] std::set<std::string>
  sourcesIncluding(llvm::StringRef File) const;
  /// Finds a stub mpi.h or mpif.h of the project, for serial builds, that lacks
  /// an MPI name which `Code` uses. Returns its path, or an empty string.
  [[nodiscard]] std::string findStubsLacking(llvm::StringRef Code,
                                             bool InFortran) const;

private:
  void list(const std::string &Folder, std::set<std::string> &Files);
  void search(const std::string &File, llvm::StringRef Text,
              const std::set<std::string> &Names);

  llvm::StringMap<std::vector<std::string>> Naming;
  /// The files that include each file name.
  llvm::StringMap<std::vector<std::string>> Includers;
  /// The MPI names in each stub header, in lower case.
  std::map<std::string, llvm::StringSet<>> Stubs;
  llvm::StringSet<> FoldersSeen;
  std::size_t EntriesSeen = 0;
  bool IsComplete = true;
};

} // namespace mpitidy::tool

#endif
