#include "lib/analysis/flow/Values.h"
#include "lib/ir/Intrinsics.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::flow {

using ir::NodeKind;
using ir::Operator;
using Kind = Value::Kind;

/// A step of the budget is about one step of a graph that is looked at.
constexpr std::int64_t StepsPerQuestion = 3000000;
constexpr unsigned DeepestValue = 150;
constexpr unsigned DeepestCall = 8;
/// A heavier callee seldom computes what its caller tests. See
/// `link::Effects::Weight`.
constexpr std::uint32_t LightCallee = 1200;
constexpr std::size_t MostCallers = 12;

std::size_t Values::Identity::operator()(const Value *Of) const {
  return llvm::hash_combine(Of->Is, Of->Left, Of->Right, Of->Number,
                            Of->Where.In, Of->Where.At, Of->Var, Of->Op);
}

bool Values::Identity::operator()(const Value *A, const Value *B) const {
  auto PartsOf = [](const Value *Of) {
    return std::tie(Of->Is, Of->Left, Of->Right, Of->Number, Of->Where, Of->Var,
                    Of->Op, Of->At);
  };
  return PartsOf(A) == PartsOf(B);
}

const Value &Values::make(const Value &Wanted) {
  if (const auto Known = Interned.find(&Wanted); Known != Interned.end())
    return *Known->second;
  Value &Made = All.emplace_back(Wanted);
  Made.Id = All.size();
  return *(Interned[&Made] = &Made);
}

const Value &Values::unknown(const ir::Node *Origin) {
  return make({.Number = std::ssize(All), .Origin = Origin});
}

void Values::renewBudget() { LastStep = Steps + StepsPerQuestion; }

const FlowGraph *Values::graphOf(const ir::Function &Of) {
  if (!Of.IsDefined || !Unit.load(Of) || Unit.isUnreliable(Of) || Of.HasGaps)
    return nullptr;
  const FlowGraph *&Known = GraphsByFunction[&Of];
  if (!Known)
    Known = &Graphs.emplace_back(Of, Unit.Link);
  return Known->IsComplete ? Known : nullptr;
}

Activation *Values::root(const ir::Function &Of) {
  if (Activation *Known = Roots.lookup(&Of))
    return Known;
  const FlowGraph *Flow = graphOf(Of);
  return Flow ? Roots[&Of] = &Activations.emplace_back(Of, *Flow) : nullptr;
}

Activation *Values::callee(Point Call) {
  if (Activation *Known = Call.In->Callees.lookup(Call.At))
    return Known;
  const ir::Function *Called =
      Call.step().is(Step::Kind::Call) ? Call.node().Callee : nullptr;
  if (!Called || Call.In->Depth >= DeepestCall)
    return nullptr;
  for (const Activation *Open = Call.In; Open; Open = Open->Caller)
    if (&Open->Of == Called)
      return nullptr;
  const FlowGraph *Flow = graphOf(*Called);
  if (!Flow || Called->IsOpaqueToCallers)
    return nullptr;
  return Call.In->Callees[Call.At] = &Activations.emplace_back(
             *Called, *Flow, Call.In, Call.At, Call.In->Depth + 1);
}

Activation *Values::lightCallee(Point Call) {
  const link::Effects *Does = effects(Call);
  return Does && Does->Weight <= LightCallee ? callee(Call) : nullptr;
}

llvm::SmallVector<Point, 4> Values::callsOf(const ir::Function &Callee) {
  llvm::SmallVector<Point, 4> Found;
  const auto Callers =
      Unit.Link.View.callersOf(*Unit.Link.definitionOf(Callee));
  if (Callers.size() > MostCallers)
    return Found;
  for (const link::Definition *Each : Callers) {
    const ir::Function *Caller = Unit.Link.load(*Each);
    Unit.catchUp();
    if (Activation *In = Caller ? root(*Caller) : nullptr)
      for (auto [Id, Call] : llvm::enumerate(In->Flow.Steps))
        if (Call.is(Step::Kind::Call) && Call.IsReachable &&
            Call.At->Callee == &Callee)
          Found.push_back({In, static_cast<StepId>(Id)});
  }
  return Found;
}

const link::Effects *Values::effects(Point Call) const {
  if (!Call.step().is(Step::Kind::Call) || Call.node().is(NodeKind::Builtin) ||
      procedure(Call))
    return nullptr;
  return &Unit.Link.effectsOf(Call.node().Callee);
}

const Value *Values::argument(Point Call, mpi::Role Wanted) {
  const std::optional<unsigned> Index = procedure(Call)->find(Wanted);
  return Index ? &operand(Call, *Index) : nullptr;
}

const Value &Values::of(Activation &In, ExpressionId Id) {
  if (const Value *Known = In.Resolved.lookup(Id))
    return *Known;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (!Id || Nesting > DeepestValue)
    return unknown();
  const Value &Found = resolve(In, In.Flow.Expressions[Id]);
  // A loop may have led back here, and others may hold that answer.
  return *In.Resolved.try_emplace(Id, &Found).first->second;
}

const Value &Values::resolve(Activation &In, const Expression &Each) {
  switch (Each.Is) {
  case Expression::Kind::Node:
    return apply(In, Each);
  case Expression::Kind::Load:
    return load(In, Each);
  case Expression::Kind::Result:
    return resultOf({&In, Each.After});
  case Expression::Kind::Temporary:
    return make({.Is = Kind::Variable, .Number = Each.Number, .Where = {&In}});
  case Expression::Kind::Truth:
    return number(Each.Number);
  }
  llvm_unreachable("every kind of expression is handled");
}

const Value &Values::anyElement(const Value *Address) {
  if (!Address->is(Kind::Member) && !Address->is(Kind::Element))
    return *Address;
  Value Any = *Address;
  Any.Left = &anyElement(Address->Left);
  if (Address->is(Kind::Element)) {
    Any.Right = nullptr;
    Any.Number = 0;
    Any.At = Any.At.movedBy(std::nullopt);
  }
  return make(Any);
}

const Value &Values::contents(const Value &Address, const ir::Type &Ty,
                              Point After) {
  const Value &First =
      Address.is(Kind::Element)
          ? Address
          : make({.Is = Kind::Element, .Left = &Address, .At = Address.At});
  return read(anyElement(&First), Ty, After);
}

const Value &Values::load(Activation &In, const Expression &Each) {
  const Value &Address = of(In, Each.Operands.front());
  const Point After{&In, Each.After};
  const Value &Found = read(Address, *Each.At->Ty, After);
  const Value &Any = anyElement(&Address);
  if (&Any == &Address || (Found.Left != &Address && !Found.is(Kind::Output) &&
                           !Found.is(Kind::AfterLoop)))
    return Found;
  // Only a literal subscript selects one entry whose history is known.
  const bool IsExact =
      Address.is(Kind::Element) && Address.Right && Address.Right->isLiteral();
  if ((IsExact && !Found.is(Kind::Stored)) ||
      !(Each.At->Ty->is(ir::TypeKind::Integer) ||
        Each.At->Ty->is(ir::TypeKind::Bool) ||
        Each.At->Ty->is(ir::TypeKind::Real)))
    return Found;
  return make({.Is = Kind::Entry,
               .Left = &Address,
               .Right = &read(Any, *Each.At->Ty, After),
               .Ty = Each.At->Ty,
               .Origin = Each.At});
}

bool readsClock(const ir::Node &Call) {
  const mpi::Procedure *Called =
      Call.is(NodeKind::MpiCall) ? mpi::findProcedure(Call.Name) : nullptr;
  return Called ? Called->Does == mpi::Effect::ReadClock
                : Call.Name == ir::ReadsClock;
}

const Value &Values::resultOf(Point Call) {
  const ir::Node &Site = Call.node();
  if (Site.is(NodeKind::MpiCall) && readsClock(Site))
    return make({.Is = Kind::Clock, .Where = Call, .Origin = &Site});
  if (Site.is(ir::Builtin::Allocate) || Site.is(ir::Builtin::AllocateZeroed))
    return make({.Is = Kind::Allocation, .Where = Call});
  // As in a run, MPI calls are taken to succeed.
  if (const mpi::Procedure *Called = procedure(Call);
      Called && Called->ReturnsError)
    return number(0);
  Activation *Called = lightCallee(Call);
  if (!Called || !Called->Flow[Called->Flow.exit()].IsReachable)
    return unknown(&Site);
  return read(of(*Called, FlowGraph::ResultAddress), *Site.Ty,
              {Called, Called->Flow.exit()});
}

const Value &Values::negate(const Value &Truth) {
  return Truth.isLiteral() ? number(Truth.Number == 0)
                           : make({.Is = Kind::Not, .Left = &Truth});
}

const Value &Values::applyOperator(const ir::Node &At, const Value &Left,
                                   const Value &Right) {
  auto Compare = [&](Operator Op, const Value &A,
                     const Value &B) -> const Value & {
    const bool Swaps = Op == Operator::NotEqual &&
                       (A.isLiteral() || (!B.isLiteral() && B.Id < A.Id));
    return make({.Is = Kind::Arithmetic,
                 .Left = Swaps ? &B : &A,
                 .Right = Swaps ? &A : &B,
                 .Op = Op});
  };
  switch (At.Op) {
  case Operator::NotEqual:
  case Operator::Less:
    return Compare(At.Op, Left, Right);
  case Operator::Equal:
    return negate(Compare(Operator::NotEqual, Left, Right));
  case Operator::Greater:
    return Compare(Operator::Less, Right, Left);
  case Operator::GreaterEqual:
    return negate(Compare(Operator::Less, Left, Right));
  case Operator::LessEqual:
    return negate(Compare(Operator::Less, Right, Left));
  default:
    if (At.Ty->is(ir::TypeKind::Pointer))
      return make({.Is = Kind::Element, .Left = &Left, .Right = &unknown(&At)});
    return make({.Is = At.Ty->isIntegral() ? Kind::Arithmetic : Kind::Function,
                 .Left = &Left,
                 .Right = &Right,
                 .Op = At.Op});
  }
}

const Value &Values::applyFunction(Activation &In, const Expression &Each,
                                   std::uint64_t Name) {
  const Value *Applied = nullptr;
  for (ExpressionId Operand : Each.Operands)
    Applied = &make({.Is = Kind::Function,
                     .Left = &of(In, Operand),
                     .Right = Applied,
                     .Number = static_cast<std::int64_t>(Name),
                     .Origin = Each.At});
  return Applied ? *Applied : unknown(Each.At);
}

const Value &Values::apply(Activation &In, const Expression &Each) {
  const ir::Node &At = *Each.At;
  auto Operand = [&](unsigned Index) -> const Value & {
    return of(In, Each.Operands[Index]);
  };
  switch (At.Kind) {
  case NodeKind::Integer:
    return number(At.number());
  case NodeKind::SizeOf:
    return number(At.size());
  case NodeKind::MpiConstant:
    return make(
        {.Is = Kind::Constant,
         .Left = &number(static_cast<std::int64_t>(link::idOf(At.Name))),
         .Number = At.number(),
         .Origin = &At});
  case NodeKind::Address:
  case NodeKind::Declare:
    if (At.Var->IsGlobal)
      return make({.Is = Kind::Variable,
                   .Var = At.Var,
                   .At = {link::holderOf(*At.Var)}});
    return make({.Is = Kind::Variable, .Where = {&In}, .Var = At.Var});
  case NodeKind::Member: {
    const link::HolderId Field = link::fieldSelectedBy(At);
    const Value &Record = Operand(0);
    if (!Field && At.offset() == 0)
      return Record;
    return make(
        {.Is = Kind::Member,
         .Left = &Record,
         .Number = At.offset(),
         .At = Field ? link::Slot{Field} : Record.At.movedBy(At.offset()),
         .Origin = &At});
  }
  case NodeKind::Index: {
    const Value &Array = Operand(0);
    const Value &Index = Operand(1);
    const std::int64_t Stride = Each.Operands.size() > 2 ? 0 : At.stride();
    const auto Bytes = Index.isLiteral() && Stride
                           ? llvm::checkedMul(Index.Number, Stride)
                           : std::nullopt;
    return make({.Is = Kind::Element,
                 .Left = &Array,
                 .Right = &Index,
                 .Number = Stride,
                 .At = Array.At.movedBy(Bytes)});
  }
  case NodeKind::Convert:
    return At.Ty->is(ir::TypeKind::Bool) ? negate(negate(Operand(0)))
                                         : Operand(0);
  case NodeKind::Not:
    return negate(Operand(0));
  case NodeKind::Binary:
  case NodeKind::Update:
    return applyOperator(At, Operand(0), Operand(1));
  case NodeKind::Builtin:
    if (At.is(ir::Builtin::Pack))
      return Operand(0);
    if (readsClock(At))
      return make({.Is = Kind::Clock, .Left = &unknown(), .Origin = &At});
    return applyFunction(In, Each,
                         link::idOf(At.Name) + static_cast<unsigned>(At.Does));
  default:
    // An unknown that is computed from numbers alone is some function of them.
    if (!At.is(NodeKind::Unknown) || At.Ty->is(ir::TypeKind::Pointer) ||
        At.Ty->is(ir::TypeKind::Handle) ||
        llvm::any_of(At.Operands, [](const ir::Node *Given) {
          return Given->Ty->is(ir::TypeKind::Pointer) ||
                 Given->Ty->is(ir::TypeKind::Handle);
        }))
      return unknown(&At);
    return applyFunction(In, Each, unknown(&At).Id);
  }
}

} // namespace mpitidy::flow
