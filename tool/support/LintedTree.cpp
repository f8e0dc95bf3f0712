#include "tool/support/LintedTree.h"

#include "tool/support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace mpitidy::tool {

LintedTree::LintedTree(ArrayRef<std::string> Files) {
  StringSet<> Folders = {workingFolder()};
  StringRef Common = Files.empty() ? workingFolder() : Files.front();
  for (StringRef File : Files) {
    Folders.insert(parent_path(File));
    Common = commonFolder(Common, parent_path(File));
  }
  Folders.insert(Common);

  SmallString<128> Named;
  std::string Home = sys::path::home_directory(Named) ? realPath(Named) : "/";
  for (StringRef Folder : Folders.keys()) {
    (isWithin(Home, Folder) ? WideFolders : Roots).insert(Folder);
    for (; !Folder.empty() && !isWithin(Home, Folder);
         Folder = parent_path(Folder))
      if (sys::fs::exists(Folder + "/.git"))
        Roots.insert(Folder);
  }
}

bool LintedTree::contains(StringRef File) const {
  auto Holds = [&](StringRef Path) {
    return WideFolders.contains(Path) ||
           any_of(Roots.keys(),
                  [&](StringRef Root) { return isWithin(Path, Root); });
  };
  if (Holds(parent_path(realPath(File))))
    return true;
  // Any folder in the path may be a symbolic link that the tree supplies.
  std::string Named = absolutePath(File);
  for (StringRef Step = parent_path(Named); !Step.empty();
       Step = parent_path(Step))
    if (Roots.contains(realPath(Step)))
      return true;
  return Holds(realPath(parent_path(Named)));
}

} // namespace mpitidy::tool
