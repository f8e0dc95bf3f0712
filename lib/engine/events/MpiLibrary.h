// The questions that a call may ask of the MPI library, as one rank sees it.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_MPILIBRARY_H
#define MPITIDY_LIB_ENGINE_EVENTS_MPILIBRARY_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/Resource.h"

namespace mpitidy::engine {

class MpiCall;

class MpiLibrary {
public:
  MpiLibrary(const analysis::ModuleIndex &Unit, const RunPlan &Plan,
             const Path &Here, RunResult &Ended)
      : Unit(Unit), Plan(Plan), Here(Here), Ended(Ended) {}
  virtual ~MpiLibrary() = default;

  /// The predefined handle that the value is, if any.
  [[nodiscard]] virtual const mpi::Constant *
  predefined(const Value &Handle) const = 0;
  /// `None` unless the value is certainly a handle.
  [[nodiscard]] virtual mpi::HandleKind kindOf(const Value &Handle) const = 0;
  /// Null if nothing is known.
  virtual const Datatype *datatype(const Value &Handle) = 0;
  /// The call's communicator, or its window's; null if it has neither.
  virtual Communicator *communicatorOf(const MpiCall &Made) = 0;
  /// Null unless the run has seen the handle made or used.
  [[nodiscard]] virtual const Resource *resource(const Value &Handle) const = 0;
  [[nodiscard]] virtual Status status(const Resource &Of) const = 0;
  /// Whether MPI itself has been initialized or finalized.
  [[nodiscard]] virtual Status libraryStatus() const = 0;

  const analysis::ModuleIndex &Unit;
  const RunPlan &Plan;
  const Path &Here;
  RunResult &Ended;
};

} // namespace mpitidy::engine

#endif
