// Decides what to parse, with which flags and which checks.

#ifndef MPITIDY_TOOL_PROJECT_PLAN_H
#define MPITIDY_TOOL_PROJECT_PLAN_H

#include "lib/link/project/Project.h"
#include "tool/commands/Unit.h"
#include "tool/project/Project.h"
#include "tool/support/Console.h"

#include <map>

namespace mpitidy::tool {

struct Plan {
  /// The units are ordered by file, with no duplicates.
  std::vector<Unit> Units;
  /// The rest of the project, which is in view but not reported on: the units
  /// that other shards lint, and those that no run was asked to.
  std::vector<Unit> OtherShards;
  std::vector<Unit> Context;
  /// Units that are in view only if they compile, as the build may lack them.
  std::vector<Unit> Guessed;
  /// How much of the program all those are.
  link::Extent Extent = link::Extent::Named;
  /// The real paths of the databases that list them, if those list all.
  std::vector<std::string> Databases;
  /// The real paths of the project's files that cannot be made units.
  std::vector<std::string> Unknown;
  /// How many files were skipped, by the label that the summary gives them,
  /// such as "CUDA".
  std::map<std::string, size_t> SkippedFiles;
  std::vector<Omission> Omissions;
  std::vector<std::unique_ptr<frontend::Frontend>> Frontends;
};

/// A file that cannot be prepared is reported to `Out` and left out.
llvm::Expected<Plan> makePlan(const Project &Sources, Configuration &Config,
                              const CommandLine &Args, Console &Out);

} // namespace mpitidy::tool

#endif
