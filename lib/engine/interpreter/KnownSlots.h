// Gives a field or a global that the run has not seen set the value that the
// project's facts prove it to have.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_KNOWNSLOTS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_KNOWNSLOTS_H

#include "lib/engine/interpreter/Variables.h"

namespace mpitidy::engine {

class KnownSlots {
public:
  KnownSlots(Execution &Run, Variables &Vars)
      : Run(Run), Heap(Run.Heap), Vars(Vars) {}

  /// `Loaded` has been read at `From`, which `Address` gave, and no store of
  /// this run is known to have put it there.
  Value refine(Value Loaded, const ir::Node &Address, const Value &From);

private:
  [[nodiscard]] bool isBeingSet(const link::Fact &Known) const;
  /// Unknown if the term needs something that is not known.
  Value evaluate(link::TermId Id, const link::Fact &Known, const Value &Self);
  const ir::Node *findAllocation(const link::Fact &Known, link::Slot Holder);

  Execution &Run;
  Memory &Heap;
  Variables &Vars;
};

} // namespace mpitidy::engine

#endif
