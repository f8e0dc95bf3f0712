// The undecided conditions under which a thread comes to the current node.

#ifndef MPITIDY_LIB_ENGINE_THREADS_GUARDS_H
#define MPITIDY_LIB_ENGINE_THREADS_GUARDS_H

#include "lib/engine/events/OpenBranches.h"
#include "lib/engine/threads/Sharing.h"

namespace mpitidy::engine {

struct Guard {
  Integer Truth;
  /// Empty where paths with both outcomes meet, as under `a || b`.
  std::optional<bool> Holds;

  bool operator==(const Guard &) const = default;
};

/// The guards of one event. Plain tests of the thread's number are left out,
/// since the path's constraints say which threads pass them.
struct Guarding {
  llvm::SmallVector<Guard, 1> All;
  Spread DiffersBy = Spread::Same;
  /// Some guard tests more than the program's input.
  bool IsOpaque = false;
  /// The event is in a loop's summary, whose iterations not all threads may
  /// make.
  bool IsInSummary = false;

  /// Whether one of the events is made whenever the other is. Two different
  /// conditions may exclude each other.
  [[nodiscard]] bool goesWith(const Guarding &Other) const;
};

class Guards {
public:
  Guards(Memory &Heap, const Sharing &Shared) : Heap(Heap), Shared(Shared) {}

  void begin();
  /// The interpreter has computed a value, which may be a condition.
  void noteValue(const Value &Computed) { Last = Computed; }
  /// The interpreter comes to a node, with these branches open.
  void reach(const OpenBranches &Open);

  /// Those that have opened after the moment. `Thread` is the symbol of the
  /// thread's number, or null.
  [[nodiscard]] Guarding since(unsigned Moment, const Symbol *Thread) const;
  /// Whether threads may take different ways at any of them.
  [[nodiscard]] bool mayDivideSince(unsigned Moment) const;

private:
  struct Branch {
    Integer Truth;
    unsigned Moment = 0;
  };

  Memory &Heap;
  const Sharing &Shared;
  Value Last;
  unsigned LastSplit = 0;
  /// The moment of the newest opaque branch or summary that is open.
  unsigned LastGuess = 0;
  /// Oldest first.
  std::vector<Branch> Branches;
};

} // namespace mpitidy::engine

#endif
