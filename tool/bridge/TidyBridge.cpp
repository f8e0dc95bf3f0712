#include "tool/bridge/TidyBridge.h"

#include "tool/bridge/Nolint.h"

#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace mpitidy::tool {

namespace {

/// Turns the IR's token ranges into characters of files.
class Locator {
public:
  Locator(const SourceManager &Sources, const LangOptions &Language)
      : Sources(Sources), Language(Language) {}

  /// The location to report at. It is never inside a macro, which clang-tidy
  /// might attribute to a system header.
  SourceLocation caret(ir::Range Where) const {
    return Sources.getFileLoc(SourceLocation::getFromRawEncoding(Where.Begin));
  }

  /// The characters of the tokens. The range is invalid unless they are
  /// contiguous in one file.
  CharSourceRange characters(ir::Range Where) const {
    return Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(
            SourceLocation::getFromRawEncoding(Where.Begin),
            SourceLocation::getFromRawEncoding(Where.End)),
        Sources, Language);
  }

  /// The tokens as they are written, perhaps in a macro's definition, and the
  /// text that stands for them in the file.
  SmallVector<SourceRange, 2> spellings(ir::Range Where) const {
    SourceRange Tokens(SourceLocation::getFromRawEncoding(Where.Begin),
                       SourceLocation::getFromRawEncoding(Where.End));
    SourceRange InFile = characters(Where).getAsRange();
    if (InFile.isInvalid() && Tokens.isValid())
      InFile = Sources.getExpansionRange(Tokens).getAsRange();
    return {Tokens, InFile};
  }

  /// Turns the edits into disjoint hints. Returns none if any edit cannot be
  /// made.
  std::vector<FixItHint> hints(ir::Edits Edits) const {
    // Where two tokens touch, text inserted after the first must precede text
    // inserted before the second.
    std::ranges::stable_partition(Edits, [](const ir::Edit &Edit) {
      return Edit.How == ir::Edit::Place::After;
    });
    std::vector<FixItHint> Hints;
    for (const ir::Edit &Edit : Edits) {
      CharSourceRange Range = characters(Edit.Where);
      if (Range.isInvalid())
        return {};
      if (Edit.How == ir::Edit::Place::Before)
        Range.setEnd(Range.getBegin());
      if (Edit.How == ir::Edit::Place::After)
        Range.setBegin(Range.getEnd());
      Hints.push_back(FixItHint::CreateReplacement(
          Range, withLineEndsAt(Range.getBegin(), Edit.Text)));
    }
    return joinTouching(std::move(Hints));
  }

private:
  std::string withLineEndsAt(SourceLocation At, StringRef Text) const {
    SmallVector<StringRef> Lines;
    Text.split(Lines, '\n');
    for (StringRef &Line : Lines)
      Line.consume_back("\r");
    return llvm::join(Lines,
                      Sources.getBufferData(Sources.getFileID(At)).detectEOL());
  }

  static std::vector<FixItHint> joinTouching(std::vector<FixItHint> Hints) {
    std::ranges::stable_sort(Hints, {}, [](const FixItHint &Hint) {
      return std::pair(Hint.RemoveRange.getBegin().getRawEncoding(),
                       Hint.RemoveRange.getEnd().getRawEncoding());
    });
    std::vector<FixItHint> Joined;
    for (FixItHint &Hint : Hints) {
      SourceLocation Begin = Hint.RemoveRange.getBegin();
      if (Joined.empty() || Joined.back().RemoveRange.getEnd() < Begin) {
        Joined.push_back(std::move(Hint));
        continue;
      }
      if (Joined.back().RemoveRange.getEnd() != Begin)
        return {};
      Joined.back().RemoveRange.setEnd(Hint.RemoveRange.getEnd());
      Joined.back().CodeToInsert += Hint.CodeToInsert;
    }
    return Joined;
  }

  const SourceManager &Sources;
  const LangOptions &Language;
};

} // namespace

std::vector<FixItHint> hintsFor(const ir::Edits &Fix,
                                const SourceManager &Sources,
                                const LangOptions &Language) {
  return Locator(Sources, Language).hints(Fix);
}

std::vector<SourceLocation> report(const checks::Finding &Found,
                                   const SourceManager &Sources,
                                   tidy::ClangTidyContext &Context) {
  Locator Locate(Sources, Context.getLangOpts());
  if (SourceLocation Silenced =
          findNolint(Found.Check, Locate.spellings(Found.Where), Sources);
      Silenced.isValid()) {
    Context.diag(Found.Check, Silenced, "%0") << Found.Message;
    return nolintPlaces(Locate.spellings(Found.Where), Sources);
  }
  auto Emit = [&](DiagnosticIDs::Level Level, ir::Range Where,
                  StringRef Message, const ir::Edits &Fix) {
    // As an argument, the message is not read as a format.
    DiagnosticBuilder Diagnostic =
        Context.diag(Found.Check, Locate.caret(Where), "%0", Level);
    Diagnostic << Message << Locate.hints(Fix);
    if (CharSourceRange Range = Locate.characters(Where); Range.isValid())
      Diagnostic << Range;
  };
  Emit(DiagnosticIDs::Warning, Found.Where, Found.Message, Found.Fix);
  for (const checks::Note &Note : Found.Notes)
    Emit(DiagnosticIDs::Note, Note.Where ? Note.Where : Found.Where,
         Note.Message, Note.Fix);
  return {};
}

} // namespace mpitidy::tool
