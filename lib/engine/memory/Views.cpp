#include "lib/engine/memory/Views.h"

#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Builtins.h"
#include "lib/ir/Arrays.h"

namespace mpitidy::engine {

namespace {

struct Dimension {
  Integer Count;
  Integer Extent;
  Integer Stride;
  /// It steps over a dimension of which the view takes one element only.
  bool Skips = false;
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

static bool isMarked(const Value &Given) {
  return Given.Origin && Given.Origin->is(ir::Builtin::Pure) &&
         Given.Origin->Name == ir::SkipsElements;
}

static llvm::SmallVector<Dimension, 4>
dimensionsIn(Memory &Heap, llvm::ArrayRef<Value> Given) {
  auto Number = [&](std::size_t Index) {
    return Heap.Now.Known.simplify(toInteger(Heap, Given[Index]));
  };
  llvm::SmallVector<Dimension, 4> All;
  for (std::size_t Index = 1; Index < Given.size(); Index += 3)
    All.push_back({Number(Index), Number(Index + 1), Number(Index + 2),
                   isMarked(Given[Index + 1])});
  return All;
}

/// Like `findGaps`, for dimensions that may be in any order.
static Gaps measure(const Constraints &Known,
                    llvm::SmallVector<Dimension, 4> Left,
                    std::int64_t ElementSize, GappedView &Into) {
  Into.Bytes = Into.Run = ElementSize;
  for (const Dimension &Each : Left) {
    if (Known.range(Each.Count).High <= 0)
      return Gaps::None;
    Into.Bytes = Into.Bytes * Each.Count;
  }
  llvm::erase_if(Left, [&](const Dimension &Each) {
    return Known.range(Each.Count).High <= 1;
  });
  auto Continues = [&](const Dimension &Each) {
    const Interval Gap = Known.range(Each.Stride - Into.Run);
    return Gap.Low == 0 && Gap.High == 0;
  };
  for (auto *Next = llvm::find_if(Left, Continues); Next != Left.end();
       Next = llvm::find_if(Left, Continues)) {
    Into.Run = Into.Run * Next->Count;
    Left.erase(Next);
  }
  if (Left.empty())
    return Gaps::None;
  if (Left.size() == 1)
    Into.Stride = Left.front().Stride;
  auto IsApart = [&](const Dimension &Each) {
    return Each.Skips || Known.range(Each.Stride - Into.Run).Low > 0;
  };
  // A slower dimension cannot fill the gaps of a faster one. A stride that is
  // a bare symbol may be the fastest, wherever it stands.
  auto MayFill = [&](const Dimension &Each) {
    return !IsApart(Each) &&
           (Each.Stride.constant() ||
            Each.Stride.exactlyDividedBy(ElementSize).symbol());
  };
  return !Into.Run.isLost() && llvm::any_of(Left, IsApart) &&
                 llvm::none_of(Left, MayFill)
             ? Gaps::Some
             : Gaps::Unknown;
}

/// The view is all that is known of memory from out of view, so it gives that
/// its size. A pointer with an origin was put in the view during the run.
static void takeSize(Memory &Heap, const Value &First,
                     llvm::ArrayRef<Dimension> All, std::int64_t ElementSize) {
  Object *Target = First.Target;
  const bool IsOwned = First.Origin && First.Origin->is(ir::Builtin::ListData);
  if (!Target || First.Number != 0 ||
      (!IsOwned && (First.Origin || !Target->is(Object::Kind::Foreign))) ||
      !Heap.contents(*Target)->Bytes.isLost())
    return;
  Integer Bytes = ElementSize;
  for (const Dimension &Each : All)
    Bytes = Bytes + (Each.Count - 1) * Each.Stride;
  if (!Bytes.isLost() && Bytes.constant().value_or(0) >= 0)
    Heap.modify(*Target).Bytes = Bytes;
}

namespace {
/// The cells of the object in which `viewInPlace` describes a view with gaps.
enum DescriptionCell : std::uint8_t { FirstCell, RunCell, StrideCell };
} // namespace

/// The pointer has this call for its origin, which leads to the description.
static Value viewInPlace(Memory &Heap, const ir::Node &Call,
                         llvm::ArrayRef<Value> Given) {
  const auto All = dimensionsIn(Heap, Given);
  Value First = Given[0];
  takeSize(Heap, First, All, Call.Element->Size);
  GappedView Found;
  if (!First.Target ||
      measure(Heap.Now.Known, All, Call.Element->Size, Found) != Gaps::Some) {
    First.Origin = First.Origin ? First.Origin : &Call.operand(0);
    return First;
  }
  Object &Description = Heap.create(Object::Kind::Heap, nullptr);
  Heap.begin(Description, Found.Bytes, Heap.unknownCell(), &Call);
  for (const auto &[At, Held] : {std::pair(FirstCell, First),
                                 {RunCell, Value::integer(Found.Run)},
                                 {StrideCell, Value::integer(Found.Stride)}})
    Heap.write(Description, Cell::of(Held, 1).over(At, At + 1));
  First.Origin = &Call;
  return First;
}

std::optional<GappedView> gappedViewAt(Memory &Heap, const Value &Pointer) {
  const ir::Node *Taken = Pointer.Origin;
  if (!Taken || !Taken->is(ir::Builtin::Pack) ||
      Taken->Name != ir::ViewsInPlace)
    return std::nullopt;
  for (const auto &Held : llvm::reverse(Heap.Now.Objects)) {
    if (!Held || Held->SizedBy != Taken)
      continue;
    auto In = [&](DescriptionCell At) {
      return Held->pieceAt(At, At + 1).Holds;
    };
    if (In(FirstCell).sameAs(Pointer))
      return GappedView{&Taken->operand(0), Held->Bytes, In(RunCell).number(),
                        In(StrideCell).number()};
  }
  return std::nullopt;
}

static bool isLastOwner(const Memory &Heap, const Value &Owner,
                        const Value &Heir) {
  const Object *Token = Owner.Target;
  if (!Token || !Token->is(Object::Kind::Heap) || Token->Escaped ||
      Token->IsShared || Heir.Target == Token)
    return false;
  unsigned Owners = 0;
  for (const auto &Held : Heap.Now.Objects) {
    if (!Held)
      continue;
    if (Held->Background.Holds.Target == Token)
      return false;
    for (const Cell &Each : Held->Cells)
      Owners += Each.Holds.Target == Token;
  }
  return Owners == 1;
}

std::optional<Value> runArrayIntrinsic(Memory &Heap, const ir::Node &Call,
                                       llvm::ArrayRef<Value> Given) {
  const llvm::StringRef Name = Call.Name;
  if (Name == ir::IsLastOwner)
    return Value::integer(isLastOwner(Heap, Given[0], Given[1]));
  if (Name == ir::IsCertain)
    return Value::integer(
        Heap.Now.Known.decide(truthOf(Heap, Given[0])).value_or(false));
  if (Name == ir::SkipsElements) {
    Value Result = Given[0];
    Result.Origin =
        Given.size() == 1 || isMarked(Given[1]) ? &Call : &Call.operand(0);
    return Result;
  }
  if (Name != ir::HasNoGaps)
    return std::nullopt;
  GappedView Measured;
  const Gaps Found = measure(Heap.Now.Known, dimensionsIn(Heap, Given),
                             Given[0].constant().value_or(0), Measured);
  return Found == Gaps::Unknown ? Heap.fresh(*Call.Ty)
                                : Value::integer(Found == Gaps::None);
}

Value pack(Memory &Heap, const ir::Node &Call, llvm::ArrayRef<Value> Given) {
  if (Call.Name == ir::ViewsInPlace)
    return viewInPlace(Heap, Call, Given);
  const auto All = dimensionsIn(Heap, Given);
  Integer Bytes = Call.Element->Size;
  for (const Dimension &Each : All)
    Bytes = Bytes * Each.Count;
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
