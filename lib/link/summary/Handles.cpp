#include "lib/link/summary/Handles.h"

#include "lib/ir/Builder.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/Accesses.h"
#include "lib/link/summary/MpiUse.h"
#include "lib/mpi/Constant.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace mpitidy::link {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using mpi::HandleKind;

static bool namesHolder(const Node &Each) {
  return Each.is(NodeKind::Address) ||
         (Each.is(NodeKind::Member) && fieldSelectedBy(Each));
}

/// For `&r`, `&r[i]`, `&p[i]` and `&list[i]`: the node that names the variable
/// or the member, or null, and the slot unless that is a local.
static std::pair<const Node *, Slot> findHolder(const Node &Address) {
  const Node &Bare = Address.unconverted();
  if (Bare.is(NodeKind::Index)) {
    const auto [Holder, At] = findHolder(Bare.operand(0));
    return {Holder, At.movedBy(constantStep(Bare))};
  }
  const Node &Named = Bare.is(NodeKind::Load) || Bare.is(Builtin::ListData)
                          ? Bare.operand(0).unconverted()
                          : Bare;
  if (!namesHolder(Named))
    return {};
  return {&Named, slotAt(Named)};
}

bool isNullHandle(const Node &Value) {
  const Node &Bare = Value.unconverted();
  const mpi::Constant *Named =
      Bare.is(NodeKind::MpiConstant) ? mpi::findConstant(Bare.Name) : nullptr;
  return Named && Named->Means == mpi::Meaning::Null;
}

/// Whether the datatype that the procedure makes needs a commit.
static bool constructsDatatype(const mpi::Procedure &Called) {
  return Called.Does != mpi::Effect::None &&
         Called.Does != mpi::Effect::TypeDup &&
         llvm::any_of(Called.Parameters, [](const mpi::Parameter &Each) {
           return Each.Handle == HandleKind::Datatype &&
                  Each.Use == mpi::Access::In;
         });
}

/// Whether the statement certainly ends the program as a failure.
static bool fails(const Node &Statement, unsigned CallsLeft = 2) {
  if (Statement.is(NodeKind::Call))
    return CallsLeft > 0 && Statement.Callee && Statement.Callee->Body &&
           fails(*Statement.Callee->Body, CallsLeft - 1);
  if (Statement.is(NodeKind::Try))
    return fails(Statement.operand(0), CallsLeft);
  const mpi::Procedure *Called = Statement.is(NodeKind::MpiCall)
                                     ? mpi::findProcedure(Statement.Name)
                                     : nullptr;
  if (Statement.is(Builtin::Exit)) {
    const Node &Code = Statement.operand(0).unconverted();
    return !Code.is(NodeKind::Integer) || Code.number() != 0;
  }
  return Called ? Called->Does == mpi::Effect::Abort
                : Statement.is(Builtin::Abort) ||
                      (Statement.is(NodeKind::Block) &&
                       llvm::any_of(Statement.Operands, [&](const Node *Each) {
                         return fails(*Each, CallsLeft);
                       }));
}

/// Whether `If` has a constant condition that never selects `Arm`.
static bool isSwitchedOff(const Node &If, const Node &Arm) {
  if (!If.is(NodeKind::If))
    return false;
  const Node &Condition = If.operand(0).unconverted();
  return Condition.is(NodeKind::Integer) &&
         (Condition.number() == 0) == (&Arm == &If.operand(1));
}

namespace {

/// Visits code in the order of its text.
class HandleReader {
public:
  void read(const Node &Tree, const Node *OutermostLoop, bool IsExempt);
  HandleText take(unsigned Parameters);

private:
  struct LocalState {
    /// The first start that no completion can follow, so far.
    Unsettled Start;
    /// The outermost loop around the latest completion.
    const Node *CompletedIn = nullptr;
    bool HasEscaped = false;
  };

  void readRequest(const Node &Call, const MpiUse &Made, unsigned Index,
                   const Node *OutermostLoop, bool IsExempt);
  void readDatatype(const Node &Call, const MpiUse &Made, unsigned Index,
                    bool IsExempt);
  void allowHarmless(const Node &Tree);
  void findAliases(const Node &Tree);
  void allow(const Node &Address) {
    Harmless.insert(findHolder(Address).first);
  }
  void escape(const Node &Holder);
  void note(HandleUse::Kind Is, Slot At, std::optional<std::int64_t> Bytes);

  HandleText Found;
  llvm::MapVector<const ir::Variable *, LocalState> Locals;
  /// The mentions of holders through which no handle can escape.
  llvm::DenseSet<const Node *> Harmless;
  bool JumpsBack = false;
};

} // namespace

void HandleReader::note(HandleUse::Kind Is, Slot At,
                        std::optional<std::int64_t> Bytes) {
  if (const Slot End = At.movedBy(Bytes); End.isExact())
    Found.Uses.push_back({At.Holder, Is, At.Part, End.Part});
  else if (At)
    Found.Uses.push_back({At.Holder, Is});
}

void HandleReader::escape(const Node &Holder) {
  if (const Slot At = slotAt(Holder))
    note(HandleUse::Kind::Settles, At, std::nullopt);
  else
    Locals[Holder.Var].HasEscaped = true;
}

void HandleReader::readRequest(const Node &Call, const MpiUse &Made,
                               unsigned Index, const Node *OutermostLoop,
                               bool IsExempt) {
  const mpi::Parameter &Formal = Made.Called->Parameters[Index];
  const Node &Given = *Made.Arguments[Index];
  const ir::Type &Element = withoutArrays(targetOf(Given));
  const auto [Holder, At] = findHolder(Given);
  const bool IsMany = Formal.Passed == mpi::Passing::Array;
  // The members of a record may stand in for an array.
  if (Element.is(ir::TypeKind::Record))
    Found.Uses.push_back({holderOf(Element)});
  else if (IsMany && Holder == &Given.unconverted() && !Holder->Var &&
           !targetOf(Given).is(ir::TypeKind::Array))
    Found.Uses.push_back({recordOf(At.Holder)});
  if (!Holder)
    return;
  Harmless.insert(Holder);

  const bool Starts = Formal.Use == mpi::Access::Out && !IsExempt &&
                      Made.Called->Runs == mpi::Mode::Nonblocking;
  if (!At) {
    LocalState &State = Locals[Holder->Var];
    if (Formal.Use != mpi::Access::Out)
      State = {{}, OutermostLoop, State.HasEscaped};
    else if (Starts && !State.Start.Call &&
             (!OutermostLoop || State.CompletedIn != OutermostLoop))
      State.Start = {&Call, Holder, At, /*IsRequest=*/true};
  } else if (Starts) {
    Found.Made.push_back({&Call, Holder, At, /*IsRequest=*/true});
  } else if (Formal.Use != mpi::Access::Out) {
    const std::optional<unsigned> Length = Made.Called->find(mpi::Role::Length);
    const std::optional<std::int64_t> Count =
        IsMany && Length
            ? ir::literalValue(&Made.Arguments[*Length]->unconverted())
            : 1;
    const bool IsSized =
        Count && Formal.Passed != mpi::Passing::Value && Element.isIntegral();
    note(HandleUse::Kind::Settles, At,
         IsSized ? std::optional(*Count * Element.Size) : std::nullopt);
  }
}

void HandleReader::readDatatype(const Node &Call, const MpiUse &Made,
                                unsigned Index, bool IsExempt) {
  const mpi::Procedure &Called = *Made.Called;
  const mpi::Parameter &Formal = Called.Parameters[Index];
  const Node &Given = Made.Arguments[Index]->unconverted();
  const bool IsValue = Formal.Passed == mpi::Passing::Value;
  const auto [Holder, At] = findHolder(
      IsValue && Given.is(NodeKind::Load) ? Given.operand(0) : Given);
  const bool IsResult = Formal.Use == mpi::Access::Out;
  if (!At || Called.Does == mpi::Effect::TypeCommit ||
      (IsResult &&
       (Formal.Passed == mpi::Passing::Array || !constructsDatatype(Called))))
    return;
  Harmless.insert(Holder);
  if (IsResult && !IsExempt)
    Found.Made.push_back({&Call, Holder, At});
  else if (IsValue && !Called.Transfers.empty() && !IsExempt)
    note(HandleUse::Kind::Transfers, At, Given.Ty->Size);
}

void HandleReader::allowHarmless(const Node &Tree) {
  if (Tree.is(NodeKind::Store)) {
    const Node &Stored = Tree.operand(1).unconverted();
    if (isNullHandle(Stored) ||
        (Tree.Ty->is(ir::TypeKind::Pointer) &&
         (ir::isFreshMemory(Stored) || ir::literalValue(&Stored) == 0)))
      allow(Tree.operand(0));
  } else if (ir::isTest(Tree)) {
    if (const Node &Bare = Tree.operand(0).unconverted();
        Bare.is(NodeKind::Load) && Bare.Ty->is(ir::TypeKind::Pointer))
      allow(Bare);
  } else if (Tree.is(Builtin::Fill) || Tree.is(Builtin::ListResize)) {
    if (Tree.Operands.size() < 3 || isNullHandle(Tree.operand(2)) ||
        ir::literalValue(&Tree.operand(2)) == 0)
      allow(Tree.operand(0));
  } else if (Tree.is(Builtin::Free) || Tree.is(Builtin::ListCreate) ||
             Tree.is(Builtin::ListSize) || Tree.is(Builtin::ListReserve) ||
             (Tree.is(Builtin::ListAppend) && !slotAt(Tree.operand(0)))) {
    allow(Tree.operand(0));
  }
}

/// Notes the records whose fields the node may reach under other names.
void HandleReader::findAliases(const Node &Tree) {
  auto Escape = [&](llvm::ArrayRef<HolderId> Records) {
    for (HolderId Each : Records)
      if (Each > AnyHandle)
        Found.Uses.push_back({Each});
  };
  if (Tree.is(NodeKind::Unknown) || (Tree.is(NodeKind::Call) && !Tree.Callee)) {
    for (const Node *Each : Tree.Operands)
      Escape(recordsAt(*Each));
  } else if (Tree.is(NodeKind::Member)) {
    if (const ir::Type *Whole = Tree.operand(0).Ty->Element;
        Whole && Whole->is(ir::TypeKind::Union))
      Escape(holdersIn(*Whole));
  } else if (Tree.is(NodeKind::Convert)) {
    const auto [From, To] = recordsConfusedBy(Tree);
    Escape(From);
    Escape(To);
  }
}

void HandleReader::read(const Node &Tree, const Node *OutermostLoop,
                        bool IsExempt) {
  if (namesHolder(Tree) && !Harmless.contains(&Tree))
    escape(Tree);
  allowHarmless(Tree);
  findAliases(Tree);
  if (const MpiUse Made(Tree); Made)
    for (auto [Index, Formal] : llvm::enumerate(Made.Called->Parameters)) {
      if (Formal.Handle == HandleKind::Request)
        readRequest(Tree, Made, Index, OutermostLoop, IsExempt);
      else if (Formal.Handle == HandleKind::Datatype)
        readDatatype(Tree, Made, Index, IsExempt);
    }
  // In `kept = requests = malloc(…)`, something else gets the pointer too.
  if (Tree.is(NodeKind::Store) || Tree.is(NodeKind::Call))
    for (const Node *Operand : Tree.Operands)
      if (const Node &Inner = Operand->unconverted(); Inner.is(NodeKind::Store))
        if (const Node *Holder = findHolder(Inner.operand(0)).first)
          escape(*Holder);

  JumpsBack |= Tree.JumpedBackTo;
  if (Tree.is(NodeKind::Loop) && !OutermostLoop)
    OutermostLoop = &Tree;
  // A request that is started on the way to an abort need not be completed.
  IsExempt |= Tree.is(NodeKind::Block) && fails(Tree);
  for (const Node *Operand : Tree.Operands)
    read(*Operand, OutermostLoop, IsExempt || isSwitchedOff(Tree, *Operand));
}

HandleText HandleReader::take(unsigned Parameters) {
  for (const auto &[Var, State] : Locals)
    if (State.Start.Call && !State.HasEscaped && !JumpsBack &&
        !Var->Name.empty() && Var->Slot >= Parameters)
      Found.Made.push_back(State.Start);
  return std::move(Found);
}

HandleText readHandles(const Node &Code, unsigned Parameters) {
  HandleReader Reader;
  Reader.read(Code, nullptr, /*IsExempt=*/false);
  return Reader.take(Parameters);
}

} // namespace mpitidy::link
