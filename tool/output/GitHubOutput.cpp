#include "tool/output/GitHubOutput.h"

#include "tool/support/Escaping.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

static std::string asMessage(StringRef Text) {
  return percentEncoded(printable(Text), [](char Byte) { return Byte == '%'; });
}

static std::string asProperty(StringRef Text) {
  return percentEncoded(printable(Text), [](char Byte) {
    return StringRef("%:,").contains(Byte);
  });
}

static void printPlace(const clang::tooling::DiagnosticMessage &Message,
                       SourceFiles &Sources, raw_ostream &Out) {
  auto [Begin, End] = Sources.span(Message);
  Out << formatv("file={0},line={1},endLine={2},",
                 asProperty(projectPath(Message.FilePath)), Begin.Line,
                 End.Line);
  // GitHub takes columns only within one line, and includes the last.
  if (Begin.Line == End.Line)
    Out << formatv("col={0},endColumn={1},", Begin.Utf16Column,
                   std::max(Begin.Utf16Column, End.Utf16Column - 1));
}

void printGitHub(const Report &Run, raw_ostream &Out) {
  for (size_t Index : Run.faultsFirst()) {
    const Diagnostic &Found = Run.Diagnostics[Index];
    Out << "::" << (Found.isMinor() ? "notice" : Found.level()) << ' ';
    if (!Found.Message.FilePath.empty())
      printPlace(Found.Message, Run.Sources, Out);
    Out << "title=" << asProperty(Found.DiagnosticName)
        << "::" << asMessage(Found.Message.Message);
    for (const clang::tooling::DiagnosticMessage &Note : Found.Notes) {
      Out << "%0A";
      if (!Note.FilePath.empty())
        Out << asMessage(projectPath(Note.FilePath)) << ':'
            << Run.Sources.span(Note).Begin.Line << ": ";
      Out << "note: " << asMessage(Note.Message);
    }
    Out << '\n';
  }
  for (const std::string &Failure : Run.Failures)
    Out << "::error title=mpi-tidy::" << asMessage(Failure) << '\n';
}

} // namespace mpitidy::tool
