// Finds the value at an address, by walking back to what has written it.

#include "lib/analysis/flow/Values.h"
#include "lib/link/summary/Accesses.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::flow {

using ir::Builtin;
using ir::NodeKind;
using ir::TypeKind;
using link::Trait;
using Kind = Value::Kind;

/// Deeper than this, a phi is kept even if all its operands are equal.
constexpr unsigned DeepestPhi = 60;
constexpr unsigned DeepestRead = 150;

/// The bytes from the object's start, if all subscripts are literals.
static std::optional<std::int64_t> offsetOf(const Value &Address) {
  if (!Address.is(Kind::Member) && !Address.is(Kind::Element))
    return 0;
  std::optional<std::int64_t> Step = Address.Number;
  if (Address.is(Kind::Element))
    Step = Address.Right && Address.Right->isLiteral() &&
                   (Address.Number || !Address.Right->Number)
               ? llvm::checkedMul(Address.Right->Number, Address.Number)
               : std::nullopt;
  const std::optional<std::int64_t> Before = offsetOf(*Address.Left);
  return Step && Before ? llvm::checkedAdd(*Step, *Before) : std::nullopt;
}

static bool isLocal(const Value &Object) {
  return Object.is(Kind::Variable) && Object.Where;
}

/// Whether a pointer whose origin is not known may point into the object.
static bool isExposed(const Value &Object) {
  return !isLocal(Object) || Object.Where.In->Flow.Kept.contains(Object.Var);
}

static bool isIdentified(const Value &Object) {
  return Object.is(Kind::Variable) || Object.is(Kind::Allocation);
}

/// A pointer that a loop loads may be cut off as unknown, with no origin.
static bool isFromTable(const Value &Pointer) {
  return Pointer.is(Kind::Phi) ||
         (Pointer.is(Kind::Unknown) && !Pointer.Origin) ||
         (Pointer.is(Kind::Stored) &&
          (!offsetOf(*Pointer.Left) || Pointer.Left->object().is(Kind::Phi)));
}

/// Scalars of different classes are taken not to overlap.
static unsigned classOf(const ir::Type &Ty) {
  if (Ty.is(TypeKind::Real) || Ty.is(TypeKind::Complex))
    return 0;
  return Ty.isIntegral() ? 1 : 2;
}

class Values::Reader {
public:
  Reader(Values &Graph, const Value &Address, const ir::Type &Ty)
      : Graph(Graph), Address(Address), Ty(Ty), Object(Address.object()),
        Offset(offsetOf(Address)),
        IsPrivate(!isExposed(Object) &&
                  !Object.Where.In->Flow.Lent.contains(Object.Var)) {}

  const Value &read(Point After);

private:
  enum class Overlap : std::uint8_t { None, Possible, Exact };
  struct Change {
    Overlap Is = Overlap::None;
    /// For a call: the argument through which it writes, if there is one.
    std::optional<unsigned> Through;
  };

  /// The program seldom changes these behind its own back, and all comparing of
  /// objects and communicators rests on them.
  [[nodiscard]] bool isStable() const {
    return Ty.is(TypeKind::Pointer) || Ty.is(TypeKind::Handle);
  }

  [[nodiscard]] Overlap overlap(const Value &Written,
                                std::optional<std::int64_t> Bytes) const;
  Change changeByWrite(Point Write);
  Change changeByMpi(Point Call, const mpi::Procedure &Called);
  Change changeByBuiltin(Point Call);
  Change changeByCall(Point Call, const link::Effects &Does);
  Change changeBy(Point Each);
  const Value &valueAfter(Point Each, Change Made);
  bool isChangedBefore(Point Join);
  const Value &merge(Point Join, StepId Reading);
  const Value &atEntry(Activation &In);

  const Value &stored(Point After) {
    return Graph.make(
        {.Is = Kind::Stored, .Left = &Address, .Where = After, .Ty = &Ty});
  }

  Values &Graph;
  const Value &Address;
  const ir::Type &Ty;
  const Value &Object;
  const std::optional<std::int64_t> Offset;
  /// Only assignments to its name change it.
  const bool IsPrivate;
};

/// `Bytes` is empty if the write may go on to the end of its object.
Values::Reader::Overlap
Values::Reader::overlap(const Value &Written,
                        std::optional<std::int64_t> Bytes) const {
  const Value &Other = Written.object();
  const link::HolderId Own = Address.At.Holder;
  const link::HolderId Theirs = Written.At.Holder;
  if (&Other != &Object) {
    if (!isExposed(Object) || !isExposed(Other) || Other.isLiteral() ||
        (isIdentified(Object) && isIdentified(Other)))
      return Overlap::None;
    if (Own && Theirs)
      return Own == Theirs ? Overlap::Possible : Overlap::None;
    // A pointer to one scalar may point to a field, but one to an array does
    // not.
    const bool MayBeAlias = !isStable() &&
                            !isIdentified(Own ? Other : Object) &&
                            !(Own && Written.is(Kind::Element)) &&
                            !(Theirs && Address.is(Kind::Element));
    return MayBeAlias ? Overlap::Possible : Overlap::None;
  }
  const std::optional<std::int64_t> Begin = offsetOf(Written);
  if (!Offset || !Begin) {
    if (&Written == &Address && Bytes)
      return Overlap::Exact;
    return Bytes && *Bytes <= Ty.Size && Own && Theirs && Own != Theirs
               ? Overlap::None
               : Overlap::Possible;
  }
  if (*Begin == *Offset)
    return Overlap::Exact;
  if (*Begin > *Offset || (Bytes && *Offset - *Begin >= *Bytes))
    return Overlap::None;
  return Overlap::Possible;
}

Values::Reader::Change Values::Reader::changeByWrite(Point Write) {
  const Step &Made = Write.step();
  if (Made.At->is(NodeKind::Declare))
    return {Made.At->Var == Object.Var && Object.Where.In == Write.In
                ? Overlap::Exact
                : Overlap::None};

  // Most writes are ruled out without resolving their addresses.
  const std::vector<Expression> &All = Write.In->Flow.Expressions;
  const Expression *Base = &All[Made.Operands.front()];
  while (Base->Is == Expression::Kind::Node && !Base->Operands.empty() &&
         !Base->At->is(NodeKind::Builtin))
    Base = &All[Base->Operands.front()];
  const bool IsNamed = Base->Is == Expression::Kind::Temporary ||
                       (Base->At && Base->At->is(NodeKind::Address));
  if (IsNamed ? Object.is(Kind::Variable) &&
                    Object.Var != (Base->At ? Base->At->Var : nullptr)
              : IsPrivate)
    return {};
  if (!IsNamed && classOf(*Made.Ty) != classOf(Ty))
    return {};
  if (!IsNamed && Made.At->Operands.size() == 2 && Address.At)
    if (const link::Slot Named = link::slotAt(Made.At->operand(0));
        Named && Named.Holder != Address.At.Holder)
      return {};
  return {overlap(Graph.operand(Write, 0), Made.Ty->Size)};
}

Values::Reader::Change
Values::Reader::changeByMpi(Point Call, const mpi::Procedure &Called) {
  for (auto [Index, Formal] : llvm::enumerate(Called.Parameters)) {
    if (Formal.Use == mpi::Access::In || Formal.Passed == mpi::Passing::Value)
      continue;
    const ir::Type &Target = link::targetOf(Call.node().operand(Index));
    // The argument may be computed from the very pointer that is being read.
    if (Ty.is(TypeKind::Pointer) && classOf(Target) != classOf(Ty) &&
        !Target.isByte())
      continue;
    const bool IsOne =
        Formal.Passed == mpi::Passing::Reference ||
        llvm::any_of(Called.Transfers, [&](const mpi::Transfer &Each) {
          return Each.Buffer == Index &&
                 Each.Form == mpi::Transfer::Shape::Single && Each.Count &&
                 &Graph.operand(Call, *Each.Count) == &Graph.number(1) &&
                 Graph.operand(Call, Each.Datatype.value_or(0))
                     .is(Kind::Constant);
        });
    const Value &Written = Graph.operand(Call, Index);
    Overlap Is =
        overlap(Written, IsOne && Target.Size ? std::optional(Target.Size)
                                              : std::nullopt);
    // A table may have the address of any variable that has been handed on.
    if (Is == Overlap::None && !isStable() && Formal.Is == mpi::Role::Buffer &&
        &Written.object() != &Object && isFromTable(Written.object()) &&
        (Target.is(TypeKind::Opaque) || classOf(Target) == classOf(Ty)))
      Is = Overlap::Possible;
    // A buffer may hold any field of its record.
    if (Is == Overlap::None && !IsOne && &Written.object() != &Object &&
        Address.At && !isStable() && isExposed(Object) &&
        !isIdentified(Written.object()) &&
        llvm::is_contained(link::holdersIn(Target),
                           link::recordOf(Address.At.Holder)))
      Is = Overlap::Possible;
    if (Is == Overlap::None || (isStable() && Is != Overlap::Exact &&
                                Formal.Handle == mpi::HandleKind::None))
      continue;
    return {Is, &Written.object() == &Object ? std::optional<unsigned>(Index)
                                             : std::nullopt};
  }
  return {};
}

Values::Reader::Change Values::Reader::changeByBuiltin(Point Call) {
  const ir::Node &Site = Call.node();
  if (Site.is(Builtin::Free) || Site.is(Builtin::Sum) ||
      Site.is(Builtin::Abort) || Site.is(Builtin::ListReserve))
    return {};
  const bool OnlyFirst = Site.is(Builtin::Copy) || Site.is(Builtin::ListAssign);
  for (auto [Index, Given] : llvm::enumerate(Site.Operands)) {
    if (!Given->Ty->is(TypeKind::Pointer) || (OnlyFirst && Index > 0))
      continue;
    const ir::Type &Target = link::targetOf(*Given);
    const Value &Written = Graph.operand(Call, Index);
    // A member is all that these write, whatever follows it in its record.
    const bool IsBounded = Written.is(Kind::Member) && Target.Size > 0;
    if ((&Written.object() == &Object ||
         (!Target.isByte() && classOf(withoutArrays(Target)) == classOf(Ty))) &&
        overlap(Written, IsBounded ? std::optional(Target.Size)
                                   : std::nullopt) != Overlap::None)
      return {Overlap::Possible, static_cast<unsigned>(Index)};
  }
  return {};
}

Values::Reader::Change Values::Reader::changeByCall(Point Call,
                                                    const link::Effects &Does) {
  const ir::Function *Callee = Call.node().Callee;
  const bool IsReal = classOf(Ty) == 0;
  bool IsReachable = isExposed(Object);
  const auto Given = llvm::ArrayRef(Call.node().Operands)
                         .take_back(Call.step().Operands.size());
  for (auto [Index, Each] : llvm::enumerate(Given)) {
    if (!Each->Ty->is(TypeKind::Pointer) || Each->Ty->PointsToConstant ||
        Each->unconverted().is(NodeKind::String))
      continue;
    const Value &Passed = Graph.operand(Call, Index);
    if (&Passed.object() != &Object)
      continue;
    const ir::Type &Target = link::targetOf(*Each);
    const Overlap Is =
        overlap(Passed, Passed.is(Kind::Member) && Target.Size > 0
                            ? std::optional(Target.Size)
                            : std::nullopt);
    if (Is == Overlap::None)
      continue;
    IsReachable = true;
    const bool IsDirect = Is == Overlap::Exact && !Target.is(TypeKind::Record);
    if (IsReal || (!isStable() && Does.mayCommunicate()) ||
        (any(Does.useOf(Index) & link::Use::Written) &&
         (IsDirect || !isStable() || isLocal(Object))))
      return {Overlap::Possible, static_cast<unsigned>(Index)};
  }
  if (!IsReachable || (Callee && Callee->IsInert) ||
      (Object.Var && Object.Var->NeverChanges))
    return {};
  // Effects leave out reals, and code out of view may write anything.
  if (IsReal || Does.has(Trait::WritesAnything))
    return {!isStable() || Graph.lightCallee(Call) ? Overlap::Possible
                                                   : Overlap::None};
  const link::HolderId Holder =
      Address.At ? Address.At.Holder : link::holderOfAny(Ty);
  const bool IsWritten =
      Does.Writes.mayContain(Holder) ||
      (Address.At && Does.Writes.mayContain(link::recordOf(Holder))) ||
      (Object.is(Kind::Variable) && Object.At &&
       Does.Writes.mayContain(Object.At.Holder));
  return {IsWritten && (Address.At || !isStable()) ? Overlap::Possible
                                                   : Overlap::None};
}

Values::Reader::Change Values::Reader::changeBy(Point Each) {
  if (Each.step().is(Step::Kind::Write))
    return changeByWrite(Each);
  if (!Each.step().is(Step::Kind::Call) || IsPrivate)
    return {};
  if (const mpi::Procedure *Called = Graph.procedure(Each))
    return changeByMpi(Each, *Called);
  const link::Effects *Does = Graph.effects(Each);
  return Does ? changeByCall(Each, *Does) : changeByBuiltin(Each);
}

const Value &Values::Reader::valueAfter(Point Each, Change Made) {
  const ir::Node &At = Each.node();
  if (At.is(NodeKind::Declare))
    return Graph.make({Kind::Uninitialized});
  if (Each.step().is(Step::Kind::Write))
    return Made.Is == Overlap::Exact ? Graph.operand(Each, 1) : stored(Each);

  if (Made.Through && readsClock(At))
    return Graph.make({.Is = Kind::Clock, .Where = Each, .Origin = &At});
  if (const mpi::Procedure *Called = Graph.procedure(Each);
      Called && Made.Through) {
    if (Called->Does == mpi::Effect::CommRank ||
        Called->Does == mpi::Effect::CommSize)
      return Graph.make({.Is = Called->Does == mpi::Effect::CommRank
                                   ? Kind::Rank
                                   : Kind::Size,
                         .Left = Graph.argument(Each, mpi::Role::Comm),
                         .Origin = &At});
    return Graph.make({.Is = Kind::Output,
                       .Left = &Address,
                       .Number = *Made.Through,
                       .Where = Each,
                       .Ty = &Ty,
                       .Origin = &At});
  }
  Activation *Callee = Graph.lightCallee(Each);
  if (!Callee ||
      Made.Through.value_or(0) >= std::max(Callee->Of.ParameterCount, 1U) ||
      !Callee->Flow[Callee->Flow.exit()].IsReachable)
    return stored(Each);
  return Graph.read(Address, Ty, {Callee, Callee->Flow.exit()});
}

/// Whether a step on a path from the join's dominator to the join may write it.
bool Values::Reader::isChangedBefore(Point Join) {
  const Step &Own = Join.step();
  for (StepId Id = std::max(Join.At, Own.LoopEnd);
       Id > Own.Dominator && Graph.takeStep(); --Id) {
    const Step &Each = Join.In->Flow[Id];
    if (Each.IsReachable && (Each.MayReturn || !Own.MayReturn) &&
        changeBy(Join.to(Id)).Is != Overlap::None)
      return true;
  }
  return false;
}

const Value &Values::Reader::merge(Point Join, StepId Reading) {
  const Step &Own = Join.step();
  const Value &Phi =
      Graph.make({.Is = Kind::Phi, .Left = &Address, .Where = Join, .Ty = &Ty});
  if (Own.LoopEnd)
    return Reading > Own.LoopEnd
               ? Graph.make({.Is = Kind::AfterLoop, .Left = &Phi, .Ty = &Ty})
               : Phi;
  if (Graph.Nesting > DeepestPhi)
    return Phi;
  const Value &First = Graph.incoming(Phi, Own.Previous.front());
  const bool AreEqual =
      llvm::all_of(llvm::drop_begin(Own.Previous), [&](StepId From) {
        return &Graph.incoming(Phi, From) == &First;
      });
  return AreEqual ? First : Phi;
}

const Value &Values::Reader::atEntry(Activation &In) {
  const Point Call = Point{&In}.caller();
  if (!isLocal(Object) || Object.Where.In != &In)
    return Call ? Graph.read(Address, Ty, Call.before()) : stored({&In});
  const unsigned Index = Object.Var ? Object.Var->Slot : In.Of.ParameterCount;
  if (Index >= In.Of.ParameterCount || &Object != &Address)
    return stored({&In});
  if (!Call)
    return Graph.make(
        {.Is = Kind::Parameter, .Number = Index, .Where = {&In}, .Ty = &Ty});
  return Index < Call.step().Operands.size() ? Graph.operand(Call, Index)
                                             : stored({&In});
}

const Value &Values::Reader::read(Point After) {
  for (Point Each = After; Graph.takeStep(); Each = Each.before()) {
    if (const Change Made = changeBy(Each); Made.Is != Overlap::None)
      return valueAfter(Each, Made);
    if (Each.step().Previous.size() > 1 && isChangedBefore(Each))
      return merge(Each, After.At);
    if (Each.At == FlowGraph::Entry)
      return atEntry(*Each.In);
  }
  return Graph.unknown();
}

const Value &Values::read(const Value &Address, const ir::Type &Ty,
                          Point After) {
  const std::tuple Key(&Address, After.In, After.At, classOf(Ty));
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Nesting > DeepestRead)
    return unknown();
  // In a loop, the address of a later write may rest on this very value.
  if (const auto [Entry, IsNew] = Reads.try_emplace(Key); !IsNew)
    return Entry->second ? *Entry->second : unknown();
  const Value &Found = Reader(*this, Address, Ty).read(After);
  return *(Reads[Key] = &Found);
}

} // namespace mpitidy::flow
