#include "tool/since/LineMap.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace mpitidy::tool {

namespace {
struct LinePair {
  size_t Old = 0;
  size_t New = 0;
};
} // namespace

/// The lines that each side has exactly once, in their old order.
static std::vector<LinePair>
uniqueLines(const SourceFile &Old, const SourceFile &New, LineMap::Hunk Part) {
  auto Index = [](const SourceFile &File, LineMap::Lines Range) {
    DenseMap<StringRef, size_t> Only;
    for (size_t Line : seq(Range.Begin, Range.End))
      if (auto [Known, IsNew] = Only.try_emplace(File.code(Line), Line); !IsNew)
        Known->second = 0;
    return Only;
  };
  DenseMap<StringRef, size_t> InOld = Index(Old, Part.Old);
  DenseMap<StringRef, size_t> InNew = Index(New, Part.New);
  std::vector<LinePair> Pairs;
  for (size_t Line : seq(Part.Old.Begin, Part.Old.End))
    if (StringRef Code = Old.code(Line);
        !Code.empty() && InOld.lookup(Code) && InNew.lookup(Code))
      Pairs.push_back({Line, InNew.lookup(Code)});
  return Pairs;
}

/// The longest subsequence that is in order on both sides, last pair first.
static std::vector<LinePair> longestInOrder(ArrayRef<LinePair> Pairs) {
  constexpr size_t None = SIZE_MAX;
  std::vector<size_t> Tails;
  std::vector<size_t> Before;
  for (size_t Index : seq(Pairs.size())) {
    size_t Length = partition_point(Tails,
                                    [&](size_t Tail) {
                                      return Pairs[Tail].New < Pairs[Index].New;
                                    }) -
                    Tails.begin();
    Before.push_back(Length ? Tails[Length - 1] : None);
    Tails.resize(std::max(Tails.size(), Length + 1));
    Tails[Length] = Index;
  }
  std::vector<LinePair> Kept;
  for (size_t At = Tails.empty() ? None : Tails.back(); At != None;
       At = Before[At])
    Kept.push_back(Pairs[At]);
  return Kept;
}

LineMap::LineMap(const SourceFile &Old, const SourceFile &New)
    : Present(Old.lineCount() + 2) {
  Present.back() = New.lineCount() + 1;
  std::vector<Hunk> Parts = {
      {{1, Old.lineCount() + 1}, {1, New.lineCount() + 1}}};
  while (!Parts.empty()) {
    Hunk Part = Parts.back();
    Parts.pop_back();
    auto &[From, To] = Part;
    std::vector<LinePair> Anchors = longestInOrder(uniqueLines(Old, New, Part));
    for (LinePair Anchor : Anchors) {
      Present[Anchor.Old] = Anchor.New;
      Parts.push_back({{Anchor.Old + 1, From.End}, {Anchor.New + 1, To.End}});
      From.End = Anchor.Old;
      To.End = Anchor.New;
    }
    size_t Left = From.End - From.Begin;
    while (!From.empty() && !To.empty() &&
           Old.code(From.Begin) == New.code(To.Begin))
      Present[From.Begin++] = To.Begin++;
    while (!From.empty() && !To.empty() &&
           Old.code(From.End - 1) == New.code(To.End - 1))
      Present[--From.End] = --To.End;
    if (!Anchors.empty() || From.End - From.Begin < Left)
      Parts.push_back(Part);
  }
}

LineMap::Hunk LineMap::hunkAt(size_t OldLine) const {
  if (size_t Kept = Present[OldLine])
    return {{OldLine, OldLine + 1}, {Kept, Kept + 1}};
  size_t Above = OldLine;
  while (Above > 0 && !Present[Above])
    --Above;
  size_t Below = OldLine;
  while (!Present[Below])
    ++Below;
  return {{Above + 1, Below}, {Present[Above] + 1, Present[Below]}};
}

} // namespace mpitidy::tool
