#include "checks/support/sizes/SuspectCounts.h"

#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"
#include "lib/analysis/AccessPath.h"
#include "lib/engine/events/TypeFit.h"
#include "lib/ir/Builder.h"
#include "lib/ir/Search.h"

namespace mpitidy::checks {

using namespace engine;
using ir::Builtin;
using ir::NodeKind;
using ir::TypeKind;
using llvm::formatv;

static bool isProduct(const ir::Node &Value) {
  return Value.is(NodeKind::Binary) && Value.Op == ir::Operator::Multiply;
}

/// The `ListSize` that the count is, or null.
static const ir::Node *listSizeIn(const Argument &Count) {
  for (const ir::Node *Each : {Count.Source, Count.Holds.Origin})
    if (Each && Each->unconverted().is(Builtin::ListSize))
      return &Each->unconverted();
  return nullptr;
}

/// Whether the buffer is the elements of the list that `Length` measures.
static bool isListOf(const Footprint &Touched, const ir::Node *Length) {
  return Length &&
         ir::anyNode(*Touched.Buffer->Source, [&](const ir::Node &Each) {
           return Each.is(Builtin::ListData) &&
                  ir::isSameTree(Each.operand(0), Length->operand(0));
         });
}

/// The address of the pointer or the descriptor's part that the buffer is read
/// from, or null.
static const ir::Node *holderOf(const Footprint &Touched) {
  const ir::Node *Array = &ir::arrayOf(*Touched.Buffer->Source);
  // The first element of a view is a member that has the view's name.
  if (Array->is(Builtin::Pack) && Array->operand(0).is(NodeKind::Member))
    Array = &ir::arrayOf(Array->operand(0).operand(0));
  return Array->is(NodeKind::Load) ? &Array->operand(0) : nullptr;
}

/// Whether the value is a product of extents in the descriptor that has the
/// part at `Holder`.
static bool readsExtents(const ir::Node &Value, const ir::Node &Holder) {
  const ir::Node &Bare = Value.unconverted();
  if (isProduct(Bare))
    return readsExtents(Bare.operand(0), Holder) &&
           readsExtents(Bare.operand(1), Holder);
  auto IsPart = [](const ir::Node &Address) {
    return Address.is(NodeKind::Member) && Address.Name.empty();
  };
  // The length of a string comes right after the address.
  return Bare.is(NodeKind::Load) && IsPart(Holder) && IsPart(Bare.operand(0)) &&
         Bare.operand(0).offset() > Holder.Ty->Element->Size &&
         ir::isSameTree(Bare.operand(0).operand(0), Holder.operand(0));
}

/// The statement of the call's function that gives the buffer as many items as
/// the count says, or null.
static const ir::Node *findAllocation(const Footprint &Touched,
                                      const ir::Node &Holder,
                                      const ir::Type &Item) {
  const ir::Node &Count = *Touched.Count->Source;
  auto IsItemSize = [&](const ir::Node &Factor) {
    return Factor.is(NodeKind::SizeOf) ? Factor.size() == Item.Size
                                       : ir::literalValue(&Factor) == Item.Size;
  };
  const ir::Node *Found = nullptr;
  ir::anyNode(*Count.Owner->Body, [&](const ir::Node &Each) {
    if (!Each.is(NodeKind::Store) ||
        !Each.operand(1).unconverted().is(Builtin::Allocate) ||
        !ir::isSameTree(Each.operand(0), Holder))
      return false;
    const ir::Node &Made = Each.operand(1).unconverted();
    const ir::Node &Bytes = Made.operand(0).unconverted();
    for (const unsigned Side : {0U, 1U})
      if (isProduct(Bytes) && ir::isSameTree(Bytes.operand(Side), Count) &&
          IsItemSize(Bytes.operand(1 - Side).unconverted()))
        Found = &Made;
    return Found != nullptr;
  });
  return Found;
}

/// Whether a literal count that equals the number of items does so by design.
/// It may also be meant for the first few rows of a matrix.
static bool isLiteralNumberOfItems(std::int64_t Count, const ir::Type &Item,
                                   std::int64_t Parts) {
  return Item.is(TypeKind::Complex) || (Count > 1 && Count % Parts != 0);
}

static std::string describeItem(const ir::Type &Item) {
  if (!Item.is(TypeKind::Array))
    return describe(Item);
  const ir::Type &Scalar = withoutArrays(Item);
  return Scalar.isByte()
             ? formatv("a string of {0} characters", Item.Size).str()
             : formatv("an array of {0} '{1}'", Item.Size / Scalar.Size,
                       Scalar.Name)
                   .str();
}

void checkPartialCount(const MpiCall &Call, const Footprint &Touched,
                       Reporter &Report) {
  const Region &In = Touched.Memory;
  if (!Touched.matters() || !Touched.Count || Touched.isPlaced() ||
      Touched.Blocks.size() != 1 || !Touched.Type ||
      !Touched.Type->Predefined || !Touched.Count->Source->Where)
    return;
  const mpi::Constant &Part = *Touched.Type->Predefined;
  // An item is what the program regards as one element of the buffer.
  const ir::Node *Length = listSizeIn(*Touched.Count);
  const bool IsListSize = isListOf(Touched, Length);
  const ir::Type *Item =
      IsListSize ? Length->Element : Touched.Buffer->Holds.View;
  if (!hasLayout(Item) || Part.Size <= 0 || Item->Size <= Part.Size ||
      Item->Size % Part.Size != 0 || Part.Holds == mpi::Content::Pair)
    return;
  const ir::Type *First = leafAt(*Item, 0).Ty;
  // Benchmarks allocate doubles for as many bytes, to have room and alignment.
  if (Part.Holds == mpi::Content::Bytes
          ? !IsListSize && !Item->is(TypeKind::Record)
          : !First || !isLaidOutAs(Part, *First))
    return;
  // The other end of a reduction may have room for just those parts.
  if (llvm::any_of(Call.footprints(), [&](const Footprint &Other) {
        const ir::Type *Theirs = Other.Buffer->Holds.View;
        return !IsListSize && Other.Count == Touched.Count &&
               hasLayout(Theirs) && Theirs->Size != Item->Size;
      }))
    return;

  const Integer &Count = Touched.Blocks.front().Count;
  const std::int64_t Parts = Item->Size / Part.Size;
  const ir::Node *Allocation = nullptr;
  if (!In.Available.isLost()) {
    const ir::Node *Holder = holderOf(Touched);
    const bool IsLength =
        IsListSize || (Holder && readsExtents(*Touched.Count->Source, *Holder));
    if (In.Offset != 0 || Count * Item->Size != In.Available ||
        Count.has(FromSizeOf) ||
        (Count.constant() && !IsLength &&
         !isLiteralNumberOfItems(*Count.constant(), *Item, Parts)))
      return;
  } else {
    const ir::Node *Holder = holderOf(Touched);
    if (!Holder || Count.constant() ||
        Touched.Rule->Form != mpi::Transfer::Shape::Single)
      return;
    Allocation = findAllocation(Touched, *Holder, *Item);
    if (!Allocation && !readsExtents(*Touched.Count->Source, *Holder))
      return;
  }

  Region Whole = In;
  if (IsListSize)
    Whole.Name = nameIn(Length->operand(0));
  Fault &Found = Report.warn(
      Call, *Touched.Buffer,
      formatv("{0} is the number of elements in {1}, but each is {2} and takes "
              "{3} {4}, so only 1/{3} of the data is moved",
              describe(*Touched.Count), Whole.describe("the buffer"),
              describeItem(*Item), Parts, Part.Name));
  if (Allocation)
    Found.note(Allocation->Where,
               formatv("{0} is allocated here", In.describe("the buffer")));
  else
    noteSize(Found, Whole);
  if (const std::string Text = Report.Syntax.operand(*Touched.Count->Source);
      !Text.empty() && Part.Holds != mpi::Content::Bytes)
    Found.suggest(formatv("multiply the count by {0} at both ends", Parts),
                  replace(*Touched.Count, formatv("{0} * {1}", Parts, Text)));
}

/// Whether the node reads the same variable as `Read`, or the same field of any
/// object.
static bool readsSame(const ir::Node &Each, const ir::Node &Read) {
  const ir::Node &Bare = Each.unconverted();
  if (!Bare.is(NodeKind::Load))
    return false;
  const link::Slot At = link::slotAt(Read.operand(0));
  return At ? At.isExact() && link::slotAt(Bare.operand(0)) == At
            : ir::isSameTree(Bare, Read);
}

static bool hasFactor(const ir::Node &Value, const ir::Node &Read) {
  const ir::Node &Bare = Value.unconverted();
  return readsSame(Bare, Read) ||
         (isProduct(Bare) && (hasFactor(Bare.operand(0), Read) ||
                              hasFactor(Bare.operand(1), Read)));
}

/// Fortran computes the bound of a loop once, into a temporary.
static const ir::Node &withoutTemporary(const ir::Node &Value) {
  const ir::Variable *Var = analysis::variableReadBy(Value);
  const ir::Node *Found = &Value;
  if (Var && Var->Name.empty() && !Var->IsGlobal)
    ir::anyNode(*Value.Owner->Body, [&](const ir::Node &Each) {
      if (Each.is(NodeKind::Store) && Each.operand(0).Var == Var)
        Found = &Each.operand(1);
      return Found != &Value;
    });
  return *Found;
}

/// A node that sizes an array or bounds a loop with what `Read` reads, or null.
/// Only the unit's functions that reach MPI are sure to have their bodies.
static const ir::Node *findUseAsLength(const ir::Module &Unit,
                                       const ir::Node &Read) {
  const ir::Node *Bound = nullptr;
  for (const ir::Node &Each : Unit.nodes()) {
    if (!Each.Owner || !Each.Owner->ReachesMpi ||
        Each.Owner->Unit != Read.Owner->Unit)
      continue;
    if (((Each.is(Builtin::Allocate) || Each.is(Builtin::AllocateZeroed) ||
          (Each.is(NodeKind::Declare) && !Each.Operands.empty())) &&
         hasFactor(Each.operand(0), Read)) ||
        (Each.is(Builtin::ListResize) && hasFactor(Each.operand(1), Read)))
      return &Each;
    if (Bound || !Each.is(NodeKind::Loop))
      continue;
    const ir::Node &Test = Each.operand(0).unconverted();
    if (Test.is(NodeKind::Binary) &&
        (Test.Op == ir::Operator::Less || Test.Op == ir::Operator::LessEqual) &&
        readsSame(withoutTemporary(Test.operand(1)), Read))
      Bound = &Test;
  }
  return Bound;
}

/// Whether the function stores to the place that `Read` reads. The value is
/// then its own, and may be 0 or 1 by design.
static bool isAssigned(const ir::Node &Read) {
  return ir::anyNode(*Read.Owner->Body, [&](const ir::Node &Each) {
    return (Each.is(NodeKind::Store) || Each.is(NodeKind::Update)) &&
           ir::isSameTree(Each.operand(0), Read.operand(0));
  });
}

void checkCountOfScalar(const MpiCall &Call, const Footprint &Touched,
                        Reporter &Report) {
  const ir::Variable *Scalar =
      analysis::AccessPath(*Touched.Buffer->Source).wholeVariable();
  if (!Scalar || !Touched.matters() || !Touched.Count || Touched.isPlaced() ||
      !Touched.Type || Touched.Type->Extent != Scalar->Ty->Size ||
      Touched.Memory.Available != Scalar->Ty->Size ||
      Scalar->Ty->is(TypeKind::Array) || Touched.Rule->IsCapacity)
    return;
  const Integer Count = Touched.Count->Holds.number();
  const ir::Node &Read = Touched.Count->Source->unconverted();
  if (!Count.symbol() || Count.symbol()->By != Symbol::Rule::Free ||
      Count.has(FromSize) || Call.range(Count).High <= 1 ||
      !Read.is(NodeKind::Load) || isAssigned(Read))
    return;
  const ir::Node *Use = findUseAsLength(Call.unit(), Read);
  if (!Use)
    return;
  const std::string Name = nameIn(Read.operand(0));
  Fault &Found = Report.warn(
      Call, *Touched.Buffer,
      formatv("{0} is a single value, but the count{1} is the length of an "
              "array",
              Touched.Memory.describe("the buffer"),
              Name.empty() ? "" : " '" + Name + "'"));
  noteSize(Found, Touched.Memory);
  Found.note(Use->Where, Use->is(NodeKind::Binary)
                             ? "the count bounds a loop here"
                             : "the count sizes an array here");
  Found.suggest("use 1 if one value is meant", replace(*Touched.Count, "1"));
}

void checkSingleStatus(const MpiCall &Call, Reporter &Report) {
  const Argument *Statuses = nullptr;
  const Argument *Requests = nullptr;
  for (const Argument &Each : Call.arguments()) {
    if (Each.Formal->Passed != mpi::Passing::Array || !Each.entryType())
      continue;
    if (Each.Formal->Entries == mpi::Entry::Status)
      Statuses = &Each;
    else if (Each.Formal->Handle == mpi::HandleKind::Request)
      Requests = &Each;
  }
  if (!Statuses || !Requests)
    return;
  const Region In = Call.region(*Statuses);
  const Integer Count = Call.number(mpi::Role::Length);
  const ir::Node &Read =
      Call.argument(mpi::Role::Length)->Source->unconverted();
  if (!In.variable() || Count.constant() || Call.range(Count).High <= 1 ||
      In.Bytes * Count !=
          Call.entriesNeeded(*Statuses) * Statuses->entryType()->Size)
    return;
  const Integer Room = Call.region(*Requests).Available;
  if (Room.isLost()
          ? !Read.is(NodeKind::Load) || !findUseAsLength(Call.unit(), Read)
          : Call.range(Room).High <= Requests->entryType()->Size)
    return;
  noteSize(Report.warn(Call, *Statuses,
                       formatv("{0} is a single status, but {1} writes one for "
                               "each request",
                               In.describe("the argument"), Call.Called.Name)),
           In);
}

/// The function's store of 0 to the variable, if it does nothing else with the
/// variable but read it; or null.
static const ir::Node *findOnlyZeroStore(const ir::Function &Owner,
                                         const ir::Variable &Var) {
  const ir::Node *Store = nullptr;
  int Others = 0;
  ir::forEachNode(*Owner.Body, [&](const ir::Node &Each) {
    Others += Each.is(NodeKind::Address) && Each.Var == &Var;
    if ((!Each.is(NodeKind::Load) && !Each.is(NodeKind::Store)) ||
        Each.operand(0).Var != &Var)
      return;
    if (Each.is(NodeKind::Load)) {
      --Others;
    } else if (ir::literalValue(&Each.operand(1).unconverted()) == 0) {
      --Others;
      Store = &Each;
    }
  });
  return Others == 0 ? Store : nullptr;
}

void checkCountLeftAtZero(const MpiCall &Call, const Footprint &Touched,
                          Reporter &Report) {
  const ir::Function &Owner = *Call.Site.Owner;
  if (!Touched.Count || Touched.Count->Holds.constant() != 0 ||
      Touched.Rule->Form != mpi::Transfer::Shape::Single ||
      !Touched.Buffer->matters() || !Touched.Type ||
      !Touched.Type->Predefined || Touched.Type->UsesBytes ||
      !Call.Context.Stack.empty() || Owner.HasGaps)
    return;
  const ir::Variable *Count = analysis::variableReadBy(*Touched.Count->Source);
  const ir::Variable *Data = analysis::variableReadBy(*Touched.Buffer->Source);
  if (!Count || Count->Name.empty() || !Data || Data->IsGlobal ||
      Data->Slot >= Owner.ParameterCount ||
      (Count->IsGlobal ? Count->Linked.Links != ir::Linkage::Internal
                       : Count->Slot < Owner.ParameterCount))
    return;
  // An empty message may be a signal, which its receiver knows by its tag.
  if (const Argument *Tag = Call.argument(mpi::Role::ReceiveTag);
      Call.argument(mpi::Role::SendTag) || (Tag && Tag->Holds.constant()))
    return;
  // An empty message may stand in for one that another call sends with data.
  if (ir::anyNode(*Owner.Body, [&](const ir::Node &Each) {
        return (Each.is(NodeKind::MpiCall) || Each.is(NodeKind::Call)) &&
               ir::names(Each, *Data) && !ir::names(Each, *Count);
      }))
    return;
  const ir::Node *Store = findOnlyZeroStore(Owner, *Count);
  if (!Store)
    return;
  Report
      .warn(Call, *Touched.Count,
            formatv("the count '{0}' is always 0, so {1} moves none of '{2}'",
                    Count->Name, Call.Called.Name, Data->Name))
      .note(Store->Where, "it is set here, and never to anything else");
}

} // namespace mpitidy::checks
