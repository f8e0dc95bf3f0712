#include "tool/output/OwnOutput.h"

#include "tool/output/HtmlOutput.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace mpitidy::tool {

/// Whether the text begins with the name of a check, or with a name that
/// clang-tidy gives to errors.
static bool startsWithCheck(StringRef Text) {
  return Text.starts_with("mpi-") || Text.starts_with("optin-mpi-") ||
         Text.starts_with("clang-diagnostic-") ||
         Text.starts_with("clang-tidy-");
}

static std::string withoutColor(StringRef Line) {
  std::string Plain;
  while (!Line.empty()) {
    auto [Before, Code] = Line.split("\033[");
    Plain += Before;
    Line = Code.split('m').second;
  }
  return Plain;
}

/// Whether the line begins a diagnostic, or is an annotation or a line of the
/// summary.
static bool isHeading(StringRef Line) {
  if (Line.starts_with("::warning ") || Line.starts_with("::error ") ||
      Line.starts_with("::notice "))
    return startsWithCheck(Line.split("title=").second);
  return Line.starts_with("mpi-tidy: ") ||
         ((Line.contains("warning: ") || Line.contains("error: ")) &&
          Line.ends_with("]") && startsWithCheck(Line.rsplit(" [").second));
}

/// Whether the line is empty, a note, or part of a snippet or a picture.
static bool isDetail(StringRef Line) {
  return Line.empty() || Line.contains("note: ") ||
         Line.ltrim(" 0123456789").starts_with("|") ||
         Line.starts_with("    legend: ") ||
         (Line.starts_with("    ") && Line.count('|') >= 2);
}

/// Whether the text is mpi-tidy's printed output. Every line is tested, since
/// someone's notes may begin with a pasted finding.
static bool isLog(StringRef Text) {
  bool HasHeading = false;
  for (StringRef Line : split(Text, '\n')) {
    std::string Plain = withoutColor(Line);
    if (isHeading(Plain))
      HasHeading = true;
    else if (!HasHeading || !isDetail(Plain))
      return false;
  }
  return true;
}

/// Returns null if `Value` is not an object with that member.
static const json::Value *member(const json::Value *Value, StringRef Name) {
  const json::Object *Object = Value ? Value->getAsObject() : nullptr;
  return Object ? Object->get(Name) : nullptr;
}

static StringRef textOf(const json::Value *Value) {
  return Value ? Value->getAsString().value_or("") : "";
}

static bool isOwnJson(const json::Value &Top) {
  if (const json::Array *Issues = Top.getAsArray())
    return all_of(*Issues, [](const json::Value &Issue) {
      return startsWithCheck(textOf(member(&Issue, "check_name")));
    });
  const json::Value *Member = member(&Top, "runs");
  if (const json::Array *Runs = Member ? Member->getAsArray() : nullptr)
    return Runs->size() == 1 &&
           textOf(member(member(member(&Runs->front(), "tool"), "driver"),
                         "name")) == "mpi-tidy";
  return textOf(member(&Top, "format")).starts_with("mpi-tidy-");
}

bool isOwnOutput(StringRef Text) {
  if (Text.trim().empty() || Text.trim() == "[]" || isHtmlReport(Text) ||
      Text.starts_with("---\nMainSourceFile:"))
    return true;
  // The file may be gigabytes of data, and its start is enough to tell that.
  constexpr size_t Enough = 1U << 16U;
  StringRef Start = Text.take_front(Enough);
  if (Start.contains('\0'))
    return false;
  if (Start.starts_with("--- a/") || Start.starts_with("--- \"a/"))
    return Start.split('\n').second.starts_with("+++ ");
  if (Start.starts_with("{\n") || Start.starts_with("[\n")) {
    if (!Text.contains("\"mpi-tidy") && !Start.contains("\"check_name\""))
      return false;
    std::optional<json::Value> Top = expectedToOptional(json::parse(Text));
    return Top && isOwnJson(*Top);
  }
  return Start.contains('\n') && isLog(Text);
}

} // namespace mpitidy::tool
