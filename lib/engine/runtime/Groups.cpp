#include "lib/engine/runtime/Groups.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::Role;
using Ranks = std::vector<int>;

/// The members that the call names by their ranks in `Old`; empty if one is
/// unknown.
static std::optional<Ranks> namedBy(const MpiCall &Made, const Ranks &Old) {
  const Argument &Given = Made.arguments()[2];
  std::vector<std::int64_t> Places = Made.constants(Given);
  if (Made.entriesNeeded(Given) != std::ssize(Places))
    return std::nullopt;
  auto IsMember = [&](std::int64_t Place) {
    return Place >= 0 && Place < std::ssize(Old);
  };
  // A single rank is treated as a range of one.
  std::size_t Width = Given.Formal->Needs.Factor;
  Ranks Named;
  for (std::size_t Next = 0; Next < Places.size(); Next += Width) {
    std::int64_t First = Places[Next];
    std::int64_t Last = Width > 1 ? Places[Next + 1] : First;
    std::int64_t Step = Width > 1 ? Places[Next + 2] : 1;
    for (std::int64_t At = First; Step > 0 ? At <= Last : At >= Last;
         At += Step) {
      if (!IsMember(At) || llvm::is_contained(Named, Old[At]))
        return std::nullopt;
      Named.push_back(Old[At]);
    }
  }
  return Named;
}

std::optional<Ranks> groupMadeBy(Runtime &Mpi, const MpiCall &Made) {
  Effect Does = Made.Called.Does;
  if (Does == Effect::CommGroup && Made.Comm) {
    const Ranks &Known = Made.Called.Requires == mpi::Requirement::Inter
                             ? Made.Comm->Remote
                             : Made.Comm->Members;
    if (!Known.empty())
      return Known;
  }
  if (Does < Effect::GroupInclude || Does > Effect::GroupDifference)
    return std::nullopt;
  auto MembersOf = [&](unsigned Index) {
    const Resource *Group = Mpi.Lives.find(Made.arguments()[Index].Holds);
    return Group ? Group->Members : std::nullopt;
  };
  std::optional<Ranks> Own = MembersOf(0);
  if (!Own)
    return std::nullopt;
  std::optional<Ranks> Other =
      Does <= Effect::GroupExclude ? namedBy(Made, *Own) : MembersOf(1);
  // A rank outside the group shows that the program is meant for more
  // processes.
  if (!Other && Does <= Effect::GroupExclude && Made.Context.IsDefinite &&
      !Made.constants(Made.arguments()[2]).empty())
    Mpi.Link->Net.Found.makeVoid("the group has no such rank", &Made.Site);
  if (!Other || Does == Effect::GroupInclude)
    return Other;
  if (Does == Effect::GroupUnion) {
    std::erase_if(*Other,
                  [&](int Rank) { return llvm::is_contained(*Own, Rank); });
    llvm::append_range(*Own, *Other);
  } else {
    std::erase_if(*Own, [&](int Rank) {
      return llvm::is_contained(*Other, Rank) !=
             (Does == Effect::GroupIntersection);
    });
  }
  return Own;
}

void answerAboutGroup(Runtime &Mpi, const MpiCall &Made) {
  const Resource *Group = Mpi.Lives.find(Made.argument(Role::Group)->Holds);
  if (!Group || !Group->Members)
    return;
  const Ranks &Members = *Group->Members;
  auto Own = llvm::find(Members, Mpi.Plan.Rank);
  if (Made.Called.Does == Effect::GroupSize)
    Mpi.answer(Made, Role::Result, Integer(std::ssize(Members)).with(FromSize));
  else if (Own != Members.end())
    Mpi.answer(Made, Role::Result,
               Integer(Own - Members.begin()).with(FromRank));
  else
    Mpi.answer(Made.argument(Role::Result),
               constantMeaning(Mpi.Heap, Mpi.Unit, mpi::Meaning::Undefined,
                               mpi::HandleKind::None));
}

} // namespace mpitidy::engine
