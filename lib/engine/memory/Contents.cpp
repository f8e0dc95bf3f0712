#include "lib/engine/memory/Contents.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

static Cell cut(const Cell &Whole, std::int64_t Begin, std::int64_t End) {
  bool Splits = Whole.Width != 0 &&
                ((Begin - Whole.Begin) % Whole.Width != 0 ||
                 (End != Whole.End && (End - Whole.Begin) % Whole.Width != 0));
  return (Splits ? Cell::unknown(0) : Whole).over(Begin, End);
}

template <typename Cells>
static auto firstEndingAfter(Cells &All, std::int64_t Offset) {
  return llvm::partition_point(
      All, [&](const Cell &Each) { return Each.End <= Offset; });
}

Cell Contents::pieceAt(std::int64_t Begin, std::int64_t End) const {
  assert(Begin <= End && "a piece does not run backwards");
  const Cell *Next = firstEndingAfter(Cells, Begin);
  if (Next == Cells.end())
    return cut(Background, Begin, End);
  if (Next->Begin <= Begin)
    return cut(*Next, Begin, std::min(End, Next->End));
  return cut(Background, Begin, std::min(End, Next->Begin));
}

llvm::ArrayRef<Cell> Contents::cellsIn(std::int64_t Begin,
                                       std::int64_t End) const {
  return llvm::ArrayRef(firstEndingAfter(Cells, Begin), Cells.end())
      .take_while([&](const Cell &Each) { return Each.Begin < End; });
}

llvm::SmallVector<Cell, 4> Contents::pieces(std::int64_t Begin,
                                            std::int64_t End) const {
  llvm::SmallVector<Cell, 4> All;
  for (std::int64_t At = Begin; At < End; At = All.back().End)
    All.push_back(pieceAt(At, End));
  return All;
}

void Contents::write(const Cell &Written) {
  if (Written.Begin >= Written.End)
    return;
  Cell *First = firstEndingAfter(Cells, Written.Begin);
  if (First != Cells.end() && First->Begin == Written.Begin &&
      First->End == Written.End) {
    *First = Written;
    return;
  }
  Cell *Last = std::find_if(First, Cells.end(), [&](const Cell &Each) {
    return Each.Begin >= Written.End;
  });
  if (First == Last) {
    Cells.insert(First, Written);
    return;
  }
  llvm::SmallVector<Cell, 3> Replacement;
  if (First->Begin < Written.Begin)
    Replacement.push_back(cut(*First, First->Begin, Written.Begin));
  Replacement.push_back(Written);
  if (std::prev(Last)->End > Written.End)
    Replacement.push_back(
        cut(*std::prev(Last), Written.End, std::prev(Last)->End));
  Cells.insert(Cells.erase(First, Last), Replacement.begin(),
               Replacement.end());
}

} // namespace mpitidy::engine
