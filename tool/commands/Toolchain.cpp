#include "tool/commands/Toolchain.h"

#include "tool/BuildConfig.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VersionTuple.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace mpitidy::tool {

static std::string programFolder() {
  return parent_path(sys::fs::getMainExecutable("", nullptr)).str();
}

const std::string &clangPath() {
  static const std::string Path = absolutePath(ClangPath, programFolder());
  return Path;
}

const std::string &clangResourceFolder() {
  static const std::string Path =
      realPath(ClangResourceFolder, programFolder());
  return Path;
}

static std::vector<std::string> entriesOf(const Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::directory_iterator At(Folder, Failure), End;
       !Failure && At != End; At.increment(Failure))
    Paths.push_back(At->path());
  sort(Paths);
  return Paths;
}

static bool isNative(StringRef Target) {
  const Triple Parsed(Triple::normalize(Target));
  return Parsed.isOSLinux() &&
         Parsed.getArch() == Triple(sys::getProcessTriple()).getArch();
}

std::string gccFolderOf(StringRef Compiler) {
  ErrorOr<std::string> Found = sys::findProgramByName(Compiler);
  if (!Found || !sys::fs::exists(*Found))
    return {};
  const std::string Program = realPath(*Found);
  static const Regex Name("^((.+)-)?(gcc|[gc]\\+\\+)(-([0-9]+)[0-9.]*)?$");
  SmallVector<StringRef> Parts;
  if (!Name.match(filename(Program), &Parts))
    return {};
  const StringRef NamedTarget = Parts[2];
  const StringRef NamedVersion = Parts[5];

  std::string Newest;
  VersionTuple NewestVersion;
  for (StringRef Libraries : {"/lib/gcc", "/lib64/gcc"})
    for (const std::string &Target :
         entriesOf(parent_path(parent_path(Program)) + Libraries)) {
      if (!isNative(filename(Target)) ||
          !is_contained({StringRef(), filename(Target)}, NamedTarget))
        continue;
      for (const std::string &Folder : entriesOf(Target)) {
        VersionTuple Version;
        // Clang rejects a folder without this object file.
        if (Version.tryParse(filename(Folder)) || Version <= NewestVersion ||
            !sys::fs::exists(Folder + "/crtbegin.o") ||
            !is_contained({StringRef(), filename(Folder).split('.').first},
                          NamedVersion))
          continue;
        Newest = Folder;
        NewestVersion = Version;
      }
    }
  return Newest;
}

} // namespace mpitidy::tool
