#include "tool/output/Report.h"

#include "tool/output/GitHubOutput.h"
#include "tool/output/GitLabOutput.h"
#include "tool/output/HtmlOutput.h"
#include "tool/output/JsonOutput.h"
#include "tool/output/SarifOutput.h"
#include "tool/output/TextOutput.h"
#include "tool/support/Paths.h"
#include "tool/support/Writing.h"

using namespace llvm;

namespace mpitidy::tool {

StringRef projectPath(StringRef File) {
  return shortPath(File, projectFolder());
}

std::vector<size_t> Report::faultsFirst() const {
  const auto All = seq(Diagnostics.size());
  std::vector<size_t> Order(All.begin(), All.end());
  std::ranges::stable_partition(
      Order, [&](size_t Index) { return !Diagnostics[Index].IsAdvice; });
  return Order;
}

static void print(const Report &Run, OutputFormat Format,
                  std::optional<bool> UseColor, raw_ostream &Out) {
  switch (Format) {
  case OutputFormat::Text:
    printText(Run, Out, UseColor.value_or(Out.has_colors()));
    break;
  case OutputFormat::Sarif:
    printSarif(Run, Out);
    break;
  case OutputFormat::GitLab:
    printGitLab(Run, Out);
    break;
  case OutputFormat::GitHub:
    printGitHub(Run, Out);
    break;
  case OutputFormat::Json:
    printJson(Run, Out);
    break;
  case OutputFormat::Html:
    printHtml(Run, Out);
    break;
  }
}

Error writeReport(const Report &Run, const CommandLine &Args) {
  // A patch has standard output to itself.
  raw_ostream &Log = Args.Diff ? errs() : outs();
  if (Args.OutputFile.empty()) {
    print(Run, Args.Format, Args.UseColor, Log);
    return Error::success();
  }
  // Whoever reads a failed job's log should not need the file.
  if (Args.Format != OutputFormat::Text)
    print(Run, OutputFormat::Text, Args.UseColor, Log);

  if (Error Failure = writeInPlace(Args.OutputFile, [&](raw_ostream &File) {
        print(Run, Args.Format, Args.UseColor, File);
      }))
    return createStringError("cannot write " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace mpitidy::tool
