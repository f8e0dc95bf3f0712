#include "tool/output/GitLabOutput.h"

#include "tool/output/Fingerprints.h"
#include "tool/support/Escaping.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace mpitidy::tool {

static StringRef severityOf(const Diagnostic &Found) {
  if (!Found.isFinding())
    return "blocker";
  if (Found.isMinor())
    return "minor";
  return Found.IsWarningAsError ? "critical" : "major";
}

void printGitLab(const Report &Run, raw_ostream &Out) {
  json::Array Issues;
  const std::vector<std::string> Fingerprints = fingerprints(Run);
  for (size_t Index : Run.faultsFirst()) {
    const Diagnostic &Found = Run.Diagnostics[Index];
    // The format requires a file for each issue.
    if (Found.Message.FilePath.empty())
      continue;
    auto [Begin, End] = Run.Sources.span(Found.Message);
    Issues.push_back(json::Object{
        {"check_name", Found.DiagnosticName},
        {"description", printable(Found.Message.Message)},
        {"fingerprint", Fingerprints[Index]},
        {"severity", severityOf(Found)},
        {"location",
         json::Object{{"path", validUtf8(projectPath(Found.Message.FilePath))},
                      {"lines", json::Object{{"begin", Begin.Line},
                                             {"end", End.Line}}}}}});
  }
  Out << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace mpitidy::tool
