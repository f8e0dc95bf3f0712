// The order that synchronisation puts on the events of ranks, threads and
// streams.

#ifndef MPITIDY_LIB_ENGINE_ORDER_HAPPENSBEFORE_H
#define MPITIDY_LIB_ENGINE_ORDER_HAPPENSBEFORE_H

#include <compare>
#include <map>
#include <vector>

namespace mpitidy::engine {

/// Whatever does one thing after another: a rank's main thread, another thread,
/// a task, a stream, or an operation that is under way.
using Agent = unsigned;

struct Event {
  Agent By = 0;
  /// Counts the agent's events, from 1.
  unsigned Index = 0;

  auto operator<=>(const Event &) const = default;
};

/// A graph of events. Ranks run ahead of each other, so an edge may be added
/// long after its ends. An order that only some paths have is added too: the
/// relation errs towards order, and so never invents a race.
class HappensBefore {
public:
  /// Returns an agent that is not ordered with any other.
  Agent addAgent();
  /// Returns an agent whose events follow those of `Parent` so far.
  Agent fork(Agent Parent);
  /// The agent's next event.
  Event step(Agent By);

  void order(Event Before, Event After);
  /// All that `Awaited` has done so far precedes what `Waiting` does next.
  void await(Agent Waiting, Agent Awaited) {
    order(step(Awaited), step(Waiting));
  }
  /// The agent does something that may synchronise it with any other agent that
  /// does so too, such as a call out of view or a message that is not matched.
  void passOpaque(Agent By);

  /// Whether the edges lead from one event to the other, or they are the same.
  [[nodiscard]] bool precedes(Event Before, Event After) const;
  /// Whether neither precedes the other, whatever the opaque events do.
  [[nodiscard]] bool areConcurrent(Event One, Event Other) const;

private:
  struct Timeline {
    unsigned Events = 0;
    /// By the index of their start.
    std::multimap<unsigned, Event> Edges;
    /// The indices of its opaque events, in order.
    std::vector<unsigned> Opaque;
  };
  /// For each agent that is reached: the index of its first such event.
  using Frontier = std::map<Agent, unsigned>;

  [[nodiscard]] const Frontier &reachedFrom(Event Start) const;
  [[nodiscard]] bool mayPrecede(Event Before, Event After) const;

  std::vector<Timeline> Agents;
  /// By the start of an edge, since the events between two reach the same.
  mutable std::map<Event, Frontier> Reached;
};

} // namespace mpitidy::engine

#endif
