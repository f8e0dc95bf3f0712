#include "tool/since/Versions.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

Versions::Versions(const FormerTree &Tree) : Former(Tree.Texts) {
  findRenames(Tree.Texts);
}

static DenseSet<StringRef> distinctLines(const SourceFile &File) {
  DenseSet<StringRef> Lines;
  for (size_t Line : seq_inclusive<size_t>(1, File.lineCount()))
    Lines.insert(File.code(Line));
  Lines.erase("");
  return Lines;
}

/// Pairs each deleted file with an added one that shares half of its lines, as
/// Git does, or that shares its name and a fifth of its lines. Git itself would
/// miss a file that is moved but not yet staged.
void Versions::findRenames(const frontend::Overlay &Texts) {
  DenseMap<StringRef, SmallVector<StringRef, 1>> Holders;
  StringMap<size_t> Sizes;
  for (const auto &[File, Text] : Texts)
    if (Text && !sys::fs::exists(File))
      for (StringRef Line : distinctLines(Former[File])) {
        Holders[Line].push_back(File);
        ++Sizes[File];
      }
  if (Holders.empty())
    return;

  std::vector<std::tuple<double, StringRef, StringRef>> Likely;
  for (const auto &[Added, Text] : Texts) {
    if (Text)
      continue;
    DenseSet<StringRef> Lines = distinctLines(Present[Added]);
    DenseMap<StringRef, size_t> Shared;
    for (StringRef Line : Lines)
      for (StringRef Deleted : Holders.lookup(Line))
        ++Shared[Deleted];
    for (auto [Deleted, Count] : Shared)
      if (size_t Most = std::max<size_t>(Lines.size(), Sizes[Deleted]);
          2 * Count >= Most ||
          (5 * Count >= Most &&
           sys::path::filename(Deleted) == sys::path::filename(Added)))
        Likely.emplace_back(static_cast<double>(Most) /
                                static_cast<double>(Count),
                            Deleted, Added);
  }
  llvm::sort(Likely);
  for (auto [Distance, Deleted, Added] : Likely)
    if (!PresentNames.contains(Deleted) && !FormerNames.contains(Added)) {
      PresentNames[Deleted] = Added;
      FormerNames[Added] = Deleted;
    }
}

static StringRef renamed(const StringMap<std::string> &Names, StringRef File) {
  auto Found = Names.find(File);
  return Found == Names.end() ? File : Found->second;
}

StringRef Versions::presentName(StringRef FormerFile) const {
  return renamed(PresentNames, FormerFile);
}

StringRef Versions::formerName(StringRef PresentFile) const {
  return renamed(FormerNames, PresentFile);
}

const LineMap &Versions::linesOf(StringRef FormerFile) {
  return Maps
      .try_emplace(FormerFile, Former[FormerFile],
                   Present[presentName(FormerFile)])
      .first->second;
}

} // namespace mpitidy::tool
