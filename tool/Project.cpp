#include "tool/Project.h"

#include "tool/Database.h"
#include "tool/FortranFlags.h"
#include "tool/Paths.h"
#include "tool/PythonFiles.h"

#include "clang/Driver/Types.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace mpitidy::tool {

static bool isSource(StringRef Path) {
  namespace types = clang::driver::types;
  types::ID Type =
      types::lookupTypeForExtension(sys::path::extension(Path).substr(1));
  return Type == types::TY_C || Type == types::TY_CXX || types::isCuda(Type) ||
         isFortran(Path);
}

static Expected<std::vector<std::string>> sourcesIn(StringRef Folder) {
  std::vector<std::string> Sources;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       Entry != End && !Failure; Entry.increment(Failure)) {
    StringRef Name = sys::path::filename(Entry->path());
    if (Name.starts_with(".") || Name == "CMakeFiles" ||
        (Entry->type() == sys::fs::file_type::directory_file &&
         holdsInstalledPackages(Entry->path())))
      Entry.no_push();
    else if ((isSource(Name) || Name.ends_with(".py")) &&
             sys::fs::is_regular_file(Entry->path()))
      Sources.push_back(Entry->path());
  }
  if (Failure)
    return createStringError("cannot list the files in '" + shortPath(Folder) +
                             "': " + Failure.message());
  llvm::sort(Sources);
  return Sources;
}

namespace {

class ProjectLoader {
public:
  explicit ProjectLoader(const CommandLine &Call) : Call(Call) {}

  Error addWholeDatabase() {
    Expected<const Database *> Found = databaseFor(workingFolder());
    if (!Found)
      return Found.takeError();
    if (!*Found)
      return createStringError(
          "no files were named and no compile_commands.json was found; name "
          "files or folders, or the build folder with -p");
    append_range(Result.Commands, (*Found)->commandsWithin("/"));
    return Error::success();
  }

  Error add(StringRef Named) {
    std::string Path = absolutePath(Named);
    if (std::error_code Failure =
            sys::fs::access(Path, sys::fs::AccessMode::Exist))
      return createStringError("cannot open '" + Named +
                               "': " + Failure.message());
    Expected<const Database *> Found = databaseFor(Path);
    if (!Found)
      return Found.takeError();
    const Database *Known = *Found;

    std::vector<CompileCommand> Listed;
    if (Known)
      Listed = Known->commandsWithin(realPath(Path));
    append_range(Result.Commands, Listed);
    std::vector<std::string> Sources = {Path};
    if (sys::fs::is_directory(Path))
      if (Error Failure = sourcesIn(Path).moveInto(Sources))
        return Failure;
    // No database lists Python files. In a folder that one covers, they are
    // mostly the build's own scripts, so only those that name mpi4py count.
    for (const std::string &Source : Sources)
      if (!isPython(Source) && Listed.empty())
        addUnlisted(Source, Known);
      else if (isPython(Source) && (Listed.empty() || namesMpi4py(Source)))
        addUnlisted(Source, nullptr);
    return Error::success();
  }

  Project take() {
    for (auto *Commands : {&Result.Commands, &Result.Neighbours})
      for (CompileCommand &Command : *Commands)
        if (Call.CompilerFlags)
          append_range(Command.CommandLine, *Call.CompilerFlags);
    return std::move(Result);
  }

private:
  void addUnlisted(const std::string &Source, const Database *Known) {
    Result.Files.push_back(realPath(Source));
    std::optional<CompileCommand> Borrowed =
        Known ? Known->borrowCommand(Source) : std::nullopt;
    Result.Commands.push_back(
        Borrowed.value_or(CompileCommand(workingFolder(), Source, {}, "")));
  }

  std::optional<std::string> locateDatabase(StringRef Path) const {
    if (!Call.Database.empty())
      return databaseAt(Call.Database);
    if (Call.CompilerFlags)
      return std::nullopt;
    if (std::optional<std::string> Near = findDatabaseAbove(realPath(Path)))
      return Near;
    return findDatabaseAbove(workingFolder());
  }

  /// Null if there is none.
  Expected<const Database *> databaseFor(StringRef Path) {
    std::optional<std::string> File = locateDatabase(Path);
    if (!File)
      return nullptr;
    if (auto Loaded = Databases.find(*File); Loaded != Databases.end())
      return &Loaded->second;
    Expected<Database> Loaded = Database::load(*File);
    if (!Loaded)
      return Loaded.takeError();
    append_range(Result.Files, Loaded->files());
    Result.Files.push_back(realPath(*File));
    for (CompileCommand &Command : Loaded->commandsWithin("/"))
      if (isFortran(Command.Filename))
        Result.Neighbours.push_back(std::move(Command));
    return &Databases.emplace(*File, std::move(*Loaded)).first->second;
  }

  const CommandLine &Call;
  std::map<std::string, Database> Databases;
  Project Result;
};

} // namespace

Expected<Project> loadProject(const CommandLine &Call) {
  ProjectLoader Loader(Call);
  if (Call.Paths.empty())
    if (Error Failure = Loader.addWholeDatabase())
      return Failure;
  for (const std::string &Path : Call.Paths)
    if (Error Failure = Loader.add(Path))
      return Failure;
  return Loader.take();
}

} // namespace mpitidy::tool
