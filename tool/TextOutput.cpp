#include "tool/TextOutput.h"

#include "tool/Paths.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"

using namespace clang;

namespace mpitidy::tool {
namespace {

/// clang-tidy's own printer is tied to standard output and to its way of
/// applying fixes; this uses the same renderer.
class Printer {
public:
  Printer(raw_ostream &Out, bool UseColor)
      : Out(Out), Files(FileSystemOptions()),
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
    if (Out.is_displayed())
      for (const std::string &Line : Found.Picture)
        Out.indent(4) << Line << '\n';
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
          Range.isValid())
        Hints.push_back(
            FixItHint::CreateReplacement(Range, Edit.getReplacementText()));
    SourceLocation At =
        range(Message.FilePath, Message.FileOffset, 0).getBegin();
    Renderer.emitDiagnostic(FullSourceLoc(At, Sources), Level,
                            Message.Message + Tag, Ranges, Hints);
  }

  /// Invalid if the file has gone or shrunk since it was parsed.
  CharSourceRange range(StringRef File, unsigned Offset, unsigned Length) {
    OptionalFileEntryRef Entry = Files.getOptionalFileRef(shortPath(File));
    if (!Entry || Entry->getSize() < Offset + Length)
      return {};
    FileID Id = Sources.getOrCreateFileID(*Entry, SrcMgr::C_User);
    return CharSourceRange::getCharRange(
        Sources.getComposedLoc(Id, Offset),
        Sources.getComposedLoc(Id, Offset + Length));
  }

  raw_ostream &Out;
  LangOptions Language;
  DiagnosticOptions Options;
  FileManager Files;
  DiagnosticsEngine Engine;
  SourceManager Sources;
};

} // namespace

void printDiagnostics(ArrayRef<Diagnostic> Diagnostics, raw_ostream &Out,
                      bool UseColor) {
  Printer Text(Out, UseColor);
  for (const Diagnostic &Found : Diagnostics)
    Text.print(Found);
}

} // namespace mpitidy::tool
