#include "tool/output/JsonOutput.h"

#include "tool/BuildConfig.h"
#include "tool/output/Edits.h"
#include "tool/output/Fingerprints.h"
#include "tool/support/Escaping.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace mpitidy::tool {

/// Raise the version when a field is removed or changes its meaning, but not
/// when one is added.
static constexpr int FormatVersion = 1;

static json::Object position(Position At) {
  return json::Object{
      {"line", At.Line}, {"column", At.ByteColumn}, {"offset", At.Offset}};
}

static json::Value location(StringRef File, Span Place) {
  if (File.empty())
    return nullptr;
  return json::Object{{"file", validUtf8(projectPath(File))},
                      {"begin", position(Place.Begin)},
                      {"end", position(Place.End)}};
}

static json::Object describe(const clang::tooling::DiagnosticMessage &Message,
                             SourceFiles &Sources) {
  json::Array Fix;
  for (const auto &[File, Edits] : editsOf(Message))
    for (const clang::tooling::Replacement &Edit : Edits)
      Fix.push_back(json::Object{
          {"location", location(File, Sources[File].span(Edit.getOffset(),
                                                         Edit.getLength()))},
          {"text", Edit.getReplacementText().str()}});
  return json::Object{
      {"message", printable(Message.Message)},
      {"location", location(Message.FilePath, Sources.span(Message))},
      {"fix", std::move(Fix)}};
}

void printJson(const Report &Run, raw_ostream &Out) {
  json::Array Findings;
  json::Array CompileErrors;
  for (const auto &[Found, Fingerprint] :
       zip_equal(Run.Diagnostics, fingerprints(Run))) {
    json::Array Notes;
    for (const clang::tooling::DiagnosticMessage &Note : Found.Notes)
      Notes.push_back(describe(Note, Run.Sources));
    json::Object Record = describe(Found.Message, Run.Sources);
    Record["check"] = Found.DiagnosticName;
    Record["level"] = Found.level();
    if (Found.isFinding())
      Record["severity"] = Found.severity();
    Record["fingerprint"] = Fingerprint;
    Record["notes"] = std::move(Notes);
    (Found.isFinding() ? Findings : CompileErrors).push_back(std::move(Record));
  }
  Out << formatv("{0:2}\n", json::Value(json::Object{
                                {"format", "mpi-tidy-report"},
                                {"version", FormatVersion},
                                {"toolVersion", Version},
                                {"findings", std::move(Findings)},
                                {"compileErrors", std::move(CompileErrors)},
                                {"failures", json::Array(Run.Failures)}}));
}

} // namespace mpitidy::tool
