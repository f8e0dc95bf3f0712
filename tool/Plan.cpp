#include "tool/Plan.h"

#include "tool/MpiHeaders.h"
#include "tool/Paths.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mpitidy::tool {

static void removeRepeats(std::vector<Unit> &Units) {
  auto Key = [](const Unit &Each) {
    return std::tie(Each.File, Each.Folder, Each.Flags);
  };
  std::ranges::sort(Units, {}, Key);
  Units.erase(std::ranges::unique(Units, {}, Key).begin(), Units.end());
}

Expected<Plan> makePlan(const Project &Sources, Configuration &Config,
                        Console &Out) {
  LintedTree Tree(Sources.Files);
  MpiHeaders Mpi(Tree, Out);
  Plan Result;
  for (clang::tooling::CompileCommand Command : Sources.Commands) {
    // A build folder may lie under another .clang-tidy than its "../src".
    std::string RealFile = realPath(Command.Filename);
    Expected<const FileOptions &> Options = Config.optionsFor(RealFile);
    if (!Options)
      return Options.takeError();
    const clang::tidy::ClangTidyOptions &Tidy = Options->Tidy;
    const std::vector<std::string> None;
    for (const std::string &Flag : Tidy.RemovedArgs.value_or(None))
      std::erase(Command.CommandLine, Flag);

    Expected<ParseFlags> Own =
        parseFlags(Command, Tidy.ExtraArgsBefore.value_or(None),
                   Tidy.ExtraArgs.value_or(None));
    if (!Own) {
      Out.error("cannot analyse '" + shortPath(RealFile) +
                "': " + toString(Own.takeError()));
    } else if (!Own->OtherLanguage.empty()) {
      ++Result.Skipped[Own->OtherLanguage];
    } else if (Options->Analysis.Enabled.empty()) {
      ++Result.Skipped["with no check enabled"];
    } else if (!sys::fs::exists(RealFile)) {
      Out.error("'" + shortPath(RealFile) +
                "' is in the compile database but does not exist; build the "
                "project, or write the database again");
    } else {
      append_range(Own->Flags, Mpi.flagsFor(*Own));
      Result.Units.push_back({Command.Filename, Command.Directory,
                              std::move(Own->Flags), &*Options});
    }
  }
  removeRepeats(Result.Units);
  return Result;
}

} // namespace mpitidy::tool
