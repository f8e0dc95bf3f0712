// The arguments of a call, and which of them matter.

#include "lib/engine/events/MpiCall.h"

#include "lib/analysis/LanguageTraits.h"
#include "lib/engine/Limits.h"
#include "lib/engine/events/MpiLibrary.h"
#include "lib/engine/memory/Layout.h"
#include "lib/link/summary/MpiUse.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace mpitidy::engine {

using mpi::Meaning;
using mpi::Role;
using Rule = mpi::Length::Rule;

const ir::Type *Argument::entryType() const {
  const ir::Type *Pointee = Source->Ty->Element;
  return hasLayout(Pointee) ? &withoutArrays(*Pointee) : nullptr;
}

bool Argument::spellsSpecialRank() const {
  return (Formal->Is == Role::Source || Formal->Is == Role::Destination) &&
         !Holds.Named && (Holds.number() == -1 || Holds.number() == -2) &&
         !Holds.Number.has(FromSize) && !Holds.Number.has(FromRank);
}

/// Whether the call has a table for the ranks, or rests on a number with one of
/// the traits. A partner alone does not count outside the entry function, which
/// may be called only at the ranks where that partner is right.
static bool restsOn(const MpiCall &Call, unsigned Traits) {
  auto Depends = [&](const Argument &Each) {
    if (Each.Formal->Is == Role::Source || Each.Formal->Is == Role::Destination)
      return false;
    return (Each.Holds.Number.traits() & Traits) != 0 ||
           (Each.Formal->Passed == mpi::Passing::Array &&
            Each.Formal->Entries == mpi::Entry::Int);
  };
  return llvm::any_of(Call.arguments(), Depends) ||
         llvm::any_of(Call.footprints(), [&](const Footprint &Each) {
           return (Each.Memory.Bytes.traits() & Traits) != 0;
         });
}

/// Whether worlds would show more of the call than the symbolic run.
static bool dependsOnWorld(const MpiCall &Call) {
  return Call.plan().Root->IsEntry ||
         Call.Called.Kind == mpi::Family::Collective ||
         Call.argument(Role::Root) || restsOn(Call, FromRank);
}

/// The constant of MPI that a test has found the argument to be, or null.
static const mpi::Constant *constantTestedFor(const analysis::ModuleIndex &Unit,
                                              const Argument &Given) {
  static constexpr std::array<std::pair<Role, Meaning>, 7> Special{{
      {Role::Destination, Meaning::ProcNull},
      {Role::Source, Meaning::ProcNull},
      {Role::Source, Meaning::AnySource},
      {Role::Root, Meaning::Root},
      {Role::Root, Meaning::ProcNull},
      {Role::ReceiveTag, Meaning::AnyTag},
      {Role::Color, Meaning::Undefined},
  }};
  if (Given.Holds.Number.has(FromRank))
    return nullptr;
  for (auto [Is, Means] : Special)
    if (Is == Given.Formal->Is &&
        Unit.valueOf(Means, {}) == Given.Holds.constant())
      return llvm::find_if(mpi::constants(), [&](const mpi::Constant &Each) {
        return Each.Means == Means;
      });
  return nullptr;
}

/// Whether a caller may pass this because it knows that the call is not made.
static bool isPlaceholder(const MpiCall &Call, const Argument &Given) {
  const mpi::Parameter &Formal = *Given.Formal;
  if (Given.Matters == Significance::None)
    return false;
  if (Given.Holds.isNull() && !Given.Holds.Named)
    return true;
  if (Formal.Use == mpi::Access::Out || Formal.Is == Role::Buffer)
    return Given.Holds.is(Value::Kind::Uninitialized);
  const Value First =
      Given.Holds.Target ? Call.entry(Given, 0).Holds : Given.Holds;
  if (First.is(Value::Kind::Uninitialized) || First.means(Meaning::Null))
    return !Formal.MayBeNull || Formal.Handle == mpi::HandleKind::Request;
  switch (Formal.Handle) {
  case mpi::HandleKind::None:
    return !First.Named && Call.range(First.number()).High < 0;
  // A callee may keep a flag that says what state these are in.
  case mpi::HandleKind::Request:
  case mpi::HandleKind::Window:
  case mpi::HandleKind::File:
    return Formal.Passed == mpi::Passing::Array || Call.resource(First) ||
           First.constant();
  default:
    return (First.constant() && !First.Named) ||
           Call.status(First).is(Stage::Freed);
  }
}

/// Whether the guards of a callee may be what keeps it from making the call
/// with what its caller has given it.
static bool guardMayExcuse(const MpiCall &Call) {
  // Fortran has no null pointer, so an unused array is often a scalar.
  auto IsDummy = [&](const Footprint &Each) {
    const Region &Memory = Each.Memory;
    return Each.Count && Each.Count->Holds.number() != 1 && Memory.Element &&
           Call.range(Memory.Bytes).High <= Memory.Element->Size;
  };
  const Status Library = Call.libraryStatus();
  return Library.is(Stage::Inactive) || Library.is(Stage::Freed) ||
         Call.Called.Does == mpi::Effect::Init ||
         llvm::any_of(Call.footprints(), IsDummy) ||
         llvm::any_of(Call.arguments(), [&](const Argument &Each) {
           return isPlaceholder(Call, Each);
         });
}

MpiCall::MpiCall(Memory &Heap, MpiLibrary &Mpi, const ir::Node &Site,
                 const mpi::Procedure &Called, llvm::ArrayRef<Value> Given,
                 const CallContext &Context)
    : Site(Site), Called(Called), Context(Context), Heap(Heap), Mpi(Mpi) {
  assert(Given.size() >= Called.Parameters.size() &&
         "a call with too few arguments is not resolved");
  for (auto [Index, Formal] : llvm::enumerate(Called.Parameters)) {
    Argument &Made = Arguments.emplace_back();
    Made.Holds = Given[Index];
    Made.Holds.Number = Heap.Now.Known.simplify(Made.Holds.Number);
    Made.Source = Site.Operands[Index];
    Made.Index = Index;
    Made.Formal = &Formal;
    if (!Made.Holds.Named && !Given[Index].constant() && Made.Holds.constant())
      Made.Holds.Named = constantTestedFor(Mpi.Unit, Made);
  }
  Comm = Mpi.communicatorOf(*this);
  resolveRoot();
  noteImpliedCounts();

  // An argument of a transfer matters as much as the transfers that use it.
  llvm::SmallVector<std::optional<Significance>, 16> Used(Arguments.size());
  for (const mpi::Transfer &Each : Called.Transfers) {
    const Footprint &Found = Footprints.emplace_back(footprintOf(Each));
    const Argument &Buffer = *Found.Buffer;
    bool Ignored = Buffer.Holds.means(Meaning::InPlace);
    for (std::optional<unsigned> Part :
         {Each.Count, Each.Displacements, Each.Datatype})
      if (Part)
        Used[*Part] = std::max(Used[*Part].value_or(Significance::None),
                               Ignored ? Significance::None : Buffer.Matters);
  }
  for (auto [Each, Weight] : llvm::zip(Arguments, Used))
    Each.Matters = std::min(Each.Matters, Weight.value_or(Significance::Sure));

  Mpi.Ended.DependsOnWorld = Mpi.Ended.DependsOnWorld || dependsOnWorld(*this);
  Mpi.Ended.Communicated =
      Mpi.Ended.Communicated || link::MpiUse(Site).communicates();
  Mpi.Ended.HasSizedCall =
      Mpi.Ended.HasSizedCall || restsOn(*this, FromRank | FromSize);

  // A function that is not the whole program may be meant for some ranks only,
  // unless it takes part in a collective.
  if (this->Context.Reached == Certainty::Sure && plan().Processes != 0 &&
      !plan().Root->IsEntry && Called.Kind != mpi::Family::Collective)
    this->Context.Reached = Context.Chosen.empty()
                                ? Certainty::UnderUnknownBranch
                                : Certainty::CallerDependent;
  if (this->Context.Reached == Certainty::UnderCalleeBranch &&
      guardMayExcuse(*this))
    this->Context.Reached = Certainty::CallerDependent;
}

const ir::Module &MpiCall::unit() const { return Mpi.Unit.unit(); }
const RunPlan &MpiCall::plan() const { return Mpi.Plan; }

bool MpiCall::isInter() const {
  return Comm && (Comm->Is == Communicator::Kind::Inter ||
                  constraints().decide(Comm->IsInter) == true);
}

bool MpiCall::mayBeInter() const {
  return isInter() || (Comm && !Comm->IsInter.isLost() &&
                       constraints().decide(Comm->IsInter) != false);
}

const Communicator *MpiCall::participants() const {
  if (Comm)
    return Comm;
  for (const Argument &Each : Arguments)
    if (Each.Formal->Use != mpi::Access::Out &&
        Each.Formal->Handle != mpi::HandleKind::None)
      if (const Resource *Behind = resource(scalar(Each));
          Behind && Behind->Comm)
        return Behind->Comm;
  return nullptr;
}

void MpiCall::resolveRoot() {
  const Argument *Root = argument(Role::Root);
  if (!Root || !Comm)
    return;
  using Kind = Communicator::Kind;
  bool IsBystander = Root->Holds.means(Meaning::ProcNull);
  bool IsRemoteRoot = Root->Holds.means(Meaning::Root);
  if (IsRemoteRoot)
    IsRoot = true;
  else if (IsBystander || (isInter() && Root->Holds.constant()))
    IsRoot = false;
  else if (auto Differs =
               Heap.Now.Known.decide(Comm->Rank - Root->Holds.number());
           Differs && !mayBeInter())
    IsRoot = !*Differs;

  bool IsEntry = plan().Root->IsEntry;
  bool HasNoOtherCall = Context.Stack.empty() && !mayBeInter() &&
                        !Mpi.Unit.hasTwin(Site) &&
                        (IsEntry || !Mpi.Unit.mayBeForSomeRanks(Site));
  Significance AtRoot =
      HasNoOtherCall ? Significance::Likely : Significance::Possible;
  // In a symbolic run, all ranks come this way if no branch was guessed.
  bool AllComeHere = IsEntry && plan().Processes == 0 &&
                     Comm->Is == Kind::Intra &&
                     Context.Reached == Certainty::Sure;
  IsForAllRanks =
      IsRoot ? IsEntry || Context.RankWasTested || HasNoOtherCall
             : AllComeHere || (HasNoOtherCall && plan().Processes == 0 &&
                               Context.Reached == Certainty::Sure);
  bool IsAlone = Comm->Size == 1 && !Comm->Size.has(FromSize);
  if (IsRoot == false)
    AtRoot = Significance::None;
  else if (IsRoot ? IsEntry || IsAlone || Context.RankWasTested : AllComeHere)
    AtRoot = Significance::Sure;
  else if (!IsRoot && plan().Processes != 0)
    AtRoot = Significance::Possible;

  // On an intercommunicator, a rank only sends, only receives, or does neither.
  bool MayLackOwnPart = mayBeInter() && !IsRoot;
  bool HasRootPart =
      llvm::any_of(Called.Parameters,
                   [](const mpi::Parameter &Each) { return Each.RootOnly; });
  for (Argument &Each : Arguments) {
    bool IsData =
        Each.Formal->Is == Role::Buffer || Each.Formal->Is == Role::Op;
    if (Each.Formal->RootOnly)
      Each.Matters = AtRoot;
    else if (IsData && (IsBystander || (IsRemoteRoot && HasRootPart)))
      Each.Matters = Significance::None;
    else if (IsData && MayLackOwnPart)
      Each.Matters = Significance::Possible;
  }
}

static std::int64_t tabulatedEntries(const MpiCall &Call,
                                     const Argument &Array) {
  llvm::SmallPtrSet<const ir::Node *, 8> Writers;
  std::int64_t Count = 0;
  for (; Count < limits::ArgumentEntries && Array.Holds.Target; ++Count) {
    Operand Next = Call.entry(Array, Count);
    if (!Next.Source)
      break;
    if (!Next.spelling() || !Writers.insert(Next.Source).second ||
        Next.Holds.Number.has(FromSize))
      return 0;
  }
  return Count;
}

/// A rank that the program names says how many processes it expects.
void MpiCall::noteImpliedCounts() {
  for (const Argument &Each : Arguments) {
    Role Is = Each.Formal->Is;
    bool NamesRank = Is == Role::Root || Is == Role::Destination ||
                     Is == Role::Source || Is == Role::Rank;
    if (NamesRank && Each.Holds.constant() &&
        !Each.Holds.Number.has(FromSize) &&
        Each.Holds.constant() < Interval::Infinity &&
        Each.Holds.constant() >= plan().Processes)
      Mpi.Ended.imply(*Each.Holds.constant() + 1);
    if (Each.Formal->Needs.By == Rule::Processes &&
        Each.Matters != Significance::None)
      Tabulated = std::max(Tabulated, tabulatedEntries(*this, Each));
  }
  Mpi.Ended.imply(Tabulated);
}

const Argument *MpiCall::argument(Role Wanted) const {
  std::optional<unsigned> Index = Called.find(Wanted);
  return Index ? &Arguments[*Index] : nullptr;
}

Integer MpiCall::number(Role Wanted) const {
  const Argument *Found = argument(Wanted);
  return Found ? Found->Holds.number() : Integer();
}

Region MpiCall::region(const Argument &Pointer) const {
  return regionOf(Heap, Pointer.Holds, *Pointer.Source);
}

Region MpiCall::regionBehind(const Argument &Pointer) const {
  const ir::Type *Holder = Pointer.Holds.View;
  if (!Holder || !Holder->Element)
    return {};
  ir::Type Inner = *Pointer.Source->Ty;
  Inner.Element = Holder->Element;
  return regionOf(Heap, Heap.load(Pointer.Holds, Inner), *Pointer.Source);
}

const ir::Variable *MpiCall::rankVariable() const {
  // The end of a scope is known only for variables whose address was taken.
  for (Object *Local : Context.Locals) {
    if (!Local || !Local->AddressTaken || !Comm || Local->Var->Name.empty())
      continue;
    Integer Held = Heap.load(Value::pointer(Local), *Local->Var->Ty).number();
    bool MayBeHidden =
        llvm::any_of(Site.Owner->Locals, [&](const ir::Variable *Other) {
          return Other != Local->Var && Other->Name == Local->Var->Name;
        });
    if (Held == Comm->Rank && Held.has(FromRank) && !MayBeHidden)
      return Local->Var;
  }
  return nullptr;
}

static Integer lengthInGraph(const MpiCall &Call, Rule By) {
  const std::vector<std::int64_t> &Index = Call.Comm->GraphIndex;
  if (Index.empty())
    return {};
  if (By == Rule::GraphNodes)
    return std::ssize(Index);
  if (By == Rule::GraphEdges)
    return Index.back();
  std::int64_t Node = Call.number(Role::Rank).constant().value_or(-1);
  if (By != Rule::GraphNeighbors)
    return {};
  if (Node >= 0 && Node < std::ssize(Index))
    return Index[Node] - (Node > 0 ? Index[Node - 1] : 0);
  // An unknown node has at least as many neighbours as the node with the
  // fewest.
  std::int64_t Fewest = Index.front();
  for (auto [Before, After] : llvm::zip(Index, llvm::drop_begin(Index)))
    Fewest = std::min(Fewest, After - Before);
  return Fewest;
}

Integer MpiCall::lengthBy(Rule By) const {
  if (!Comm)
    return {};
  switch (By) {
  case Rule::Processes:
    return Heap.Now.Known.simplify(Comm->Peers);
  case Rule::LocalProcesses:
    return Heap.Now.Known.simplify(Comm->Size);
  case Rule::InNeighbors:
    return Comm->InDegree;
  case Rule::OutNeighbors:
    return Comm->OutDegree;
  case Rule::Dimensions:
    return Comm->Dimensions;
  default:
    return lengthInGraph(*this, By);
  }
}

Value MpiCall::scalar(const Argument &Given) const {
  return Given.Formal->Passed == mpi::Passing::Value ? Given.Holds
                                                     : entry(Given, 0).Holds;
}

Integer MpiCall::entriesOffered(const Argument &Array) const {
  Rule By = Array.Formal->Needs.Used;
  if (By == Rule::ActiveRequests)
    return llvm::count_if(handles(*argument(Role::Requests)),
                          [&](const Operand &Each) {
                            Status Now = status(Each.Holds);
                            return Now.is(Stage::Active) && !Now.ActiveAmong;
                          });
  if (By != Rule::Contents)
    return lengthBy(By);
  if (const Resource *Type = resource(argument(Role::Datatype)->Holds))
    if (auto Found = Type->Envelope.find(Array.Formal->Entries);
        Found != Type->Envelope.end())
      return Found->second;
  return {};
}

Integer MpiCall::entriesNeeded(const Argument &Pointer) const {
  const mpi::Length &Needs = Pointer.Formal->Needs;
  if (Pointer.Formal->Passed == mpi::Passing::Reference)
    return 1;
  if (Needs.By != Rule::Argument)
    return lengthBy(Needs.By);
  const Argument &Length = Arguments[Needs.Index];
  // Away from the root, a length that only the root gives may be anything.
  if (Length.Formal->RootOnly && !Pointer.Formal->RootOnly && !Length.matters())
    return {};
  bool AddsTerminator =
      Needs.ExcludesTerminator && analysis::traitsOf(Site).TerminatesStrings;
  return scalar(Length).number() * Needs.Factor + (AddsTerminator ? 1 : 0);
}

Operand MpiCall::entry(const Argument &Array, std::int64_t Index) const {
  Operand Found;
  Found.IsEntry = true;
  if (const ir::Type *Entry = Array.entryType()) {
    Found.Holds = Heap.load(Array.Holds.movedBy(Index * Entry->Size), *Entry,
                            &Found.Source);
    Found.Holds.Number = Heap.Now.Known.simplify(Found.Holds.Number);
  }
  return Found;
}

std::vector<Operand> MpiCall::entries(const Argument &Array) const {
  std::int64_t Count = entriesNeeded(Array).constant().value_or(0);
  const ir::Type *Entry = Array.entryType();
  std::vector<Operand> All;
  if (Count <= 0 || Count > limits::ArgumentEntries || !Entry ||
      !Array.Holds.Target || Heap.isInvalid(Array.Holds, Count * Entry->Size))
    return All;
  for (std::int64_t Index = 0; Index < Count; ++Index)
    All.push_back(entry(Array, Index));
  return All;
}

std::vector<std::int64_t> MpiCall::constants(const Argument &Array) const {
  std::vector<std::int64_t> All;
  for (const Operand &Each : entries(Array)) {
    if (!Each.Holds.constant())
      return {};
    All.push_back(*Each.Holds.constant());
  }
  return All;
}

const Datatype *MpiCall::datatype(const Value &Handle) const {
  return Mpi.datatype(Handle);
}

const mpi::Constant *MpiCall::predefined(const Value &Handle) const {
  return Mpi.predefined(Handle);
}

mpi::HandleKind MpiCall::kindOf(const Value &Handle) const {
  return Mpi.kindOf(Handle);
}

Interval MpiCall::range(const Integer &Number) const {
  return Heap.Now.Known.range(Number);
}

std::int64_t MpiCall::leastOf(const Integer &Amount) const {
  Constraints Assumed = Heap.Now.Known;
  return Assumed.assumeSome(Amount)
             ? std::max<std::int64_t>(Assumed.range(Amount).Low, 1)
             : 1;
}

const Resource *MpiCall::resource(const Value &Handle) const {
  return Mpi.resource(Handle);
}

Status MpiCall::status(const Value &Handle) const {
  const Resource *Behind = resource(Handle);
  return Behind ? Mpi.status(*Behind) : Status();
}

Status MpiCall::status(const Resource &Of) const { return Mpi.status(Of); }

Status MpiCall::libraryStatus() const { return Mpi.libraryStatus(); }

bool MpiCall::isAround(link::Trait Some) const {
  return Mpi.Unit.isAround(*plan().Root, Some);
}

bool MpiCall::usesSessions() const {
  return isAround(link::Trait::StartsSession);
}

bool MpiCall::followsFrom(const Status &Cause) const {
  return Mpi.Here.followsFrom(Cause, !Cause.IsPartial);
}

std::vector<Operand> MpiCall::handles(const Argument &Given) const {
  if (Given.Formal->Passed == mpi::Passing::Value)
    return {Given};
  return entries(Given);
}

bool MpiCall::asserts(Meaning Mode) const {
  std::optional<std::int64_t> Bit = Mpi.Unit.valueOf(Mode, {});
  return Bit && (number(Role::Assertion).constant().value_or(0) & *Bit) != 0;
}

} // namespace mpitidy::engine
