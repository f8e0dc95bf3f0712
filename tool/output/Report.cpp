#include "tool/output/Report.h"

#include "tool/output/GitHubOutput.h"
#include "tool/output/GitLabOutput.h"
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
  }
}

Error writeReport(const Report &Run, const CommandLine &Call) {
  // A patch has standard output to itself.
  raw_ostream &Log = Call.Diff ? errs() : outs();
  if (Call.OutputFile.empty()) {
    print(Run, Call.Format, Call.UseColor, Log);
    return Error::success();
  }
  // Whoever reads a failed job's log should not need the file.
  if (Call.Format != OutputFormat::Text)
    print(Run, OutputFormat::Text, Call.UseColor, Log);

  if (Error Failure = writeInPlace(Call.OutputFile, [&](raw_ostream &File) {
        print(Run, Call.Format, Call.UseColor, File);
      }))
    return createStringError("cannot write " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace mpitidy::tool
