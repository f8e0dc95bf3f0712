#include "tool/languages/FortranIncludes.h"

#include "tool/languages/FileKinds.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

using frontend::Source;

FortranIncludes::FortranIncludes(ArrayRef<Source> Project) {
  for (const Source &Each : Project)
    Paths[sys::path::filename(Each.Path).str()].insert(Each.Path);
  for (const Source &Each : Project)
    follow(Each);

  // An included file is often kept one folder below the file that includes it,
  // which the user may not have named.
  std::set<std::string> Listed;
  for (const Source &Each : Project)
    Listed.insert(sys::path::parent_path(Each.Path).str());
  for (const Source &Each : Project) {
    StringRef Above = sys::path::parent_path(sys::path::parent_path(Each.Path));
    if (!Listed.insert(Above.str()).second)
      continue;
    std::error_code Failure;
    for (sys::fs::directory_iterator Entry(Above, Failure), End;
         Entry != End && !Failure; Entry.increment(Failure))
      if (isFortran(Entry->path()) && sys::fs::is_regular_file(Entry->path()))
        follow({realPath(Entry->path()), Each.Flags});
  }
}

const std::vector<std::string> &
FortranIncludes::namesIn(const std::string &File) {
  auto [Known, IsNew] = Names.try_emplace(File);
  if (!IsNew)
    return Known->second;
  auto Text = MemoryBuffer::getFile(File);
  for (StringRef Rest : split(Text ? (*Text)->getBuffer() : "", '\n')) {
    Rest = Rest.ltrim("# \t");
    if (!Rest.consume_front_insensitive("include"))
      continue;
    Rest = Rest.ltrim();
    if (Rest.find_first_of("\"'<") == 0)
      Known->second.push_back(
          Rest.slice(1, Rest.find_first_of("\"'>", 1)).str());
  }
  return Known->second;
}

/// Returns the real path of the file that `From` includes as `Name`, or an
/// empty string if there is none.
std::string FortranIncludes::locate(StringRef Name, StringRef From,
                                    const Source &Root) const {
  std::vector<StringRef> Folders{sys::path::parent_path(From),
                                 sys::path::parent_path(Root.Path)};
  for (StringRef Flag : Root.Flags)
    if (Flag.consume_front("-I"))
      Folders.push_back(Flag);
  for (StringRef Folder : Folders)
    if (sys::fs::is_regular_file(absolutePath(Name, Folder)))
      return realPath(Name, Folder);
  // The including source lacks an `-I`, which linting it will report. A unique
  // source of that name is taken to be meant.
  auto Found = Paths.find(Name);
  return Found != Paths.end() && Found->second.size() == 1 &&
                 Paths.contains(sys::path::filename(Root.Path))
             ? *Found->second.begin()
             : "";
}

void FortranIncludes::follow(const Source &Root) {
  std::vector<std::string> Work{Root.Path};
  std::set<std::string> Seen{Root.Path};
  while (!Work.empty()) {
    std::string From = std::move(Work.back());
    Work.pop_back();
    for (StringRef Name : namesIn(From))
      if (std::string Next = locate(Name, From, Root);
          !Next.empty() && Seen.insert(Next).second) {
        Includers[Next].insert(Root);
        Work.push_back(std::move(Next));
      }
  }
}

std::vector<Source>
FortranIncludes::rootsIncluding(const std::string &File) const {
  std::vector<Source> Roots;
  if (auto Found = Includers.find(File); Found != Includers.end())
    copy_if(Found->second, std::back_inserter(Roots),
            [&](const Source &Each) { return !Includers.contains(Each.Path); });
  return Roots;
}

} // namespace mpitidy::tool
