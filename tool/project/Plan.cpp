#include "tool/project/Plan.h"

#include "lib/frontend/python/Frontend.h"
#include "tool/commands/GpuToolkits.h"
#include "tool/commands/MpiHeaders.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/FortranIncludes.h"
#include "tool/languages/Frontends.h"
#include "tool/languages/Languages.h"
#include "tool/languages/LineMarkers.h"
#include "tool/project/MacroGuess.h"
#include "tool/project/OpenMpGuess.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

static void removeRepeats(std::vector<Unit> &Units) {
  auto Key = [](const Unit &Each) {
    return std::tie(Each.File, Each.Folder, Each.Flags);
  };
  std::ranges::sort(Units, {}, Key);
  Units.erase(std::ranges::unique(Units, {}, Key).begin(), Units.end());
}

static Expected<ParseFlags> flagsOf(clang::tooling::CompileCommand Command,
                                    const FileOptions &Options) {
  const clang::tidy::ClangTidyOptions &Tidy = Options.Tidy;
  const std::vector<std::string> None;
  for (const std::string &Flag : Tidy.RemovedArgs.value_or(None))
    std::erase(Command.CommandLine, Flag);
  Expected<ParseFlags> Own =
      parseFlags(Command, Tidy.ExtraArgsBefore.value_or(None),
                 Tidy.ExtraArgs.value_or(None));
  if (Own && Own->OtherLanguage.empty())
    addGpuToolkit(*Own);
  return Own;
}

/// The files that the units' modules may be in: the units themselves, the rest
/// of the databases, and what lies beside a unit or in its include folders.
static std::vector<frontend::Source> findModuleSources(ArrayRef<Unit> Units,
                                                       const Project &Sources,
                                                       Configuration &Config) {
  std::set<frontend::Source> All;
  for (const Unit &Each : Units)
    All.insert({Each.File, Each.Flags});
  for (const clang::tooling::CompileCommand &Each : Sources.FortranCommands) {
    std::string Path = realPath(Each.Filename);
    if (Expected<const FileOptions &> Options = Config.optionsFor(Path);
        !Options)
      consumeError(Options.takeError());
    else if (auto Own = expectedToOptional(flagsOf(Each, *Options)))
      All.insert({Path, Own->Flags});
  }

  std::set<std::string> Known;
  for (const frontend::Source &Each : All)
    Known.insert(Each.Path);
  for (const Unit &Each : Units) {
    std::vector<StringRef> Folders{sys::path::parent_path(Each.File)};
    for (StringRef Flag : Each.Flags)
      if (Flag.consume_front("-I"))
        Folders.push_back(Flag);
    for (StringRef Folder : Folders) {
      std::error_code Failure;
      if (Known.insert(Folder.str()).second)
        for (sys::fs::directory_iterator Entry(Folder, Failure), End;
             Entry != End && !Failure; Entry.increment(Failure))
          if (isFortran(Entry->path()) &&
              sys::fs::is_regular_file(Entry->path()) &&
              Known.insert(realPath(Entry->path())).second)
            All.insert(
                {realPath(Entry->path()), Each.Flags, /*IsOnlyNearby=*/true});
    }
  }
  return {All.begin(), All.end()};
}

/// Replaces each included Fortran file with the sources that include it, since
/// it means nothing by itself. A file that the database compiles is kept.
static Error replaceIncluded(std::vector<Unit> &Units,
                             ArrayRef<frontend::Source> All,
                             const Project &Sources, Configuration &Config) {
  FortranIncludes Includes(All);
  std::set<std::string> Compiled;
  for (const clang::tooling::CompileCommand &Each : Sources.FortranCommands)
    Compiled.insert(realPath(Each.Filename));
  std::set<std::string> Named;
  for (const Unit &Each : Units)
    Named.insert(Each.File);
  for (Unit &Each : std::exchange(Units, {})) {
    std::vector<frontend::Source> Roots = Includes.rootsIncluding(Each.File);
    if (Roots.empty() || Compiled.contains(Each.File)) {
      Units.push_back(std::move(Each));
      continue;
    }
    for (frontend::Source &Root : Roots) {
      if (Named.contains(Root.Path))
        continue;
      Expected<const FileOptions &> Options = Config.optionsFor(Root.Path);
      if (!Options)
        return Options.takeError();
      Units.push_back(
          {Root.Path, Each.Folder, std::move(Root.Flags), &*Options});
      Units.back().HasNoFlags = Each.HasNoFlags;
      Units.back().Target = Each.Target;
      Units.back().GuessedMacros = Each.GuessedMacros;
    }
  }
  return Error::success();
}

static bool hasNoFlags(const clang::tooling::CompileCommand &Command,
                       const FileOptions &Options) {
  const std::vector<std::string> None;
  return Command.CommandLine.empty() &&
         Options.Tidy.ExtraArgs.value_or(None).empty() &&
         Options.Tidy.ExtraArgsBefore.value_or(None).empty();
}

/// Counts a file in a language that cannot be linted. Most such files have no
/// MPI, so only one that mentions an MPI call is named.
static void skip(const std::string &File, const std::string &Language,
                 Plan &Result) {
  ++Result.SkippedFiles[Language];
  if (mentionsMpiCall(File))
    Result.Omissions.push_back(
        {Omission::Reason::OtherLanguage, Language, File});
}

/// CMake and Meson give each target a folder for its objects, with the sources'
/// own folders inside it.
static std::string targetOf(const clang::tooling::CompileCommand &Command) {
  auto Flag = find(Command.CommandLine, "-o");
  std::string Object =
      absolutePath(Command.CommandLine.end() - Flag > 1 ? Flag[1] : "object",
                   Command.Directory);
  for (StringRef Folder = Object; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (Folder.ends_with(".dir") || Folder.ends_with(".p"))
      return Folder.str();
  return sys::path::parent_path(Object).str();
}

/// Adds the units that are only in view. Their faults are not this run's to
/// report, but the project is then not known to be whole. Returns the Fortran
/// ones.
static std::vector<Unit>
addContext(ArrayRef<clang::tooling::CompileCommand> Commands,
           Configuration &Config, MpiHeaders &Mpi, Plan &Result) {
  std::vector<Unit> Fortran;
  for (const clang::tooling::CompileCommand &Command : Commands) {
    std::string RealFile = realPath(Command.Filename);
    Expected<const FileOptions &> Options = Config.optionsFor(RealFile);
    std::optional<ParseFlags> Own;
    if (Options)
      Own = expectedToOptional(flagsOf(Command, *Options));
    else
      consumeError(Options.takeError());
    if (!Own || !sys::fs::exists(RealFile) || isPreprocessed(RealFile)) {
      Result.Unknown.push_back(RealFile);
    } else if (Own->OtherLanguage == "Fortran") {
      Fortran.push_back({RealFile, Command.Directory, Own->Flags, &*Options});
      Fortran.back().Target = targetOf(Command);
    } else if (Own->OtherLanguage.empty()) {
      append_range(Own->Flags, Mpi.flagsFor(*Own));
      Result.Context.push_back(
          {Command.Filename, Command.Directory, Own->Flags, &*Options});
      Result.Context.back().Target = targetOf(Command);
    } else if (Own->OtherLanguage != "Python") {
      Result.Extent = std::min(Result.Extent, link::Extent::Named);
    }
  }
  return Fortran;
}

/// Adds the units with their front end, or counts them as skipped if it could
/// not be opened.
static void
addWithFrontend(std::vector<Unit> Units, std::vector<Unit> Context,
                StringRef Language,
                Expected<std::unique_ptr<frontend::Frontend>> Frontend,
                Plan &Result, Console &Out) {
  if (!Frontend && Language == "Fortran")
    for (const Unit &Each : concat<Unit>(Units, Context))
      Result.Unknown.push_back(Each.File);
  if (!Frontend && Units.empty()) {
    consumeError(Frontend.takeError());
    return;
  }
  if (!Frontend) {
    Result.SkippedFiles[Language.str()] += Units.size();
    // The other files of a mixed project can still be linted without this front
    // end.
    if (Result.Units.empty())
      Out.error(Frontend.takeError());
    else
      Out.remark(toString(Frontend.takeError()));
    return;
  }
  for (Unit &Each : Units) {
    Each.Frontend = Frontend->get();
    Result.Units.push_back(std::move(Each));
  }
  for (Unit &Each : Context) {
    Each.Frontend = Frontend->get();
    Result.Context.push_back(std::move(Each));
  }
  Result.Frontends.push_back(std::move(*Frontend));
}

Expected<Plan> makePlan(const Project &Sources, Configuration &Config,
                        const CommandLine &Args, Console &Out) {
  LintedTree Tree(Sources.Files);
  MpiHeaders Mpi(Tree, Out);
  Plan Result{.Extent = Sources.IsListed ? link::Extent::Database
                                         : link::Extent::Named,
              .Omissions = Sources.Omissions};
  if (Sources.IsListed)
    copy_if(Sources.Files, std::back_inserter(Result.Databases),
            [](StringRef File) { return File.ends_with(".json"); });
  std::vector<clang::tooling::CompileCommand> Context = Sources.Context;
  std::set<std::string> WithoutFlags;
  std::map<std::string, std::vector<Unit>> Others{{"Fortran", {}},
                                                  {"Python", {}}};
  for (const clang::tooling::CompileCommand &Command : Sources.Commands) {
    // A build folder may lie under another .clang-tidy than its "../src".
    std::string RealFile = realPath(Command.Filename);
    Expected<const FileOptions &> Options = Config.optionsFor(RealFile);
    if (!Options)
      return Options.takeError();
    if (hasNoFlags(Command, *Options))
      WithoutFlags.insert(RealFile);
    Expected<ParseFlags> Own = flagsOf(Command, *Options);
    if (!Own) {
      Out.error("cannot analyse '" + shortPath(RealFile) +
                "': " + toString(Own.takeError()));
      Context.push_back(Command);
    } else if (!Own->OtherLanguage.empty() &&
               !Others.contains(Own->OtherLanguage)) {
      skip(RealFile, Own->OtherLanguage, Result);
      Context.push_back(Command);
    } else if (Options->Analysis.Enabled.empty()) {
      ++Result.SkippedFiles["with no check enabled"];
      Context.push_back(Command);
    } else if (!sys::fs::exists(RealFile)) {
      Out.error("'" + shortPath(RealFile) +
                "' is in the compile database but does not exist; build the "
                "project, or write the database again");
      Context.push_back(Command);
    } else if (!Own->OtherLanguage.empty()) {
      Others[Own->OtherLanguage].push_back(
          {RealFile, Command.Directory, std::move(Own->Flags), &*Options});
      Others[Own->OtherLanguage].back().Target = targetOf(Command);
    } else {
      append_range(Own->Flags, Mpi.flagsFor(*Own));
      Result.Units.push_back({Command.Filename, Command.Directory,
                              std::move(Own->Flags), &*Options});
      Result.Units.back().Target = targetOf(Command);
    }
  }
  removeRepeats(Result.Units);
  std::vector<Unit *> Guessed;
  for (Unit &Each : concat<Unit>(Result.Units, Others["Fortran"])) {
    Each.IsPreprocessed = isPreprocessed(Each.File);
    Each.HasNoFlags = WithoutFlags.contains(realPath(Each.File));
    if (!Each.IsPreprocessed && Each.HasNoFlags)
      Guessed.push_back(&Each);
  }
  guessOpenMp(Guessed);
  guessMacros(Guessed, Args);
  // A small run shows every compile error; a large one is about MPI alone.
  constexpr size_t MostUnscreened = 20;
  for (Unit &Each : Result.Units)
    Each.IsScreened = Result.Units.size() > MostUnscreened;
  if (Result.Units.empty() && Others["Fortran"].empty())
    Context.clear();
  std::vector<Unit> InView = addContext(Context, Config, Mpi, Result);
  if (std::vector<Unit> &Fortran = Others["Fortran"];
      !Fortran.empty() || !InView.empty()) {
    std::vector All = findModuleSources(Fortran, Sources, Config);
    if (Error Failure = replaceIncluded(Fortran, All, Sources, Config))
      return Failure;
    addWithFrontend(Fortran, InView, "Fortran", openFortran(All), Result, Out);
  }
  if (const std::vector<Unit> &Scripts = Others["Python"]; !Scripts.empty())
    addWithFrontend(Scripts, {}, "Python", frontend::openPython(Args.Python),
                    Result, Out);
  removeRepeats(Result.Units);
  if (!Result.Unknown.empty())
    Result.Extent = link::Extent::Damaged;
  return Result;
}

} // namespace mpitidy::tool
