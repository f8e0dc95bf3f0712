#include "lib/frontend/clang/syntax/SourceText.h"

#include "lib/frontend/clang/ast/Locations.h"

using namespace clang;

namespace mpitidy::frontend {

CharSourceRange SourceText::inFile(ir::Range Where) const {
  if (!Where)
    return {};
  return Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(locationOf(Where.Begin),
                                     locationOf(Where.End)),
      Sources, Macros.getLangOpts());
}

Lexer SourceText::lexerAt(SourceLocation At) const {
  const auto [File, Offset] = Sources.getDecomposedLoc(At);
  const StringRef All = Sources.getBufferData(File);
  return {Sources.getLocForStartOfFile(File), Macros.getLangOpts(), All.begin(),
          All.begin() + Offset, All.end()};
}

StringRef SourceText::text(ir::Range Where) const {
  const CharSourceRange Range = inFile(Where);
  return Range.isValid()
             ? Lexer::getSourceText(Range, Sources, Macros.getLangOpts())
             : "";
}

llvm::SmallVector<Token> SourceText::tokens(ir::Range Where) const {
  const CharSourceRange Range = inFile(Where);
  llvm::SmallVector<Token> All;
  if (Range.isInvalid())
    return All;
  Lexer Raw = lexerAt(Range.getBegin());
  Token Next;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() < Range.getEnd();
       Raw.LexFromRawLexer(Next))
    All.push_back(Next);
  return All;
}

bool SourceText::canEdit(ir::Range Where) const {
  const CharSourceRange Range = inFile(Where);
  return Range.isValid() && !Sources.isInSystemHeader(Range.getBegin()) &&
         Sources.getFileEntryRefForID(Sources.getFileID(Range.getBegin())) &&
         !isRepeatedArgument({locationOf(Where.Begin), locationOf(Where.End)});
}

// Tokens deep inside an argument have the same role in each of its expansions;
// a whole argument takes its role from the macro's body.
bool SourceText::isRepeatedArgument(SourceRange Tokens) const {
  const LangOptions &Language = Macros.getLangOpts();
  const auto WordAt = [&](SourceLocation At) {
    At = Sources.getSpellingLoc(At);
    return StringRef(Sources.getCharacterData(At),
                     Lexer::MeasureTokenLength(At, Sources, Language));
  };
  SourceLocation Begin = Tokens.getBegin();
  SourceLocation End = Tokens.getEnd();
  while (Begin.isMacroID() && End.isMacroID()) {
    SourceLocation Parameter;
    if (!Sources.isMacroArgExpansion(Begin, &Parameter)) {
      Begin = Sources.getImmediateExpansionRange(Begin).getBegin();
      End = Sources.getImmediateExpansionRange(End).getEnd();
      continue;
    }
    const bool IsWhole =
        Sources.isAtStartOfImmediateMacroExpansion(Begin) &&
        Sources.isAtEndOfImmediateMacroExpansion(
            End.getLocWithOffset(static_cast<int>(WordAt(End).size())));
    const SourceLocation Use =
        Sources.getImmediateExpansionRange(Parameter).getBegin();
    const MacroInfo *Macro =
        Macros
            .getMacroDefinitionAtLoc(Macros.getIdentifierInfo(WordAt(Use)),
                                     Sources.getExpansionLoc(Use))
            .getMacroInfo();
    if (IsWhole && Macro) {
      const IdentifierInfo *Name = Macros.getIdentifierInfo(WordAt(Parameter));
      unsigned Uses = 0;
      bool IsQuoted = false;
      for (const Token &Part : Macro->tokens()) {
        if (!IsQuoted && Part.getIdentifierInfo() == Name)
          ++Uses;
        IsQuoted = Part.is(tok::hash);
      }
      if (Uses > 1)
        return true;
    }
    Begin = Sources.getImmediateSpellingLoc(Begin);
    End = Sources.getImmediateSpellingLoc(End);
  }
  return false;
}

StringRef SourceText::lineEnd(SourceLocation At) const {
  return Sources.getBufferData(Sources.getFileID(At)).detectEOL();
}

// The last unconditional `#include` before `At` comes after any header that
// must be first; without one, the place is the top of the file.
ir::Edit SourceText::include(StringRef Name, SourceLocation At) const {
  const std::string Line = ("#include <" + Name + ">").str();
  Lexer Raw = lexerAt(Sources.getLocForStartOfFile(Sources.getFileID(At)));
  Token Next;
  Raw.LexFromRawLexer(Next);
  const SourceLocation Top = Next.getLocation();
  SourceLocation Last;
  int Conditions = 0;
  // Only the opening run of directives counts: a later one may be in a body.
  while (Next.is(tok::hash) && Next.getLocation() < At) {
    Raw.LexFromRawLexer(Next);
    const StringRef Directive =
        Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    SourceLocation End = Next.getLocation();
    for (; Next.isNot(tok::eof) && !Next.isAtStartOfLine();
         Raw.LexFromRawLexer(Next))
      End = Next.getLocation();
    if (Directive.starts_with("if"))
      ++Conditions;
    else if (Directive == "endif")
      --Conditions;
    else if (Directive == "include" && Conditions == 0)
      Last = End;
  }
  if (Last.isInvalid())
    return {rangeOf(Top), Line + lineEnd(At).str(), ir::Edit::Place::Before};
  return {rangeOf(withComment(Last)), lineEnd(At).str() + Line,
          ir::Edit::Place::After};
}

SourceLocation SourceText::withComment(SourceLocation Last) const {
  const std::optional<Token> Next = Lexer::findNextToken(
      Last, Sources, Macros.getLangOpts(), /*IncludeComments=*/true);
  return Next && Next->is(tok::comment) &&
                 Sources.getSpellingLineNumber(Next->getLocation()) ==
                     Sources.getSpellingLineNumber(Last)
             ? Next->getLocation()
             : Last;
}

ir::Edits SourceText::addBlockAfter(ir::Range Call,
                                    ArrayRef<std::string> Lines) const {
  if (inFile(Call).isInvalid())
    return {};
  // The statement may be `CHECK(call);`.
  const CharSourceRange Whole = Sources.getExpansionRange(
      SourceRange(locationOf(Call.Begin), locationOf(Call.End)));
  const LangOptions &Language = Macros.getLangOpts();
  const std::optional<Token> Before = Lexer::findPreviousToken(
      Whole.getBegin(), Sources, Language, /*IncludeComments=*/false);
  const std::optional<Token> After =
      Lexer::findNextToken(Whole.getEnd(), Sources, Language);
  if (!Before || !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace) ||
      !After || After->isNot(tok::semi) ||
      !canEdit(rangeOf(After->getLocation())))
    return {};

  const std::string Indent =
      Lexer::getIndentationForLine(Whole.getBegin(), Sources).str();
  const std::string NewLine = lineEnd(After->getLocation()).str() + Indent;
  std::string Step = Indent.size() % 4 == 0 ? "    " : "  ";
  if (Indent.starts_with('\t'))
    Step = "\t";
  std::string Block = NewLine + "{";
  for (const std::string &Line : Lines)
    Block.append(NewLine).append(Step).append(Line);
  return {{rangeOf(withComment(After->getLocation())),
           Lines.size() == 1 ? NewLine + Lines.front() : Block + NewLine + "}",
           ir::Edit::Place::After}};
}

} // namespace mpitidy::frontend
