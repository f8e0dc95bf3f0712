#include "tool/fixes/ProjectText.h"

#include "tool/bridge/fixes/TextReview.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/PythonFiles.h"
#include "tool/support/Paths.h"
#include "tool/support/Reading.h"

#include "clang/Driver/Types.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

constexpr std::size_t MostEntries = 200000;

static bool isScript(StringRef Path) {
  return Path.ends_with_insensitive(".py") || Path.ends_with(".pyx");
}

static bool isCode(StringRef Path) {
  Path.consume_back(".in");
  StringRef Ending = sys::path::extension(Path).substr(1);
  return clang::driver::types::isDerivedFromC(
             clang::driver::types::lookupTypeForExtension(Ending)) ||
         is_contained({"inc", "inl", "ipp", "tcc", "tpp", "cuh", "fh", "h90",
                       "def", "fypp"},
                      Ending.lower()) ||
         isFortran(Path) || isScript(Path);
}

static bool isMpiHeader(StringRef Path) {
  return is_contained({"mpi.h", "mpif.h"}, sys::path::filename(Path));
}

static bool isInName(char Each) { return isAlnum(Each) || Each == '_'; }

/// Whether the folder is an out-of-source CMake build. Any sources in it are in
/// the compile database, so it need not be searched.
static bool isBuildFolder(const Twine &Folder) {
  return sys::fs::exists(Folder + "/CMakeCache.txt") &&
         !sys::fs::exists(Folder + "/CMakeLists.txt");
}

static std::string topFolder(StringRef File) {
  StringRef Own = sys::path::parent_path(File);
  for (StringRef Folder = Own; !Folder.empty() && !isBuildFolder(Folder);
       Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/.git"))
      return Folder.str();
  return isWithin(File, workingFolder()) ? workingFolder() : Own.str();
}

ProjectText::ProjectText(ArrayRef<std::string> Listed,
                         const std::set<std::string> &Edited,
                         const std::set<std::string> &Names, bool NeedsIncludes,
                         const frontend::Overlay &Unsaved) {
  std::set<std::string> Folders;
  for (const std::string &File : Edited)
    Folders.insert(topFolder(File));
  // A checkout may lie inside the one in which the run began.
  if (sys::fs::exists(workingFolder() + "/.git") &&
      any_of(Edited,
             [](StringRef File) { return isWithin(File, workingFolder()); }))
    Folders.insert(workingFolder());
  std::set<std::string> Files;
  Files.insert(Listed.begin(), Listed.end());
  for (const std::string &Folder : Folders)
    list(Folder, Files);
  if (IsComplete)
    for (const std::string &File : Files)
      if (!Names.empty() || NeedsIncludes || isMpiHeader(File))
        if (auto Text = readFile(File, Unsaved))
          search(File, (*Text)->getBuffer(), Names);
}

void ProjectText::list(const std::string &Folder,
                       std::set<std::string> &Files) {
  if (!FoldersSeen.insert(realPath(Folder)).second)
    return;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure, false), End;
       Entry != End && !Failure && IsComplete; Entry.increment(Failure)) {
    IsComplete = ++EntriesSeen < MostEntries;
    StringRef Name = sys::path::filename(Entry->path());
    if (Name.starts_with(".") || Name == "CMakeFiles")
      continue;
    if (Entry->type() == sys::fs::file_type::regular_file ||
        !sys::fs::is_directory(Entry->path())) {
      if (isCode(Name) && sys::fs::is_regular_file(Entry->path()))
        Files.insert(realPath(Entry->path()));
    } else if (!holdsInstalledPackages(Entry->path()) &&
               !isBuildFolder(Entry->path())) {
      list(Entry->path(), Files);
    }
  }
}

void ProjectText::search(const std::string &File, StringRef Text,
                         const std::set<std::string> &Names) {
  StringSet<> Words;
  // The C++ bindings, and macros that paste the prefix on, name a procedure
  // without its `MPI_`.
  static const Regex OtherSpelling("MPI::|MPI_ *##");
  bool HasOtherSpellings = OtherSpelling.match(Text);
  for (StringRef Rest = Text; !(Rest = Rest.drop_until(isInName)).empty();) {
    StringRef Word = Rest.take_while(isInName);
    Rest = Rest.drop_front(Word.size());
    Words.insert(Word);
    if (HasOtherSpellings)
      Words.insert(("MPI_" + Word).str());
    // mpi4py has the procedures as methods.
    if (isScript(File) && Word.begin() != Text.begin() &&
        Word.begin()[-1] == '.')
      Words.insert(("MPI_" + Word).str());
    if (Word.equals_insensitive("include")) {
      StringRef Path = Rest.ltrim(" \t");
      if (!Path.empty() && StringRef("<\"'").contains(Path[0]))
        Includers[sys::path::filename(
                      Path.slice(1, Path.find_first_of(">\"'\n", 1)))]
            .push_back(File);
    }
  }
  std::vector<StringRef> MpiWords;
  copy_if(Words.keys(), std::back_inserter(MpiWords),
          [](StringRef Word) { return Word.contains_insensitive("MPI_"); });
  // A stub must define these two names. A header that only extends the
  // library's has no need to.
  if (isMpiHeader(File) && Text.contains_insensitive("MPI_COMM_WORLD") &&
      Text.contains_insensitive("MPI_SUM"))
    for (StringRef Word : MpiWords)
      Stubs[File].insert(Word.lower());
  for (const std::string &Name : Names) {
    auto Matches = [&](StringRef Word) { return standsFor(Word, Name); };
    if (Name.starts_with("MPI_") ? any_of(MpiWords, Matches)
                                 : any_of(Words.keys(), Matches))
      Naming[Name].push_back(File);
  }
}

std::string ProjectText::findStubsLacking(StringRef Code,
                                          bool InFortran) const {
  for (const auto &[File, Known] : Stubs)
    for (StringRef Rest = Code; !(Rest = Rest.drop_until(isInName)).empty();) {
      StringRef Word = Rest.take_while(isInName);
      Rest = Rest.drop_front(Word.size());
      if (StringRef(File).ends_with("mpif.h") == InFortran &&
          Word.starts_with_insensitive("MPI_") && !Known.contains(Word.lower()))
        return File;
    }
  return "";
}

std::set<std::string> ProjectText::sourcesIncluding(StringRef File) const {
  std::set<std::string> Sources;
  std::set<std::string> Seen;
  for (std::vector<std::string> Work{File.str()}; !Work.empty();) {
    std::string Next = std::move(Work.back());
    Work.pop_back();
    if (!Seen.insert(Next).second)
      continue;
    std::vector<std::string> Above =
        Includers.lookup(sys::path::filename(Next));
    if (Above.empty() && Next != File)
      Sources.insert(Next);
    append_range(Work, Above);
  }
  return Sources;
}

} // namespace mpitidy::tool
