#include "lib/analysis/flow/Groups.h"
#include "lib/link/summary/Accesses.h"
#include "lib/link/summary/ValueTerms.h"

namespace mpitidy::flow {

using mpi::Effect;
using mpi::Meaning;
using mpi::Role;
using Kind = Value::Kind;

Meaning meaningOf(const Value &Constant) {
  const mpi::Constant *Named = Constant.is(Kind::Constant)
                                   ? mpi::findConstant(Constant.Origin->Name)
                                   : nullptr;
  return Named ? Named->Means : Meaning::Other;
}

static bool isNoHandle(const Value &Handle) {
  return Handle.is(Kind::Uninitialized) || Handle.is(Kind::Number) ||
         meaningOf(Handle) == Meaning::Null;
}

/// Whether what the procedure makes has the processes of its communicator.
static bool keepsProcesses(const mpi::Procedure &Called) {
  return Called.Does == Effect::CommDup || Called.Does == Effect::CartCreate ||
         llvm::any_of(Called.Parameters, [](const mpi::Parameter &Each) {
           return Each.Use == mpi::Access::Out &&
                  (Each.Handle == mpi::HandleKind::File ||
                   Each.Handle == mpi::HandleKind::Window);
         });
}

/// Whether the write leaves no handle in the slot.
bool Groups::releases(const Origin &Written, const ir::Type &Ty) {
  const Value &Handle = Graph.read(*Written.Address, Ty, Written.Write);
  return isNoHandle(Handle) ||
         (Handle.is(Kind::Output) &&
          Graph.procedure(Handle.Where)->Does == Effect::FreeHandle);
}

/// The summaries often tell that, which spares loading the slot's writers.
static bool isKnownAsWorld(link::ProjectView &View, link::Slot Holder) {
  const link::Fact *Known = Holder.isExact() ? View.factOf(Holder) : nullptr;
  if (!Known || !Known->holdsIn(0))
    return false;
  const link::Term Held = View.terms()[Known->Value];
  return Held.is(link::Term::Kind::Constant) &&
         link::constantWith(Held.Key).Means == Meaning::CommWorld;
}

const Value *Groups::ofSlot(const Value &Stored) {
  if (isKnownAsWorld(Graph.Unit.Link.View, Stored.Left->At))
    return &world();
  bool IsWorld = false;
  for (const Origin &Each : Project.originsOf(Stored)) {
    if (releases(Each, *Stored.Ty))
      continue;
    IsWorld =
        &of(Graph.read(*Each.Address, *Stored.Ty, Each.Write)) == &world();
    if (!IsWorld)
      break;
  }
  if (IsWorld)
    return &world();
  // The objects that hold a reference to a communicator share it.
  const Value &Address = *Stored.Left;
  return Address.is(Kind::Stored) && Address.Left->At.isExact()
             ? &named(Address.Left->At.Holder)
             : nullptr;
}

const Value *Groups::ofPhi(const Value &Phi) {
  const Value *Common = nullptr;
  for (StepId From : Phi.Where.step().Previous) {
    const Value &Each = Graph.incoming(Phi, From);
    if (&Each == &Phi || isNoHandle(Each))
      continue;
    if (Common && Common != &of(Each))
      return nullptr;
    Common = &of(Each);
  }
  return Common;
}

/// Null if the handle stands for a group of its own.
const Value *Groups::find(const Value &Handle) {
  if (meaningOf(Handle) == Meaning::CommWorld)
    return &world();
  if (meaningOf(Handle) == Meaning::CommSelf)
    return &self();
  if (Handle.is(Kind::Stored))
    return ofSlot(Handle);
  if (Handle.is(Kind::AfterLoop))
    return ofPhi(*Handle.Left);
  if (Handle.is(Kind::Phi))
    return ofPhi(Handle);
  if (Handle.is(Kind::Output) && keepsProcesses(*Graph.procedure(Handle.Where)))
    if (const Value *Parent = Graph.argument(Handle.Where, Role::Comm))
      return &of(*Parent);
  return nullptr;
}

const Value &Groups::of(const Value &Handle) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&Handle, &Handle); !IsNew)
    return *Entry->second;
  const Value *Found = find(Handle);
  return *(Known[&Handle] = Found ? Found : &Handle);
}

const Value *Groups::ofCall(Point Call) {
  const mpi::Procedure &Called = *Graph.procedure(Call);
  if (Called.Does == Effect::Finalize)
    return &world();
  for (Role Each : {Role::Comm, Role::Window, Role::File}) {
    const std::optional<unsigned> Index = Called.find(Each);
    if (!Index)
      continue;
    const Value &Given = Graph.operand(Call, *Index);
    if (Called.Parameters[*Index].Passed == mpi::Passing::Value)
      return &of(Given);
    return &of(Graph.read(Given, link::targetOf(Call.node().operand(*Index)),
                          Call.before()));
  }
  return nullptr;
}

bool Groups::includes(const Value &Whole, const Value &Part) {
  if (&Whole == &Part || &Whole == &world())
    return true;
  if (!Part.is(Kind::Output))
    return false;
  const mpi::Procedure &Maker = *Graph.procedure(Part.Where);
  const bool Divides = Maker.find(Role::Key) ||
                       Maker.Does == Effect::CommCreate ||
                       Maker.Does == Effect::CartSub;
  const Value *Parent =
      Divides ? Graph.argument(Part.Where, Role::Comm) : nullptr;
  return Parent && includes(Whole, of(*Parent));
}

/// The reader's address for one of the writer's; null if it has none.
const Value *Groups::rebase(const Value &Address, const Origin &Written,
                            const Value &Read) {
  if (Written.Address->is(Kind::Member) && Read.Left->is(Kind::Member) &&
      &Address == Written.Address->Left)
    return Read.Left->Left;
  if (Address.is(Kind::Variable))
    return Address.Where ? nullptr : &Address;
  const bool IsFixed =
      Address.is(Kind::Member) || (Address.is(Kind::Element) && Address.Right &&
                                   Address.Right->isLiteral());
  const Value *Inner = IsFixed || Address.is(Kind::Stored)
                           ? rebase(*Address.Left, Written, Read)
                           : nullptr;
  if (!Inner)
    return nullptr;
  if (!IsFixed)
    return &Graph.read(*Inner, *Address.Ty, Read.Where);
  Value Moved = Address;
  Moved.Left = Inner;
  return &Graph.make(Moved);
}

/// Whether the communicator's variable still holds it after the writer is done.
bool Groups::isKept(const Value &Stored, const Origin &Written) {
  const Point End = Written.Write.to(Written.Write.In->Flow.exit());
  if (Stored.Where.In == End.In && End.step().IsReachable &&
      &Graph.read(*Stored.Left, *Stored.Ty, End) != &Stored)
    return false;
  // A field is set once in each of many objects.
  return !Stored.Left->object().is(Kind::Variable) ||
         llvm::count_if(Project.originsOf(Stored), [&](const Origin &Each) {
           return !releases(Each, *Stored.Ty);
         }) <= 1;
}

llvm::SmallVector<const Value *, 2> Groups::translate(const Value &Group,
                                                      const Origin &Written,
                                                      const Value &Read) {
  if (Group.is(Kind::Named))
    return {&Group};
  llvm::SmallVector<const Value *, 2> Found;
  auto Add = [&](const Value &Address, const ir::Type &Ty) {
    if (const Value *Own = rebase(Address, Written, Read))
      Found.push_back(&of(Graph.read(*Own, Ty, Read.Where)));
  };
  if ((Group.is(Kind::Stored) && isKept(Group, Written)) ||
      Group.is(Kind::Output))
    Add(*Group.Left, *Group.Ty);

  // The writer may keep the communicator, or a duplicate, as well.
  Activation &In = *Written.Write.In;
  for (auto [Id, Each] : llvm::enumerate(In.Flow.Steps)) {
    const Point Here{&In, static_cast<StepId>(Id)};
    const mpi::Procedure *Called = Graph.procedure(Here);
    const std::optional<unsigned> Operand =
        Called ? Called->find(Role::Result) : std::optional(0U);
    if (!Each.IsReachable || !Operand ||
        (!Called && !Each.is(Step::Kind::Write)))
      continue;
    const ir::Type &Ty =
        Called ? link::targetOf(Each.At->operand(*Operand)) : *Each.Ty;
    if (!Ty.isIntegral() || Each.At->Operands.size() <= *Operand ||
        !link::slotAt(Each.At->operand(*Operand)))
      continue;
    const Value &Address = Graph.operand(Here, *Operand);
    const Value &Kept = Graph.read(Address, Ty, Here);
    if (&Kept == &Group || (Called && &of(Kept) == &Group))
      Add(Address, Ty);
  }
  if (Found.empty())
    Found.push_back(&named(Read.Left->At.Holder));
  return Found;
}

} // namespace mpitidy::flow
