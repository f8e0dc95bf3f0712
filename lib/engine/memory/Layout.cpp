#include "lib/engine/memory/Layout.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using ir::TypeKind;

bool hasLayout(const ir::Type *Ty) {
  return Ty && !Ty->is(TypeKind::Opaque) && withoutArrays(*Ty).Size > 0;
}

static const ir::Field *fieldAt(const ir::Type &Record, std::int64_t Offset) {
  // From the back, since a member may lie in the tail padding of a base.
  for (const ir::Field &Each : llvm::reverse(Record.Fields))
    if (Each.Offset <= Offset && Offset < Each.Offset + Each.Ty->Size)
      return &Each;
  return nullptr;
}

Leaf leafAt(const ir::Type &Ty, std::int64_t Offset) {
  Leaf Found{&Ty, 0, 0, Ty.Size, {}};
  while (true) {
    const ir::Type &Outer = *Found.Ty;
    std::int64_t Within = Offset - Found.Begin;
    if ((Outer.is(TypeKind::Array) || Outer.is(TypeKind::Complex)) &&
        Outer.Element->Size > 0) {
      Found.Ty = Outer.Element;
      Found.Begin += Within - Within % Outer.Element->Size;
    } else if (!Outer.is(TypeKind::Record)) {
      return Found;
    } else if (const ir::Field *Member = fieldAt(Outer, Within)) {
      Found.Ty = Member->Ty;
      Found.RunBegin = Found.Begin += Member->Offset;
      Found.RunEnd = Found.Begin + Member->Ty->Size;
      if (!Member->Name.empty())
        Found.Path += (Found.Path.empty() ? "" : ".") + Member->Name;
    } else {
      return {nullptr, Offset, Offset, Offset + 1, {}};
    }
  }
}

std::pair<std::int64_t, std::int64_t> reach(const ir::Type *Element,
                                            const Integer &Offset,
                                            const ir::Type *View,
                                            bool LengthIsKnown) {
  std::int64_t Start = Offset.constantPart();
  std::pair Everything(Offset.constant() ? Start : -Interval::Infinity,
                       Interval::Infinity);
  if (!Element || !Element->is(TypeKind::Record) || !View || Offset.isLost() ||
      Start < 0 || Start >= Element->Size)
    return Everything;
  // An index stays within the member array that it is applied to, unless it
  // steps over whole records.
  bool StepsOverRecords = llvm::any_of(Offset.terms(), [&](const Term &Each) {
    return Each.Coefficient % Element->Size == 0;
  });
  Leaf There = leafAt(*Element, Start);
  if (StepsOverRecords || !There.Ty ||
      There.Ty->CanonicalName != withoutArrays(*View).CanonicalName)
    return Everything;
  bool IsArray = There.RunEnd - There.RunBegin > There.Ty->Size;
  bool IsLast = There.RunEnd == Element->Size;
  if (!IsArray || IsLast || (!LengthIsKnown && !There.Ty->isByte()))
    return Everything;
  return {There.RunBegin, There.RunEnd};
}

} // namespace mpitidy::engine
