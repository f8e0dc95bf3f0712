#include "tool/output/Summary.h"

#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

std::string describeSkipped(const Plan &Planned) {
  size_t Total = 0;
  std::vector<std::string> Kinds;
  for (const auto &[Kind, Count] : Planned.SkippedFiles) {
    Total += Count;
    Kinds.push_back(formatv("{0} {1}", Count, Kind));
  }
  if (!Total)
    return "";
  return formatv("skipped {0} ({1})", countOf(Total, "file"),
                 join(Kinds, ", "));
}

/// Drops the switched-off code outside the project. The macros of a library
/// that the project only includes are not the user's to set.
static void removeForeignSwitches(std::vector<Omission> &Omissions,
                                  ArrayRef<Unit> Units) {
  if (Units.empty())
    return;
  std::string First = realPath(Units.front().File);
  StringRef Top = sys::path::parent_path(First);
  for (const Unit &Each : Units)
    Top = commonFolder(Top, realPath(Each.File));
  std::erase_if(Omissions, [&](const Omission &Each) {
    return (Each.Why == Omission::Reason::SwitchedOff ||
            Each.Why == Omission::Reason::SwitchedOffInFile) &&
           !isWithin(Each.Path, projectFolder()) &&
           !isWithin(Each.Path, sys::path::parent_path(Top));
  });
}

void reportLimits(const Plan &Planned, const LintResult &Linted, bool InFull,
                  const Console &Out) {
  constexpr size_t MostRemarks = 10;
  size_t Shown = InFull || Linted.Remarks.size() <= MostRemarks + 1
                     ? Linted.Remarks.size()
                     : MostRemarks;
  for (const std::string &Remark : ArrayRef(Linted.Remarks).take_front(Shown))
    Out.remark(Remark);
  if (size_t Rest = Linted.Remarks.size() - Shown)
    Out.remark("and " + Twine(Rest) + " more such limits; --stats lists all");

  std::vector<Omission> Omissions = Planned.Omissions;
  append_range(Omissions, Linted.Omissions);
  removeForeignSwitches(Omissions, Planned.Units);
  // One unit may show what another's filter hides.
  std::set<std::tuple<StringRef, StringRef, unsigned>> Reported;
  for (const Diagnostic &Each : Linted.Diagnostics)
    Reported.emplace(Each.DiagnosticName, Each.Message.FilePath,
                     Each.Message.FileOffset);
  std::erase_if(Omissions, [&](const Omission &Each) {
    return Each.Why == Omission::Reason::HeaderFilter &&
           Reported.contains({Each.Cause, Each.Path, Each.Offset});
  });
  for (const std::string &Line :
       describeOmissions(std::move(Omissions), InFull))
    Out.remark(Line);

  for (const Unit &Each : Planned.Units)
    if (!Each.GuessedMacros.empty()) {
      Out.remark("linted with " + join(Each.GuessedMacros, " ") +
                 ", as no flags were given and MPI calls depend on it; to "
                 "choose the macros, put flags after --");
      return;
    }
}

std::string summarize(const Plan &Planned, const LintResult &Linted,
                      OldFindings Old, size_t FindingsFixed) {
  size_t Findings =
      count_if(Linted.Diagnostics, std::mem_fn(&Diagnostic::isFinding));
  std::vector<std::string> Parts = {
      formatv("{0} in {1} ({2} with MPI calls)", countOf(Findings, "finding"),
              countOf(Linted.UnitsAnalysed, "file"), Linted.UnitsWithMpi)};
  if (FindingsFixed)
    Parts.push_back(formatv("{0} fixed", FindingsFixed));
  if (Linted.SuppressedByNolint)
    Parts.push_back(
        formatv("{0} suppressed by NOLINT", Linted.SuppressedByNolint));
  if (Old.InBaseline)
    Parts.push_back(formatv("{0} in the baseline", Old.InBaseline));
  if (Old.AtRevision)
    Parts.push_back(formatv("{0} already at the revision", Old.AtRevision));
  if (size_t Errors = Linted.Diagnostics.size() - Findings)
    Parts.push_back(countOf(Errors, "error"));
  if (!Planned.SkippedFiles.empty())
    Parts.push_back(describeSkipped(Planned));
  return join(Parts, "; ");
}

void printStatistics(const LintResult &Linted, size_t Parses, Seconds Elapsed,
                     raw_ostream &Out) {
  for (const auto &[Counter, Count] : Linted.Stats)
    Out << formatv("{0,10} {1}\n", Count, Counter);
  Out << formatv("{0,10} files from the cache\n", Linted.UnitsFromCache);
  Out << formatv("{0,10} parses\n", Parses);
  auto PrintTime = [&](Seconds Time, StringRef What) {
    Out << formatv("{0,8:f3} s {1}\n", Time.count(), What);
  };
  PrintTime(Linted.Parsing, "parsing");
  PrintTime(Linted.Lowering, "lowering");
  PrintTime(Linted.Checking, "checking");
  PrintTime(Elapsed, "elapsed");
}

} // namespace mpitidy::tool
