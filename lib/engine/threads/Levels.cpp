#include "lib/engine/threads/Levels.h"

#include "lib/analysis/ModuleIndex.h"

#include "llvm/ADT/StringSwitch.h"

namespace mpitidy::engine {

/// MPICH and Open MPI number the levels from 0.
static ThreadLevel levelNumbered(std::int64_t Number) {
  return static_cast<ThreadLevel>(std::clamp<std::int64_t>(
      Number, 0, static_cast<std::int64_t>(ThreadLevel::Multiple)));
}

static ThreadLevel levelIn(const Value &Required) {
  if (!Required.Named)
    return Required.constant() ? levelNumbered(*Required.constant())
                               : ThreadLevel::Multiple;
  return llvm::StringSwitch<ThreadLevel>(Required.Named->Name)
      .Case("MPI_THREAD_SINGLE", ThreadLevel::Single)
      .Case("MPI_THREAD_FUNNELED", ThreadLevel::Funneled)
      .Case("MPI_THREAD_SERIALIZED", ThreadLevel::Serialized)
      .Default(ThreadLevel::Multiple);
}

void Levels::note(const MpiCall &Made) {
  const bool Initializes = Made.Called.Does == mpi::Effect::Init;
  if (!Initializes && Made.Called.Does != mpi::Effect::QueryThread)
    return;
  if (Initializes)
    Init = &Made.Site;
  // A library initializes MPI only if its caller has not.
  if (Initializes && !Root.IsEntry && !Made.Context.IsDefinite)
    Asked = ThreadLevel::Multiple;
  for (const Argument &Each : Made.arguments()) {
    if (Each.Formal->Name == "required")
      Asked = std::max(Asked, levelIn(Each.Holds));
    else if (Each.Formal->Name == "provided")
      Provided.push_back(Made.scalar(Each).number());
  }
}

ThreadLevel Levels::named() const {
  if (Unit.isAround(Root, link::Trait::NamesThreadMultiple))
    return ThreadLevel::Multiple;
  if (Unit.isAround(Root, link::Trait::NamesThreadSerialized))
    return ThreadLevel::Serialized;
  return Unit.isAround(Root, link::Trait::NamesThreadFunneled)
             ? ThreadLevel::Funneled
             : ThreadLevel::Single;
}

ThreadLevel Levels::at(const CallContext &Context) const {
  // A session has a level of its own.
  if (Unit.isAround(Root, link::Trait::StartsSession) ||
      (!Init && !(Unit.Link.definitionOf(Root)->IsInProgram &&
                  Unit.isAround(Root, link::Trait::Initializes))))
    return ThreadLevel::Multiple;
  ThreadLevel Level = Asked;
  // A condition that is not understood may test for any level that is named.
  if (!Init || SizesTeams || Context.Reached != Certainty::Sure)
    Level = std::max(Level, named());
  for (const Integer &Each : Provided) {
    Constraints Lower = Heap.Now.Known;
    while (Level != ThreadLevel::Multiple && !Each.isLost() &&
           !Lower.assumeWithin(Each, {static_cast<std::int64_t>(Level),
                                      static_cast<std::int64_t>(Level)})) {
      Level = levelNumbered(static_cast<std::int64_t>(Level) + 1);
      Lower = Heap.Now.Known;
    }
  }
  return Level;
}

} // namespace mpitidy::engine
