// The interpreter proves what holds on all paths. A race needs the opposite:
// that some thread comes to an access. So this runs a kernel once for a box of
// threads, and where that box would split, it goes on with one part.

#include "lib/engine/devices/KernelRun.h"

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/Limits.h"
#include "lib/engine/devices/IndexSpace.h"
#include "lib/engine/memory/Accesses.h"
#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Layout.h"
#include "lib/ir/Device.h"
#include "lib/ir/Search.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::DeviceOperation;
using ir::NodeKind;
using ir::Operator;
using ir::TypeKind;

/// Kernels that pack halos or apply stencils are far shorter than this.
constexpr unsigned KernelSteps = 3000;
constexpr unsigned KernelNesting = 200;
constexpr std::size_t MostAccesses = 96;

namespace {

/// Which threads of a box come to some code.
enum class Coverage : std::uint8_t {
  All,
  /// Their data or their coordinates decide.
  Some,
  /// An unknown condition decides for all of them at once.
  MaybeNone,
};

/// How the threads of one dimension are counted.
enum class Numbering : std::uint8_t {
  /// One axis, for `blockIdx.x * blockDim.x + threadIdx.x`.
  AcrossGrid,
  /// One axis for the block, and one for the thread in it.
  ByBlock,
};

struct Threads {
  State Held;
  IndexSpace Space;
  Coverage Reach = Coverage::All;
};

class KernelRun {
public:
  KernelRun(Memory &Heap, analysis::ModuleIndex &Unit,
            const KernelLaunch &Launch, std::vector<DeviceAccess> &Found)
      : Heap(Heap), Unit(Unit), Launch(Launch), Found(Found) {}

  void run(Numbering Counted);

  bool SignalsHost = false;

private:
  struct Frame {
    llvm::DenseMap<const ir::Variable *, Object *> Locals;
    /// The first threads that have jumped to each label.
    std::map<std::int64_t, Threads> Jumps;
    State Returned;
    Value Result;
  };

  Value evaluate(const ir::Node &Next);
  Value compute(const ir::Node &Next);
  Value offset(const ir::Node &Next);
  Value load(const ir::Node &Next);
  Value store(const ir::Node &Next);
  Value builtin(const ir::Node &Next);
  Value call(const ir::Node &Next);
  Value enter(const ir::Function &Callee, llvm::ArrayRef<Value> Arguments);
  Value branch(const ir::Node &If);
  void runLoop(const ir::Node &Loop);
  void countThrough(const ir::Node &Loop);
  void passLabel(const ir::Node &Label);
  void leave(const ir::Node &Jump);
  /// Goes on with threads for which the condition holds, and returns some for
  /// which it does not.
  Threads test(const ir::Node &Condition);
  void assume(Threads &Of, Operator Op, const Integer &Gap);

  Threads current() const { return {Heap.Now, Space, Reach}; }
  /// Goes on with `Others`, and returns the threads so far.
  Threads exchange(Threads Others);
  Symbol &createIndex();
  Integer addAxis(const Integer &End, const Integer &Extent = {});
  /// An unknown value that differs between threads.
  Value varying(const ir::Type &Ty);
  [[nodiscard]] bool varies(const Integer &Number, bool AlongAxes,
                            unsigned Depth = 0) const;
  Object &objectOf(const ir::Variable &Local);
  void forgetChangedIn(const ir::Node &Tree);
  void record(const MemoryAccess &Made, const ir::Node &By);

  Memory &Heap;
  analysis::ModuleIndex &Unit;
  const KernelLaunch &Launch;
  std::vector<DeviceAccess> &Found;
  IndexSpace Space;
  Coverage Reach = Coverage::All;
  std::array<Integer, 3> ThreadIndex;
  std::array<Integer, 3> BlockIndex;
  /// The symbols that differ between threads, and whether each is an axis.
  llvm::DenseMap<const Symbol *, bool> Varying;
  llvm::SmallVector<Object *> Own;
  Frame *Top = nullptr;
  unsigned Steps = 0;
  unsigned Nesting = 0;
  unsigned Departures = 0;
};

} // namespace

Threads KernelRun::exchange(Threads Others) {
  std::swap(Heap.Now, Others.Held);
  std::swap(Space, Others.Space);
  std::swap(Reach, Others.Reach);
  return Others;
}

Symbol &KernelRun::createIndex() {
  Symbol &Index = Heap.Algebra.create(Interval::atLeast(0));
  Varying[&Index] = false;
  return Index;
}

Integer KernelRun::addAxis(const Integer &End, const Integer &Extent) {
  if (Extent == 1)
    return 0;
  const Symbol &Index = createIndex();
  Varying[&Index] = true;
  Space.add(Index, End, Extent);
  return Integer(Index);
}

Value KernelRun::varying(const ir::Type &Ty) {
  if (!Ty.isIntegral())
    return {};
  const Symbol &Made = Heap.Algebra.create(rangeOf(Ty));
  Varying[&Made] = false;
  return Value::integer(Integer(Made));
}

/// Without `AlongAxes`, an axis that is a plain factor does not count.
bool KernelRun::varies(const Integer &Number, bool AlongAxes,
                       unsigned Depth) const {
  auto Varies = [&](const Symbol *Factor) {
    if (const auto Known = Varying.find(Factor); Known != Varying.end())
      return AlongAxes || !Known->second;
    auto VariesInside = [&](const Integer &Part) {
      return varies(Part, /*AlongAxes=*/true, Depth + 1);
    };
    return Depth < limits::SymbolDepth &&
           (VariesInside(Factor->Left) || VariesInside(Factor->Right));
  };
  return llvm::any_of(Number.terms(), [&](const Term &Each) {
    return llvm::any_of(Each.factors(), Varies);
  });
}

Object &KernelRun::objectOf(const ir::Variable &Local) {
  Object *&Known = Top->Locals[&Local];
  if (!Known) {
    Known = &Heap.create(Object::Kind::Local, &withoutArrays(*Local.Ty));
    Own.push_back(Known);
  }
  if (!Heap.isAlive(*Known))
    Heap.begin(*Known, {}, Heap.unknownCell());
  return *Known;
}

void KernelRun::record(const MemoryAccess &Made, const ir::Node &By) {
  Object *Target = Made.At.Target;
  if (!Target || Target->is(Object::Kind::Local) || !Heap.Now.Live ||
      Reach == Coverage::MaybeNone || Found.size() >= MostAccesses)
    return;
  llvm::SmallVector<ByteSpan, 4> Spans;
  if (!varies(Made.At.Number, /*AlongAxes=*/Reach != Coverage::All) &&
      !varies(Made.Bytes, /*AlongAxes=*/true))
    Spans = Space.spansOf(Heap.Now.Known, {Made.At.Number, Made.Bytes});
  if (Spans.empty())
    Spans.emplace_back();
  for (const ByteSpan &Each : Spans)
    Found.push_back({Target, Each.Offset, Each.Bytes, Made.Writes, &By});
}

Value KernelRun::offset(const ir::Node &Next) {
  const Value Base = evaluate(Next.operand(0));
  if (Next.is(NodeKind::Member))
    return Base.movedBy(Next.offset());
  const Integer Index = evaluate(Next.operand(1)).number();
  return Base.movedBy(Index * (Next.Operands.size() > 2
                                   ? evaluate(Next.operand(2)).number()
                                   : Next.stride()));
}

/// The value that a constant scalar is initialised with, or null.
static const ir::Node *valueOfConstant(const ir::Node &Address) {
  const ir::Node *Value = nullptr;
  if (Address.is(NodeKind::Address) && Address.Var->NeverChanges &&
      Address.Var->Initializer)
    ir::forEachNode(*Address.Var->Initializer, [&](const ir::Node &Each) {
      if (Each.is(NodeKind::Store) && Each.operand(0).Var == Address.Var)
        Value = &Each.operand(1);
    });
  return Value;
}

Value KernelRun::load(const ir::Node &Next) {
  if (const ir::Node *Constant = valueOfConstant(Next.operand(0)))
    return evaluate(*Constant);
  const Value From = evaluate(Next.operand(0));
  record({From, Next.Ty->Size}, Next);
  // The host sets a scalar global, such as a `__constant__`, for all threads.
  if (!From.Target && Next.operand(0).is(NodeKind::Address))
    return Heap.fresh(*Next.Ty);
  if (!From.Target || From.Number.isLost() ||
      varies(From.Number, /*AlongAxes=*/true))
    return varying(*Next.Ty);
  return Heap.load(From, *Next.Ty);
}

Value KernelRun::store(const ir::Node &Next) {
  const ir::Type &Ty = *Next.Ty;
  const Value To = evaluate(Next.operand(0));
  Value Stored = evaluate(Next.operand(1));
  record({To, Ty.Size, /*Writes=*/true}, Next);
  if (!To.Target || !To.Target->is(Object::Kind::Local))
    return Next.is(NodeKind::Store) ? Stored : varying(Ty);
  Value Old;
  if (Next.is(NodeKind::Update)) {
    Old = Heap.load(To, Ty);
    Stored = Old.is(Value::Kind::Pointer)
                 ? Old.movedBy(Stored.number() * Next.stride() *
                               (Next.Op == Operator::Add ? 1 : -1))
                 : applyOperator(Heap, Next.Op, Old, Stored, Ty, Ty);
  }
  Heap.store(To, Stored, Ty, &Next);
  return Next.YieldsOld ? Old : Stored;
}

Value KernelRun::builtin(const ir::Node &Next) {
  llvm::SmallVector<Value, 4> Given;
  for (const ir::Node *Each : Next.Operands)
    Given.push_back(evaluate(*Each));
  if (Next.is(ir::Builtin::Abort))
    Heap.Now.Live = false;
  const std::size_t Dimension =
      Given.empty() ? -1 : Given[0].constant().value_or(-1);
  if (Next.is(ir::Builtin::Device) && Dimension < ThreadIndex.size()) {
    switch (ir::deviceOperationOf(Next)) {
    case DeviceOperation::ThreadIndex:
      return Value::integer(ThreadIndex[Dimension]);
    case DeviceOperation::BlockIndex:
      return Value::integer(BlockIndex[Dimension]);
    case DeviceOperation::BlockSize:
      return Value::integer(Launch.Block[Dimension]);
    case DeviceOperation::GridSize:
      return Value::integer(Launch.Grid[Dimension]);
    default:
      break;
    }
  }
  for (const MemoryAccess &Each : accessesOf(Next, Given))
    record(Each, Next);
  if (!Given.empty() && Given[0].Target &&
      Given[0].Target->is(Object::Kind::Local)) {
    if (Next.is(ir::Builtin::Copy))
      Heap.copy(Given[0], Given[1], Given[2].number());
    else
      Heap.forget(*Given[0].Target);
  }
  return varying(*Next.Ty);
}

Value KernelRun::call(const ir::Node &Next) {
  llvm::SmallVector<Value, 8> Given;
  for (const ir::Node *Each : Next.Operands)
    Given.push_back(evaluate(*Each));
  const ir::Function *Callee = Next.is(NodeKind::Call) ? Next.Callee : nullptr;
  if (Heap.Now.Live && Callee && Unit.load(*Callee) &&
      !Callee->IsOpaqueToCallers && Callee->ParameterCount == Given.size())
    return enter(*Callee, Given);
  for (auto [Operand, Each] : llvm::zip_equal(Next.Operands, Given))
    if (Each.Target && Each.Target->is(Object::Kind::Local) &&
        !Operand->Ty->PointsToConstant)
      Heap.forget(*Each.Target);
  return varying(*Next.Ty);
}

Value KernelRun::enter(const ir::Function &Callee,
                       llvm::ArrayRef<Value> Arguments) {
  SignalsHost |= ir::anyNode(*Callee.Body, [](const ir::Node &Each) {
    return Each.is(ir::Builtin::Device) &&
           ir::deviceOperationOf(Each) == DeviceOperation::SignalHost;
  });
  Frame Called;
  const llvm::SaveAndRestore Inside(Top, &Called);
  const llvm::SaveAndRestore Box(Space);
  const llvm::SaveAndRestore Left(Departures);
  const Coverage Around = Reach;
  for (auto [Parameter, Given] : llvm::zip(Callee.Locals, Arguments))
    Heap.store(Value::pointer(&objectOf(*Parameter)), Given, *Parameter->Ty,
               nullptr);
  if (Callee.HasGaps)
    Reach = Coverage::MaybeNone;
  evaluate(*Callee.Body);
  Heap.join(std::move(Called.Returned));
  Reach = Around;
  return Called.Result;
}

void KernelRun::leave(const ir::Node &Jump) {
  ++Departures;
  if (Jump.is(NodeKind::Goto)) {
    Top->Jumps.try_emplace(Jump.label(), current());
  } else {
    if (!Jump.Operands.empty()) {
      const Value Result = evaluate(Jump.operand(0));
      Top->Result = Top->Returned.Live ? varying(*Jump.operand(0).Ty) : Result;
    }
    Heap.join(Top->Returned, Heap.Now);
  }
  Heap.Now.Live = false;
}

void KernelRun::passLabel(const ir::Node &Label) {
  if (auto Waiting = Top->Jumps.extract(Label.label());
      Waiting && !Heap.Now.Live)
    exchange(std::move(Waiting.mapped()));
  if (Label.JumpedBackTo)
    Reach = Coverage::MaybeNone;
}

/// Keeps the threads for which `Gap Op 0` holds.
void KernelRun::assume(Threads &Of, Operator Op, const Integer &Gap) {
  const Constraints &Known = Of.Held.Known;
  if (const std::optional<bool> Holds =
          Known.decide(Heap.Algebra.apply(Op, Gap, 0))) {
    Of.Held.Live &= *Holds;
    return;
  }
  if (!varies(Gap, /*AlongAxes=*/true)) {
    Of.Reach = Coverage::MaybeNone;
    return;
  }
  auto Narrow = [&] {
    switch (Op) {
    case Operator::Equal:
      return Of.Space.narrow(Known, Gap) && Of.Space.narrow(Known, 0 - Gap);
    case Operator::NotEqual:
      return Of.Space.exclude(Known, Gap);
    case Operator::Less:
    case Operator::LessEqual:
      return Of.Space.narrow(Known, 0 - Gap - (Op == Operator::Less));
    default:
      return Of.Space.narrow(Known, Gap - (Op == Operator::Greater));
    }
  };
  if (varies(Gap, /*AlongAxes=*/false) || !Narrow())
    Of.Reach = std::max(Of.Reach, Coverage::Some);
  Of.Held.Live &= !Of.Space.isEmpty(Known);
}

static Operator negationOf(Operator Comparison) {
  switch (Comparison) {
  case Operator::Equal:
    return Operator::NotEqual;
  case Operator::NotEqual:
    return Operator::Equal;
  case Operator::Less:
    return Operator::GreaterEqual;
  case Operator::LessEqual:
    return Operator::Greater;
  case Operator::Greater:
    return Operator::LessEqual;
  default:
    return Operator::Less;
  }
}

static Threads betterOf(Threads One, Threads Other) {
  return One.Held.Live && (!Other.Held.Live || One.Reach <= Other.Reach)
             ? std::move(One)
             : std::move(Other);
}

Threads KernelRun::test(const ir::Node &Condition) {
  if (Condition.is(NodeKind::Not))
    return exchange(test(Condition.operand(0)));
  if (Condition.is(NodeKind::And)) {
    Threads Failed = test(Condition.operand(0));
    return betterOf(std::move(Failed), test(Condition.operand(1)));
  }
  if (Condition.is(NodeKind::Or)) {
    Threads Passed = exchange(test(Condition.operand(0)));
    Threads Failed = test(Condition.operand(1));
    exchange(betterOf(std::move(Passed), current()));
    return Failed;
  }
  const bool Compares = Condition.is(NodeKind::Binary) &&
                        Condition.Op >= Operator::Equal &&
                        Condition.operand(0).Ty->isIntegral();
  Integer Gap =
      Compares ? toInteger(Heap, evaluate(Condition.operand(0))) : Integer();
  Gap = Compares ? Gap - toInteger(Heap, evaluate(Condition.operand(1)))
                 : truthOf(Heap, evaluate(Condition));
  const Operator Op = Compares ? Condition.Op : Operator::NotEqual;
  Threads Passed = current();
  assume(Passed, Op, Gap);
  Threads Failed = exchange(std::move(Passed));
  assume(Failed, negationOf(Op), Gap);
  return Failed;
}

Value KernelRun::branch(const ir::Node &If) {
  const IndexSpace Box = Space;
  const Coverage Around = Reach;
  const unsigned DeparturesBefore = Departures;
  Threads Others = test(If.operand(0));
  const Value Then = evaluate(If.operand(1));
  Others = exchange(std::move(Others));
  const Value Else = If.Operands.size() > 2 ? evaluate(If.operand(2)) : Value();
  const bool BothGoOn = Others.Held.Live && Heap.Now.Live;
  const Value Result = Heap.Now.Live ? Else : Then;
  if (Departures != DeparturesBefore) {
    exchange(betterOf(std::move(Others), current()));
  } else {
    Heap.join(std::move(Others.Held));
    Space = Box;
    Reach = Around;
  }
  return BothGoOn ? varying(*If.Ty) : Result;
}

/// Forgets the locals that the code uses other than by loading them.
void KernelRun::forgetChangedIn(const ir::Node &Tree) {
  const ir::Node *Read = Tree.is(NodeKind::Load) ? &Tree.operand(0) : nullptr;
  while (Read && Read->is(NodeKind::Member))
    Read = &Read->operand(0);
  if (Read && Read->is(NodeKind::Address))
    return;
  if (Tree.is(NodeKind::Address) && !Tree.Var->IsGlobal) {
    Object &Local = objectOf(*Tree.Var);
    Heap.forget(Local);
    if (Tree.Var->Ty->isIntegral())
      Heap.store(Value::pointer(&Local), varying(*Tree.Var->Ty), *Tree.Var->Ty,
                 nullptr);
  }
  for (const ir::Node *Each : Tree.Operands)
    forgetChangedIn(*Each);
}

/// Makes the counter an axis if it takes every value from its first, alone or
/// together with the other threads. Any other loop shows its first iteration.
void KernelRun::countThrough(const ir::Node &Loop) {
  const ir::Node &Step = Loop.operand(2);
  const ir::Variable *Counter =
      Step.is(NodeKind::Update) ? Step.operand(0).Var : nullptr;
  auto IsAssigned = [&](const ir::Node &Each) {
    return (Each.is(NodeKind::Store) || Each.is(NodeKind::Update)) &&
           Each.operand(0).Var == Counter;
  };
  if (!Counter || Counter->IsGlobal || Step.Op != Operator::Add ||
      !Step.Ty->isIntegral() || ir::anyNode(Loop.operand(1), IsAssigned))
    return;
  const Value At = Value::pointer(&objectOf(*Counter));
  Integer Start = Heap.load(At, *Step.Ty).number();
  const Integer Stride = evaluate(Step.operand(1)).number();
  if (const Symbol *Thread = Space.tiledBy(Start, Stride))
    Start = Start - Integer(*Thread);
  else if (Stride != 1 || varies(Start, /*AlongAxes=*/true))
    return;
  forgetChangedIn(Loop);
  Heap.store(At, Value::integer(Start + addAxis({})), *Step.Ty, &Step);
}

/// Whether the loop steps a variable that its condition tests.
static bool counts(const ir::Node &Loop) {
  return ir::anyNode(Loop, [&](const ir::Node &Each) {
    return Each.is(NodeKind::Update) && Each.operand(0).Var &&
           ir::names(Loop.operand(0), *Each.operand(0).Var);
  });
}

void KernelRun::runLoop(const ir::Node &Loop) {
  const ir::Node &Condition = Loop.operand(0);
  if (Loop.TestsLast && ir::literalValue(&Condition.unconverted()) == 0) {
    evaluate(Loop.operand(1));
    return;
  }
  Threads Before = current();
  if (!Loop.TestsLast) {
    countThrough(Loop);
    test(Condition);
  }
  evaluate(Loop.operand(1));
  exchange(std::move(Before));
  forgetChangedIn(Loop);
  // A loop that does not count may wait for the host to finish a message.
  if (!counts(Loop) || ir::anyNode(Loop, [](const ir::Node &Each) {
        return Each.is(NodeKind::Return);
      }))
    Reach = Coverage::MaybeNone;
}

Value KernelRun::compute(const ir::Node &Next) {
  switch (Next.Kind) {
  case NodeKind::Integer:
    return Next.Ty->is(TypeKind::Pointer)
               ? Value::pointer(nullptr, Next.number())
               : Value::integer(Next.number());
  case NodeKind::SizeOf:
    return Value::integer(Next.size());
  case NodeKind::Address:
    return Next.Var->IsGlobal ? Value() : Value::pointer(&objectOf(*Next.Var));
  case NodeKind::Member:
  case NodeKind::Index:
    return offset(Next);
  case NodeKind::Load:
    return load(Next);
  case NodeKind::Store:
  case NodeKind::Update:
    return store(Next);
  case NodeKind::Binary: {
    const Value Left = evaluate(Next.operand(0));
    const Value Right = evaluate(Next.operand(1));
    const ir::Type &Operands = *Next.operand(0).Ty;
    return Operands.is(TypeKind::Real)
               ? varying(*Next.Ty)
               : applyOperator(Heap, Next.Op, Left, Right, Operands, *Next.Ty);
  }
  case NodeKind::Convert: {
    const Value From = evaluate(Next.operand(0));
    if (Next.Ty->is(TypeKind::Pointer))
      return From.is(Value::Kind::Pointer) ? From : Value();
    return From.is(Value::Kind::Unknown)
               ? varying(*Next.Ty)
               : convert(Heap, From, *Next.operand(0).Ty, *Next.Ty);
  }
  case NodeKind::And:
  case NodeKind::Or:
  case NodeKind::Not: {
    // The operands may hold a flag that is the same for all threads.
    Threads Before = current();
    const Threads Failed = test(Next);
    const Threads Passed = exchange(std::move(Before));
    if (Passed.Held.Live != Failed.Held.Live)
      return Value::integer(Passed.Held.Live);
    return std::max(Passed.Reach, Failed.Reach) == Coverage::MaybeNone
               ? Heap.fresh(*Next.Ty)
               : varying(*Next.Ty);
  }
  case NodeKind::If:
    return branch(Next);
  case NodeKind::Loop:
    runLoop(Next);
    return {};
  case NodeKind::Goto:
  case NodeKind::Return:
    leave(Next);
    return {};
  case NodeKind::Call:
  case NodeKind::IndirectCall:
    return call(Next);
  case NodeKind::Builtin:
    return builtin(Next);
  default:
    for (const ir::Node *Each : Next.Operands)
      evaluate(*Each);
    return varying(*Next.Ty);
  }
}

Value KernelRun::evaluate(const ir::Node &Next) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (++Steps > KernelSteps || Nesting > KernelNesting) {
    Steps = KernelSteps;
    Heap.Now.Live = false;
    return {};
  }
  Value Last;
  if (Next.is(NodeKind::Label))
    passLabel(Next);
  else if (Next.is(NodeKind::Block))
    for (const ir::Node *Each : Next.Operands)
      Last = evaluate(*Each);
  else if (Heap.Now.Live)
    Last = compute(Next);
  return Last;
}

/// A number of threads that a dimension certainly has. A grid of
/// `(n + block - 1) / block` blocks has at least `n`.
static Integer leastThreads(const Integer &Grid, const Integer &Block) {
  const Symbol *Rounded = (Grid - Grid.constantPart()).symbol();
  if (!Rounded || Rounded->By != Symbol::Rule::Quotient ||
      Rounded->Right != Block)
    return Grid * Block;
  return (Grid.constantPart() - 1) * Block + Rounded->Left + 1;
}

void KernelRun::run(Numbering Counted) {
  const State Before = Heap.Now;
  for (auto [Thread, Block, Blocks, Size] :
       llvm::zip(ThreadIndex, BlockIndex, Launch.Grid, Launch.Block)) {
    if (Counted == Numbering::ByBlock || Blocks == 1 || Size == 1) {
      Block = addAxis(Blocks, Blocks);
      Thread = addAxis(Size, Size);
    } else {
      Block = Integer(createIndex());
      Thread =
          addAxis(leastThreads(Blocks, Size), Blocks * Size) - Block * Size;
    }
  }
  if (!Space.isEmpty(Heap.Now.Known))
    enter(Launch.Kernel, Launch.Arguments);
  Heap.Now = Before;
  for (Object *Each : Own)
    Heap.release(*Each);
}

std::vector<DeviceAccess> findAccesses(Memory &Heap,
                                       analysis::ModuleIndex &Unit,
                                       const KernelLaunch &Launch) {
  std::vector<DeviceAccess> Found;
  for (const Numbering Counted : {Numbering::AcrossGrid, Numbering::ByBlock}) {
    KernelRun Run(Heap, Unit, Launch, Found);
    Run.run(Counted);
    if (Run.SignalsHost)
      return {};
    if (llvm::none_of(Found, [](const DeviceAccess &Each) {
          return Each.Offset.isLost();
        }))
      break;
  }
  return Found;
}

} // namespace mpitidy::engine
