#include "tool/preprocessed/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mpitidy::tool {

static size_t lengthOfWord(StringRef Text) {
  if (Text.front() != '"' && Text.front() != '\'')
    return std::max<size_t>(
        Text.take_while([](char Each) { return isAlnum(Each) || Each == '_'; })
            .size(),
        1);
  for (size_t At = 1; At < Text.size(); At += Text[At] == '\\' ? 2 : 1)
    if (Text[At] == Text.front())
      return At + 1;
  return 1;
}

std::vector<StringRef> splitWords(StringRef Line) {
  std::vector<StringRef> Words;
  for (Line = Line.ltrim(); !Line.empty();
       Line = Line.drop_front(Words.back().size()).ltrim())
    Words.push_back(Line.take_front(lengthOfWord(Line)));
  return Words;
}

bool isName(StringRef Word) {
  return isAlpha(Word.front()) || Word.front() == '_';
}

std::vector<size_t> matchWords(ArrayRef<StringRef> Copy,
                               ArrayRef<StringRef> Original) {
  constexpr size_t MostCells = 1U << 22U;
  std::vector<size_t> Places(Copy.size(), Unmatched);
  size_t Same = 0;
  for (; Same < std::min(Copy.size(), Original.size()) &&
         Copy[Same] == Original[Same];
       ++Same)
    Places[Same] = Same;
  Copy = Copy.drop_front(Same);
  Original = Original.drop_front(Same);
  size_t Width = Original.size() + 1;
  if ((Copy.size() + 1) * Width > MostCells)
    return Places;

  // A cell has the length of the subsequence from those two words on.
  std::vector<std::uint16_t> Cells((Copy.size() + 1) * Width);
  auto Best = [&](size_t A, size_t B) -> std::uint16_t & {
    return Cells[A * Width + B];
  };
  for (size_t A = Copy.size(); A-- > 0;)
    for (size_t B = Original.size(); B-- > 0;)
      Best(A, B) = Copy[A] == Original[B]
                       ? Best(A + 1, B + 1) + 1
                       : std::max(Best(A + 1, B), Best(A, B + 1));
  for (size_t A = 0, B = 0; A < Copy.size() && B < Original.size();)
    if (Copy[A] == Original[B])
      Places[Same + A++] = Same + B++;
    else
      ++(Best(A + 1, B) >= Best(A, B + 1) ? A : B);
  return Places;
}

} // namespace mpitidy::tool
