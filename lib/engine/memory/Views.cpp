#include "lib/engine/memory/Views.h"

#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Builtins.h"

namespace mpitidy::engine {

namespace {

struct Dimension {
  Integer Count;
  Integer Extent;
  Integer Stride;
};

enum class Gaps : std::uint8_t { None, Unknown, Some };

} // namespace

/// An array is taken to have more than one element along an extent that is not
/// known, since its program would otherwise not need that dimension.
static Gaps findGaps(const Constraints &Known, llvm::ArrayRef<Dimension> All,
                     std::int64_t ElementSize) {
  auto IsPositive = [&](const Integer &Number) {
    return Known.range(Number).Low > 0;
  };
  if (llvm::any_of(All, [&](const Dimension &Each) {
        return Known.range(Each.Count).High <= 0;
      }))
    return Gaps::None;
  Gaps Found = Gaps::None;
  Integer Packed = ElementSize;
  // Whether some earlier dimension is cut to a single element, whether some is
  // cut to a part, and whether all are whole.
  bool IsSliced = false;
  bool IsCut = false;
  bool IsWhole = true;
  for (const Dimension &Each : All) {
    Integer Skipped = Each.Stride - Packed;
    if (Each.Count != 1 && Skipped != 0) {
      bool IsApart = IsPositive(Skipped) || IsPositive(0 - Skipped);
      bool HasSeveral = IsPositive(Each.Count - 1) ||
                        (Each.Extent - Each.Count).constant() ||
                        Packed == ElementSize;
      if (IsSliced || ((IsCut || IsApart) && HasSeveral))
        return Gaps::Some;
      // An array from out of view is taken to be contiguous.
      if (!IsWhole || Each.Stride.isLost() || IsApart)
        Found = Gaps::Unknown;
    }
    IsSliced |= Each.Count == 1 && Each.Extent != 1;
    IsCut |= IsPositive(Each.Extent - Each.Count);
    IsWhole &= Each.Count == Each.Extent;
    Packed = Packed * Each.Count;
  }
  return Found;
}

Value pack(Memory &Heap, const ir::Node &Call, llvm::ArrayRef<Value> Given) {
  auto Number = [&](std::size_t Index) {
    return Heap.Now.Known.simplify(toInteger(Heap, Given[Index]));
  };
  llvm::SmallVector<Dimension, 4> All;
  Integer Bytes = Call.Element->Size;
  for (std::size_t Index = 1; Index < Given.size(); Index += 3) {
    All.push_back({Number(Index), Number(Index + 1), Number(Index + 2)});
    Bytes = Bytes * All.back().Count;
  }
  Gaps Found = Call.Element->Size > 0
                   ? findGaps(Heap.Now.Known, All, Call.Element->Size)
                   : Gaps::Unknown;
  if (Found == Gaps::None)
    return Given[0];
  // The copy is written back when the call returns, and nothing looks before.
  if (Call.MayWrite && Given[0].Target)
    Heap.forget(*Given[0].Target);
  // The handles in it are not followed into the copy.
  Heap.escape(Given[0], /*ReadOnly=*/true);
  return allocate(Heap, Call, Found == Gaps::Some ? Bytes : Integer(),
                  Heap.unknownCell());
}

} // namespace mpitidy::engine
