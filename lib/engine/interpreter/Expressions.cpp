#include "lib/engine/interpreter/Expressions.h"

#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Layout.h"

namespace mpitidy::engine {

using ir::NodeKind;
using ir::Operator;
using Kind = Value::Kind;

/// An address that is used at once does not count as taken.
Value Expressions::evaluateAddress(const ir::Node &Address) {
  return Address.is(NodeKind::Address) ? Vars.addressOf(*Address.Var)
                                       : Run.evaluate(Address);
}

Value Expressions::offset(const ir::Node &Next) {
  Value Base = Run.evaluate(Next.operand(0));
  Integer Bytes = Next.is(NodeKind::Member) ? Next.offset() : Next.stride();
  if (Next.is(NodeKind::Index)) {
    Integer Index = toInteger(Heap, Run.evaluate(Next.operand(1)));
    if (Next.Operands.size() > 2)
      Bytes = toInteger(Heap, Run.evaluate(Next.operand(2)));
    Bytes = Bytes == 0 && Index != 0
                ? Heap.Algebra.fresh()
                : Heap.Algebra.apply(Operator::Multiply, Index, Bytes);
  }
  Run.Ended.DependsOnWorld |= Bytes.has(FromRank);
  if (!Base.is(Kind::Pointer))
    return Base.is(Kind::Uninitialized) ? Base : Heap.fresh(*Next.Ty);
  Value Moved = Base.movedBy(Bytes);
  Moved.Origin = nullptr;
  if (Moved.Number.isLost())
    Moved.Number = Heap.Algebra.fresh();
  if (hasLayout(Next.Ty->Element)) {
    Moved.View = Next.Ty->Element;
  } else if (Bytes != 0 || Next.is(NodeKind::Member)) {
    Moved.View = nullptr;
    Moved.Recast = true;
  }
  return Moved;
}

void Expressions::dereference(const Value &Pointer, const ir::Node &Use) {
  if (Pointer.Target && Pointer.Target->ReceivedBy && Heap.Now.Live &&
      Run.Here.certainty() == Certainty::Sure)
    Run.Watcher.onRemotePointerUse({*Pointer.Target->ReceivedBy, Use});
}

void Expressions::checkAccess(const Value &Pointer, const ir::Node &Access) {
  dereference(Pointer, Access);
  if (Heap.Now.Live && Heap.isInvalid(Pointer, Access.Ty->Size))
    Exits.goWrong(Access, Pointer.Target
                              ? "the access is out of bounds"
                              : "the access is through a null pointer");
}

Value Expressions::load(const ir::Node &Next) {
  const ir::Node &Address = Next.operand(0);
  Value From = evaluateAddress(Address);
  if (!Address.is(NodeKind::Address))
    checkAccess(From, Next);
  if (From.Target)
    From.Target->WasRead = true;
  Run.Mpi.Lives.touch(From, Next.Ty->Size, ResourceFault::Kind::Read, Next);
  Run.Mpi.Races.access({From, Next.Ty->Size}, Next);
  const ir::Node *Writer = nullptr;
  Value Loaded = Heap.load(From, *Next.Ty, &Writer);
  if (!Writer)
    Loaded = Slots.refine(std::move(Loaded), Address, From);
  if (Loaded.is(Kind::Pointer))
    return viewAs(std::move(Loaded), *Next.Ty);
  if (const Symbol *Whole = Loaded.Number.symbol()) {
    Whole->WasRead = true;
    if (!Whole->ReadFrom)
      Whole->ReadFrom = &Address;
    if (Whole->Name.empty())
      Whole->Name =
          Address.is(NodeKind::Address) ? Address.Var->Name : Address.Name;
  }
  return Loaded;
}

Value Expressions::store(const ir::Node &Next) {
  const ir::Node &Address = Next.operand(0);
  const ir::Type &Ty = *Next.Ty;
  Value To = evaluateAddress(Address);
  Value Stored = Run.evaluate(Next.operand(1));
  if (!Heap.Now.Live)
    return {};
  Run.Mpi.Lives.touch(To, Ty.Size, ResourceFault::Kind::Written, Next);
  Run.Mpi.Races.access({To, Ty.Size, /*Writes=*/true}, Next);
  Value Old;
  if (Next.is(NodeKind::Update)) {
    Old = Heap.load(To, Ty);
    if (const Symbol *Whole = Old.Number.symbol())
      Whole->WasRead = true;
    if (Old.is(Kind::Pointer)) {
      std::int64_t Stride =
          Next.Op == Operator::Add ? Next.stride() : -Next.stride();
      Stored = Old.movedBy(Stride == 0 ? Heap.Algebra.fresh()
                                       : toInteger(Heap, Stored) * Stride);
    } else {
      Stored = applyOperator(Heap, Next.Op, Old, Stored, Ty, Ty);
    }
    Stored.Number = Stored.Number.with(Run.Here.LoopTraits);
    Stored.Origin = &Next;
  }
  if (!Address.is(NodeKind::Address)) {
    checkAccess(To, Next);
    Run.UsefulEffects += Ty.isIntegral() || Ty.is(ir::TypeKind::Pointer);
  }
  if (const Symbol *Whole = Stored.Number.symbol();
      Whole && !Whole->KeptBy && Stored.Number.has(CutAddress))
    Whole->KeptBy = &Next;
  Heap.store(To, Stored, Ty, &Next);
  return Next.YieldsOld ? Old : Stored;
}

/// The process count that a comparison of the rank or the size with a literal
/// points to, or 0.
static std::int64_t impliedCount(Operator Op, const Value &Left,
                                 const Value &Right) {
  bool Swapped = Left.constant().has_value();
  const Integer &Asked = Swapped ? Right.Number : Left.Number;
  std::optional<std::int64_t> Literal = (Swapped ? Left : Right).constant();
  bool IsOfWorld = Asked.has(FromSize) || Asked.has(FromRank);
  if (!Literal || !IsOfWorld || !Asked.symbol() ||
      Asked.symbol()->By != Symbol::Rule::Free ||
      *Literal == Interval::Infinity)
    return 0;
  bool Beyond = Op == (Swapped ? Operator::Less : Operator::Greater) ||
                Op == (Swapped ? Operator::GreaterEqual : Operator::LessEqual);
  bool IsRankTest = Asked.has(FromRank) && Op != Operator::Remainder;
  return *Literal + (Beyond || IsRankTest);
}

Value Expressions::binary(const ir::Node &Next) {
  Value Left = Run.evaluate(Next.operand(0));
  Value Right = Run.evaluate(Next.operand(1));
  const ir::Type &Operands = *Next.operand(0).Ty;
  bool Divides = Next.Op == Operator::Divide || Next.Op == Operator::Remainder;
  if (Divides && Right.constant() == 0 && Operands.isIntegral() &&
      Heap.Now.Live)
    Exits.goWrong(Next, "the divisor is zero");
  bool Compares = Next.Op >= Operator::Equal;
  if (Compares) {
    Integer Gap = Right.Number - Left.Number;
    Run.Here.RankWasBounded |= Gap.has(FromRank) && Gap.has(FromSize);
    if (Measured)
      *Measured = Left.View && Left.View->Size > 0
                      ? Gap.exactlyDividedBy(Left.View->Size)
                      : Gap;
  }
  if (Compares || Next.Op == Operator::Remainder)
    Run.Ended.imply(impliedCount(Next.Op, Left, Right));
  return applyOperator(Heap, Next.Op, Left, Right, Operands, *Next.Ty);
}

void Expressions::refineList(const ir::Node &Call, const Value &List) {
  const ir::Type Pointer{
      .Kind = ir::TypeKind::Pointer, .Size = 8, .Element = Call.Element};
  Slots.refine(Heap.load(List, Pointer), Call.operand(0), List);
}

Integer Expressions::measureGap(llvm::function_ref<void()> Action) {
  Integer Gap;
  Integer *Outer = std::exchange(Measured, &Gap);
  Action();
  Measured = Outer;
  if (Outer)
    *Outer = Gap;
  return Gap;
}

} // namespace mpitidy::engine
