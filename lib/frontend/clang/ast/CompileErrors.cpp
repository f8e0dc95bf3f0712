#include "lib/frontend/clang/ast/CompileErrors.h"

using namespace clang;

namespace mpitidy::frontend {

/// The text before `At`, back to the last of these characters.
static StringRef textSince(StringRef Stops, SourceLocation At,
                           const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedLoc(At);
  const StringRef Before = Sources.getBufferData(File).take_front(Offset);
  return Before.substr(Before.find_last_of(Stops) + 1).ltrim();
}

static bool isInInclude(SourceLocation At, const SourceManager &Sources) {
  StringRef Line = textSince("\n", At, Sources);
  return Line.consume_front("#") && (Line.ltrim().starts_with("include") ||
                                     Line.ltrim().starts_with("embed"));
}

CompileErrors::CompileErrors(Preprocessor &Macros,
                             ArrayRef<SourceLocation> Errors)
    : Macros(Macros), Sources(Macros.getSourceManager()) {
  for (const SourceLocation At : Errors) {
    if (At.isInvalid())
      continue;
    const SourceLocation Place = Sources.getExpansionLoc(At);
    Places.push_back(Place);
    if (isInInclude(Place, Sources))
      MissingFiles.push_back(Place);
    else if (mayBeStatementMacro(Sources.getSpellingLoc(At)))
      MissingMacros.push_back(Place);
    noteDeclarators(Place);
    // C takes `T (*rows)[3]` for a call, and objects only to the subscript.
    if (const StringRef Before = textSince(";{}\n", Place, Sources);
        Before.contains("(*") && Before.ends_with(")"))
      noteDeclarators(Place.getLocWithOffset(-static_cast<int>(Before.size())));
  }
  llvm::sort(Places);
  llvm::sort(MissingFiles);
  llvm::sort(MissingMacros);
}

static std::size_t countAmong(ArrayRef<SourceLocation> Sorted,
                              SourceRange Tokens,
                              const SourceManager &Sources) {
  if (Sorted.empty() || Tokens.isInvalid())
    return 0;
  const CharSourceRange Text = Sources.getExpansionRange(Tokens);
  const auto *First = llvm::lower_bound(Sorted, Text.getBegin());
  return std::upper_bound(First, Sorted.end(), Text.getEnd()) - First;
}

std::size_t CompileErrors::countIn(SourceRange Tokens) const {
  return countAmong(Places, Tokens, Sources);
}

bool CompileErrors::lacksFileIn(SourceRange Tokens) const {
  return countAmong(MissingFiles, Tokens, Sources) > 0;
}

bool CompileErrors::lacksMacroIn(SourceRange Tokens) const {
  return countAmong(MissingMacros, Tokens, Sources) > 0;
}

/// An unknown name that is a statement on its own can only be a macro. One with
/// arguments is taken for a function unless it is in capitals.
bool CompileErrors::mayBeStatementMacro(SourceLocation At) const {
  llvm::SmallVector<Token, 2> Two;
  scan(At, [&](const Token &Next) {
    Two.push_back(Next);
    return Two.size() < 2;
  });
  if (Two.size() < 2 || Two[0].isNot(tok::raw_identifier))
    return false;
  if (Two[1].is(tok::l_paren))
    return Two[0].getRawIdentifier().upper() == Two[0].getRawIdentifier();
  return Two[1].isOneOf(tok::semi, tok::r_brace) || Two[1].isAtStartOfLine();
}

/// Reads the text from `At` to its semicolon as a declaration.
void CompileErrors::noteDeclarators(SourceLocation At) {
  llvm::SmallVector<StringRef> Names;
  int Depth = 0;
  bool InInitializer = false;
  bool FollowsType = false;
  scan(At, [&](const Token &Next) {
    if (Next.is(tok::semi))
      return false;
    if (Next.is(tok::raw_identifier) && FollowsType && !InInitializer)
      Names.push_back(Next.getRawIdentifier());
    Depth += Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
             Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    const bool Separates = Depth == 0 && Next.is(tok::comma) && !Names.empty();
    InInitializer = Next.is(tok::equal) || (InInitializer && !Separates);
    // A type may also be followed by a parenthesis, as in `T (*rows)[3]`.
    FollowsType =
        Depth == 0
            ? Separates ||
                  Next.isOneOf(tok::raw_identifier, tok::star, tok::amp,
                               tok::ampamp, tok::greater, tok::greatergreater)
            : Names.empty() && Next.is(tok::star);
    return Depth >= 0;
  });
  if (Depth == 0)
    for (const StringRef Name : Names)
      Declarators[Name].push_back(At);
}

bool CompileErrors::mayHide(const NamedDecl *Found, SourceLocation Use) const {
  if (Use.isInvalid() || !Found->getIdentifier() || isa<FunctionDecl>(Found))
    return false;
  const auto Rivals = Declarators.find(Found->getName());
  if (Rivals == Declarators.end())
    return false;
  Use = Sources.getExpansionLoc(Use);
  const SourceLocation Declared = Sources.getExpansionLoc(Found->getLocation());
  return llvm::any_of(Rivals->second, [&](SourceLocation At) {
    if (Use < At || !Sources.isWrittenInSameFile(At, Use) ||
        (At <= Declared && Declared <= Use))
      return false;
    int Depth = 0;
    scan(At, [&](const Token &Next) {
      Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
      return Depth >= 0 && Next.getLocation() < Use;
    });
    return Depth >= 0;
  });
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
