// Sizes, ranks and topologies.

#include "lib/engine/Call.h"
#include "lib/engine/Runtime.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Meaning;
using mpi::Role;

constexpr std::int64_t MostDimensions = 16;

std::vector<std::int64_t> Communicator::coordinatesOf(std::int64_t Of) const {
  std::vector<std::int64_t> Coordinates(Grid.size());
  for (std::size_t Index = Grid.size(); Index-- > 0;) {
    Coordinates[Index] = Of % *Grid[Index].constant();
    Of /= *Grid[Index].constant();
  }
  return Coordinates;
}

std::optional<std::int64_t> Communicator::neighbor(std::int64_t Dimension,
                                                   std::int64_t Steps) const {
  if (!Rank.constant() || Dimension < 0 || Dimension >= std::ssize(Grid))
    return std::nullopt;
  std::vector<std::int64_t> At = coordinatesOf(*Rank.constant());
  std::int64_t Length = *Grid[Dimension].constant();
  std::int64_t &Moved = At[Dimension];
  if (!Periodic[Dimension] && (Steps < -Moved || Steps >= Length - Moved))
    return -1;
  Moved = (Moved + Steps % Length + Length) % Length;
  std::int64_t Found = 0;
  for (auto [Coordinate, Along] : llvm::zip(At, Grid))
    Found = Found * *Along.constant() + Coordinate;
  return Found;
}

Communicator &Runtime::unknownCommunicator(Communicator::Kind Is) {
  Communicator &Made = Communicators.emplace_back();
  Made.Is = Is;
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
  if (Planned.Processes == 0)
    return;
  Comm.Peers = Comm.Size = Integer(Planned.Processes).with(FromSize);
  Comm.Rank = Integer(Planned.Rank).with(FromRank);
}

Communicator &Runtime::communicator(const Value &Handle) {
  const mpi::Constant *Named = predefined(Handle);
  if (Named && Named->Means == Meaning::CommWorld) {
    if (!World)
      World = &unknownCommunicator(Communicator::Kind::Intra);
    if (Planned.Root->IsEntry)
      bindWorld(*World);
    return *World;
  }
  if (Named && Named->Means == Meaning::CommSelf) {
    if (!Self)
      Self = &Communicators.emplace_back(
          Communicator{Communicator::Kind::Intra, 1, 0, 1});
    return *Self;
  }
  const Symbol *Key = Handle.number().symbol();
  if (!Key)
    return unknownCommunicator(Communicator::Kind::Unknown);
  Communicator *&Known = Handles[Key].Comm;
  if (!Known)
    Known = &unknownCommunicator(Communicator::Kind::Unknown);
  return *Known;
}

Communicator *Runtime::communicatorOf(const Call &Made) {
  if (const Argument *Window = Made.argument(Role::Window);
      Window && Window->Formal->Passed == mpi::Passing::Value)
    return Handles.lookup(Window->Holds.number().symbol()).Comm;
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

/// The factors of `Nodes` that are closest together, largest first.
static std::vector<std::int64_t> balance(std::int64_t Nodes, std::size_t Count,
                                         std::int64_t Largest) {
  if (Count == 1)
    return Nodes <= Largest ? std::vector{Nodes} : std::vector<std::int64_t>();
  for (std::int64_t First = 1; First <= std::min(Nodes, Largest); ++First) {
    if (Nodes % First != 0)
      continue;
    std::vector<std::int64_t> Rest = balance(Nodes / First, Count - 1, First);
    if (!Rest.empty()) {
      Rest.insert(Rest.begin(), First);
      return Rest;
    }
  }
  return {};
}

void Runtime::createDimensions(const Call &Made) {
  constexpr std::int64_t MostNodes = 1 << 16;
  const Argument &Grid = *Made.argument(Role::Grid);
  Integer Nodes = Made.number(Role::ProcessCount);
  std::vector<std::int64_t> Given = Made.constants(Grid);
  std::int64_t Left = Nodes.constant().value_or(0);
  for (std::int64_t Fixed : Given)
    if (Fixed != 0)
      Left = Fixed > 0 && Left % Fixed == 0 ? Left / Fixed : 0;
  std::size_t Free = llvm::count(Given, 0);
  if (Left <= 0 || Left > MostNodes || Free == 0 ||
      std::ssize(Given) > MostDimensions) {
    forgetOutputs(Made);
    return;
  }
  std::vector<std::int64_t> Factors = balance(Left, Free, Left);
  auto Next = Factors.begin();
  const ir::Type &Entry = *Grid.entryType();
  for (auto [Index, Fixed] : llvm::enumerate(Given))
    if (Fixed == 0)
      Heap.store(
          Grid.Holds.movedBy(static_cast<std::int64_t>(Index) * Entry.Size),
          Value::integer(Integer(*Next++).with(Nodes.traits())), Entry,
          &Made.Site);
}

void Runtime::createCartesian(const Call &Made, const Communicator &Parent) {
  Communicator &Cart = unknownCommunicator(Communicator::Kind::Intra);
  Cart.Dimensions = Made.number(Role::Length);
  Cart.InDegree = Cart.OutDegree = Cart.Dimensions * 2;
  const Argument &Grid = *Made.argument(Role::Grid);
  std::vector<Operand> Lengths = Made.entries(Grid);
  std::vector<std::int64_t> Periods =
      Made.constants(*Made.argument(Role::Periods));
  Integer Size = Lengths.empty() ? Integer() : 1;
  for (const Operand &Each : Lengths)
    Size = Size * (Each.Holds.constant() > 0 ? Each.Holds.Number : Integer());
  if (Size.constant() && !Size.has(FromSize))
    Ended.imply(*Size.constant());

  const Argument *Result = Made.argument(Role::Result);
  bool IsKnown = Size.constant() && Parent.Rank.constant();
  if (IsKnown && Parent.Rank.constant() >= Size.constant()) {
    answer(Result, constantMeaning(Meaning::Null, HandleKind::Comm));
    return;
  }
  if (Size.constant())
    Cart.Peers = Cart.Size = Size;
  // A library may renumber the ranks, but it may also leave them as they are.
  if (IsKnown)
    Cart.Rank = Parent.Rank;
  if (IsKnown && Periods.size() == Lengths.size()) {
    for (const Operand &Each : Lengths)
      Cart.Grid.push_back(Each.Holds.Number);
    Cart.Periodic.assign(Periods.begin(), Periods.end());
  }
  answer(Result, create({HandleKind::Comm, nullptr, &Cart}, !IsKnown));
}

void Runtime::shift(const Call &Made, const Communicator &Comm) {
  std::optional<std::int64_t> Along = Made.number(Role::Direction).constant();
  std::optional<std::int64_t> Steps = Made.number(Role::Stride).constant();
  if (!Along || !Steps)
    return;
  for (auto [Output, Sign] :
       {std::pair(Role::Result, -1), {Role::SecondResult, 1}})
    if (std::optional<std::int64_t> Found =
            Comm.neighbor(*Along, Sign * *Steps))
      answer(Made.argument(Output),
             *Found < 0 ? constantMeaning(Meaning::ProcNull, HandleKind::None)
                        : Value::integer(Integer(*Found).with(FromRank)));
}

void Runtime::performOnCommunicator(const Call &Made) {
  Effect Does = Made.Called.Does;
  if (Does == Effect::IntercommCreate) {
    for (const Argument &Each : Made.arguments())
      if (Each.Formal->Handle == HandleKind::Comm &&
          Each.Formal->Use == mpi::Access::Out)
        answer(&Each, create({HandleKind::Comm, nullptr,
                              &unknownCommunicator(Communicator::Kind::Inter)},
                             /*MayBeNull=*/true));
    return;
  }
  if (!Made.Comm)
    return;
  Communicator &Comm = *Made.Comm;
  const Argument *Result = Made.argument(Role::Result);
  switch (Does) {
  case Effect::CommRank:
  case Effect::CommSize:
    if (!Planned.Root->IsEntry && !Comm.Asked && !Comm.Size.constant() &&
        (&Comm == World || Comm.Is == Communicator::Kind::Unknown))
      bindWorld(Comm);
    Comm.Asked = true;
    Ended.DependsOnWorld |= Does == Effect::CommSize;
    answer(Made, Role::Result,
           Does == Effect::CommRank ? Comm.Rank : Comm.Size);
    break;
  case Effect::CommRemoteSize:
    if (Comm.Is == Communicator::Kind::Unknown) {
      Comm.Is = Communicator::Kind::Inter;
      Comm.Peers = Heap.Algebra.fresh(Interval::atLeast(1));
    }
    answer(Made, Role::Result, Comm.Peers);
    break;
  case Effect::CommDup:
    answer(Result, create({HandleKind::Comm, nullptr, &Comm}, false));
    break;
  case Effect::CommSplit:
    if (Made.argument(Role::Color)->Holds.means(Meaning::Undefined))
      answer(Result, constantMeaning(Meaning::Null, HandleKind::Comm));
    break;
  case Effect::CartCreate:
    createCartesian(Made, Comm);
    break;
  case Effect::GraphCreateAdjacent: {
    Communicator &Graph = unknownCommunicator(Communicator::Kind::Intra);
    Graph.Peers = Graph.Size = Comm.Size;
    Graph.IsGraph = true;
    Integer *Degree = &Graph.InDegree;
    for (const Argument &Each : Made.arguments())
      if (Each.Formal->Is == Role::Length)
        *std::exchange(Degree, &Graph.OutDegree) = Each.Holds.number();
    answer(Result, create({HandleKind::Comm, nullptr, &Graph}, false));
    break;
  }
  case Effect::CartShift:
    shift(Made, Comm);
    break;
  case Effect::CartCoords: {
    const Argument &Output = *Made.argument(Role::Coordinates);
    std::optional<std::int64_t> Of = Made.number(Role::Rank).constant();
    if (!Of || !Output.entryType() ||
        Made.number(Role::Length).constant() < std::ssize(Comm.Grid))
      break;
    Value To = Output.Holds;
    for (std::int64_t Coordinate : Comm.coordinatesOf(*Of)) {
      Heap.store(To, Value::integer(Integer(Coordinate).with(FromRank)),
                 *Output.entryType(), &Made.Site);
      To = To.movedBy(Output.entryType()->Size);
    }
    break;
  }
  default:
    break;
  }
}

} // namespace mpitidy::engine
