// The program's options.

#ifndef MPITIDY_TOOL_COMMANDLINE_H
#define MPITIDY_TOOL_COMMANDLINE_H

#include <optional>
#include <string>
#include <vector>

namespace mpitidy::tool {

struct CommandLine {
  std::vector<std::string> Paths;
  std::string Database;
  /// What follows `--`, if that was given.
  std::optional<std::vector<std::string>> CompilerFlags;
  std::vector<std::string> ExtraArgs;
  std::vector<std::string> ExtraArgsBefore;

  std::string Checks;
  std::string ConfigFile;
  std::optional<std::string> HeaderFilter;
  std::optional<std::string> ProcessCounts;
  bool ListChecks = false;
  std::optional<std::string> Explain;

  bool Fix = false;
  bool FixNotes = false;
  bool FixErrors = false;
  bool Diff = false;
  std::string ExportFixes;

  /// 0 is one for each core.
  unsigned Jobs = 0;
  std::optional<bool> UseColor;
  bool Quiet = false;
  bool ExitZero = false;
  bool Stats = false;
  bool DumpIr = false;
};

/// Says on standard error what is wrong with a call that it rejects. Exits
/// after `--help` and `--version`.
std::optional<CommandLine> parseCommandLine(int Argc, const char *const *Argv);

} // namespace mpitidy::tool

#endif
