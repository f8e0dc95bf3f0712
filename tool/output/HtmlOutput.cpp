#include "tool/output/HtmlOutput.h"

#include "tool/BuildConfig.h"
#include "tool/fixes/Patch.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::BufferMap;
using checks::CallSite;
using checks::Timeline;
using clang::tooling::DiagnosticMessage;

/// The page, with its style and script, and a mark where the data goes.
static constexpr StringLiteral Page =
#include "tool/ReportPage.inc"
    ;
static constexpr StringLiteral DataMark = "{{data}}";

/// The page may be shared, so it holds only the lines that it shows.
constexpr size_t ContextLines = 2;
constexpr size_t MostMarkedLines = 10;
/// A generated file may be one line of megabytes.
constexpr size_t LongestLine = 1000;

static json::Value describe(const Timeline &Drawn) {
  constexpr std::array Marks{"plain", "waits", "fault"};
  constexpr std::array Kinds{"message", "waits", "mismatch", "race"};
  json::Array Steps;
  for (const Timeline::Step &Each : Drawn.Steps)
    Steps.push_back(json::Object{{"lane", printable(Each.Lane)},
                                 {"place", printable(Each.Place)},
                                 {"text", printable(Each.Text)},
                                 {"mark", Marks[static_cast<int>(Each.Is)]}});
  json::Array Links;
  for (const Timeline::Link &Each : Drawn.Links)
    Links.push_back(json::Object{{"kind", Kinds[static_cast<int>(Each.Is)]},
                                 {"from", Each.From},
                                 {"to", Each.To}});
  return json::Object{{"steps", std::move(Steps)}, {"links", std::move(Links)}};
}

static json::Value describe(const BufferMap &Map) {
  json::Array Rows;
  for (const BufferMap::Row &Row : Map.Rows) {
    json::Array Blocks;
    for (const BufferMap::Block &Each : Row.Blocks)
      Blocks.push_back(json::Object{{"begin", Each.Begin},
                                    {"end", Each.End},
                                    {"name", printable(Each.Name)},
                                    {"isAtFault", Each.IsAtFault}});
    Rows.push_back(json::Object{{"label", printable(Row.Label)},
                                {"blocks", std::move(Blocks)}});
  }
  return json::Object{
      {"unit", Map.Unit}, {"size", Map.Size}, {"rows", std::move(Rows)}};
}

static StringRef nameOf(CallSite::Fact::Kind About) {
  using enum CallSite::Fact::Kind;
  switch (About) {
  case ElementType:
    return "element type";
  case Size:
    return "size";
  case Count:
    return "count";
  case Datatype:
    return "datatype";
  case Bounds:
    return "bounds";
  case Partner:
    return "rank";
  case Request:
    return "state";
  case Matching:
    return "matching";
  }
  llvm_unreachable("every fact has a name");
}

namespace {

class DataWriter {
public:
  explicit DataWriter(SourceFiles &Sources) : Sources(Sources) {}

  json::Object finding(const Diagnostic &Found) {
    json::Object Record = message(Found.Message);
    Record["check"] = Found.DiagnosticName;
    Record["kind"] = Found.isFinding() ? Found.severity() : "error";
    json::Array Notes;
    for (const DiagnosticMessage &Note : Found.Notes)
      Notes.push_back(message(Note));
    Record["notes"] = std::move(Notes);
    if (const auto *Lanes = std::get_if<Timeline>(&Found.Picture))
      Record["timeline"] = describe(*Lanes);
    if (const auto *Map = std::get_if<BufferMap>(&Found.Picture))
      Record["map"] = describe(*Map);
    return Record;
  }

  json::Object call(const CallPlace &At, const CallSite &Site) {
    constexpr std::array Levels{"full", "part", "none"};
    const size_t Line = Sources[At.File].position(At.Offset).Line;
    json::Array Facts;
    for (const CallSite::Fact &Each : Site.Facts)
      Facts.push_back(
          json::Array{Each.Argument, nameOf(Each.About), printable(Each.Gap)});
    return json::Object{{"file", quote(At.File, Line, Line)},
                        {"line", Line},
                        {"name", At.Procedure},
                        {"checked", Levels[static_cast<int>(Site.checked())]},
                        {"facts", std::move(Facts)}};
  }

  json::Array takeFiles() { return std::move(Files); }

private:
  /// Adds the lines to the page. Returns the index of their file.
  size_t quote(StringRef Path, size_t First, size_t Last) {
    const auto [Known, IsNew] = Indices.try_emplace(Path, Files.size());
    if (IsNew)
      Files.push_back(json::Object{{"path", printable(projectPath(Path))},
                                   {"lines", json::Object()}});
    json::Object &Lines =
        *Files[Known->second].getAsObject()->getObject("lines");
    const SourceFile &File = Sources[Path];
    // No line follows the last line end.
    const size_t Count =
        File.lineCount() - (File.text().empty() || File.text().back() == '\n');
    for (size_t Number = First; Number <= std::min(Last, Count); ++Number)
      Lines[utostr(Number)] =
          validUtf8(File.line(Number).take_front(LongestLine));
    return Known->second;
  }

  json::Object message(const DiagnosticMessage &Said) {
    const auto [Begin, End] = Sources.span(Said);
    const size_t First = Begin.Line - std::min(Begin.Line - 1, ContextLines);
    const size_t Last =
        std::min(End.Line, Begin.Line + MostMarkedLines) + ContextLines;
    json::Object Record{{"message", printable(Said.Message)},
                        {"file", quote(Said.FilePath, First, Last)},
                        {"begin", json::Array{Begin.Line, Begin.Utf16Column}},
                        {"end", json::Array{End.Line, End.Utf16Column}},
                        {"shown", json::Array{First, Last}}};
    if (!Said.Fix.empty())
      Record["patch"] = patch(Said);
    return Record;
  }

  std::string patch(const DiagnosticMessage &Said) {
    Fixes Own;
    for (const auto &[Path, Edits] : Said.Fix)
      Own.Files[Path.str()] = {Sources[Path].text().str(),
                               {Edits.begin(), Edits.end()}};
    std::string Whole;
    raw_string_ostream Out(Whole);
    printPatch(Own, Out);
    std::string Cut;
    for (StringRef Line : split(StringRef(Whole).rtrim('\n'), '\n'))
      Cut += validUtf8(Line.rtrim('\r').take_front(LongestLine)) + "\n";
    return Cut;
  }

  SourceFiles &Sources;
  json::Array Files;
  StringMap<size_t> Indices;
};

} // namespace

void printHtml(const Report &Run, raw_ostream &Out) {
  DataWriter Writer(Run.Sources);
  json::Array Findings;
  for (size_t Index : Run.faultsFirst())
    Findings.push_back(Writer.finding(Run.Diagnostics[Index]));
  json::Array Calls;
  for (const auto &[At, Site] : Run.Calls)
    Calls.push_back(Writer.call(At, Site));
  json::Array Summary;
  for (const std::string &Line : Run.Summary)
    Summary.push_back(printable(Line));
  std::string Data;
  raw_string_ostream(Data) << json::Value(
      json::Object{{"project", printable(sys::path::filename(projectFolder()))},
                   {"version", Version},
                   {"summary", std::move(Summary)},
                   {"failures", json::Array(Run.Failures)},
                   {"findings", std::move(Findings)},
                   {"calls", std::move(Calls)},
                   {"files", Writer.takeFiles()}});

  const auto [Before, After] = Page.split(DataMark);
  Out << Before;
  // Only a `<` can end the element that holds the data, or begin a comment.
  interleave(split(Data, '<'), Out, "\\u003c");
  Out << After;
}

bool isHtmlReport(StringRef Text) {
  return Text.starts_with("<!DOCTYPE html>\n<!-- mpi-tidy-report -->\n");
}

} // namespace mpitidy::tool
