// Communicators: their sizes, their ranks, and who shares them.

#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Meaning;
using mpi::Role;

Communicator &Runtime::unknownCommunicator(Communicator::Kind Is) {
  CauseScope Why(Heap.Algebra.Origins, Cause::Kind::Communicator);
  Communicator &Made = Communicators.emplace_back();
  Made.Is = Is;
  Made.MayBeOfSession = Unit.calls(Effect::SessionInit);
  Made.Size = Heap.Algebra.fresh(Interval::atLeast(1)).with(FromSize);
  Made.Rank = Heap.Algebra.fresh(Interval::atLeast(0)).with(FromRank);
  Made.Peers = Is == Communicator::Kind::Inter
                   ? Heap.Algebra.fresh(Interval::atLeast(1))
                   : Made.Size;
  return Made;
}

/// A run has one world. It is `MPI_COMM_WORLD` in a whole program; in any other
/// function it is the first communicator whose size the function relies on.
void Runtime::bindWorld(Communicator &Comm) {
  if (Bound)
    return;
  Bound = &Comm;
  Ended.HasWorld = true;
  Ended.WorldIsUnnamed = &Comm != World;
  if (Plan.Processes == 0)
    return;
  Comm.Peers = Comm.Size = Integer(Plan.Processes).with(FromSize);
  Comm.Rank = Integer(Plan.Rank).with(FromRank);
  if (Link)
    Comm.Members = Link->Net.everyone().Members;
}

Communicator &Runtime::communicator(const Value &Handle) {
  const mpi::Constant *Named = predefined(Handle);
  if (Named && Named->Means == Meaning::CommWorld) {
    if (!World) {
      World = &unknownCommunicator(Communicator::Kind::Intra);
      World->MayBeOfSession = false;
      World->Shape = mpi::Topology::None;
    }
    if (Plan.Root->IsEntry)
      bindWorld(*World);
    return *World;
  }
  if (Named && Named->Means == Meaning::CommSelf) {
    if (!Self)
      Self = &Communicators.emplace_back(
          Communicator{.Is = Communicator::Kind::Intra,
                       .Size = 1,
                       .Rank = 0,
                       .Peers = 1,
                       .Shape = mpi::Topology::None});
    if (Link)
      Self->Members = {Plan.Rank};
    return *Self;
  }
  Resource *Behind = Lives.adopt(Handle, HandleKind::Comm);
  if (!Behind)
    return unknownCommunicator(Communicator::Kind::Unknown);
  Communicator *&Known = Behind->Comm;
  if (!Known)
    Known = &unknownCommunicator(Communicator::Kind::Unknown);
  return *Known;
}

Communicator *Runtime::communicatorOf(const MpiCall &Made) {
  if (const Argument *Window = Made.argument(Role::Window);
      Window && Window->Formal->Passed == mpi::Passing::Value) {
    const Resource *Behind = Lives.find(Window->Holds);
    return Behind ? Behind->Comm : nullptr;
  }
  const Argument *Given = Made.argument(Role::Comm);
  if (!Given || Given->Formal->Passed != mpi::Passing::Value)
    return nullptr;
  Communicator &Found = communicator(Given->Holds);
  if (&Found == World &&
      llvm::any_of(Made.Called.Transfers, [](const mpi::Transfer &Each) {
        return Each.Peers != mpi::Length::Rule::Unknown;
      }))
    bindWorld(Found);
  return &Found;
}

std::pair<CommGroup *, bool> Runtime::commGroupOf(const MpiCall &Made) {
  for (const Argument &Each : Made.arguments()) {
    HandleKind Kind = Each.Formal->Handle;
    if (Each.Formal->Use == mpi::Access::Out ||
        (Kind != HandleKind::Comm && Kind != HandleKind::Window &&
         Kind != HandleKind::File))
      continue;
    Value Handle = Made.scalar(Each);
    if (const Resource *Behind = Lives.find(Handle); Behind && Behind->MadeBy)
      return {Behind->Shared, !Behind->Shared};
    if (Kind != HandleKind::Comm)
      break;
    const Communicator *Comm = Made.participants();
    if (!Comm)
      break;
    if (Comm == Bound)
      return {&Link->Net.everyone(), false};
    if (Comm == Self && !Alone)
      Alone = &Link->Net.commGroup({Plan.Rank});
    return {Comm == Self ? Alone : nullptr, false};
  }
  return {nullptr, false};
}

Integer Runtime::askWhetherInter(Communicator &Comm) {
  if (Comm.Is != Communicator::Kind::Unknown)
    return Comm.Is == Communicator::Kind::Inter ? 1 : 0;
  if (Comm.IsInter.isLost())
    Comm.IsInter = Heap.Algebra.fresh({0, 1});
  return Comm.IsInter;
}

void Runtime::performOnCommunicator(const MpiCall &Made) {
  if (!Made.Comm)
    return;
  Effect Does = Made.Called.Does;
  Communicator &Comm = *Made.Comm;
  switch (Does) {
  case Effect::CommRank:
  case Effect::CommSize:
    if (!Plan.Root->IsEntry && !Comm.Asked && !Comm.Size.constant() &&
        Comm.Peers == Comm.Size &&
        (&Comm == World || Comm.Is == Communicator::Kind::Unknown))
      bindWorld(Comm);
    Comm.Asked = true;
    Ended.AskedForRank |= Does == Effect::CommRank;
    Ended.DependsOnWorld |= Does == Effect::CommSize;
    answer(Made, Role::Result,
           Does == Effect::CommRank ? Comm.Rank : Comm.Size);
    break;
  case Effect::CommTestInter:
    answer(Made, Role::Result, askWhetherInter(Comm));
    break;
  case Effect::CommRemoteSize:
    if (Comm.Is == Communicator::Kind::Unknown) {
      if (Comm.Peers == Comm.Size)
        Comm.Peers = Heap.Algebra.fresh(Interval::atLeast(1));
      // Other paths may have an intracommunicator here.
      Constraints Assumed = Heap.Now.Known;
      if (Assumed.assume(askWhetherInter(Comm), true))
        Heap.Now.Known = std::move(Assumed);
    }
    answer(Made, Role::Result, Comm.Peers);
    break;
  default:
    answerAboutGrid(Made, Comm);
  }
}

} // namespace mpitidy::engine
