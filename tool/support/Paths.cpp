#include "tool/support/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace mpitidy::tool {

const std::string &workingFolder() {
  static const std::string Folder = [] {
    SmallString<256> Real;
    return sys::fs::real_path(".", Real) ? "/" : std::string(Real);
  }();
  return Folder;
}

const std::string &projectFolder() {
  static const std::string Top = [] {
    for (StringRef Folder = workingFolder(); !Folder.empty();
         Folder = sys::path::parent_path(Folder))
      if (sys::fs::exists(Folder + "/.git"))
        return Folder.str();
    return workingFolder();
  }();
  return Top;
}

std::string absolutePath(StringRef Path, StringRef Base) {
  SmallString<256> Absolute(Path);
  sys::path::make_absolute(Base, Absolute);
  sys::path::remove_dots(Absolute);
  return std::string(Absolute);
}

std::string realPath(StringRef Path, StringRef Base) {
  std::string Absolute = absolutePath(Path, Base);
  SmallString<256> Real;
  if (!sys::fs::real_path(Absolute, Real))
    return std::string(Real);
  std::error_code Failure;
  std::string Resolved = std::filesystem::weakly_canonical(Absolute, Failure);
  return Failure ? Absolute : Resolved;
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

StringRef commonFolder(StringRef Folder, StringRef Path) {
  while (!Folder.empty() && !isWithin(Path, Folder))
    Folder = sys::path::parent_path(Folder);
  return Folder;
}

StringRef shortPath(StringRef Path, StringRef Folder) {
  if (Path == Folder || !isWithin(Path, Folder))
    return Path;
  return Path.drop_front(Folder.size()).ltrim('/');
}

std::string relativePath(StringRef Path, StringRef Folder) {
  return std::filesystem::path(Path.str()).lexically_relative(Folder.str());
}

} // namespace mpitidy::tool
