#include "tool/Omissions.h"

#include "tool/Console.h"
#include "tool/Paths.h"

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
  std::string Cause;
  std::set<std::string> Paths;
  size_t Count = 0;
};

} // namespace

/// "a, b, c and 2 more".
static std::string list(ArrayRef<std::string> Items, bool InFull) {
  if (InFull || Items.size() <= MostListed + 1)
    return join(Items, ", ");
  return formatv("{0} and {1} more", join(Items.take_front(MostListed), ", "),
                 Items.size() - MostListed);
}

/// "A and B" for "-DA=2 -UB".
static std::string macrosOf(StringRef Flags) {
  SmallVector<StringRef> Names;
  for (StringRef Flag : split(Flags, ' '))
    Names.push_back(Flag.drop_front(2).split('=').first);
  return join(Names, " and ");
}

static std::string describe(Reason Why, const Group &Same, bool InFull) {
  std::vector<std::string> Quoted;
  Quoted.reserve(Same.Paths.size());
  for (const std::string &Path : Same.Paths)
    Quoted.push_back("'" + shortPath(Path).str() + "'");
  std::string Paths = list(Quoted, InFull);
  std::string Files = countOf(Quoted.size(), "file");
  StringRef Them = Quoted.size() == 1 ? "it" : "them";
  switch (Why) {
  case Reason::Unreadable:
    return formatv("left out {0}, which cannot be read ({1}); make {2} "
                   "readable",
                   Paths, Same.Cause, Them);
  case Reason::LinkedFolder:
    return formatv("left out {0} ({1}); name {2} to lint {2}",
                   countOf(Quoted.size(), "linked folder"), Paths, Them);
  case Reason::NotInDatabase:
    return formatv("left out {0} that the compile database lacks ({1}); name "
                   "{2}, or write the database again",
                   Files, Paths, Them);
  case Reason::OtherLanguage:
    return formatv("left out {0} ({1}); only MPI calls in C, C++, Fortran and "
                   "Python files are checked, so move them there",
                   countOf(Quoted.size(), Same.Cause + " file"), Paths);
  case Reason::MissingHeader:
    return formatv("'{0}' was not found, so {1} could not be checked in full "
                   "({2}); name its folder with --extra-arg=-I<folder>, or use "
                   "a compile database",
                   Same.Cause, Files, Paths);
  case Reason::SwitchedOff:
    return formatv("left out MPI code that depends on {0} in {1} ({2}); to "
                   "check it, add --extra-arg={3}",
                   macrosOf(Same.Cause), Files, Paths,
                   join(split(Same.Cause, ' '), " --extra-arg="));
  case Reason::SwitchedOffInFile:
    return formatv("left out MPI code that depends on {0} in {1} ({2}); to "
                   "check it, change that macro where the project defines it",
                   macrosOf(Same.Cause), Files, Paths);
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
  case Reason::SwitchedOn:
    break;
  }
  llvm_unreachable("code that is switched on is no omission");
}

/// One line for the causes that get none of their own.
static std::string describeRest(Reason Why, ArrayRef<Group> Rest) {
  bool IsMacro = Why == Reason::SwitchedOff || Why == Reason::SwitchedOffInFile;
  std::vector<std::string> Causes;
  for (const Group &Each : Rest)
    Causes.push_back(IsMacro ? macrosOf(Each.Cause) : "'" + Each.Cause + "'");
  return formatv("and likewise for {0}; --stats lists all",
                 list(Causes, /*InFull=*/false));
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
    std::string Cause = Each.Why == Reason::HeaderFilter ? "" : Each.Cause;
    std::vector<Group> &Kin = Groups[Each.Why];
    if (Kin.empty() || Kin.back().Cause != Cause)
      Kin.push_back({Cause});
    Kin.back().Paths.insert(Each.Path);
    ++Kin.back().Count;
  }

  std::vector<std::string> Lines;
  for (auto &[Why, Kin] : Groups) {
    stable_sort(Kin, [](const Group &A, const Group &B) {
      return A.Paths.size() > B.Paths.size();
    });
    size_t Shown =
        InFull || Kin.size() <= MostListed + 1 ? Kin.size() : MostListed;
    for (const Group &Each : ArrayRef(Kin).take_front(Shown))
      Lines.push_back(describe(Why, Each, InFull));
    if (Shown < Kin.size())
      Lines.push_back(describeRest(Why, ArrayRef(Kin).drop_front(Shown)));
  }
  return Lines;
}

} // namespace mpitidy::tool
