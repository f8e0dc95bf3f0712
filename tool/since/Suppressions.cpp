#include "tool/since/Suppressions.h"

#include "tool/languages/PythonFiles.h"
#include "tool/options/CheckCatalog.h"
#include "tool/support/Paths.h"

#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

namespace {

/// One name or glob in the parentheses of a `NOLINT`.
struct Comment {
  StringRef Glob;
  size_t Line = 0;
  /// The lines that it applies to.
  size_t First = 0;
  size_t Last = 0;
  /// With a blank before its list, or no `)`, it silences every check.
  bool IsMalformed = false;

  [[nodiscard]] bool covers(size_t Other) const {
    return First <= Other && Other <= Last;
  }
};

} // namespace

static bool isOurs(StringRef Glob) {
  Glob.consume_front_insensitive("optin-");
  return Glob.starts_with_insensitive("mpi-") ||
         Glob.starts_with_insensitive("mpi_");
}

/// Reads the comments as clang-tidy does, which keeps its own reader private.
static std::vector<Comment> findComments(const SourceFile &File) {
  constexpr StringLiteral Word = "NOLINT";
  const StringRef Text = File.text();
  std::vector<Comment> All;
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1)) {
    StringRef Rest = Text.substr(At + Word.size()).split('\n').first;
    const StringRef Form = Rest.take_while(isAlpha);
    Rest = Rest.drop_front(Form.size());
    const bool IsMalformed = !Rest.starts_with("(") || !Rest.contains(')');
    Rest = Rest.trim();
    if (!Rest.starts_with("(") ||
        !is_contained({"", "NEXTLINE", "BEGIN"}, Form))
      continue;
    const size_t Line = File.position(At).Line;
    const size_t First = Line + (Form == "NEXTLINE");
    const StringRef List = Rest.drop_front().split(')').first;
    size_t Last = First;
    if (Form == "BEGIN") {
      // With a block inside it, it is taken to last as far as it could.
      const std::string Ending = ("NOLINTEND(" + List + ")").str();
      const size_t Next = Text.find(Ending, At);
      const bool Nests = Text.slice(At + 1, Next).contains("NOLINTBEGIN");
      Last = File.position(Nests ? Text.rfind(Ending) : Next).Line;
    }
    for (StringRef Glob : split(List, ','))
      if (isOurs(Glob.trim()))
        All.push_back({Glob.trim(), Line, First, Last, IsMalformed});
  }
  return All;
}

/// Whether other flags may select other code among the lines, or use a macro
/// that they define.
static bool dependsOnFlags(const SourceFile &File, const Comment &Said) {
  int Depth = 0;
  bool IsContinued = false;
  for (size_t Line = 1; Line <= std::min(Said.Last, File.lineCount()); ++Line) {
    const StringRef Code = File.code(Line);
    const bool IsDirective = IsContinued || Code.starts_with("#define");
    IsContinued = IsDirective && Code.ends_with("\\");
    Depth += Code.starts_with("#if") - Code.starts_with("#endif");
    if (Said.covers(Line) &&
        (Depth > 0 || IsDirective || Code.starts_with_insensitive("!$")))
      return true;
  }
  return false;
}

/// Whether the runs have been through the code that the comment is for.
static bool wasChecked(const std::string &Path, const SourceFile &File,
                       const Comment &Said, const LintResult &Linted) {
  bool HasCall = false;
  bool HasUnreached = false;
  for (auto Next = Linted.Calls.lower_bound({Path});
       Next != Linted.Calls.end() && Next->first.File == Path; ++Next) {
    const auto &[At, Site] = *Next;
    const bool IsCovered = Said.covers(File.position(At.Offset).Line);
    if (IsCovered && !Site.IsReached)
      return false;
    HasCall |= IsCovered;
    HasUnreached |= !Site.IsReached;
  }
  return (HasCall && Said.First == Said.Last) ||
         (!HasUnreached && !dependsOnFlags(File, Said));
}

Suppressions::Suppressions(const Plan &Planned, ArrayRef<LintResult> Results,
                           Exclusions &Excluded, const CommandLine &Args)
    : Planned(Planned), Excluded(Excluded) {
  for (const LintResult &Each : Results)
    Read.insert(Each.Read.begin(), Each.Read.end());
  for (const Unit &Each : Planned.Units)
    MainFiles.insert(realPath(Each.File));
  for (const Unit &Each : concat<const Unit>(Planned.Units, Planned.Context))
    Options.insert(Each.Options);
  // Files that are named one by one may have their callers in any other.
  auto IsFolder = [](StringRef Path) { return sys::fs::is_directory(Path); };
  auto IsScript = [](StringRef Path) { return isPython(Path); };
  NamesFiles = !all_of(Args.Paths, IsFolder) || Args.Part.Count > 1;
  const bool HasAllFiles = all_of(Args.Paths, IsFolder) ||
                           (Planned.Extent == link::Extent::Database &&
                            none_of(Args.Paths, IsScript));
  IsWhole = HasAllFiles && Args.Part.Count == 1 && !Args.ProcessCounts &&
            !Args.Inspect.DumpIr && Planned.Unknown.empty() &&
            none_of(Results, [](const LintResult &Each) {
              return Each.isBroken() || Each.LacksFiles;
            });
}

bool Suppressions::wouldReport(const std::string &File, StringRef Check) const {
  // A unit that is only in view may include a header, and a script that is
  // skipped may import a module.
  const bool HasAllUsers =
      isPython(File) ? Planned.SkippedFiles.empty()
                     : MainFiles.contains(File) || Planned.Context.empty();
  return IsWhole && HasAllUsers && Read.contains(File) &&
         !Excluded.contains(File) &&
         all_of(Options, [&](const FileOptions *Each) {
           return is_contained(Each->Analysis.Enabled, Check);
         });
}

std::vector<std::string>
Suppressions::describeComments(const LintResult &Linted,
                               SourceFiles &Sources) const {
  std::map<StringRef, std::vector<const Silence *>> Silenced;
  for (const Silence &Each : Linted.Silenced)
    Silenced[Each.File].push_back(&Each);
  const std::vector<StringRef> Names = checks::checkNames();
  std::vector<std::string> Lines;
  for (const std::string &Path : Read) {
    if (const auto Text = MemoryBuffer::getFile(Path);
        !Text || !(*Text)->getBuffer().contains("NOLINT") ||
        Excluded.contains(Path))
      continue;
    const SourceFile &File = Sources[Path];
    for (const Comment &Said : findComments(File)) {
      const clang::tidy::GlobList Wanted(Said.Glob);
      std::vector<StringRef> Checks = Names;
      erase_if(Checks, [&](StringRef Name) { return !Wanted.contains(Name); });
      const std::string Start = formatv("{0}:{1}: NOLINT names '{2}', which",
                                        shortPath(Path), Said.Line, Said.Glob);
      auto IsUse = [&](const Silence *Each) {
        return is_contained(Checks, Each->Check) &&
               Said.covers(File.position(Each->Offset).Line);
      };
      auto WouldReport = [&](StringRef Name) {
        return wouldReport(Path, Name);
      };
      if (Said.IsMalformed) {
        Lines.push_back(
            formatv("{0}:{1}: this NOLINT silences every check; its list needs "
                    "both parentheses, and no blank before it",
                    shortPath(Path), Said.Line));
      } else if (Checks.empty()) {
        const StringRef Nearest = nearestCheck(Said.Glob.lower());
        Lines.push_back(Start + " is no check; " +
                        (Nearest.empty()
                             ? "--list-checks --checks='*' names them all"
                             : "did you mean '" + Nearest.str() + "'?"));
      } else if (all_of(Checks, WouldReport) &&
                 none_of(Silenced[Path], IsUse) &&
                 wasChecked(Path, File, Said, Linted)) {
        Lines.push_back(Start + " finds nothing there; remove it");
      }
    }
  }
  return Lines;
}

std::vector<std::string> Suppressions::describeExclusions() const {
  std::vector<std::string> Lines;
  if (!NamesFiles)
    for (StringRef Glob : Excluded.unmatched(Read))
      Lines.push_back(
          formatv("--exclude='{0}' fits no file of this run", Glob));
  return Lines;
}

std::function<bool(const Baseline::Leftover &)>
Suppressions::staleTest(const LintResult &Linted, SourceFiles &Sources) const {
  // The finding may be hidden, or in code that this run has not been through.
  std::set<std::string> InDoubt;
  for (const Omission &Each : Linted.Omissions)
    if (Each.Why != Omission::Reason::SwitchedOn)
      InDoubt.insert(Each.Path);
  for (const auto &[At, Site] : Linted.Calls)
    if (!Site.IsReached)
      InDoubt.insert(At.File);
  return [this, &Sources, InDoubt, Code = StringMap<std::string>()](
             const Baseline::Leftover &Entry) mutable {
    if (!Read.contains(Entry.File))
      return IsWhole && !sys::fs::exists(Entry.File) &&
             !Excluded.contains(Entry.File);
    const auto [Known, IsNew] = Code.try_emplace(Entry.File);
    if (IsNew)
      Known->second = withoutSpace(Sources[Entry.File].text());
    return !StringRef(Known->second).contains(Entry.Code) ||
           (wouldReport(Entry.File, Entry.Check) &&
            !InDoubt.contains(Entry.File));
  };
}

std::vector<std::string> describeStale(ArrayRef<Baseline::Leftover> Entries,
                                       Baseline::StaleTest IsStale,
                                       bool InFull) {
  std::vector<std::string> Stale;
  for (const Baseline::Leftover &Each : Entries)
    if (IsStale(Each))
      Stale.push_back(
          formatv("{0} in '{1}'", Each.Check, shortPath(Each.File)));
  if (Stale.empty())
    return {};
  constexpr size_t MostListed = 3;
  const size_t Count = Stale.size();
  const size_t Shown = InFull ? Count : std::min(Count, MostListed);
  return {
      formatv("{0} of the baseline {1} no finding ({2}{3}); write it again "
              "from the whole project to drop {4}",
              Count == 1 ? "1 entry" : utostr(Count) + " entries",
              Count == 1 ? "matches" : "match",
              join(ArrayRef(Stale).take_front(Shown), ", "),
              Shown == Count ? "" : " and " + utostr(Count - Shown) + " more",
              Count == 1 ? "it" : "them")};
}

} // namespace mpitidy::tool
