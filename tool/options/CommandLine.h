// The program's options.

#ifndef MPITIDY_TOOL_OPTIONS_COMMANDLINE_H
#define MPITIDY_TOOL_OPTIONS_COMMANDLINE_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mpitidy::tool {

enum class OutputFormat : std::uint8_t { Text, Sarif, GitLab, GitHub, Json };

/// One of `Count` parts of a project, numbered from 1.
struct Shard {
  unsigned Number = 1;
  unsigned Count = 1;
};

/// What to show of the analysis itself.
struct Inspection {
  /// The IR, in place of findings.
  bool DumpIr = false;
  /// The runs of this function, before the findings.
  std::string Traced;
  /// Whether the IR is well formed and survives storage.
  bool VerifyIr = false;

  explicit operator bool() const {
    return DumpIr || !Traced.empty() || VerifyIr;
  }
};

struct CommandLine {
  std::vector<std::string> Paths;
  /// Those that arguments with `@` name.
  std::vector<std::string> ResponseFiles;
  std::string Database;
  /// What follows `--`, if that was given.
  std::optional<std::vector<std::string>> CompilerFlags;
  std::vector<std::string> ExtraArgs;
  std::vector<std::string> ExtraArgsBefore;
  /// The interpreter that parses Python files.
  std::string Python;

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

  OutputFormat Format = OutputFormat::Text;
  /// Empty for standard output.
  std::string OutputFile;

  std::optional<std::string> Baseline;
  std::optional<std::string> WriteBaseline;
  std::optional<std::string> Since;

  /// Empty for the user's own cache folder.
  std::string CacheFolder;
  bool NoCache = false;
  Shard Part;

  /// 0 is one for each core.
  unsigned Jobs = 0;
  /// Seconds for one file; 0 is no limit.
  unsigned Timeout = 0;
  std::optional<bool> UseColor;
  bool Quiet = false;
  bool ExitZero = false;
  bool Stats = false;
  Inspection Inspect;
};

/// Says on standard error what is wrong with a call that it rejects. Exits
/// after `--help` and `--version`.
std::optional<CommandLine> parseCommandLine(int Argc, const char *const *Argv);

} // namespace mpitidy::tool

#endif
