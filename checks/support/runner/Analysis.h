// Runs the checks on one translation unit.

#ifndef MPITIDY_CHECKS_SUPPORT_RUNNER_ANALYSIS_H
#define MPITIDY_CHECKS_SUPPORT_RUNNER_ANALYSIS_H

#include "checks/support/api/CallSite.h"
#include "checks/support/api/Finding.h"
#include "lib/engine/events/Cutoff.h"
#include "lib/engine/events/Statistics.h"
#include "lib/ir/Module.h"

#include "llvm/ADT/StringRef.h"

#include <map>
#include <vector>

namespace mpitidy::link {
class Linker;
} // namespace mpitidy::link

namespace mpitidy::checks {

/// The name of every check. Those that begin with `mpi-` are on by default.
std::vector<llvm::StringRef> checkNames();

/// Whether all the findings of the check are advice, and not faults.
bool onlyAdvises(llvm::StringRef Check);

struct AnalysisOptions {
  /// The checks whose findings are wanted.
  std::vector<llvm::StringRef> Enabled;
  /// The process counts that the program is run with; guessed if empty.
  std::vector<int> ProcessCounts;
  /// The function whose runs `AnalysisResult::Trace` describes, if any.
  std::string Traced;
};

struct AnalysisResult {
  /// In source order, each fault once.
  std::vector<Finding> Findings;
  /// The functions that have the findings, or lead to them.
  std::vector<ir::SymbolId> Implicated;
  std::vector<engine::Cutoff> Cutoffs;
  /// The unit's MPI calls and those that it has loaded from other units, by
  /// position and procedure.
  std::map<std::pair<ir::Position, std::string>, CallSite> Calls;
  engine::Statistics Stats;
  /// Empty if the unit has no function of the name asked for.
  std::string Trace;
};

/// Runs the functions of the linker's home unit. A finding may lie in any unit
/// that they reach. Shares no state between calls, so units may be analysed in
/// parallel.
AnalysisResult analyze(link::Linker &Link, const AnalysisOptions &Options);

} // namespace mpitidy::checks

#endif
