// The life of objects, and reading and writing them.

#include "lib/engine/memory/Memory.h"

#include "lib/engine/Limits.h"
#include "lib/engine/memory/Layout.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using ir::TypeKind;
using Kind = Value::Kind;

Object &Memory::create(Object::Kind Is, const ir::Type *Element) {
  Object *Made = nullptr;
  if (Is == Object::Kind::Local && !Unused.empty()) {
    Made = Unused.back();
    Unused.pop_back();
    unsigned Id = Made->Id;
    *Made = Object();
    Made->Id = Id;
  } else {
    Made = &All.emplace_back();
    Made->Id = All.size() - 1;
  }
  Made->Is = Is;
  Made->Element = Element;
  Made->IsShared = Is == Object::Kind::Foreign || Is == Object::Kind::Global;
  return *Made;
}

void Memory::begin(Object &Fresh, const Integer &Bytes, const Cell &Background,
                   const ir::Node *SizedBy) {
  auto Made = llvm::makeIntrusiveRefCnt<Contents>();
  Made->Background = Background;
  Made->Bytes = Bytes;
  Made->SizedBy = SizedBy;
  Made->Stamp = ++LastVersion;
  if (Now.Objects.size() <= Fresh.Id)
    Now.Objects.resize(Fresh.Id + 1);
  Now.Objects[Fresh.Id] = std::move(Made);
}

void Memory::end(Object &Dead) {
  if (Dead.Id < Now.Objects.size() && !Dead.IsShared)
    Now.Objects[Dead.Id] = nullptr;
}

void Memory::release(Object &Local) {
  assert(Local.is(Object::Kind::Local) && "only a frame's objects are reused");
  end(Local);
  if (!Local.AddressTaken)
    Unused.push_back(&Local);
}

void Memory::shareAll(bool AsConstants) {
  for (auto [Id, Held] : llvm::enumerate(Now.Objects)) {
    if (!Held || All[Id].Initial)
      continue;
    All[Id].IsShared = true;
    All[Id].IsConstant |= AsConstants && All[Id].is(Object::Kind::Elements);
    All[Id].Initial = Held;
    setSharedSize(All[Id], Held->Bytes);
  }
}

void Memory::setSharedSize(Object &Shared, const Integer &Bytes) {
  SharedSizes[Shared.Id] = Bytes;
}

void Memory::giveSize(Object &Foreign, const Integer &Bytes,
                      const ir::Node *By) {
  Foreign.HasKnownSize = true;
  Foreign.SizedBy = By;
  setSharedSize(Foreign, Bytes);
  auto Correct = [&](Contents *Held) {
    if (Held && Held->Bytes.isLost()) {
      Held->Bytes = Bytes;
      Held->SizedBy = By;
    }
  };
  // The size holds on every path, so the states that share these may see it.
  Correct(Untouched.lookup({Foreign.Id, Now.Epoch}).get());
  Correct(Foreign.Id < Now.Objects.size() ? Now.Objects[Foreign.Id].get()
                                          : nullptr);
}

Cause Memory::causeOfUntouched(const Object &Shared, unsigned Epoch) const {
  const Provenance &Origins = *Algebra.Origins;
  if (Shared.DroppedAt)
    return Origins.causeOf(Shared.DroppedAt);
  // The contents are unknown for the same reason as the pointer to them.
  if (Shared.is(Object::Kind::Foreign) && Shared.Address)
    return Origins.causeOf(*Shared.Address);
  if (Shared.Initial && Epoch > Symbols::ArgumentsVersion)
    return Origins.causeOf(Epoch);
  return {Cause::Kind::Outside};
}

llvm::IntrusiveRefCntPtr<Contents> Memory::contents(const Object &Of,
                                                    const State &In) {
  if (Of.Id < In.Objects.size() && In.Objects[Of.Id])
    return In.Objects[Of.Id];
  if (Of.Initial && (Of.IsConstant || In.Epoch == 0))
    return Of.Initial;
  // A dead object has new unknown contents at each read, and a shared one in
  // each epoch.
  unsigned Epoch = Of.IsConstant ? 0 : In.Epoch;
  llvm::IntrusiveRefCntPtr<Contents> &Made =
      Untouched[{Of.Id, Of.IsShared ? Epoch : 0}];
  if (!Made || !Of.IsShared) {
    Made = llvm::makeIntrusiveRefCnt<Contents>();
    Made->Background = unknownCell();
    if (Algebra.Origins && Of.IsShared)
      Algebra.Origins->record(Made->Background.Version,
                              causeOfUntouched(Of, Epoch));
    Made->Bytes = SharedSizes.lookup(Of.Id);
    Made->SizedBy = Of.SizedBy;
    Made->Stamp = ++LastVersion;
  }
  return Made;
}

llvm::IntrusiveRefCntPtr<Contents> Memory::contents(const Object &Of) {
  return contents(Of, Now);
}

Contents &Memory::modify(Object &Of) {
  if (Now.Objects.size() <= Of.Id)
    Now.Objects.resize(Of.Id + 1);
  llvm::IntrusiveRefCntPtr<Contents> &Held = Now.Objects[Of.Id];
  if (!Held || Held->UseCount() > 1)
    Held = llvm::makeIntrusiveRefCnt<Contents>(*contents(Of));
  Held->Stamp = ++LastVersion;
  return *Held;
}

Value Memory::fresh(const ir::Type &Ty) {
  if (Ty.isIntegral())
    return Value::integer(Algebra.fresh(rangeOf(Ty)));
  if (Ty.is(TypeKind::Pointer))
    return pointerAt(Algebra.fresh(), Ty);
  return {};
}

Integer Memory::addressOf(const Value &Pointer) {
  if (!Pointer.is(Kind::Pointer) || Pointer.MaybeNull)
    return Pointer.is(Kind::Integer) ? Pointer.Number : Algebra.fresh();
  Object *Target = Pointer.Target;
  if (!Target)
    return Pointer.Number;
  if (!Target->Address) {
    Symbol &Made = Algebra.create();
    Made.AddressOf = Target->Id;
    Target->Address = &Made;
    Pointees[&Made] = Target;
  }
  return Integer(*Target->Address) + Pointer.Number;
}

Value Memory::pointerAt(const Integer &Address, const ir::Type &PointerType) {
  const ir::Type *View =
      hasLayout(PointerType.Element) ? PointerType.Element : nullptr;
  if (Address.constant())
    return Value::pointer(nullptr, Address, View);
  const Symbol *Whole = Address.symbol();
  if (!Whole)
    Whole = &Algebra.create();
  Object *&Pointee = Pointees[Whole];
  if (!Pointee) {
    Pointee = &create(Object::Kind::Foreign, View);
    Pointee->Address = Whole;
  }
  return Value::pointer(Pointee, 0, View);
}

Object *Memory::findWrittenBy(const ir::Node &Writer, unsigned Version) {
  Object *Newest = nullptr;
  for (auto [Id, Held] : llvm::enumerate(Now.Objects)) {
    if (Held && Held->Stamp > Version &&
        Held->pieceAt(0, Writer.Ty->Size).Writer == &Writer) {
      Newest = &All[Id];
      Version = Held->Stamp;
    }
  }
  return Newest;
}

bool Memory::isInvalid(const Value &Pointer, std::int64_t Bytes) {
  if (!Pointer.is(Kind::Pointer))
    return false;
  if (!Pointer.Target)
    return !Pointer.Named && Pointer.Number.constant().has_value();
  std::optional<std::int64_t> Offset = Pointer.Number.constant();
  if (!Offset || Pointer.Target->is(Object::Kind::Foreign))
    return false;
  llvm::IntrusiveRefCntPtr<Contents> Held = contents(*Pointer.Target);
  std::optional<std::int64_t> Size = Held->Bytes.constant();
  return Size && !Held->ReservedBy && Pointer.Target->Spare == 0 &&
         (*Offset < 0 || *Offset > *Size - Bytes);
}

Value Memory::read(const Cell &Piece, const Integer &Offset,
                   const ir::Type &Ty) {
  bool WantsPointer = Ty.is(TypeKind::Pointer);
  if (Piece.isUnknown()) {
    if (Piece.Version == 0)
      return fresh(Ty);
    Integer Read = Algebra.function(Piece.Version, Offset + Piece.Shift,
                                    Ty.Size, rangeOf(Ty));
    if (Algebra.Origins)
      Algebra.Origins->inherit(*Read.symbol(), Piece.Version);
    if (WantsPointer)
      return pointerAt(Read, Ty);
    Value Number = Value::integer(Read);
    Number.Actual = Piece.Holds.Actual;
    return settle(Now.Known, std::move(Number));
  }
  const Value &Held = Piece.Holds;
  if (Piece.Width != 0 && Piece.Width != Ty.Size)
    return fresh(Ty);
  if (Held.is(Kind::Integer) && WantsPointer)
    return pointerAt(Held.Number, Ty);
  if (!WantsPointer && (Held.is(Kind::Pointer) || Held.is(Kind::Function))) {
    markEscaped(Held);
    return fresh(Ty);
  }
  return settle(Now.Known, Held);
}

/// Offsets so large that sums of them could overflow count as unknown.
static std::optional<std::int64_t> smallConstant(const Integer &Offset) {
  std::optional<std::int64_t> Known = Offset.constant();
  return Known && *Known > -limits::Offset && *Known < limits::Offset
             ? Known
             : std::nullopt;
}

/// The engine follows no reals, so objects made of them have nothing to lose.
static bool holdsOnlyReals(const Object &Target) {
  return Target.Element && (Target.Element->is(TypeKind::Real) ||
                            Target.Element->is(TypeKind::Complex));
}

static void noteAccess(Object &Target, const Integer &Offset,
                       std::int64_t Bytes) {
  const std::int64_t Begin = smallConstant(Offset).value_or(-1);
  Target.IsUsedBeyondElement |=
      !Target.Element || Begin < 0 || Begin + Bytes > Target.Element->Size;
}

Value Memory::load(const Value &From, const ir::Type &Ty,
                   const ir::Node **Writer) {
  if (!Ty.isIntegral() && !Ty.is(TypeKind::Pointer))
    return {};
  if (!From.Target || Ty.Size <= 0 || isInvalid(From, Ty.Size))
    return fresh(Ty);
  llvm::IntrusiveRefCntPtr<Contents> Held = contents(*From.Target);
  Integer Offset = Now.Known.simplify(From.Number);
  noteAccess(*From.Target, Offset, Ty.Size);
  Cell Piece = Cell::unknown(Held->Stamp);
  if (std::optional<std::int64_t> At = smallConstant(Offset)) {
    Cell Found = Held->pieceAt(*At, *At + Ty.Size);
    if (Found.End == *At + Ty.Size && (Found.Version || !Found.isUnknown()))
      Piece = std::move(Found);
  } else if (Held->Cells.empty()) {
    Piece = Held->Background;
  } else {
    // The load may yield any entry, and the engine cannot follow what is done
    // with it.
    for (const Cell &Each : Held->Cells)
      if (Each.Width == Ty.Size &&
          (Each.Holds.Target || !Ty.is(TypeKind::Integer) ||
           !From.Target->Element || From.Target->Element->isIntegral()))
        markEscaped(Each.Holds);
  }
  bool IsDefault = Piece.Holds.is(Kind::Uninitialized) ||
                   (Piece.Width == 0 && !Piece.isUnknown());
  if ((holdsOnlyReals(*From.Target) && !Piece.Writer) ||
      (DistrustsDefaults && IsDefault))
    return fresh(Ty);
  if (Writer)
    *Writer = Piece.Writer;
  return read(Piece, Offset, Ty);
}

void Memory::write(Object &Into, const Cell &Written) {
  if (contents(Into)->Cells.size() >= limits::Cells)
    forget(Into);
  Contents &Held = modify(Into);
  if (Written.isUnknown()) {
    std::int64_t Covered = Written.Begin;
    for (const Cell &Old : Held.cellsIn(Written.Begin, Written.End)) {
      markEscaped(Old.Holds);
      Covered = Old.Begin <= Covered ? Old.End : Covered;
    }
    if (Covered < Written.End)
      markEscaped(Held.Background.Holds);
  }
  Cell Stamped = Written;
  Stamped.WrittenAt = Held.Stamp;
  Held.write(Stamped);
}

void Memory::store(const Value &To, const Value &Stored, const ir::Type &Ty,
                   const ir::Node *Writer) {
  bool IsReal = Ty.is(TypeKind::Real) || Ty.is(TypeKind::Complex);
  if (IsReal && (!To.Target || holdsOnlyReals(*To.Target)))
    return;
  if (IsReal && To.Target->is(Object::Kind::Foreign) &&
      contents(*To.Target)->Cells.empty())
    return;
  bool Followed = !Stored.is(Kind::Unknown);
  fill(To, Ty.Size > 0 ? Ty.Size : Integer(),
       Followed ? Cell::of(Stored, Ty.Size, Writer) : unknownCell());
}

void Memory::fill(const Value &To, const Integer &Bytes, const Cell &Pattern) {
  if (Bytes == 0)
    return;
  if (!To.Target) {
    markEscaped(Pattern.Holds);
    CauseScope Why(Algebra.Origins, Cause::Kind::Alias);
    if (!To.is(Kind::Pointer))
      forgetEscaped();
    return;
  }
  Object &Into = *To.Target;
  forgetAliasesOf(Into);
  Integer Offset = Now.Known.simplify(To.Number);
  std::optional<std::int64_t> Begin = smallConstant(Offset);
  std::optional<std::int64_t> Length = smallConstant(Bytes);
  noteAccess(Into, Offset, Length.value_or(limits::Offset));
  if (Begin && Length) {
    write(Into, Pattern.over(*Begin, *Begin + *Length));
  } else if (Begin == 0 && Bytes == contents(Into)->Bytes) {
    forget(Into);
    modify(Into).Background = Pattern;
  } else {
    markEscaped(Pattern.Holds);
    auto [From, Until] =
        reach(Into.Element, Offset, To.View, Length.has_value());
    if (From == -Interval::Infinity ||
        (From == 0 && Until == Interval::Infinity &&
         !Into.is(Object::Kind::Foreign)))
      forget(Into);
    else
      write(Into, unknownCell().over(From, Until));
  }
}

void Memory::forget(const Value &At, const Integer &Bytes) {
  if (!At.Target || !holdsOnlyReals(*At.Target) ||
      !contents(*At.Target)->Cells.empty())
    fill(At, Bytes, unknownCell());
}

void Memory::forget(Object &Whole) {
  Contents &Held = modify(Whole);
  markContentsEscaped(Held);
  Held.Cells.clear();
  Held.Background = unknownCell();
}

void Memory::copy(const Value &To, const Value &From, const Integer &Bytes) {
  std::optional<std::int64_t> Source = smallConstant(From.Number);
  std::optional<std::int64_t> Target = smallConstant(To.Number);
  std::optional<std::int64_t> Length = smallConstant(Bytes);
  if (!From.Target || !To.Target || !Source || !Target || !Length) {
    escape(From, /*ReadOnly=*/true);
    forget(To, Bytes);
    return;
  }
  From.Target->WasRead = true;
  noteAccess(*From.Target, *Source, *Length);
  noteAccess(*To.Target, *Target, *Length);
  forgetAliasesOf(*To.Target);
  std::int64_t Moved = *Target - *Source;
  for (Cell Piece :
       contents(*From.Target)->pieces(*Source, *Source + *Length)) {
    if (Piece.isUnknown())
      Piece.Shift -= Moved;
    write(*To.Target, Piece.over(Piece.Begin + Moved, Piece.End + Moved));
  }
}

} // namespace mpitidy::engine
