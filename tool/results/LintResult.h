// What linting found, in a form that outlives the parse.

#ifndef MPITIDY_TOOL_RESULTS_LINTRESULT_H
#define MPITIDY_TOOL_RESULTS_LINTRESULT_H

#include "checks/support/api/CallSite.h"
#include "checks/support/api/Drawing.h"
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
  /// Returns "warning" or "error".
  llvm::StringRef level() const {
    return isFinding() && !IsWarningAsError ? "warning" : "error";
  }

  /// Returns "fault" or "advice".
  llvm::StringRef severity() const { return IsAdvice ? "advice" : "fault"; }
  /// Whether it is advice that the configuration does not make an error.
  bool isMinor() const { return IsAdvice && !IsWarningAsError; }

  /// The notes that point at the callers whose arguments cause the fault.
  std::vector<const clang::tooling::DiagnosticMessage *> callers() const;

  /// The edits of the diagnostic's own fix, or else those of the only note that
  /// has a fix.
  EditSet onlyRepair() const;
  /// Whether `--fix` applies `onlyRepair()`. `WithNotes` stands for
  /// `--fix-notes`.
  bool isFixable(bool WithNotes) const;
  /// Moves `onlyRepair()` to a note that says what to check, or drops it if the
  /// objection rules it out.
  void withhold(const checks::Objection &Against);

  /// The indices in `Notes` of the notes that `callers()` returns.
  std::vector<unsigned> CallerNotes;
  checks::Drawing Picture;
  /// See `checks::Finding`.
  bool IsAdvice = false;
  /// Whether the unit that reported this has compile errors.
  bool InBrokenUnit = false;
  /// The real paths of the other sources in which the check and the review of
  /// its fix have seen all that the premises name.
  std::vector<std::string> SourcesInView;
  /// These three members are copied from the `checks::Finding`.
  std::string Advice;
  checks::Applicability Trust = checks::Applicability::Safe;
  checks::FixPremises Premises;
};

/// Tells an MPI call from all others in a project.
struct CallPlace {
  std::string File;
  unsigned Offset = 0;
  std::string Procedure;
  /// Tells apart the calls of that procedure in one use of a macro.
  unsigned Repeat = 0;

  auto operator<=>(const CallPlace &) const = default;
};

/// A place in the code of a finding that a `NOLINT` has silenced.
struct Silence {
  std::string Check;
  std::string File;
  unsigned Offset = 0;
};

using Seconds = std::chrono::duration<double>;

/// The result of linting one unit, or the combined results of all units.
struct LintResult {
  std::vector<Diagnostic> Diagnostics;
  /// Why something could not be analysed, a line each.
  std::vector<std::string> Failures;
  /// What limited the analysis, a line each.
  std::vector<std::string> Remarks;
  std::vector<Omission> Omissions;
  std::map<CallPlace, checks::CallSite> Calls;
  std::vector<Silence> Silenced;
  /// A hash of each file that a fix would edit, as it was parsed.
  std::map<std::string, std::uint64_t> FileHashes;
  /// The sorted real paths of the files that a unit read, except system
  /// headers. `combine` leaves this empty.
  std::vector<std::string> Read;
  /// The real paths of the other units whose code its check looked into.
  /// `combine` leaves this empty too.
  std::vector<std::string> LinkedWith;
  /// The IR or the trace that an `Inspection` asks for.
  std::string Listing;
  /// The unit is a preprocessed source, so its findings have no fixes.
  bool IsPreprocessed = false;
  /// Some other file of the project could not be fully analysed.
  bool LacksFiles = false;

  size_t UnitsAnalysed = 0;
  size_t UnitsWithMpi = 0;
  size_t UnitsFromCache = 0;
  size_t SuppressedByNolint = 0;
  engine::Statistics Stats;
  Seconds Parsing{};
  Seconds Lowering{};
  Seconds Checking{};

  /// Whether there are compile errors, or something could not be analysed.
  bool isBroken() const;
  /// Adds what a later stage has found of the same unit.
  void add(LintResult More);
};

/// Orders the diagnostics by place, and keeps one where several units report
/// the same check at the same place through the same callers. Keeps the calls
/// in the user's files that some unit has as its own.
LintResult combine(std::vector<LintResult> Units);

} // namespace mpitidy::tool

#endif
