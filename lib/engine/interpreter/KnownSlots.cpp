#include "lib/engine/interpreter/KnownSlots.h"

#include "lib/engine/memory/Arithmetic.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/ValueTerms.h"
#include "lib/mpi/Target.h"

namespace mpitidy::engine {

using TermKind = link::Term::Kind;

/// An integer of that many bytes, or a pointer for 0.
static ir::Type scalarOfWidth(std::int64_t Width) {
  static const ir::Type Nothing;
  if (Width == 0)
    return {.Kind = ir::TypeKind::Pointer, .Size = 8, .Element = &Nothing};
  return {.Kind = ir::TypeKind::Integer, .Size = Width, .Signed = true};
}

bool KnownSlots::isBeingSet(const link::Fact &Known) const {
  return llvm::any_of(Run.Stack.frames(), [&](const Frame &Each) {
    return !Each.Of || llvm::is_contained(Known.Setters,
                                          Run.Unit.Link.definitionOf(*Each.Of));
  });
}

Value KnownSlots::evaluate(link::TermId Id, const link::Fact &Known,
                           const Value &Self) {
  const link::Term Top = Run.Unit.Link.View.terms()[Id];
  Value Left = Top.Left ? evaluate(Top.Left, Known, Self) : Value();
  if (Top.Left && Left.is(Value::Kind::Unknown))
    return {};
  switch (Top.Is) {
  case TermKind::Number:
    return Value::integer(Top.Number);
  case TermKind::Constant: {
    Value Made = Value::integer(Run.Unit.Link.valueOf(Top.Key, Top.Number));
    Made.Named = &mpi::onTarget(link::constantWith(Top.Key), Run.Unit.unit());
    return Made;
  }
  case TermKind::Self:
    return Self;
  case TermKind::Global: {
    const ir::Variable *Var = nullptr;
    for (const link::Definition *Each : Known.Setters)
      Var = Var ? Var : Run.Unit.Link.global(Top.Key, Each->Unit);
    Run.Unit.catchUp();
    return Var ? Vars.addressOf(*Var) : Value();
  }
  case TermKind::Offset:
    return Left.Target ? Left.movedBy(Top.Number) : Value();
  case TermKind::Load: {
    Value Loaded = Heap.load(Left, scalarOfWidth(Top.Number));
    return Loaded.is(Value::Kind::Uninitialized) ? Value() : Loaded;
  }
  case TermKind::Arithmetic: {
    const Value Right = evaluate(Top.Right, Known, Self);
    if (!Left.is(Value::Kind::Integer) || !Right.is(Value::Kind::Integer))
      return {};
    const ir::Type Wide = scalarOfWidth(8);
    return applyOperator(Heap, Top.Op, Left, Right, Wide, Wide);
  }
  case TermKind::Rank:
  case TermKind::Size:
    if (!Left.is(Value::Kind::Integer) || Left.means(mpi::Meaning::Null))
      return {};
    return Value::integer(Run.Mpi.Comms.ask(Left, Top.is(TermKind::Rank)
                                                      ? mpi::Effect::CommRank
                                                      : mpi::Effect::CommSize));
  case TermKind::Memory:
    return Left;
  default:
    return {};
  }
}

/// The node that gives the slot its memory, for a note.
const ir::Node *KnownSlots::findAllocation(const link::Fact &Known,
                                           link::Slot Holder) {
  const ir::Function *Setter = Run.Unit.Link.load(*Known.Setters.front());
  Run.Unit.catchUp();
  const ir::Node *Found = nullptr;
  if (Setter)
    ir::anyNode(*Setter->Body, [&](const ir::Node &Each) {
      const bool Sizes =
          Each.is(ir::Builtin::ListResize) || Each.is(ir::Builtin::ListAssign);
      const bool Stores =
          Each.is(ir::NodeKind::Store) &&
          !Each.operand(1).unconverted().is(ir::NodeKind::Integer);
      if ((Sizes || Stores) && link::slotAt(Each.operand(0)) == Holder)
        Found = Sizes ? &Each : &Each.operand(1).unconverted();
      return Found != nullptr;
    });
  return Found;
}

Value KnownSlots::refine(Value Loaded, const ir::Node &Address,
                         const Value &From) {
  Object *Target = Loaded.Target;
  const bool LacksSize = Target && Target->is(Object::Kind::Foreign) &&
                         Loaded.Number == 0 && !Target->HasKnownSize;
  const Symbol *Whole = Loaded.number().symbol();
  const bool LacksValue =
      Whole && !Loaded.Named && !Loaded.Number.traits() && !Whole->IsInput;
  if (!From.Target || (!LacksSize && !LacksValue))
    return Loaded;
  link::Slot Holder = link::slotAt(Address);
  // A global may come through a pointer, as Fortran passes all arguments.
  if (!Holder && From.Target->is(Object::Kind::Global) && From.Target->Var)
    Holder = link::Slot{link::holderOf(*From.Target->Var)}.movedBy(
        From.Number.constant());
  const link::Fact *Known =
      Holder.isExact() ? Run.Unit.Link.View.factOf(Holder) : nullptr;
  const ir::Variable *Global =
      From.Target->is(Object::Kind::Global) ? From.Target->Var : nullptr;
  if (!Known || isBeingSet(*Known) ||
      !Known->holdsIn(Global ? Global->Linked.Id : 0) ||
      Run.Unit.Link.View.terms()[Known->Value].is(TermKind::Memory) !=
          LacksSize)
    return Loaded;
  Value Proven = evaluate(Known->Value, *Known, From);
  if (!Proven.is(Value::Kind::Integer))
    return Loaded;
  if (LacksValue)
    return Proven;
  // A size that is not positive means that nothing is allocated yet.
  if (Proven.constant().value_or(1) > 0)
    Heap.giveSize(*Target, Proven.Number, findAllocation(*Known, Holder));
  return Loaded;
}

} // namespace mpitidy::engine
