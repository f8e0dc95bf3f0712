#include "lib/link/summary/Accesses.h"

namespace mpitidy::link {

using ir::TypeKind;
using Kind = Term::Kind;

const ir::Type &targetOf(const ir::Node &Pointer) {
  const ir::Type &Bare = *Pointer.unconverted().Ty;
  const ir::Type &Ty = Bare.is(TypeKind::Pointer) ? Bare : *Pointer.Ty;
  return Ty.is(TypeKind::Pointer) ? *Ty.Element : Ty;
}

bool Accesses::write(TermId Address, llvm::ArrayRef<HolderId> Targets) {
  const Term Root = Table.rootOf(Address);
  if (Root.is(Kind::Local) || Root.is(Kind::Memory) || Root.is(Kind::Number) ||
      Root.is(Kind::Constant))
    return false;
  if (Root.is(Kind::Choice) && !Table[Address].At) {
    for (TermId Arm : {Root.Left, Root.Right}) {
      write(Arm, Targets);
      if (const Slot At = Table[Arm].At)
        Into.Assignments.push_back({At.movedBy(std::nullopt)});
    }
    return true;
  }
  if (const Slot At = Table[Address].At)
    Into.Writes.push_back(At.Holder);
  else if (Root.is(Kind::Parameter))
    Into.Parameters[Root.Number] |= Use::Written;
  else
    llvm::append_range(Into.Writes, Targets);
  return true;
}

void Accesses::store(TermId Address, const ir::Type &Ty, TermId Value) {
  if (!holderOfAny(Ty))
    return;
  write(Address, holderOfAny(Ty));
  if (const Slot At = Table[Address].At)
    Into.Assignments.push_back(
        {At, Address, Value,
         static_cast<std::uint8_t>(Ty.isIntegral() ? Ty.Size : 0),
         IsConditional});
  if (const Term Root = Table.rootOf(Address);
      Root.is(Kind::Parameter) && !Table[Address].At)
    Into.Outputs.push_back({static_cast<unsigned>(Root.Number) + 1,
                            Table[Address] == Root ? Value : 0});
}

void Accesses::overwrite(TermId Address, const ir::Type &Ty, Contents With,
                         bool MayOverrun) {
  std::vector<HolderId> Targets = holdersIn(Ty);
  const Slot At = Table[Address].At;
  if (MayOverrun && At && !Ty.is(TypeKind::Array) && !Targets.empty() &&
      Table[Address].is(Kind::Offset) && At.Part == 0)
    Targets.push_back(recordOf(At.Holder));
  if (Targets.empty())
    return;
  const bool IsVisible = write(Address, Targets);
  if (With == Contents::Unknown && At)
    Into.Assignments.push_back({At.movedBy(std::nullopt)});
  for (HolderId Each : Targets) {
    if (Each <= AnyHandle)
      continue;
    if (IsVisible)
      Into.Writes.push_back(Each);
    if (With == Contents::Unknown)
      Into.Assignments.push_back({{Each, Slot::Anywhere}});
  }
  if (const Term Root = Table.rootOf(Address); Root.is(Kind::Parameter) && !At)
    Into.Outputs.push_back({static_cast<unsigned>(Root.Number) + 1, 0});
}

void Accesses::capture(TermId Value, const ir::Type &Ty) {
  const Term Kept = Table[Value];
  if (Kept.is(Kind::Choice)) {
    capture(Kept.Left, Ty);
    capture(Kept.Right, Ty);
    return;
  }
  const bool IsPointer = Ty.is(TypeKind::Pointer);
  // Fortran's handles are integers.
  const bool IsHandle =
      Ty.is(TypeKind::Handle) ||
      (Ty.is(TypeKind::Integer) && Unit.WrittenIn != ir::SourceLanguage::C);
  if (!IsPointer && !IsHandle)
    return;
  const Term Root = Table.rootOf(Value);
  const HolderId As = IsPointer && !Ty.PointsToConstant
                          ? holderOfAny(withoutArrays(*Ty.Element))
                          : 0;
  // A record's fields are written by their names, wherever its address goes.
  const bool IsScalar = As && holdersIn(*Ty.Element).front() <= AnyHandle;
  if (Root.is(Kind::Parameter))
    Into.Parameters[Root.Number] |= Use::Captured;
  else if (Root.is(Kind::Load) || Root.is(Kind::Call) || !Value)
    Into.Traits |= IsPointer ? Trait::CopiesPointers : Trait::CopiesHandles;
  if (IsScalar && Kept.At)
    Unit.Exposed.push_back({Kept.At.Holder, As});
}

void Accesses::free(TermId Pointer) {
  Into.Traits |= Trait::Frees;
  if (Table[Pointer].is(Kind::Parameter))
    Into.Parameters[Table[Pointer].Number] |= Use::Freed;
}

} // namespace mpitidy::link
