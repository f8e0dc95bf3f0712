#include "tool/bridge/fixes/Tokens.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

using Kind = RawToken::Kind;

static std::vector<RawToken> tokenizeC(StringRef Bytes) {
  namespace tok = clang::tok;
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.Bool = Language.RawStringLiterals = true;
  clang::IdentifierTable Keywords(Language);
  clang::Lexer Raw({}, Language, Bytes.begin(), Bytes.begin(), Bytes.end());
  Raw.SetCommentRetentionState(true);

  std::vector<RawToken> All;
  bool InDirective = false;
  for (clang::Token Next;;) {
    Raw.LexFromRawLexer(Next);
    unsigned Offset = Raw.getCurrentBufferOffset() - Next.getLength();
    bool IsLast = Next.is(tok::eof);
    if ((Next.isAtStartOfLine() || IsLast) && std::exchange(InDirective, false))
      All.push_back({Kind::End, "", Offset});
    if (IsLast)
      return All;
    StringRef Text = Bytes.substr(Offset, Next.getLength());
    Kind Is = Next.isLiteral() ? Kind::Literal : Kind::Punctuation;
    if (Next.is(tok::comment))
      Is = Kind::Comment;
    else if (Next.is(tok::raw_identifier))
      Is = Keywords.get(Text).getTokenID() == tok::identifier ? Kind::Name
                                                              : Kind::Keyword;
    else if (Next.is(tok::hash) && !std::exchange(InDirective, true))
      Is = Kind::Directive;
    All.push_back({Is, Text, Offset});
  }
}

static bool isInName(char Each) { return isAlnum(Each) || Each == '_'; }

/// Adds the tokens of `Line`, a part of `Bytes`.
static void tokenizeLine(StringRef Line, StringRef Bytes, StringRef Comment,
                         std::vector<RawToken> &All) {
  while (!(Line = Line.ltrim()).empty()) {
    Kind Is = Kind::Punctuation;
    std::size_t Length = 1;
    if (Line.starts_with(Comment)) {
      Is = Kind::Comment;
      Length = Line.rtrim().size();
    } else if (Line[0] == '"' || Line[0] == '\'') {
      Is = Kind::Literal;
      Length = std::min(Line.find(Line[0], 1), Line.size() - 1) + 1;
    } else if (isInName(Line[0])) {
      Is = isDigit(Line[0]) ? Kind::Literal : Kind::Name;
      Length = Line.take_while(isInName).size();
    } else if (is_contained({"::", "==", "=>", "/=", "<=", ">=", "&&", "||"},
                            Line.take_front(2).str())) {
      Length = 2;
    }
    All.push_back({Is, Line.take_front(Length),
                   static_cast<unsigned>(Line.begin() - Bytes.begin())});
    Line = Line.drop_front(Length);
  }
}

/// Whether the lines look like fixed form: none has a statement in the label
/// columns or ends in a free-form `&`.
static bool looksFixed(ArrayRef<StringRef> Lines) {
  Regex Statement("^ {0,4}[a-bd-zA-BD-Z]|^[^cC*!][^!]{0,70}& *(!.*)?\r?$");
  return none_of(Lines, [&](StringRef Line) {
    return !Line.starts_with("     &") && Statement.match(Line);
  });
}

static std::vector<RawToken> tokenizeFortran(StringRef Bytes) {
  constexpr std::size_t MarkColumn = 5;
  SmallVector<StringRef> Lines;
  Bytes.split(Lines, '\n');
  bool IsFixed = looksFixed(Lines);
  std::vector<RawToken> All;
  bool IsContinued = false;
  for (StringRef Line : Lines) {
    auto Offset = static_cast<unsigned>(Line.begin() - Bytes.begin());
    bool HasCommentMark =
        IsFixed && !Line.empty() && StringRef("cC*!").contains(Line[0]);
    StringRef Code = Line.ltrim();
    if (Code.starts_with("#") && (!IsFixed || Line.find('#') != MarkColumn)) {
      All.push_back({Kind::Directive, Code.take_front(), Offset});
      tokenizeLine(Code.drop_front(), Bytes, "/*", All);
      All.push_back(
          {Kind::End, "", static_cast<unsigned>(Offset + Line.size())});
      continue;
    }
    bool IsComment = HasCommentMark || Code.starts_with("!");
    bool IsSentinel =
        IsComment && Code.size() > 2 && Code[1] == '$' && !isAlpha(Code[2]);
    if (Code.empty() || (IsComment && !IsSentinel)) {
      All.push_back({Kind::Comment, Line.rtrim(), Offset});
      continue;
    }
    if (IsFixed) {
      IsContinued = Line.size() > MarkColumn &&
                    !Line.take_front(MarkColumn).contains('\t') &&
                    !StringRef(" 0\t\r").contains(Line[MarkColumn]);
      if (IsContinued)
        Line = Line.drop_front(MarkColumn + 1);
    }
    if (!IsContinued)
      All.push_back({Kind::End, "", Offset});
    if (IsSentinel)
      All.push_back({Kind::Sentinel, Code.take_front(2), Offset});
    std::size_t First = All.size();
    tokenizeLine(IsSentinel && !(IsFixed && IsContinued) ? Code.drop_front(2)
                                                         : Line,
                 Bytes, "!", All);
    IsContinued = false;
    for (const RawToken &Each : ArrayRef(All).drop_front(First))
      if (!Each.is(Kind::Comment))
        IsContinued = Each.Text == "&";
  }
  All.push_back({Kind::End, "", static_cast<unsigned>(Bytes.size())});
  return All;
}

std::vector<RawToken> tokenize(const frontend::File &Source,
                               ir::SourceLanguage Language) {
  if (Language == ir::SourceLanguage::C)
    return tokenizeC(Source.Bytes);
  if (Language == ir::SourceLanguage::Fortran)
    return tokenizeFortran(Source.Bytes);
  std::vector<RawToken> All;
  for (StringRef Line : split(Source.Bytes, '\n'))
    tokenizeLine(Line, Source.Bytes, "#", All);
  return All;
}

} // namespace mpitidy::tool
