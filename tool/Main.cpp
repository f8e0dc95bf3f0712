// The mpi-tidy program.

#include "tool/fixes/FixVerifier.h"
#include "tool/fixes/Patch.h"
#include "tool/lint/Excluded.h"
#include "tool/lint/IncludedSources.h"
#include "tool/lint/Linter.h"
#include "tool/lint/Unread.h"
#include "tool/lint/Unrelated.h"
#include "tool/lsp/Server.h"
#include "tool/options/CheckCatalog.h"
#include "tool/output/OutputGuard.h"
#include "tool/output/Report.h"
#include "tool/output/Summary.h"
#include "tool/project/Sharding.h"
#include "tool/since/NewFindings.h"
#include "tool/since/Suppressions.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"
#include "tool/support/Writing.h"

#include "clang-tidy/ClangTidy.h"
#include "llvm/ADT/SetVector.h"

#include <csignal>

using namespace llvm;
using namespace mpitidy::tool;

namespace {
enum ExitCode : std::uint8_t { Clean = 0, FindingsRemain = 1, Failed = 2 };
} // namespace

static Expected<ExitCode> explain(StringRef Check) {
  Expected<StringRef> Page = checkPage(Check);
  if (!Page)
    return Page.takeError();
  outs() << *Page;
  return Clean;
}

static Expected<ExitCode> listChecks(const CommandLine &Args,
                                     Configuration &Config) {
  std::string Path = realPath(Args.Paths.empty() ? "." : Args.Paths.front());
  Expected<const FileOptions &> Options =
      Config.optionsFor(sys::fs::is_directory(Path) ? Path + "/any.c" : Path);
  if (!Options)
    return Options.takeError();
  std::vector<StringRef> Names = Options->Analysis.Enabled;
  llvm::sort(Names);
  outs() << "Enabled checks:\n";
  for (StringRef Name : Names)
    outs().indent(4) << Name << '\n';
  return Clean;
}

static Error exportFixes(const LintResult &Linted, const Plan &Planned,
                         const CommandLine &Args) {
  // clang-apply-replacements would take the first fix that any note has.
  std::vector<clang::tidy::ClangTidyError> Exported;
  for (const Diagnostic &Found : Linted.Diagnostics) {
    Exported.push_back(Found);
    if (!Found.isFixable(Args.FixNotes))
      for (clang::tooling::DiagnosticMessage &Note : Exported.back().Notes)
        Note.Fix.clear();
  }
  std::string MainFile =
      Planned.Units.empty() ? "" : realPath(Planned.Units.front().File);
  return writeNamedFile(Args.ExportFixes, [&](raw_ostream &Yaml) {
    clang::tidy::exportReplacements(MainFile, Exported, Yaml);
  });
}

/// Applies the fixes, or prints them as a patch. Returns the number of findings
/// that were fixed on disk.
static size_t fixOrDiff(const LintResult &Linted, const CommandLine &Args,
                        Console &Out) {
  Fixes Chosen = chooseFixes(Linted, Args, Out);
  if (Args.Diff) {
    printPatch(Chosen, outs());
    if (StringRef Folder = patchFolder(Chosen); Folder != workingFolder())
      Out.remark("apply the patch in '" + Folder + "'");
    return 0;
  }
  if (Error Failure = applyFixes(Chosen)) {
    Out.error(std::move(Failure));
    return 0;
  }
  return Chosen.FindingsFixed;
}

static void remarkAll(ArrayRef<std::string> Lines, const Console &Out) {
  for (const std::string &Line : Lines)
    Out.remark(Line);
}

/// Reports the new findings, applies their fixes if asked, and prints the
/// summary.
static ExitCode reportAndFix(const Plan &Planned, LintResult &Linted,
                             NewFindings &Filter, FixVerifier &Verifier,
                             const Suppressions &Silencers,
                             const CommandLine &Args, Console &Out) {
  SourceFiles Sources;
  const auto IsStale = Silencers.staleTest(Linted, Sources);
  OldFindings Old = Filter.removeOld(Linted, Sources, IsStale, Out);
  Verifier.verify(Linted);
  for (StringRef Rest = Linted.Listing; !Rest.empty();) {
    auto [Line, After] = Rest.split('\n');
    outs() << printable(Line) << '\n';
    Rest = After;
  }
  if (!Args.Inspect.Traced.empty() && Linted.Listing.empty())
    Out.error("nothing to trace: no function named '" + Args.Inspect.Traced +
              "' compiles and reaches MPI in these files; --dump-ir lists "
              "those that do");
  SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Failures(from_range, Out.errors());
  for (const std::string &Failure : Linted.Failures)
    Failures.insert(printable(Failure));
  std::vector<std::string> Limits = describeLimits(Planned, Linted, Args.Stats);
  const bool HasSummary = Linted.UnitsAnalysed && !Args.Inspect.DumpIr;
  if (HasSummary) {
    append_range(Limits, shorten(Silencers.describeComments(Linted, Sources),
                                 "comments", Args.Stats));
    append_range(Limits,
                 describeStale(Filter.leftovers(), IsStale, Args.Stats));
    append_range(Limits, Silencers.describeExclusions());
  }
  std::vector<std::string> ForPage = Limits;
  ForPage.push_back(summarize(Planned, Linted, Old, /*FindingsFixed=*/0));
  if (Error Failure = writeReport({Linted.Diagnostics, Failures.getArrayRef(),
                                   Sources, Linted.Calls, ForPage},
                                  Args))
    Out.error(std::move(Failure));
  for (const std::string &Failure : Linted.Failures)
    Out.error(Failure);
  remarkAll(Limits, Out);
  if (!Args.ExportFixes.empty())
    if (Error Failure = exportFixes(Linted, Planned, Args))
      Out.error("cannot export the fixes to " + toString(std::move(Failure)));
  size_t Fixed = Args.Fix || Args.Diff ? fixOrDiff(Linted, Args, Out) : 0;
  if (HasSummary) {
    remarkAll(describeTotals(Linted), Out);
    Out.remark(summarize(Planned, Linted, Old, Fixed));
  }

  if (Out.hasErrors() ||
      !all_of(Linted.Diagnostics, std::mem_fn(&Diagnostic::isFinding)))
    return Failed;
  return Fixed == Linted.Diagnostics.size() || Args.ExitZero ? Clean
                                                             : FindingsRemain;
}

static Expected<ExitCode> run(const CommandLine &Args, Console &Out) {
  auto Start = std::chrono::steady_clock::now();
  if (Args.Explain)
    return explain(*Args.Explain);
  Expected<Configuration> Config = Configuration::load(Args);
  if (!Config)
    return Config.takeError();
  if (Args.ListChecks)
    return listChecks(Args, *Config);
  if (Args.Lsp)
    return serveEditor(Args) ? Clean : FindingsRemain;

  if (Error Failure = guardOutputs(Args))
    return Failure;
  Exclusions Excluded;
  if (Error Failure = Excluded.load(Args))
    return Failure;
  Expected<Project> Sources = loadProject(Args);
  if (!Sources)
    return Sources.takeError();
  Expected<size_t> SetAside = setAsideExcluded(*Sources, Excluded);
  if (!SetAside)
    return SetAside.takeError();
  Expected<NewFindings> Filter = NewFindings::prepare(Args, *Sources);
  if (!Filter)
    return Filter.takeError();
  Expected<Plan> Planned = makePlan(*Sources, *Config, Args, Out);
  if (!Planned)
    return Planned.takeError();
  if (*SetAside)
    Planned->SkippedFiles["excluded"] = *SetAside;
  bool HasUnits = !Planned->Units.empty();
  if (!HasUnits &&
      (Out.hasErrors() || !needsNoCheck(*Sources, *Config, Args))) {
    remarkAll(describeLimits(*Planned, {}, Args.Stats), Out);
    if (Out.hasErrors())
      return Failed;
    return createStringError(
        "nothing to analyse: " +
        (Planned->SkippedFiles.empty() ? "found no source file"
                                       : describeSkipped(*Planned)) +
        "; name C, C++, Fortran or Python files for which a check is enabled");
  }

  keepShard(*Planned, Args.Part);
  if (!HasUnits)
    Out.remark("nothing to analyse: " + describeSkipped(*Planned));
  else if (Planned->Units.empty())
    Out.remark("this shard is empty: there are more shards than files");

  Linter Lint(*Planned, Args, Out);
  std::vector<LintResult> Results = Lint.lint(Planned->Units, {});
  dropIncludedSources(*Sources, Planned->Units, Results, Args);
  append_range(Planned->Omissions,
               findUnread(*Sources, Planned->Units, Results, Args));
  dropUnrelatedErrors(Planned->Units, Results, Args);
  FixVerifier Verifier(*Sources, Planned->Units, Results, Lint, Args);
  Filter->compare(Planned->Units, Results, Lint, Args, Out);
  const Suppressions Silencers(*Planned, Results, Excluded, Args);
  LintResult Linted = combine(std::move(Results));
  dropExcluded(Linted, *Planned, Excluded);
  ExitCode Code =
      reportAndFix(*Planned, Linted, *Filter, Verifier, Silencers, Args, Out);
  outs().flush();
  if (Args.Stats)
    printStatistics(Linted, Lint.parses(),
                    std::chrono::steady_clock::now() - Start, errs());
  return Code;
}

int main(int Argc, const char **Argv) {
  // With this signal ignored, exceeding the limit on file size is a write
  // error, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  std::optional<CommandLine> Args = parseCommandLine(Argc, Argv);
  if (!Args)
    return Failed;
  Console Out(Args->Quiet);
  ignoreAbsentDatabase(*Args, Out);
  Expected<ExitCode> Code = run(*Args, Out);
  if (!Code)
    Out.error(Code.takeError());
  outs().flush();
  if (std::error_code Failure = outs().error()) {
    Out.error("cannot write the output: " + Failure.message());
    outs().clear_error();
  }
  // LLVM would make the exit status 1 if the log could not be written.
  errs().clear_error();
  return Out.hasErrors() ? Failed : *Code;
}
