#include "lib/engine/interpreter/LoopChanges.h"

#include "lib/engine/memory/Layout.h"

namespace mpitidy::engine {

using ir::NodeKind;

/// The value of the path in any iteration. Unlike an evaluation it cannot go
/// wrong, since the loop may guard it.
static Value follow(Memory &Heap, Variables &Vars, const ir::Node &Path) {
  if (Path.is(NodeKind::Address))
    return Vars.addressOf(*Path.Var);
  Value Inner = follow(Heap, Vars, Path.operand(0));
  if (Path.is(NodeKind::Convert))
    return Inner;
  if (!Inner.Target)
    return {};
  if (Path.is(NodeKind::Load) || Path.is(ir::Builtin::ListData)) {
    Inner.Target->WasRead = true;
    return Heap.load(Inner, *Path.Ty);
  }
  Integer Bytes;
  if (Path.is(NodeKind::Member))
    Bytes = Path.offset();
  else if (Path.Operands.size() > 2 || Path.stride() == 0)
    Bytes = Heap.Algebra.fresh();
  else if (const ir::Node &Index = Path.operand(1).unconverted();
           Index.is(NodeKind::Integer))
    Bytes = Integer(Index.number()) * Path.stride();
  else
    Bytes = Heap.Algebra.fresh() * Path.stride();
  Value Moved = Inner.movedBy(Bytes);
  Moved.View = hasLayout(Path.Ty->Element) ? Path.Ty->Element : nullptr;
  return Moved;
}

void forgetChanges(Memory &Heap, Variables &Vars,
                   const analysis::ComputeLoops::Changes &Changed) {
  const bool StoresThroughCopy =
      llvm::any_of(Changed.Stores, [&](const ir::Node *Each) {
        while (!Each->Operands.empty())
          Each = &Each->operand(0);
        return llvm::is_contained(Changed.Scalars, Each->Var);
      });
  // A store through an unknown pointer reaches what has escaped, but for other
  // foreign objects.
  auto Lose = [&](const Value &Copied) {
    Heap.escape(Copied);
    if (!Copied.Target)
      return;
    Copied.Target->AddressTaken = true;
    if (StoresThroughCopy && Copied.Target->is(Object::Kind::Foreign) &&
        !Copied.Target->IsConstant)
      Heap.forget(*Copied.Target);
  };
  for (const ir::Node *Each : Changed.Copied)
    Lose(follow(Heap, Vars, *Each));
  for (const ir::Variable *Var : Changed.Scalars) {
    if (StoresThroughCopy && Var->Ty->is(ir::TypeKind::Pointer))
      Lose(Heap.load(Vars.addressOf(*Var), *Var->Ty));
    Heap.forget(Vars.objectOf(*Var));
  }
  auto Forget = [&](const ir::Node *Store) {
    if (const Value To = follow(Heap, Vars, Store->operand(0)); To.Target)
      Heap.store(To, {}, *Store->Ty, nullptr);
  };
  // The other stores may go through the pointers that these change.
  for (const ir::Node *Each : Changed.Stores)
    if (Each->Ty->is(ir::TypeKind::Pointer))
      Forget(Each);
  llvm::for_each(Changed.Stores, Forget);
}

} // namespace mpitidy::engine
