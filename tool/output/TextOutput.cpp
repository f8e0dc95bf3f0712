#include "tool/output/TextOutput.h"

#include "tool/output/TextPictures.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"

using namespace clang;

namespace mpitidy::tool {

static std::string shownName(StringRef File) {
  StringRef Name = shortPath(File);
  // GitHub Actions would take a log line that begins with `::` for a command.
  return (Name.ltrim().starts_with("::") ? "./" : "") + printable(Name);
}

/// Clang draws no hint of several lines, and misnumbers a snippet that it has
/// to cut short to reach one.
static bool canShow(const tooling::Replacement &Edit, StringRef File,
                    unsigned Caret) {
  constexpr std::size_t FarthestLine = 8;
  auto [Begin, End] = std::minmax({Edit.getOffset(), Caret});
  return !Edit.getReplacementText().contains('\n') &&
         File.slice(Begin, End).count('\n') <= FarthestLine;
}

namespace {

/// clang-tidy's own printer is tied to standard output and to its way of
/// applying fixes; this uses the same renderer.
class Printer {
public:
  Printer(SourceFiles &Texts, raw_ostream &Out, bool UseColor)
      : Texts(Texts), Out(Out), Files(FileSystemOptions()),
        Engine(DiagnosticIDs::create(), Options, new IgnoringDiagConsumer),
        Sources(Engine, Files) {
    Options.ShowColors = UseColor;
    if (UseColor)
      Out.enable_colors(true);
  }

  void print(const Diagnostic &Found) {
    bool IsError = !Found.isFinding() || Found.IsWarningAsError;
    std::string Tag = " [" + Found.DiagnosticName +
                      (Found.IsWarningAsError ? ",-warnings-as-errors]" : "]");
    {
      TextDiagnostic Renderer(Out, Language, Options);
      render(Renderer,
             IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning,
             Found.Message, Tag);
      for (const tooling::DiagnosticMessage &Note : Found.Notes)
        render(Renderer, DiagnosticsEngine::Note, Note, "");
    }
    if (Options.ShowColors || Out.is_displayed())
      for (const std::string &Line : drawAsText(Found.Picture))
        Out.indent(4) << printable(Line) << '\n';
  }

private:
  void render(TextDiagnostic &Renderer, DiagnosticsEngine::Level Level,
              const tooling::DiagnosticMessage &Message,
              const std::string &Tag) {
    std::vector<CharSourceRange> Ranges;
    for (const tooling::FileByteRange &Range : Message.Ranges)
      Ranges.push_back(range(Range.FilePath, Range.FileOffset, Range.Length));
    std::vector<FixItHint> Hints;
    for (const tooling::Replacement &Edit :
         Message.Fix.lookup(Message.FilePath))
      if (CharSourceRange Range =
              range(Message.FilePath, Edit.getOffset(), Edit.getLength());
          Range.isValid() &&
          canShow(Edit, Texts[Message.FilePath].text(), Message.FileOffset))
        Hints.push_back(FixItHint::CreateReplacement(
            Range, printable(Edit.getReplacementText())));
    SourceLocation At =
        range(Message.FilePath, Message.FileOffset, 0).getBegin();
    Renderer.emitDiagnostic(FullSourceLoc(At, Sources), Level,
                            printable(Message.Message) + Tag, Ranges, Hints);
  }

  /// Returns an invalid range if the file has gone or shrunk since it was
  /// parsed.
  CharSourceRange range(StringRef File, unsigned Offset, unsigned Length) {
    StringRef Text = Texts[File].text();
    if (Text.empty() || Text.size() < Offset + Length)
      return {};
    FileID &Id = Ids[File];
    if (Id.isInvalid())
      Id = Sources.createFileID(
          llvm::MemoryBuffer::getMemBuffer(Text, shownName(File)));
    return CharSourceRange::getCharRange(
        Sources.getComposedLoc(Id, Offset),
        Sources.getComposedLoc(Id, Offset + Length));
  }

  SourceFiles &Texts;
  raw_ostream &Out;
  LangOptions Language;
  DiagnosticOptions Options;
  FileManager Files;
  DiagnosticsEngine Engine;
  SourceManager Sources;
  llvm::StringMap<FileID> Ids;
};

} // namespace

void printText(const Report &Run, raw_ostream &Out, bool UseColor) {
  Printer Text(Run.Sources, Out, UseColor);
  for (const Diagnostic &Found : Run.Diagnostics)
    Text.print(Found);
}

} // namespace mpitidy::tool
