#include "lib/ir/storage/SourceTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace mpitidy::ir {

SourceTable::SourceTable(const Syntax &Live, std::vector<Position> Used,
                         llvm::StringRef Folder)
    : UsualLowerBound(Live.lowerBound("", 0)) {
  std::ranges::sort(Used);
  Used.erase(llvm::unique(Used), Used.end());
  llvm::StringMap<unsigned> FileNumbers;
  llvm::StringRef LastPath;
  unsigned LastFile = 0;
  auto NumberOf = [&](llvm::StringRef Path) {
    if (LastFile && Path.data() == LastPath.data())
      return LastFile;
    auto [Known, IsNew] = FileNumbers.try_emplace(Path, Files.size() + 1);
    if (IsNew) {
      llvm::SmallString<256> Whole(Path);
      if (!Folder.empty())
        llvm::sys::path::make_absolute(Folder, Whole);
      Files.emplace_back(Whole);
    }
    LastPath = Path;
    return LastFile = Known->second;
  };
  for (Position At : Used) {
    if (!At)
      continue;
    Stretch Own{.First = At, .ShownAt = Live.shownAt(At)};
    if (const std::optional<Location> Shown = Live.locate(At))
      Own = {At, NumberOf(Shown->Path), Shown->Offset, Shown->Line,
             Own.ShownAt};
    const Stretch *Last = Stretches.empty() ? nullptr : &Stretches.back();
    if (!Last || Last->File != Own.File || Last->Line != Own.Line ||
        Last->Offset + (At - Last->First) != Own.Offset ||
        Last->ShownAt + (At - Last->First) != Own.ShownAt)
      Stretches.push_back(Own);
  }
}

const SourceTable::Stretch *SourceTable::find(Position At) const {
  auto After = llvm::partition_point(
      Stretches, [&](const Stretch &Each) { return Each.First <= At; });
  return After == Stretches.begin() ? nullptr : &*std::prev(After);
}

Position SourceTable::shownAt(Position At) const {
  const Stretch *Found = find(At);
  return Found ? Found->ShownAt + (At - Found->First) : 0;
}

std::optional<Location> SourceTable::locate(Position At) const {
  const Stretch *Found = find(At);
  if (!Found || !Found->File || Found->File > Files.size())
    return std::nullopt;
  return Location{Files[Found->File - 1],
                  static_cast<unsigned>(Found->Offset + (At - Found->First)),
                  Found->Line};
}

} // namespace mpitidy::ir
