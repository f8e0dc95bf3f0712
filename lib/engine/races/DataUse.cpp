#include "lib/engine/races/DataUse.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Search.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using analysis::AccessPath;
using ir::Builtin;
using ir::NodeKind;
using mpi::Role;

/// The helpers that sum or print are small and near. A call beyond these limits
/// is taken to do nothing.
constexpr std::size_t DeepestCall = 4;
constexpr unsigned MostCalls = 200;

/// The set of things that a value is computed from.
using Origins = unsigned;
/// The data of one message, and its status.
constexpr Origins Message = 1U << 0U;
constexpr Origins Envelope = 1U << 1U;
/// What the receive of a record's first part has returned.
constexpr Origins Header = 1U << 2U;
/// The messages of one iteration of the outer loop, or of all so far.
constexpr Origins RoundTotal = 1U << 3U;
constexpr Origins RunningTotal = 1U << 4U;
constexpr Origins OuterCounter = 1U << 5U;
constexpr Origins InnerCounter = 1U << 6U;
constexpr Origins AnyData = Message | RoundTotal | RunningTotal;

static bool has(Origins All, Origins Some) { return (All & Some) != 0; }

static const ir::Node *argumentOf(const ir::Node &Call, Role Wanted) {
  const auto Index = mpi::findProcedure(Call.Name)->find(Wanted);
  return Index && *Index < Call.Operands.size() ? &Call.operand(*Index)
                                                : nullptr;
}

static bool endsProgram(const ir::Node &Each) {
  return Each.is(NodeKind::MpiCall)
             ? mpi::findProcedure(Each.Name)->Does == mpi::Effect::Abort
             : Each.is(Builtin::Abort) || Each.is(Builtin::Exit);
}

/// Whether a test decides where the program goes on. One that only assigns may
/// take a minimum, and one that stops would do so in any iteration.
static bool steers(const ir::Node &If) {
  return !ir::anyNode(If, endsProgram) &&
         ir::anyNode(If, [](const ir::Node &Each) {
           return Each.is(NodeKind::Goto) || Each.is(NodeKind::MpiCall);
         });
}

/// A library call whose result is dropped, and that has a format or a standard
/// stream among its arguments.
static bool isOutput(const ir::Node &Statement) {
  return Statement.is(NodeKind::Unknown) &&
         ir::anyNode(Statement, [](const ir::Node &Each) {
           return Each.is(NodeKind::String) || (Each.Var && Each.Var->IsSystem);
         });
}

namespace {

class DataFlow {
public:
  DataFlow(const Operation &Receive, const ir::Node &Outer)
      : Receive(Receive), Outer(Outer) {}

  bool findEvidence();

  /// One of the two is set.
  const ir::Node *Inner = nullptr;
  const Operation *Head = nullptr;
  /// The calls at which the receiving rank communicates.
  std::set<const ir::Node *> OwnCalls;

private:
  /// A variable and one of its members, with all that they point to.
  using Cell = std::pair<const ir::Variable *, llvm::StringRef>;

  [[nodiscard]] Cell cellOf(const ir::Node &Address) const;
  [[nodiscard]] bool reads(const ir::Node &Tree, Cell Wanted) const;
  [[nodiscard]] const ir::Node *nextTowards(const Operation &Made,
                                            const ir::Node &Site) const;
  [[nodiscard]] bool isAt(const Operation &Made, const ir::Node &Site) const {
    return &Site == &Made.site() && nextTowards(Made, Site);
  }
  void markCounters(const ir::Node &Loop, Origins As);
  Origins placing(const ir::Node &Address);
  Origins contents(const ir::Node &Address);
  void write(const ir::Node &Address, Origins From, bool Accumulates);
  void use(Origins From);
  Origins run(const ir::Node &At);
  Origins runOperands(const ir::Node &At);
  Origins runBlock(const ir::Node &Block);
  Origins runIf(const ir::Node &If);
  void runLoop(const ir::Node &Loop);
  Origins runCall(const ir::Node &Call);
  void runMpiCall(const ir::Node &Call);
  Origins runBuiltin(const ir::Node &Call);

  const Operation &Receive;
  const ir::Node &Outer;
  std::map<Cell, Origins> Holds;
  /// What each iteration of the outer loop begins anew.
  std::set<Cell> Reset;
  /// What the pointer parameters and the unnamed pointers stand for.
  std::map<const ir::Variable *, Cell> Aliases;
  /// The calls from the outer loop to here, and the tests around this place.
  std::vector<const ir::Node *> Stack;
  std::vector<const ir::Node *> Tests;
  /// What the statement reads, where the front end lists that before it.
  std::vector<const ir::Node *> Listed;
  Origins Tested = 0;
  Origins Returned = 0;
  unsigned Calls = 0;
  bool IsInInner = false;
  bool HasEvidence = false;
  /// The program asks which iteration or record a message belongs to.
  bool SortsMessages = false;
};

} // namespace

DataFlow::Cell DataFlow::cellOf(const ir::Node &Address) const {
  const AccessPath Path(Address);
  if (Path.base().is(Builtin::ListAppend))
    return cellOf(Path.base().operand(0));
  Cell Found{Path.variable(), ""};
  if (const auto Alias = Aliases.find(Found.first); Alias != Aliases.end())
    Found = Alias->second;
  for (const AccessPath::Step &Each : Path.steps())
    if (Each.is(AccessPath::Step::Kind::Member))
      Found.second = Each.At->Name;
  return Found;
}

bool DataFlow::reads(const ir::Node &Tree, Cell Wanted) const {
  return ir::anyNode(Tree, [&](const ir::Node &Each) {
    return Each.Ty->is(ir::TypeKind::Pointer) && cellOf(Each) == Wanted;
  });
}

/// If the site is on the way to the operation: the next call on that way, or
/// the operation's own at its end. Otherwise null.
const ir::Node *DataFlow::nextTowards(const Operation &Made,
                                      const ir::Node &Site) const {
  const llvm::ArrayRef<const ir::Node *> Way = Made.Where;
  const std::size_t Depth = llvm::find(Way, &Site) - Way.begin();
  if (Depth + Stack.size() >= Way.size() ||
      !llvm::equal(Way.slice(Depth + 1, Stack.size()), llvm::reverse(Stack)))
    return nullptr;
  return Way[Depth == 0 ? 0 : Depth - 1];
}

void DataFlow::markCounters(const ir::Node &Loop, Origins As) {
  ir::forEachNode(Loop, [&](const ir::Node &Each) {
    const ir::Variable *Var = analysis::variableWrittenBy(Each);
    if (Var && (ir::contains(Loop.operand(2), Each) ||
                (Each.is(NodeKind::Update) &&
                 Each.operand(1).unconverted().is(NodeKind::Integer) &&
                 ir::names(Loop.operand(0), *Var))))
      Holds[cellOf(Each.operand(0))] = As;
  });
}

/// What the subscripts of an address are computed from.
Origins DataFlow::placing(const ir::Node &Address) {
  Origins All = 0;
  const AccessPath Path(Address);
  for (const AccessPath::Step &Each : Path.steps())
    if (Each.is(AccessPath::Step::Kind::Subscript))
      All |= run(Each.At->operand(1));
  return All;
}

Origins DataFlow::contents(const ir::Node &Address) {
  const Cell At = cellOf(Address);
  return At.first ? Holds[At] | Holds[{At.first, ""}]
                  : run(AccessPath(Address).base());
}

void DataFlow::write(const ir::Node &Address, Origins From, bool Accumulates) {
  const Origins By = placing(Address);
  HasEvidence |=
      Head ? has(By, Header) && !has(By, Message | Envelope) &&
                 has(From, Message)
           : has(By, OuterCounter) &&
                 has(From, IsInInner ? AnyData : RoundTotal | RunningTotal);
  const Cell At = cellOf(Address);
  if (!At.first)
    return;
  Accumulates |=
      AccessPath(Address).base().is(Builtin::ListAppend) ||
      llvm::any_of(llvm::concat<const ir::Node *>(Tests, Listed),
                   [&](const ir::Node *Each) { return reads(*Each, At); });
  // A table that the messages index is filled over all iterations.
  if (Accumulates || has(By, AnyData)) {
    if (has(From | By | Tested, AnyData))
      Holds[At] |= Reset.contains(At) ? RoundTotal : RunningTotal;
    return;
  }
  if (Inner && IsInInner && has(From, Message) && By != 0) {
    // Each iteration of the outer loop fills the same slots.
    Holds[At] |= RoundTotal;
    return;
  }
  // A message that is merely kept may be one of a growing list.
  if (!has(From, Message))
    Reset.insert(At);
  Holds[At] = By == 0 ? From : Holds[At] | From;
}

/// The value is printed, sent or tested. A part that is shown with its own
/// source is not taken for a part of the record.
void DataFlow::use(Origins From) {
  HasEvidence |=
      Head ? has(From, Header) && has(From, Message) && !has(From, Envelope)
           : has(From, RoundTotal) && !IsInInner;
}

Origins DataFlow::runOperands(const ir::Node &At) {
  Origins All = 0;
  for (const ir::Node *Each : At.Operands)
    All |= run(*Each);
  return All;
}

/// Fortran lists what an output statement or an array assignment reads as
/// statements of their own. A `where` looks like the output of its arrays.
Origins DataFlow::runBlock(const ir::Node &Block) {
  auto EndList = [&](const ir::Node *Next) {
    Origins Printed = 0;
    bool IsOutput = !Next || !Next->is(NodeKind::Builtin);
    for (const ir::Node *Each : Listed) {
      Printed |= run(*Each);
      IsOutput &= Each->is(NodeKind::Load);
    }
    if (!IsOutput)
      return;
    use(Printed);
    Listed.clear();
  };
  Origins Last = 0;
  for (const ir::Node *Each : Block.Operands) {
    const bool IsYielded =
        Each == Block.Operands.back() && !Block.Ty->is(ir::TypeKind::Opaque);
    if (!IsYielded && (Each->is(Builtin::Read) || Each->is(NodeKind::Load))) {
      Listed.push_back(Each);
      continue;
    }
    EndList(Each);
    Last = run(*Each);
    if (!IsYielded && isOutput(*Each))
      use(Last);
    if (!Each->is(NodeKind::Declare))
      Listed.clear();
  }
  EndList(nullptr);
  Listed.clear();
  return Last;
}

Origins DataFlow::runIf(const ir::Node &If) {
  const Origins Test = run(If.operand(0));
  SortsMessages |=
      has(Test, Message | Envelope) &&
      (Head ? has(Test, Header) : IsInInner && has(Test, OuterCounter));
  if (!Head && has(Test, RoundTotal) && steers(If))
    use(Test);
  // What is printed before a failure, or for a new minimum, is no result.
  const bool HadEvidence = HasEvidence;
  const llvm::SaveAndRestore Outside(Tested, Tested | Test);
  Tests.push_back(&If.operand(0));
  std::map<Cell, Origins> Other = Holds;
  Origins Result = run(If.operand(1));
  if (ir::anyNode(If.operand(1), endsProgram) && has(Test, AnyData))
    HasEvidence = HadEvidence;
  std::swap(Other, Holds);
  if (If.Operands.size() > 2)
    Result |= run(If.operand(2));
  for (const auto &[At, From] : Other)
    Holds[At] |= From;
  Tests.pop_back();
  if (has(run(If.operand(0)), RunningTotal) && !steers(If))
    HasEvidence = HadEvidence;
  return Result;
}

void DataFlow::runLoop(const ir::Node &Loop) {
  const llvm::SaveAndRestore Outside(IsInInner, IsInInner || &Loop == Inner);
  if (&Loop == Inner)
    markCounters(Loop, InnerCounter);
  run(Loop.operand(1));
}

Origins DataFlow::runCall(const ir::Node &Call) {
  const ir::Node *Next = nextTowards(Receive, Call);
  if (!Next && Head)
    Next = nextTowards(*Head, Call);
  const ir::Function *Callee = Next ? Next->Owner : Call.Callee;
  const llvm::ArrayRef<const ir::Node *> Given =
      llvm::ArrayRef(Call.Operands)
          .drop_front(Call.is(NodeKind::IndirectCall) ? 1 : 0);
  if (!Callee || !Callee->Body ||
      (!Next && (Stack.size() >= DeepestCall || ++Calls > MostCalls))) {
    const Origins All = runOperands(Call);
    // Code that is told the iteration keeps its result by that.
    if (has(All, OuterCounter))
      use(All);
    return All & AnyData;
  }
  for (const auto [Argument, Formal] : llvm::zip(
           Given,
           llvm::ArrayRef(Callee->Locals).take_front(Callee->ParameterCount))) {
    const Cell Passed = cellOf(*Argument);
    Holds[{Formal, ""}] = run(*Argument);
    Aliases.erase(Formal);
    if (Argument->Ty->is(ir::TypeKind::Pointer) && Passed.first)
      Aliases[Formal] = Passed;
  }
  const llvm::SaveAndRestore Outside(Returned, Origins{0});
  Stack.push_back(&Call);
  run(*Callee->Body);
  Stack.pop_back();
  return Returned;
}

void DataFlow::runMpiCall(const ir::Node &Call) {
  const mpi::Procedure &Called = *mpi::findProcedure(Call.Name);
  const bool IsOwn = isAt(Receive, Call);
  const bool IsHead = Head && isAt(*Head, Call);
  for (const auto [Argument, Formal] :
       llvm::zip(Call.Operands, Called.Parameters)) {
    const bool IsStatus = Formal.Is == Role::Status;
    if (Formal.Is != Role::Buffer && !IsStatus)
      continue;
    if (!IsStatus && Formal.Use == mpi::Access::In) {
      if (OwnCalls.contains(&Call))
        use(contents(*Argument));
    } else if (IsHead) {
      write(*Argument, Header, /*Accumulates=*/false);
    } else if (IsOwn) {
      write(*Argument, IsStatus ? Envelope : Message, /*Accumulates=*/false);
    } else if (Formal.Use == mpi::Access::Out) {
      Holds.erase(cellOf(*Argument));
    }
  }
}

Origins DataFlow::runBuiltin(const ir::Node &Call) {
  Origins From = 0;
  switch (Call.Does) {
  case Builtin::Copy:
  case Builtin::Fill:
  case Builtin::SetBytes:
    From = run(Call.operand(Call.is(Builtin::Fill) ? 2 : 1));
    for (const ir::Node *Each : Listed)
      From |= run(*Each);
    write(Call.operand(0), From, /*Accumulates=*/false);
    return 0;
  case Builtin::ListCreate:
    write(Call.operand(0), 0, /*Accumulates=*/false);
    return 0;
  case Builtin::Read:
  case Builtin::ListData:
    return contents(Call.operand(0));
  case Builtin::Pure:
  case Builtin::Sum:
    return runOperands(Call);
  default:
    return 0;
  }
}

Origins DataFlow::run(const ir::Node &At) {
  switch (At.Kind) {
  case NodeKind::Address:
  case NodeKind::Member:
  case NodeKind::Index:
  case NodeKind::Load:
    return contents(At);
  case NodeKind::Store:
  case NodeKind::Update: {
    const ir::Node &Address = At.operand(0);
    const ir::Node &Value = At.operand(1);
    Origins From = run(Value);
    if (const ir::Variable *Var = analysis::variableWrittenBy(At);
        Var && Value.Ty->is(ir::TypeKind::Pointer) && cellOf(Value).first) {
      Aliases[Var] = cellOf(Value);
      return From;
    }
    for (const ir::Node *Each : Listed)
      From |= run(*Each);
    write(Address, From,
          At.is(NodeKind::Update) || reads(Value, cellOf(Address)));
    return contents(Address);
  }
  case NodeKind::Declare:
    Aliases.erase(At.Var);
    Holds.erase({At.Var, ""});
    return 0;
  case NodeKind::Binary: {
    const Origins From = runOperands(At);
    // Both counters together only number the messages, and a remainder picks
    // one of a few buffers.
    return has(From, InnerCounter) || At.Op == ir::Operator::Remainder ||
                   At.Op == ir::Operator::BitAnd
               ? From & ~OuterCounter
               : From;
  }
  case NodeKind::Block:
    return runBlock(At);
  case NodeKind::If:
    return runIf(At);
  case NodeKind::Loop:
    runLoop(At);
    return 0;
  case NodeKind::Return: {
    const Origins From = runOperands(At);
    Returned |= From;
    return 0;
  }
  case NodeKind::Call:
  case NodeKind::IndirectCall:
    return runCall(At);
  case NodeKind::MpiCall:
    runMpiCall(At);
    return 0;
  case NodeKind::Builtin:
    return runBuiltin(At);
  default:
    return runOperands(At);
  }
}

bool DataFlow::findEvidence() {
  // The first pass finds what is reset, which may happen after its use.
  for (int Pass = 0; Pass < 2; ++Pass) {
    Holds.clear();
    Calls = 0;
    HasEvidence = false;
    markCounters(Outer, Head ? 0 : OuterCounter);
    run(Outer.operand(1));
  }
  if (!Head)
    use(run(Outer.operand(0)));
  return HasEvidence && !SortsMessages;
}

bool usesByRound(const Traffic &Exchanged, const Operation &Receive,
                 const ir::Node &Inner, const ir::Node &Outer) {
  DataFlow Flow(Receive, Outer);
  Flow.Inner = &Inner;
  for (const Operation &Each : Exchanged.Operations)
    if (Each.Rank == Receive.Rank)
      Flow.OwnCalls.insert(&Each.site());
  return Flow.findEvidence();
}

bool usesAsRecord(const Operation &Head, const Operation &Rest,
                  const ir::Node &Loop) {
  DataFlow Flow(Rest, Loop);
  Flow.Head = &Head;
  return Flow.findEvidence();
}

bool mayReadStatus(const Place &Where) {
  return llvm::any_of(Where, [](const ir::Node *Site) {
    if (!Site->Owner || !Site->Owner->Body)
      return true;
    const ir::Node &Body = *Site->Owner->Body;
    std::set<const ir::Variable *> Statuses;
    ir::forEachNode(Body, [&](const ir::Node &Each) {
      if (Each.is(NodeKind::MpiCall))
        for (const Role Is : {Role::Status, Role::Statuses})
          if (const ir::Node *Given = argumentOf(Each, Is))
            Statuses.insert(AccessPath(*Given).variable());
    });
    Statuses.erase(nullptr);
    return ir::anyNode(Body, [&](const ir::Node &Each) {
      return Each.is(NodeKind::Load) && !Each.Ty->is(ir::TypeKind::Pointer) &&
             Statuses.contains(AccessPath(Each).variable());
    });
  });
}

} // namespace mpitidy::engine
