#include "lib/link/summary/ValueTerms.h"

#include "lib/ir/Builder.h"

namespace mpitidy::link {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;
using ir::TypeKind;
using Kind = Term::Kind;

/// A local with more definitions is a counter or a scratch variable.
constexpr std::size_t MostDefinitions = 8;

TermId constantTerm(const ir::Node &Constant, Terms &Table) {
  const mpi::Constant *Named = mpi::findConstant(Constant.Name);
  return Named ? Table.make({.Is = Kind::Constant,
                             .Number = Constant.number(),
                             .Key = Named->Identity})
               : 0;
}

const mpi::Constant &constantWith(std::uint64_t Identity) {
  return Identity == mpi::pickleDatatype().Identity
             ? mpi::pickleDatatype()
             : mpi::constants()[Identity];
}

ValueTerms::ValueTerms(const ir::Function &Owner, Terms &Table)
    : Owner(Owner), Table(Table), Locals(Owner.Locals.size()) {
  scan(*Owner.Body);
}

ValueTerms::Definitions *ValueTerms::definitionsAt(const ir::Node &Address) {
  return Address.is(NodeKind::Address) && !Address.Var->IsGlobal &&
                 Address.Var->Slot < Locals.size()
             ? &Locals[Address.Var->Slot]
             : nullptr;
}

void ValueTerms::scanCall(const ir::Node &Call) {
  if (Call.Callee && !Call.Callee->IsInert &&
      CallNumbers.try_emplace(&Call, Calls.size()).second)
    Calls.push_back(&Call);
  const MpiUse Made(Call);
  for (auto [Index, Operand] : llvm::enumerate(Call.Operands)) {
    Definitions *Lent = definitionsAt(Operand->unconverted());
    if (!Lent) {
      scan(*Operand);
    } else if (Made) {
      for (auto [Formal, Given] :
           llvm::zip(Made.Called->Parameters, Made.Arguments))
        if (Given == Operand && Formal.Use != mpi::Access::In &&
            !MpiUse::keepsOrNulls(Formal))
          Lent->Outputs.push_back(&Call);
    } else if (!Operand->Ty->PointsToConstant && !Lent->LentTo) {
      Lent->LentTo = &Call;
      Lent->LentAs = Index;
    }
  }
}

void ValueTerms::scan(const ir::Node &Tree) {
  if (Tree.is(NodeKind::Call) || Tree.is(NodeKind::IndirectCall) ||
      Tree.is(NodeKind::MpiCall)) {
    scanCall(Tree);
    return;
  }
  if (Definitions *Exposed = definitionsAt(Tree))
    Exposed->IsUnknown = true;
  Definitions *Accessed = Tree.is(NodeKind::Load) || Tree.is(NodeKind::Store)
                              ? definitionsAt(Tree.operand(0))
                              : nullptr;
  if (Accessed && Tree.is(NodeKind::Store))
    Accessed->Values.push_back(&Tree.operand(1));
  for (const ir::Node *Each : llvm::drop_begin(Tree.Operands, !!Accessed))
    scan(*Each);
}

static bool isLiteral(const ir::Node *Value) {
  return Value->unconverted().is(NodeKind::Integer);
}

bool ValueTerms::isAlias(const ir::Variable &Local) const {
  const Definitions &Defined = Locals[Local.Slot];
  return Local.Slot >= Owner.ParameterCount && !Defined.IsUnknown &&
         !Defined.LentTo && Defined.Outputs.empty() &&
         Defined.Values.size() <= MostDefinitions &&
         llvm::count_if(Defined.Values, std::not_fn(isLiteral)) <= 1;
}

bool ValueTerms::isReassigned(const ir::Variable &Parameter) const {
  const Definitions &Defined = Locals[Parameter.Slot];
  return Defined.IsUnknown || !Defined.Values.empty();
}

bool ValueTerms::receivesRank(const ir::Variable &Local) const {
  return llvm::any_of(Locals[Local.Slot].Outputs, [](const ir::Node *Call) {
    return MpiUse(*Call).Called->Does == mpi::Effect::CommRank;
  });
}

TermId ValueTerms::opaque(std::int64_t Number) {
  return Table.make(
      {.Is = Kind::Opaque, .Number = Number, .Key = Owner.Linked.Id});
}

TermId ValueTerms::outputOf(const MpiUse &Made) {
  if (!Made.isQuery())
    return 0;
  return Table.make(
      {Made.Called->Does == mpi::Effect::CommRank ? Kind::Rank : Kind::Size,
       of(*Made.Arguments.front())});
}

TermId ValueTerms::chooseAmong(const ir::Variable &Local,
                               const Definitions &Defined) {
  llvm::SmallVector<TermId, 4> All;
  if (Local.Slot < Owner.ParameterCount)
    All.push_back(Table.make({.Is = Kind::Parameter, .Number = Local.Slot}));
  for (const ir::Node *Call : Defined.Outputs)
    All.push_back(outputOf(MpiUse(*Call)));
  // A value that a call has given is taken to be read by later calls, and a
  // temporary to be there for one call to read.
  if (All.empty() && Defined.LentTo && !Local.Name.empty()) {
    if (!llvm::all_of(Defined.Values, isLiteral) ||
        !CallNumbers.contains(Defined.LentTo))
      return opaque(Local.Slot);
    const unsigned Argument =
        Defined.LentAs - Defined.LentTo->is(NodeKind::IndirectCall);
    All.push_back(Table.make({.Is = Kind::Call,
                              .Number = numberOf(*Defined.LentTo),
                              .Key = Argument + 1U}));
  }
  // A literal beside a call's output, or null beside a pointer, is a default.
  const bool HasDefaults =
      (!All.empty() && Local.Slot >= Owner.ParameterCount) ||
      (Local.Ty->is(TypeKind::Pointer) &&
       !llvm::all_of(Defined.Values, isLiteral));
  for (const ir::Node *Value : Defined.Values) {
    const mpi::Constant *Named =
        Value->unconverted().is(NodeKind::MpiConstant)
            ? mpi::findConstant(Value->unconverted().Name)
            : nullptr;
    if (!HasDefaults ||
        (!isLiteral(Value) && (!Named || Named->Means != mpi::Meaning::Null)))
      All.push_back(of(*Value));
  }
  if (All.size() == 1)
    return All.front() ? All.front() : opaque(Local.Slot);
  TermId Any = All.empty() ? 0 : All.front();
  for (TermId Each : All)
    Any = Table.make({Kind::Choice, Any, Each});
  return Any;
}

TermId ValueTerms::valueOf(const ir::Variable &Local) {
  Definitions &Defined = Locals[Local.Slot];
  if (!Defined.Known) {
    Defined.Known = 0;
    if (!Defined.IsUnknown && Defined.Values.size() <= MostDefinitions &&
        (Local.Ty->isIntegral() || Local.Ty->is(TypeKind::Pointer)))
      Defined.Known = chooseAmong(Local, Defined);
  }
  return *Defined.Known;
}

TermId ValueTerms::addressOf(const ir::Node &Address) {
  if (Address.is(NodeKind::Address)) {
    const ir::Variable &Var = *Address.Var;
    if (Var.IsGlobal)
      return Table.make(
          {.Is = Kind::Global, .Key = Var.Linked.Id, .At = {holderOf(Var)}});
    return Table.make({.Is = Kind::Local,
                       .Left = definitionsAt(Address) ? valueOf(Var) : 0,
                       .Number = Var.Slot,
                       .Key = Owner.Linked.Id});
  }
  const TermId Base = of(Address.operand(0));
  const std::optional<std::int64_t> Bytes =
      Address.is(NodeKind::Member) ? Address.offset() : constantStep(Address);
  const HolderId Field =
      Address.is(NodeKind::Member) ? fieldSelectedBy(Address) : 0;
  const Slot At = Field ? Slot{Field} : Table[Base].At.movedBy(Bytes);
  // A larger offset could overflow when others are added to it.
  if (Bytes && llvm::isInt<32>(*Bytes))
    return Table.make(
        {.Is = Kind::Offset, .Left = Base, .Number = *Bytes, .At = At});
  const TermId Index = Bytes ? 0 : of(Address.operand(1));
  return Table.make({.Is = Kind::Element,
                     .Left = Base,
                     .Right = Index ? Index : opaque(--LastOpaque),
                     .At = At});
}

TermId ValueTerms::load(TermId Address, const ir::Type &Ty) {
  if (!Ty.isIntegral() && !Ty.is(TypeKind::Pointer))
    return 0;
  return Table.make({.Is = Kind::Load,
                     .Left = Address,
                     .Number = Ty.isIntegral() ? Ty.Size : 0});
}

TermId ValueTerms::resultOf(const ir::Node &Call) {
  const ir::Model *Known = modelAt(Call);
  if (Known && Known->is(ir::Model::Kind::Allocator) && !Known->IsGuessed) {
    TermId Bytes = Table.number(1);
    for (unsigned Factor : Known->Arguments)
      Bytes = Table.apply(Operator::Multiply, Bytes, of(Call.operand(Factor)));
    return Table.make({Kind::Memory, Bytes});
  }
  const auto Number = CallNumbers.find(&Call);
  return Number == CallNumbers.end()
             ? 0
             : Table.make({.Is = Kind::Call, .Number = Number->second});
}

TermId ValueTerms::resultOfBuiltin(const ir::Node &Call) {
  switch (Call.Does) {
  case Builtin::Allocate:
  case Builtin::AllocateZeroed:
  case Builtin::Reallocate:
    return Table.make({Kind::Memory, of(*Call.Operands.back())});
  case Builtin::ListData:
  case Builtin::ListAppend:
    return Table.make({Kind::Load, of(Call.operand(0))});
  case Builtin::Pack:
  case Builtin::Copy:
  case Builtin::SetBytes:
    return of(Call.operand(0));
  default:
    return 0;
  }
}

TermId ValueTerms::of(const ir::Node &Value) {
  switch (Value.Kind) {
  case NodeKind::Integer:
    return Table.number(Value.number());
  case NodeKind::SizeOf:
    return Table.number(Value.size());
  case NodeKind::MpiConstant:
    return constantTerm(Value, Table);
  case NodeKind::FunctionAddress:
    return Table.make({.Is = Kind::Function, .Key = Value.Callee->Linked.Id});
  case NodeKind::Address:
  case NodeKind::Member:
  case NodeKind::Index:
    return addressOf(Value);
  case NodeKind::Load:
    return load(of(Value.operand(0)), *Value.Ty);
  case NodeKind::Store:
    return of(Value.operand(1));
  case NodeKind::Binary:
    return Value.operand(0).Ty->isIntegral()
               ? Table.apply(Value.Op, of(Value.operand(0)),
                             of(Value.operand(1)))
               : 0;
  case NodeKind::Not:
    return Table.apply(Operator::Equal, of(Value.operand(0)), Table.number(0));
  case NodeKind::Convert:
    if (Value.Ty->is(TypeKind::Bool) &&
        !Value.operand(0).Ty->is(TypeKind::Bool))
      return Table.apply(Operator::NotEqual, of(Value.operand(0)),
                         Table.number(0));
    return Value.Ty->is(TypeKind::Real) ? 0 : of(Value.operand(0));
  case NodeKind::If:
    return Value.Operands.size() < 3
               ? 0
               : Table.make({Kind::Choice, of(Value.operand(1)),
                             of(Value.operand(2))});
  case NodeKind::Block:
    return Value.Operands.empty() ? 0 : of(*Value.Operands.back());
  case NodeKind::Call:
  case NodeKind::IndirectCall:
    return resultOf(Value);
  case NodeKind::Builtin:
    return resultOfBuiltin(Value);
  default:
    return 0;
  }
}

} // namespace mpitidy::link
