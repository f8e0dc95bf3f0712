// Two accesses that conflict, and that nothing orders.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_RACES_RACE_H
#define MPITIDY_LIB_ENGINE_EVENTS_RACES_RACE_H

#include "lib/engine/events/Path.h"
#include "lib/engine/order/HappensBefore.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::engine {

struct Race {
  struct Side {
    /// The load, store or call, and then the calls that lead to it.
    Place Where;
    /// Null unless it is an MPI call.
    const mpi::Procedure *Called = nullptr;
    int Rank = 0;
    bool Writes = false;
    /// What the program calls the memory or the handle there; may be empty.
    std::string Name;
    Event At;

    [[nodiscard]] const ir::Node &site() const { return *Where.front(); }
  };

  /// The warning goes to the second.
  Side First;
  Side Second;
  const RunPlan *Plan = nullptr;
  /// The choices of the scenario that lead to both.
  Scenario Chosen;
};

} // namespace mpitidy::engine

#endif
