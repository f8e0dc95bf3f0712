#include "tool/FortranIncludes.h"

#include "tool/FortranFlags.h"
#include "tool/Paths.h"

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

  // Parts are often kept in a folder below their host, which was not named.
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

const std::vector<FortranIncludes::Line> &
FortranIncludes::linesOf(const std::string &File) {
  auto [Known, IsNew] = Lines.try_emplace(File);
  if (!IsNew)
    return Known->second;
  auto Text = MemoryBuffer::getFile(File);
  int Depth = 0;
  for (StringRef Rest : split(Text ? (*Text)->getBuffer() : "", '\n')) {
    Rest = Rest.ltrim();
    if (Rest.consume_front("#")) {
      Rest = Rest.ltrim();
      Depth += Rest.starts_with("if") - Rest.starts_with("endif");
    }
    if (!Rest.consume_front_insensitive("include"))
      continue;
    Rest = Rest.ltrim();
    if (Rest.find_first_of("\"'<") == 0)
      Known->second.push_back(
          {Rest.slice(1, Rest.find_first_of("\"'>", 1)).str(), Depth > 0});
  }
  return Known->second;
}

/// Empty if there is no such file.
std::string FortranIncludes::locate(StringRef Name, StringRef From,
                                    const Source &Host) const {
  std::vector<StringRef> Folders{sys::path::parent_path(From),
                                 sys::path::parent_path(Host.Path)};
  for (StringRef Flag : Host.Flags)
    if (Flag.consume_front("-I"))
      Folders.push_back(Flag);
  for (StringRef Folder : Folders)
    if (sys::fs::is_regular_file(absolutePath(Name, Folder)))
      return realPath(Name, Folder);
  // The host lacks an `-I`, and will say so.
  auto Found = Paths.find(Name);
  return Found != Paths.end() && Found->second.size() == 1 &&
                 Paths.contains(sys::path::filename(Host.Path))
             ? *Found->second.begin()
             : "";
}

void FortranIncludes::follow(const Source &Host) {
  // Each file, with whether the way to it is under a condition.
  std::vector<std::pair<std::string, bool>> Work{{Host.Path, false}};
  std::set<std::pair<std::string, bool>> Seen;
  while (!Work.empty()) {
    auto [From, IsConditional] = std::move(Work.back());
    Work.pop_back();
    for (const Line &Each : linesOf(From)) {
      std::pair Next{locate(Each.Name, From, Host),
                     IsConditional || Each.IsConditional};
      if (Next.first.empty() || Next.first == Host.Path ||
          !Seen.insert(Next).second)
        continue;
      Includers[Next.first].insert(Host);
      if (!Next.second)
        AlwaysIncluded.insert(Next.first);
      Work.push_back(std::move(Next));
    }
  }
}

std::vector<Source> FortranIncludes::hostsOf(const std::string &File) const {
  std::vector<Source> Hosts;
  if (auto Found = Includers.find(File); Found != Includers.end())
    copy_if(Found->second, std::back_inserter(Hosts),
            [&](const Source &Each) { return !Includers.contains(Each.Path); });
  return Hosts;
}

} // namespace mpitidy::tool
