// Groups, as lists of the ranks of the run's world.

#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::Role;
using Ranks = std::vector<int>;

/// The members that the call names by their places; nothing if one is unknown.
static std::optional<Ranks> namedBy(const MpiCall &Made, const Ranks &Old) {
  const Argument &Given = Made.arguments()[2];
  std::vector<std::int64_t> Places = Made.constants(Given);
  if (Made.entriesNeeded(Given) != std::ssize(Places))
    return std::nullopt;
  auto IsMember = [&](std::int64_t Place) {
    return Place >= 0 && Place < std::ssize(Old);
  };
  // Single places are ranges of one.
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

std::optional<Ranks> Runtime::groupMadeBy(const MpiCall &Made) {
  Effect Does = Made.Called.Does;
  if (Does == Effect::CommGroup && !Made.Comm->Members.empty())
    return Made.Comm->Members;
  if (Does < Effect::GroupInclude || Does > Effect::GroupDifference)
    return std::nullopt;
  auto MembersOf = [&](unsigned Index) {
    const Resource *Group = Lives.find(Made.arguments()[Index].Holds);
    return Group ? Group->Members : std::nullopt;
  };
  std::optional<Ranks> Own = MembersOf(0);
  if (!Own)
    return std::nullopt;
  std::optional<Ranks> Other =
      Does <= Effect::GroupExclude ? namedBy(Made, *Own) : MembersOf(1);
  // A place that is not there says that the program is meant for more ranks.
  if (!Other && Does <= Effect::GroupExclude && Made.Context.IsDefinite &&
      !Made.constants(Made.arguments()[2]).empty())
    Link->Net.Found.makeVoid("the group has no such rank", &Made.Site);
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

void Runtime::answerAboutGroup(const MpiCall &Made) {
  const Resource *Group = Lives.find(Made.argument(Role::Group)->Holds);
  if (!Group || !Group->Members)
    return;
  const Ranks &Members = *Group->Members;
  auto Own = llvm::find(Members, Plan.Rank);
  if (Made.Called.Does == Effect::GroupSize)
    answer(Made, Role::Result, Integer(std::ssize(Members)).with(FromSize));
  else if (Own != Members.end())
    answer(Made, Role::Result, Integer(Own - Members.begin()).with(FromRank));
  else
    answer(Made.argument(Role::Result),
           constantMeaning(Heap, Unit, mpi::Meaning::Undefined,
                           mpi::HandleKind::None));
}

} // namespace mpitidy::engine
