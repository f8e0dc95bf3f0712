#include "lib/engine/memory/Region.h"

#include "lib/analysis/AccessPath.h"

#include "lib/engine/Limits.h"
#include "lib/engine/memory/Layout.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using ir::NodeKind;
using ir::TypeKind;

const ir::Node &withoutPointerCasts(const ir::Node &Argument) {
  const ir::Node *Inner = &Argument;
  while (Inner->is(NodeKind::Convert) && Inner->Ty->is(TypeKind::Pointer) &&
         Inner->operand(0).Ty->is(TypeKind::Pointer))
    Inner = Inner->Operands[0];
  return *Inner;
}

std::string nameIn(const ir::Node &Address) {
  return analysis::AccessPath(Address).name().str();
}

static Integer memberRoom(const ir::Type &Record, std::int64_t Start,
                          const ir::Type &Scalar) {
  std::int64_t At = Start;
  for (int Seen = 0; Seen < limits::Leaves && At < Record.Size; ++Seen) {
    Leaf There = leafAt(Record, At);
    bool IsAlike = There.Ty && There.Ty->Size == Scalar.Size &&
                   There.Ty->isIntegral() == Scalar.isIntegral() &&
                   (Scalar.isIntegral() || There.Ty->Kind == Scalar.Kind);
    if (!IsAlike)
      return At == Start ? Integer() : At - Start;
    At = There.RunEnd;
  }
  return {};
}

/// Looks for the record around a pointer to a member.
static void findEnclosing(Region &Found, const Value &Pointer) {
  const ir::Type *Outer = Pointer.Target->Element;
  if (Pointer.Recast || !Outer || !Outer->is(TypeKind::Record) ||
      Outer->Size <= 0 || Found.Offset.isLost())
    return;
  bool StepsOverRecords =
      llvm::all_of(Found.Offset.terms(), [&](const Term &Each) {
        return Each.Coefficient % Outer->Size == 0;
      });
  std::int64_t Start = Found.Offset.constantPart();
  if (!StepsOverRecords || Start < 0)
    return;
  // An array at the end of a record may run on into memory allocated for it.
  Leaf There = leafAt(*Outer, Start % Outer->Size);
  Leaf Own = leafAt(*Found.Element, 0);
  bool IsTrailing = !Pointer.Target->Var && !Outer->Fields.empty() &&
                    Outer->Fields.back().Ty->is(TypeKind::Array) &&
                    Outer->Fields.back().Ty->Length <= 1 &&
                    Start >= Outer->Fields.back().Offset;
  if (!IsTrailing && There.Ty && Own.Ty && There.Begin == Start % Outer->Size &&
      There.Ty->CanonicalName == Own.Ty->CanonicalName) {
    Found.Enclosing = Outer;
    Found.Phase = Start % Outer->Size;
    Found.MemberRoom = memberRoom(*Outer, Found.Phase, *Found.Element);
  }
}

Region regionOf(Memory &Heap, const Value &Pointer, const ir::Node &Argument) {
  Region Found;
  Found.Name = nameIn(Argument);
  if (hasLayout(Pointer.View))
    Found.Enclosing = Found.Element = &withoutArrays(*Pointer.View);
  if (!Pointer.Target)
    return Found;
  llvm::IntrusiveRefCntPtr<Contents> Held = Heap.contents(*Pointer.Target);
  Found.Target = Pointer.Target;
  Found.Offset = Heap.Now.Known.simplify(Pointer.Number);
  Found.Bytes = Heap.Now.Known.simplify(Held->Bytes);
  Found.Available = Found.Bytes - Found.Offset.without(FromSize);
  Found.SizedBy = Held->SizedBy;
  Found.ReservedBy = Held->ReservedBy;
  if (Found.variable())
    Found.SizedAt = Found.variable()->Where;
  else if (Held->SizedBy)
    Found.SizedAt = Held->SizedBy->Where;
  if (Found.Element)
    findEnclosing(Found, Pointer);
  return Found;
}

} // namespace mpitidy::engine
