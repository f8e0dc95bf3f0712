#include "tool/preprocessed/Copy.h"

#include "tool/preprocessed/Words.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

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

bool PreprocessedCopy::isReplaced(size_t Offset) const {
  auto After = Headers.upper_bound(Offset);
  return After != Headers.begin() && Offset < std::prev(After)->second.End;
}

void PreprocessedCopy::splitLines() {
  for (const MarkedLine &Line : Marked.Lines)
    if (!Line.Text.ltrim().starts_with("#") &&
        !isReplaced(Line.Text.begin() - Copy.Bytes.begin()))
      for (StringRef Text : splitWords(Line.Text))
        Words.push_back(
            {Text, Line.In, Line.Number,
             static_cast<size_t>(Text.begin() - Copy.Bytes.begin())});
}

/// Returns the user's original files, each header before the file that includes
/// it.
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
