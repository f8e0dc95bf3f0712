// What the interpreter knows of the way by which it came to where it is.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_PATH_H
#define MPITIDY_LIB_ENGINE_EVENTS_PATH_H

#include "lib/engine/events/Run.h"
#include "lib/engine/memory/Memory.h"

namespace mpitidy::engine {

/// An MPI call and then the calls that lead to it, innermost first.
using Place = std::vector<const ir::Node *>;

struct CallContext {
  /// The calls that lead here from the root function, outermost first.
  llvm::ArrayRef<const ir::Node *> Stack;
  /// The variables of the function that makes the call; some may be null.
  llvm::ArrayRef<Object *> Locals;
  /// The choices of the scenario that have been made so far.
  llvm::ArrayRef<Scenario::value_type> Chosen;
  Certainty Reached = Certainty::Sure;
  /// The program has branched on a rank, so it is written for all of them.
  bool RankWasTested = false;
  /// It has compared a rank with the size, so it is written for any size.
  bool RankWasBounded = false;
  /// The size bounds a loop around this place.
  bool IsInLoopOverRanks = false;
  /// The run has already gone wrong outside MPI.
  bool WentWrong = false;
  /// The rank comes here just once, if `Premise` holds.
  bool IsDefinite = false;
  /// Stands for the loops that are taken to be entered; 0 if there are none.
  std::size_t Premise = 0;
  /// A loop repeats the call until it sets its flag.
  bool IsPolled = false;

  [[nodiscard]] Place placeOf(const ir::Node &Site) const {
    Place Whole{&Site};
    Whole.insert(Whole.end(), Stack.rbegin(), Stack.rend());
    return Whole;
  }
};

class Path {
public:
  virtual ~Path() = default;

  [[nodiscard]] virtual CallContext context() const = 0;
  /// Whether the program comes here wherever `Cause` arises, but for what the
  /// input selects: no branch since then was a guess. With `PastReturns`, going
  /// on past an early return is none.
  [[nodiscard]] virtual bool followsFrom(const Status &Earlier,
                                         bool PastReturns) const = 0;
  /// The number of guesses and calls so far, which orders them.
  [[nodiscard]] virtual unsigned moment() const = 0;
};

} // namespace mpitidy::engine

#endif
