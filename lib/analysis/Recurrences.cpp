#include "lib/analysis/Recurrences.h"
#include "lib/ir/Search.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/DenseSet.h"

namespace mpitidy::analysis {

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
  /// Its variable is pointed at memory that was there before.
  bool IsBorrowed = false;
  /// A function is called after the first of the stores.
  bool CallFollows = false;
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
  if (!Inner || !Number.is(NodeKind::Integer) ||
      !llvm::isInt<16>(Number.number()))
    return std::nullopt;
  Inner->Shift +=
      Bare.Op == ir::Operator::Add ? Number.number() : -Number.number();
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

/// The variable that is the array, or holds it or points to it; or null.
static const ir::Variable *holderOf(const Node &Array) {
  return Array.Operands.empty() ? Array.Var
                                : Array.operand(0).unconverted().Var;
}

/// Of what lies between the start of `From` and `Call`.
static Handling handlingOf(const Node &Array, const Node &From,
                           const Node &Call) {
  Handling Found;
  const ir::Variable *Holder = holderOf(Array);
  llvm::DenseSet<const Node *> Explained;
  auto Explain = [&](const Node &Use) {
    const Node &Bare = Use.unconverted();
    Explained.insert(&Bare);
    if (ir::isSameTree(Bare, Array) && !Bare.Operands.empty())
      Explained.insert(&Bare.operand(0).unconverted());
  };
  bool HasBegun = false;
  ir::anyNode(*Call.Owner->Body, [&](const Node &Each) {
    HasBegun |= &Each == &From;
    if (!HasBegun || &Each == &Call)
      return HasBegun;
    bool Writes = Each.is(NodeKind::Store) || Each.is(NodeKind::Update);
    bool Prepares = Found.Stores.empty() && !Each.Operands.empty() && Holder &&
                    Each.operand(0).Var == Holder;
    if ((Writes || Each.is(NodeKind::Load)) &&
        isEntryOf(Each.operand(0), Array)) {
      Explain(Each.operand(0).operand(0));
      if (Writes && !ir::isSameTree(ir::arrayOf(Each.operand(0)), Array))
        Found.Stores.push_back(&Each);
    } else if (Each.is(NodeKind::Store) && Prepares) {
      Explain(Each.operand(0));
      Found.IsBorrowed |= !ir::isFreshMemory(Each.operand(1));
    } else if (Each.is(ir::Builtin::Free) || Each.is(ir::Builtin::ListSize) ||
               ir::isTest(Each) ||
               (Each.is(NodeKind::Builtin) && Prepares &&
                !ir::isSameTree(Each, Array))) {
      Explain(Each.operand(0));
    } else if (const mpi::Procedure *Called =
                   Each.is(NodeKind::MpiCall) ? mpi::findProcedure(Each.Name)
                                              : nullptr) {
      for (auto [Formal, Given] :
           llvm::zip(Called->Parameters, Each.Operands)) {
        if (!ir::isSameTree(ir::arrayOf(*Given), Array))
          continue;
        Explain(ir::arrayOf(*Given));
        Found.IsReceived |=
            Formal.Use != mpi::Access::In && !Called->find(mpi::Role::Op);
        Found.MayChange |=
            Formal.Use != mpi::Access::In && Called->find(mpi::Role::Op);
      }
    } else if (Each.is(NodeKind::Call) || Each.is(NodeKind::IndirectCall)) {
      Found.CallFollows |= !Found.Stores.empty();
    } else if (!Each.is(NodeKind::Convert) && !Explained.contains(&Each)) {
      Found.MayChange |= ir::isSameTree(Each, Array) ||
                         (Each.is(NodeKind::Address) && Each.Var == Holder);
    }
    return false;
  });
  return Found;
}

/// The loop that makes the store in each of its trips. Null if it has a fixed
/// bound, since that may be meant for two processes.
static const Node *fillingLoop(const Node &Store, const ir::Variable &Counter) {
  const Node *Found = nullptr;
  ir::forEachNode(*Store.Owner->Body, [&](const Node &Loop) {
    if (!Loop.is(NodeKind::Loop) || !ir::names(Loop.operand(0), Counter))
      return;
    const Node &Test = Loop.operand(0).unconverted();
    const Node &Body = Loop.operand(1);
    if (Test.is(NodeKind::Binary) &&
        !Test.operand(1).unconverted().is(NodeKind::Integer) &&
        ir::contains(Body, Store) && !ir::anyNode(Body, [&](const Node &Each) {
          return Each.is(NodeKind::If) && ir::contains(Each, Store);
        }))
      Found = &Loop;
  });
  return Found;
}

/// Whether the last store is not all: its loop has another, or a branch
/// chooses between it and another.
static bool hasCompany(const Handling &Table, const Node &Loop) {
  return llvm::any_of(llvm::drop_end(Table.Stores), [&](const Node *Other) {
    return ir::contains(Loop, *Other) ||
           ir::anyNode(*Loop.Owner->Body, [&](const Node &If) {
             return If.is(NodeKind::If) && If.Operands.size() > 2 &&
                    ir::contains(If.operand(1), *Other) &&
                    ir::contains(If.operand(2), Loop);
           });
  });
}

static std::optional<BrokenSum> examine(const Node &Call,
                                        const mpi::Transfer &Rule,
                                        const ir::Function &Owner) {
  const Node &Counts = ir::arrayOf(Call.operand(*Rule.Count));
  const Node &Places = ir::arrayOf(Call.operand(*Rule.Displacements));
  const ir::Variable *Holder = holderOf(Places);
  if (!Holder || Holder->IsGlobal)
    return std::nullopt;
  Handling Table = handlingOf(Places, *Owner.Body, Call);
  // A call may finish a table that others can reach too.
  bool IsShared = Table.IsBorrowed || Holder->Slot < Owner.ParameterCount;
  if (Table.MayChange || Table.IsReceived || (IsShared && Table.CallFollows) ||
      Table.Stores.empty() || !Table.Stores.back()->is(NodeKind::Store))
    return std::nullopt;
  const Node &Store = *Table.Stores.back();
  const Node &Sum = Store.operand(1).unconverted();
  std::optional<Subscript> At = subscriptOf(Store.operand(0).operand(1));
  const Node *Loop = At ? fillingLoop(Store, *At->Counter) : nullptr;
  if (!Loop || hasCompany(Table, *Loop))
    return std::nullopt;
  // In a counting sort, the counts hold the starts for a while.
  if (Handling Later = handlingOf(Counts, *Loop, Call);
      Later.MayChange || Later.IsReceived || !Later.Stores.empty())
    return std::nullopt;
  BrokenSum Found{BrokenSum::Kind::LosesTotal, &Call, &Counts, &Places, &Store};
  if (std::optional<std::int64_t> Lag = lagOf(Sum, Counts, *At);
      Lag == 0 || Lag == 1) {
    Found.SuitsTwo = Lag == 1;
    return Found;
  }
  Found.Is = BrokenSum::Kind::AddsOwnCount;
  if (Sum.is(NodeKind::Binary) && Sum.Op == ir::Operator::Add)
    for (unsigned Side : {0U, 1U})
      if (lagOf(Sum.operand(Side), Places, *At) == 1 &&
          lagOf(Sum.operand(1 - Side), Counts, *At) == 0)
        if (Handling Sizes = handlingOf(Counts, *Owner.Body, Call);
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

} // namespace mpitidy::analysis
