// Finds the origin of each word of a copy, and the names of MPI's constants.

#include "tool/preprocessed/Copy.h"

#include "lib/mpi/Constant.h"
#include "tool/preprocessed/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mpitidy::tool {

bool PreprocessedCopy::name(MutableArrayRef<Word> From, StringRef Constant) {
  ArrayRef<std::string> Expansion = Constants[Constant];
  From = From.take_front(Expansion.size());
  if (!std::ranges::equal(From, Expansion, {}, &Word::Text,
                          [](StringRef Part) { return Part; }) ||
      any_of(From, [](const Word &Each) { return !Each.Constant.empty(); }))
    return false;
  for (Word &Each : From)
    Each.Constant = Constant;
  return true;
}

void PreprocessedCopy::match(MutableArrayRef<Word> Statement,
                             frontend::File Original,
                             ArrayRef<OriginalWord> Expected,
                             unsigned FirstLineEnd) {
  std::vector<size_t> Places =
      matchWords(to_vector(map_range(Statement, std::mem_fn(&Word::Text))),
                 to_vector_of<StringRef>(
                     map_range(Expected, std::mem_fn(&OriginalWord::Text))));
  // The original may have changed since, or be another file of that name. A
  // true copy lacks only the names of macros, which are mostly in capitals, so
  // other missing names count against the match.
  std::set<size_t> Matched(Places.begin(), Places.end());
  int Balance = 0;
  for (auto [Place, Each] : enumerate(Expected))
    if (Each.Start < FirstLineEnd && isName(Each.Text) && Each.Constant.empty())
      Balance += Matched.contains(Place) ? 1 : -any_of(Each.Text, isLower);
  if (Expected.empty() || Expected.front().Start >= FirstLineEnd || Balance < 0)
    return;

  size_t Next = 0;
  for (auto [At, Place] : enumerate(Places)) {
    // A word that an unknown macro has made belongs where that macro is.
    const OriginalWord &Near = Expected[std::min(
        Place == Unmatched ? Next : Place, Expected.size() - 1)];
    if (!Statement[At].IsMatched)
      Statement[At].Origin = {Original, Near.Begin, Near.End};
    if (Place == Unmatched)
      continue;
    Statement[At].IsMatched = Near.Constant.empty();
    Next = Place + 1;
    if (!Near.Constant.empty() && Near.Place <= At &&
        name(Statement.drop_front(At - Near.Place), Near.Constant))
      for (Word &Before : Statement.slice(At - Near.Place, Near.Place))
        Before.Origin = Statement[At].Origin;
  }
}

void PreprocessedCopy::matchAll(ArrayRef<frontend::File> Originals,
                                ArrayRef<std::vector<OriginalWord>> Expanded,
                                bool JoinsLines) {
  struct Text {
    frontend::File File;
    ArrayRef<OriginalWord> Words;
    std::vector<unsigned> LineStarts = {0};
  };
  StringMap<Text> ByPath;
  for (auto [File, Made] : zip_equal(Originals, Expanded)) {
    Text &New = ByPath[File.Path] = {File, Made};
    for (StringRef Line : split(File.Bytes, '\n'))
      New.LineStarts.push_back(Line.end() - File.Bytes.begin() + 1);
  }
  std::vector<const Text *> Texts;
  for (const Inclusion &Each : Marked.Inclusions) {
    auto Found = Each.IsSystem ? std::nullopt : findOriginal(Each.Name);
    auto Known = Found ? ByPath.find(Found->Path) : ByPath.end();
    Texts.push_back(Known == ByPath.end() ? nullptr : &Known->second);
  }

  for (MutableArrayRef<Word> Rest = Words; !Rest.empty();) {
    // Compilers differ in the line that they give a macro's arguments.
    size_t Size = 0;
    for (int Depth = 0; Size < Rest.size() && Rest[Size].In == Rest[0].In &&
                        (Size == 0 || Rest[Size].Line == Rest[Size - 1].Line ||
                         (JoinsLines && Depth > 0));
         ++Size)
      Depth += (Rest[Size].Text == "(") - (Rest[Size].Text == ")");
    MutableArrayRef<Word> Statement = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
    const Text *From = Texts[Statement[0].In];
    if (!From || Statement[0].Line == 0 ||
        Statement.back().Line >= From->LineStarts.size() ||
        Statement.back().Line < Statement[0].Line)
      continue;
    auto WordsFrom = [&](unsigned Line) {
      return partition_point(From->Words, [&](const OriginalWord &Each) {
        return Each.Start < From->LineStarts[Line - 1];
      });
    };
    // What follows a macro's last argument may have been put on its first line.
    const OriginalWord *First = WordsFrom(Statement[0].Line);
    const OriginalWord *Last = WordsFrom(Statement.back().Line + 1);
    if (JoinsLines)
      Last += std::min<size_t>(From->Words.end() - Last, Size);
    match(Statement, From->File, {First, Last},
          From->LineStarts[Statement[0].Line]);
  }
}

/// Whether these words can only be the expansion of a constant. That does not
/// hold for `-1` or a null pointer, which programs also write.
static bool isEvident(ArrayRef<std::string> Expansion) {
  constexpr size_t LongNumber = 5;
  auto Has = [&](StringRef Word) { return is_contained(Expansion, Word); };
  return any_of(Expansion,
                [&](StringRef Word) {
                  return Word.starts_with("MPI_") ||
                         Word.starts_with("ompi_") ||
                         (isDigit(Word.front()) && Word.size() >= LongNumber &&
                          Has("-"));
                }) ||
         (Has("*") && !Has("0"));
}

/// Whether a `-1` or `-2` that an unknown macro has made, such as one from a
/// flag, may be one of MPI's special ranks.
static bool mayBeSpecialRank(const std::optional<frontend::Span> &Macro) {
  return Macro &&
         !is_contained({"EOF", "MAP_FAILED", "SIG_ERR"},
                       Macro->In.Bytes.slice(Macro->Begin, Macro->End));
}

/// Recognises constants by their expansion alone, among the words that no
/// original has explained.
void PreprocessedCopy::nameEvidentConstants() {
  StringMap<std::vector<StringRef>> ByFirstWord;
  // The model lists a constant before its synonyms.
  for (const mpi::Constant &Each : mpi::constants())
    if (auto Known = Constants.find(Each.Name);
        Known != Constants.end() && isEvident(Known->second))
      ByFirstWord[Known->second.front()].push_back(Each.Name);
  for (auto [At, Each] : enumerate(Words)) {
    if (Marked.Inclusions[Each.In].IsSystem || !Each.Constant.empty())
      continue;
    HasLostNames |=
        (!Each.Origin && Each.Text.starts_with("MPI_")) ||
        (At > 0 && !Each.IsMatched && Words[At - 1].Text == "-" &&
         is_contained({"1", "2"}, Each.Text) && mayBeSpecialRank(Each.Origin));
    // The parentheses of a call are no part of a constant.
    if (At > 0 && Each.Text == "(" && isName(Words[At - 1].Text) &&
        !is_contained({"return", "case"}, Words[At - 1].Text))
      continue;
    if (auto Known = ByFirstWord.find(Each.Text); Known != ByFirstWord.end())
      for (StringRef Constant : Known->second)
        if (name(MutableArrayRef(Words).drop_front(At), Constant))
          break;
  }
}

} // namespace mpitidy::tool
