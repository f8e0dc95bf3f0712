#include "lib/analysis/PrefixSums.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Builder.h"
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

/// Everything that a function does with one array before a call.
struct ArrayUses {
  /// The stores to any entry but the first.
  llvm::SmallVector<const Node *, 1> Stores;
  /// MPI receives into it.
  bool IsReceived = false;
  /// Something else may set an entry past the first.
  bool MayChange = false;
  /// Its variable is set to memory that other code may also reach.
  bool IsAliased = false;
  /// A function is called after the first of the stores.
  bool CallFollows = false;
};

} // namespace

/// The variable that is a Fortran descriptor, if this is the address of one of
/// its parts; or null.
static const ir::Variable *descriptorAround(const Node &Address) {
  return Address.is(NodeKind::Member) && Address.Name.empty() &&
                 Address.Owner->WrittenIn == ir::SourceLanguage::Fortran &&
                 Address.operand(0).is(NodeKind::Address)
             ? Address.operand(0).Var
             : nullptr;
}

/// A literal, or the lower bound that every allocation gives a local array.
static std::optional<std::int64_t> numberIn(const Node &Value) {
  const Node &Bare = Value.unconverted();
  const ir::Variable *Array =
      Bare.is(NodeKind::Load) ? descriptorAround(Bare.operand(0)) : nullptr;
  if (!Array || Array->IsGlobal)
    return ir::literalValue(&Bare);
  std::optional<std::int64_t> Bound;
  const bool Varies = ir::anyNode(*Bare.Owner->Body, [&](const Node &Each) {
    if (!Each.is(NodeKind::Store) ||
        !ir::isSameTree(Each.operand(0), Bare.operand(0)))
      return false;
    const auto Given = ir::literalValue(&Each.operand(1).unconverted());
    return !Given || std::exchange(Bound, Given).value_or(*Given) != *Given;
  });
  return Varies ? std::nullopt : Bound;
}

static std::optional<Subscript> subscriptOf(const Node &Index) {
  if (const ir::Variable *Counter = variableReadBy(Index))
    return Subscript{Counter};
  const Node &Bare = Index.unconverted();
  if (!Bare.is(NodeKind::Binary) ||
      (Bare.Op != ir::Operator::Add && Bare.Op != ir::Operator::Subtract))
    return std::nullopt;
  std::optional<Subscript> Inner = subscriptOf(Bare.operand(0));
  const std::optional<std::int64_t> Number = numberIn(Bare.operand(1));
  if (!Inner || !Number || !llvm::isInt<16>(*Number))
    return std::nullopt;
  Inner->Shift += Bare.Op == ir::Operator::Add ? *Number : -*Number;
  return Inner;
}

static bool isEntryOf(const Node &Address, const Node &Array) {
  return Address.is(NodeKind::Index) &&
         ir::isSameTree(Address.operand(0), Array);
}

/// Returns by how many entries `Element` lies before `Array[At]`, if it is an
/// entry of that array with the same counter.
static std::optional<std::int64_t> lagOf(const Node &Element, const Node &Array,
                                         Subscript At) {
  if (!isEntryOf(Element, Array))
    return std::nullopt;
  std::optional<Subscript> Read = subscriptOf(Element.operand(1));
  return Read && Read->Counter == At.Counter
             ? std::optional(At.Shift - Read->Shift)
             : std::nullopt;
}

std::optional<std::pair<const Node *, const Node *>>
elementsAddedBy(const Node &Value) {
  const Node &Sum = Value.unconverted();
  if (!Sum.is(NodeKind::Binary) || Sum.Op != ir::Operator::Add)
    return std::nullopt;
  const Node *Left = elementReadBy(Sum.operand(0));
  const Node *Right = elementReadBy(Sum.operand(1));
  return Left && Right ? std::optional(std::pair(Left, Right)) : std::nullopt;
}

/// Classifies the value that a loop stores in `Displacements[At]`.
static std::optional<SumMistake> mistakeIn(const Node &Value,
                                           const Node &Counts,
                                           const Node &Displacements,
                                           Subscript At) {
  if (const Node *Element = elementReadBy(Value)) {
    std::optional<std::int64_t> Lag = lagOf(*Element, Counts, At);
    if (Lag == 0)
      return SumMistake::RepeatsCounts;
    if (Lag == 1)
      return SumMistake::LosesTotal;
  }
  auto AddsOwnCount = [&](const Node *Previous, const Node *Count) {
    return lagOf(*Previous, Displacements, At) == 1 &&
           lagOf(*Count, Counts, At) == 0;
  };
  if (auto Added = elementsAddedBy(Value);
      Added && (AddsOwnCount(Added->first, Added->second) ||
                AddsOwnCount(Added->second, Added->first)))
    return SumMistake::AddsOwnCount;
  return std::nullopt;
}

/// Returns the variable that is the array, holds it or points to it; or null.
static const ir::Variable *holderOf(const Node &Array) {
  // An accessor, as in `table.data()`, is one step from its object.
  if (Array.is(NodeKind::Call) && !Array.Operands.empty())
    return AccessPath(Array.operand(0)).wholeVariable();
  if (Array.is(NodeKind::Load) && descriptorAround(Array.operand(0)))
    return descriptorAround(Array.operand(0));
  AccessPath Path(Array);
  return Path.steps().size() <= 1 ? Path.variable() : nullptr;
}

/// Collects the uses of `Array` from the start of `From` up to `Call`.
static ArrayUses findUses(const Node &Array, const Node &From,
                          const Node &Call) {
  ArrayUses Found;
  const ir::Variable *Holder = holderOf(Array);
  // These mentions of the array are understood. Any other may change it.
  llvm::DenseSet<const Node *> Understood;
  auto Understand = [&](const Node &Use) {
    const Node &Bare = Use.unconverted();
    Understood.insert(&Bare);
    if (ir::isSameTree(Bare, Array) && !Bare.Operands.empty())
      Understood.insert(&Bare.operand(0).unconverted());
  };
  bool HasBegun = false;
  ir::anyNode(*Call.Owner->Body, [&](const Node &Each) {
    HasBegun |= &Each == &From;
    if (!HasBegun || &Each == &Call)
      return HasBegun;
    bool Writes = Each.is(NodeKind::Store) || Each.is(NodeKind::Update);
    bool SetsUpArray = Found.Stores.empty() && !Each.Operands.empty() &&
                       Holder && Each.operand(0).Var == Holder;
    if (Writes && Holder && descriptorAround(Each.operand(0)) == Holder) {
      const Node &Given = Each.operand(1).unconverted();
      Found.MayChange |=
          !Found.Stores.empty() ||
          (Each.operand(0).offset() == 0 && !Given.is(NodeKind::Integer) &&
           !ir::isFreshMemory(Given));
    } else if ((Writes || Each.is(NodeKind::Load)) &&
               isEntryOf(Each.operand(0), Array)) {
      Understand(Each.operand(0).operand(0));
      if (Writes && !ir::isSameTree(ir::arrayOf(Each.operand(0)), Array))
        Found.Stores.push_back(&Each);
    } else if (Each.is(NodeKind::Store) && SetsUpArray) {
      Understand(Each.operand(0));
      Found.IsAliased |= !ir::isFreshMemory(Each.operand(1));
    } else if ((Holder && descriptorAround(Each) == Holder) ||
               Each.is(ir::Builtin::Free) || Each.is(ir::Builtin::ListSize) ||
               ir::isTest(Each) ||
               (Each.is(NodeKind::Builtin) && SetsUpArray &&
                !ir::isSameTree(Each, Array))) {
      Understand(Each.operand(0));
    } else if (const mpi::Procedure *Called =
                   Each.is(NodeKind::MpiCall) ? mpi::findProcedure(Each.Name)
                                              : nullptr) {
      for (auto [Formal, Given] :
           llvm::zip(Called->Parameters, Each.Operands)) {
        if (!ir::isSameTree(ir::arrayOf(*Given), Array))
          continue;
        Understand(ir::arrayOf(*Given));
        Found.IsReceived |=
            Formal.Use != mpi::Access::In && !Called->find(mpi::Role::Op);
        Found.MayChange |=
            Formal.Use != mpi::Access::In && Called->find(mpi::Role::Op);
      }
    } else if (Each.is(NodeKind::Call) || Each.is(NodeKind::IndirectCall)) {
      Found.CallFollows |= !Found.Stores.empty();
    } else if (!Each.is(NodeKind::Convert) && !Understood.contains(&Each)) {
      Found.MayChange |= ir::isSameTree(Each, Array) ||
                         (Each.is(NodeKind::Address) && Each.Var == Holder);
    }
    return false;
  });
  return Found;
}

/// Returns the loop that makes the store in each iteration. Returns null if its
/// bound is a literal, since such a loop may be meant for two processes.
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

/// Whether the loop of the last store holds another store, or a branch chooses
/// between that loop and another store.
static bool hasOtherStore(const ArrayUses &Table, const Node &Loop) {
  return llvm::any_of(llvm::drop_end(Table.Stores), [&](const Node *Other) {
    return ir::contains(Loop, *Other) ||
           ir::anyNode(*Loop.Owner->Body, [&](const Node &If) {
             return If.is(NodeKind::If) && If.Operands.size() > 2 &&
                    ir::contains(If.operand(1), *Other) &&
                    ir::contains(If.operand(2), Loop);
           });
  });
}

static std::optional<BrokenSum> findBrokenSum(const Node &Call,
                                              const mpi::Transfer &Rule,
                                              const ir::Function &Owner) {
  const Node &Counts = ir::arrayOf(Call.operand(*Rule.Count));
  const Node &Displacements = ir::arrayOf(Call.operand(*Rule.Displacements));
  const ir::Variable *Holder = holderOf(Displacements);
  if (!Holder || Holder->IsGlobal)
    return std::nullopt;
  ArrayUses Table = findUses(Displacements, *Owner.Body, Call);
  // A later call may finish filling an array that other code can reach.
  bool IsShared = Table.IsAliased || Holder->Slot < Owner.ParameterCount;
  if (Table.MayChange || Table.IsReceived || (IsShared && Table.CallFollows) ||
      Table.Stores.empty() || !Table.Stores.back()->is(NodeKind::Store))
    return std::nullopt;
  const Node &Store = *Table.Stores.back();
  std::optional<Subscript> At = subscriptOf(Store.operand(0).operand(1));
  const Node *Loop = At ? fillingLoop(Store, *At->Counter) : nullptr;
  if (!Loop || hasOtherStore(Table, *Loop))
    return std::nullopt;
  // In a counting sort, the counts hold the starts for a while.
  if (ArrayUses Later = findUses(Counts, *Loop, Call);
      Later.MayChange || Later.IsReceived || !Later.Stores.empty())
    return std::nullopt;
  std::optional<SumMistake> Mistake =
      mistakeIn(Store.operand(1), Counts, Displacements, *At);
  if (!Mistake)
    return std::nullopt;
  // Counts that the function computes may all be equal. Those that other ranks
  // have sent need not be.
  if (Mistake == SumMistake::AddsOwnCount)
    if (ArrayUses Sizes = findUses(Counts, *Owner.Body, Call);
        !Sizes.IsReceived || Sizes.MayChange || !Sizes.Stores.empty())
      return std::nullopt;
  return BrokenSum{*Mistake, &Call, &Counts, &Displacements, &Store};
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
        if (std::optional<BrokenSum> Found = findBrokenSum(Call, Each, Owner);
            Found && llvm::none_of(All, [&](const BrokenSum &Earlier) {
              return Earlier.Store == Found->Store;
            }))
          All.push_back(*Found);
  });
  return All;
}

} // namespace mpitidy::analysis
