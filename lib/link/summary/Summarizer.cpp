// Walks each function of a unit once, and fills its summary.

#include "lib/ir/Builder.h"
#include "lib/ir/Search.h"
#include "lib/ir/Threads.h"
#include "lib/link/summary/Accesses.h"
#include "lib/link/summary/Handles.h"
#include "lib/link/summary/Origins.h"
#include "lib/link/summary/Wrappers.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::link {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;
using ir::TypeKind;
using Contents = Accesses::Contents;
using Kind = Term::Kind;

/// Widening goes through a loop's body about this often.
constexpr std::uint32_t PassesOfLoop = 3;
constexpr std::uint32_t MostPasses = 81;

namespace {

/// The parts of a unit's summary that its functions share.
class UnitTables {
public:
  explicit UnitTables(UnitSummary &Unit) : Unit(Unit) {}

  /// See `Argument::Target`.
  std::uint32_t targetOf(const ir::Node &Pointer) {
    if (!Pointer.Ty->is(TypeKind::Pointer) || Pointer.Ty->PointsToConstant ||
        Pointer.unconverted().is(NodeKind::String))
      return 0;
    const ir::Type &Target = link::targetOf(Pointer);
    auto [Known, IsNew] = Targets.try_emplace(&Target, 0);
    if (IsNew && !holdersIn(Target).empty()) {
      Known->second = Unit.Targets.size();
      Unit.Targets.push_back(holdersIn(Target));
    }
    return Known->second;
  }

  /// Records its value, and returns the traits of code that names it.
  Trait noteConstant(const ir::Node &Constant) {
    const mpi::Constant *Named = mpi::findConstant(Constant.Name);
    if (!Named)
      return Trait::None;
    Unit.Constants[Named->Identity] = Constant.number();
    if (Named->Name == "MPI_THREAD_FUNNELED")
      return Trait::NamesThreadFunneled;
    if (Named->Name == "MPI_THREAD_SERIALIZED")
      return Trait::NamesThreadSerialized;
    switch (Named->Means) {
    case mpi::Meaning::ThreadMultiple:
      return Trait::NamesThreadMultiple;
    case mpi::Meaning::ErrorsReturn:
      return Trait::NamesErrorsReturn;
    case mpi::Meaning::Undefined:
      return Trait::NamesUndefined;
    case mpi::Meaning::TagLimit:
      return Trait::NamesTagLimit;
    default:
      return Trait::None;
    }
  }

  UnitSummary &Unit;

private:
  llvm::DenseMap<const ir::Type *, std::uint32_t> Targets;
};

class FunctionSummarizer {
public:
  FunctionSummarizer(const ir::Function &Owner, UnitTables &Shared,
                     FunctionSummary &Into)
      : Owner(Owner), Shared(Shared), Table(Shared.Unit.Table), Into(Into),
        Values(Owner, Table), Memory(Into, Shared.Unit) {}

  void run();

private:
  void visit(const ir::Node &Tree);
  void visitBranch(const ir::Node &Branch);
  void visitStore(const ir::Node &Store);
  void visitCall(const ir::Node &Call);
  void visitMpi(const MpiUse &Made);
  void noteOperations(const MpiUse &Made);
  const ir::Node *listMeasuredBy(const ir::Node &Address);
  void visitBuiltin(const ir::Node &Call);
  void visitList(const ir::Node &Call);
  void visitDevice(const ir::Node &Call);
  void lendToLibrary(const ir::Node &Call);
  void overwrite(const ir::Node &Pointer, Contents With = Contents::Unknown,
                 bool MayOverrun = false) {
    Memory.overwrite(Values.of(Pointer), targetOf(Pointer), With, MayOverrun);
  }
  void capture(const ir::Node &Value) {
    if (!Value.unconverted().is(NodeKind::String))
      Memory.capture(Values.of(Value), *Value.Ty);
  }
  /// Adds to `Guard` what is known of the condition, if it has that outcome.
  void assume(const ir::Node &Condition, bool Holds);
  [[nodiscard]] bool isCertain() const {
    return !Memory.IsConditional && !MayHaveLeft;
  }

  const ir::Function &Owner;
  UnitTables &Shared;
  Terms &Table;
  FunctionSummary &Into;
  ValueTerms Values;
  Accesses Memory;
  TermId Guard = 0;
  /// A jump or a return comes before the current node.
  bool MayHaveLeft = false;
  std::uint32_t Passes = 1;
  bool AsksForRank = false;
  /// A rank, if there is one, may decide a branch or a partner.
  bool MayUseRank = false;
  /// What each variable that is stored to once is given. Made when first asked.
  std::optional<llvm::DenseMap<const ir::Variable *, const ir::Node *>>
      OnlyValues;
};

} // namespace

void FunctionSummarizer::assume(const ir::Node &Condition, bool Holds) {
  const ir::Node &Test = Condition.unconverted();
  if (Test.is(NodeKind::Not)) {
    assume(Test.operand(0), !Holds);
  } else if (Test.is(Holds ? NodeKind::And : NodeKind::Or)) {
    assume(Test.operand(0), Holds);
    assume(Test.operand(1), Holds);
  } else if (TermId Known =
                 Table.apply(Holds ? Operator::NotEqual : Operator::Equal,
                             Values.of(Test), Table.number(0))) {
    // If the whole is too long, the innermost condition is the one to keep.
    const TermId Both = Table.apply(Operator::BitAnd, Guard, Known);
    Guard = Both ? Both : Known;
  }
}

static bool leaves(const ir::Node &Statement) {
  return Statement.is(NodeKind::Return) || Statement.is(NodeKind::Goto) ||
         (Statement.is(NodeKind::Block) && !Statement.Operands.empty() &&
          leaves(*Statement.Operands.back()));
}

void FunctionSummarizer::visitBranch(const ir::Node &Branch) {
  const ir::Node &Condition = Branch.operand(0);
  visit(Condition);
  MayUseRank |= ir::anyNode(Condition, [&](const ir::Node &Each) {
    return Each.Var && !Each.Var->IsGlobal &&
           (Values.receivesRank(*Each.Var) ||
            Table.any(Values.of(Each),
                      [](const Term &Part) { return Part.is(Kind::Rank); }));
  });
  {
    const llvm::SaveAndRestore Inside(Memory.IsConditional, true);
    const llvm::SaveAndRestore Repeated(Passes);
    if (Branch.is(NodeKind::Loop))
      Passes = std::min(Passes * PassesOfLoop, MostPasses);
    for (auto [Index, Arm] :
         llvm::enumerate(llvm::drop_begin(Branch.Operands))) {
      const llvm::SaveAndRestore Outside(Guard);
      if (Branch.is(NodeKind::If))
        assume(Condition, Index == 0);
      visit(*Arm);
    }
  }
  // The enclosing arm, or the function, restores the guard.
  if (Branch.is(NodeKind::If) && leaves(Branch.operand(1)))
    assume(Condition, false);
}

/// Whether it points an object to its table of virtual functions.
static bool setsVirtualTable(const ir::Node &Store) {
  const ir::Node &Table = Store.operand(1);
  return Store.Implicit && Store.operand(0).is(NodeKind::Member) &&
         Store.operand(0).Name.empty() && Store.Ty->is(TypeKind::Pointer) &&
         Store.Ty->Element->is(TypeKind::Opaque) &&
         (Table.is(NodeKind::Unknown) ||
          (Table.is(NodeKind::Address) && Table.Var->NeverChanges));
}

void FunctionSummarizer::visitStore(const ir::Node &Store) {
  if (!holderOfAny(*Store.Ty))
    return;
  // No field changes, but the call is worth following.
  if (setsVirtualTable(Store)) {
    Into.Writes.push_back(holderOf(idOf("virtual table")));
    return;
  }
  const llvm::SaveAndRestore AfterReturn(Memory.IsConditional, !isCertain());
  const ir::Node &Address = Store.operand(0);
  const bool IsToLocal =
      Address.is(NodeKind::Address) && !Address.Var->IsGlobal;
  const bool IsPlain = Store.is(NodeKind::Store);
  if (!IsToLocal && IsPlain)
    Memory.store(Values.of(Address), *Store.Ty, Values.of(Store.operand(1)));
  else if (!IsToLocal)
    Memory.overwrite(Values.of(Address), *Store.Ty, Contents::Unknown);
  if (IsPlain && (!IsToLocal || (Store.Ty->is(TypeKind::Pointer) &&
                                 !Values.isAlias(*Address.Var))))
    capture(Store.operand(1));
}

static CollectiveKey keyOf(const MpiUse &Made) {
  auto ConstantFor = [&](mpi::Role Shared) -> std::uint32_t {
    const std::optional<unsigned> Index = Made.Called->find(Shared);
    if (!Index || !Made.Called->find(mpi::Role::Op))
      return 0;
    const ir::Node &Given = Made.Arguments[*Index]->unconverted();
    const mpi::Constant *Named = Given.is(NodeKind::MpiConstant)
                                     ? mpi::findConstant(Given.Name)
                                     : nullptr;
    return Named ? Named->Identity + 1 : 0;
  };
  return {idOf(Made.Called->BaseName), ConstantFor(mpi::Role::Op),
          ConstantFor(mpi::Role::Datatype)};
}

CollectiveKey keyOf(const ir::Node &Call) { return keyOf(MpiUse(Call)); }

/// The list whose length is all that the local at `Address` is given, or null.
const ir::Node *FunctionSummarizer::listMeasuredBy(const ir::Node &Address) {
  const ir::Variable *Local = Address.unconverted().Var;
  if (!Local || Local->IsGlobal)
    return nullptr;
  if (!OnlyValues) {
    OnlyValues.emplace();
    ir::forEachNode(*Owner.Body, [&](const ir::Node &Each) {
      if (!Each.is(NodeKind::Store) && !Each.is(NodeKind::Update))
        return;
      auto [At, IsFirst] = OnlyValues->try_emplace(Each.operand(0).Var);
      At->second = IsFirst ? &Each.operand(1).unconverted() : nullptr;
    });
  }
  const ir::Node *Value = OnlyValues->lookup(Local);
  return Value && Value->is(Builtin::ListSize) ? &Value->operand(0) : nullptr;
}

void FunctionSummarizer::noteOperations(const MpiUse &Made) {
  const mpi::Procedure &Called = *Made.Called;
  if (Called.IsCollective)
    Into.Operations.push_back({keyOf(Made), Guard});
  if (const ir::Node *Part = Made.contribution(); Part && Made.pools()) {
    const ir::Node *List = listMeasuredBy(*Part);
    Into.Pooled.push_back({Values.of(List ? *List : *Part)});
  }
  // A message may carry the sender's own value.
  if (Called.Kind == mpi::Family::PointToPoint && !Called.Transfers.empty() &&
      Called.Transfers.back().Moves == mpi::Transfer::Flow::Receive)
    if (const ir::Node &Copy = *Made.Arguments[Called.Transfers.back().Buffer];
        targetOf(Copy).is(TypeKind::Record))
      Into.Agreed.push_back({Values.of(Copy), Shared.targetOf(Copy)});
  if (const ir::Node *Common = Made.commonResult())
    Into.Agreed.push_back({Values.of(*Common), Shared.targetOf(*Common)});
  for (const mpi::Transfer &Each : Called.Transfers) {
    if (Called.Kind == mpi::Family::PointToPoint &&
        Each.Moves == mpi::Transfer::Flow::Both) {
      llvm::append_values(Into.Operations, Operation{{}, Guard, true},
                          Operation{{}, Guard, false});
      MayUseRank = true;
      continue;
    }
    if (Called.Kind != mpi::Family::PointToPoint || !Each.Partner || !Each.Tag)
      continue;
    const Term Tag = Table[Values.of(*Made.Arguments[*Each.Tag])];
    Into.Operations.push_back(
        {{},
         Guard,
         Each.Moves != mpi::Transfer::Flow::Receive,
         Tag.is(Kind::Number) ? std::optional(Tag.Number) : std::nullopt});
    const Term Partner = Table[Values.of(*Made.Arguments[*Each.Partner])];
    MayUseRank |= !Partner.is(Kind::Number) && !Partner.is(Kind::Constant);
  }
}

static Trait traitsOf(const MpiUse &Made) {
  using mpi::Effect;
  const mpi::Procedure &Called = *Made.Called;
  auto When = [](bool Holds, Trait Has) { return Holds ? Has : Trait::None; };
  return When(!Made.isIncidental(), Trait::CallsMpi) |
         When(Made.communicates(), Trait::Communicates) |
         When(Called.IsCollective, Trait::CallsCollective) |
         When(Called.Does == Effect::Init, Trait::Initializes) |
         When(Called.Does == Effect::Finalize, Trait::Finalizes) |
         When(Called.Does == Effect::SessionInit, Trait::StartsSession) |
         When(Called.Does == Effect::Abort, Trait::MayExit);
}

/// Whether MPI may write more than one element of the buffer.
static bool mayOverrun(const MpiUse &Made, unsigned Index) {
  return llvm::any_of(Made.Called->Transfers, [&](const mpi::Transfer &Each) {
    return Each.Buffer == Index && Each.Count &&
           ir::literalValue(&Made.Arguments[*Each.Count]->unconverted()) != 1;
  });
}

void FunctionSummarizer::visitMpi(const MpiUse &Made) {
  const mpi::Procedure &Called = *Made.Called;
  Into.Traits |= traitsOf(Made);
  Into.NeverReturns |= Called.Does == mpi::Effect::Abort && isCertain();
  noteOperations(Made);
  for (auto [Index, Formal] : llvm::enumerate(Called.Parameters)) {
    const ir::Node &Given = *Made.Arguments[Index];
    // A level that is not spelled out may be the highest.
    if (Called.Does == mpi::Effect::Init && Formal.Name == "required" &&
        !Table[Values.of(Given)].is(Kind::Constant))
      Into.Traits |= Trait::NamesThreadMultiple;
    if (Formal.Passed == mpi::Passing::Value ||
        !Given.Ty->is(TypeKind::Pointer))
      continue;
    if (Formal.Is == mpi::Role::Location)
      capture(Given);
    if (Formal.Use == mpi::Access::In || Called.Does == mpi::Effect::TypeCommit)
      continue;
    const TermId Address = Values.of(Given);
    // A query under a condition is still all that defines its result.
    const llvm::SaveAndRestore Always(Memory.IsConditional, false);
    if (Made.isQuery())
      Memory.store(Address, targetOf(Given), Values.outputOf(Made));
    else if (MpiUse::keepsOrNulls(Formal))
      overwrite(Given, Contents::Harmless);
    else if (Formal.Passed == mpi::Passing::Reference &&
             targetOf(Given).isIntegral())
      Memory.store(Address, targetOf(Given), 0);
    else
      overwrite(Given, Contents::Unknown, mayOverrun(Made, Index));
    if (Called.Does == mpi::Effect::CommRank) {
      AsksForRank = true;
      MayUseRank |= !Table[Address].is(Kind::Local);
    }
  }
}

/// A library writes what it is given, and keeps nothing of it.
void FunctionSummarizer::lendToLibrary(const ir::Node &Call) {
  for (const ir::Node *Each : Call.Operands) {
    if (Shared.targetOf(*Each))
      overwrite(*Each);
    if (holdsHandle(targetOf(*Each)))
      Into.Traits |= Trait::CopiesHandles;
  }
  Into.Traits |= Trait::CopiesPointers;
  if (Call.Callee->MayCallBack)
    Into.Traits |= Trait::WritesAnything;
}

static CallSummary::Kind kindOf(const ir::Node &Call) {
  using enum CallSummary::Kind;
  if (Call.Callee->IsVirtual)
    return Virtual;
  if (modelAt(Call))
    return Modelled;
  return Call.Callee->IsSystem ? System : Declared;
}

void FunctionSummarizer::visitCall(const ir::Node &Call) {
  const ir::Model *Known = modelAt(Call);
  if (const MpiUse Made(Call); Made)
    visitMpi(Made);
  else if (Known && Known->is(ir::Model::Kind::Deallocator))
    Memory.free(Values.of(Call.operand(Known->Arguments.front())));
  else if (!Call.Callee)
    Into.Traits |= Trait::CallsUnknown | Trait::WritesAnything | Trait::MayExit;
  if (!Call.Callee) {
    for (const ir::Node *Each : Call.Operands)
      if (!MpiUse(Call) && Shared.targetOf(*Each) &&
          holdersIn(targetOf(*Each)).front() <= AnyHandle)
        overwrite(*Each);
    return;
  }
  if (Call.Callee->IsInert) {
    lendToLibrary(Call);
    return;
  }
  CallSummary &Made = Into.Calls[Values.numberOf(Call)];
  // An option overrules the body, so the call then leads nowhere.
  Made = {.Callee = Known && !Known->IsGuessed ? 0 : Call.Callee->Linked.Id,
          .Is = kindOf(Call),
          .Guard = Guard,
          .IsConditional = Memory.IsConditional,
          .IsCertain = isCertain(),
          .IsImplicit = Call.Implicit};
  for (const ir::Node *Each :
       llvm::drop_begin(Call.Operands, Call.is(NodeKind::IndirectCall))) {
    TermId Value = Values.of(*Each);
    if (Call.Callee->IsSystem && !Table[Value].is(Kind::Function) &&
        !Table[Value].is(Kind::Number) &&
        llvm::StringRef(Each->Ty->CanonicalName).contains("(*)("))
      Value = Table.make({Kind::Function});
    Made.Arguments.push_back({Value, Shared.targetOf(*Each)});
    Made.MayJoinMessages |=
        withoutArrays(targetOf(*Each)).is(TypeKind::Handle) ||
        Table[Value].is(Kind::Function) ||
        Table.any(Value,
                  [](const Term &Part) { return Part.is(Kind::Constant); });
    if (Table[Value].is(Kind::Choice) && Each->Ty->is(TypeKind::Pointer))
      capture(*Each);
  }
}

void FunctionSummarizer::visitList(const ir::Node &Call) {
  const TermId List = Values.of(Call.operand(0));
  auto Holding = [&](unsigned Length) {
    return Table.make(
        {Kind::Memory,
         Table.apply(Operator::Multiply, Values.of(Call.operand(Length)),
                     Table.number(Call.Element->Size))});
  };
  TermId Value = 0;
  if (Call.is(Builtin::ListCreate))
    Value = Table.number(0);
  else if (Call.is(Builtin::ListResize))
    Value = Holding(1);
  else if (Call.is(Builtin::ListAssign))
    Value = Holding(2);
  // The term of a list is that of the pointer to its elements.
  static const ir::Type Pointer{.Kind = TypeKind::Pointer};
  Memory.store(List, Pointer, Value);
  if (Call.is(Builtin::ListSwap))
    Memory.store(Values.of(Call.operand(1)), Pointer, 0);
  if (Call.is(Builtin::ListResize) && Call.Operands.size() > 2)
    capture(Call.operand(2));
}

void FunctionSummarizer::visitDevice(const ir::Node &Call) {
  Into.Traits |= Trait::UsesDevice;
  for (const ir::Node *Each : Call.Operands) {
    if (Shared.targetOf(*Each))
      overwrite(*Each);
    // A kernel may write through the pointers in a record.
    if (llvm::any_of(targetOf(*Each).Fields, [](const ir::Field &Part) {
          return Part.Ty->is(TypeKind::Pointer) && !Part.Ty->PointsToConstant &&
                 !Part.Ty->Element->is(TypeKind::Real);
        }))
      Into.Traits |= Trait::WritesAnything;
  }
}

void FunctionSummarizer::visitBuiltin(const ir::Node &Call) {
  switch (Call.Does) {
  case Builtin::Abort:
  case Builtin::Exit:
    Into.Traits |= Trait::MayExit;
    Into.NeverReturns |= isCertain();
    break;
  case Builtin::Thread:
    if (ir::synchronizes(Call))
      Into.Traits |= Trait::UsesThreads;
    break;
  case Builtin::Free:
  case Builtin::Reallocate:
    Memory.free(Values.of(Call.operand(0)));
    break;
  case Builtin::Copy: {
    const ir::Type &To = withoutArrays(targetOf(Call.operand(0)));
    const bool IsSameRecord =
        To.is(TypeKind::Record) &&
        To.CanonicalName ==
            withoutArrays(targetOf(Call.operand(1))).CanonicalName;
    overwrite(Call.operand(0),
              IsSameRecord ? Contents::Harmless : Contents::Unknown,
              !IsSameRecord);
    if (holderOfAny(To) && !To.isByte())
      Into.Traits |= Trait::CopiesPointers;
    if (holdsHandle(To) || To.is(TypeKind::Opaque))
      Into.Traits |= Trait::CopiesHandles;
    break;
  }
  case Builtin::SetBytes:
    overwrite(Call.operand(0), Contents::Harmless, /*MayOverrun=*/true);
    break;
  case Builtin::Fill:
    capture(Call.operand(2));
    [[fallthrough]];
  case Builtin::Iota:
  case Builtin::Forget:
    overwrite(Call.operand(0));
    break;
  case Builtin::InclusiveScan:
  case Builtin::ExclusiveScan:
    overwrite(Call.operand(2));
    break;
  case Builtin::Overwrite:
  case Builtin::ReadInput:
    for (const ir::Node *Each : Call.Operands)
      if (Each->Ty->is(TypeKind::Pointer))
        overwrite(*Each);
    break;
  case Builtin::Device:
    visitDevice(Call);
    break;
  case Builtin::ListCreate:
  case Builtin::ListResize:
  case Builtin::ListAppend:
  case Builtin::ListAssign:
  case Builtin::ListSwap:
  case Builtin::ListForget:
    visitList(Call);
    break;
  default:
    break;
  }
}

void FunctionSummarizer::visit(const ir::Node &Tree) {
  ++Into.Nodes;
  Into.Cost = llvm::SaturatingAdd(Into.Cost, Passes);
  if (Tree.is(NodeKind::If) || Tree.is(NodeKind::Loop) ||
      Tree.is(NodeKind::And) || Tree.is(NodeKind::Or) ||
      Tree.is(NodeKind::Try)) {
    visitBranch(Tree);
    return;
  }
  for (const ir::Node *Each : Tree.Operands)
    visit(*Each);
  switch (Tree.Kind) {
  case NodeKind::MpiConstant:
    Into.Traits |= Shared.noteConstant(Tree);
    Into.IsChecked = true;
    break;
  case NodeKind::Unknown:
    for (const ir::Node *Each : Tree.Operands) {
      const bool IsHandle = Each->Ty->is(TypeKind::Handle);
      if (IsHandle || Tree.Ty->is(TypeKind::Pointer))
        capture(*Each);
      if (IsHandle)
        Into.Traits |= Trait::CopiesHandles;
    }
    break;
  case NodeKind::Convert:
    // The fields of either record may be written under the other's names.
    if (const auto [From, To] = recordsConfusedBy(Tree); !From.empty())
      for (HolderId Each : llvm::concat<const HolderId>(From, To)) {
        Into.Writes.push_back(Each);
        Into.Assignments.push_back({{Each, Slot::Anywhere}});
      }
    break;
  case NodeKind::FunctionAddress:
    Into.Calls.push_back({.Callee = Tree.Callee->Linked.Id,
                          .Is = CallSummary::Kind::AddressTaken});
    break;
  case NodeKind::Store:
  case NodeKind::Update:
    visitStore(Tree);
    break;
  case NodeKind::Return:
    if (!Tree.Operands.empty()) {
      Into.Outputs.push_back({0, Values.of(Tree.operand(0))});
      if (!Tree.operand(0).Ty->is(TypeKind::Integer))
        capture(Tree.operand(0));
    }
    [[fallthrough]];
  case NodeKind::Goto:
    MayHaveLeft = true;
    break;
  case NodeKind::Call:
  case NodeKind::IndirectCall:
  case NodeKind::MpiCall:
    visitCall(Tree);
    break;
  case NodeKind::Builtin:
    visitBuiltin(Tree);
    break;
  default:
    break;
  }
}

static bool mayAllocate(const ir::Function &Owner) {
  auto IsWritable = [](const ir::Variable *Each) {
    return Each->Ty->is(TypeKind::Pointer) && !Each->Ty->PointsToConstant;
  };
  auto YieldsBytes = [](const ir::Node &Each) {
    const ir::Type *Ty = Each.is(NodeKind::Return) && !Each.Operands.empty()
                             ? Each.operand(0).Ty
                             : nullptr;
    return Ty && Ty->is(TypeKind::Pointer) &&
           (Ty->Element->isByte() || Ty->Element->CanonicalName == "void");
  };
  return llvm::none_of(
             llvm::ArrayRef(Owner.Locals).take_front(Owner.ParameterCount),
             IsWritable) &&
         ir::anyNode(*Owner.Body, YieldsBytes);
}

void FunctionSummarizer::run() {
  Into.Parameters.resize(Owner.ParameterCount);
  Into.Calls.resize(Values.calls().size());
  // What is done through a pointer that moves cannot be traced to it.
  for (auto [Uses, Parameter] : llvm::zip(Into.Parameters, Owner.Locals))
    if (Parameter->Ty->is(TypeKind::Pointer) && Values.isReassigned(*Parameter))
      Uses |= Use::Captured;
  visit(*Owner.Body);
  if (AsksForRank && MayUseRank)
    Into.Traits |= Trait::UsesRank;
  llvm::sort(Into.Writes);
  Into.Writes.erase(llvm::unique(Into.Writes), Into.Writes.end());
  Into.MayAllocate = mayAllocate(Owner);
  recognizeWrapper(Owner, Values, Table, Into);
}

static void summarizeGlobal(const ir::Variable &Global, UnitTables &Shared) {
  UnitSummary &Unit = Shared.Unit;
  GlobalSummary &Made = Unit.Globals.emplace_back(Global.Linked.Id);
  llvm::append_range(Unit.Handles, readHandles(*Global.Initializer, 0).Uses);
  ir::forEachNode(*Global.Initializer, [&](const ir::Node &Each) {
    if (Each.is(NodeKind::MpiConstant))
      Unit.Traits |= Shared.noteConstant(Each);
    if (Each.is(NodeKind::FunctionAddress))
      Unit.InTables.push_back(Each.Callee->Linked.Id);
    if (!Each.is(NodeKind::Store))
      return;
    const ir::Node &Value = Each.operand(1).unconverted();
    const Slot To = slotAt(Each.operand(0));
    const std::int64_t Number = ir::literalValue(&Value).value_or(2);
    // A global is one object, so its small first value is no other's real one.
    const bool IsDefault = To.Holder == holderOf(Global)
                               ? Number >= -1 && Number <= 1
                               : Number == -1 || Number == 0;
    if (Each.operand(0).Var == &Global && Value.is(NodeKind::MpiConstant))
      Made.FirstValue = constantTerm(Value, Unit.Table);
    else if (To && !IsDefault && !isNullHandle(Value))
      Unit.Exposed.push_back({To.Holder});
    if (const Slot Kept = slotAt(Value))
      Unit.Exposed.push_back(
          {Kept.Holder, holderOfAny(withoutArrays(targetOf(Value)))});
  });
}

UnitSummary summarize(const ir::Module &Unit) {
  UnitSummary Summary{.WrittenIn = Unit.WrittenIn,
                      .Traits = Unit.HasThreads ? Trait::HasTasks : Trait::None,
                      .IsChecked = !Unit.BindingErrors.empty() ||
                                   !Unit.CxxBindingUses.empty()};
  UnitTables Shared(Summary);
  for (const ir::Variable &Each : Unit.Variables)
    if (Each.IsGlobal && Each.Initializer)
      summarizeGlobal(Each, Shared);
  for (const ir::Function &Each : Unit.Functions) {
    if (!Each.Body) {
      for (const std::string &Virtual : Each.Implements)
        Summary.Overriders.emplace_back(idOf(Virtual), Each.Linked.Id);
      continue;
    }
    FunctionSummary &Made = Summary.Functions.emplace_back();
    Made.Symbol = Each.Linked.Id;
    Made.IsEntry = Each.IsEntry;
    Made.IsStartup = Each.IsStartup;
    Made.IsImported = Each.IsImported;
    Made.IsChecked = Each.ReachesMpi;
    for (const std::string &Virtual : Each.Implements)
      Made.Implements.push_back(idOf(Virtual));
    FunctionSummarizer(Each, Shared, Made).run();
    // Such a body does not tell all that a call does.
    if (Each.IsOpaqueToCallers || Unit.HasErrors) {
      Made.Traits |=
          Trait::CallsUnknown | Trait::WritesAnything | Trait::MayExit;
      Made.NeverReturns = Made.MayAllocate = Made.IsThin = false;
      Made.Forwards = {};
      Made.Outputs = {{}};
    }
    llvm::append_range(Summary.Handles,
                       readHandles(*Each.Body, Each.ParameterCount).Uses);
  }
  setOrigins(Unit, Summary);
  llvm::sort(Summary.Handles);
  Summary.Handles.erase(llvm::unique(Summary.Handles), Summary.Handles.end());
  llvm::sort(Summary.Exposed);
  Summary.Exposed.erase(llvm::unique(Summary.Exposed), Summary.Exposed.end());
  return Summary;
}

} // namespace mpitidy::link
