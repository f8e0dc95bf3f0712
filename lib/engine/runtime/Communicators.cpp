#include "lib/engine/runtime/Communicators.h"

#include "lib/engine/runtime/Topologies.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Meaning;
using mpi::Role;

Communicator &Communicators::createUnknown(Communicator::Kind Is) {
  CauseScope Why(Mpi.Heap.Algebra.Origins, Cause::Kind::Communicator);
  Communicator &Made = All.emplace_back();
  Made.Is = Is;
  Made.MayBeOfSession =
      Mpi.Unit.isAround(*Mpi.Plan.Root, link::Trait::StartsSession);
  Made.Size = Mpi.Heap.Algebra.fresh(Interval::atLeast(1)).with(FromSize);
  Made.Rank = Mpi.Heap.Algebra.fresh(Interval::atLeast(0)).with(FromRank);
  Made.Peers = Is == Communicator::Kind::Inter
                   ? Mpi.Heap.Algebra.fresh(Interval::atLeast(1))
                   : Made.Size;
  return Made;
}

Communicator *Communicators::createAmong(std::vector<int> Members) {
  auto Own = llvm::find(Members, Mpi.Plan.Rank);
  if (Own == Members.end())
    return nullptr;
  Communicator &Made = createUnknown(Communicator::Kind::Intra);
  Made.Peers = Made.Size = Integer(std::ssize(Members)).with(FromSize);
  Made.Rank = Integer(Own - Members.begin()).with(FromRank);
  Made.Members = std::move(Members);
  return &Made;
}

/// A run has one world. It is `MPI_COMM_WORLD` in a whole program; in any other
/// function it is the first communicator whose size the function relies on.
void Communicators::bindWorld(Communicator &Comm) {
  if (Bound)
    return;
  Bound = &Comm;
  Mpi.Ended.HasWorld = true;
  Mpi.Ended.WorldIsUnnamed = &Comm != World;
  if (Mpi.Plan.Processes == 0)
    return;
  Comm.Peers = Comm.Size = Integer(Mpi.Plan.Processes).with(FromSize);
  Comm.Rank = Integer(Mpi.Plan.Rank).with(FromRank);
  if (Mpi.Link)
    Comm.Members = Mpi.Link->Net.everyone().Members;
}

Communicator &Communicators::find(const Value &Handle) {
  const mpi::Constant *Named = Mpi.predefined(Handle);
  if (Named && Named->Means == Meaning::CommWorld) {
    if (!World) {
      World = &createUnknown(Communicator::Kind::Intra);
      World->MayBeOfSession = false;
      World->Shape = mpi::Topology::None;
    }
    if (Mpi.Plan.Root->IsEntry)
      bindWorld(*World);
    return *World;
  }
  if (Named && Named->Means == Meaning::CommSelf) {
    if (!Self)
      Self = &All.emplace_back(Communicator{.Is = Communicator::Kind::Intra,
                                            .Size = 1,
                                            .Rank = 0,
                                            .Peers = 1,
                                            .Shape = mpi::Topology::None});
    if (Mpi.Link)
      Self->Members = {Mpi.Plan.Rank};
    return *Self;
  }
  Resource *Behind = Mpi.Lives.adopt(Handle, HandleKind::Comm);
  if (!Behind)
    return createUnknown(Communicator::Kind::Unknown);
  Communicator *&Known = Behind->Comm;
  if (!Known)
    Known = &createUnknown(Communicator::Kind::Unknown);
  return *Known;
}

Communicator *Communicators::of(const MpiCall &Made) {
  if (const Argument *Window = Made.argument(Role::Window);
      Window && Window->Formal->Passed == mpi::Passing::Value) {
    const Resource *Behind = Mpi.Lives.find(Window->Holds);
    return Behind ? Behind->Comm : nullptr;
  }
  const Argument *Given = Made.argument(Role::Comm);
  if (!Given || Given->Formal->Passed != mpi::Passing::Value)
    return nullptr;
  Communicator &Found = find(Given->Holds);
  if (&Found == World &&
      llvm::any_of(Made.Called.Transfers, [](const mpi::Transfer &Each) {
        return Each.Peers != mpi::Length::Rule::Unknown;
      }))
    bindWorld(Found);
  return &Found;
}

std::pair<CommGroup *, bool> Communicators::groupOf(const MpiCall &Made) {
  for (const Argument &Each : Made.arguments()) {
    HandleKind Kind = Each.Formal->Handle;
    if (Each.Formal->Use == mpi::Access::Out ||
        (Kind != HandleKind::Comm && Kind != HandleKind::Window &&
         Kind != HandleKind::File))
      continue;
    Value Handle = Made.scalar(Each);
    if (const Resource *Behind = Mpi.Lives.find(Handle);
        Behind && Behind->MadeBy)
      return {Behind->Shared, !Behind->Shared};
    if (Kind != HandleKind::Comm)
      break;
    const Communicator *Comm = Made.participants();
    if (!Comm)
      break;
    if (Comm == Bound)
      return {&Mpi.Link->Net.everyone(), false};
    if (Comm == Self && !Alone)
      Alone = &Mpi.Link->Net.createGroup({Mpi.Plan.Rank});
    return {Comm == Self ? Alone : nullptr, false};
  }
  return {nullptr, false};
}

CommGroup *Communicators::groupOf(const Value &Handle) {
  if (const Resource *Behind = Mpi.Lives.find(Handle); Behind && Behind->MadeBy)
    return Behind->Shared;
  return &find(Handle) == Bound ? &Mpi.Link->Net.everyone() : nullptr;
}

Integer Communicators::askWhetherInter(Communicator &Comm) {
  if (Comm.Is != Communicator::Kind::Unknown)
    return Comm.Is == Communicator::Kind::Inter ? 1 : 0;
  if (Comm.IsInter.isLost())
    Comm.IsInter = Mpi.Heap.Algebra.fresh({0, 1});
  return Comm.IsInter;
}

Integer Communicators::ask(Communicator &Comm, Effect Query) {
  if (!Mpi.Plan.Root->IsEntry && !Comm.Asked && !Comm.Size.constant() &&
      Comm.Peers == Comm.Size &&
      (&Comm == World || Comm.Is == Communicator::Kind::Unknown))
    bindWorld(Comm);
  Comm.Asked = true;
  Mpi.Ended.AskedForRank |= Query == Effect::CommRank;
  Mpi.Ended.DependsOnWorld |= Query == Effect::CommSize;
  return Query == Effect::CommRank ? Comm.Rank : Comm.Size;
}

void Communicators::answerQuery(const MpiCall &Made) {
  if (!Made.Comm)
    return;
  Effect Does = Made.Called.Does;
  Communicator &Comm = *Made.Comm;
  switch (Does) {
  case Effect::CommRank:
  case Effect::CommSize:
    Mpi.answer(Made, Role::Result, ask(Comm, Does));
    break;
  case Effect::CommTestInter:
    Mpi.answer(Made, Role::Result, askWhetherInter(Comm));
    break;
  case Effect::CommRemoteSize:
    if (Comm.Is == Communicator::Kind::Unknown) {
      if (Comm.Peers == Comm.Size)
        Comm.Peers = Mpi.Heap.Algebra.fresh(Interval::atLeast(1));
      // Other paths may have an intracommunicator here.
      Constraints Assumed = Mpi.Heap.Now.Known;
      if (Assumed.assume(askWhetherInter(Comm), true))
        Mpi.Heap.Now.Known = std::move(Assumed);
    }
    Mpi.answer(Made, Role::Result, Comm.Peers);
    break;
  default:
    answerAboutGrid(Mpi, Made, Comm);
  }
}

} // namespace mpitidy::engine
