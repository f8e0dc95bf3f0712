#include "lib/engine/memory/Region.h"

#include "lib/analysis/LanguageTraits.h"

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

/// Whether the function does nothing with the variable but hand it to MPI.
static bool onlyGoesToMpi(const ir::Node &Tree, const ir::Variable &Var) {
  return Tree.is(NodeKind::MpiCall) ||
         (Tree.Var != &Var &&
          llvm::all_of(Tree.Operands, [&](const ir::Node *Each) {
            return onlyGoesToMpi(*Each, Var);
          }));
}

/// A Fortran dummy argument may have another type than its actual argument, and
/// no cast tells whether that is meant. Returns the type of the data, or null
/// if the memory may be a work array that is put to another use.
static const ir::Type *typeThroughDummy(const Region &Found,
                                        const ir::Node &Argument) {
  const ir::Type &Declared = *Found.Element;
  const ir::Type *Actual = Found.Target->Element;
  if (Actual && Actual->is(TypeKind::Record) && Actual->Size > 0 &&
      Found.Offset.constantPart() >= 0)
    Actual = leafAt(*Actual, Found.Offset.constantPart() % Actual->Size).Ty;
  if (!Actual ||
      (Actual->Kind == Declared.Kind && Actual->Size == Declared.Size))
    return &Declared;
  const ir::Variable *Dummy = analysis::AccessPath(Argument).variable();
  if (!Dummy || !Dummy->Ty->is(TypeKind::Pointer))
    return &Declared;
  auto IsNumber = [](const ir::Type &Ty) {
    return Ty.is(TypeKind::Real) || (Ty.isIntegral() && !Ty.isByte());
  };
  if (!IsNumber(*Actual) || !IsNumber(Declared) ||
      Actual != Found.Target->Element)
    return nullptr;
  const bool MayBeReused = Dummy->Ty->Element->is(TypeKind::Array) &&
                           Found.Bytes != Actual->Size &&
                           (Actual->isIntegral() != Declared.isIntegral() ||
                            !onlyGoesToMpi(*Argument.Owner->Body, *Dummy));
  return MayBeReused ? nullptr : Actual;
}

Region regionOf(Memory &Heap, const Value &Pointer, const ir::Node &Argument) {
  Region Found;
  Found.Name = nameIn(Argument);
  if (hasLayout(Pointer.View))
    Found.Enclosing = Found.Element = &withoutArrays(*Pointer.View);
  if (!Pointer.Target)
    return Found;
  llvm::IntrusiveRefCntPtr<Contents> Held = Heap.contents(*Pointer.Target);
  Found.Heap = &Heap;
  Found.Target = Pointer.Target;
  Found.Offset = Heap.Now.Known.simplify(Pointer.Number);
  Found.Bytes = Heap.Now.Known.simplify(Held->Bytes);
  Found.Available = Found.Bytes - Found.Offset.without(FromSize);
  Found.SizedBy = Held->SizedBy;
  // A list that has grown since has made use of its room.
  if (Held->SizedBy
          ? !Held->SizedBy->is(ir::Builtin::ListAppend)
          : Found.Bytes == 0 || Found.Target->is(Object::Kind::Foreign))
    Found.ReservedBy = Held->ReservedBy;
  if (Found.variable())
    Found.SizedAt = Found.variable()->Where;
  else if (Held->SizedBy)
    Found.SizedAt = Held->SizedBy->Where;
  // The warning will stand at the wrapper's call.
  if (Argument.Owner && Argument.Owner->IsWrapper && Found.variable() &&
      !Found.variable()->Name.empty())
    Found.Name = Found.variable()->Name;
  if (Found.Element && !Found.Element->is(TypeKind::Record) && Pointer.Recast &&
      Argument.Owner && !analysis::traitsOf(Argument).HasCasts)
    Found.Enclosing = Found.Element = typeThroughDummy(Found, Argument);
  if (Found.Element)
    findEnclosing(Found, Pointer);
  return Found;
}

} // namespace mpitidy::engine
