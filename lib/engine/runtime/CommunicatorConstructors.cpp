// The communicators that constructors make, and the ranks that share them.

#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Meaning;
using mpi::Role;
using Kind = Communicator::Kind;

/// Null if this rank is not one of them.
Communicator *Runtime::communicatorAmong(std::vector<int> Members) {
  auto Own = llvm::find(Members, Plan.Rank);
  if (Own == Members.end())
    return nullptr;
  Communicator &Made = unknownCommunicator(Kind::Intra);
  Made.Peers = Made.Size = Integer(std::ssize(Members)).with(FromSize);
  Made.Rank = Integer(Own - Members.begin()).with(FromRank);
  Made.Members = std::move(Members);
  return &Made;
}

/// Empty unless every rank's colour is known, and the keys of those that count.
static std::vector<int> membersOfSplit(const Operation &Own) {
  std::vector<const Operation *> Alike;
  for (const Operation *Each : Own.At->Parts) {
    bool IsAlike = Each->Color == Own.Color;
    if (IsAlike ? !Each->Key.constant()
                : !Each->Color.constant() || !Own.Color.constant())
      return {};
    if (IsAlike)
      Alike.push_back(Each);
  }
  llvm::stable_sort(Alike, [](const Operation *A, const Operation *B) {
    return A->Key.constant() < B->Key.constant();
  });
  std::vector<int> Members(Alike.size());
  llvm::transform(Alike, Members.begin(), std::mem_fn(&Operation::Rank));
  return Members;
}

Communicator *Runtime::split(const MpiCall &Made, bool &MayBeNull) {
  const Value &Color = Made.argument(Role::Color)->Holds;
  if (Color.means(Meaning::Undefined))
    return nullptr;
  bool IsIntra = Made.Comm->Is == Kind::Intra;
  MayBeNull = Made.range(Color.number()).Low < 0 &&
              Unit.valueOf(Meaning::Undefined, {});
  const Operation *Own = Link ? Link->collective() : nullptr;
  std::vector<int> Members;
  if (Own && Own->State == Operation::Progress::Matched && !MayBeNull)
    Members = membersOfSplit(*Own);
  if (Members.empty())
    return &unknownCommunicator(IsIntra ? Kind::Intra : Kind::Unknown);
  return communicatorAmong(std::move(Members));
}

/// Null if this rank gets `MPI_COMM_NULL`.
Communicator *Runtime::constructCommunicator(const MpiCall &Made,
                                             bool &MayBeNull) {
  Effect Does = Made.Called.Does;
  if (Does == Effect::IntercommCreate)
    return &unknownCommunicator(Kind::Inter);
  if (!Made.Comm)
    return &unknownCommunicator(Kind::Unknown);
  const Communicator &Parent = *Made.Comm;
  switch (Does) {
  case Effect::CommDup:
    MayBeNull = false;
    return Made.Comm;
  case Effect::CommSplit:
    return split(Made, MayBeNull);
  case Effect::CartCreate:
    return createCartesian(Made, MayBeNull);
  case Effect::CartSub:
    MayBeNull = false;
    return cutCartesian(Made);
  case Effect::GraphCreate:
  case Effect::GraphCreateAdjacent: {
    MayBeNull = false;
    Communicator &Graph = unknownCommunicator(Kind::Intra);
    Graph.Peers = Graph.Size = Parent.Size;
    Graph.Members = Parent.Members;
    if (!Parent.Members.empty())
      Graph.Rank = Parent.Rank;
    Integer *Degree = &Graph.InDegree;
    for (const Argument &Each : Made.arguments())
      if (Each.Formal->Is == Role::Length &&
          Does == Effect::GraphCreateAdjacent)
        *std::exchange(Degree, &Graph.OutDegree) = Each.Holds.number();
    return &Graph;
  }
  case Effect::CommCreate:
    if (const Resource *Group = Lives.find(Made.argument(Role::Group)->Holds);
        Group && Group->Members && !Parent.Members.empty()) {
      MayBeNull = false;
      return communicatorAmong(*Group->Members);
    }
    [[fallthrough]];
  default:
    return &unknownCommunicator(Parent.Is == Kind::Intra ? Kind::Intra
                                                         : Kind::Unknown);
  }
}

void Runtime::createCommunicator(const MpiCall &Made, const Argument &Output) {
  bool MayBeNull = true;
  Communicator *Comm = constructCommunicator(Made, MayBeNull);
  if (!Comm) {
    answer(&Output,
           constantMeaning(Heap, Unit, Meaning::Null, HandleKind::Comm));
    return;
  }
  if (Comm != Made.Comm) {
    Comm->Shape = Made.Called.Makes;
    // A group may come from a session that is out of view.
    Comm->MayBeOfSession = Made.Comm ? Made.Comm->MayBeOfSession
                                     : Made.argument(Role::Group) != nullptr;
    if (const Argument *Index = Made.argument(Role::GraphIndex))
      Comm->GraphIndex = Made.constants(*Index);
  }
  Resource &New = Lives.create(Made, Output, MayBeNull);
  New.Comm = Comm;
  share(Made, New);
}

/// Gives a new communicator, window or file the team that the others get too.
void Runtime::share(const MpiCall &Made, Resource &New) {
  if (!Link || !New.Comm || New.Comm->Members.empty())
    return;
  const std::vector<int> &Members = New.Comm->Members;
  const Operation *Own = Link->collective();
  if (Own) {
    New.Shared = &Link->Net.derivedGroup(*Own->At, Members);
  } else if (const CommGroup *Parent = commGroupOf(Made).first;
             Parent && !Made.Called.IsCollective) {
    // Those that are not sure to make it would be waited for in vain.
    if (!Made.Context.IsDefinite)
      Link->Net.abandon("it is not certain which ranks make a communicator",
                        &Made.Site);
    New.Shared = &Link->Net.commGroupApart(*Parent, Members, Plan.Rank);
  }
  if (Own && Own->State == Operation::Progress::Matched &&
      New.Kind == HandleKind::Window)
    for (const Operation *Each : Own->At->Parts)
      New.Exposures.push_back({Each->Data.Count, Each->Key});
}

} // namespace mpitidy::engine
