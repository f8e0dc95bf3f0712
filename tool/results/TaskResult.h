// What a worker process, or the cache, gives back for one unit.

#ifndef MPITIDY_TOOL_RESULTS_TASKRESULT_H
#define MPITIDY_TOOL_RESULTS_TASKRESULT_H

#include "lib/link/project/ProjectView.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

struct TaskResult {
  LintResult Linted;
  /// How many units the task has parsed.
  size_t Parses = 0;
  /// The key under which the cache would keep it, or empty.
  std::string Key;

  /// For an index: the unit's encoded summary and IR, or empty if it has none.
  std::string Summary;
  std::string Module;
  /// Whether the unit has compile errors, shown or not.
  bool IsBroken = false;
  /// See `Unit::IsScreened`.
  bool WasScreened = false;
  /// For a scan: the unit's encoded inclusions.
  std::string Inclusions;

  /// For a check: what it has asked of the project.
  std::vector<link::Dependency> Asked;
  /// The project that answered, which need not be asked again.
  std::uint64_t Answerer = 0;
  /// The functions that have or lead to its findings.
  std::vector<ir::SymbolId> Implicated;
};

} // namespace mpitidy::tool

#endif
