#include "tool/project/Project.h"

#include "lib/frontend/python/imports/ImportGraph.h"
#include "tool/commands/Database.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/PythonFiles.h"
#include "tool/project/Folders.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

#include <map>
#include <set>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace mpitidy::tool {

namespace {

class ProjectLoader {
public:
  explicit ProjectLoader(const CommandLine &Args) : Args(Args) {}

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
    if (!Listed.empty())
      Used.insert(Known);
    std::vector<std::string> Sources = {Path};
    if (sys::fs::is_directory(Path))
      if (Error Failure = sourcesIn(Path, Result.Omissions).moveInto(Sources))
        return Failure;
    // No database lists Python files. In a folder that one covers, they are
    // mostly the build's own scripts, so only those with a sign of MPI count.
    for (const std::string &Source : Sources)
      if (!isPython(Source) && Listed.empty())
        addUnlisted(Source, Known);
      else if (isPython(Source) && (Listed.empty() || mayUseMpi4py(Source) ||
                                    Imports.reachesMpi4py(Source)))
        addUnlisted(Source, nullptr);
      else if (!isPython(Source))
        Result.Omissions.push_back(
            {Omission::Reason::NotInDatabase, "", Source});
    return Error::success();
  }

  Project take() {
    addContext();
    for (auto *Commands :
         {&Result.Commands, &Result.Context, &Result.FortranCommands})
      for (CompileCommand &Command : *Commands)
        if (Args.CompilerFlags)
          append_range(Command.CommandLine, *Args.CompilerFlags);
    forgetCovered();
    return std::move(Result);
  }

private:
  void addContext() {
    StringSet<> Linted;
    for (const CompileCommand &Each : Result.Commands)
      Linted.insert(Each.Filename);
    for (const Database *Known : Used)
      for (CompileCommand &Each : Known->commandsWithin("/"))
        if (!Linted.contains(Each.Filename))
          Result.Context.push_back(std::move(Each));
  }

  /// Drops the omissions that a database lists or that another named path
  /// covers.
  void forgetCovered() {
    std::set<std::string> Known(Result.Files.begin(), Result.Files.end());
    std::erase_if(Result.Omissions, [&](const Omission &Each) {
      std::string Real = realPath(Each.Path);
      if (Each.Why == Omission::Reason::LinkedFolder)
        return any_of(Args.Paths, [&](const std::string &Named) {
          return isWithin(Real, realPath(Named));
        });
      return Each.Why == Omission::Reason::NotInDatabase &&
             Known.contains(Real);
    });
  }

  void addUnlisted(const std::string &Source, const Database *Known) {
    Result.Files.push_back(realPath(Source));
    Result.IsListed &= isPython(Source);
    std::optional<CompileCommand> Borrowed =
        Known ? Known->borrowCommand(Source) : std::nullopt;
    Result.Commands.push_back(
        Borrowed.value_or(CompileCommand(workingFolder(), Source, {}, "")));
  }

  std::optional<std::string> locateDatabase(StringRef Path) const {
    if (!Args.Database.empty())
      return databaseAt(Args.Database);
    if (Args.CompilerFlags)
      return std::nullopt;
    if (std::optional<std::string> Near = findDatabaseAbove(realPath(Path)))
      return Near;
    return findDatabaseAbove(workingFolder());
  }

  /// Loads the database that applies to `Path`. Returns null if there is none.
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
        Result.FortranCommands.push_back(std::move(Command));
    return &Databases.emplace(*File, std::move(*Loaded)).first->second;
  }

  const CommandLine &Args;
  std::map<std::string, Database> Databases;
  SetVector<const Database *> Used;
  frontend::python::ImportGraph Imports;
  Project Result;
};

} // namespace

Expected<Project> loadProject(const CommandLine &Args) {
  ProjectLoader Loader(Args);
  if (Args.Paths.empty())
    if (Error Failure = Loader.addWholeDatabase())
      return Failure;
  for (const std::string &Path : Args.Paths)
    if (Error Failure = Loader.add(Path))
      return Failure;
  return Loader.take();
}

} // namespace mpitidy::tool
