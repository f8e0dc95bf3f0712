#include "tool/lsp/Answer.h"

#include "tool/support/Escaping.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

// A path need not be UTF-8, so it travels as hexadecimal digits.

static json::Array encodePaths(ArrayRef<std::string> Paths) {
  return json::Array(
      map_range(Paths, [](StringRef Path) { return toHex(Path); }));
}

// NOLINTBEGIN(misc-use-internal-linkage): LLVM's templates look them up.
json::Value toJSON(const QuickFix &Fix) {
  json::Object OnDisk;
  for (const auto &[File, Digest] : Fix.OnDisk)
    OnDisk[toHex(File)] = Digest;
  return json::Object{{"title", Fix.Title},
                      {"isPreferred", Fix.IsPreferred},
                      {"edit", Fix.Edit},
                      {"onDisk", std::move(OnDisk)}};
}

bool fromJSON(const json::Value &Value, QuickFix &Fix, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  std::map<std::string, std::string> OnDisk;
  if (!Fields || !Fields.map("title", Fix.Title) ||
      !Fields.map("isPreferred", Fix.IsPreferred) ||
      !Fields.map("edit", Fix.Edit) || !Fields.map("onDisk", OnDisk))
    return false;
  for (const auto &[File, Digest] : OnDisk)
    Fix.OnDisk[fromHex(File)] = Digest;
  return true;
}

json::Value toJSON(const Mark &Made) {
  return json::Object{{"file", toHex(Made.File)},
                      {"shown", Made.Shown},
                      {"check", Made.Check},
                      {"fixes", Made.Fixes}};
}

bool fromJSON(const json::Value &Value, Mark &Made, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  if (!Fields || !Fields.map("file", Made.File) ||
      !Fields.map("shown", Made.Shown) || !Fields.map("check", Made.Check) ||
      !Fields.map("fixes", Made.Fixes))
    return false;
  Made.File = fromHex(Made.File);
  return true;
}

bool fromJSON(const json::Value &Value, Answer &Given, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  if (!Fields || !Fields.map("marks", Given.Marks) ||
      !Fields.map("read", Given.Read) || !Fields.map("inView", Given.InView) ||
      !Fields.map("awaitsReview", Given.AwaitsReview) ||
      !Fields.map("awaitsCallers", Given.AwaitsCallers))
    return false;
  for (std::string &File : concat<std::string>(Given.Read, Given.InView))
    File = fromHex(File);
  return true;
}
// NOLINTEND(misc-use-internal-linkage)

std::string encode(const Answer &Given) {
  return formatv(
      "{0}", json::Value(json::Object{{"marks", Given.Marks},
                                      {"read", encodePaths(Given.Read)},
                                      {"inView", encodePaths(Given.InView)},
                                      {"awaitsReview", Given.AwaitsReview},
                                      {"awaitsCallers", Given.AwaitsCallers}}));
}

Expected<Answer> decodeAnswer(StringRef Line) {
  return json::parse<Answer>(Line);
}

Mark noticeOn(std::string File, const Twine &Message,
              lsp::DiagnosticSeverity Severity) {
  return {std::move(File),
          {.severity = Severity,
           .source = "mpi-tidy",
           .message = printable(Message.str())}};
}

Mark failureOn(std::string File, const Twine &Why) {
  return noticeOn(std::move(File), "MPI calls are not checked: " + Why,
                  lsp::DiagnosticSeverity::Warning);
}

} // namespace mpitidy::tool
