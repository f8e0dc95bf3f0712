#include "tool/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

std::string describeSkipped(const Plan &Planned) {
  size_t Total = 0;
  std::vector<std::string> Kinds;
  for (const auto &[Kind, Count] : Planned.Skipped) {
    Total += Count;
    Kinds.push_back(formatv("{0} {1}", Count, Kind));
  }
  if (!Total)
    return "";
  return formatv("skipped {0} ({1})", countOf(Total, "file"),
                 join(Kinds, ", "));
}

std::string summarize(const Plan &Planned, const Outcome &Linted,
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
  if (Old.OnUnchangedLines)
    Parts.push_back(formatv("{0} on unchanged lines", Old.OnUnchangedLines));
  if (size_t Errors = Linted.Diagnostics.size() - Findings)
    Parts.push_back(countOf(Errors, "error"));
  if (!Planned.Skipped.empty())
    Parts.push_back(describeSkipped(Planned));
  return join(Parts, "; ");
}

void printStatistics(const Outcome &Linted, Seconds Elapsed, raw_ostream &Out) {
  for (const auto &[Counter, Count] : Linted.Stats)
    Out << formatv("{0,10} {1}\n", Count, Counter);
  Out << formatv("{0,10} files from the cache\n", Linted.UnitsFromCache);
  auto PrintTime = [&](Seconds Time, StringRef What) {
    Out << formatv("{0,8:f3} s {1}\n", Time.count(), What);
  };
  PrintTime(Linted.Parsing, "parsing");
  PrintTime(Linted.Lowering, "lowering");
  PrintTime(Linted.Checking, "checking");
  PrintTime(Elapsed, "elapsed");
}

} // namespace mpitidy::tool
