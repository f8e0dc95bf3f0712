#include "tool/options/CommandLine.h"

#include "tool/BuildConfig.h"
#include "tool/support/Console.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

#include <algorithm>

using namespace llvm;

namespace mpitidy::tool {

static constexpr StringLiteral Overview =
    R"(finds and repairs wrong MPI calls, without running the program

  mpi-tidy -p build              every file in build/compile_commands.json
  mpi-tidy --fix src             the files in a folder, with repairs
  mpi-tidy main.c -- -DUSE_MPI   one file, with its compiler flags

Exit status: 0 clean, 1 findings remain, 2 something could not be analysed.
)";

/// The shared LLVM library brings thousands of options, `--stats` among them.
static void removeLlvmOptions() {
  SmallPtrSet<cl::Option *, 8> Foreign;
  for (auto [Name, Option] : cl::getRegisteredOptions())
    if (Name != "help" && Name != "h" && Name != "version")
      Foreign.insert(Option);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();
}

template <typename T> static std::optional<T> ifGiven(const cl::opt<T> &Opt) {
  return Opt.getNumOccurrences() ? std::optional<T>(Opt.getValue())
                                 : std::nullopt;
}

static std::optional<Shard> parseShard(StringRef Text) {
  auto [Number, Count] = Text.split('/');
  Shard Part;
  if (!to_integer(Number, Part.Number, 10) ||
      !to_integer(Count, Part.Count, 10) || Part.Number < 1 ||
      Part.Number > Part.Count)
    return std::nullopt;
  return Part;
}

/// Says why the options contradict each other, or returns an empty string.
static StringRef contradictionIn(const CommandLine &Args) {
  const bool Lists = Args.Inspect.DumpIr || !Args.Inspect.Traced.empty();
  if (Args.Lsp && !Args.Paths.empty())
    return "--lsp checks the files that the editor opens; name none";
  if (Args.Lsp &&
      (Args.Fix || Args.Diff || !Args.ExportFixes.empty() ||
       !Args.OutputFile.empty() || Args.Format != OutputFormat::Text ||
       Args.Baseline || Args.WriteBaseline || Args.Since ||
       Args.Part.Count > 1 || Args.Inspect || Args.Explain || Args.ListChecks))
    return "--lsp gives all its findings and fixes to the editor; leave out "
           "the options that fix, print, write or leave out findings";
  if (Args.WriteBaseline && (Args.Baseline || Args.Since || Args.Fix ||
                             Args.Diff || Lists || Args.Part.Count > 1))
    return "--write-baseline records all the findings; leave out --baseline, "
           "--since, --shard, --fix, --diff, --dump-ir and --trace";
  if ((Args.Diff || Lists) && Args.Format != OutputFormat::Text &&
      Args.OutputFile.empty())
    return "--diff, --dump-ir and --trace need standard output; name a file "
           "for --output-format with -o";
  if (Args.Inspect.DumpIr && !Args.Inspect.Traced.empty())
    return "--dump-ir makes no run for --trace to print; give one of them";
  if (Args.Diff && Lists)
    return "--diff needs standard output for its patch; leave out --dump-ir "
           "and --trace";
  return "";
}

static std::nullopt_t reject(const Twine &Why) {
  Console(/*Quiet=*/false).error(Why);
  return std::nullopt;
}

std::optional<CommandLine> parseCommandLine(int Argc, const char *const *Argv) {
  removeLlvmOptions();
  using Text = cl::opt<std::string>;
  using Texts = cl::list<std::string>;
  using Switch = cl::opt<bool>;
  using cl::desc, cl::value_desc;

  static Texts Paths(cl::Positional,
                     desc("[files or folders] [-- compiler flags]"));
  static Text Database("p", value_desc("path"),
                       desc("compile_commands.json, or its folder"));
  static Texts ExtraArgs("extra-arg", value_desc("flag"),
                         desc("Add a compiler flag after the others"));
  static Texts ExtraArgsBefore("extra-arg-before", value_desc("flag"),
                               desc("Add a compiler flag before the others"));
  static Text Python("python", value_desc("program"), cl::init("python3"),
                     desc("The interpreter that parses Python files"));
  static Texts Checks("checks", value_desc("globs"),
                      desc("Turn checks on, or off with a leading '-'"));
  static Text ConfigFile("config-file", value_desc("file"),
                         desc("Read this in place of .clang-tidy"));
  static Text HeaderFilter("header-filter", value_desc("regex"),
                           desc("Report only in the headers that match"));
  static Texts Excluded("exclude", value_desc("glob"),
                        desc("Report nothing in these files or folders"));
  static Text ProcessCounts("np", value_desc("n,..."),
                            desc("The process counts that the program runs "
                                 "with"));
  static Switch ListChecks("list-checks", desc("List the enabled checks"));
  static Text Explain("explain", value_desc("check"),
                      desc("Print a check's page of the manual"));
  static Switch Lsp("lsp", desc("Be a language server for an editor"));
  static Switch Fix("fix", desc("Apply the repairs"));
  static Switch FixNotes("fix-notes",
                         desc("--fix, and a repair that one note suggests"));
  static Switch FixErrors("fix-errors",
                          desc("--fix, even in files that do not compile"));
  static Switch Diff("diff", desc("Print the repairs as a patch; change "
                                  "nothing"));
  static Text ExportFixes("export-fixes", value_desc("file"),
                          desc("Write YAML for clang-apply-replacements"));
  static cl::opt<OutputFormat> Format(
      "output-format", desc("How to write the findings"),
      cl::init(OutputFormat::Text),
      cl::values(
          clEnumValN(OutputFormat::Text, "text", "As a compiler (default)"),
          clEnumValN(OutputFormat::Sarif, "sarif", "SARIF 2.1.0"),
          clEnumValN(OutputFormat::GitLab, "gitlab", "GitLab Code Quality"),
          clEnumValN(OutputFormat::GitHub, "github", "Workflow annotations"),
          clEnumValN(OutputFormat::Json, "json", "For scripts"),
          clEnumValN(OutputFormat::Html, "html", "One page for a browser")));
  static Text OutputFile("o", value_desc("file"),
                         desc("Write the findings to this file"));
  static Text Baseline("baseline", value_desc("file"),
                       desc("Leave out the findings that this file records"));
  static Text WriteBaseline("write-baseline", value_desc("file"),
                            desc("Record the findings for --baseline"));
  static Text Since("since", value_desc("rev"),
                    desc("Report only what is new since a Git revision"));
  static Text CacheFolder("cache-dir", value_desc("folder"),
                          desc("Keep results here (default: "
                               "~/.cache/mpi-tidy)"));
  static Switch NoCache("no-cache", desc("Neither reuse nor keep results"));
  static Text ShardText("shard", value_desc("i/n"), cl::init("1/1"),
                        desc("Lint part i of n, counting from 1"));
  static cl::opt<unsigned> Jobs("j", cl::Prefix, value_desc("n"),
                                desc("Files at a time (default: all cores)"));
  static cl::opt<unsigned> Timeout(
      "timeout", value_desc("seconds"), cl::init(120),
      desc("Give up on a file after this long (default: 120)"));
  static Switch UseColor("use-color",
                         desc("Colour the findings (default: on a terminal)"));
  static Switch Quiet("quiet", desc("Print no progress and no summary"));
  static Switch ExitZero("exit-zero", desc("Exit 0 even if findings remain"));
  static Switch Stats("stats", desc("Print counters and timings"));
  static Switch DumpIr("dump-ir", desc("Print the IR in place of findings"));
  static Text Trace("trace", value_desc("function"),
                    desc("Print what each run of this function knew, and why a "
                         "fault was not reported"));
  static Switch VerifyIr(
      "verify-ir", desc("Fail unless the IR is well formed and can be stored"));
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "mpi-tidy " << Version << " (LLVM " LLVM_VERSION_STRING ")\n";
  });

  const char *const *End = Argv + Argc;
  const char *const *Dashes = std::find(Argv, End, StringRef("--"));
  if (!cl::ParseCommandLineOptions(static_cast<int>(Dashes - Argv), Argv,
                                   Overview, &errs()))
    return std::nullopt;

  std::optional<Shard> Part = parseShard(ShardText);
  if (!Part)
    return reject("'" + ShardText +
                  "' is not a shard; give --shard=I/N with I from 1 to N");

  if (Trace.getNumOccurrences() > (Trace.empty() ? 0 : 1))
    return reject("give --trace once, with the name of one function");

  CommandLine Args{
      .Paths = Paths,
      .Database = Database,
      .ExtraArgs = ExtraArgs,
      .ExtraArgsBefore = ExtraArgsBefore,
      .Python = Python,
      .Checks = join(Checks, ","),
      .ConfigFile = ConfigFile,
      .HeaderFilter = ifGiven(HeaderFilter),
      .Excluded = Excluded,
      .ProcessCounts = ifGiven(ProcessCounts),
      .ListChecks = ListChecks,
      .Explain = ifGiven(Explain),
      .Lsp = Lsp,
      .Fix = Fix || FixNotes || FixErrors,
      .FixNotes = FixNotes,
      .FixErrors = FixErrors,
      .Diff = Diff,
      .ExportFixes = ExportFixes,
      .Format = Format,
      .OutputFile = OutputFile == "-" ? "" : OutputFile.getValue(),
      .Baseline = ifGiven(Baseline),
      .WriteBaseline = ifGiven(WriteBaseline),
      .Since = ifGiven(Since),
      .CacheFolder = CacheFolder,
      .NoCache = NoCache,
      .Part = *Part,
      .Jobs = Jobs,
      .Timeout = Timeout,
      .UseColor = ifGiven(UseColor),
      .Quiet = Quiet,
      .ExitZero = ExitZero,
      .Stats = Stats,
      .Inspect = {DumpIr, Trace, VerifyIr},
  };
  for (StringRef Word : ArrayRef(Argv, End))
    if (Word.consume_front("@"))
      Args.ResponseFiles.push_back(Word.str());
  if (Dashes != End)
    Args.CompilerFlags.emplace(Dashes + 1, End);
  if (StringRef Why = contradictionIn(Args); !Why.empty())
    return reject(Why);
  return Args;
}

} // namespace mpitidy::tool
