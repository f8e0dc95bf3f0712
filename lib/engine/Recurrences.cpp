#include "lib/engine/Recurrences.h"
#include "lib/ir/Search.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseSet.h"

namespace mpitidy::engine {

using ir::Node;
using ir::NodeKind;

namespace {

/// A counter plus a number.
struct Subscript {
  const ir::Variable *Counter = nullptr;
  std::int64_t Shift = 0;
};

/// All that a function does with one array before a call.
struct Handling {
  /// The stores, but for those to its first entry.
  llvm::SmallVector<const Node *, 1> Stores;
  /// MPI receives into it.
  bool IsReceived = false;
  /// Something else may set an entry past the first.
  bool MayChange = false;
};

} // namespace

static std::optional<Subscript> subscriptOf(const Node &Index) {
  const Node &Bare = Index.unconverted();
  if (Bare.is(NodeKind::Load) && Bare.operand(0).is(NodeKind::Address))
    return Subscript{Bare.operand(0).Var};
  if (!Bare.is(NodeKind::Binary) ||
      (Bare.Op != ir::Operator::Add && Bare.Op != ir::Operator::Subtract))
    return std::nullopt;
  std::optional<Subscript> Inner = subscriptOf(Bare.operand(0));
  const Node &Number = Bare.operand(1).unconverted();
  if (!Inner || !Number.is(NodeKind::Integer) || !llvm::isInt<16>(Number.Value))
    return std::nullopt;
  Inner->Shift += Bare.Op == ir::Operator::Add ? Number.Value : -Number.Value;
  return Inner;
}

static bool isEntryOf(const Node &Address, const Node &Array) {
  return Address.is(NodeKind::Index) &&
         ir::isSameTree(Address.operand(0), Array);
}

/// How far behind `At` the entry of `Array` lies that `Value` reads.
static std::optional<std::int64_t> lagOf(const Node &Value, const Node &Array,
                                         Subscript At) {
  const Node &Bare = Value.unconverted();
  if (!Bare.is(NodeKind::Load) || !isEntryOf(Bare.operand(0), Array))
    return std::nullopt;
  std::optional<Subscript> Read = subscriptOf(Bare.operand(0).operand(1));
  return Read && Read->Counter == At.Counter
             ? std::optional(At.Shift - Read->Shift)
             : std::nullopt;
}

static Handling handlingOf(const Node &Array, const Node &Call) {
  Handling Found;
  llvm::DenseSet<const Node *> Explained;
  ir::anyNode(*Call.Owner->Body, [&](const Node &Each) {
    if (&Each == &Call)
      return true;
    bool Writes = Each.is(NodeKind::Store) || Each.is(NodeKind::Update);
    if ((Writes || Each.is(NodeKind::Load)) &&
        isEntryOf(Each.operand(0), Array)) {
      Explained.insert(&Each.operand(0).operand(0).unconverted());
      if (Writes && !ir::isSameTree(ir::arrayOf(Each.operand(0)), Array))
        Found.Stores.push_back(&Each);
    } else if (Each.is(ir::Builtin::Free) || Each.is(NodeKind::Not) ||
               Each.is(NodeKind::If) ||
               (Each.is(NodeKind::Binary) && Each.Op >= ir::Operator::Equal)) {
      Explained.insert(&Each.operand(0).unconverted());
    } else if (const mpi::Procedure *Called =
                   Each.is(NodeKind::MpiCall) ? mpi::findProcedure(Each.Name)
                                              : nullptr) {
      for (auto [Formal, Given] :
           llvm::zip(Called->Parameters, Each.Operands)) {
        if (!ir::isSameTree(ir::arrayOf(*Given), Array))
          continue;
        Explained.insert(&ir::arrayOf(*Given));
        Found.IsReceived |=
            Formal.Use != mpi::Access::In && !Called->find(mpi::Role::Op);
        Found.MayChange |=
            Formal.Use != mpi::Access::In && Called->find(mpi::Role::Op);
      }
    } else if (!Each.is(NodeKind::Convert) && !Explained.contains(&Each)) {
      Found.MayChange |= ir::isSameTree(Each, Array);
    }
    return false;
  });
  return Found;
}

/// A loop with a fixed bound may be meant for two processes.
static bool runsForAnyCount(const Node &Store, const ir::Variable &Counter,
                            const ir::Function &Owner) {
  return ir::anyNode(*Owner.Body, [&](const Node &Loop) {
    if (!Loop.is(NodeKind::Loop) || !ir::names(Loop.operand(0), Counter))
      return false;
    const Node &Test = Loop.operand(0).unconverted();
    const Node &Body = Loop.operand(1);
    return Test.is(NodeKind::Binary) &&
           !Test.operand(1).unconverted().is(NodeKind::Integer) &&
           ir::contains(Body, Store) &&
           !ir::anyNode(Body, [&](const Node &Each) {
             return Each.is(NodeKind::If) && ir::contains(Each, Store);
           });
  });
}

static std::optional<BrokenSum> examine(const Node &Call,
                                        const mpi::Transfer &Rule,
                                        const ir::Function &Owner) {
  const Node &Counts = ir::arrayOf(Call.operand(*Rule.Count));
  const Node &Places = ir::arrayOf(Call.operand(*Rule.Displacements));
  Handling Table = handlingOf(Places, Call);
  if (Table.MayChange || Table.IsReceived || Table.Stores.empty() ||
      !Table.Stores.back()->is(NodeKind::Store))
    return std::nullopt;
  const Node &Store = *Table.Stores.back();
  const Node &Sum = Store.operand(1).unconverted();
  std::optional<Subscript> At = subscriptOf(Store.operand(0).operand(1));
  // A call out of view may finish a table that is no local.
  const Node &Holder =
      Places.Operands.empty() ? Places : Places.operand(0).unconverted();
  bool IsLocal = Holder.Var && !Holder.Var->IsGlobal;
  if (!At || !IsLocal || !runsForAnyCount(Store, *At->Counter, Owner))
    return std::nullopt;
  BrokenSum Found{BrokenSum::Kind::LosesTotal, &Call, &Counts, &Places, &Store};
  if (std::optional<std::int64_t> Lag = lagOf(Sum, Counts, *At);
      Lag == 0 || Lag == 1)
    return Found;
  Found.Is = BrokenSum::Kind::AddsOwnCount;
  if (Sum.is(NodeKind::Binary) && Sum.Op == ir::Operator::Add)
    for (unsigned Side : {0U, 1U})
      if (lagOf(Sum.operand(Side), Places, *At) == 1 &&
          lagOf(Sum.operand(1 - Side), Counts, *At) == 0)
        if (Handling Sizes = handlingOf(Counts, Call);
            Sizes.IsReceived && !Sizes.MayChange && Sizes.Stores.empty())
          return Found;
  return std::nullopt;
}

std::vector<BrokenSum> findBrokenSums(const ir::Function &Owner) {
  std::vector<BrokenSum> All;
  ir::forEachNode(*Owner.Body, [&](const Node &Call) {
    const mpi::Procedure *Called =
        Call.is(NodeKind::MpiCall) ? mpi::findProcedure(Call.Name) : nullptr;
    if (!Called || Call.Operands.size() < Called->Parameters.size())
      return;
    for (const mpi::Transfer &Each : Called->Transfers)
      if (Each.Form == mpi::Transfer::Shape::Varying)
        if (std::optional<BrokenSum> Found = examine(Call, Each, Owner);
            Found && llvm::none_of(All, [&](const BrokenSum &Told) {
              return Told.Store == Found->Store;
            }))
          All.push_back(*Found);
  });
  return All;
}

} // namespace mpitidy::engine
