#include "lib/link/summary/Handles.h"

#include "lib/ir/Builder.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/Accesses.h"
#include "lib/link/summary/Endings.h"
#include "lib/link/summary/HandleSlots.h"
#include "lib/link/summary/MpiUse.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::link {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using ir::TypeKind;
using mpi::Effect;
using mpi::HandleKind;
using enum HandleUse::Kind;

/// Null unless the value is a predefined handle.
static const mpi::Constant *handleNamedBy(const Node &Value) {
  const Node &Bare = Value.unconverted();
  const mpi::Constant *Named =
      Bare.is(NodeKind::MpiConstant) ? mpi::findConstant(Bare.Name) : nullptr;
  return Named && Named->Handle != HandleKind::None ? Named : nullptr;
}

bool isNullHandle(const Node &Value) {
  const Node &Bare = Value.unconverted();
  const mpi::Constant *Named =
      Bare.is(NodeKind::MpiConstant) ? mpi::findConstant(Bare.Name) : nullptr;
  return Named && Named->Means == mpi::Meaning::Null;
}

/// Whether `If` has a constant condition that never selects `Arm`.
static bool isSwitchedOff(const Node &If, const Node &Arm) {
  if (!If.is(NodeKind::If))
    return false;
  const Node &Condition = If.operand(0).unconverted();
  return Condition.is(NodeKind::Integer) &&
         (Condition.number() == 0) == (&Arm == &If.operand(1));
}

/// Whether the value stands for no handle at all.
static bool isBlank(const Node &Value) {
  const std::int64_t Number =
      ir::literalValue(&Value.unconverted()).value_or(1);
  return isNullHandle(Value) || Number == 0 || Number == -1;
}

static bool isFresh(const Node &Pointer) {
  const ir::Model *Known = modelAt(Pointer.unconverted());
  return ir::isFreshMemory(Pointer) ||
         (Known && Known->is(ir::Model::Kind::Allocator));
}

static HandleUse::Kind effectOn(const mpi::Parameter &Formal,
                                const mpi::Procedure &Called) {
  if (Formal.Use == mpi::Access::Out)
    return Formal.IsOwned ? Makes : Assigns;
  // A handle that is converted for another language may be freed there.
  if (!Called.ReturnsError)
    return Leaves;
  if (Called.Does == Effect::FreeHandle)
    return Frees;
  if (Formal.Handle == HandleKind::Request)
    return Called.Does == Effect::Start ? Starts : Settles;
  if (Called.Does == Effect::TypeCommit)
    return Settles;
  return Formal.Handle == HandleKind::Datatype &&
                 Formal.Passed == mpi::Passing::Value &&
                 !Called.Transfers.empty()
             ? Transfers
             : Reads;
}

/// The bytes of the array or the variable that MPI is given, if known.
static std::optional<std::int64_t> bytesGiven(const MpiUse &Made,
                                              unsigned Index) {
  const mpi::Parameter &Formal = Made.Called->Parameters[Index];
  const Node &Given = *Made.Arguments[Index];
  if (Formal.Passed == mpi::Passing::Value)
    return Given.unconverted().Ty->Size;
  const ir::Type &Element = withoutArrays(targetOf(Given));
  std::optional<std::int64_t> Count = 1;
  if (Formal.Passed == mpi::Passing::Array) {
    const Node *Length = Made.argument(mpi::Role::Length);
    Count = Length && Formal.Handle == HandleKind::Request
                ? ir::literalValue(&Length->unconverted())
                : std::nullopt;
  }
  return Count && Element.isIntegral() ? std::optional(*Count * Element.Size)
                                       : std::nullopt;
}

namespace {

/// Visits code in the order of its text. A node claims the holders among its
/// operands whose fate it knows, and any other holder escapes.
class HandleReader {
public:
  HandleReader(const ir::Function *Owner, unsigned Parameters)
      : Owner(Owner), Slots(Owner, Parameters) {}

  /// With `IsUnused`, the value of the tree goes nowhere.
  void read(const Node &Tree, bool IsUnused);
  HandleText take();

private:
  void readOperands(const Node &Tree, bool IsUnused);
  void readMpi(const Node &Call, const MpiUse &Made);
  void readCall(const Node &Call);
  void readStore(const Node &Store, bool IsUnused);
  void readAssignment(const Node &Site, const Node &Address, const Node &Value);
  void readTest(const Node &Test);
  void readBuiltin(const Node &Call);
  void readRecords(const Node &Tree);
  void readEnding(const Node &Call);

  /// Returns null if `Where` is no holder.
  HandleMention *mention(HandleUse::Kind Is, const Node &Site,
                         const Holding &Where);
  void claim(const Node &Address) {
    Claimed.insert(Slots.atAddress(Address).Holder);
  }
  void noteAll(HandleUse::Kind Is, llvm::ArrayRef<HolderId> Records);
  void discard(const Node &Pointer);

  const ir::Function *Owner;
  HandleSlots Slots;
  HandleText Found;
  llvm::DenseSet<const Node *> Claimed;
  const Node *OutermostLoop = nullptr;
  bool IsConditional = false;
  bool IsExempt = false;
  bool IsEnding = false;
};

} // namespace

HandleMention *HandleReader::mention(HandleUse::Kind Is, const Node &Site,
                                     const Holding &Where) {
  if (!Where.Holder)
    return nullptr;
  Claimed.insert(Where.Holder);
  return &Found.Mentions.emplace_back(
      HandleMention{.Is = Is,
                    .Site = &Site,
                    .Holder = Where.Holder,
                    .At = Where.At,
                    .OutermostLoop = OutermostLoop,
                    .IsConditional = IsConditional,
                    .IsExempt = IsExempt});
}

void HandleReader::noteAll(HandleUse::Kind Is,
                           llvm::ArrayRef<HolderId> Records) {
  for (HolderId Each : Records)
    if (Each > AnyHandle)
      Found.Uses.push_back({Each, Is});
}

void HandleReader::readMpi(const Node &Call, const MpiUse &Made) {
  for (auto [Index, Formal] : llvm::enumerate(Made.Called->Parameters)) {
    const Node &Given = *Made.Arguments[Index];
    if (Formal.Handle == HandleKind::None) {
      if (Formal.Use != mpi::Access::In)
        noteAll(Assigns, recordsAt(Given.unconverted()));
      continue;
    }
    const Holding Where = Formal.Passed == mpi::Passing::Value
                              ? Slots.ofValue(Given)
                              : Slots.atAddress(Given);
    // The members of a record may stand in for an array.
    noteAll(Escapes, recordsAt(Given.unconverted()));
    if (Formal.Passed == mpi::Passing::Array &&
        Where.Holder == &Given.unconverted() && !Where.Holder->Var &&
        !targetOf(Given).is(TypeKind::Array))
      noteAll(Escapes, recordOf(Where.At.Holder));
    if (HandleMention *New =
            mention(effectOn(Formal, *Made.Called), Call, Where)) {
      New->Called = Made.Called;
      New->Formal = &Formal;
      New->Bytes = bytesGiven(Made, Index);
    }
  }
}

void HandleReader::discard(const Node &Pointer) {
  claim(Pointer);
  // What the entry function frees once has lasted as long as the program.
  if (OutermostLoop || !Owner || !Owner->IsEntry)
    noteAll(Discards, recordsAt(Pointer.unconverted()));
}

void HandleReader::readCall(const Node &Call) {
  if (const ir::Model *Known = modelAt(Call);
      Known && Known->is(ir::Model::Kind::Deallocator)) {
    discard(Call.operand(Known->Arguments.front()));
    return;
  }
  if (Call.Callee->IsInert || Call.Callee->IsVirtual)
    return;
  for (auto [Index, Given] : llvm::enumerate(Call.Operands)) {
    const bool IsAddress = Given->Ty->is(TypeKind::Pointer);
    const Holding Where =
        IsAddress ? Slots.atAddress(*Given) : Slots.ofValue(*Given);
    // Libraries follow MPI, which copies what it needs of an info object.
    if (Call.Callee->IsSystem &&
        Given->Ty->CanonicalName == mpi::handleType(HandleKind::Info).Name)
      mention(Reads, Call, Where);
    else if (HandleMention *New =
                 mention(IsAddress ? Lends : Passes, Call, Where))
      New->To = slotOfParameter(*Call.Callee, Index, IsAddress);
  }
}

void HandleReader::readAssignment(const Node &Site, const Node &Address,
                                  const Node &Value) {
  const Holding To = Slots.atAddress(Address);
  if (!To.Holder)
    return;
  Claimed.insert(To.Holder);
  if (isBlank(Value))
    return;
  const mpi::Constant *Named = handleNamedBy(Value);
  HandleMention &Stored = *mention(Named ? Fills : Assigns, Site, To);
  Stored.Named = Named;
  const bool IsShared = Stored.isShared();
  if (To.IsCallers)
    return;
  if (HandleMention *Source = mention(Copies, Site, Slots.ofValue(Value)))
    Source->To = To.whole();
  if (HandleMention *Source =
          IsShared ? mention(Keeps, Site, Slots.ofValue(Value)) : nullptr)
    Source->To = To.whole();
}

void HandleReader::readStore(const Node &Store, bool IsUnused) {
  // In `kept = requests = malloc(…)`, something else gets the value too.
  if (!IsUnused && !isBlank(Store.operand(1)))
    return;
  if (!Store.Ty->is(TypeKind::Pointer))
    readAssignment(Store, Store.operand(0), Store.operand(1));
  else if (isFresh(Store.operand(1)))
    claim(Store.operand(0));
}

void HandleReader::readTest(const Node &Test) {
  const bool IsBinary = Test.is(NodeKind::Binary);
  for (unsigned Side = 0; Side < (IsBinary ? 2U : 1U); ++Side) {
    const Node &Tested = Test.operand(Side);
    if (Tested.Ty->is(TypeKind::Pointer))
      claim(Tested);
    else if (HandleMention *New = mention(Tests, Test, Slots.ofValue(Tested)))
      New->Named = IsBinary ? handleNamedBy(Test.operand(1 - Side)) : nullptr;
  }
}

void HandleReader::readBuiltin(const Node &Call) {
  switch (Call.Does) {
  case Builtin::Fill:
  case Builtin::ListResize:
    if (Call.Operands.size() < 3)
      claim(Call.operand(0));
    else if (!Call.operand(2).Ty->is(TypeKind::Pointer))
      readAssignment(Call, Call.operand(0), Call.operand(2));
    if (Call.is(Builtin::Fill))
      noteAll(Assigns, recordsAt(Call.operand(0).unconverted()));
    break;
  case Builtin::ListAppend:
    mention(Assigns, Call, Slots.atAddress(Call.operand(0)));
    break;
  case Builtin::Free:
    discard(Call.operand(0));
    break;
  case Builtin::SetBytes:
  case Builtin::ListCreate:
  case Builtin::ListSize:
  case Builtin::ListReserve:
    claim(Call.operand(0));
    break;
  case Builtin::Thread:
    for (const Node *Each : Call.Operands)
      claim(*Each);
    break;
  case Builtin::Copy:
    if (const auto To = recordsAt(Call.operand(0).unconverted());
        To != recordsAt(Call.operand(1).unconverted()))
      noteAll(Assigns, To);
    break;
  case Builtin::Forget:
    if (!Owner && isDescriptor(targetOf(Call.operand(0))))
      claim(Call.operand(0));
    break;
  case Builtin::Overwrite:
  case Builtin::ReadInput:
    for (const Node *Each : Call.Operands)
      noteAll(Assigns, recordsAt(Each->unconverted()));
    break;
  default:
    break;
  }
}

/// Notes the records that the node makes, and those whose fields it may reach
/// under other names.
void HandleReader::readRecords(const Node &Tree) {
  if (Tree.is(NodeKind::Unknown) || (Tree.is(NodeKind::Call) && !Tree.Callee)) {
    for (const Node *Each : Tree.Operands)
      noteAll(Escapes, recordsAt(*Each));
  } else if (Tree.is(NodeKind::Member)) {
    const ir::Type *Whole = Tree.operand(0).Ty->Element;
    if (Whole && Whole->is(TypeKind::Union))
      noteAll(Escapes, holdersIn(*Whole));
    else if (Whole && isDescriptor(*Whole) && Tree.offset() != 0)
      claim(Tree.operand(0));
  } else if (Tree.is(NodeKind::Store)) {
    // This is how a lambda gets what it captures.
    if (const Node &To = Tree.operand(0).unconverted();
        To.is(NodeKind::Member) && To.Name.empty() &&
        !isDescriptor(targetOf(To.operand(0))) &&
        !recordsAt(To.operand(0)).empty())
      noteAll(Escapes,
              holderOf(withoutArrays(*To.operand(0).Ty->Element), To.offset()));
  } else if (Tree.is(NodeKind::Declare)) {
    noteAll(Receives, holdersIn(*Tree.Var->Ty));
  } else if (Tree.is(NodeKind::Convert)) {
    // A pointer without a type is taken to be cast back to its own.
    if (const auto [From, To] = recordsConfusedBy(Tree); !From.empty()) {
      noteAll(Escapes, From);
      noteAll(Escapes, To);
    }
  }
  if (Tree.Ty->is(TypeKind::Pointer) && !Tree.is(NodeKind::Block) &&
      !Tree.unconverted().is(NodeKind::Integer) && isFresh(Tree))
    noteAll(Receives, recordsAt(Tree));
}

void HandleReader::readEnding(const Node &Call) {
  if (!Owner || IsEnding)
    return;
  if (const std::optional<Slot> Through = finalizerIn(Call))
    Found.Uses.push_back(
        {.Holder = Owner->Linked.Id, .Is = Finalizes, .To = *Through});
}

static bool isFormatOrStream(const Node *Operand) {
  const Node &Bare = Operand->unconverted();
  return Bare.is(NodeKind::String) ||
         (Bare.is(NodeKind::Address) && Bare.Var->IsSystem);
}

/// Whether the node makes no use of that operand's value, or only tests it.
static bool ignores(const Node &Tree, std::size_t Operand, bool IsUnused) {
  switch (Tree.Kind) {
  case NodeKind::Block:
    return IsUnused || Operand + 1 < Tree.Operands.size();
  case NodeKind::If:
    return IsUnused || Operand == 0;
  case NodeKind::Convert:
    return IsUnused;
  case NodeKind::Unknown:
    return IsUnused && llvm::any_of(Tree.Operands, isFormatOrStream);
  case NodeKind::Loop:
  case NodeKind::Try:
  case NodeKind::And:
  case NodeKind::Or:
    return true;
  default:
    return ir::isTest(Tree);
  }
}

void HandleReader::readOperands(const Node &Tree, bool IsUnused) {
  const llvm::SaveAndRestore Outside(OutermostLoop);
  if (isRepeating(Tree) && !OutermostLoop)
    OutermostLoop = &Tree;
  const Ending Ends = Tree.is(NodeKind::Block) ? endingOf(Tree) : Ending::None;
  const llvm::SaveAndRestore Last(IsEnding, IsEnding || Ends != Ending::None);
  for (auto [Index, Operand] : llvm::enumerate(Tree.Operands)) {
    const llvm::SaveAndRestore Arm(
        IsConditional, IsConditional || (Index > 0 && isBranch(Tree)));
    // What is made on the way to an abort need not be released.
    const llvm::SaveAndRestore Off(IsExempt, IsExempt ||
                                                 Ends == Ending::Failure ||
                                                 isSwitchedOff(Tree, *Operand));
    read(*Operand, ignores(Tree, Index, IsUnused));
  }
}

void HandleReader::read(const Node &Tree, bool IsUnused) {
  if (Tree.is(NodeKind::Address) || Tree.is(NodeKind::Member)) {
    if (const Holding Where = Slots.atAddress(Tree);
        Where.Holder == &Tree && !Claimed.erase(&Tree)) {
      mention(Escapes, Tree, Where);
      Claimed.erase(&Tree);
    }
  } else if (Tree.is(NodeKind::Load)) {
    if (const Holding Where = Slots.ofValue(Tree);
        !Claimed.contains(Where.Holder))
      mention(IsUnused ? Reads : Leaves, Tree, Where);
  } else if (const MpiUse Made(Tree); Made) {
    readMpi(Tree, Made);
  } else if (Tree.is(NodeKind::Call) && Tree.Callee) {
    readCall(Tree);
  } else if (Tree.is(NodeKind::Store)) {
    readStore(Tree, IsUnused);
  } else if (Tree.is(NodeKind::Builtin)) {
    readBuiltin(Tree);
  } else if (ir::isTest(Tree)) {
    readTest(Tree);
  }
  readRecords(Tree);
  readEnding(Tree);
  Found.JumpsBack |= Tree.JumpedBackTo;
  readOperands(Tree, IsUnused);
}

HandleText HandleReader::take() {
  // Only a copy leads from other code to a local.
  llvm::DenseSet<HolderId> Reached;
  llvm::DenseMap<HolderId, unsigned> Makers;
  for (const HandleMention &Each : Found.Mentions) {
    Reached.insert(Each.To.Holder);
    Makers[Each.At.Holder] += Each.is(Makes);
  }
  for (const HandleMention &Each : Found.Mentions) {
    const bool IsParameter = Slots.isParameter(*Each.Holder);
    if (Each.is(Reads) || (Each.is(Transfers) && Each.IsExempt) ||
        (!Each.isShared() && !IsParameter && !Reached.contains(Each.At.Holder)))
      continue;
    HandleUse &New = Found.Uses.emplace_back(
        HandleUse{.Holder = Each.At.Holder, .Is = Each.Is, .To = Each.To});
    // Several calls may be in the arms of one branch.
    if (Each.is(Makes) && Each.IsConditional &&
        (IsParameter || Makers.lookup(Each.At.Holder) == 1))
      New.Is = MayMake;
    if (const Slot End = Each.At.movedBy(IsParameter ? 1 : Each.Bytes);
        End.isExact())
      std::tie(New.Begin, New.End) = std::pair(Each.At.Part, End.Part);
    if (Each.is(Fills) && Each.isShared()) {
      const Slot Which = slotOfFiller(Each.At.Holder, *Each.Named);
      Found.Uses.push_back({Which.Holder, Fills, Which.Part, Which.Part + 1});
    }
  }
  Slots.addReceivers(Found.Uses);
  return std::move(Found);
}

HandleText readHandles(const Node &Code, unsigned Parameters) {
  HandleReader Reader(Code.Owner, Parameters);
  Reader.read(Code, /*IsUnused=*/true);
  return Reader.take();
}

} // namespace mpitidy::link
