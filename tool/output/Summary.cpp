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

std::vector<std::string> shorten(std::vector<std::string> Lines,
                                 StringRef Things, bool InFull) {
  constexpr size_t MostLines = 10;
  if (InFull || Lines.size() <= MostLines + 1)
    return Lines;
  const size_t Rest = Lines.size() - MostLines;
  Lines.resize(MostLines);
  Lines.push_back(
      formatv("and {0} more such {1}; --stats lists all", Rest, Things));
  return Lines;
}

std::vector<std::string> describeLimits(const Plan &Planned,
                                        const LintResult &Linted, bool InFull) {
  std::vector<std::string> Lines = shorten(Linted.Remarks, "limits", InFull);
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
  append_range(Lines, describeOmissions(std::move(Omissions), InFull));

  for (const Unit &Each : Planned.Units)
    if (!Each.GuessedMacros.empty()) {
      Lines.push_back("linted with " + join(Each.GuessedMacros, " ") +
                      ", as no flags were given and MPI calls depend on it; to "
                      "choose the macros, put flags after --");
      break;
    }
  return Lines;
}

std::vector<std::string> describeTotals(const LintResult &Linted) {
  using enum checks::CallSite::Checked;
  std::vector<std::string> Lines;
  std::map<checks::CallSite::Checked, size_t> Calls;
  for (const checks::CallSite &Each : make_second_range(Linted.Calls))
    ++Calls[Each.checked()];
  if (!Calls.empty())
    Lines.push_back(
        formatv("{0}: {1} checked in full, {2} in part, {3} not at all",
                countOf(Linted.Calls.size(), "MPI call"), Calls[InFull],
                Calls[InPart], Calls[NotAtAll]));

  size_t Faults = 0;
  size_t Advice = 0;
  std::map<StringRef, size_t> AdviceByCheck;
  for (const Diagnostic &Each : Linted.Diagnostics) {
    (Each.IsAdvice ? Advice : Faults) += Each.isFinding();
    if (Each.IsAdvice)
      ++AdviceByCheck[Each.DiagnosticName];
  }
  std::vector<std::string> Parts;
  Parts.reserve(AdviceByCheck.size());
  for (const auto &[Check, Count] : AdviceByCheck)
    Parts.push_back(formatv("{0} from {1}", Count, Check));
  if (Advice)
    Lines.push_back(formatv("{0} and {1} of advice ({2})",
                            countOf(Faults, "fault"), countOf(Advice, "piece"),
                            join(Parts, ", ")));
  return Lines;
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
