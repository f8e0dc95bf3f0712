#include "tool/output/SarifOutput.h"

#include "checks/support/runner/Analysis.h"
#include "tool/BuildConfig.h"
#include "tool/options/CheckCatalog.h"
#include "tool/output/Edits.h"
#include "tool/output/Fingerprints.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

using clang::tooling::DiagnosticMessage;

static constexpr StringLiteral Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
static constexpr StringLiteral RootId = "%SRCROOT%";
/// GitHub limits the length of a rule's description.
static constexpr size_t MaxDescription = 1000;

static json::Object text(StringRef Text) {
  return json::Object{{"text", validUtf8(Text)}};
}

/// Escapes text for a SARIF message, in which `{0}` is a placeholder and
/// `[a](1)` a link.
static std::string literal(StringRef Message, bool InLink = false) {
  StringRef Reserved = InLink || Message.contains("](") ? "[]\\" : "";
  std::string Escaped;
  for (char Byte : printable(Message)) {
    if (Byte == '{' || Byte == '}')
      Escaped += Byte;
    else if (Reserved.contains(Byte))
      Escaped += '\\';
    Escaped += Byte;
  }
  return Escaped;
}

static std::string uri(StringRef Path) {
  return (sys::path::is_absolute(Path) ? "file://" : "") +
         percentEncoded(Path, [](char Byte) {
           return !isAlnum(Byte) && !StringRef("/-._~").contains(Byte);
         });
}

static json::Object artifact(StringRef File) {
  json::Object Location{{"uri", uri(projectPath(File))}};
  if (isWithin(File, projectFolder()))
    Location["uriBaseId"] = RootId;
  return Location;
}

static json::Object region(Span Place) {
  return json::Object{{"startLine", Place.Begin.Line},
                      {"startColumn", Place.Begin.Utf16Column},
                      {"endLine", Place.End.Line},
                      {"endColumn", Place.End.Utf16Column}};
}

/// What stands between the page's title and its first section, on one line.
static std::string introduction(StringRef Page) {
  SmallVector<StringRef> Words;
  SplitString(Page.split('\n').second.split("\n#").first, Words);
  std::string Line = join(Words, " ");
  if (Line.size() > MaxDescription)
    Line.resize(Line.rfind(' ', MaxDescription));
  return Line;
}

static json::Object rule(StringRef Check) {
  StringRef Page = expectedToOptional(checkPage(Check)).value_or(Check);
  std::string Full = Page == Check ? Check.str() : introduction(Page);
  StringRef Short = StringRef(Full).split(". ").first.split(": ").first;
  return json::Object{
      {"id", Check},
      {"shortDescription", text(Short)},
      {"fullDescription", text(Full)},
      {"help", json::Object{{"text", Page}, {"markdown", Page}}},
      {"defaultConfiguration",
       json::Object{
           {"level", checks::onlyAdvises(Check) ? "note" : "warning"}}},
      {"properties",
       json::Object{{"tags", json::Array{"correctness", "mpi"}}}}};
}

namespace {

class ResultWriter {
public:
  explicit ResultWriter(SourceFiles &Sources) : Sources(Sources) {}

  json::Object result(const Diagnostic &Found, const std::string &Fingerprint) {
    std::string Message = literal(Found.Message.Message);
    json::Array Related;
    json::Array Fixes;
    addFix(Found.Message, Fixes);
    for (const DiagnosticMessage &Note : Found.Notes) {
      size_t Id = Related.size() + 1;
      json::Object Location = location(Note);
      Location["id"] = Id;
      Location["message"] = text(literal(Note.Message));
      Related.push_back(std::move(Location));
      // GitHub shows only the related locations that the message links to.
      Message +=
          formatv("\n[{0}]({1})", literal(Note.Message, /*InLink=*/true), Id);
      addFix(Note, Fixes);
    }
    return json::Object{
        {"ruleId", Found.DiagnosticName},
        {"level", Found.isMinor() ? "note" : Found.level()},
        {"message", text(Message)},
        {"locations", json::Array{location(Found.Message)}},
        {"relatedLocations", std::move(Related)},
        {"fixes", std::move(Fixes)},
        {"partialFingerprints",
         json::Object{{"primaryLocationLineHash", lineHash(Found.Message)},
                      {"mpiTidy/v1", Fingerprint}}}};
  }

  /// Returns an empty object for a message that lies in no file.
  json::Object location(const DiagnosticMessage &Message) {
    if (Message.FilePath.empty())
      return {};
    return json::Object{
        {"physicalLocation",
         json::Object{{"artifactLocation", artifact(Message.FilePath)},
                      {"region", region(Sources.span(Message))}}}};
  }

private:
  void addFix(const DiagnosticMessage &Message, json::Array &Fixes) {
    json::Array Changes;
    for (const auto &[File, Edits] : editsOf(Message)) {
      json::Array Replacements;
      for (const clang::tooling::Replacement &Edit : Edits)
        Replacements.push_back(json::Object{
            {"deletedRegion",
             region(Sources[File].span(Edit.getOffset(), Edit.getLength()))},
            {"insertedContent", text(Edit.getReplacementText())}});
      Changes.push_back(
          json::Object{{"artifactLocation", artifact(File)},
                       {"replacements", std::move(Replacements)}});
    }
    if (!Changes.empty())
      Fixes.push_back(
          json::Object{{"description", text(literal(Message.Message))},
                       {"artifactChanges", std::move(Changes)}});
  }

  std::string lineHash(const DiagnosticMessage &Message) {
    std::vector<std::string> &Hashes = LineHashes[Message.FilePath];
    if (Hashes.empty())
      Hashes = gitHubLineHashes(Sources[Message.FilePath]);
    return Hashes[Sources.span(Message).Begin.Line - 1];
  }

  SourceFiles &Sources;
  StringMap<std::vector<std::string>> LineHashes;
};

} // namespace

static json::Object notification(StringRef Message, json::Array Locations) {
  return json::Object{{"level", "error"},
                      {"message", text(literal(Message))},
                      {"locations", std::move(Locations)}};
}

static json::Object driver() {
  json::Array Rules;
  for (StringRef Check : checks::checkNames())
    Rules.push_back(rule(Check));
  return json::Object{{"name", "mpi-tidy"},
                      {"semanticVersion", Version},
                      {"rules", std::move(Rules)}};
}

void printSarif(const Report &Run, raw_ostream &Out) {
  ResultWriter Writer(Run.Sources);
  json::Array Results;
  json::Array Problems;
  const std::vector<std::string> Fingerprints = fingerprints(Run);
  for (size_t Index : Run.faultsFirst())
    if (const Diagnostic &Found = Run.Diagnostics[Index]; Found.isFinding())
      Results.push_back(Writer.result(Found, Fingerprints[Index]));
    else
      Problems.push_back(notification(
          Found.Message.Message, json::Array{Writer.location(Found.Message)}));
  for (const std::string &Failure : Run.Failures)
    Problems.push_back(notification(Failure, {}));

  json::Object Invocation{{"executionSuccessful", Problems.empty()}};
  Invocation["toolExecutionNotifications"] = std::move(Problems);
  std::string Root = uri(StringRef(projectFolder()).rtrim('/').str() + "/");
  json::Object Log{{"tool", json::Object{{"driver", driver()}}},
                   {"invocations", json::Array{std::move(Invocation)}},
                   {"originalUriBaseIds",
                    json::Object{{RootId, json::Object{{"uri", Root}}}}},
                   {"columnKind", "utf16CodeUnits"},
                   {"results", std::move(Results)}};
  Out << formatv("{0:2}\n", json::Value(json::Object{
                                {"$schema", Schema},
                                {"version", "2.1.0"},
                                {"runs", json::Array{std::move(Log)}}}));
}

} // namespace mpitidy::tool
