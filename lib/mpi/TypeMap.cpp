#include "lib/mpi/TypeMap.h"

#include "lib/mpi/Constant.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

using std::int64_t;

namespace mpitidy::mpi {
namespace {

/// Remembers an overflow, so that a whole formula needs one test.
class Arithmetic {
public:
  int64_t add(int64_t Left, int64_t Right) {
    Overflowed |= llvm::AddOverflow(Left, Right, Left) != 0;
    return Left;
  }
  int64_t subtract(int64_t Left, int64_t Right) {
    Overflowed |= llvm::SubOverflow(Left, Right, Left) != 0;
    return Left;
  }
  int64_t multiply(int64_t Left, int64_t Right) {
    Overflowed |= llvm::MulOverflow(Left, Right, Left) != 0;
    return Left;
  }
  [[nodiscard]] bool overflowed() const { return Overflowed; }

private:
  bool Overflowed = false;
};

} // namespace

static bool isSameDatatype(const Constant *Left, const Constant *Right) {
  return Left && Right && Left->Identity == Right->Identity;
}

/// Works out a map's figures from its blocks.
class TypeMap::Builder {
public:
  void append(const Block &Next);
  /// Replaces what there is so far with `Count` copies of it.
  void repeat(int64_t Count, int64_t Stride);
  void padExtent();
  void resize(int64_t NewLowerBound, int64_t Extent);
  Ref finish();

private:
  static bool hasEntries(const TypeMap &Of) {
    return Of.Size != 0 || Of.HasLowerMarker || Of.HasUpperMarker;
  }
  /// `Lowest` and `Highest` are where the outermost copies of `Of` start.
  void includeBounds(const TypeMap &Of, int64_t Lowest, int64_t Highest);
  void includeData(const Block &Next, int64_t Lowest, int64_t Highest);

  TypeMap Map;
  Arithmetic Math;
  bool IsIllegal = false;
};

void TypeMap::Builder::append(const Block &Next) {
  IsIllegal |= !Next.Of || Next.Length < 0;
  if (IsIllegal || Next.Length == 0 || !hasEntries(*Next.Of))
    return;
  const int64_t Last =
      Math.add(Next.Offset, Math.multiply(Next.Length - 1, Next.Of->extent()));
  const auto [Lowest, Highest] = std::minmax(Next.Offset, Last);
  includeBounds(*Next.Of, Lowest, Highest);
  if (Next.Of->Size != 0)
    includeData(Next, Lowest, Highest);
}

void TypeMap::Builder::includeBounds(const TypeMap &Of, int64_t Lowest,
                                     int64_t Highest) {
  const bool IsFirst = !hasEntries(Map);
  const int64_t Lower = Math.add(Lowest, Of.LowerBound);
  if (IsFirst || (Of.HasLowerMarker && !Map.HasLowerMarker))
    Map.LowerBound = Lower;
  else if (Of.HasLowerMarker == Map.HasLowerMarker)
    Map.LowerBound = std::min(Map.LowerBound, Lower);

  const int64_t Upper = Math.add(Highest, Of.UpperBound);
  if (IsFirst || (Of.HasUpperMarker && !Map.HasUpperMarker))
    Map.UpperBound = Upper;
  else if (Of.HasUpperMarker == Map.HasUpperMarker)
    Map.UpperBound = std::max(Map.UpperBound, Upper);

  Map.HasLowerMarker |= Of.HasLowerMarker;
  Map.HasUpperMarker |= Of.HasUpperMarker;
}

void TypeMap::Builder::includeData(const Block &Next, int64_t Lowest,
                                   int64_t Highest) {
  const TypeMap &Of = *Next.Of;
  const int64_t Begin = Math.add(Lowest, Of.TrueBegin);
  const int64_t End = Math.add(Highest, Of.TrueEnd);
  const Constant *BlockDense =
      Next.Length == 1 || Of.extent() == Of.Size ? Of.Dense : nullptr;

  if (Map.Parts.empty()) {
    Map.Dense = BlockDense;
    Map.TrueBegin = Begin;
    Map.TrueEnd = End;
  } else {
    if (Begin != Map.TrueEnd || !isSameDatatype(Map.Dense, BlockDense))
      Map.Dense = nullptr;
    Map.TrueBegin = std::min(Map.TrueBegin, Begin);
    Map.TrueEnd = std::max(Map.TrueEnd, End);
  }
  Map.Size = Math.add(Map.Size, Math.multiply(Next.Length, Of.Size));
  Map.Alignment = std::max(Map.Alignment, Of.Alignment);
  Map.Parts.push_back(Next);
}

void TypeMap::Builder::repeat(int64_t Count, int64_t Stride) {
  IsIllegal |= Count < 0;
  if (Count <= 0 || !hasEntries(Map)) {
    Map = TypeMap();
    return;
  }
  const int64_t Span = Math.multiply(Count - 1, Stride);
  int64_t &Bound = Span < 0 ? Map.LowerBound : Map.UpperBound;
  Bound = Math.add(Bound, Span);
  if (Map.Size == 0)
    return;

  int64_t &TrueBound = Span < 0 ? Map.TrueBegin : Map.TrueEnd;
  TrueBound = Math.add(TrueBound, Span);
  if (Count > 1 && Stride != Map.Size)
    Map.Dense = nullptr;
  Map.Size = Math.multiply(Map.Size, Count);
  Map.Repeats = Count;
  Map.Step = Stride;
}

void TypeMap::Builder::padExtent() {
  const int64_t Excess =
      Math.subtract(Map.UpperBound, Map.LowerBound) % Map.Alignment;
  if (Excess > 0 && !Map.HasUpperMarker)
    Map.UpperBound = Math.add(Map.UpperBound, Map.Alignment - Excess);
}

void TypeMap::Builder::resize(int64_t NewLowerBound, int64_t Extent) {
  Map.LowerBound = NewLowerBound;
  Map.UpperBound = Math.add(NewLowerBound, Extent);
  Map.HasLowerMarker = Map.HasUpperMarker = true;
}

TypeMap::Ref TypeMap::Builder::finish() {
  // Callers take both differences without checking.
  Math.subtract(Map.UpperBound, Map.LowerBound);
  Math.subtract(Map.TrueEnd, Map.TrueBegin);
  if (IsIllegal || Math.overflowed())
    return nullptr;
  return std::make_shared<const TypeMap>(std::move(Map));
}

/// Visits a map's runs, holding each back until it knows that the next does
/// not continue it.
class TypeMap::Walker {
public:
  explicit Walker(llvm::function_ref<bool(const Run &)> Visit) : Visit(Visit) {}

  /// Origins are unsigned so that they may wrap: only the offsets of data are
  /// known to fit.
  bool walk(const TypeMap &Map, std::uint64_t Origin);
  bool flush() { return !Pending.Basic || Visit(Pending); }

private:
  bool walk(const Block &Part, std::uint64_t Origin);
  bool add(const TypeMap &DenseMap, int64_t Copies, std::uint64_t Origin);

  llvm::function_ref<bool(const Run &)> Visit;
  Run Pending;
};

bool TypeMap::Walker::walk(const TypeMap &Map, std::uint64_t Origin) {
  if (Map.Dense)
    return add(Map, 1, Origin);
  for (int64_t Copy = 0; Copy < Map.Repeats; ++Copy, Origin += Map.Step)
    for (const Block &Part : Map.Parts)
      if (!walk(Part, Origin + Part.Offset))
        return false;
  return true;
}

bool TypeMap::Walker::walk(const Block &Part, std::uint64_t Origin) {
  const TypeMap &Of = *Part.Of;
  if (Of.Dense && Of.extent() == Of.Size)
    return add(Of, Part.Length, Origin);
  for (int64_t Copy = 0; Copy < Part.Length; ++Copy, Origin += Of.extent())
    if (!walk(Of, Origin))
      return false;
  return true;
}

bool TypeMap::Walker::add(const TypeMap &DenseMap, int64_t Copies,
                          std::uint64_t Origin) {
  const Constant *Basic = DenseMap.Dense;
  const Run Next{static_cast<int64_t>(Origin + DenseMap.TrueBegin),
                 Copies * (DenseMap.Size / Basic->Size), Basic};
  if (isSameDatatype(Pending.Basic, Basic) &&
      Pending.Offset + Pending.Count * Basic->Size == Next.Offset) {
    Pending.Count += Next.Count;
    return true;
  }
  if (!flush())
    return false;
  Pending = Next;
  return true;
}

bool TypeMap::forEachRun(int64_t Offset,
                         llvm::function_ref<bool(const Run &)> Visit) const {
  Arithmetic Math;
  Math.add(Offset, TrueBegin);
  Math.add(Offset, TrueEnd);
  Walker Runs(Visit);
  return !Math.overflowed() && Runs.walk(*this, Offset) && Runs.flush();
}

TypeMap::Ref TypeMap::predefined(const Constant &Datatype) {
  if (Datatype.Handle != HandleKind::Datatype ||
      Datatype.Means == Meaning::Null)
    return nullptr;
  if (Datatype.Holds == Content::Pair) {
    const int64_t IndexOffset =
        std::max(Datatype.First->Size, Datatype.Second->Alignment);
    return structure({{0, 1, predefined(*Datatype.First)},
                      {IndexOffset, 1, predefined(*Datatype.Second)}});
  }
  auto Map = std::make_shared<TypeMap>();
  Map->Size = Map->UpperBound = Map->TrueEnd = Datatype.Size;
  Map->Alignment = Datatype.Alignment;
  Map->HasLowerMarker = Datatype.Means == Meaning::LowerBound;
  Map->HasUpperMarker = Datatype.Means == Meaning::UpperBound;
  Map->Dense = Datatype.Size != 0 ? &Datatype : nullptr;
  return Map;
}

TypeMap::Ref TypeMap::strided(int64_t Count, int64_t BlockLength,
                              int64_t Stride, const Ref &Of) {
  Builder Map;
  Map.append({0, BlockLength, Of});
  Map.repeat(Count, Stride);
  return Map.finish();
}

TypeMap::Ref TypeMap::indexed(llvm::ArrayRef<Block> Blocks) {
  Builder Map;
  for (const Block &Next : Blocks)
    Map.append(Next);
  return Map.finish();
}

TypeMap::Ref TypeMap::structure(llvm::ArrayRef<Block> Blocks) {
  Builder Map;
  for (const Block &Next : Blocks)
    Map.append(Next);
  Map.padExtent();
  return Map.finish();
}

TypeMap::Ref TypeMap::resized(const Ref &Of, int64_t LowerBound,
                              int64_t Extent) {
  Builder Map;
  Map.append({0, 1, Of});
  Map.resize(LowerBound, Extent);
  return Map.finish();
}

/// The part of a row of `Element`s that a subarray selects, with the whole
/// row's extent.
static TypeMap::Ref slice(const TypeMap::SubarrayDimension &Along,
                          const TypeMap::Ref &Element) {
  if (Along.Size < 1 || Along.SubSize < 0 || Along.Start < 0 ||
      Along.Start > Along.Size - Along.SubSize)
    return nullptr;
  Arithmetic Math;
  const int64_t RowExtent = Math.multiply(Along.Size, Element->extent());
  if (Math.overflowed())
    return nullptr;
  return TypeMap::resized(TypeMap::indexed({{Along.Start * Element->extent(),
                                             Along.SubSize, Element}}),
                          0, RowExtent);
}

/// Every distribution deals out blocks in turn; they differ in the blocks'
/// length. Returns 0 if the arguments are illegal.
static int64_t dealtLength(const TypeMap::DistributedDimension &Along) {
  const int64_t EvenShare = llvm::divideCeilSigned(Along.Size, Along.Processes);
  const int64_t Asked = std::min(Along.BlockSize, Along.Size);
  switch (Along.Distribution) {
  case Meaning::DistributeNone:
    return Along.Size;
  case Meaning::DistributeCyclic:
    return Asked == 0 ? 1 : std::max<int64_t>(Asked, 0);
  case Meaning::DistributeBlock:
    if (Asked == 0)
      return EvenShare;
    return Asked < EvenShare ? 0 : Asked;
  default:
    return 0;
  }
}

/// The part of a row of `Element`s that the process at `Coordinate` is dealt,
/// with the whole row's extent.
static TypeMap::Ref deal(const TypeMap::DistributedDimension &Along,
                         int64_t Coordinate, const TypeMap::Ref &Element) {
  Arithmetic Math;
  const int64_t Extent = Element->extent();
  const int64_t RowExtent = Math.multiply(Along.Size, Extent);
  const int64_t Length = dealtLength(Along);
  if (Length == 0 || Math.overflowed())
    return nullptr;

  // Every offset and stride below is within the row, so none overflows.
  const int64_t FullBlocks = Along.Size / Length;
  llvm::SmallVector<TypeMap::Block, 2> Blocks;
  if (Coordinate < FullBlocks) {
    const int64_t Count = (FullBlocks - Coordinate - 1) / Along.Processes + 1;
    const int64_t Stride = Count > 1 ? Along.Processes * Length * Extent : 0;
    Blocks.push_back({Coordinate * Length * Extent, 1,
                      TypeMap::strided(Count, Length, Stride, Element)});
  }
  if (Coordinate == FullBlocks % Along.Processes)
    Blocks.push_back(
        {FullBlocks * Length * Extent, Along.Size % Length, Element});
  return TypeMap::resized(TypeMap::indexed(Blocks), 0, RowExtent);
}

/// Wraps `Element` in each dimension, from the one that varies fastest.
static TypeMap::Ref
nest(std::size_t Dimensions, Meaning Order, TypeMap::Ref Element,
     llvm::function_ref<TypeMap::Ref(std::size_t, const TypeMap::Ref &)> Wrap) {
  if (Dimensions == 0 ||
      (Order != Meaning::OrderC && Order != Meaning::OrderFortran))
    return nullptr;
  for (std::size_t I = 0; I < Dimensions && Element; ++I)
    Element = Wrap(Order == Meaning::OrderC ? Dimensions - 1 - I : I, Element);
  return Element;
}

TypeMap::Ref TypeMap::subarray(llvm::ArrayRef<SubarrayDimension> Dimensions,
                               Meaning Order, const Ref &Of) {
  return nest(Dimensions.size(), Order, Of,
              [&](std::size_t I, const Ref &Element) {
                return slice(Dimensions[I], Element);
              });
}

TypeMap::Ref
TypeMap::distributed(llvm::ArrayRef<DistributedDimension> Dimensions,
                     int64_t Rank, Meaning Order, const Ref &Of) {
  if (Rank < 0)
    return nullptr;
  // The grid of processes is in row-major order, whatever the array's is.
  llvm::SmallVector<int64_t> Coordinates(Dimensions.size());
  for (auto [Along, Coordinate] :
       llvm::reverse(llvm::zip_equal(Dimensions, Coordinates))) {
    if (Along.Size < 1 || Along.Processes < 1)
      return nullptr;
    Coordinate = Rank % Along.Processes;
    Rank /= Along.Processes;
  }
  if (Rank != 0)
    return nullptr;
  return nest(Dimensions.size(), Order, Of,
              [&](std::size_t I, const Ref &Element) {
                return deal(Dimensions[I], Coordinates[I], Element);
              });
}

} // namespace mpitidy::mpi
