#include "lib/engine/runtime/Topologies.h"

#include "lib/engine/Limits.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Meaning;
using mpi::Role;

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

bool createDimensions(Runtime &Mpi, const MpiCall &Made) {
  const Argument &Grid = *Made.argument(Role::Grid);
  Integer Nodes = Made.number(Role::ProcessCount);
  std::vector<std::int64_t> Given = Made.constants(Grid);
  std::int64_t Left = Nodes.constant().value_or(0);
  for (std::int64_t Fixed : Given)
    if (Fixed != 0)
      Left = Fixed > 0 && Left % Fixed == 0 ? Left / Fixed : 0;
  std::size_t Free = llvm::count(Given, 0);
  if (Left <= 0 || Left > limits::GridProcesses || Free == 0 ||
      std::ssize(Given) > limits::GridDimensions)
    return false;
  std::vector<std::int64_t> Factors = balance(Left, Free, Left);
  auto Next = Factors.begin();
  const ir::Type &Entry = *Grid.entryType();
  for (auto [Index, Fixed] : llvm::enumerate(Given))
    if (Fixed == 0)
      Mpi.Heap.store(
          Grid.Holds.movedBy(static_cast<std::int64_t>(Index) * Entry.Size),
          Value::integer(Integer(*Next++).with(Nodes.traits())), Entry,
          &Made.Site);
  return true;
}

Communicator *createCartesian(Runtime &Mpi, const MpiCall &Made,
                              bool &MayBeNull) {
  const Communicator &Parent = *Made.Comm;
  Communicator &Cart = Mpi.Comms.createUnknown(Communicator::Kind::Intra);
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
    Mpi.Ended.imply(*Size.constant());

  bool IsKnown = Size.constant() && Parent.Rank.constant();
  if (IsKnown && Parent.Rank.constant() >= Size.constant())
    return nullptr;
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
  if (IsKnown && Size.constant() <= std::ssize(Parent.Members))
    Cart.Members.assign(Parent.Members.begin(),
                        Parent.Members.begin() + *Size.constant());
  else if (IsKnown && Mpi.Link && Made.Context.IsDefinite &&
           !Parent.Members.empty())
    Mpi.Link->Net.Found.makeVoid("the grid needs more processes", &Made.Site);
  MayBeNull = !IsKnown;
  return &Cart;
}

Communicator *cutCartesian(Runtime &Mpi, const MpiCall &Made) {
  const Communicator &Parent = *Made.Comm;
  std::vector<std::int64_t> Remains = Made.constants(Made.arguments()[1]);
  if (Parent.Members.empty() || Remains.empty() ||
      Remains.size() != Parent.Grid.size())
    return &Mpi.Comms.createUnknown(Communicator::Kind::Intra);
  std::vector<std::int64_t> Own = Parent.coordinatesOf(*Parent.Rank.constant());
  std::vector<int> Members;
  for (auto [Place, Member] : llvm::enumerate(Parent.Members))
    if (llvm::all_of(
            llvm::zip(Remains, Own,
                      Parent.coordinatesOf(static_cast<std::int64_t>(Place))),
            [](const auto &Along) {
              auto [IsKept, Mine, Theirs] = Along;
              return IsKept || Mine == Theirs;
            }))
      Members.push_back(Member);
  Communicator &Part = *Mpi.Comms.createAmong(std::move(Members));
  for (auto [Index, IsKept] : llvm::enumerate(Remains)) {
    if (IsKept) {
      Part.Grid.push_back(Parent.Grid[Index]);
      Part.Periodic.push_back(Parent.Periodic[Index]);
    }
  }
  Part.FitsAnyCount = Parent.Size.has(FromSize);
  Part.Dimensions = std::ssize(Part.Grid);
  Part.InDegree = Part.OutDegree = Part.Dimensions * 2;
  return &Part;
}

/// Some entries of an array, if each is a known rank of the graph.
static std::optional<std::vector<std::int64_t>>
ranksIn(const MpiCall &Made, const Argument &Array, std::int64_t Begin,
        std::int64_t End, const Communicator &Graph) {
  if (Begin < 0 || End < Begin || End > limits::ArgumentEntries)
    return std::nullopt;
  std::vector<std::int64_t> Ranks;
  for (std::int64_t Index = Begin; Index < End; ++Index) {
    Ranks.push_back(Made.entry(Array, Index).Holds.constant().value_or(-1));
    if (Ranks.back() < 0 || Ranks.back() >= std::ssize(Graph.Members))
      return std::nullopt;
  }
  return Ranks;
}

std::optional<Communicator *> createGraph(Runtime &Mpi, const MpiCall &Made) {
  const std::vector<int> &Parent = Made.Comm->Members;
  const std::int64_t Nodes = Made.number(Role::Length).constant().value_or(0);
  if (Nodes <= 0 || Nodes > std::ssize(Parent))
    return std::nullopt;
  Communicator *Graph =
      Mpi.Comms.createAmong({Parent.begin(), Parent.begin() + Nodes});
  const Argument &Index = *Made.argument(Role::GraphIndex);
  const std::vector<std::int64_t> Ends = Made.constants(Index);
  if (!Graph || Ends.empty())
    return Graph;
  const std::int64_t Own = *Graph->Rank.constant();
  Graph->Sources = Graph->Destinations =
      ranksIn(Made, Made.arguments()[Index.Index + 1],
              Own > 0 ? Ends[Own - 1] : 0, Ends[Own], *Graph);
  if (Graph->Sources)
    Graph->InDegree = Graph->OutDegree = std::ssize(*Graph->Sources);
  return Graph;
}

void readAdjacent(const MpiCall &Made, Communicator &Graph) {
  bool AreSources = true;
  for (const Argument &Each : Made.arguments()) {
    if (Each.Formal->Is != Role::Length)
      continue;
    (AreSources ? Graph.InDegree : Graph.OutDegree) = Each.Holds.number();
    (AreSources ? Graph.Sources : Graph.Destinations) =
        ranksIn(Made, Made.arguments()[Each.Index + 1], 0,
                Each.Holds.constant().value_or(-1), Graph);
    AreSources = false;
  }
}

/// Lost if a coordinate is unknown, or beyond an open end.
static Integer rankAt(const Communicator &Comm,
                      llvm::ArrayRef<std::int64_t> At) {
  if (At.empty() || At.size() != Comm.Grid.size())
    return {};
  Integer Found = 0;
  for (auto [Index, Coordinate] : llvm::enumerate(At)) {
    std::int64_t Length = *Comm.Grid[Index].constant();
    if (!Comm.Periodic[Index] && (Coordinate < 0 || Coordinate >= Length))
      return {};
    Found = Found * Comm.Grid[Index] + (Coordinate % Length + Length) % Length;
  }
  return Found.with(FromRank);
}

void answerAboutGrid(Runtime &Mpi, const MpiCall &Made,
                     const Communicator &Comm) {
  const Argument *Coordinates = Made.argument(Role::Coordinates);
  if (Made.Called.Does == Effect::CartRank) {
    Mpi.answer(Made, Role::Result, rankAt(Comm, Made.constants(*Coordinates)));
  } else if (Made.Called.Does == Effect::CartDimensions) {
    Mpi.answer(Made, Role::Result,
               Comm.Dimensions.isLost()
                   ? Mpi.Heap.Algebra.fresh(Interval::atLeast(0))
                   : Comm.Dimensions);
  } else if (Made.Called.Does == Effect::CartCoords) {
    std::optional<std::int64_t> Of = Made.argument(Role::Rank)
                                         ? Made.number(Role::Rank).constant()
                                         : Comm.Rank.constant();
    const ir::Type *Entry = Coordinates->entryType();
    if (!Of || !Entry ||
        Made.number(Role::Length).constant() < std::ssize(Comm.Grid))
      return;
    Value To = Coordinates->Holds;
    for (std::int64_t Coordinate : Comm.coordinatesOf(*Of)) {
      Mpi.Heap.store(To, Value::integer(Integer(Coordinate).with(FromRank)),
                     *Entry, &Made.Site);
      To = To.movedBy(Entry->Size);
    }
  } else if (Made.Called.Does == Effect::CartShift) {
    std::optional<std::int64_t> Along = Made.number(Role::Direction).constant();
    std::optional<std::int64_t> Steps = Made.number(Role::Stride).constant();
    if (!Along || !Steps)
      return;
    // A neighbour is valid or `MPI_PROC_NULL` whatever the process count.
    for (auto [Output, Sign] :
         {std::pair(Role::Result, -1), {Role::SecondResult, 1}})
      if (std::optional<std::int64_t> Found =
              Comm.neighbor(*Along, Sign * *Steps))
        Mpi.answer(Made.argument(Output),
                   *Found < 0
                       ? constantMeaning(Mpi.Heap, Mpi.Unit, Meaning::ProcNull,
                                         HandleKind::None)
                       : Value::integer(Integer(*Found).with(
                             FromRank | (Comm.Size.traits() & FromSize))));
  }
}

} // namespace mpitidy::engine
