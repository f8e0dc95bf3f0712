// Divides the code of a run among threads, and records their order.
//
// The interpreter goes through a team's code once. So code that all threads run
// has two lanes of events, which stand for any two of them.

#ifndef MPITIDY_LIB_ENGINE_THREADS_STRANDS_H
#define MPITIDY_LIB_ENGINE_THREADS_STRANDS_H

#include "lib/engine/memory/Memory.h"
#include "lib/engine/order/HappensBefore.h"
#include "lib/ir/Threads.h"

namespace mpitidy::engine {

/// One event in each lane. They are the same if one thread runs the code.
using Events = std::array<Event, 2>;

/// Whether the pointers may point to the same place.
bool mayBeSamePlace(const Value &One, const Value &Other);

/// Code that one thread runs from its start to its end.
struct Strand {
  struct Dependence {
    Value On;
    bool Writes = false;
  };

  /// What opens it; null for the code around all threads.
  const ir::Node *Site = nullptr;
  /// What starts its team or its thread, or null.
  const ir::Node *Start = nullptr;
  std::array<Agent, 2> Lanes{};
  /// For a task: the strand, itself no task, from which it descends. Otherwise
  /// the strand itself.
  const Strand *Root = nullptr;
  /// The number of its thread in the team, if that is fixed.
  std::optional<std::int64_t> Thread;
  /// The program has started its thread itself.
  bool IsSpawned = false;
  /// How many of the team's waits it has taken; see `Strands::takeWaits`.
  std::size_t WaitsTaken = 0;
  /// The tasks that it has made and not waited for.
  std::vector<Strand *> Children;
  llvm::SmallVector<Dependence, 0> Dependences;

  [[nodiscard]] bool is(ir::ThreadOperation Does) const {
    return Site && ir::is(*Site, Does);
  }
  [[nodiscard]] bool isReplicated() const { return Lanes[0] != Lanes[1]; }
};

class Strands {
public:
  Strands(HappensBefore &Order, Agent Main);

  [[nodiscard]] Strand &main() { return All.front(); }
  /// The code of all threads; null outside a team.
  [[nodiscard]] Strand *team() const { return Team; }
  /// The next index for `awaitTasksSince`.
  [[nodiscard]] std::size_t size() const { return All.size(); }
  Events step(const Strand &Of);
  /// The strand may synchronise with any other in a way that is not known.
  void passOpaque(const Strand &Of);

  Strand &beginTeam(const ir::Node &Site, Strand &Encountering);
  void endTeam();
  /// The code that only the team's thread with this number runs.
  Strand &numbered(std::int64_t Thread);
  /// Code that any one thread of the team takes.
  Strand &shareOut(const ir::Node &Site);
  /// Equal counters give one strand, since static schedules give them to one
  /// thread, and a summary passes through the same iteration several times.
  Strand &iteration(const ir::Node &Site, const Integer &Counter);
  void barrier();

  // A thread takes its parts of the team's work between the statements that all
  // threads run. So a wait there holds back the later parts, and a signal
  // follows the earlier ones.

  /// The team's strand and its parts since the last barrier, without tasks.
  [[nodiscard]] llvm::SmallVector<const Strand *> parts() const;
  /// `By` has waited for a flag, or in an unknown way if there is none.
  void noteWait(Strand &By, std::optional<Value> Flag);
  /// The waits that the strand, if it is one of `parts`, has yet to make.
  llvm::ArrayRef<std::optional<Value>> takeWaits(Strand &Of);

  /// An `ordered` region follows the one before it.
  void enterOrdered(const Strand &Entering);
  void leaveOrdered(const Strand &Leaving);

  Strand &task(const ir::Node &Site, Strand &Creator);
  void depend(Strand &Task, const Strand &Creator, Strand::Dependence On);
  void await(const Strand &Waiting, const Strand &Awaited);
  void awaitChildren(Strand &Waiting);
  void awaitTasksSince(const Strand &Waiting, std::size_t First);

  Strand &spawn(const ir::Node &Site, const Strand &Creator);

  /// Drops all strands but the main one.
  void clear() { All.resize(1); }

private:
  Strand &add(const ir::Node &Site, const ir::Node *Start,
              std::array<Agent, 2> After);

  HappensBefore &Order;
  std::deque<Strand> All;
  Strand *Team = nullptr;
  /// The thread that has started the team. It stands for the last barrier.
  Agent Hub = 0;
  /// The first strand since the last barrier.
  std::size_t FirstOfPhase = 0;
  std::map<std::int64_t, Strand *> Numbered;
  std::vector<std::pair<Integer, Strand *>> Iterations;
  std::optional<Event> LastOrdered;
  /// Those of the team's threads since the last barrier.
  std::vector<std::optional<Value>> Waits;
};

} // namespace mpitidy::engine

#endif
