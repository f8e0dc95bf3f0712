#include "lib/frontend/clang/CompileErrors.h"

using namespace clang;

namespace mpitidy::frontend {

CompileErrors::CompileErrors(Preprocessor &Macros,
                             ArrayRef<SourceLocation> Errors)
    : Macros(Macros), Sources(Macros.getSourceManager()) {
  for (const SourceLocation At : Errors)
    if (At.isValid())
      Places.push_back(Sources.getExpansionLoc(At));
  llvm::sort(Places);
}

bool CompileErrors::liesIn(SourceRange Tokens) const {
  if (Places.empty() || Tokens.isInvalid())
    return false;
  const CharSourceRange Text = Sources.getExpansionRange(Tokens);
  const auto First = llvm::lower_bound(Places, Text.getBegin());
  return First != Places.end() && *First <= Text.getEnd();
}

/// Visits the tokens from `Begin` on, except those of preprocessor directives,
/// until `Visit` returns false.
void CompileErrors::scan(SourceLocation Begin,
                         llvm::function_ref<bool(const Token &)> Visit) const {
  const auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Macros.getLangOpts(),
            Text.begin(), Text.begin() + Offset, Text.end());
  bool InDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (!InDirective && !Visit(Next))
      return;
  }
}

bool CompileErrors::leaveBracesUnpaired() const {
  llvm::DenseSet<FileID> Seen;
  return llvm::any_of(Places, [&](SourceLocation At) {
    const FileID File = Sources.getFileID(At);
    int Depth = 0;
    if (Seen.insert(File).second)
      scan(Sources.getLocForStartOfFile(File), [&](const Token &Next) {
        Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
        return Depth >= 0;
      });
    return Depth != 0;
  });
}

bool CompileErrors::leaveParenthesesUnpaired(SourceRange Tokens) const {
  if (!liesIn(Tokens))
    return false;
  const CharSourceRange Text = Sources.getExpansionRange(Tokens);
  int Depth = 0;
  scan(Text.getBegin(), [&](const Token &Next) {
    Depth += Next.is(tok::l_paren) - Next.is(tok::r_paren);
    return Depth >= 0 && Next.getLocation() < Text.getEnd();
  });
  return Depth != 0;
}

Words CompileErrors::wordsBetween(SourceLocation Begin,
                                  SourceLocation End) const {
  Words Found;
  if (Begin.isInvalid() ||
      (End.isValid() && !Sources.isWrittenInSameFile(Begin, End)))
    return Found;
  scan(Begin, [&](const Token &Next) {
    if (End.isValid() ? !(Next.getLocation() < End) : Next.is(tok::semi))
      return false;
    if (Next.is(tok::raw_identifier))
      Found.insert(Next.getRawIdentifier());
    return true;
  });
  // The set grows as it is read.
  std::size_t Done = 0;
  while (Done < Found.size())
    if (const MacroInfo *Macro =
            Macros.getMacroInfo(Macros.getIdentifierInfo(Found[Done++])))
      for (const Token &Part : Macro->tokens())
        if (const IdentifierInfo *Word = Part.getIdentifierInfo();
            Word && Macro->getParameterNum(Word) < 0)
          Found.insert(Word->getName());
  return Found;
}

Words CompileErrors::wordsIn(SourceRange Tokens) const {
  if (Tokens.isInvalid())
    return {};
  const CharSourceRange Text = Sources.getExpansionRange(Tokens);
  return wordsBetween(Text.getBegin(), Text.getEnd().getLocWithOffset(1));
}

} // namespace mpitidy::frontend
