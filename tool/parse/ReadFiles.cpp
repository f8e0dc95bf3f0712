#include "tool/parse/ReadFiles.h"

#include "tool/support/Paths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

ErrorOr<std::unique_ptr<vfs::File>>
ReadFiles::openFileForRead(const Twine &Name) {
  ErrorOr<std::unique_ptr<vfs::File>> File =
      ProxyFileSystem::openFileForRead(Name);
  if (File)
    Opened.insert(Name.str());
  return File;
}

std::vector<std::string>
ReadFiles::userPaths(const Unit &Source,
                     const clang::HeaderSearchOptions &Search) const {
  // The innermost folder around a file says whether it is a system header.
  StringMap<bool> IsSystem;
  for (const clang::HeaderSearchOptions::Entry &Each : Search.UserEntries)
    IsSystem[absolutePath(Each.Path, Source.Folder)] |=
        Each.Group != clang::frontend::Quoted &&
        Each.Group != clang::frontend::Angled;
  IsSystem[sys::path::parent_path(absolutePath(Source.File, Source.Folder))] =
      false;

  std::set<std::string> Own;
  for (const std::string &Name : Opened) {
    std::string Path = absolutePath(Name, Source.Folder);
    StringRef Folder = Path;
    while (!Folder.empty() && !IsSystem.contains(Folder))
      Folder = sys::path::parent_path(Folder);
    if (!IsSystem.lookup(Folder))
      Own.insert(realPath(Path));
  }
  return {Own.begin(), Own.end()};
}

} // namespace mpitidy::tool
