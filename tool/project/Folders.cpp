#include "tool/project/Folders.h"

#include "tool/languages/Languages.h"
#include "tool/languages/PythonFiles.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

bool isHidden(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  return Name.starts_with(".") || Name == "CMakeFiles";
}

/// The search is cut short, because a link often leads to a simulation's data,
/// which may be vast.
static bool mayHoldSources(StringRef Folder) {
  constexpr size_t MostEntries = 2000;
  size_t Seen = 0;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       Entry != End && !Failure; Entry.increment(Failure))
    if (isHidden(Entry->path()))
      Entry.no_push();
    else if (++Seen > MostEntries || isSource(Entry->path()))
      return true;
  return static_cast<bool>(Failure);
}

static std::error_code walk(StringRef Folder, std::vector<std::string> &Sources,
                            std::vector<Omission> &Omissions) {
  using Reason = Omission::Reason;
  std::error_code Failure;
  for (sys::fs::directory_iterator
           Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       Entry != End && !Failure; Entry.increment(Failure)) {
    const std::string &Path = Entry->path();
    if (isHidden(Path))
      continue;
    sys::fs::file_status Status;
    std::error_code Unreadable = sys::fs::status(Path, Status);
    // A folder may allow its names to be read and nothing else.
    if (Unreadable == std::errc::permission_denied &&
        Entry->type() != sys::fs::file_type::symlink_file)
      return Unreadable;
    if (!sys::fs::is_directory(Status)) {
      if (!isSource(Path))
        continue;
      if (sys::fs::is_regular_file(Status))
        Sources.push_back(Path);
    } else if (holdsInstalledPackages(Path)) {
      continue;
    } else if (!sys::fs::is_symlink_file(Path)) {
      Unreadable = walk(Path, Sources, Omissions);
    } else if (mayHoldSources(Path)) {
      Omissions.push_back({Reason::LinkedFolder, "", Path});
    }
    if (Unreadable)
      Omissions.push_back({Reason::Unreadable, Unreadable.message(), Path});
  }
  return Failure;
}

Expected<std::vector<std::string>> sourcesIn(StringRef Folder,
                                             std::vector<Omission> &Omissions) {
  std::vector<std::string> Sources;
  if (std::error_code Failure = walk(Folder, Sources, Omissions))
    return createStringError("cannot list the files in '" + shortPath(Folder) +
                             "': " + Failure.message());
  sort(Sources);
  return Sources;
}

} // namespace mpitidy::tool
