#include "tool/results/Omissions.h"

#include "tool/macros/MacroSolver.h"
#include "tool/support/Console.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace llvm;

namespace mpitidy::tool {

using Reason = Omission::Reason;

static constexpr size_t MostListed = 3;

namespace {

/// The omissions that one line is about.
struct Group {
  /// A group has several causes only if they all switch off code in one file.
  std::vector<std::string> Causes;
  std::set<std::string> Paths;
  size_t Count = 0;
};

} // namespace

/// Joins items as in "a, b, c and 2 more".
static std::string list(ArrayRef<std::string> Items, bool InFull) {
  if (InFull || Items.size() <= MostListed + 1)
    return join(Items, ", ");
  return formatv("{0} and {1} more", join(Items.take_front(MostListed), ", "),
                 Items.size() - MostListed);
}

/// Names the macros that flags set: "A and B" for "-DA=2 -UB".
static std::string macrosOf(ArrayRef<std::string> Causes, bool InFull) {
  std::vector<std::string> Names;
  for (StringRef Flags : Causes)
    for (StringRef Flag : split(Flags, ' '))
      if (!is_contained(Names, macroOf(Flag)))
        Names.push_back(macroOf(Flag).str());
  return Names.size() == 2 ? join(Names, " and ") : list(Names, InFull);
}

/// Spells the options for each cause separately, since two causes may need
/// different values of one macro.
static std::string optionsFor(ArrayRef<std::string> Causes, bool InFull) {
  std::vector<std::string> Options;
  for (StringRef Flags : Causes)
    Options.push_back("--extra-arg=" +
                      join(split(Flags, ' '), " --extra-arg="));
  return (Options.size() > 1 ? "in turn " : "") + list(Options, InFull);
}

static StringRef remedyFor(StringRef Language) {
  if (Language == "template")
    return "lint the sources that the build makes of them";
  if (Language == "Jupyter")
    return "export them as Python";
  return "move them there";
}

static bool isSwitch(Reason Why) {
  return Why == Reason::SwitchedOff || Why == Reason::SwitchedOffInFile;
}

static std::string describe(Reason Why, const Group &Same, bool InFull) {
  std::vector<std::string> Quoted;
  Quoted.reserve(Same.Paths.size());
  for (const std::string &Path : Same.Paths)
    Quoted.push_back("'" + shortPath(Path).str() + "'");
  std::string Paths = list(Quoted, InFull);
  std::string Files = countOf(Quoted.size(), "file");
  const std::string &Cause = Same.Causes.front();
  StringRef Them = Quoted.size() == 1 ? "it" : "them";
  switch (Why) {
  case Reason::Unreadable:
    return formatv("left out {0}, which cannot be read ({1}); make {2} "
                   "readable",
                   Paths, Cause, Them);
  case Reason::LinkedFolder:
    return formatv("left out {0} ({1}); name {2} to lint {2}",
                   countOf(Quoted.size(), "linked folder"), Paths, Them);
  case Reason::NotInDatabase:
    return formatv("left out {0} that the compile database lacks ({1}); name "
                   "{2}, or write the database again",
                   Files, Paths, Them);
  case Reason::UnreadHeader:
    return formatv("left out {0} with MPI calls that no linted file includes "
                   "({1}); name {2} to lint {2}",
                   countOf(Quoted.size(), "header"), Paths, Them);
  case Reason::OtherLanguage:
    if (Cause == "CUDA" || Cause == "HIP")
      return formatv(
          "left out {0} ({1}), as the headers of {2} were not found; "
          "set {3} to the toolkit's folder",
          countOf(Quoted.size(), Cause + " file"), Paths, Cause,
          Cause == "HIP" ? "ROCM_PATH" : "CUDA_HOME");
    return formatv("left out {0} ({1}); only MPI calls in C, C++, Fortran and "
                   "Python files are checked, so {2}",
                   countOf(Quoted.size(), Cause + " file"), Paths,
                   remedyFor(Cause));
  case Reason::MissingHeader:
    return formatv("'{0}' was not found, so {1} could not be checked in full "
                   "({2}); name its folder with --extra-arg=-I<folder>, or use "
                   "a compile database",
                   Cause, Files, Paths);
  case Reason::SwitchedOff:
    return formatv("left out MPI code that depends on {0} in {1} ({2}); to "
                   "check it, add {3}",
                   macrosOf(Same.Causes, InFull), Files, Paths,
                   optionsFor(Same.Causes, InFull));
  case Reason::SwitchedOffInFile:
    return formatv("left out MPI code that depends on {0} in {1} ({2}); to "
                   "check it, change that macro where the project defines it",
                   macrosOf(Same.Causes, InFull), Files, Paths);
  case Reason::NoOriginal:
    return formatv(
        "the names of MPI's constants are lost in {0} ({1}), so some "
        "checks are off there; lint the original, with its flags",
        countOf(Quoted.size(), "preprocessed file"), Paths);
  case Reason::HeaderFilter:
    return formatv("the header filter hides {0} in {1}; see "
                   "--header-filter, HeaderFilterRegex and "
                   "ExcludeHeaderFilterRegex",
                   countOf(Same.Count, "finding"), Paths);
  case Reason::Unrelated:
    if (Quoted.size() == 1)
      return formatv("passed over {0}, which shows no MPI and does not "
                     "compile: {1}",
                     Paths, Cause);
    return formatv("passed over {0} that show no MPI and do not compile ({1}); "
                   "--stats says why",
                   Files, Paths);
  case Reason::SwitchedOn:
    break;
  }
  llvm_unreachable("code that is switched on is no omission");
}

/// One line for the causes that get none of their own.
static std::string describeRest(Reason Why, ArrayRef<Group> Rest) {
  std::vector<std::string> Causes;
  for (const Group &Each : Rest)
    Causes.push_back(isSwitch(Why) ? macrosOf(Each.Causes, /*InFull=*/false)
                                   : "'" + Each.Causes.front() + "'");
  return formatv("and likewise for {0}; --stats lists all",
                 list(Causes, /*InFull=*/false));
}

/// Merges the groups that concern only one file, so that the file gets one
/// line.
static void mergeByFile(std::vector<Group> &OfReason) {
  std::map<std::string, size_t> Places;
  for (Group &Each : std::exchange(OfReason, {})) {
    size_t Place = OfReason.size();
    if (Each.Paths.size() == 1)
      Place = Places.try_emplace(*Each.Paths.begin(), Place).first->second;
    if (Place == OfReason.size())
      OfReason.push_back(std::move(Each));
    else
      append_range(OfReason[Place].Causes, Each.Causes);
  }
}

std::vector<std::string> describeOmissions(std::vector<Omission> All,
                                           bool InFull) {
  sort(All);
  All.erase(unique(All), All.end());
  std::set<std::pair<StringRef, unsigned>> Checked;
  for (const Omission &Each : All)
    if (Each.Why == Reason::SwitchedOn)
      Checked.emplace(Each.Path, Each.Offset);

  std::map<Reason, std::vector<Group>> Groups;
  for (const Omission &Each : All) {
    if (is_contained({Reason::SwitchedOn, Reason::SwitchedOff,
                      Reason::SwitchedOffInFile},
                     Each.Why) &&
        Checked.contains({Each.Path, Each.Offset}))
      continue;
    bool SharesLine = Each.Why == Reason::HeaderFilter ||
                      (Each.Why == Reason::Unrelated && !InFull);
    std::vector<Group> &OfReason = Groups[Each.Why];
    if (OfReason.empty() ||
        (!SharesLine && OfReason.back().Causes.front() != Each.Cause) ||
        (InFull && Each.Why == Reason::Unrelated))
      OfReason.push_back({{Each.Cause}});
    OfReason.back().Paths.insert(Each.Path);
    ++OfReason.back().Count;
  }

  std::vector<std::string> Lines;
  for (auto &[Why, OfReason] : Groups) {
    if (isSwitch(Why))
      mergeByFile(OfReason);
    stable_sort(OfReason, [](const Group &A, const Group &B) {
      return A.Paths.size() > B.Paths.size();
    });
    size_t Shown = InFull || OfReason.size() <= MostListed + 1 ? OfReason.size()
                                                               : MostListed;
    for (const Group &Each : ArrayRef(OfReason).take_front(Shown))
      Lines.push_back(describe(Why, Each, InFull));
    if (Shown < OfReason.size())
      Lines.push_back(describeRest(Why, ArrayRef(OfReason).drop_front(Shown)));
  }
  return Lines;
}

} // namespace mpitidy::tool
