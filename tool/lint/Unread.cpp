#include "tool/lint/Unread.h"

#include "tool/languages/FileKinds.h"
#include "tool/languages/LineMarkers.h"
#include "tool/languages/PythonFiles.h"
#include "tool/macros/ConditionalArms.h"
#include "tool/project/Folders.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

/// Whether the file calls MPI. Comments do not count, nor do declarations such
/// as those in a copy of mpi.h.
static bool callsMpi(StringRef File) {
  FileKind Kind = kindOfFile(File);
  if (Kind == FileKind::Python)
    return mayUseMpi4py(File);
  auto Read = MemoryBuffer::getFile(File);
  if (!Read || isCxxBindingsHeader(File))
    return false;
  StringRef Text = (*Read)->getBuffer();
  auto HasCall = [](StringRef Code) {
    return any_of(findArms(Code), std::mem_fn(&Arm::HasCall));
  };
  // A header's name does not tell its language.
  return (Kind != FileKind::Fortran && spellsCall(Text) && HasCall(Text)) ||
         (Kind != FileKind::Clang && Text.contains_insensitive("call mpi_") &&
          HasCall(outlineFortran(Text)));
}

/// Whether the folder holds an out-of-source build. The folder of an in-source
/// build does not count.
static bool isBuildFolder(StringRef Folder) {
  auto Has = [&](StringRef Name) {
    return sys::fs::exists(Folder + "/" + Name);
  };
  return (Has("CMakeCache.txt") || Has("build.ninja") || Has("config.status") ||
          Has("compile_commands.json")) &&
         !Has("CMakeLists.txt") && !Has("configure");
}

/// A project may keep vast data beside its sources, so `Budget` limits the
/// entries that are looked at.
static void walk(StringRef Folder, size_t &Budget,
                 function_ref<void(const std::string &)> OnFile) {
  std::error_code Failure;
  for (sys::fs::directory_iterator
           Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       Entry != End && !Failure && Budget; Entry.increment(Failure)) {
    --Budget;
    const std::string &Path = Entry->path();
    if (isHidden(Path))
      continue;
    sys::fs::file_type Type = Entry->type();
    if (Type == sys::fs::file_type::type_unknown)
      Type = sys::fs::get_file_type(Path, /*Follow=*/false);
    if (Type == sys::fs::file_type::regular_file)
      OnFile(Path);
    else if (Type == sys::fs::file_type::directory_file &&
             !isBuildFolder(Path) && !holdsInstalledPackages(Path))
      walk(Path, Budget, OnFile);
  }
}

/// Chooses the folders to search. That is the common folder of the database and
/// its files if it lies in the project, and otherwise the outermost folders
/// that hold a source.
static std::vector<std::string> foldersOf(const Project &Sources) {
  if (Sources.Files.empty())
    return {};
  StringRef Top = sys::path::parent_path(Sources.Files.front());
  for (StringRef File : Sources.Files)
    Top = commonFolder(Top, File);
  if (isWithin(Top, projectFolder()))
    return {Top.str()};

  std::set<StringRef> All;
  for (StringRef File : Sources.Files)
    if (kindOfFile(File) != FileKind::Other)
      All.insert(sys::path::parent_path(File));
  StringRef Build = sys::path::parent_path(Sources.Files.back());
  bool IsApart =
      sys::fs::exists(Build + "/CMakeCache.txt") && isBuildFolder(Build);
  std::vector<std::string> Outermost;
  for (StringRef Path : All)
    if (!(IsApart && isWithin(Path, Build)) &&
        none_of(Outermost,
                [&](StringRef Above) { return isWithin(Path, Above); }))
      Outermost.push_back(Path.str());
  return Outermost;
}

/// The units' system include folders. A result does not record the files that
/// were read there.
static std::set<std::string> systemFolders(ArrayRef<Unit> Units) {
  std::set<std::string> Folders;
  for (const Unit &Each : Units)
    for (auto [Flag, Next] :
         zip(Each.Flags, drop_begin(Each.Flags, !Each.Flags.empty())))
      if (Flag == "-isystem" || Flag == "-idirafter")
        Folders.insert(absolutePath(Next, Each.Folder));
  std::set<std::string> Real;
  for (StringRef Folder : Folders)
    Real.insert(realPath(Folder));
  return Real;
}

std::vector<Omission> findUnread(const Project &Sources, ArrayRef<Unit> Units,
                                 ArrayRef<LintResult> Results,
                                 const CommandLine &Args) {
  // Another shard may read the files that this one has not.
  if (Args.Part.Count > 1)
    return {};
  bool IsWhole = Args.Paths.empty();
  std::vector<std::string> Folders;
  if (IsWhole)
    Folders = foldersOf(Sources);
  for (StringRef Path : Args.Paths)
    if (sys::fs::is_directory(Path))
      Folders.push_back(realPath(Path));
  if (Folders.empty())
    return {};

  std::set<StringRef> Known(Sources.Files.begin(), Sources.Files.end());
  for (const LintResult &Each : Results)
    Known.insert(Each.Read.begin(), Each.Read.end());
  std::set<std::string> System = systemFolders(Units);
  auto IsWanted = [&](StringRef File) {
    FileKind Kind = kindOfFile(File);
    if (Known.contains(File))
      return false;
    if (IsWhole)
      return is_contained(
                 {FileKind::Clang, FileKind::Fortran, FileKind::Python},
                 Kind) &&
             !isPreprocessed(File);
    return Kind == FileKind::Header && none_of(System, [&](StringRef Folder) {
             return isWithin(File, Folder);
           });
  };

  constexpr size_t MostEntries = 50000;
  size_t Budget = MostEntries;
  std::vector<Omission> Unread;
  for (StringRef Folder : Folders)
    walk(Folder, Budget, [&](const std::string &File) {
      if (IsWanted(File) && callsMpi(File))
        Unread.push_back({IsWhole ? Omission::Reason::NotInDatabase
                                  : Omission::Reason::UnreadHeader,
                          "", File});
    });
  return Unread;
}

} // namespace mpitidy::tool
