// Values and variables.

#include "lib/engine/interpreter/Interpreter.h"

#include "lib/engine/divergence/DivergentCollectives.h"
#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Layout.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;
using ir::Operator;
using ir::TypeKind;
using Kind = Value::Kind;

/// Keeps the engine within the stack of an ordinary thread.
constexpr unsigned DeepestNesting = 1000;

Interpreter::Interpreter(analysis::ModuleIndex &Unit, const RunPlan &Plan,
                         Symbols &Algebra, Observer &Watcher)
    : Unit(Unit), Plan(Plan), Watcher(Watcher), Heap(Algebra),
      Mpi(Heap, Unit, Plan, *this, Watcher, Ended),
      SummarizeFrom(Plan.Budget / 2) {}

/// Those of a program are the same at every rank.
llvm::SmallVector<Value, 8> Interpreter::rootArguments() {
  const ir::Function &Root = *Plan.Root;
  llvm::SmallVector<Value, 8> Arguments;
  for (unsigned Index = 0; Index < Root.ParameterCount; ++Index)
    Arguments.push_back(Heap.fresh(*Root.Locals[Index]->Ty));
  constexpr unsigned Version = Symbols::ArgumentsVersion;
  if (Root.IsEntry && !Arguments.empty())
    Arguments[0] = Value::integer(
        Heap.Algebra.function(Version, -1, -1, Interval::atLeast(1), true));
  if (Root.IsEntry && Arguments.size() > 1 && Arguments[1].Target) {
    Arguments[1] = Heap.pointerAt(Heap.Algebra.function(Version, -2, -1),
                                  *Root.Locals[1]->Ty);
    Object &Words = *Arguments[1].Target;
    Words.IsConstant = true;
    Words.Initial = llvm::makeIntrusiveRefCnt<Contents>();
    Words.Initial->Background = Cell::unknown(Version);
  }
  return Arguments;
}

RunResult Interpreter::run() {
  const ir::Function &Root = *Plan.Root;
  GlobalsAreInitial = Root.IsEntry && !Unit.unit().HasStartupCode;
  Heap.DistrustsDefaults = Unit.isUnreliable(Root);
  Heap.Now.Live = true;
  Heap.Now.Epoch = GlobalsAreInitial ? 0 : 1;
  Mpi.Lives.start();
  if (Mpi.Link && Root.IsEntry && Unit.unit().HasStartupCode)
    Plan.Net->passUnseen(Plan.Rank, *Root.Body, /*MaySend=*/true);
  enter(Root, rootArguments());
  // What it has noted is made of this run's symbols.
  if (Plan.Tests)
    Plan.Tests->endRun(!Ended.BudgetSpent && !Unit.isUnreliable(Root));
  if (!Mpi.Link)
    return Ended;
  // Without MPI_Finalize, the launcher ends the other ranks too.
  if (Heap.Now.Live && !Root.IsEntry)
    Plan.Net->leave({Plan.Rank});
  else if (!Plan.Net->hasLeft(Plan.Rank))
    Plan.Net->abandon();
  return Ended;
}

Value Interpreter::evaluate(const ir::Node &Next) {
  if (++Ended.Steps > Plan.Budget || Nesting > DeepestNesting)
    Ended.BudgetSpent = true;
  if (Ended.BudgetSpent)
    Heap.Now.Live = false;
  if (Ended.BudgetSpent || (!Heap.Now.Live && !isAwaited(Next)))
    return {};
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  Value Result = compute(Next);
  if (!Result.Origin && !Next.is(NodeKind::Load))
    Result.Origin = &Next;
  return Result;
}

llvm::SmallVector<Value, 8>
Interpreter::evaluateAll(llvm::ArrayRef<const ir::Node *> All) {
  llvm::SmallVector<Value, 8> Values;
  for (const ir::Node *Each : All)
    Values.push_back(evaluate(*Each));
  return Values;
}

Value Interpreter::compute(const ir::Node &Next) {
  bool IsPointer = Next.Ty->is(TypeKind::Pointer);
  switch (Next.Kind) {
  case NodeKind::Integer:
  case NodeKind::MpiConstant: {
    Value Made = IsPointer ? Heap.pointerAt(Next.number(), *Next.Ty)
                           : Value::integer(Next.number());
    if (Next.is(NodeKind::MpiConstant))
      Made.Named = Unit.constant(Next);
    return Made;
  }
  case NodeKind::SizeOf:
    return Value::integer(Integer(Next.size()).with(FromSizeOf));
  case NodeKind::String:
    return literal(Next);
  case NodeKind::Unknown:
    for (const Value &Operand : evaluateAll(Next.Operands)) {
      if (IsPointer || !Operand.Target)
        Heap.escape(Operand);
      // A library that is given text reads it.
      if (Operand.View && Operand.View->isByte())
        noteUse(Operand, Next);
    }
    mayThrow();
    return Heap.fresh(*Next.Ty);
  case NodeKind::Address: {
    Value Address = place(Next);
    Address.Target->AddressTaken = true;
    return Address;
  }
  case NodeKind::FunctionAddress: {
    Value Made;
    Made.Is = Kind::Function;
    Made.Callee = Next.Callee;
    return Next.Callee ? Made : Heap.fresh(*Next.Ty);
  }
  case NodeKind::Member:
  case NodeKind::Index:
    return offset(Next);
  case NodeKind::Load:
    return load(Next);
  case NodeKind::Store:
  case NodeKind::Update:
    return store(Next);
  case NodeKind::Binary:
    return binary(Next);
  case NodeKind::Convert:
    return convert(Heap, evaluate(Next.operand(0)), *Next.operand(0).Ty,
                   *Next.Ty);
  case NodeKind::Not:
    return Value::integer(
        Heap.Algebra.isZero(truthOf(Heap, evaluate(Next.operand(0)))));
  case NodeKind::And:
  case NodeKind::Or:
    return logical(Next);
  case NodeKind::If:
    return branch(Next);
  case NodeKind::Block: {
    Value Last;
    for (const ir::Node *Statement : Next.Operands)
      Last = evaluate(*Statement);
    return Last;
  }
  case NodeKind::Declare:
    declare(Next);
    return {};
  case NodeKind::EndOfLife:
    if (!Next.Var->IsGlobal) {
      Mpi.Lives.touch(objectOf(*Next.Var), ResourceFault::Kind::Expired, &Next);
      Heap.end(objectOf(*Next.Var));
    }
    return {};
  case NodeKind::Loop:
    loop(Next);
    return {};
  case NodeKind::Try:
    attempt(Next);
    return {};
  case NodeKind::Label:
    passLabel(Next);
    return {};
  case NodeKind::Goto:
    jump(Next.label());
    return {};
  case NodeKind::Return:
    leave(Next);
    return {};
  case NodeKind::Call:
    return call(Next, Next.Callee, Next.Operands);
  case NodeKind::IndirectCall: {
    // What is called may be an object that holds pointers of its own.
    Value Callee = evaluate(Next.operand(0));
    Heap.escape(Callee);
    return call(Next, Callee.Callee,
                llvm::ArrayRef(Next.Operands).drop_front());
  }
  case NodeKind::MpiCall:
    return callMpi(Next);
  case NodeKind::Builtin:
    return builtin(Next);
  }
  llvm_unreachable("every kind of node is handled");
}

static Integer sizeOf(const ir::Type &Ty) {
  return Ty.Size > 0 ? Ty.Size : Integer();
}

static const ir::Type *elementOf(const ir::Type &Ty) {
  return hasLayout(&Ty) ? &withoutArrays(Ty) : nullptr;
}

Object &Interpreter::createGlobal(const ir::Variable &Var) {
  Object &Made = Heap.create(Object::Kind::Global, elementOf(*Var.Ty));
  Globals[&Var] = &Made;
  Made.Var = &Var;
  Heap.setSharedSize(Made, sizeOf(*Var.Ty));
  if (Var.Initializer && (Var.NeverChanges || GlobalsAreInitial)) {
    // The initialiser ran before any path, so it runs apart from them.
    State Current = std::exchange(Heap.Now, State{true});
    Heap.Now.Epoch = GlobalsAreInitial ? 0 : 1;
    llvm::SaveAndRestore Apart(Thrown, {});
    Frames.emplace_back();
    Heap.begin(Made, sizeOf(*Var.Ty), Cell::of(Value::integer(0)));
    evaluate(*Var.Initializer);
    if (Heap.Now.Live)
      Heap.shareAll(Var.NeverChanges);
    Frames.pop_back();
    Heap.Now = std::move(Current);
  }
  Made.IsConstant = Var.NeverChanges;
  return Made;
}

Object &Interpreter::objectOf(const ir::Variable &Var) {
  if (Var.IsGlobal) {
    Object *Known = Globals.lookup(&Var);
    return Known ? *Known : createGlobal(Var);
  }
  auto &Locals = frame().Locals;
  if (Locals.size() <= Var.Slot)
    Locals.resize(Var.Slot + 1);
  Object *&Known = Locals[Var.Slot];
  if (!Known || Known->Var != &Var) {
    Known = &Heap.create(Object::Kind::Local, elementOf(*Var.Ty));
    Known->Var = &Var;
  }
  return *Known;
}

void Interpreter::declare(const ir::Node &Declaration) {
  const ir::Variable &Var = *Declaration.Var;
  Integer Bytes = Declaration.Operands.empty()
                      ? sizeOf(*Var.Ty)
                      : toInteger(Heap, evaluate(Declaration.operand(0)));
  Object &Declared = objectOf(Var);
  Declared.Escaped = false;
  Heap.begin(Declared, Bytes, Cell::of(Value::uninitialized()));
}

/// Evaluates an address that is used at once, and so does not outlive its use.
Value Interpreter::place(const ir::Node &Address) {
  if (!Address.is(NodeKind::Address))
    return evaluate(Address);
  const ir::Type *Ty = Address.Var->Ty;
  return Value::pointer(&objectOf(*Address.Var), 0,
                        hasLayout(Ty) ? Ty : nullptr);
}

Value Interpreter::literal(const ir::Node &String) {
  const ir::Type *Element =
      String.Ty->Element ? elementOf(*String.Ty->Element) : nullptr;
  Object *&Text = Literals[String.Name + '\0' + std::to_string(String.size())];
  if (!Text) {
    Text = &Heap.create(Object::Kind::Global, Element);
    Text->IsConstant = true;
    Text->Initial = llvm::makeIntrusiveRefCnt<Contents>();
    Text->Initial->Background = Heap.unknownCell();
    Text->Initial->Bytes = String.size();
    Text->Initial->SizedBy = &String;
  }
  return Value::pointer(Text, 0, Element);
}

Value Interpreter::offset(const ir::Node &Next) {
  Value Base = evaluate(Next.operand(0));
  Integer Bytes = Next.is(NodeKind::Member) ? Next.offset() : Next.stride();
  if (Next.is(NodeKind::Index)) {
    Integer Index = toInteger(Heap, evaluate(Next.operand(1)));
    if (Next.Operands.size() > 2)
      Bytes = toInteger(Heap, evaluate(Next.operand(2)));
    Bytes = Bytes == 0 && Index != 0
                ? Heap.Algebra.fresh()
                : Heap.Algebra.apply(Operator::Multiply, Index, Bytes);
  }
  Ended.DependsOnWorld |= Bytes.has(FromRank);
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

void Interpreter::noteUse(const Value &Pointer, const ir::Node &Use) {
  if (Pointer.Target && Pointer.Target->ReceivedBy && Heap.Now.Live &&
      certainty() == Certainty::Sure)
    Watcher.onRemotePointerUse({*Pointer.Target->ReceivedBy, Use});
}

void Interpreter::checkAccess(const Value &Pointer, const ir::Node &Access) {
  noteUse(Pointer, Access);
  if (Heap.Now.Live && Heap.isInvalid(Pointer, Access.Ty->Size))
    goWrong();
}

Value Interpreter::load(const ir::Node &Next) {
  const ir::Node &Address = Next.operand(0);
  Value From = place(Address);
  if (!Address.is(NodeKind::Address))
    checkAccess(From, Next);
  if (From.Target)
    From.Target->WasRead = true;
  Mpi.Lives.touch(From, Next.Ty->Size, ResourceFault::Kind::Read, Next);
  Value Loaded = Heap.load(From, *Next.Ty);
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

Value Interpreter::store(const ir::Node &Next) {
  const ir::Node &Address = Next.operand(0);
  const ir::Type &Ty = *Next.Ty;
  Value To = place(Address);
  Value Stored = evaluate(Next.operand(1));
  if (!Heap.Now.Live)
    return {};
  Mpi.Lives.touch(To, Ty.Size, ResourceFault::Kind::Written, Next);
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
    Stored.Number = Stored.Number.with(LoopTraits);
    Stored.Origin = &Next;
  }
  if (!Address.is(NodeKind::Address)) {
    checkAccess(To, Next);
    if (Stored.Target)
      LastRowStore = {&Next, To};
    Events += Ty.isIntegral() || Ty.is(TypeKind::Pointer);
  }
  if (const Symbol *Whole = Stored.Number.symbol();
      Whole && !Whole->KeptBy && Stored.Number.has(CutAddress))
    Whole->KeptBy = &Next;
  Heap.store(To, Stored, Ty, &Next);
  return Next.YieldsOld ? Old : Stored;
}

void Interpreter::noteImpliedCount(Operator Op, const Value &Left,
                                   const Value &Right) {
  bool Swapped = Left.constant().has_value();
  const Integer &Asked = Swapped ? Right.Number : Left.Number;
  std::optional<std::int64_t> Literal = (Swapped ? Left : Right).constant();
  bool IsOfWorld = Asked.has(FromSize) || Asked.has(FromRank);
  if (!Literal || !IsOfWorld || !Asked.symbol() ||
      Asked.symbol()->By != Symbol::Rule::Free ||
      *Literal == Interval::Infinity)
    return;
  bool Beyond = Op == (Swapped ? Operator::Less : Operator::Greater) ||
                Op == (Swapped ? Operator::GreaterEqual : Operator::LessEqual);
  bool IsRankTest = Asked.has(FromRank) && Op != Operator::Remainder;
  Ended.imply(*Literal + (Beyond || IsRankTest));
}

Value Interpreter::binary(const ir::Node &Next) {
  Value Left = evaluate(Next.operand(0));
  Value Right = evaluate(Next.operand(1));
  const ir::Type &Operands = *Next.operand(0).Ty;
  bool Divides = Next.Op == Operator::Divide || Next.Op == Operator::Remainder;
  if (Divides && Right.constant() == 0 && Operands.isIntegral() &&
      Heap.Now.Live)
    goWrong();
  if (Next.Op >= Operator::Equal) {
    LastGap = Right.Number - Left.Number;
    RankWasBounded |= LastGap.has(FromRank) && LastGap.has(FromSize);
    if (Left.View && Left.View->Size > 0)
      LastGap = LastGap.exactlyDividedBy(Left.View->Size);
  }
  if (Next.Op >= Operator::Equal || Next.Op == Operator::Remainder)
    noteImpliedCount(Next.Op, Left, Right);
  return applyOperator(Heap, Next.Op, Left, Right, Operands, *Next.Ty);
}

} // namespace mpitidy::engine
