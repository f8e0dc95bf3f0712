#include "tool/since/FormerLint.h"

#include "tool/commands/CompilerFlags.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/LineMarkers.h"
#include "tool/lint/Linter.h"
#include "tool/since/Counterparts.h"
#include "tool/support/OverlaidFiles.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

static bool hasFindings(const LintResult &Linted) {
  return any_of(Linted.Diagnostics, std::mem_fn(&Diagnostic::isFinding));
}

static bool isSource(StringRef File) {
  return is_contained({FileKind::Clang, FileKind::Fortran, FileKind::Python},
                      kindOfFile(File));
}

/// Returns a copy of the unit for another file, whose own extension decides the
/// language.
static Unit withFile(Unit Source, StringRef File) {
  if (sys::path::extension(File) != sys::path::extension(Source.File) &&
      !Source.Frontend) {
    if (auto Language = find(Source.Flags, "-x");
        Source.Flags.end() - Language > 1)
      Source.Flags.erase(Language, Language + 2);
    erase_if(Source.Flags, [](StringRef Flag) {
      return Flag.starts_with("-std=") || Flag.starts_with("--driver-mode=");
    });
    // The C++ library's headers are found only in this mode.
    if (sys::path::extension(File) != ".c")
      Source.Flags.emplace_back("--driver-mode=g++");
  }
  Source.File = File;
  return Source;
}

/// The flags that `ExtraArgs` or `ExtraArgsBefore` add to a unit.
static std::vector<std::string>
flagsFrom(const std::optional<std::vector<std::string>> &Extra,
          const Unit &Source) {
  auto Parse = [&](ArrayRef<std::string> Words) {
    return expectedToOptional(
               parseFlags({Source.Folder, Source.File, {}, ""}, {}, Words))
        .value_or(ParseFlags())
        .Flags;
  };
  if (!Extra)
    return {};
  std::vector<std::string> Flags = Parse(*Extra);
  for (const std::string &Always : Parse({}))
    if (auto Found = find(Flags, Always); Found != Flags.end())
      Flags.erase(Found);
  return Flags;
}

/// Gives a unit the options of the revision's `.clang-tidy`.
static void reconfigure(Unit &Source, const FileOptions &Former) {
  using clang::tidy::ClangTidyOptions;
  if (configurationAsText(Former.Tidy) ==
      configurationAsText(Source.Options->Tidy))
    return;
  for (auto Extra :
       {&ClangTidyOptions::ExtraArgsBefore, &ClangTidyOptions::ExtraArgs}) {
    auto Now = std::ranges::find_end(
        Source.Flags, flagsFrom(Source.Options->Tidy.*Extra, Source));
    std::vector<std::string> Then = flagsFrom(Former.Tidy.*Extra, Source);
    Source.Flags.insert(Source.Flags.erase(Now.begin(), Now.end()),
                        Then.begin(), Then.end());
  }
  Source.Options = &Former;
}

namespace {

class FormerLint {
public:
  FormerLint(const FormerTree &Tree, ArrayRef<Unit> Units,
             ArrayRef<LintResult> Results, Linter &Lint,
             const CommandLine &Args, Console &Out)
      : Tree(Tree), Units(Units), Results(Results), Lint(Lint), Args(Args),
        Out(Out), Files(Tree), Disk(Tree.Texts),
        Config(expectedToOptional(Configuration::load(Args, Disk.open()))),
        Present(combine(Results).Diagnostics) {}

  std::vector<Diagnostic> run() {
    planRevision();
    std::vector<Unit> Own;
    for (auto [Source, Linted] : zip_equal(Units, Results))
      if (hasFindings(Linted))
        append_range(Own, atRevision(Source));
    lint(std::move(Own));
    lint(findOrigins());

    std::vector<Diagnostic> Old;
    for (auto [Found, IsKnown] : zip_equal(Present, IsOld))
      if (IsKnown)
        Old.push_back(Found);
    if (!Broken.empty() &&
        count_if(Present, std::mem_fn(&Diagnostic::isFinding)) >
            std::ssize(Old))
      Out.remark("'" + shortPath(*Broken.begin()) + "'" +
                 (Broken.size() > 1
                      ? " and " + countOf(Broken.size() - 1, "other file")
                      : "") +
                 " could not be fully analysed at '" + *Args.Since +
                 "', so old findings there may be shown as new");
    return Old;
  }

private:
  bool existed(const std::string &File) const {
    auto Found = Tree.Texts.find(File);
    return Found == Tree.Texts.end() || Found->second;
  }

  Unit withFormerOptions(Unit Source) {
    if (!Config)
      return Source;
    if (Expected<const FileOptions &> Options =
            Config->optionsFor(realPath(Source.File)))
      reconfigure(Source, *Options);
    else
      consumeError(Options.takeError());
    return Source;
  }

  /// Those of the units that the revision had, with its names and options.
  std::vector<Unit> atRevision(ArrayRef<Unit> Sources) {
    std::vector<Unit> Kept;
    for (const Unit &Each : Sources) {
      const std::string Now = realPath(Each.File);
      if (const std::string File = Files.formerName(Now).str(); existed(File))
        Kept.push_back(
            withFormerOptions(File == Now ? Each : withFile(Each, File)));
    }
    return Kept;
  }

  /// The revision's project is today's, and the sources that have since been
  /// deleted from among its files.
  void planRevision() {
    const Plan &Now = Lint.Planned;
    Then.Units = atRevision(Now.Units);
    Then.OtherShards = atRevision(Now.OtherShards);
    Then.Context = atRevision(Now.Context);
    Then.Extent = Now.Extent;
    for (const Unit &Each :
         concat<Unit>(Then.Units, Then.OtherShards, Then.Context))
      UnitsByFile.try_emplace(realPath(Each.File), &Each);

    std::vector<std::pair<std::string, const Unit *>> Today;
    for (const Unit &Each :
         concat<const Unit>(Now.Units, Now.OtherShards, Now.Context))
      Today.emplace_back(realPath(Each.File), &Each);
    // Each shard must choose the same units.
    std::ranges::stable_sort(Today, less_first());
    const bool IsLoneFile =
        Today.size() == 1 && Now.Extent == link::Extent::Named &&
        none_of(Args.Paths,
                [](StringRef Path) { return sys::fs::is_directory(Path); });
    if (IsLoneFile)
      return;
    const StringRef Top = commonFolder(
        sys::path::parent_path(Today.front().first), Today.back().first);
    for (const auto &[File, Text] : Tree.Texts) {
      if (!Text || !isSource(File) || !isWithin(File, Top) ||
          sys::fs::exists(File) || Files.presentName(File) != File)
        continue;
      auto Likeness = [&](const auto &Each) {
        return std::tuple(kindOfFile(Each.first) == kindOfFile(File),
                          sys::path::extension(Each.first) ==
                              sys::path::extension(File),
                          commonFolder(Each.first, File).size());
      };
      const auto &[Path, Alike] =
          *std::ranges::max_element(Today, {}, Likeness);
      if (kindOfFile(Path) == kindOfFile(File))
        Then.Guessed.push_back(borrow(*Alike, File));
    }
    for (const Unit &Each : Then.Guessed)
      UnitsByFile.try_emplace(Each.File, &Each);
  }

  Unit borrow(const Unit &Alike, StringRef File) {
    Unit Borrowed = withFile(Alike, File);
    Borrowed.IsPreprocessed = isPreprocessed(File);
    return withFormerOptions(std::move(Borrowed));
  }

  void lint(std::vector<Unit> Sources) {
    for (const Unit &Each : Sources)
      Done.insert(realPath(Each.File));
    erase_if(Sources, [](const Unit &Each) {
      return Each.Options->Analysis.Enabled.empty();
    });
    if (Sources.empty() && !IsOld.empty())
      return;
    std::vector<LintResult> Linted = Lint.lint(Sources, Tree.Texts, Then);
    retryWithUntracked(Sources, Linted);
    for (auto [Source, Each] : zip_equal(Sources, Linted)) {
      if (Each.isBroken())
        Broken.insert(realPath(Source.File));
      // A preprocessed copy that the revision lacks was made from today's
      // originals, so it says nothing about the revision's.
      if (std::string File = realPath(Source.File);
          Source.IsPreprocessed && !Tree.Files.contains(File))
        erase_if(Each.Diagnostics, [&](const Diagnostic &Found) {
          return Found.Message.FilePath != File;
        });
      else
        Done.insert(Each.Read.begin(), Each.Read.end());
      Former.push_back(std::move(Each));
    }
    IsOld = haveCounterparts(Present, combine(Former).Diagnostics, Files);
  }

  /// Lints failed units again with the untracked files visible, since a unit
  /// may need a header or a module that the build generates. Fortran units are
  /// always retried, because a missing module is no error.
  void retryWithUntracked(ArrayRef<Unit> Sources,
                          std::vector<LintResult> &Linted) {
    frontend::Overlay Texts = Tree.Texts;
    size_t Shown = 0;
    for (const LintResult &Each : Results)
      for (const std::string &File : Each.Read)
        if (hasFindings(Each) && Tree.Untracked.contains(File) &&
            Files.formerName(File) == File)
          Shown += Texts.erase(File);
    if (!Shown)
      return;
    std::vector<Unit> Again;
    std::vector<LintResult *> Firsts;
    for (auto [Source, Each] : zip_equal(Sources, Linted))
      if (Each.isBroken() || kindOfFile(Source.File) == FileKind::Fortran) {
        Again.push_back(Source);
        Firsts.push_back(&Each);
      }
    for (auto [First, Second] :
         zip_equal(Firsts, Lint.lint(Again, Texts, Then))) {
      Former.push_back(std::move(*First));
      *First = std::move(Second);
    }
  }

  /// Returns units for the sources that the code of the unmatched findings may
  /// have moved from. Those may be deleted, clean by now, or in another shard.
  std::vector<Unit> findOrigins() {
    std::map<std::string, Unit> Origins;
    for (auto [Found, IsKnown] : zip_equal(Present, IsOld)) {
      const Unit *Reporter = IsKnown ? nullptr : reporterOf(Found);
      if (!Reporter)
        continue;
      auto Messages = Found.callers();
      Messages.push_back(&Found.Message);
      for (const auto *Message : Messages)
        for (const std::string &Holder : holdersOf(*Message))
          if (std::string File = sourceFor(Holder); !File.empty())
            if (std::optional<Unit> Origin = unitFor(File, *Reporter))
              Origins.try_emplace(File, std::move(*Origin));
    }
    auto Chosen = make_second_range(Origins);
    return {Chosen.begin(), Chosen.end()};
  }

  const Unit *reporterOf(const Diagnostic &Found) const {
    for (auto [Source, Linted] : zip_equal(Units, Results))
      for (const Diagnostic &Each : Linted.Diagnostics)
        if (Each.isFinding() &&
            Each.Message.FilePath == Found.Message.FilePath &&
            Each.Message.FileOffset == Found.Message.FileOffset)
          return &Source;
    return nullptr;
  }

  /// The revision's files that may have held the message's code: the message's
  /// own file, and the changed files that contained that code.
  std::vector<std::string>
  holdersOf(const clang::tooling::DiagnosticMessage &Message) {
    std::vector<std::string> Holders;
    if (std::string Own = Files.formerName(Message.FilePath).str();
        existed(Own))
      Holders.push_back(std::move(Own));
    if (FormerCode.empty())
      for (const auto &[File, Text] : Tree.Texts)
        if (Text)
          FormerCode[File] = withoutSpace(*Text);
    std::string Code = Files.Present.code(&Message);
    for (const auto &[File, Text] : FormerCode)
      if (StringRef(Text).contains(Code))
        Holders.push_back(File);
    return Holders;
  }

  /// Returns `Holder` if it is a source, or else the nearest source that
  /// included it. The result is empty if there is none, or if `Holder` has been
  /// linted.
  const std::string &sourceFor(const std::string &Holder) {
    auto [Known, IsNew] = SourcesFor.try_emplace(Holder);
    if (!IsNew || Done.contains(Holder))
      return Known->second;
    SetVector<StringRef> Users;
    Users.insert(Holder);
    for (size_t Next = 0; Next < Users.size(); ++Next) {
      if (isSource(Users[Next]) && !Done.contains(Users[Next].str()))
        return Known->second = Users[Next];
      for (const std::string &File : Tree.Files)
        if (includes(File, sys::path::filename(Users[Next])))
          Users.insert(File);
    }
    return Known->second;
  }

  bool includes(StringRef File, StringRef Name) {
    auto [Known, IsNew] = Included.try_emplace(File);
    if (IsNew)
      if (auto Text = Disk.open()->getBufferForFile(File))
        for (StringRef Line : split((*Text)->getBuffer(), '\n'))
          if (Line = Line.ltrim("# \t");
              Line.consume_front_insensitive("include"))
            Known->second.insert(sys::path::filename(
                Line.ltrim(" \t\"'<").take_until([](char Each) {
                  return StringRef("\"'>").contains(Each);
                })));
    return Known->second.contains(Name);
  }

  /// Makes a unit for a file of the revision. It has the file's own flags if
  /// the file is in the project, and otherwise those of a unit in the same
  /// language, preferably `Reporter`.
  std::optional<Unit> unitFor(StringRef File, const Unit &Reporter) {
    if (const Unit *Own = UnitsByFile.lookup(File))
      return *Own;
    if (kindOfFile(File) != kindOfFile(Reporter.File))
      return std::nullopt;
    auto IsAlike = [&](const Unit &Each) {
      return sys::path::extension(Each.File) == sys::path::extension(File);
    };
    const Unit *Alike = IsAlike(Reporter) ? &Reporter : find_if(Units, IsAlike);
    return borrow(Alike == Units.end() ? Reporter : *Alike, File);
  }

  const FormerTree &Tree;
  ArrayRef<Unit> Units;
  ArrayRef<LintResult> Results;
  Linter &Lint;
  const CommandLine &Args;
  Console &Out;

  Versions Files;
  OverlaidFiles Disk;
  /// The revision's configuration. Today's options are used where it cannot be
  /// read.
  std::optional<Configuration> Config;
  std::vector<Diagnostic> Present;
  std::vector<bool> IsOld;

  /// The revision's project.
  Plan Then;
  std::vector<LintResult> Former;
  /// The revision's files that have been linted or included.
  std::set<std::string> Done;
  /// The revision's sources that had errors.
  std::set<std::string> Broken;

  std::map<std::string, std::string> FormerCode;
  std::map<std::string, std::string> SourcesFor;
  StringMap<StringSet<>> Included;
  StringMap<const Unit *> UnitsByFile;
};

} // namespace

Expected<std::vector<Diagnostic>>
findOldFindings(const Revision &Then, ArrayRef<Unit> Units,
                ArrayRef<LintResult> Results, Linter &Lint,
                const CommandLine &Args, Console &Out) {
  if (none_of(Results, hasFindings))
    return std::vector<Diagnostic>();
  std::set<std::string> Read = Lint.filesRead();
  if (!Args.ConfigFile.empty())
    Read.insert(realPath(Args.ConfigFile));
  for (const LintResult &Each : Results)
    Read.insert(Each.Read.begin(), Each.Read.end());
  Expected<FormerTree> Tree = Then.tree(Read, Out);
  if (!Tree)
    return Tree.takeError();
  return FormerLint(*Tree, Units, Results, Lint, Args, Out).run();
}

} // namespace mpitidy::tool
