#include "tool/lint/Linter.h"

#include "tool/languages/PythonFiles.h"
#include "tool/lint/Indexing.h"
#include "tool/lint/SharedFunctions.h"
#include "tool/lint/Stages.h"
#include "tool/lint/UnitTasks.h"
#include "tool/support/Digest.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mpitidy::tool {

/// A script brings what it imports along, and a preprocessed copy would be a
/// rival of its original.
static bool standsAlone(const Unit &Source) {
  return Source.IsPreprocessed || isPython(Source.File);
}

static std::string declaredBy(const FileOptions &Options) {
  clang::tidy::ClangTidyOptions Own;
  Own.CheckOptions = Options.Tidy.CheckOptions;
  return clang::tidy::configurationAsText(Own);
}

static std::uint64_t sizeOf(const Unit &Source) {
  std::uint64_t Size = 0;
  std::ignore = sys::fs::file_size(Source.File, Size);
  return Size;
}

/// One call of `lint`.
class Linter::Pass {
public:
  Pass(Linter &Owner, ArrayRef<Unit> Units, const frontend::Overlay &Texts,
       const Plan &Around)
      : Owner(Owner), Around(Around), Inspect(Owner.Args.Inspect), Texts(Texts),
        IsFirst(Owner.Indexes.empty() &&
                Units.data() == Owner.Planned.Units.data()),
        Results(Units.size()),
        Unknown(Around.Unknown.begin(), Around.Unknown.end()) {
    gather(Units);
    std::vector<const Unit *> InView;
    for (const Member &Each : concat<Member>(Alone, Members))
      InView.push_back(Each.Source);
    AllTexts = Texts;
    AllTexts.insert(Owner.Unsaved.begin(), Owner.Unsaved.end());
    Tasks.emplace(InView, AllTexts, Owner.Args, Owner.Out);
  }

  std::vector<LintResult> run() {
    lintEachAlone();
    if (!Members.empty()) {
      index();
      dropBrokenGuesses();
      std::unique_ptr<link::Project> Whole = link();
      check(*Whole);
      if (IsFirst)
        keep(std::move(Whole));
    }
    remarkOnUnknown();
    if (!Results.empty())
      Results.front().add(std::move(Overhead));
    return std::move(Results);
  }

private:
  enum class Role : std::uint8_t { Linted, OtherShard, Context, Guessed };

  struct Member {
    const Unit *Source = nullptr;
    Role Is = Role::Linted;
    /// Where a linted unit's result goes.
    LintResult *Result = nullptr;
    std::string Name = nameOf(*Source);
    std::string File = realPath(Source->File);
    const TaskResult *Index = nullptr;
    /// Whether it was checked as it was indexed.
    bool IsChecked = false;

    bool isKnown() const { return !Index->IsBroken && !Index->Module.empty(); }
  };

  void gather(ArrayRef<Unit> Units) {
    StringSet<> Known;
    for (auto [Source, Result] : zip_equal(Units, Results)) {
      const bool IsLinked = !standsAlone(Source) && !Inspect.DumpIr;
      auto &Made = (IsLinked ? Members : Alone)
                       .emplace_back(&Source, Role::Linted, &Result);
      Known.insert(Made.Name);
    }
    if (Members.empty())
      return;

    auto Add = [&](ArrayRef<Unit> Others, Role Is) {
      for (const Unit &Source : Others) {
        Member Made{&Source, Is};
        const auto Text = Texts.find(Made.File);
        if (!standsAlone(Source) && (Text == Texts.end() || Text->second) &&
            Known.insert(Made.Name).second)
          Members.push_back(std::move(Made));
      }
    };
    Add(Around.Units, Role::OtherShard);
    Add(Around.OtherShards, Role::OtherShard);
    Add(Around.Context, Role::Context);
    Add(Around.Guessed, Role::Guessed);
    // Every shard must link the same project.
    std::ranges::sort(Members, {}, [](const Member &Each) {
      return std::tie(Each.File, Each.Source->Folder, Each.Source->Flags);
    });
    if (Members.size() == 1)
      append_range(Alone, std::exchange(Members, {}));
  }

  /// Runs that share a cache each take the units in an order of their own, so
  /// that they seldom meet.
  [[nodiscard]] std::uint64_t seed() const {
    return Around.Units.empty() ||
                   Around.Context.size() + Around.OtherShards.size() == 0
               ? 0
               : xxh3_64bits(Around.Units.front().File);
  }

  /// Puts the linted units first, and the large ones first, lest one of them
  /// leave the other cores idle.
  void putInOrder(std::vector<Member *> &Some) const {
    const std::uint64_t Seed = seed();
    DenseMap<const Member *, std::pair<bool, std::uint64_t>> Order;
    for (const Member *Each : Some)
      Order[Each] = {!Each->Result,
                     Each->Result
                         ? ~sizeOf(*Each->Source)
                         : stable_hash_combine(Seed, xxh3_64bits(Each->Name))};
    std::ranges::stable_sort(Some, {},
                             [&](const Member *Each) { return Order[Each]; });
  }

  void forEach(std::vector<Member *> Some,
               function_ref<TaskResult(const Member &)> Work,
               function_ref<void(Member &, TaskResult)> Take) {
    putInOrder(Some);
    std::vector<const Unit *> Units;
    Units.reserve(Some.size());
    for (const Member *Each : Some)
      Units.push_back(Each->Source);
    takeAll(Some,
            Tasks->run(Units, [&](size_t Task) { return Work(*Some[Task]); }),
            Take);
  }

  void takeAll(ArrayRef<Member *> Some, std::vector<TaskResult> Done,
               function_ref<void(Member &, TaskResult)> Take) {

    for (auto [Each, Result] : zip_equal(Some, Done)) {
      Owner.Parses += Result.Parses;
      if (const LintResult &Spent = Result.Linted; !Each->Result)
        Overhead.add({.Parsing = Spent.Parsing,
                      .Lowering = Spent.Lowering,
                      .Checking = Spent.Checking});
      Take(*Each, std::move(Result));
    }
  }

  void lintEachAlone() {
    auto All = make_pointer_range(Alone);
    forEach(
        {All.begin(), All.end()},
        [&](const Member &Each) {
          const Unit &Source = *Each.Source;
          const link::Extent Known =
              standsAlone(Source) ? link::Extent::Named : Around.Extent;
          return Tasks->reuseOrRun(
              Source,
              formatv("alone {0} {1}", static_cast<int>(Known),
                      Source.IsScreened)
                  .str(),
              [&](InputLog *Log) {
                return lintAlone(Source, Known, Tasks->Disk, Inspect, Log);
              });
        },
        [](Member &Each, TaskResult Done) {
          *Each.Result = std::move(Done.Linted);
        });
  }

  /// The index from an earlier pass, unless `Texts` change the unit.
  const TaskResult *remembered(const Member &Each) const {
    const auto Known = Owner.Indexes.find(Each.Name);
    if (Known == Owner.Indexes.end() || Texts.contains(Each.File) ||
        Known->second.Declared != declaredBy(*Each.Source->Options))
      return nullptr;
    const TaskResult &Index = Known->second.Result;
    return none_of(
               Index.Linted.Read,
               [&](const std::string &File) { return Texts.contains(File); })
               ? &Index
               : nullptr;
  }

  /// Whether `Texts` have a file that no index lists as read. A unit may still
  /// depend on it: as a system header, or as one that it has looked for.
  bool hasUnlistedText() const {
    if (Texts.empty())
      return false;
    const std::set<std::string> Read = Owner.filesRead();
    return any_of(Texts, [&](const auto &Each) {
      return Each.second && !Read.contains(std::string(Each.first));
    });
  }

  void index() {
    std::vector<Member *> Missing;
    const bool MayRemember = !hasUnlistedText();
    for (Member &Each : Members) {
      Each.Index = MayRemember ? remembered(Each) : nullptr;
      if (!Each.Index)
        Missing.push_back(&Each);
    }
    const auto Unsaved = find_if(Missing, [&](const Member *Each) {
      return Each->Result && Owner.Unsaved.contains(Each->File);
    });
    Member *Edited = Unsaved == Missing.end() ? nullptr : *Unsaved;
    std::erase(Missing, Edited);
    putInOrder(Missing);
    const auto Jobs = map_to_vector(Missing, [](const Member *Each) {
      return IndexJob{Each->Source, Each->Result != nullptr};
    });
    takeAll(Missing, indexUnits(Jobs, Inspect, *Tasks, seed()),
            std::bind_front(&Pass::takeIndex, this));
    for (const Member &Each : Members)
      if (Each.Result && Each.Index)
        *Each.Result = Each.Index->Linted;
    if (Edited)
      forEach(
          {Edited}, [&](const Member &) { return indexAndCheck(*Edited); },
          [&](Member &Each, TaskResult Done) {
            *Each.Result = Done.Linted;
            Each.IsChecked = true;
            std::erase_if(Done.Linted.Diagnostics,
                          std::mem_fn(&Diagnostic::isFinding));
            takeIndex(Each, std::move(Done));
          });
  }

  void takeIndex(Member &Each, TaskResult Done) {
    if (!Texts.empty() || Owner.Indexes.contains(Each.Name)) {
      Each.Index = &OwnIndexes.emplace_back(std::move(Done));
      return;
    }
    Indexed &Kept = Owner.Indexes[Each.Name];
    Kept = {Each.File, declaredBy(*Each.Source->Options), std::move(Done)};
    Each.Index = &Kept.Result;
  }

  /// Runs in a worker, once the other units are indexed. An unsaved text is
  /// not worth a place in the cache, and one parse and one check of it suffice.
  TaskResult indexAndCheck(Member &Edited) {
    const Unit &Source = *Edited.Source;
    std::unique_ptr<ParsedUnit> Live = parse(Source, Tasks->Disk, nullptr);
    TaskResult Done = indexUnit(*Live, Source, Inspect);
    Edited.Index = &Done;
    dropBrokenGuesses();
    const std::unique_ptr<link::Project> Whole = link();
    const auto Sources = map_to_vector(Members, std::mem_fn(&Member::Source));
    const unsigned Home = find(Sources, &Source) - Sources.begin();
    if (!Done.Module.empty() && Whole->needsCheck(Home)) {
      ProjectChecker Checker(*Whole, Sources, Tasks->Disk, Inspect);
      Checker.keep(Home, std::move(Live));
      Done.Linted.add(Checker.check(Home, nullptr).Linted);
    }
    return Done;
  }

  void dropBrokenGuesses() {
    std::erase_if(Members, [](const Member &Each) {
      return Each.Is == Role::Guessed && !Each.isKnown();
    });
  }

  std::unique_ptr<link::Project> link() {
    link::Extent Known = Around.Extent;
    std::vector<link::Member> All;
    DenseMap<const FileOptions *, std::uint64_t> OptionHashes;
    for (const Member &Each : Members) {
      const Unit &Source = *Each.Source;
      const TaskResult &Index = *Each.Index;
      if (!Each.isKnown()) {
        Known = link::Extent::Damaged;
        Unknown.insert(Each.File);
      }
      auto [Options, IsNew] = OptionHashes.try_emplace(Source.Options);
      if (IsNew)
        Options->second =
            xxh3_64bits(clang::tidy::configurationAsText(Source.Options->Tidy));
      All.push_back(
          {Each.Name,
           {xxh3_64bits(Source.Target), xxh3_64bits(digestAll(Source.Flags)),
            xxh3_64bits(sys::path::parent_path(Each.File))},
           Index.Summary.empty() ? link::UnitSummary()
                                 : link::decodeSummary(Index.Summary),
           Index.Module,
           stable_hash_combine(xxh3_64bits(Index.Module), Options->second)});
    }
    ProjectDigest = static_cast<std::uint64_t>(Known);
    for (const link::Member &Each : All)
      ProjectDigest = stable_hash_combine(ProjectDigest, xxh3_64bits(Each.Name),
                                          stable_hash_combine(Each.Affinities),
                                          Each.Digest);
    return std::make_unique<link::Project>(std::move(All), Known);
  }

  /// Keeps the project for later passes, and for clang-tidy and clangd.
  void keep(std::unique_ptr<link::Project> Whole) {
    Manifest Listed{.Known = Around.Extent};
    for (auto [Each, Linked] : zip_equal(Members, Whole->units())) {
      Owner.LinkedUnits.emplace_back(Each.Source, Each.Index);
      Listed.Units.push_back(
          {Each.File, Each.Index->Key, Each.Name, Linked.Affinities});
    }
    Owner.Linked = std::move(Whole);
    if (!Around.Databases.empty() && Owner.Unsaved.empty())
      Tasks->publish(std::move(Listed), Around.Databases);
  }

  /// Tells the linted units with MPI calls which other files were not in view.
  void remarkOnUnknown() {
    if (Unknown.empty())
      return;
    Overhead.LacksFiles = true;
    std::string Files = "'" + shortPath(*Unknown.begin()).str() + "'";
    if (Unknown.size() > 1)
      Files += " and " + countOf(Unknown.size() - 1, "other file");
    for (const Member &Each : concat<Member>(Alone, Members))
      if (Each.Result && Each.Result->UnitsWithMpi &&
          !standsAlone(*Each.Source) && !Unknown.contains(Each.File))
        Each.Result->Remarks.push_back(
            Files + " could not be fully analysed, so faults that need the "
                    "whole program in view may be missed");
  }

  /// The linted units with something to check, and those in the context that
  /// call a linted unit: a caller may be what makes their code faulty, even
  /// code without MPI that writes a buffer.
  std::vector<Member *> chooseChecked(const link::Project &Whole) {
    SetVector<Member *, std::vector<Member *>> Chosen;
    std::vector<const link::Definition *> Linted;
    for (auto [Number, Each] : enumerate(Members)) {
      if (!Each.Result)
        continue;
      if (Whole.needsCheck(Number) && !Each.IsChecked)
        Chosen.insert(&Each);
      for (const link::Definition *Own : Whole.definitionsIn(Number))
        if (!Own->IsShared)
          Linted.push_back(Own);
    }
    for (const link::Definition *Caller : link::reaching(Linted))
      if (Member &Each = Members[Caller->Unit];
          Each.Is >= Role::Context && Whole.needsCheck(Caller->Unit) &&
          !Each.Source->Options->Analysis.Enabled.empty())
        Chosen.insert(&Each);
    return Chosen.takeVector();
  }

  void check(const link::Project &Whole) {
    std::vector<const Unit *> Sources;
    for (const Member &Each : Members) {
      Sources.push_back(Each.Source);
      if (Each.Result)
        ResultsByFile.try_emplace(Each.File, Each.Result);
    }
    ProjectChecker Checker(Whole, Sources, Tasks->Disk, Inspect);
    const std::vector<Member *> Chosen = chooseChecked(Whole);
    if (IsFirst && Owner.BeforeCallers && !Chosen.empty() &&
        none_of(Chosen, std::mem_fn(&Member::Result)))
      Owner.BeforeCallers(Results);
    SharedFunctions Shared(Whole);
    for (const Member *Each : Chosen)
      if (Inspect.Traced.empty())
        Shared.add(numberOf(*Each), Each->Source->Options,
                   Each->Result != nullptr);
    std::map<Member *, TaskResult> Checked;
    for (std::vector<Member *> Next = Chosen; !Next.empty();) {
      forEach(
          Next,
          [&](const Member &Each) {
            return checkUnit(Checker, Whole, numberOf(Each),
                             Shared.leftBy(numberOf(Each)));
          },
          [&](Member &Each, TaskResult Done) {
            Checked[&Each] = std::move(Done);
          });
      for (Member *Each : Next)
        Shared.noteCheck(numberOf(*Each), Checked[Each]);
      Next.clear();
      for (const unsigned Number : Shared.reconsider())
        Next.push_back(&Members[Number]);
    }
    for (auto &[Each, Done] : Checked)
      takeCheck(*Each, std::move(Done.Linted));
  }

  [[nodiscard]] unsigned numberOf(const Member &Each) const {
    return &Each - Members.data();
  }

  /// Runs in a worker.
  TaskResult checkUnit(ProjectChecker &Checker, const link::Project &Whole,
                       unsigned Home, ArrayRef<ir::SymbolId> LeftToOthers) {
    return Tasks->reuseOrRun(
        *Members[Home].Source,
        formatv("check {0} {1}", Whole.units()[Home].Digest,
                stable_hash_combine(LeftToOthers))
            .str(),
        [&](InputLog *Log) {
          TaskResult Done = Checker.check(Home, Log, LeftToOthers);
          Done.Answerer = ProjectDigest;
          return Done;
        },
        [&](const TaskResult &Kept) {
          return Kept.Answerer == ProjectDigest ||
                 link::ProjectView(Whole, Home).confirms(Kept.Asked);
        });
  }

  void takeCheck(const Member &Each, LintResult Checked) {
    if (Each.Result) {
      Each.Result->UnitsFromCache &= Checked.UnitsFromCache;
      Each.Result->add(std::move(Checked));
      return;
    }
    if (!Checked.Failures.empty())
      Unknown.insert(Each.File);
    takeFromCaller(std::move(Checked));
  }

  /// Keeps the findings that lie in linted files, and what it knew of their
  /// calls.
  void takeFromCaller(LintResult Checked) {
    for (checks::CallSite &Site : make_second_range(Checked.Calls))
      Site.IsOwn = false;
    Overhead.add({.Calls = std::move(Checked.Calls),
                  .Silenced = std::move(Checked.Silenced)});
    for (Diagnostic &Found : Checked.Diagnostics)
      if (LintResult *Into = ResultsByFile.lookup(Found.Message.FilePath))
        Into->add({.Diagnostics = {std::move(Found)},
                   .FileHashes = Checked.FileHashes});
  }

  Linter &Owner;
  const Plan &Around;
  const Inspection &Inspect;
  const frontend::Overlay &Texts;
  /// Whether this is the pass over the plan's own units.
  const bool IsFirst;
  std::vector<LintResult> Results;
  /// The real paths of the project's files that are not wholly in view.
  std::set<std::string> Unknown;
  /// What comes of the units that are not linted.
  LintResult Overhead;
  StringMap<LintResult *> ResultsByFile;
  std::vector<Member> Alone;
  /// The project's units, in its order.
  std::vector<Member> Members;
  /// A hash of all that `link` was given.
  std::uint64_t ProjectDigest = 0;
  /// The indexes that hold for this pass only.
  std::deque<TaskResult> OwnIndexes;
  /// `Texts`, laid over the unsaved ones.
  frontend::Overlay AllTexts;
  std::optional<UnitTasks> Tasks;
};

std::vector<LintResult> Linter::lint(ArrayRef<Unit> Units,
                                     const frontend::Overlay &Texts,
                                     const Plan &Around) {
  return Pass(*this, Units, Texts, Around).run();
}

std::vector<const Unit *>
Linter::dependentsOf(const std::set<std::string> &Files) const {
  SetVector<unsigned> Found;
  std::vector<const link::Definition *> Edited;
  for (auto [Number, Each] : enumerate(LinkedUnits))
    if (any_of(Each.second->Linted.Read,
               [&](const std::string &File) { return Files.contains(File); })) {
      Found.insert(Number);
      append_range(Edited, Linked->definitionsIn(Number));
    }
  for (const link::Definition *Caller : link::reaching(Edited))
    Found.insert(Caller->Unit);
  std::vector<const Unit *> Units;
  for (unsigned Number : Found)
    if (Linked->needsCheck(Number))
      Units.push_back(LinkedUnits[Number].first);
  return Units;
}

bool Linter::reads(StringRef Source, StringRef File) const {
  return any_of(Indexes, [&](const auto &Each) {
    return Each.second.File == Source &&
           binary_search(Each.second.Result.Linted.Read, File.str());
  });
}

std::set<std::string> Linter::filesRead() const {
  std::set<std::string> All;
  for (const auto &Each : Indexes)
    All.insert(Each.second.Result.Linted.Read.begin(),
               Each.second.Result.Linted.Read.end());
  return All;
}

} // namespace mpitidy::tool
