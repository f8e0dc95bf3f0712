#include "tool/headers/FileOutline.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace mpitidy::tool {

NameHash hashName(StringRef Name) { return llvm::xxh3_64bits(Name) >> 1U; }

std::vector<Stretch> outlineFile(StringRef Text, bool IsSystem) {
  // All units use one dialect, since they share the result.
  LangOptions Language;
  std::vector<std::string> Implied;
  LangOptions::setLangDefaults(Language, clang::Language::CXX, {}, Implied);
  Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<Stretch> All;
  llvm::DenseMap<NameHash, size_t> LastStretchOf;
  bool InDirective = false;
  bool IsOpen = false;
  StringRef Previous;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    const StringRef Name =
        Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    // With no file, a location is an offset.
    const unsigned Offset = Next.getLocation().getRawEncoding();
    if (Next.isAtStartOfLine())
      InDirective = !IsSystem && Next.is(tok::hash);
    if (std::exchange(Previous, Name) == "pragma" && Name == "pack" &&
        InDirective)
      All.push_back({.Offset = Offset, .Packs = true});
    if (!std::exchange(IsOpen, !InDirective) && !InDirective)
      All.push_back({Offset});
    if (InDirective)
      continue;
    Stretch &Own = All.back();
    ++Own.Tokens;
    Own.Opens += Next.is(tok::l_brace) - Next.is(tok::r_brace);
    if (const NameHash Hash = hashName(Name);
        !Name.empty() &&
        std::exchange(LastStretchOf[Hash], All.size()) != All.size())
      Own.Names.push_back(Hash);
  }
  return All;
}

} // namespace mpitidy::tool
