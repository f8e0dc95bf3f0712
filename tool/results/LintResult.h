// What linting found, in a form that outlives the parse.

#ifndef MPITIDY_TOOL_RESULTS_LINTRESULT_H
#define MPITIDY_TOOL_RESULTS_LINTRESULT_H

#include "lib/engine/events/Statistics.h"
#include "tool/bridge/fixes/Trial.h"
#include "tool/results/Omissions.h"

#include "clang-tidy/ClangTidyDiagnosticConsumer.h"

#include <chrono>
#include <map>

namespace mpitidy::tool {

/// A finding or a compile error. Its paths are real paths.
struct Diagnostic : clang::tidy::ClangTidyError {
  explicit Diagnostic(ClangTidyError Error)
      : ClangTidyError(std::move(Error)) {}

  bool isFinding() const { return DiagLevel != Error; }
  /// "warning" or "error".
  llvm::StringRef level() const {
    return isFinding() && !IsWarningAsError ? "warning" : "error";
  }

  /// The notes at the calls that supply the fault.
  std::vector<const clang::tooling::DiagnosticMessage *> callers() const;

  /// Its fix, or else that of the one note that has any.
  EditSet onlyRepair() const;
  /// Whether `--fix` applies that repair, with or without `--fix-notes`.
  bool isFixable(bool WithNotes) const;
  /// Moves that repair to a note that says what to check, or drops it.
  void withhold(const checks::Objection &Against);

  /// The places of those among the notes.
  std::vector<unsigned> CallerNotes;
  std::vector<std::string> Picture;
  /// It was found in a unit that has compile errors.
  bool InBrokenUnit = false;
  /// As in `checks::Finding`.
  std::string Advice;
  checks::Applicability Trust = checks::Applicability::Safe;
  checks::FixPremises Premises;
};

using Seconds = std::chrono::duration<double>;

/// Of one unit, or of all together.
struct LintResult {
  std::vector<Diagnostic> Diagnostics;
  /// Why something could not be analysed, a line each.
  std::vector<std::string> Failures;
  /// What limited the analysis, a line each.
  std::vector<std::string> Remarks;
  std::vector<Omission> LeftOut;
  /// A hash of each file that a fix would edit, as it was parsed.
  std::map<std::string, std::uint64_t> FileHashes;
  /// The sorted real paths of the files that a unit read, but for system
  /// headers. `combine` leaves them out.
  std::vector<std::string> Read;
  /// The IR or the trace that an `Inspection` asks for.
  std::string Listing;
  /// The unit is a preprocessed source, so its findings have no fixes.
  bool IsOfCopy = false;

  size_t UnitsAnalysed = 0;
  size_t UnitsWithMpi = 0;
  size_t UnitsFromCache = 0;
  size_t SuppressedByNolint = 0;
  engine::Statistics Stats;
  Seconds Parsing{};
  Seconds Lowering{};
  Seconds Checking{};
};

/// Orders the diagnostics by place, and keeps one where several units report
/// the same check at the same place through the same callers.
LintResult combine(std::vector<LintResult> Units);

} // namespace mpitidy::tool

#endif
