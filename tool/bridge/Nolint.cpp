#include "tool/bridge/Nolint.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

using namespace clang;

namespace mpitidy::tool {

/// Adds the location of the range's first token, and the start of each of its
/// further lines.
static void addLines(SourceRange Range, const SourceManager &Sources,
                     SmallVectorImpl<SourceLocation> &Places) {
  if (Range.isInvalid())
    return;
  Places.push_back(Range.getBegin());
  if (!Sources.isWrittenInSameFile(Range.getBegin(), Range.getEnd()))
    return;
  auto [File, Begin] = Sources.getDecomposedSpellingLoc(Range.getBegin());
  unsigned End = Sources.getDecomposedSpellingLoc(Range.getEnd()).second;
  StringRef Text = Sources.getBufferData(File).take_front(End);
  for (size_t At = Text.find('\n', Begin); At != StringRef::npos;
       At = Text.find('\n', At + 1))
    Places.push_back(Sources.getComposedLoc(File, At + 1));
}

std::vector<SourceLocation> nolintPlaces(ArrayRef<SourceRange> Ranges,
                                         const SourceManager &Sources) {
  SmallVector<SourceLocation> Places;
  for (SourceRange Range : Ranges)
    addLines(Range, Sources, Places);
  std::vector<SourceLocation> InFiles;
  for (SourceLocation At : Places) {
    for (; At.isMacroID();
         At = Sources.getImmediateExpansionRange(At).getBegin())
      InFiles.push_back(Sources.getSpellingLoc(At));
    InFiles.push_back(At);
  }
  return InFiles;
}

SourceLocation findNolint(StringRef Check, ArrayRef<SourceRange> Ranges,
                          const SourceManager &Sources) {
  SmallVector<SourceLocation> Places;
  for (SourceRange Range : Ranges)
    addLines(Range, Sources, Places);
  // This uses a handler of its own. clang-tidy's reports an unpaired
  // NOLINTBEGIN only once, and asking it here would swallow that report.
  tidy::NoLintDirectiveHandler Handler;
  SmallVector<tooling::Diagnostic, 0> Unpaired;
  DiagnosticStorage NoArguments;
  for (SourceLocation At : Places)
    if (Handler.shouldSuppress(
            DiagnosticsEngine::Warning,
            Diagnostic(&Sources.getDiagnostics(), At, 0, NoArguments, ""),
            Check, Unpaired, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true))
      return At;
  return {};
}

} // namespace mpitidy::tool
