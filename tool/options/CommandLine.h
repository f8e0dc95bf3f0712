// The program's options.

#ifndef MPITIDY_TOOL_OPTIONS_COMMANDLINE_H
#define MPITIDY_TOOL_OPTIONS_COMMANDLINE_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mpitidy::tool {

enum class OutputFormat : std::uint8_t {
  Text,
  Sarif,
  GitLab,
  GitHub,
  Json,
  Html
};

/// One of `Count` parts of a project, numbered from 1.
struct Shard {
  unsigned Number = 1;
  unsigned Count = 1;
};

/// What to show of the analysis itself.
struct Inspection {
  /// Prints the IR in place of findings.
  bool DumpIr = false;
  /// The name of the function whose runs are printed before the findings.
  std::string Traced;
  /// Tests that the IR is well formed and survives storage.
  bool VerifyIr = false;

  explicit operator bool() const {
    return DumpIr || !Traced.empty() || VerifyIr;
  }
};

struct CommandLine {
  std::vector<std::string> Paths;
  /// The files named by `@file` arguments.
  std::vector<std::string> ResponseFiles;
  std::string Database;
  /// The flags after `--`. This is unset if there is no `--`.
  std::optional<std::vector<std::string>> CompilerFlags;
  std::vector<std::string> ExtraArgs;
  std::vector<std::string> ExtraArgsBefore;
  /// The interpreter that parses Python files.
  std::string Python;

  std::string Checks;
  std::string ConfigFile;
  std::optional<std::string> HeaderFilter;
  /// The globs of `--exclude`.
  std::vector<std::string> Excluded;
  std::optional<std::string> ProcessCounts;
  bool ListChecks = false;
  std::optional<std::string> Explain;
  /// Whether to serve an editor, which names the files.
  bool Lsp = false;

  bool Fix = false;
  bool FixNotes = false;
  bool FixErrors = false;
  bool Diff = false;
  std::string ExportFixes;

  OutputFormat Format = OutputFormat::Text;
  /// The file of `-o`, or empty for standard output.
  std::string OutputFile;

  std::optional<std::string> Baseline;
  std::optional<std::string> WriteBaseline;
  std::optional<std::string> Since;

  /// The folder of `--cache-dir`, or empty for the default.
  std::string CacheFolder;
  bool NoCache = false;
  Shard Part;

  /// The number of files linted at a time, or 0 for one on each core.
  unsigned Jobs = 0;
  /// The time limit for one file in seconds, or 0 for none.
  unsigned Timeout = 0;
  std::optional<bool> UseColor;
  bool Quiet = false;
  bool ExitZero = false;
  bool Stats = false;
  Inspection Inspect;
};

/// Returns nothing if the arguments are invalid, and says why on standard
/// error. Exits after `--help` and `--version`.
std::optional<CommandLine> parseCommandLine(int Argc, const char *const *Argv);

} // namespace mpitidy::tool

#endif
