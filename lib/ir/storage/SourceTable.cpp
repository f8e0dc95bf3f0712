#include "lib/ir/storage/SourceTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mpitidy::ir {

using llvm::StringRef;

SourceTable::SourceTable(const Syntax &Live, llvm::ArrayRef<Range> Ranges,
                         std::map<Position, Position> &Renumbered)
    : UsualLowerBound(Live.lowerBound("")) {
  Renumbered = {{0, 0}};
  for (const Range &Each : Ranges)
    for (Position At : {Each.Begin, Each.End})
      if (Renumbered.try_emplace(At).second)
        Renumbered.try_emplace(Live.shownAt(At));
  for (auto [Number, Entry] : llvm::enumerate(Renumbered))
    Entry.second = Number;

  llvm::StringMap<unsigned> FileNumbers;
  for (Position At : llvm::drop_begin(llvm::make_first_range(Renumbered))) {
    Place &Made = Places.emplace_back();
    Made.ShownAt = Renumbered.at(Live.shownAt(At));
    const std::optional<Location> Shown = Live.locate(At);
    if (!Shown)
      continue;
    auto [Known, IsNew] =
        FileNumbers.try_emplace(Shown->Path, Files.size() + 1);
    if (IsNew)
      Files.push_back({Shown->Path.str()});
    Made = {Known->second, Shown->Offset, Shown->Line, Made.ShownAt};
  }

  // In the order of the files, each text extends the last excerpt or opens one.
  std::map<std::pair<unsigned, Range>, Range> ByOffset;
  for (const Range &Each : Ranges)
    if (const Range Own{Renumbered[Each.Begin], Renumbered[Each.End]})
      ByOffset[{find(Own.Begin)->Offset, Own}] = Each;
  for (const auto &[Key, Original] : ByOffset)
    if (const std::string Text = Live.text(Original); !Text.empty())
      addText(Key.second, Text);
}

void SourceTable::copyLowerBound(const Syntax &Live, StringRef Array) {
  if (Live.lowerBound(Array) != UsualLowerBound)
    LowerBounds.emplace(Array, Live.lowerBound(Array));
}

void SourceTable::addText(Range Where, const std::string &Text) {
  const Place &Begin = *find(Where.Begin);
  if (!Begin.File) {
    Texts[Where] = Text;
    return;
  }
  std::map<unsigned, std::string> &Excerpts = Files[Begin.File - 1].Excerpts;
  if (Excerpts.empty() ||
      Excerpts.rbegin()->first + Excerpts.rbegin()->second.size() <
          Begin.Offset)
    Excerpts[Begin.Offset];
  auto &[Start, Excerpt] = *Excerpts.rbegin();
  const StringRef Had =
      StringRef(Excerpt).substr(Begin.Offset - Start, Text.size());
  if (!Text.starts_with(Had)) {
    Texts[Where] = Text;
    return;
  }
  Excerpt += StringRef(Text).drop_front(Had.size());
  Lengths[Where] = Text.size();
}

const SourceTable::Place *SourceTable::find(Position At) const {
  return At && At <= Places.size() ? &Places[At - 1] : nullptr;
}

std::string SourceTable::text(Range Where) const {
  if (auto Whole = Texts.find(Where); Whole != Texts.end())
    return Whole->second;
  const auto Length = Lengths.find(Where);
  const std::optional<Location> Begin = locate(Where.Begin);
  if (Length == Lengths.end() || !Begin)
    return "";
  const auto &Excerpts = Files[find(Where.Begin)->File - 1].Excerpts;
  const auto After = Excerpts.upper_bound(Begin->Offset);
  if (After == Excerpts.begin())
    return "";
  const auto &[Start, Excerpt] = *std::prev(After);
  return StringRef(Excerpt).substr(Begin->Offset - Start, Length->second).str();
}

Position SourceTable::shownAt(Position At) const {
  const Place *Found = find(At);
  return Found ? Found->ShownAt : 0;
}

std::optional<Location> SourceTable::locate(Position At) const {
  const Place *Found = find(At);
  if (!Found || !Found->File || Found->File > Files.size())
    return std::nullopt;
  return Location{Files[Found->File - 1].Path, Found->Offset, Found->Line};
}

std::optional<std::int64_t> SourceTable::lowerBound(StringRef Array) const {
  const auto Found = LowerBounds.find(Array);
  return Found == LowerBounds.end() ? UsualLowerBound : Found->second;
}

std::string SourceTable::subarrayOf(const Node &Pack) const {
  const auto Found = Subarrays.find(Pack.Where.Begin);
  return Found == Subarrays.end() ? "" : Found->second;
}

} // namespace mpitidy::ir
