#include "tool/preprocessed/Copy.h"

#include "lib/mpi/Constant.h"
#include "tool/Paths.h"
#include "tool/preprocessed/Words.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

static bool isName(StringRef Word) {
  return isAlpha(Word.front()) || Word.front() == '_';
}

PreprocessedCopy::PreprocessedCopy(const Unit &Source,
                                   IntrusiveRefCntPtr<vfs::FileSystem> Files)
    : Source(Source), Files(std::move(Files)),
      Copy(load(realPath(Source.File))), Marked(Copy.Bytes) {}

/// A marker may name anything, so only regular files are read.
frontend::File PreprocessedCopy::load(StringRef Path) {
  auto [Known, IsNew] = Loaded.try_emplace(Path);
  if (IsNew)
    if (auto Status = Files->status(Path); Status && Status->isRegularFile())
      if (auto Text = Files->getBufferForFile(Path))
        Known->second = std::move(*Text);
  return {Known->first(), Known->second ? Known->second->getBuffer() : ""};
}

/// The preprocessor ran in the build's folder, or else most likely beside the
/// copy or above it.
std::optional<frontend::File> PreprocessedCopy::findOriginal(StringRef Name) {
  if (Name.empty() || Name.starts_with("<"))
    return std::nullopt;
  SmallVector<StringRef> Folders = {sys::path::parent_path(Copy.Path),
                                    Source.Folder};
  if (!Marked.Folder.empty())
    Folders.insert(Folders.begin(), Marked.Folder);
  for (StringRef Above = sys::path::parent_path(Copy.Path); !Above.empty();
       Above = sys::path::parent_path(Above))
    Folders.push_back(Above);
  for (StringRef Folder : Folders)
    if (frontend::File Found = load(realPath(Name, Folder));
        !Found.Bytes.empty() && Found.Path != Copy.Path)
      return Found;
  return std::nullopt;
}

frontend::File PreprocessedCopy::mainFile() {
  return findOriginal(Marked.MainName).value_or(Copy);
}

/// A project may have an mpi.h of its own.
bool PreprocessedCopy::isMpiHeader(const Inclusion &Each) {
  if (sys::path::filename(Each.Name) != "mpi.h")
    return false;
  std::optional<frontend::File> Found = findOriginal(Each.Name);
  return !Found || Found->Bytes.contains("MPI_ERR_TRUNCATE");
}

/// The name by which Clang finds the system's header, or its own in place of
/// another compiler's. Empty if there is none.
static StringRef standardName(StringRef Path,
                              const clang::HeaderSearchOptions &Search) {
  if (size_t At = Path.rfind("/include/c++/"); At != StringRef::npos)
    return Path.substr(At).split("c++/").second.split('/').second;
  if (Path.contains("/gcc/") || Path.contains("/clang/"))
    return Path.rsplit("/include/").second;
  StringRef Shortest;
  for (const clang::HeaderSearchOptions::Entry &Each : Search.UserEntries)
    if (StringRef Name = Path;
        Name.consume_front(Each.Path + "/") && sys::fs::exists(Path) &&
        (Shortest.empty() || Name.size() < Shortest.size()))
      Shortest = Name;
  return Shortest;
}

void PreprocessedCopy::chooseHeaders(clang::HeaderSearchOptions &Search) {
  for (Inclusion &Each : Marked.Inclusions) {
    if (Each.Name.empty() || isReplaced(Each.Begin))
      continue;
    if (isMpiHeader(Each)) {
      Each.IsSystem = true;
      MpiHeader = &Each;
      std::optional<frontend::File> Found = findOriginal(Each.Name);
      if (!Found)
        continue;
      Headers[Each.Begin] = {Each.End, "<mpi.h>"};
      // It is searched before any other MPI's, even one that `-I` names.
      StringRef Folder = sys::path::parent_path(
          sys::path::is_absolute(Each.Name) ? Each.Name : Found->Path);
      for (clang::HeaderSearchOptions::Entry &Other : Search.UserEntries)
        if (Other.Group == clang::frontend::Angled &&
            Files->exists(Other.Path + "/mpi.h"))
          Other.Group = clang::frontend::After;
      Search.UserEntries.emplace(Search.UserEntries.begin(), Folder,
                                 clang::frontend::System, false, true);
    } else if (StringRef Name = standardName(Each.Name, Search);
               Each.IsSystem && !Name.empty()) {
      Headers[Each.Begin] = {Each.End, ("<" + Name + ">").str()};
    }
  }
}

bool PreprocessedCopy::isReplaced(size_t Offset) const {
  auto After = Headers.upper_bound(Offset);
  return After != Headers.begin() && Offset < std::prev(After)->second.End;
}

void PreprocessedCopy::splitLines() {
  for (const MarkedLine &Line : Marked.Lines)
    if (!Line.IsMarker && !isReplaced(Line.Text.begin() - Copy.Bytes.begin()))
      for (StringRef Text : splitWords(Line.Text))
        Words.push_back(
            {Text, Line.In, Line.Number,
             static_cast<size_t>(Text.begin() - Copy.Bytes.begin())});
}

/// A header comes before the file that includes it.
std::vector<frontend::File> PreprocessedCopy::findOriginals() {
  std::vector<const Inclusion *> Own;
  for (const Inclusion &Each : Marked.Inclusions)
    if (!Each.IsSystem && !isReplaced(Each.Begin))
      Own.push_back(&Each);
  std::ranges::stable_sort(Own, {}, [&](const Inclusion *Each) {
    return std::pair(Each->Name == Marked.MainName, Each->End);
  });
  std::vector<frontend::File> Originals;
  std::set<StringRef> Seen;
  for (const Inclusion *Each : Own)
    if (std::optional<frontend::File> Found = findOriginal(Each->Name);
        Found && Seen.insert(Found->Path).second)
      Originals.push_back(*Found);
  return Originals;
}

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
  // The original may have changed since, or be another file of that name. Only
  // a macro's name is missing from a true copy, and those are mostly capitals.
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
    Statement[At].Origin = {Original, Near.Begin, Near.End};
    if (Place == Unmatched)
      continue;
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

/// Whether no one would write these words but for the constant. `-1` and a null
/// pointer are not such.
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

/// For the words that no original has named.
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
    HasLostNames |= !Each.Origin && Each.Text.starts_with("MPI_");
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

std::string PreprocessedCopy::writeText() {
  std::string Text;
  if (!MpiHeader || !isReplaced(MpiHeader->Begin))
    for (const auto &[Name, Expansion] : Constants)
      if (any_of(Words,
                 [&](const Word &Each) { return Each.Constant == Name; }))
        Text += "#define " + Name.str() + " " + join(Expansion, " ") + "\n";

  MutableArrayRef<Word> Rest = Words;
  size_t Hidden = 0;
  bool InSystem = false;
  for (const MarkedLine &Line : Marked.Lines) {
    size_t Offset = Line.Text.begin() - Copy.Bytes.begin();
    if (auto Next = Headers.find(Offset); Next != Headers.end()) {
      Text += "#include " + Next->second.Spelling + "\n";
      // A member such as `sa_handler` is a macro that has been expanded once.
      if (std::next(Next) == Headers.end())
        for (auto [Before, Each] : zip(Rest, Rest.drop_front(!Rest.empty())))
          if (Before.Text == "." && isName(Each.Text) &&
              !Each.Text.starts_with("MPI"))
            Text += "#undef " + Each.Text.str() + "\n";
    }
    if (Line.IsMarker || isReplaced(Offset))
      continue;
    if (InSystem != Marked.Inclusions[Line.In].IsSystem) {
      InSystem = !InSystem;
      Text += InSystem ? "# 1 \"system\" 3\n" : "# 1 \"user\"\n";
    }
    const char *Done = Line.Text.begin();
    for (; !Rest.empty() && Rest[0].Text.begin() < Line.Text.end();
         Rest = Rest.drop_front()) {
      Word &Each = Rest[0];
      Text.append(std::exchange(Done, Each.Text.end()), Each.Text.begin());
      if (Hidden) {
        Each.Parsed = std::prev(&Each)->Parsed;
        --Hidden;
      } else if (Each.Constant.empty()) {
        Each.Parsed = Text.size();
        Text += Each.Text;
      } else {
        Each.Parsed = Text.size() + 1;
        Text += " " + Each.Constant.str() + " ";
        Hidden = Constants[Each.Constant].size() - 1;
      }
    }
    Text += '\n';
  }
  return Text;
}

void PreprocessedCopy::restoreC(clang::CompilerInvocation &Invocation) {
  chooseHeaders(Invocation.getHeaderSearchOpts());
  splitLines();
  Expander Macros(Invocation, Files);
  // A copy with markers alone still includes its headers.
  bool IsExpanded = MpiHeader || Marked.MainName.empty();
  if (IsExpanded)
    Constants = Macros.readConstants("<mpi.h>");
  std::vector<frontend::File> Originals = findOriginals();
  matchAll(Originals, Macros.expand(Originals, Constants), /*JoinsLines=*/true);
  if (IsExpanded)
    nameEvidentConstants();
  Restored = MemoryBuffer::getMemBufferCopy(writeText(), Source.File);
  replaceMainFile(Invocation, *Restored);
}

void PreprocessedCopy::matchFortran() {
  splitLines();
  std::vector<frontend::File> Originals = findOriginals();
  std::vector<std::vector<OriginalWord>> Written;
  Written.reserve(Originals.size());
  for (const frontend::File &Each : Originals)
    Written.push_back(wordsAsWritten(Each.Bytes));
  matchAll(Originals, Written, /*JoinsLines=*/false);
}

frontend::Span PreprocessedCopy::locate(StringRef Path, unsigned Begin,
                                        unsigned End) {
  if (Path != Copy.Path) {
    frontend::File Other = load(Path);
    auto Size = static_cast<unsigned>(Other.Bytes.size());
    return {Other, std::min(Begin, Size), std::min(End, Size)};
  }
  if (Words.empty())
    return {Copy};
  auto CountUpTo = [&](size_t Offset) {
    return partition_point(
               Words, [&](const Word &Each) { return Each.Parsed <= Offset; }) -
           Words.begin();
  };
  size_t At = std::max<size_t>(CountUpTo(Begin), 1) - 1;
  const Word &Last =
      Words[std::max<size_t>(CountUpTo(End ? End - 1 : 0), At + 1) - 1];
  while (At > 0 && Words[At - 1].Parsed == Words[At].Parsed)
    --At;
  // Parentheses that a macro puts around its argument are not shown.
  while (&Words[At] != &Last && Words[At].Text == "(" &&
         Words[At].Constant.empty() && Words[At].Origin &&
         !Words[At]
              .Origin->In.Bytes.substr(Words[At].Origin->Begin)
              .starts_with("("))
    ++At;
  const Word &First = Words[At];
  if (!First.Origin)
    return {Copy,
            static_cast<unsigned>(First.Text.begin() - Copy.Bytes.begin()),
            static_cast<unsigned>(Last.Text.end() - Copy.Bytes.begin())};
  frontend::Span Found = *First.Origin;
  if (Last.Origin && Last.Origin->In.Path == Found.In.Path)
    Found.End = std::max(Found.End, Last.Origin->End);
  return Found;
}

} // namespace mpitidy::tool
