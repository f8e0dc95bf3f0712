#include "tool/parse/ReadFiles.h"

#include "tool/support/Paths.h"

#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

ErrorOr<std::unique_ptr<vfs::File>>
ReadFiles::openFileForRead(const Twine &Name) {
  ErrorOr<std::unique_ptr<vfs::File>> File =
      ProxyFileSystem::openFileForRead(Name);
  if (File)
    Opened.try_emplace(Name.str());
  return File;
}

std::vector<std::string>
ReadFiles::userPaths(const Unit &Source,
                     const clang::HeaderSearchOptions &Search) {
  // The innermost folder around a file says whether it is a system header.
  StringMap<bool> IsSystem;
  for (const clang::HeaderSearchOptions::Entry &Each : Search.UserEntries)
    IsSystem[absolutePath(Each.Path, Source.Folder)] |=
        Each.Group != clang::frontend::Quoted &&
        Each.Group != clang::frontend::Angled;
  IsSystem[sys::path::parent_path(absolutePath(Source.File, Source.Folder))] =
      false;

  std::set<std::string> Own;
  for (auto &[Name, Real] : Opened) {
    std::string Path = absolutePath(Name, Source.Folder);
    StringRef Folder = Path;
    while (!Folder.empty() && !IsSystem.contains(Folder))
      Folder = sys::path::parent_path(Folder);
    if (IsSystem.lookup(Folder))
      continue;
    if (Real.empty())
      Real = realPath(Path);
    Own.insert(Real);
  }
  return {Own.begin(), Own.end()};
}

} // namespace mpitidy::tool
